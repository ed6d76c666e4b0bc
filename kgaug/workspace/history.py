"""What runs changed: as a patch for another store, and taking one back."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import IO, Literal

from pyoxigraph import Store

from kgaug.errors import UsageError
from kgaug.fuse import Fact
from kgaug.workspace import rdf
from kgaug.workspace.ledger import Ledger, decode, first_times
from kgaug.workspace.runs import read_runs, save_run
from kgaug.workspace.snapshot import quads, writer_for

PatchFormat = Literal["update", "patch"]

_STATEMENT = 1000  # triples in one INSERT or DELETE


def write_changes(ledger: Ledger, store: Store, since: int, form: PatchFormat, out: IO[bytes]) -> None:
    """Write what turns the new triples as they stood after a run into those of now."""
    if not 0 <= since <= ledger.value("SELECT coalesce(max(id), 0) FROM runs"):
        raise UsageError(f"there is no run {since}; `kgaug runs` lists them")
    out.write(b"TX .\n" if form == "patch" else b"")
    for added, changes in groupby(_changes(ledger, store, since), lambda change: change[0]):
        while triples := [triple for _, triple in islice(changes, _STATEMENT)]:
            if form == "patch":
                out.write("".join(f"{'A' if added else 'D'} {triple} .\n" for triple in triples).encode())
            else:
                out.write(
                    (f"{'INSERT' if added else 'DELETE'} DATA {{\n" + " .\n".join(triples) + " .\n} ;\n").encode()
                )
    out.write(b"TC .\n" if form == "patch" else b"")


def undo(ledger: Ledger, number: int) -> None:
    """Keep out what a run added, and keep in what it removed."""
    run = next((each for each in read_runs(ledger) if each.id == number), None)
    if run is None or run.undone:
        raise UsageError(
            f"run {number} is undone already" if run else f"there is no run {number}; `kgaug runs` lists them"
        )
    if run.action == "review":
        raise UsageError(f"run {number} applied review decisions; take those back with `kgaug review undo`")
    rows = ledger.execute(
        "SELECT id, topic, added, record FROM changes JOIN facts ON number = fact"
        " WHERE run = ? AND added = (status = 'accepted')",
        [number],
    )
    for key, topic, added, record in rows:
        page = decode(record, Fact).sources[0].page
        if not ledger.execute("DELETE FROM undone WHERE fact = ? AND kept = ?", [key, added]).rowcount:
            ledger.execute("INSERT OR REPLACE INTO undone VALUES (?, ?, ?)", [key, not added, page])
        ledger.execute("INSERT OR IGNORE INTO dirty VALUES (0, ?)", [topic])
    run.undone = True
    save_run(ledger, run)


def _changes(ledger: Ledger, store: Store, since: int) -> Iterator[tuple[bool, str]]:
    writer = writer_for(ledger)
    # SQLite takes the other columns from the row that has the least run.
    query = (
        "SELECT min(run), before, status, record FROM changes JOIN facts ON number = fact WHERE run > ? GROUP BY fact"
    )
    with first_times() as is_new:
        for added in (False, True):
            for _, before, status, record in ledger.execute(query, [since]):
                blob = status == "accepted" and record if added else before
                blocks = writer.plain(decode(blob, Fact), qualified_too=False) if blob else ()
                for triple in filter(is_new, (each for block in blocks for each in block.triples)):
                    if added or next(quads(rdf.lines(rdf.Block(rdf.FACTS, (triple,))))) not in store:
                        yield added, triple
