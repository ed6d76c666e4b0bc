"""Reading facts back from the ledger."""

from collections.abc import Collection, Iterator

from kgaug.errors import UsageError
from kgaug.fuse import Fact, Policy, Status
from kgaug.messages import message
from kgaug.workspace.ledger import Ledger, decode
from kgaug.workspace.records import RecordReader, facts_selected


def read_facts(ledger: Ledger, statuses: Collection[Status]) -> Iterator[Fact]:
    """Yield facts in the order in which they were found."""
    marks = ", ".join("?" * len(statuses))
    return facts_selected(ledger, f"SELECT number FROM facts WHERE +status IN ({marks}) ORDER BY number", *statuses)


def find_fact(ledger: Ledger, name: str) -> Fact:
    """Return the fact with an id, an IRI, or the start of an id."""
    start = name.strip("<>").rpartition(":")[2].lower()
    numbers = ledger.column("SELECT number FROM facts WHERE id >= ? AND id < ? LIMIT 2", start, start + "g")
    if len(numbers) != 1:
        cause = message("several facts have an id that starts so") if numbers else message("no fact has this id")
        raise UsageError(message("{id}: {cause}; `kgaug export --format csv` lists them", id=name, cause=cause))
    return RecordReader(ledger).fact(numbers[0])


def count_facts(ledger: Ledger) -> dict[Status, int]:
    """Count the facts of each status. The counts are kept up to date, so that a verdict need not scan all facts."""
    state = ledger.state
    if state.fact_counts is None:
        state.fact_counts = dict(ledger.execute("SELECT status, count(*) FROM facts GROUP BY status"))
    return {status: count for status, count in sorted(state.fact_counts.items()) if count}


def last_fact_number(ledger: Ledger) -> int:
    """Facts are numbered from 1, and none is ever deleted."""
    return int(ledger.value("SELECT coalesce(max(number), 0) FROM facts"))


def any_facts(ledger: Ledger) -> bool:
    """Tell whether some page is in force, and some fact has been found."""
    return bool(ledger.value("SELECT 1 FROM pages") and ledger.value("SELECT 1 FROM facts"))


def ever_accepted(ledger: Ledger) -> Iterator[Fact]:
    """Yield each fact that has been in the graph, in each form that it had there."""
    yield from facts_selected(ledger, "SELECT DISTINCT fact FROM changes ORDER BY fact")
    for (record,) in ledger.execute("SELECT before FROM changes WHERE before NOT NULL"):
        yield decode(record, Fact)


def policy_of(ledger: Ledger) -> Policy:
    """Return the threshold and the calibration in force."""
    return Policy(ledger.state.threshold, ledger.state.calibration)
