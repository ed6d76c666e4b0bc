"""The work on one page. Steps write nothing, so they give the same in any process."""

import hashlib
from collections import Counter
from functools import cache, lru_cache
from pathlib import Path

from msgspec import Struct

from kgaug.corpus import Corpus, PageView, Survey, survey, view
from kgaug.corpus.corrections import Corrections
from kgaug.errors import KgaugError, one_line
from kgaug.extract import extract
from kgaug.fuse import Claim, judge
from kgaug.identity import digest
from kgaug.kb import KnowledgeBase
from kgaug.match import Method
from kgaug.sources import Page, Skipped
from kgaug.tables import Article, Reading, parse_page
from kgaug.workspace.ledger import pack, unpack
from kgaug.workspace.pages import Capture, Extraction, TableYield, extraction

Stored = tuple[str, bytes]  # a page's key and its packed article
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


def parse_step(found: tuple[str, Page]) -> tuple[Capture, bytes] | tuple[str, Skipped]:
    """Parse a page from a file on disk."""
    origin, page = found
    article = parsed(page)
    if isinstance(article, Skipped):
        return origin, article
    subject = article.subject
    key, url = page_key(page, article), subject.url or page.url
    capture = Capture(
        key,
        content_digest(page),
        origin,
        page.path,
        page.file,
        url,
        subject.title,
        page.captured,
        bool(page.url),
        article.complete,
    )
    return capture, pack(article)


def survey_step(setup: Setup, method: Method, stored: Stored) -> Survey:
    try:
        return survey(stored[0], unpack(stored[1], Article), setup.open(), method)
    except Exception:  # extraction meets the same fault, and reports it
        return Survey(stored[0], (), None, (), ())


def extract_step(setup: Setup, stored: tuple[str, bytes, Corrections]) -> Extraction | Skipped:
    """Return what the tables of one page claim."""
    corpus, (key, article, corrections) = setup.open(), stored
    try:
        found = unpack(article, Article)
        return extraction(
            key,
            setup.version,
            *(_of_paper(key, found, corpus) if found.paper else _of_page(key, found, corpus, corrections)),
        )
    except OSError:
        raise
    except KgaugError as error:
        return Skipped(key, str(error))
    except Exception as error:  # one odd page must not end a night's run
        return Skipped(key, f"kgaug failed on it ({type(error).__name__}: {one_line(error)})")


def _of_page(key: str, article: Article, corpus: Corpus, corrections: Corrections) -> _Found:
    page = view(key, article, corpus.kb, corpus.library, corrections)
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


def parsed(page: Page) -> Article | Skipped:
    try:
        if page.format == "paper":
            from kgaug.pipeline.papers import paper_article

            return paper_article(page)
        return parse_page(page)
    except Exception as error:  # each format's parser has errors of its own
        cause = (
            str(error) if isinstance(error, KgaugError) else f"it cannot be read as {page.format} ({one_line(error)})"
        )
        return Skipped(f"{page.file}:{page.line}" if page.line else page.file, cause)


def page_key(page: Page, article: Article) -> str:
    """Identify a page by its article's id or its address, and else by its path."""
    if page.format == "json":
        return f"{page.path}#{article.tables[0].id}"
    return article.subject.target.key if article.subject.target else article.subject.url or page.url or page.path


def content_digest(page: Page) -> str:
    return digest(
        code_version(), hashlib.sha1(page.content).hexdigest(), page.format, page.url, page.content_type, page.title
    )


@cache
def code_version() -> str:
    """Return a key that changes with the code, its models and its words, also between releases."""
    parts = sorted(file for file in Path(__file__).parents[1].rglob("*") if file.suffix in (".py", ".json", ".toml"))
    return hashlib.sha1(b"".join(file.read_bytes() for file in parts)).hexdigest()


@lru_cache(maxsize=1)
def _corpus(kb: Path, model: Path | None) -> Corpus:
    return Corpus(open_kb(kb), model)


@lru_cache(maxsize=1)
def open_kb(folder: Path) -> KnowledgeBase:
    return KnowledgeBase(folder)


def _why_none(reading: Reading, page: PageView) -> str:
    if reading.kind == "layout":
        return "it only lays out the page"
    if not reading.frames:
        return "it has no records"
    if not page.entity:
        return "its page has no subject"
    if reading.kind == "relational" and all(frame.key is None for frame in reading.frames):
        return "no column names what its rows are about"
    return "no key or title names a property"
