"""The flow of a run. Each phase is a module here; `steps` holds the work on one page."""

from collections.abc import Sequence

from msgspec.structs import replace

from kgaug.pipeline.asking import ask_about_doubts
from kgaug.pipeline.extracting import extract_pages
from kgaug.pipeline.genres import genre_of
from kgaug.pipeline.guarding import Guards
from kgaug.pipeline.ingesting import ingest_pages, remember_inputs, watching_missing
from kgaug.pipeline.job import Job, Settings
from kgaug.pipeline.learning import ensure_corpus
from kgaug.pipeline.loading import KbChoice, refresh_kb
from kgaug.pipeline.writing_back import write_back
from kgaug.sources import Input
from kgaug.workspace.runs import Run


def augment(job: Job, inputs: Sequence[Input], choice: KbChoice, settings: Settings) -> Run:
    """Bring the workspace up to date with its pages and its KB."""
    inputs = remember_inputs(job, inputs)
    needs_kb = any(genre_of(given).uses_kb for given in inputs)
    kb = refresh_kb(job, replace(choice, optional=not needs_kb), settings.losses)
    with watching_missing(job, inputs):
        ingest_pages(job, inputs, settings)
        guards = Guards(job, settings.losses)
        guards.sift()
        setup = ensure_corpus(job, kb, settings)
        extract_pages(job, setup, guards)
        if settings.ask:
            ask_about_doubts(job, setup, settings.ask, anew=settings.relearn)
    return write_back(job, settings.threshold)
