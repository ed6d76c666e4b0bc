"""Reading and matching tables without recording anything."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from msgspec import Struct

from kgaug.corpus import view
from kgaug.corpus.model import CorpusSummary
from kgaug.interpret import HAS_RECORDS, Knowledge, Reading
from kgaug.interpret.pins import Pins
from kgaug.match.annotate import Annotation, annotate
from kgaug.pipeline.learning import learn_model
from kgaug.pipeline.parsing import page_key, parsed
from kgaug.pipeline.steps import Stored, WorkerSetup
from kgaug.pipeline.workers import Workers
from kgaug.sources import Page, Skipped
from kgaug.sources.sites import Markup
from kgaug.workspace.ledger import pack

_Result = TypeVar("_Result")
PageOrSkipped = Page | Skipped

_HTML_BYTES, _SHEET_BYTES = 2**21, 2**16  # in a batch. Little of a page is in its tables, and all of a sheet is


class InspectedTable(Struct, frozen=True):
    """How one table of a file is read."""

    file: str
    subject: str
    reading: Reading
    position: int  # among all of the page's tables


def readings(
    pages: Iterable[PageOrSkipped],
    setup: WorkerSetup | None,
    given: CorpusSummary,
    workers: Workers,
    sites: Sequence[Markup] = (),
) -> Iterator[InspectedTable | Skipped]:
    """Read tables, with the pins and the patterns that are `given`."""
    return _flat(workers, partial(_read_step, setup, given, sites), pages)


def annotations(
    pages: Callable[[], Iterable[PageOrSkipped]],
    kb: Path,
    given: CorpusSummary,
    workers: Workers,
    sites: Sequence[Markup] = (),
) -> Iterator[Annotation | Skipped]:
    """Match tables. A method that merges tables needs a first pass over all of them."""
    with tempfile.TemporaryDirectory() as scratch:
        model, first_pass = Path(scratch, "corpus"), pages() if "+m" in given.method else []
        learn_model(workers, kb, _stored(first_pass, sites), given, model)
        yield from _flat(workers, partial(_match_step, WorkerSetup(kb, model), sites), pages())


def _stored(pages: Iterable[PageOrSkipped], sites: Sequence[Markup]) -> Iterator[Stored]:
    for page in pages:
        if isinstance(page, Page) and not isinstance(article := parsed(page, sites), Skipped):
            yield page_key(page, article), pack(article)


def _flat(
    workers: Workers, step: Callable[[PageOrSkipped], list[_Result]], pages: Iterable[PageOrSkipped]
) -> Iterator[_Result]:
    return chain.from_iterable(workers.map(step, pages, _weight))


def _weight(page: PageOrSkipped) -> float:
    if isinstance(page, Skipped):
        return 0
    return len(page.content) / (_HTML_BYTES if page.format == "html" else _SHEET_BYTES)


def _read_step(
    setup: WorkerSetup | None, given: CorpusSummary, sites: Sequence[Markup], page: PageOrSkipped
) -> list[InspectedTable | Skipped]:
    if isinstance(page, Skipped):
        return [page]
    if isinstance(article := parsed(page, sites), Skipped):
        return [article]
    knowledge = (setup.open().knowledge if setup else _built_in()).with_patterns(given.patterns)
    seen = view(page_key(page, article), article, knowledge, pins=Pins(given.pins, page.file))
    return [
        InspectedTable(page.file, seen.subject.title, reading, position)
        for position, reading in enumerate(seen.readings)
    ]


def _match_step(setup: WorkerSetup, sites: Sequence[Markup], page: PageOrSkipped) -> list[Annotation | Skipped]:
    if isinstance(page, Skipped):
        return [page]
    if isinstance(article := parsed(page, sites), Skipped):
        return [article]
    corpus = setup.open()
    pins = Pins(corpus.summary.pins, page.file, of_sheets=HAS_RECORDS)  # a sheet is handed in for its entities
    about = view(page_key(page, article), article, corpus.knowledge, pins=pins)
    annotated: list[Annotation | Skipped] = []
    for reading in about.readings:
        context = corpus.context(about.subject, about.entity, reading)
        annotated.append(annotate(page.file, reading, corpus.kb, context, corpus.clusters, corpus.summary.method))
    return annotated


_built_in = cache(Knowledge)
