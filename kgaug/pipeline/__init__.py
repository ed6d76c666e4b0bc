"""The flow of a run. Each phase is a module here; `steps` holds the work on one page."""

from collections.abc import Sequence

from msgspec.structs import replace

from kgaug.pipeline.extracting import extract_pages
from kgaug.pipeline.job import Job, Settings
from kgaug.pipeline.learning import ensure_corpus
from kgaug.pipeline.loading import KbChoice, ensure_kb
from kgaug.pipeline.reading import read_pages, remember
from kgaug.pipeline.settling import conclude
from kgaug.sources import Input
from kgaug.workspace.runs import Run


def augment(job: Job, inputs: Sequence[Input], choice: KbChoice, settings: Settings) -> Run:
    """Bring the workspace up to date with its pages and its KB."""
    inputs = remember(job, inputs)
    choice = replace(choice, optional=all(each.paper for each in inputs))
    kb = ensure_kb(job.folder, job.ledger, choice, job.progress)
    read_pages(job, inputs)
    setup = ensure_corpus(job, kb, settings)
    extract_pages(job, setup, settings)
    job.ledger.set(settled=setup.version)
    return conclude(job, settings.threshold)
