"""Facts in the ledger: fusing the topics that have changed, and reading facts back."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.errors import UsageError
from kgaug.fuse import Fact, Policy, Status, fuse
from kgaug.workspace.browse import column_key, name_key
from kgaug.workspace.ledger import Ledger, decode, encode
from kgaug.workspace.pages import Pages

Change = tuple[Fact | None, Fact | None]  # a fact in the graph before and after

_DIRTY = """
SELECT topic,
    (SELECT group_concat(page, ' ') FROM topics WHERE topic = dirty.topic),
    EXISTS (SELECT 1 FROM facts WHERE topic = dirty.topic)
FROM dirty ORDER BY page, topic"""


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
        cause = "several facts have an id that starts so" if rows else "no fact has this id"
        raise UsageError(f"{name}: {cause}; `kgaug export --format csv` lists them")
    return decode(rows[0][0], Fact)


def count_facts(ledger: Ledger) -> dict[Status, int]:
    return dict(ledger.execute("SELECT status, count(*) FROM facts GROUP BY status"))


def ever_accepted(ledger: Ledger) -> Iterator[Fact]:
    rows = ledger.execute("SELECT record FROM facts WHERE number IN (SELECT fact FROM changes)")
    return (decode(record, Fact) for (record,) in rows)


def settle(ledger: Ledger, run: int, policy: Policy) -> Iterator[Change]:
    """Fuse each dirty topic anew, and yield the changes to the graph."""
    pages, undone = Pages(ledger), dict(ledger.execute("SELECT fact, kept FROM undone"))
    for topic, holders, had_facts in ledger.execute(_DIRTY):
        claims = [each for page in (holders or "").split() for each in pages.sourced(int(page))[topic]]
        rows = ledger.execute("SELECT id, record FROM facts WHERE topic = ?", [topic]) if had_facts else ()
        before = {key: decode(record, Fact) for key, record in rows}
        now = {fact.id: fact for fact in fuse(claims, policy)}
        for key in now | before:
            old = before.get(key)
            new = now.get(key) or replace(before[key], status="retracted", why="no source supports it any more")
            if key in undone and new.status != "rejected" and key not in policy.verdicts:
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
    number = ledger.value("SELECT number FROM facts WHERE id = ?", new.id) if old else None
    tail = name_key(new.object.label) if isinstance(new.object, Node) else None
    keys = name_key(new.subject.label), name_key(new.predicate.label), tail, column_key(new)
    row = [number, new.id, topic, new.status, new.confidence, *keys, encode(new)]
    insert = "INSERT OR {} INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    stored = ledger.execute(insert.format("IGNORE"), row)  # it needs no journal, and takes half the time of REPLACE
    number = (stored if stored.rowcount else ledger.execute(insert.format("REPLACE"), row)).lastrowid
    was, is_now = (fact if fact and fact.status == "accepted" else None for fact in (old, new))
    if _triples(was) != _triples(is_now):
        added = None if was and is_now else was is None
        ledger.execute("INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?)", [run, number, added, was and encode(was)])
    return was, is_now


def _triples(fact: Fact | None) -> object:
    return fact and (fact.subject, fact.predicate, fact.object, fact.holds_alone)
