"""All that a run does differently for an encyclopedia's pages and for papers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

from kgaug.asking.choosing import stake_of
from kgaug.corpus import Corpus, PageView, Survey, survey, view
from kgaug.corpus.corrections import Corrections
from kgaug.fuse import Claim
from kgaug.fuse.claims import table_doubt
from kgaug.interpret import Reading
from kgaug.interpret.pins import Pins
from kgaug.match import Method
from kgaug.messages import phrase
from kgaug.pipeline.blocks import blocks_of, claims_of
from kgaug.sources import Input, Page, Skipped
from kgaug.sources.sites import Markup
from kgaug.tables import Article, parse_page
from kgaug.workspace.pages import TableYield

PageClaims = tuple[tuple[TableYield, ...], list[Claim]]


class Genre(Protocol):
    """A kind of document, from an input to its claims."""

    uses_kb: bool  # its facts are about the KB's entities
    has_readings: bool  # review can correct how its tables are read, and not only judge its facts
    slowness: float  # of parsing a byte, with HTML as 1

    def whole(self, given: Input) -> Page | Skipped | None:
        """Return an input as one page, or None if each of its files is to be read alone."""

    def parse(self, page: Page, sites: Sequence[Markup]) -> Article: ...

    def survey(self, key: str, article: Article, corpus: Corpus, method: Method) -> Survey:
        """Return what the corpus model may learn from a page."""

    def extract(
        self, key: str, article: Article, corpus: Corpus, corrections: Corrections, file: str
    ) -> PageClaims: ...


def genre_of(document: Input | Page | Article) -> Genre:
    is_paper = document.format == "paper" if isinstance(document, Page) else bool(document.paper)
    if not is_paper:
        return Encyclopedia()
    from kgaug.pipeline.papers import Papers  # most runs have no papers, and need not load this

    return Papers()


class Encyclopedia:
    """Pages and files of tables."""

    uses_kb = True
    has_readings = True
    slowness = 1.0

    def whole(self, given: Input) -> None:
        return None

    def parse(self, page: Page, sites: Sequence[Markup]) -> Article:
        return parse_page(page, sites)

    def survey(self, key: str, article: Article, corpus: Corpus, method: Method) -> Survey:
        return survey(key, article, corpus, method)

    def view(self, key: str, article: Article, corpus: Corpus, corrections: Corrections, file: str) -> PageView:
        return view(key, article, corpus.knowledge, corrections, Pins(corpus.summary.pins, file))

    def extract(self, key: str, article: Article, corpus: Corpus, corrections: Corrections, file: str) -> PageClaims:
        return self.extract_from(self.view(key, article, corpus, corrections, file), corpus)

    def extract_from(self, page: PageView, corpus: Corpus) -> PageClaims:
        claims = [claim for block in blocks_of(page) for claim in claims_of(block, corpus)]
        return yields_of(page, claims), claims


def yields_of(page: PageView, claims: list[Claim]) -> tuple[TableYield, ...]:
    by_table: dict[int, list[Claim]] = defaultdict(list)
    for claim in claims:
        by_table[claim.candidate.place.position].append(claim)
    return tuple(_yield_of(page, position, by_table[position]) for position in range(len(page.readings)))


def _yield_of(page: PageView, position: int, claims: list[Claim]) -> TableYield:
    reading = page.readings[position]
    pins = page.corrections.pins_of(position, reading.signature)
    is_emptied = pins and reading.kind == "layout"
    why_none = phrase("review found that it holds nothing") if is_emptied else _why_none(reading, page)
    return TableYield(
        reading.table.index,
        reading.kind,
        len(claims),
        "" if claims else why_none,
        reading.signature,
        table_doubt(claims),
        round(reading.probability, 3),
        "" if not pins else "model" if pins[-1].by_model else "person",
        stake_of(reading, claims),
    )


def _why_none(reading: Reading, page: PageView) -> str:
    meanings = reading.interpretations
    if reading.kind == "layout":
        return phrase("it only lays out the page")
    if not reading.frames:
        return phrase("it has no records")
    if all(meaning.about == "none" for meaning in meanings):
        return phrase("it is not about its page's subject") if page.entity else phrase("its page has no subject")
    if reading.kind == "relational" and all(meaning.key is None for meaning in meanings):
        return phrase("no column names what its rows are about")
    return phrase("no key or title names a property")
