"""Bringing a workspace of format 1, as version 0.1.0 wrote it, up to the present one."""

import hashlib
import os
import re
import zlib
from functools import lru_cache
from pathlib import Path, PurePath

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kgaug.fuse import THRESHOLD, Claim, Fact
from kgaug.fuse.calibration import Calibration
from kgaug.fuse.claims import topic_of
from kgaug.identity import digest, public_url
from kgaug.tables import Article
from kgaug.values import fold
from kgaug.workspace.captures import Capture, Captures, Parse, place_of, sighting_row
from kgaug.workspace.decision_index import take_over
from kgaug.workspace.decisions import Decision
from kgaug.workspace.files import Files, lineage
from kgaug.workspace.history import note_undone_cells
from kgaug.workspace.ledger import Ledger, decode, encode, unpack
from kgaug.workspace.locators import CellLocator, ColumnLocator, column_locator
from kgaug.workspace.old_tables import move_facts, recompressed, set_aside
from kgaug.workspace.packed_claims import bundled
from kgaug.workspace.pages import Pages
from kgaug.workspace.records import facts_selected
from kgaug.workspace.runs import read_runs
from kgaug.workspace.state import LoadedKb
from kgaug.workspace.support import Supports


class _OldCapture(Struct, frozen=True):
    key: str
    digest: str
    origin: str  # the file on disk
    path: str  # the same, with the name inside an archive
    file: str
    url: str
    title: str
    time: float
    dated: bool  # it came from a crawl or a dump
    complete: bool


class _OldKeys(Struct, frozen=True):
    """What a decision was keyed by."""

    claims: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    signature: str = ""


def upgrade(ledger: Ledger, old_log: list[bytes]) -> None:
    """Reshape a ledger. `old_log` has the records of its decisions."""
    # Without its files, the next refresh reads each again. What was left to fuse is marked anew.
    for table in ("staged", "files", "topics", "dirty"):
        ledger.execute(f"DROP TABLE {table}")
    with set_aside(ledger, "state", "inputs", "forgotten", "pages", "facts"):
        _move_state(ledger)
        _move_inputs(ledger)
        _move_pages(ledger)
        _move_facts(ledger)
        _guess_home(ledger)
        upgrader = DecisionUpgrader(ledger)
        take_over(ledger, [upgrader.upgraded(record) for record in old_log])
        for run in read_runs(ledger):
            if run.undone:
                note_undone_cells(ledger, run.id)


def _move_state(ledger: Ledger) -> None:
    old, state = dict(ledger.execute("SELECT key, value FROM old_state")), ledger.state
    choice, lessons = (msgspec.json.decode(old.get(key) or "{}") for key in ("kb_choice", "lessons"))
    sources = tuple(public_url(source) if "://" in source else source for source in choice.get("sources", ()))
    state.kb = LoadedKb(old.get("kb", ""), sources, choice.get("profile", ""))
    state.threshold = float(old.get("threshold", THRESHOLD))
    state.calibration = msgspec.json.decode(old.get("calibration") or "{}", type=Calibration)
    state.method, state.overrides = lessons.get("method", state.method), lessons.get("overrides", {})
    state.decisions_applied = min(int(old.get(f"{kind}_taken", 0)) for kind in ("verdicts", "corrections"))
    for name in ("snapshot", "previous_snapshot", "published_kb", "label_property", "type_property"):
        setattr(state, name, old.get(name, ""))


def _move_inputs(ledger: Ledger) -> None:
    ledger.execute("INSERT INTO inputs SELECT path, subject, paper, path FROM old_inputs")
    for name in ledger.column("SELECT name FROM old_forgotten"):
        Files(ledger).leave_out(public_url(name) if "://" in name else name)


def _move_pages(ledger: Ledger) -> None:
    files, captures = Files(ledger), Captures(ledger)
    inputs = {str(Path(given.path).resolve()): given for given in files.inputs()}
    rows = ledger.execute("SELECT id, capture, tables, article, claims FROM old_pages")
    for number, old_capture, tables, old_article, old_claims in rows:
        old, article = decode(old_capture, _OldCapture), recompressed(old_article)
        member = old.path.removeprefix(old.origin)
        member = member if old.file.endswith(member) else ""  # a dump's articles bear the dump's name
        name = old.file.removesuffix(member)
        above = [path for path in lineage(old.origin) if path in inputs]
        subject = next((inputs[path].subject for path in above if inputs[path].subject), "")
        file = files.note(old.origin, name, subject, "")
        for path in above:
            _recover_name(ledger, inputs[path].path, PurePath(old.origin).relative_to(path), PurePath(name))
        capture = _capture(old, file.id, article)
        captures.keep_parse(capture.digest, capture.parse, article)
        sighting = sighting_row(file.id, number, capture, member)
        ledger.execute("INSERT INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", sighting)
        key = [old.key, capture.page_name, file.id, capture.url]
        ledger.execute("INSERT OR IGNORE INTO keys VALUES (?, ?, ?, ?)", key)
        page = [number, old.key, file.id, capture.digest, old.title, capture.url, encode(capture), tables]
        ledger.execute("INSERT INTO pages VALUES (?, ?, ?, ?, ?, ?, 0, ?, 'format 1', ?)", page)
        Pages(ledger).replace_claims(old.key, bundled(decode(zlib.decompress(old_claims), list[Claim])))
        ledger.execute("INSERT OR IGNORE INTO pending (name) VALUES (?)", [capture.page_name])
    captures.touch_unplaced()
    captures.refresh()


