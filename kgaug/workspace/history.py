"""What runs changed: as a patch for another store, and taking one back."""

from collections.abc import Iterator

from pyoxigraph import Store

from kgaug.errors import UsageError
from kgaug.fuse import Fact, Source
from kgaug.messages import message
from kgaug.workspace import rdf
from kgaug.workspace.ledger import Ledger, decode, first_times
from kgaug.workspace.records import RecordReader, facts_selected
from kgaug.workspace.runs import find_run, last_run, save_run
from kgaug.workspace.support import Supports


def changes_since(ledger: Ledger, store: Store, since: int) -> Iterator[tuple[bool, str]]:
    """Give the triples that have left the graph of facts after a run, then those that have entered it (True)."""
    if not 0 <= since <= last_run(ledger):
        raise UsageError(f"there is no run {since}; `kgaug runs` lists them")
    return _changes(ledger, store, since)


def undo(ledger: Ledger, number: int) -> None:
    """Keep out what a run added, and keep in what it removed."""
    run = find_run(ledger, str(number))
    if run.undone:
        raise UsageError(message("run {number} is undone already", number=number))
    if run.action == "review":
        raise UsageError(
            message("run {number} applied review decisions; take those back with `kgaug review undo`", number=number)
        )
    changed = ledger.execute(
        "SELECT topic, added, number FROM changes JOIN facts ON number = fact"
        " WHERE run = ? AND added = (status = 'accepted')",
        [number],
    )
    reader = RecordReader(ledger)
    for topic, added, fact_number in changed:
        fact = reader.fact(fact_number)
        ledger.execute("DELETE FROM undone_cells WHERE fact = ?", [fact.id])
        if not ledger.execute("DELETE FROM undone WHERE fact = ? AND kept = ?", [fact.id, added]).rowcount:
            ledger.execute("INSERT OR REPLACE INTO undone VALUES (?, ?, ?)", [fact.id, not added, fact.sources[0].page])
        ledger.execute("INSERT OR IGNORE INTO dirty VALUES (?)", [topic])
    note_undone_cells(ledger, number)
    run.undone = True
    save_run(ledger, run)


def note_undone_cells(ledger: Ledger, run: int) -> None:
    """Note the cells behind what an undone run added, so that it stays out under any other id.

    Where the run had only put a fact in place of another from the same cell, that cell is not at fault.
    """
    query = (
        "SELECT number FROM changes JOIN facts ON number = changes.fact JOIN undone ON undone.fact = id"
        " WHERE run = ?1 AND added = ?2 AND kept != ?2"
    )
    removed = facts_selected(ledger, query, run, False)
    replaced = {_value_at(fact, source) for fact in removed for source in fact.sources}
    supports = Supports(ledger)
    for fact in facts_selected(ledger, query, run, True):
        for source in fact.sources:
            if _value_at(fact, source) not in replaced:
                rows = [(source.page, page.cell_key(n), fact.id) for page, n in supports.numbered(fact, source)]
                ledger.executemany("INSERT OR IGNORE INTO undone_cells VALUES (?, ?, ?)", rows)


def _value_at(fact: Fact, source: Source) -> tuple[object, ...]:
    return source.page, source.text, fact.object_label


def _changes(ledger: Ledger, store: Store, since: int) -> Iterator[tuple[bool, str]]:
    writer = rdf.writer_for(ledger.state)
    # SQLite takes `before` from the row that has the least run.
    as_they_were = """
        SELECT before FROM (SELECT min(run), before FROM changes WHERE run > ? GROUP BY fact) WHERE before NOT NULL"""
    as_they_are = """
        SELECT DISTINCT number FROM changes JOIN facts ON number = fact
        WHERE run > ? AND +status = 'accepted' ORDER BY number"""
    with first_times() as is_new:  # a triple that was there then, and is now, has not changed
        for (record,) in ledger.execute(as_they_were, [since]):
            for triple in filter(is_new, writer.plain(decode(record, Fact), qualified_too=False)):
                if next(rdf.quads(f"{triple} <{rdf.FACTS}> .")) not in store:
                    yield False, triple
        for fact in facts_selected(ledger, as_they_are, since):
            for triple in filter(is_new, writer.plain(fact, qualified_too=False)):
                yield True, triple
