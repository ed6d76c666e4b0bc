"""The figures that describe a workspace as it stands."""

from typing import get_args

from msgspec import Struct

from kgaug.fuse import Status
from kgaug.messages import phrase
from kgaug.workspace import browse
from kgaug.workspace.facts import count_facts
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pages import Pages
from kgaug.workspace.queue import QueuedSignature, queue
from kgaug.workspace.silent_tables import Cause, count_causes

_KINDS_TO_REVIEW = 5
_SHOWN_PROPERTIES = 8


class QueueEntry(Struct, frozen=True):
    """A kind of table to review, with the names of its example."""

    kind: QueuedSignature
    title: str
    url: str
    heading: str


class Overview(Struct, frozen=True):
    statuses: dict[Status, int]
    tables: list[tuple[str, int]]  # how many are left after each step
    facts: list[tuple[str, int]]
    confidences: list[int]
    threshold: float
    properties: list[tuple[str, int]]
    causes: list[Cause]
    doubted: list[QueueEntry]  # the start of the queue
    doubted_kinds: int


def overview(ledger: Ledger) -> Overview:
    counts, pages = count_facts(ledger), Pages(ledger)
    placed = list(pages.yields())
    tables, kinds = [table for _, _, table in placed], queue(placed)
    return Overview(
        statuses={status: counts[status] for status in get_args(Status) if status in counts},
        tables=[
            (phrase("tables"), len(tables)),
            (phrase("hold knowledge"), sum(table.kind != "layout" for table in tables)),
            (phrase("gave facts"), sum(table.claims > 0 for table in tables)),
        ],
        facts=[
            (phrase("values read"), sum(table.claims for table in tables)),
            (phrase("distinct facts"), sum(counts.values()) - counts.get("retracted", 0)),
            (phrase("accepted"), counts.get("accepted", 0)),
        ],
        confidences=browse.confidence_counts(ledger),
        threshold=ledger.state.threshold,
        properties=browse.property_counts(ledger, _SHOWN_PROPERTIES),
        causes=count_causes(ledger),
        doubted=[_queue_entry(kind, pages) for kind in kinds[:_KINDS_TO_REVIEW]],
        doubted_kinds=len(kinds),
    )


def _queue_entry(kind: QueuedSignature, pages: Pages) -> QueueEntry:
    capture, article = pages.capture(kind.page), pages.article(kind.page)
    assert capture and article
    table = article.tables[kind.position]
    headings = [text for text in (*table.headings, table.caption) if text]
    return QueueEntry(kind, capture.title or capture.file, capture.url, headings[-1] if headings else "")
