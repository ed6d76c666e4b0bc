"""The figures that describe a workspace."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from kgaug.fuse import THRESHOLD, Status
from kgaug.workspace import browse
from kgaug.workspace.facts import count_facts
from kgaug.workspace.ledger import Ledger, decode
from kgaug.workspace.pages import Capture, TableYield
from kgaug.workspace.runs import Run, read_runs

_LISTED = 200


class Overview(Struct, frozen=True):
    runs: list[Run]
    statuses: dict[Status, int]
    funnel: list[tuple[str, int]]
    confidences: list[int]
    threshold: float
    properties: list[tuple[str, int]]


def overview(ledger: Ledger) -> Overview:
    statuses, steps = count_facts(ledger), Counter[str]()
    for _, table in _tables(ledger):
        steps.update(
            {
                "tables": 1,
                "hold knowledge": table.kind != "layout",
                "gave facts": table.claims > 0,
                "values read": table.claims,
            }
        )
    live = sum(statuses.values()) - statuses.get("retracted", 0)
    funnel = [*steps.items(), ("distinct facts", live), ("accepted", statuses.get("accepted", 0))]
    threshold = float(ledger.get("threshold") or THRESHOLD)
    return Overview(
        list(read_runs(ledger)),
        statuses,
        funnel,
        browse.confidence_counts(ledger),
        threshold,
        browse.property_counts(ledger, 12),
    )


def silent_tables(ledger: Ledger) -> tuple[list[tuple[str, int]], list[tuple[Capture, TableYield]]]:
    """Count why tables gave nothing, and list the first that hold knowledge."""
    causes = Counter[str]()
    listed: list[tuple[Capture, TableYield]] = []
    for capture, table in _tables(ledger):
        if not table.claims:
            causes[table.why_none] += 1
            if table.kind != "layout" and len(listed) < _LISTED:
                listed.append((decode(capture, Capture), table))
    return causes.most_common(), listed


def _tables(ledger: Ledger) -> Iterator[tuple[bytes, TableYield]]:
    for capture, tables in ledger.execute("SELECT capture, tables FROM pages"):
        yield from ((capture, table) for table in decode(tables, tuple[TableYield, ...]))
