"""After a small change to the KB: keep the corpus model, and the claims of the pages that the change does not touch.

The KB's statistics, such as how often a property is used, may then be a little out of date in those claims. They are
renewed with the corpus model, at the latest when the changes add up to a fiftieth of the KB.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from secrets import token_hex

from kgaug.corpus import Node, Survey
from kgaug.corpus.relinking import relink
from kgaug.fuse.traces import Trace, entity_keys, has_same_answers
from kgaug.kb import read_census
from kgaug.kb.revision import SMALL_SHARE, revision
from kgaug.pipeline.job import Job
from kgaug.pipeline.steps import WorkerSetup, open_kb, survey_step, weight
from kgaug.workspace.folder import built_aside
from kgaug.workspace.ledger import unpack
from kgaug.workspace.traces import Traces

_TRACE_BYTES = 2**17  # in a batch


def carry_over(job: Job, before: WorkerSetup, kb: Path) -> bool:
    """Move the model and the claims of one setup to a new release of its KB, if they can be. The caller commits."""
    state, traces = job.ledger.state, Traces(job.ledger)
    change = revision(before.kb, kb)
    if not change or not before.corpus or state.kb_drift + change.subjects > SMALL_SHARE * read_census(kb).names:
        return False
    with job.progress.stage("Comparing the KB with the last", len(job.pages)) as advance:
        using = traces.using(before.version, entity_keys(change.affected))
        others = ((key, trace) for key, trace in traces.of_version(before.version) if key not in using)
        unaffected = set()
        for key, holds in job.workers.map(partial(_check_step, kb), others, _weight):
            if holds:
                unaffected.add(key)
            advance(1)
        after = WorkerSetup(kb, job.folder.part("corpus", token_hex(6)))
        assert after.corpus
        with built_aside(after.corpus) as scratch:
            replaced = relink(before.corpus, _subjects(job, WorkerSetup(kb, before.corpus), unaffected), scratch)
    if replaced:
        unaffected -= traces.using(before.version, entity_keys(replaced))
    job.pages.mark_current(unaffected, after.version)
    state.corpus, state.kb_drift = after.corpus.name, state.kb_drift + change.subjects
    return True


def _subjects(job: Job, setup: WorkerSetup, unaffected: set[str]) -> Iterator[tuple[str, Node | None]]:
    """Yield the entity that each affected page is now about."""
    stored = ((key, job.captures.packed_article(capture)) for key, capture in job.pages if key not in unaffected)
    for survey in job.workers.map(partial(survey_step, setup, "default"), stored, weight):
        if isinstance(survey, Survey):
            yield survey.key, survey.entity


def _weight(stored: tuple[str, bytes]) -> float:
    _, trace = stored
    return len(trace) / _TRACE_BYTES


def _check_step(kb: Path, stored: tuple[str, bytes]) -> tuple[str, bool]:
    key, packed = stored
    return key, has_same_answers(unpack(packed, Trace), open_kb(kb))
