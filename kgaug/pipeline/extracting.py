"""Phase 3: extract from each page that is new, changed or out of date."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from kgaug.pipeline.guarding import Guards
from kgaug.pipeline.job import Job
from kgaug.pipeline.steps import Correctable, Divided, WorkerSetup, block_step, extract_step, weight
from kgaug.sources import Skipped
from kgaug.workspace.captures import Capture
from kgaug.workspace.decision_index import DecisionIndex
from kgaug.workspace.keys import ensure_key
from kgaug.workspace.pages import Extraction, joined
from kgaug.workspace.pending import Update


def extract_pages(job: Job, setup: WorkerSetup, guards: Guards) -> None:
    job.take_decisions()
    total = max(job.pages.count_stale(setup.version), len(job.pending))
    with job.progress.stage("Extracting facts", total) as advance:
        extractor = _Extractor(job, setup, advance)
        for update, found in extractor.of_updates(_updates(job, guards, trusted=True)):
            _put_in_force(job, update, found)
        # These go before the guards weigh a page, so that its old and new captures are read by the same code and KB.
        extractor.renew_stale()
        for update, found in extractor.of_updates(_updates(job, guards, trusted=False)):
            if guards.believes(update, len(found.topics)):
                _put_in_force(job, update, found)
        for update, found in extractor.of_updates(guards.few_losers()):
            _put_in_force(job, update, found)
    guards.report_going()
    job.captures.drop_unused_parses()
    job.ledger.state.settled = setup.version
    job.ledger.commit()


def extract_corrected(job: Job, setup: WorkerSetup) -> None:
    """Extract again from the pages that a reviewer has corrected."""
    job.take_decisions()
    if job.pages.any_corrected:
        _Extractor(job, setup, lambda _: None).renew_stale()


def _updates(job: Job, guards: Guards, trusted: bool) -> Iterator[Update]:
    return (each for each in job.pending if each.new and not guards.holds(each) and guards.trusts(each) == trusted)


def _put_in_force(job: Job, update: Update, found: Extraction) -> None:
    assert update.new
    job.pages.put(found.key, update.new)
    job.pages.record(found)
    job.pending.settle(update.name)
    job.run.pages_read += 1


class _Extractor:
    def __init__(self, job: Job, setup: WorkerSetup, advance: Callable[[int], None]) -> None:
        self._job, self._setup, self._advance = job, setup, advance
        self._decision_index = DecisionIndex(job.ledger)

    def of_updates(self, updates: Iterable[Update]) -> Iterator[tuple[Update, Extraction]]:
        sent: deque[Update] = deque()

        def captures() -> Iterator[tuple[str, Capture]]:
            for update in updates:
                assert update.new
                sent.append(update)
                yield ensure_key(self._job.ledger, update.new), update.new

        for found in self._extracted(captures()):
            update = sent.popleft()
            if isinstance(found, Extraction):
                yield update, found
            elif update.new:
                self._job.pending.hold(update.name, "failure")
                self._report(update.new, found)

    def renew_stale(self) -> None:
        pages = self._job.pages
        for found in self._extracted(pages.stale(self._setup.version)):
            if isinstance(found, Extraction):
                pages.record(found)
            elif capture := pages.capture(found.file):
                pages.mark_failed(found.file)
                self._report(capture, found)

    def _extracted(self, captures: Iterable[tuple[str, Capture]]) -> Iterator[Extraction | Skipped]:
        job = self._job
        items: Iterator[Correctable] = (
            (key, job.captures.packed_article(capture), self._decision_index.corrections(key, capture), capture.file)
            for key, capture in captures
        )
        for found in job.workers.map(partial(extract_step, self._setup), items, lambda each: weight(each[:2])):
            yield self._of_blocks(found) if isinstance(found, Divided) else found
            self._advance(1)
            job.checkpoint()

    def _of_blocks(self, page: Divided) -> Extraction | Skipped:
        parts = []
        for found in self._job.workers.map(partial(block_step, self._setup, page.key), page.blocks, lambda _: 1):
            if isinstance(found, Skipped):
                return found
            parts.append(found)
        return joined(parts)

    def _report(self, capture: Capture, failure: Skipped) -> None:
        self._job.run.skip(Skipped.because(capture.file, failure.cause, capture.label, capture.title))
