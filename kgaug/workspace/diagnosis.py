"""Why a run gave nothing: what became of each table, and whether the KB's names were met at all."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import get_args

from kgaug.corpus import Node
from kgaug.fuse import Fact, Status
from kgaug.workspace import browse
from kgaug.workspace.captures import Capture
from kgaug.workspace.facts import read_facts
from kgaug.workspace.ledger import Ledger, decode
from kgaug.workspace.pages import TableYield
from kgaug.workspace.runs import BarrenTable, Run

_LISTED = 100
_SHOWN = 10
_LIVE: list[Status] = [status for status in get_args(Status) if status != "retracted"]


def barren_tables(ledger: Ledger) -> list[BarrenTable]:
    """Say why each of the first tables gave no accepted fact, in a workspace that has none."""
    return list(islice(_barren_tables(ledger), _LISTED))


def misses_the_kb(ledger: Ledger) -> bool:
    """Tell whether there are facts, and yet none of them names an entity of the KB."""
    has_facts = False
    for fact in read_facts(ledger, _LIVE):
        if not fact.subject.new or (isinstance(fact.object, Node) and not fact.object.new):
            return False
        has_facts = True
    return has_facts


def remarks_on(run: Run) -> list[str]:
    """Return what a person should be told of a run that gave nothing, or nothing that joins the KB."""
    remarks = []
    if not run.pages and run.passed_over:
        remarks.append("No page was read: give HTML, CSV, TSV, Excel, JSON Lines, WARC, a wiki's dump, zip or tar.")
    if run.barren:
        remarks.append("No fact was accepted:")
    for barren in run.barren[:_SHOWN]:
        place = barren.page if barren.table is None else f"{barren.page}, table {barren.table}"
        remarks.append(f"  {place}: {barren.reason}")
    if len(run.barren) > _SHOWN:
        remarks.append(f"  … and more; the run's `barren` lists the first {_LISTED}")
    if run.misses_kb:
        remarks.append(
            "No name of the KB was recognised, so every entity is new."
            " Check that the KB covers these pages, and has labels in their language."
        )
    return remarks


def _barren_tables(ledger: Ledger) -> Iterator[BarrenTable]:
    rows = ledger.execute("SELECT key, capture, tables FROM pages ORDER BY key LIMIT ?", [_LISTED]).fetchall()
    for key, packed_capture, packed_tables in rows:
        page, tables = decode(packed_capture, Capture).label, decode(packed_tables, tuple[TableYield, ...])
        if not tables:
            yield BarrenTable(page, None, "it has no table")
        facts = _facts_by_table(ledger, key)
        for position, table in enumerate(tables):
            yield BarrenTable(page, position, table.why_none or _fate(facts[position]))


def _facts_by_table(ledger: Ledger, page: str) -> dict[int, list[Fact]]:
    facts = defaultdict(list)
    for _, fact in browse.listed(ledger, browse.Filter(page=page), None):
        if fact.status in _LIVE:
            for position in {source.position for source in fact.sources if source.page == page}:
                facts[position].append(fact)
    return facts


def _fate(facts: list[Fact]) -> str:
    """Count a table's facts by status, each with its commonest reason."""
    reasons: dict[Status, Counter[str]] = defaultdict(Counter)
    for fact in facts:
        reasons[fact.status][str(fact.why)] += 1
    parts = [f"{whys.total():,} {status} ({whys.most_common(1)[0][0]})" for status, whys in sorted(reasons.items())]
    return "; ".join(parts) or "its values gave no fact"
