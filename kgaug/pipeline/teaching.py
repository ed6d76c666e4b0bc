"""Part of phase 2: what the user's corrections, and a model's answers, teach the scorers."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePath

from kgaug.corpus import learn
from kgaug.corpus.model import CorpusSummary
from kgaug.corpus.teaching import precedents_of, settled_cases
from kgaug.identity import digest
from kgaug.interpret.pins import Pins, UserPin
from kgaug.models.precedents import Precedents, SettledCase
from kgaug.pipeline.genres import Encyclopedia, genre_of
from kgaug.pipeline.job import Job
from kgaug.pipeline.steps import Correctable, WorkerSetup, guarded
from kgaug.sources import Skipped
from kgaug.tables import Article
from kgaug.workspace.captures import Capture
from kgaug.workspace.decision_index import DecisionIndex
from kgaug.workspace.decisions import Decision
from kgaug.workspace.folder import remove
from kgaug.workspace.ledger import unpack

_MOST_PAGES = 2000  # that are read for it. They give more cases than are kept
_PAGES_A_BATCH = 16

_Page = tuple[str, Capture]  # with its key


def teach(job: Job, kb: Path, given: CorpusSummary, pages: Iterable[_Page]) -> dict[str, Precedents]:
    """Return the precedents that follow from the decisions in force and from the user's interpretations."""
    decisions = [each for each in job.decisions.standing() if each.pin or each.describes]
    job.ledger.state.taught_by = tuple(each.id for each in decisions)
    if not decisions and not given.pins:
        return {}
    chosen = _chosen(pages, decisions, given.pins)
    decision_index = DecisionIndex(job.ledger, decisions)
    items = (
        (key, job.captures.packed_article(capture), decision_index.corrections(key, capture), capture.file)
        for key, capture in chosen
    )
    cases: list[SettledCase] = []
    for result in job.workers.map(partial(_teach_step, WorkerSetup(kb), given), items, lambda _: 1 / _PAGES_A_BATCH):
        if not isinstance(result, Skipped):  # extraction will report that page
            cases += result
    return precedents_of(cases)


@contextmanager
def taught_setup(kb: Path, given: CorpusSummary, beside: Path) -> Iterator[WorkerSetup]:
    """Give the setup to survey pages with. It knows the precedents, or a signature's tables would outvote them."""
    if not given.precedents:
        yield WorkerSetup(kb)
        return
    path = beside.with_name(f"{beside.name}-precedents")
    try:
        learn((), WorkerSetup(kb).open(), CorpusSummary(precedents=given.precedents), path)
        yield WorkerSetup(kb, path)
    finally:
        remove(path)


def has_lost_a_teacher(job: Job) -> bool:
    """Tell whether a decision that the corpus model learned from has since been undone."""
    taught_by = job.ledger.state.taught_by
    return bool(taught_by) and not {each.id for each in job.decisions.standing()}.issuperset(taught_by)


def _chosen(pages: Iterable[_Page], decisions: Sequence[Decision], pins: Sequence[UserPin]) -> list[_Page]:
    """Return the pages to learn from: those that a person has corrected, then those with an answer, then any.

    The last are read only to find tables of a signature that the user has pinned.
    """
    corrected = {each.page for each in decisions if not each.by_model}
    answered = {each.page for each in decisions if each.by_model}
    pinned_files = {PurePath(pin.file).name for pin in pins}
    has_signature_pins = "" in pinned_files

    def ranked() -> Iterator[tuple[int, str, _Page]]:
        for key, capture in pages:
            if key in corrected or PurePath(capture.file).name in pinned_files:
                yield 0, digest(key), (key, capture)
            elif key in answered:
                yield 1, digest(key), (key, capture)
            elif has_signature_pins:
                yield 2, digest(key), (key, capture)

    return [page for _, _, page in heapq.nsmallest(_MOST_PAGES, ranked(), key=lambda each: each[:2])]


def _teach_step(setup: WorkerSetup, given: CorpusSummary, stored: Correctable) -> list[SettledCase] | Skipped:
    key, packed, corrections, file = stored
    knowledge, article = setup.open().knowledge.with_patterns(given.patterns), unpack(packed, Article)
    if not isinstance(genre_of(article), Encyclopedia):
        return []
    return guarded(key, lambda: settled_cases(key, article, knowledge, corrections, Pins(given.pins, file)))