def _recover_name(ledger: Ledger, path: str, inside: PurePath, name: PurePath) -> None:
    """Format 1 kept an input's name as it was typed only in the names of its files."""
    kept = len(name.parts) - len(inside.parts)
    if not name.is_absolute() and name.parts[kept:] == inside.parts:
        ledger.execute("UPDATE inputs SET name = ? WHERE path = ?", [str(PurePath(*name.parts[:kept])), path])


def _guess_home(ledger: Ledger) -> None:
    """Format 1 did not note where it lay. If its inputs are gone, try the folder that they were named from."""
    for given in Files(ledger).inputs():
        if given.path.endswith(os.sep + given.name) and not Path(given.path).exists():
            ledger.state.home = given.path.removesuffix(given.name) + "kgaug-workspace"


def _capture(old: _OldCapture, file: int, packed: bytes) -> Capture:
    article = unpack(packed, Article)
    is_addressed, url = not old.key.startswith(old.path), public_url(old.url)
    target = article.subject.target
    parse = Parse(
        "",
        hashlib.sha1(encode(article)).hexdigest(),
        old.key if is_addressed else "",
        url,
        article.subject.name,
        old.title,
        old.complete,
        bool(article.tables),
        bool(target and target.id.isdigit()),
        "" if is_addressed else old.key.removeprefix(old.path)[1:],
    )
    part = (old.path if is_addressed else old.key).removeprefix(old.origin)
    fetched = url if old.dated else ""
    place = place_of(file, part, fetched)
    return Capture(file, old.file, part, place, fetched, old.time, digest(old.digest, old.key), parse)


def _move_facts(ledger: Ledger) -> None:
    """File each fact under the topic that its claims now have, take secrets out of it, and keep its pages' keys."""

    def revised(_: int, record: bytes) -> tuple[int, bytes]:
        fact = decode(record, Fact)
        sources = tuple(replace(source, url=public_url(source.url)) for source in fact.sources)
        for source in sources:
            if not ledger.value("SELECT 1 FROM keys WHERE key = ?", source.page):
                _reserve_key(ledger, source.page, source.url)
        return topic_of(fact.subject, fact.predicate), encode(replace(fact, sources=sources))

    move_facts(ledger, revised)
    # What an unfinished run left to fuse may be under any topic, and a change of synonyms may have frozen any fact.
    ledger.execute("INSERT OR IGNORE INTO dirty SELECT topic FROM facts")


def _reserve_key(ledger: Ledger, key: str, url: str) -> None:
    """Keep the key of a forgotten page, so that it has its decisions and IRIs again if it comes back."""
    file, name = 0, key
    if PurePath(key).is_absolute():
        paths = (*lineage(key), key.rpartition("#")[0])
        path = next((above for above in paths if Path(above).is_file()), key)
        file = (Files(ledger).at(path) or Files(ledger).note(path, path, "", "")).id
        name = place_of(file, key.removeprefix(path), "")
    ledger.execute("INSERT OR IGNORE INTO keys VALUES (?, ?, ?, ?)", [key, name, file, url])


class DecisionUpgrader:
    """Finds the cells and columns that decisions of format 1 were about, among the stored claims."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._pages, self._supports = ledger, Pages(ledger), Supports(ledger)
        self._by_old_key = lru_cache(maxsize=64)(self._index)

    def upgraded(self, record: bytes) -> Decision:
        decision, old = msgspec.json.decode(record, type=Decision), msgspec.json.decode(record, type=_OldKeys)
        if old.signature:
            return replace(decision, column=self._column(decision, old.signature))
        return decision if decision.page else replace(decision, cells=self._locators(decision, old))

    def _locators(self, decision: Decision, old: _OldKeys) -> tuple[CellLocator, ...]:
        fact = next(facts_selected(self._ledger, "SELECT number FROM facts WHERE id = ?", decision.fact), None)
        if not fact:
            return ()
        locators = list(self._supports.locators(fact))
        # The fact may have another id by now. Its old keys find it, but they also took 78.66 for 7866.
        figures = {_figures(fact.object_label), *(_figures(source.text) for source in fact.sources)}
        for key in old.pages:
            page, numbers = self._supports.on_page(key), self._by_old_key(key)
            for number in (number for claim in old.claims for number in numbers.get(claim, ())):
                if page and _figures(page.claims[number].candidate.object_label) in figures:
                    locators.append(page.locator(number))
        return tuple(dict.fromkeys(locators))

    def _index(self, page: str) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, claim in enumerate(self._pages.claims(page)):
            candidate, place = claim.candidate, claim.candidate.place
            names = fold(candidate.written_subject), fold(candidate.object_label)
            key = digest(page, place.signature, place.header, *names, *candidate.qualifiers.values())
            numbers.setdefault(key, []).append(number)
        return numbers

    def _column(self, decision: Decision, signature: str) -> ColumnLocator | None:
        article = self._pages.article(decision.page)
        places = [claim.candidate.place for claim in self._pages.claims(decision.page)]
        places = [place for place in places if place.signature == signature]
        if not article or not places:
            return None  # its table has gone, or has other headers, and so it had lapsed
        place = next((place for place in places if place.header == decision.header), places[0])
        column = place.column if place.header == decision.header else None
        return column_locator(article.tables[place.position], place.row, column, decision.header)


def _figures(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[-−+]?\d+(?:[.,]\d+)*%?", text))
