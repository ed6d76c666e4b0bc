"""The tables that gave no fact, and why."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from kgaug.tables import Kind
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pages import Pages

_SHOWN_TEXTS = 8


class SilentTable(Struct, frozen=True):
    page: str  # its key
    title: str  # the page's
    file: str
    url: str
    position: int
    kind: Kind
    why: str
    headings: tuple[str, ...]  # what stands over it
    start: tuple[str, ...]  # the texts of its first cells
    rows: int


class Cause(Struct, frozen=True):
    why: str
    tables: int
    is_layout: bool  # so that giving nothing is right


def count_causes(ledger: Ledger) -> list[Cause]:
    """Count the tables by why they gave nothing: the commonest cause first, and layout last."""
    tables = (table for _, _, table in Pages(ledger).yields() if not table.claims)
    counts = Counter((table.why_none, table.kind == "layout") for table in tables)
    causes = [Cause(why, count, is_layout) for (why, is_layout), count in counts.most_common()]
    return sorted(causes, key=lambda cause: cause.is_layout)


def silent_tables(ledger: Ledger, why: str = "", skip: int = 0) -> Iterator[SilentTable]:
    """Yield those with one cause, or else all but layout tables."""
    pages = Pages(ledger)
    silent = (placed for placed in pages.yields() if not placed[2].claims)
    wanted = (placed for placed in silent if (placed[2].why_none == why if why else placed[2].kind != "layout"))
    for key, position, outcome in islice(wanted, skip, None):
        capture, article = pages.capture(key), pages.article(key)
        assert capture and article
        table = article.tables[position]
        texts = dict.fromkeys(cell.text for row in table.grid[:_SHOWN_TEXTS] for cell in row if cell.text)
        yield SilentTable(
            page=key,
            title=capture.title,
            file=capture.file,
            url=capture.url,
            position=position,
            kind=outcome.kind,
            why=outcome.why_none,
            headings=tuple(filter(None, (*table.headings, table.caption))),
            start=tuple(texts)[:_SHOWN_TEXTS],
            rows=len(table.grid),
        )
