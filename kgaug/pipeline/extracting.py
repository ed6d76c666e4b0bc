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
from kgaug.workspace.pending import Trouble, Update


def extract_pages(job: Job, setup: WorkerSetup, guards: Guards) -> None:
    job.take_decisions()
    total = max(job.pages.count_stale(setup.version), len(job.pending))
    with job.progress.stage("Extracting facts", total) as advance:
        extractor = _Extractor(job, setup, advance)
        for update, extracted in extractor.of_updates(_updates(job, guards, trusted=True)):
            _put_in_force(job, update, extracted)
        # These go before the guards weigh a page, so that its old and new captures are read by the same code and KB.
        extractor.renew_stale()
        for update, extracted in extractor.of_updates(_updates(job, guards, trusted=False)):
            if guards.believes(update, len(extracted.topics)):
                _put_in_force(job, update, extracted)
        for update, extracted in extractor.of_updates(guards.few_losers()):
            _put_in_force(job, update, extracted)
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
    for update in job.pending:
        if update.new and not guards.holds(update) and guards.trusts(update) == trusted:
            yield update


def _put_in_force(job: Job, update: Update, extracted: Extraction) -> None:
    assert update.new
    job.pages.put(extracted.key, update.new)
    job.pages.record(extracted)
    job.pending.settle(update.name)
    job.run.pages_read += 1


def _weight(page: Correctable) -> float:
    key, packed, _, _ = page
    return weight((key, packed))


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

        for extracted in self._extracted(captures()):
            update = sent.popleft()
            if isinstance(extracted, Extraction):
                yield update, extracted
            elif update.new:
                self._job.pending.hold(update.name, Trouble.FAILURE)
                self._report(update.new, extracted)

    def renew_stale(self) -> None:
        pages = self._job.pages
        for extracted in self._extracted(pages.stale(self._setup.version)):
            if isinstance(extracted, Extraction):
                pages.record(extracted)
            elif capture := pages.capture(extracted.file):
                pages.mark_failed(extracted.file)
                self._report(capture, extracted)

    def _extracted(self, captures: Iterable[tuple[str, Capture]]) -> Iterator[Extraction | Skipped]:
        job = self._job
        items: Iterator[Correctable] = (
            (key, job.captures.packed_article(capture), self._decision_index.corrections(key, capture), capture.file)
            for key, capture in captures
        )
        for extracted in job.workers.map(partial(extract_step, self._setup), items, _weight):
            yield self._of_blocks(extracted) if isinstance(extracted, Divided) else extracted
            self._advance(1)
            job.checkpoint()

    def _of_blocks(self, page: Divided) -> Extraction | Skipped:
        parts = []
        for extracted in self._job.workers.map(partial(block_step, self._setup, page.key), page.blocks, lambda _: 1):
            if isinstance(extracted, Skipped):
                return extracted
            parts.append(extracted)
        return joined(parts)

    def _report(self, capture: Capture, failure: Skipped) -> None:
        self._job.run.skip(Skipped.because(capture.file, failure.cause, capture.label, capture.title))
