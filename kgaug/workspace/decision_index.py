"""The decisions in force, as extraction and fusion need them, and what a new decision puts out of date."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from kgaug.corpus.corrections import (
    NO_CORRECTIONS,
    ColumnFix,
    Corrections,
    Everywhere,
    Move,
    PropertyFix,
    label_key,
)
from kgaug.fuse import ReviewVerdict
from kgaug.interpret.reviewed import ReviewedPin
from kgaug.tables import Article
from kgaug.values import fold
from kgaug.workspace import browse
from kgaug.workspace.captures import Capture, Captures
from kgaug.workspace.decisions import Decision, Decisions
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.locators import CellLocator, find_table, find_tables, is_still_titled, name_keys_of
from kgaug.workspace.pages import Pages
from kgaug.workspace.rdf import PREFIXES


class CorrectionIndex:
    """Some decisions, by the pages and the facts that they bear on."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self._on_page: dict[str, list[Decision]] = defaultdict(list)
        self._moves: dict[str, list[Move]] = defaultdict(list)
        self._everywhere = Everywhere()
        self.by_fact: dict[str, ReviewVerdict] = {}
        self.by_page: dict[str, list[tuple[CellLocator, ReviewVerdict]]] = {}  # the oldest first
        for decision in decisions:
            self._add(decision)
        self._elsewhere = (
            NO_CORRECTIONS if self._everywhere == Everywhere() else Corrections(everywhere=self._everywhere)
        )

    def placed(self, key: str, read_article: Callable[[], Article]) -> Corrections:
        """Return the corrections that bear on a page, placed on its tables. Those are read only if there are any."""
        if key not in self._on_page and key not in self._moves:
            return self._elsewhere
        corrections = Corrections(moves=list(self._moves.get(key, ())), everywhere=self._everywhere)
        article = read_article()
        for decision in self._on_page.get(key, ()):
            if decision.action == "link":
                _add_link(corrections, decision)
                continue
            for position in positions_of(decision, article):
                corrections.columns.setdefault(position, []).extend(_column_fixes(decision))
                if decision.pin:
                    pin = ReviewedPin(decision.pin, decision.outlines, decision.by_model)
                    corrections.pins.setdefault(position, []).append(pin)
        return corrections

    def _add(self, decision: Decision) -> None:
        general = self._everywhere
        if decision.page:
            self._on_page[decision.page].append(decision)
        elif decision.action in ("accept", "reject"):
            verdict = self.by_fact[decision.fact] = ReviewVerdict(decision.id, decision.action == "accept")
            for locator in decision.cells:
                self.by_page.setdefault(locator.page, []).append((locator, verdict))
        elif decision.action == "property":
            general.properties[decision.entity] = PropertyFix(decision.property, decision.ruling)
        elif decision.node:
            for mention in decision.mentions:
                self._moves[mention.page].append(Move(decision.id, decision.node, mention.iri, fold(mention.name)))
            if decision.action == "merge":
                general.merges[decision.entity] = Move(decision.id, decision.node, decision.entity)
        if decision.everywhere:
            fixes = [replace(fix, predicates=decision.predicates) for fix in _column_fixes(decision)]
            general.columns.setdefault(decision.signature, []).extend(fixes)
            if decision.pin:
                pin = ReviewedPin(decision.carried or decision.pin, decision.outlines, decision.by_model, is_own=False)
                general.pins.setdefault(decision.signature, []).append(pin)


class DecisionIndex(CorrectionIndex):
    """The decisions that the ledger has taken and that stand, or else the ones that are given."""

    def __init__(self, ledger: Ledger, decisions: Sequence[Decision] | None = None) -> None:
        super().__init__(Decisions(ledger).standing() if decisions is None else decisions)
        self._captures = Captures(ledger)

    def corrections(self, key: str, capture: Capture) -> Corrections:
        """Return the corrections that bear on a page, placed on the tables of one of its captures."""
        return self.placed(key, lambda: self._captures.article(capture))


