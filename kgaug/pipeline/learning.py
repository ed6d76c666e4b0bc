"""Phase 2: learn the corpus model, unless the one in force still fits."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from secrets import token_hex

import msgspec

from kgaug.corpus import Survey, learn
from kgaug.corpus.model import CorpusSummary
from kgaug.identity import code_version, digest
from kgaug.pipeline.job import Job, Settings
from kgaug.pipeline.kb_changes import carry_over
from kgaug.pipeline.steps import Stored, WorkerSetup, survey_step, weight
from kgaug.pipeline.teaching import has_lost_a_teacher, taught_setup, teach
from kgaug.pipeline.workers import Workers
from kgaug.progress import counted
from kgaug.sources import Skipped
from kgaug.workspace.captures import Capture
from kgaug.workspace.folder import built_aside
from kgaug.workspace.keys import ensure_key


def ensure_corpus(job: Job, kb: Path, settings: Settings) -> WorkerSetup:
    """The model stays fixed until the corpus has doubled, so that one changed page disturbs no other's facts."""
    state = job.ledger.state
    state.method = settings.method or state.method
    if settings.overrides is not None:
        state.overrides, state.mappings = settings.overrides, settings.mappings
    if settings.pins is not None:
        state.pins = settings.pins
    if settings.patterns is not None:
        state.patterns = settings.patterns
    state.guides = tuple(dict.fromkeys(state.guides + settings.guides))
    given = CorpusSummary(state.method, overrides=state.overrides, pins=state.pins, patterns=state.patterns)
    basis, size = _basis(kb.name, given), job.pages.count_with_new()
    if settings.relearn or _is_outdated(job, kb, size) or not _follows_kb(job, kb, given):
        given = msgspec.structs.replace(given, precedents=teach(job, kb, given, _corpus(job)))
        path = job.folder.part("corpus", token_hex(6))
        stored = ((key, job.captures.packed_article(capture)) for key, capture in _corpus(job))
        with built_aside(path) as scratch, job.progress.stage("Learning from the corpus", size) as advance:
            failures = learn_model(job.workers, kb, counted(stored, advance), given, scratch)
        for failure in failures:
            job.progress.say(f"Nothing was learned from {failure.file}: {failure.reason}")
        state.corpus, state.corpus_code, state.corpus_basis = path.name, code_version(), basis
        state.kb_drift = 0
        state.corpus_size, state.corpus_lacks = max(size, 1), tuple(each.file for each in failures)
        job.ledger.commit()
    return WorkerSetup(kb, job.folder.part("corpus", state.corpus))


def learn_model(workers: Workers, kb: Path, pages: Iterable[Stored], given: CorpusSummary, path: Path) -> list[Skipped]:
    """Write a corpus model, and return the pages that could not be surveyed for it, by their keys."""
    failures = []

    def surveys(setup: WorkerSetup) -> Iterator[Survey]:
        for result in workers.map(partial(survey_step, setup, given.method), pages, weight):
            if isinstance(result, Skipped):
                failures.append(result)
            else:
                yield result

    with taught_setup(kb, given, beside=path) as setup:
        learn(surveys(setup), setup.open(), given, path)
    return failures


def _basis(kb: str, given: CorpusSummary) -> str:
    return digest(kb, msgspec.json.encode(given))


def _is_outdated(job: Job, kb: Path, size: int) -> bool:
    state = job.ledger.state
    return (
        state.corpus_code != code_version()
        or size >= 2 * state.corpus_size
        or not job.folder.part("corpus", state.corpus).is_file()
        or _can_learn_more(job, kb)
        or has_lost_a_teacher(job)
    )


def _follows_kb(job: Job, kb: Path, given: CorpusSummary) -> bool:
    """Tell whether the model is one for a KB and the user's settings, after carrying it over from the last KB."""
    state = job.ledger.state
    before = WorkerSetup(job.folder.part("kb", state.published_kb), job.folder.part("corpus", state.corpus))
    is_of_last_kb = kb != before.kb and state.corpus_basis == _basis(state.published_kb, given)
    if is_of_last_kb and carry_over(job, before, kb):
        state.corpus_basis = _basis(kb.name, given)
        job.ledger.commit()
    return state.corpus_basis == _basis(kb.name, given)


def _corpus(job: Job) -> Iterator[tuple[str, Capture]]:
    """Yield the pages as they will be if this run believes all their changes."""
    for update in job.pending:
        if capture := update.new or update.old:
            yield update.key or ensure_key(job.ledger, capture), capture
    yield from job.pages.untouched()


def _can_learn_more(job: Job, kb: Path) -> bool:
    """Tell whether a page that failed when the model was learned no longer does."""
    state = job.ledger.state
    if not state.corpus_lacks:
        return False
    lacking = set(state.corpus_lacks)
    stored = ((key, job.captures.packed_article(capture)) for key, capture in _corpus(job) if key in lacking)
    return any(isinstance(survey_step(WorkerSetup(kb), state.method, each), Survey) for each in stored)
