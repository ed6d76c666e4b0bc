"""Reading and matching tables without recording anything."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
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
from kgaug.pipeline.steps import WorkerSetup
from kgaug.pipeline.workers import Workers
from kgaug.sources import Page, Skipped
from kgaug.sources.sites import Markup
from kgaug.workspace.ledger import pack

_Result = TypeVar("_Result")
Found = Page | Skipped


class InspectedTable(Struct, frozen=True):
    """How one table of a file is read."""

    file: str
    subject: str
    reading: Reading
    position: int  # among all of the page's tables


def readings(
    pages: Iterable[Found],
    setup: WorkerSetup | None,
    given: CorpusSummary,
    workers: Workers,
    sites: Sequence[Markup] = (),
) -> Iterator[InspectedTable | Skipped]:
    """Read tables, with the pins and the patterns that are `given`."""
    return _flat(workers, partial(_read_step, setup, given, sites), pages)


def annotations(
    pages: Callable[[], Iterable[Found]], kb: Path, given: CorpusSummary, workers: Workers, sites: Sequence[Markup] = ()
) -> Iterator[Annotation | Skipped]:
    """Match tables. A method that merges tables needs a first pass over all of them."""
    with tempfile.TemporaryDirectory() as scratch:
        articles = (
            (page, parsed(page, sites)) for page in (pages() if "+m" in given.method else ()) if isinstance(page, Page)
        )
        stored = ((page_key(page, each), pack(each)) for page, each in articles if not isinstance(each, Skipped))
        learn_model(workers, kb, stored, given, model := Path(scratch, "corpus"))
        yield from _flat(workers, partial(_match_step, WorkerSetup(kb, model), sites), pages())


def _flat(workers: Workers, step: Callable[[Found], list[_Result]], pages: Iterable[Found]) -> Iterator[_Result]:
    def weight(page: Found) -> float:
        return len(page.content) / (2**21 if page.format == "html" else 2**16) if isinstance(page, Page) else 0

    return (each for found in workers.map(step, pages, weight) for each in found)


def _read_step(
    setup: WorkerSetup | None, given: CorpusSummary, sites: Sequence[Markup], page: Found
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


def _match_step(setup: WorkerSetup, sites: Sequence[Markup], page: Found) -> list[Annotation | Skipped]:
    if isinstance(page, Skipped):
        return [page]
    if isinstance(article := parsed(page, sites), Skipped):
        return [article]
    corpus = setup.open()
    pins = Pins(corpus.summary.pins, page.file, of_sheets=HAS_RECORDS)  # a sheet is handed in for its entities
    about = view(page_key(page, article), article, corpus.knowledge, pins=pins)
    return [
        annotate(
            page.file,
            each,
            corpus.kb,
            corpus.context(about.subject, about.entity, each),
            corpus.clusters,
            corpus.summary.method,
        )
        for each in about.readings
    ]


_built_in = cache(Knowledge)
