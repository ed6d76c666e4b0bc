"""Phase 3: extract from each page that is new, changed or out of date, with guards against losing facts."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from kgaug.pipeline.job import Job, Settings
from kgaug.pipeline.learning import weight
from kgaug.pipeline.steps import Setup, Stored, extract_step
from kgaug.sources import Skipped
from kgaug.workspace.pages import Capture, Extraction

_MANY = 3  # pages that lose most of their facts in one run look like a redesign
_ADVICE = "; its facts stay (--accept-losses takes it as it is)"


def extract_pages(job: Job, setup: Setup, settings: Settings) -> None:
    ledger, pages = job.ledger, job.pages
    job.take_decisions(corrections=True)
    stale = "version != ? AND key NOT IN (SELECT key FROM staged)"
    total = ledger.value("SELECT count(*) FROM staged") + ledger.value(
        f"SELECT count(*) FROM pages WHERE {stale}", setup.version
    )
    with job.progress.stage("Extracting facts", total) as advance:
        _take_staged(job, setup, settings, advance)
        for found in _extracted(job, setup, pages.articles("pages", stale, setup.version), advance):
            pages.record(found, staged=False)
    ledger.commit()


def _take_staged(job: Job, setup: Setup, settings: Settings, advance: Callable[[int], None]) -> None:
    pages, changed = job.pages, 0
    for found in _extracted(job, setup, pages.articles("staged"), advance):
        old, new = pages.capture(found.key), pages.capture(found.key, "staged")
        had = 0 if settings.accept_losses else sum(table.claims for table in pages.yields(found.key))
        job.run.pages_read += 1
        changed += bool(had)
        if old and new and had and (doubt := _doubt(old, new, found)):
            _keep(job, new, doubt)
        elif found.size * 2 >= had:
            pages.record(found, staged=True)
    # What is still staged has lost most of its facts: an edit where few pages have, a redesign where many have.
    losers = job.ledger.value("SELECT count(*) FROM staged")
    if losers >= _MANY and losers * 10 >= changed:
        for key, _ in pages.articles("staged"):
            if capture := pages.capture(key, "staged"):
                _keep(job, capture, f"it lost most of its facts, as did {losers - 1} other pages")
    for found in _extracted(job, setup, pages.articles("staged"), lambda _: None):
        pages.record(found, staged=True)


def _extracted(
    job: Job, setup: Setup, stored: Iterable[Stored], advance: Callable[[int], None]
) -> Iterator[Extraction]:
    corrected = ((*each, job.decisions.corrections(each[0])) for each in stored)
    for found in job.workers.map(partial(extract_step, setup), corrected, lambda each: weight(each[:2])):
        if isinstance(found, Extraction):
            yield found
        elif capture := job.pages.capture(found.file, "staged") or job.pages.capture(found.file):
            job.problem(Skipped(capture.file, found.reason), capture.origin)
            job.pages.unstage(capture.key)
        advance(1)
        job.checkpoint()


def _doubt(old: Capture, new: Capture, found: Extraction) -> str:
    """Say why a capture looks like a fault of the crawl and not like an edit."""
    if not found.size:
        return "it no longer gives any fact"
    if old.complete and not new.complete:
        return "it is cut short"
    if old.title != new.title and new.key.startswith(new.path) and old.title and new.digest != old.digest:
        return f"it is now titled {new.title or 'nothing'}, not {old.title}"
    return ""


def _keep(job: Job, capture: Capture, doubt: str) -> None:
    job.problem(Skipped(capture.file, doubt + _ADVICE), capture.origin, kept=True)
    job.pages.unstage(capture.key)
