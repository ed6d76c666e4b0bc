"""What became of each property after an upgrade. A fact's successor is the one that its cell gives now."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import IO, Literal, NamedTuple

from kgaug.fuse import Fact, Source
from kgaug.identity import number_of
from kgaug.values import fold
from kgaug.workspace.export import write_rows
from kgaug.workspace.facts import read_facts
from kgaug.workspace.ledger import Ledger, decode
from kgaug.workspace.records import facts_selected

Change = Literal["kept", "renamed", "turned round", "dropped"]

# SQLite takes `before` from the row that has the least run.
_CHANGED_SINCE = """
SELECT before FROM (SELECT min(run), before FROM changes WHERE run >= ? GROUP BY fact) WHERE before NOT NULL"""
_UNCHANGED_SINCE = """
SELECT number FROM facts WHERE status = 'accepted' AND number NOT IN (SELECT fact FROM changes WHERE run >= ?)"""


class Renaming(NamedTuple):
    old_label: str
    change: Change
    new_label: str
    facts: int
    old_property: str
    new_property: str


def renamings(ledger: Ledger, run: int) -> list[Renaming]:
    """Compare the graph before a run with that of now. What has changed comes first, the most used at the top."""
    ledger.execute("CREATE TEMP TABLE successors (cell INTEGER, iri TEXT, label TEXT, is_subject INTEGER)")
    ledger.executemany("INSERT INTO successors VALUES (?, ?, ?, ?)", _successors(ledger))
    ledger.execute("CREATE INDEX temp.successors_by_cell ON successors (cell)")
    counts: Counter[tuple[str, Change, str]] = Counter()
    old_labels, new_labels = {}, {}
    changed = (decode(record, Fact) for (record,) in ledger.execute(_CHANGED_SINCE, [run]))
    for old in chain(changed, facts_selected(ledger, _UNCHANGED_SINCE, run)):
        change, iri, label = _fate(ledger, old)
        counts[old.predicate.iri, change, iri] += 1
        old_labels[old.predicate.iri], new_labels[iri] = old.predicate.label, label
    rows = [
        Renaming(old_labels[old], change, new_labels[new], count, old, new)
        for (old, change, new), count in counts.items()
    ]
    return sorted(rows, key=lambda row: (row.change == "kept", -row.facts, row))


def write_renamings(rows: Iterable[Renaming], out: IO[bytes]) -> None:
    out.write(b"\xef\xbb\xbf")  # without which Excel does not take it for UTF-8
    write_rows(chain([Renaming._fields], rows), out)


def _successors(ledger: Ledger) -> Iterator[tuple[int, str, str, bool]]:
    """Yield each fact that queries find now, under its cells and the name at either of its ends."""
    for fact in read_facts(ledger, ["accepted", "known"]):
        for source in fact.sources:
            yield _cell(source, fact.object_label), fact.predicate.iri, fact.predicate.label, False
            yield _cell(source, fact.subject.label), fact.predicate.iri, fact.predicate.label, True


def _fate(ledger: Ledger, old: Fact) -> tuple[Change, str, str]:
    """Return what became of a fact, with the IRI and the label of its property now."""
    query = "SELECT iri, label, is_subject FROM successors WHERE cell = ? ORDER BY is_subject, iri != ?, iri LIMIT 1"
    for source in old.sources:
        if successor := ledger.execute(query, [_cell(source, old.object_label), old.predicate.iri]).fetchone():
            iri, label, is_subject = successor
            if is_subject:
                return "turned round", iri, label
            return "kept" if iri == old.predicate.iri else "renamed", iri, label
    return "dropped", "", ""


def _cell(source: Source, name: str) -> int:
    """A table's position is left out, since a release may find more on a page than its `<table>` elements."""
    return number_of(source.page, source.table, source.row, source.column, fold(name))
