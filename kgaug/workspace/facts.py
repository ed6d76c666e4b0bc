"""Facts in the ledger: fusing the topics that have changed, and reading facts back."""

from collections.abc import Collection, Iterator, Mapping

from msgspec.structs import replace

from kgaug.errors import UsageError
from kgaug.fuse import Fact, Status, fuse
from kgaug.workspace.ledger import Ledger, decode, encode
from kgaug.workspace.pages import Pages

Change = tuple[Fact | None, Fact | None]  # a fact in the graph before and after


def read_facts(ledger: Ledger, statuses: Collection[Status]) -> Iterator[Fact]:
    """Yield facts in the order in which they were found."""
    marks = ", ".join("?" * len(statuses))
    rows = ledger.execute(f"SELECT record FROM facts WHERE +status IN ({marks}) ORDER BY number", list(statuses))
    return (decode(record, Fact) for (record,) in rows)


def find_fact(ledger: Ledger, name: str) -> Fact:
    """Return the fact with an id, an IRI, or the start of an id."""
    start = name.strip("<>").rpartition(":")[2].lower()
    rows = ledger.execute("SELECT record FROM facts WHERE id >= ? AND id < ? LIMIT 2", [start, start + "g"]).fetchall()
    if len(rows) != 1:
        raise UsageError(
            f"{name}: {'several facts have' if rows else 'no fact has'} this id; `kgaug export --format jsonl` lists them"
        )
    return decode(rows[0][0], Fact)


def count_facts(ledger: Ledger) -> dict[Status, int]:
    return dict(ledger.execute("SELECT status, count(*) FROM facts GROUP BY status"))


def ever_accepted(ledger: Ledger) -> Iterator[Fact]:
    rows = ledger.execute("SELECT record FROM facts WHERE number IN (SELECT fact FROM changes)")
    return (decode(record, Fact) for (record,) in rows)


def settle(ledger: Ledger, run: int, threshold: float, verdicts: Mapping[str, bool]) -> Iterator[Change]:
    """Fuse each dirty topic anew, and yield the changes to the graph."""
    pages, undone = Pages(ledger), dict(ledger.execute("SELECT fact, kept FROM undone"))
    for (topic,) in ledger.execute("SELECT topic FROM dirty ORDER BY page, topic"):
        holders = ledger.execute("SELECT page FROM topics WHERE topic = ?", [topic]).fetchall()
        claims = [each for (page,) in holders for each in pages.sourced(page)[topic]]
        rows = ledger.execute("SELECT id, record FROM facts WHERE topic = ?", [topic])
        before = {key: decode(record, Fact) for key, record in rows}
        now = {fact.id: fact for fact in fuse(claims, threshold, verdicts)}
        for key in now | before:
            old = before.get(key)
            new = now.get(key) or replace(before[key], status="retracted", why="no source supports it any more")
            if key in undone and new.status != "rejected" and key not in verdicts:
                new = _undone(new, kept=undone[key])
            new = replace(new, run=old.run if old and old.status == new.status else run)
            if new != old:
                yield _store(ledger, run, topic, old, new)
    ledger.execute("DELETE FROM dirty")


def _undone(fact: Fact, kept: bool) -> Fact:
    if kept and fact.status != "known":
        return replace(fact, status="accepted", why="the run that removed it was undone")
    return (
        replace(fact, status="rejected", why="the run that added it was undone") if fact.status == "accepted" else fact
    )


def _store(ledger: Ledger, run: int, topic: int, old: Fact | None, new: Fact) -> Change:
    number = ledger.value(
        "INSERT INTO facts (id, topic, status, confidence, record) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
        " topic = excluded.topic, status = excluded.status, confidence = excluded.confidence, record = excluded.record"
        " RETURNING number",
        *(new.id, topic, new.status, new.confidence, encode(new)),
    )
    was, is_now = (fact if fact and fact.status == "accepted" else None for fact in (old, new))
    if (was is None) != (is_now is None):
        ledger.execute("INSERT OR REPLACE INTO changes VALUES (?, ?, ?)", [run, number, was is None])
    return was, is_now
