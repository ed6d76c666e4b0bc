"""Why a fact has its score and its status."""

from msgspec import Struct

from kgaug import models
from kgaug.fuse import Claim, Fact, Source
from kgaug.fuse.claims import topic_of
from kgaug.fuse.evidence import EVIDENCE
from kgaug.tables import Table
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pages import Pages

_SOURCES = 10
_AROUND = 4  # rows on each side of the cell


class Excerpt(Struct, frozen=True):
    """The top of a table, and the rows around a cell."""

    titles: tuple[str, ...]
    rows: tuple[tuple[int, tuple[str, ...]], ...]


class Support(Struct, frozen=True):
    """One source of a fact. A retracted fact's page may no longer hold it."""

    source: Source
    claim: Claim | None
    excerpt: Excerpt | None
    weights: dict[str, float]  # what each piece of evidence adds to the log odds


class Explanation(Struct, frozen=True):
    fact: Fact
    supports: tuple[Support, ...]


def explain(ledger: Ledger, fact: Fact) -> Explanation:
    supports, pages = [], Pages(ledger)
    for source, claim in claims_of(pages, fact, _SOURCES):
        article = pages.article(source.page) if claim else None
        excerpt = _excerpt(article.tables[source.position], source.row) if article else None
        supports.append(
            Support(source, claim, excerpt, _weights(claim) if claim and not (article and article.paper) else {})
        )
    return Explanation(fact, tuple(supports))


def claims_of(pages: Pages, fact: Fact, most: int | None = None) -> list[tuple[Source, Claim | None]]:
    """Find the claim behind each source of a fact."""
    topic = topic_of(fact.subject, fact.predicate)
    found: list[tuple[Source, Claim | None]] = []
    for source in fact.sources[:most]:
        page = pages.number(source.page)
        here = (source.position, source.row, source.column, source.text)
        on_topic = pages.sourced(page).get(topic, ()) if page else ()
        claims = [claim for claim, at in on_topic if (at.position, at.row, at.column, at.text) == here]
        found.append(
            (source, max(claims, key=lambda each: each.candidate.object_label == fact.object_label, default=None))
        )
    return found


def _excerpt(table: Table, row: int) -> Excerpt:
    shown = sorted({0, *range(max(row - _AROUND, 0), min(row + _AROUND + 1, len(table.grid)))})
    rows = tuple((number, tuple(cell.text or cell.caption for cell in table.grid[number])) for number in shown)
    return Excerpt(tuple(filter(None, (*table.headings, table.caption))), rows)


def _weights(claim: Claim) -> dict[str, float]:
    model = models.load("confidence", dict[str, models.Logistic])[claim.candidate.kind]
    found = {name: round(model.weights.get(name, 0.0) * value, 2) for name, value in claim.candidate.evidence.items()}
    strong = {EVIDENCE[name]: each for name, each in found.items() if abs(each) >= 0.05}
    return {claim.candidate.kind: round(model.bias, 2)} | strong
