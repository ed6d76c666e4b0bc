"""The work on one page. Steps write nothing, so they give the same in any process."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from kgaug.corpus import Corpus, PageView, Survey, survey, view
from kgaug.corpus.corrections import Corrections
from kgaug.errors import KgaugError, one_line
from kgaug.extract import extract
from kgaug.fuse import Claim, judge
from kgaug.identity import code_version, digest
from kgaug.interpret import Reading
from kgaug.interpret.pins import Pins
from kgaug.kb import KnowledgeBase
from kgaug.match import Method
from kgaug.sources import Skipped
from kgaug.tables import Article
from kgaug.workspace.ledger import unpack
from kgaug.workspace.pages import Extraction, TableYield, extraction

Stored = tuple[str, bytes]  # a page's key and its packed article
Correctable = tuple[str, bytes, Corrections, str]  # the same, with what a reviewer has put right, and its file
_Result = TypeVar("_Result")
_Found = tuple[tuple[TableYield, ...], list[Claim]]


class Setup(Struct, frozen=True):
    """Where a worker finds the KB and the corpus model."""

    kb: Path
    corpus: Path | None = None

    @property
    def version(self) -> str:
        return digest(code_version(), self.kb.name, self.corpus and self.corpus.name)[:12]

    def open(self) -> Corpus:
        return _corpus(self.kb, self.corpus)


def survey_step(setup: Setup, method: Method, stored: Stored) -> Survey | Skipped:
    corpus, (key, article) = setup.open(), stored
    return _guarded(key, lambda: survey(key, unpack(article, Article), corpus, method))


def extract_step(setup: Setup, stored: Correctable) -> Extraction | Skipped:
    """Return what the tables of one page claim."""
    corpus, (key, packed, corrections, file) = setup.open(), stored

    def extracted() -> Extraction:
        article = unpack(packed, Article)
        if article.paper:
            return extraction(key, setup.version, *_of_paper(key, article, corpus))
        page = view(key, article, corpus.knowledge, corrections, Pins(corpus.lessons.pins, file))
        return extraction(key, setup.version, *_of_page(page, corpus))

    return _guarded(key, extracted)


def _guarded(key: str, work: Callable[[], _Result]) -> _Result | Skipped:
    """One odd page must not end a night's run. A fault of the machine does."""
    try:
        return work()
    except (OSError, MemoryError):
        raise
    except KgaugError as error:
        return Skipped(key, str(error))
    except Exception as error:
        return Skipped(key, f"kgaug failed on it ({type(error).__name__}: {one_line(error)})")


def _of_page(page: PageView, corpus: Corpus) -> _Found:
    claims = judge(extract(page, corpus), corpus.kb)
    counts = Counter(claim.candidate.place.position for claim in claims)
    tables = (
        TableYield(each.table.index, each.kind, counts[n], "" if counts[n] else _why_none(each, page))
        for n, each in enumerate(page.readings)
    )
    return tuple(tables), claims


def _of_paper(key: str, article: Article, corpus: Corpus) -> _Found:
    from kgaug.pipeline.papers import paper_claims  # most runs have no papers, and need not load this

    claims = list(paper_claims(key, article, corpus.kb))
    counts = Counter(claim.candidate.place.position for claim in claims)
    numbers = range(len(article.tables))
    return tuple(TableYield(n, "matrix", counts[n], "" if counts[n] else "it has no result") for n in numbers), claims


@lru_cache(maxsize=1)
def _corpus(kb: Path, model: Path | None) -> Corpus:
    return Corpus(open_kb(kb), model)


@lru_cache(maxsize=1)
def open_kb(folder: Path) -> KnowledgeBase:
    return KnowledgeBase(folder)


def _why_none(reading: Reading, page: PageView) -> str:
    meanings = reading.interpretations
    if reading.kind == "layout":
        return "it only lays out the page"
    if not reading.frames:
        return "it has no records"
    if all(meaning.about == "none" for meaning in meanings):
        return "it is not about its page's subject" if page.entity else "its page has no subject"
    if reading.kind == "relational" and all(meaning.key is None for meaning in meanings):
        return "no column names what its rows are about"
    return "no key or title names a property"
