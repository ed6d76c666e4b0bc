"""What one run added to the graph and removed from it, by page."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, field

from kgaug.fuse import Fact
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.records import RecordReader

Only = Literal["", "added", "removed"]

_LAST_NUMBER = 2**63 - 1


class PageChanges(Struct):
    """A fact counts for the page of its first source."""

    key: str
    title: str  # or its file, once it has left the workspace
    file: str
    url: str
    first: int  # the numbers of its changed facts lie in this range, which spares reading the others
    last: int
    added: int = 0
    removed: int = 0
    properties: Counter[str] = field(default_factory=Counter)


class ChangedFact(Struct, frozen=True):
    number: int
    is_added: bool  # or else it was removed
    fact: Fact  # as it is now


def changes_by_page(ledger: Ledger, run: int) -> list[PageChanges]:
    """Return the pages whose facts a run changed, those with the most changes first."""
    # The facts of a column have one page and one property, so one record speaks for them all.
    columns = ledger.execute(
        "SELECT added, count(*) AS size, min(fact) AS first, max(fact) AS last"
        " FROM changes JOIN facts ON number = fact WHERE run = ? AND added NOT NULL GROUP BY col, added ORDER BY first",
        [run],
    )
    pages: dict[str, PageChanges] = {}
    reader = RecordReader(ledger)
    for is_added, size, first, last in columns:
        fact = reader.fact(first)
        source = fact.sources[0]
        if source.page not in pages:
            title = ledger.value("SELECT title FROM pages WHERE key = ?", source.page) or source.file
            pages[source.page] = PageChanges(source.page, title, source.file, source.url, first, last)
        page = pages[source.page]
        page.last = max(page.last, last)
        page.properties[fact.predicate.label] += size
        if is_added:
            page.added += size
        else:
            page.removed += size
    return sorted(pages.values(), key=lambda page: (-page.added - page.removed, page.key))


def changed_facts(
    ledger: Ledger, run: int, page: PageChanges | None = None, after: int = 0, only: Only = ""
) -> Iterator[ChangedFact]:
    """Yield the facts that a run added or removed, or those of one page, from the number after a given one."""
    first, last = (page.first, page.last) if page else (0, _LAST_NUMBER)
    rows = ledger.execute(
        "SELECT fact, added FROM changes WHERE run = ? AND added IN (?, ?) AND fact BETWEEN ? AND ? ORDER BY fact",
        [run, only != "removed", only == "added", max(first, after + 1), last],
    )
    reader = RecordReader(ledger)
    for number, is_added in rows:
        fact = reader.fact(number)
        if not page or fact.sources[0].page == page.key:
            yield ChangedFact(number, bool(is_added), fact)
