"""The work on one page. Steps write nothing, so they give the same in any process."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus import Corpus, Survey
from kgaug.corpus.corrections import Corrections
from kgaug.errors import KgaugError, one_line
from kgaug.fuse.traces import trace_of
from kgaug.identity import code_version, digest
from kgaug.kb import KnowledgeBase
from kgaug.kb.lookups import noting_lookups
from kgaug.match import Method
from kgaug.messages import message, text_of
from kgaug.pipeline.blocks import blocks_of, claims_of, is_long
from kgaug.pipeline.genres import Encyclopedia, genre_of, yields_of
from kgaug.sources import Skipped
from kgaug.tables import Article
from kgaug.workspace.ledger import pack, unpack
from kgaug.workspace.pages import Extraction, extraction

Stored = tuple[str, bytes]  # a page's key and its packed article
Correctable = tuple[str, bytes, Corrections, str]  # the same, with what a reviewer has put right, and its file
_Result = TypeVar("_Result")


class WorkerSetup(Struct, frozen=True):
    """Where a worker finds the KB and the corpus model."""

    kb: Path
    corpus: Path | None = None

    @property
    def version(self) -> str:
        return digest(code_version(), self.kb.name, self.corpus and self.corpus.name)[:12]

    def open(self) -> Corpus:
        return _corpus(self.kb, self.corpus)


class Divided(Struct, frozen=True):
    """A page that is too long for one step."""

    key: str
    blocks: list[bytes]  # pickled, so that the writer need not hold their cells


def weight(stored: Stored) -> float:
    """Weigh a page for batching, by its packed size."""
    return len(stored[1]) / 2**16


def survey_step(setup: WorkerSetup, method: Method, stored: Stored) -> Survey | Skipped:
    corpus, (key, packed) = setup.open(), stored

    def surveyed() -> Survey:
        article = unpack(packed, Article)
        return genre_of(article).survey(key, article, corpus, method)

    return guarded(key, surveyed)


def extract_step(setup: WorkerSetup, stored: Correctable) -> Extraction | Divided | Skipped:
    """Return what the tables of one page claim."""
    corpus, (key, packed, corrections, file) = setup.open(), stored

    def extracted() -> Extraction | Divided:
        article = unpack(packed, Article)
        genre = genre_of(article)
        if isinstance(genre, Encyclopedia) and is_long(article):
            page = genre.view(key, article, corpus, corrections, file)
            return Divided(key, [pickle.dumps(block) for block in blocks_of(page)])
        with noting_lookups() as lookups:
            tables, claims = genre.extract(key, article, corpus, corrections, file)
        of_page = extraction(key, setup.version, tables, claims)
        return replace(of_page, trace=pack(trace_of(lookups, claims, corpus.kb))) if genre.uses_kb else of_page

    return guarded(key, extracted)


def block_step(setup: WorkerSetup, key: str, pickled: bytes) -> Extraction | Skipped:
    """Return what one block of a long page claims."""

    def extracted() -> Extraction:
        block = pickle.loads(pickled)
        claims = claims_of(block, setup.open())
        return extraction(key, setup.version, yields_of(block.page, claims), claims)

    return guarded(key, extracted)


def guarded(key: str, work: Callable[[], _Result]) -> _Result | Skipped:
    """One odd page must not end a night's run. A fault of the machine does."""
    try:
        return work()
    except (OSError, MemoryError):
        raise
    except KgaugError as error:
        return Skipped.because(key, text_of(error))
    except Exception as error:
        fault = f"{type(error).__name__}: {one_line(error)}"
        return Skipped.because(key, message("kgaug failed on it ({fault})", fault=fault))


@lru_cache(maxsize=1)
def _corpus(kb: Path, model: Path | None) -> Corpus:
    return Corpus(open_kb(kb), model)


@lru_cache(maxsize=1)
def open_kb(folder: Path) -> KnowledgeBase:
    return KnowledgeBase(folder)