def positions_of(decision: Decision, article: Article) -> list[int]:
    """Return the tables of its page that a decision was made on. An acceptance lapses under another title."""
    if not decision.table:  # as version 0.1.0 made it
        return find_tables(article, decision.column) if decision.column else []
    positions = find_table(article, decision.table)
    if decision.action != "accept":
        return positions
    is_same_page = decision.name == article.subject.name
    return [position for position in positions if is_same_page and is_still_titled(article, position, decision.table)]


def take_over(ledger: Ledger, made: list[Decision]) -> None:
    """Bring the ledger's copy in line with the log, and mark what each difference puts out of date."""
    copy, pages = Decisions(ledger), Pages(ledger)
    taken = {decision.id: decision for decision in copy.since(0)}
    new = [decision for decision in made if taken.get(decision.id) != decision]
    overwritten = [
        taken[decision.id] for decision in new if decision.id in taken
    ]  # by the log of another copy of the workspace
    changes = new + overwritten
    for key in corrected_pages(ledger, changes):
        pages.mark_corrected(key)
    locators: dict[str, list[CellLocator]] = defaultdict(list)
    for decision in changes:
        if not decision.page:
            pages.touch_topics(ledger.column("SELECT topic FROM facts WHERE id = ?", decision.fact))
        for locator in decision.cells:
            locators[locator.page].append(locator)
    for key, on_page in locators.items():
        pages.touch_topics(_topics_at(pages, key, on_page))
    copy.write(new)


def corrected_pages(ledger: Ledger, decisions: Sequence[Decision]) -> set[str]:
    """Return the pages that have to be extracted again when decisions are made or undone."""
    keys = {decision.page for decision in decisions if decision.page}
    keys.update(mention.page for decision in decisions for mention in decision.mentions)
    if signatures := {decision.signature for decision in decisions if decision.everywhere}:
        keys.update(key for key, _, table in Pages(ledger).yields() if table.signature in signatures)
    for iri in {iri for decision in decisions for iri in _replaced_iris(decision)}:
        keys.update(source.page for fact in browse.with_iri(ledger, iri) for source in fact.sources)
    return keys


def expanded(name: str) -> str:
    """Return the IRI that a name such as `skos:altLabel` stands for. Any other name stays as it is."""
    prefix, colon, rest = name.partition(":")
    return PREFIXES[prefix] + rest if colon and prefix in PREFIXES else name


def _topics_at(pages: Pages, key: str, locators: Sequence[CellLocator]) -> list[int]:
    """Return the topics of all the claims that some locators on a page might find."""
    capture = pages.capture(key)
    if not capture:
        return []
    name_keys = {name_key for locator in locators for name_key in name_keys_of(locator.names, capture.parse.name)}
    claims = pages.packed_claims(key)
    return [claims.topic(number) for number in claims.with_name_keys(name_keys)]


def _replaced_iris(decision: Decision) -> Iterator[str]:
    """Yield what a decision replaces on all pages, and what stands in its place. Undoing it swaps the two."""
    if decision.page or not decision.entity:
        return
    yield decision.entity
    if heir := decision.node.iri if decision.node else decision.property:
        yield heir


def _add_link(corrections: Corrections, decision: Decision) -> None:
    name, node = fold(decision.name), decision.node
    corrections.links[name] = "" if node and node.new else decision.entity
    corrections.linked_at[name] = decision.id
    if node:
        corrections.moves.append(Move(decision.id, node, name=name))


def _column_fixes(decision: Decision) -> Iterator[ColumnFix]:
    if decision.column:
        labels = label_key(decision.header), label_key(decision.column.label or decision.header)
        is_verdict = decision.action in ("accept", "reject")
        yield ColumnFix(
            labels,
            label_key(decision.wording),
            property=expanded(decision.property),
            reversed=decision.reversed,
            describes=decision.describes,
            verdict=(decision.id, decision.action == "accept") if is_verdict else None,
        )
    if decision.pin and not decision.by_model:
        for outline in decision.outlines:
            pinned = decision.pin.of_region(outline.start).columns
            yield ColumnFix(tuple(name for place, name in outline.headers.items() if place in pinned), is_pinned=True)
