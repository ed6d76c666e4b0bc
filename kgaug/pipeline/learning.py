"""Phase 2: learn the corpus model, unless the one in force still fits."""

from collections.abc import Iterable
from functools import partial
from itertools import chain
from pathlib import Path
from secrets import token_hex

import msgspec

from kgaug.corpus import learn
from kgaug.corpus.model import Lessons
from kgaug.identity import digest
from kgaug.pipeline.job import Job, Settings
from kgaug.pipeline.steps import Setup, Stored, code_version, survey_step
from kgaug.pipeline.workers import Workers
from kgaug.progress import counted
from kgaug.workspace.folder import built_aside


def weight(stored: Stored) -> float:
    """Weigh a page for batching, by its packed size."""
    return len(stored[1]) / 2**16


def ensure_corpus(job: Job, kb: Path, settings: Settings) -> Setup:
    """The model stays fixed until the corpus has doubled, so that one changed page disturbs no other's facts."""
    ledger = job.ledger
    known = msgspec.json.decode(ledger.get("lessons") or "{}", type=Lessons)
    given = Lessons(
        settings.method or known.method, overrides=known.overrides if settings.overrides is None else settings.overrides
    )
    basis, path = digest(code_version(), kb.name, given), job.folder.part("corpus", ledger.get("corpus"))
    size = ledger.value("SELECT count(*) FROM (SELECT key FROM pages UNION SELECT key FROM staged)")
    if (
        settings.relearn
        or basis != ledger.get("corpus_basis")
        or size >= 2 * int(ledger.get("corpus_size"))
        or not path.exists()
    ):
        path = job.folder.part("corpus", token_hex(6))
        stored = chain(job.pages.articles("staged"), job.pages.articles("pages", "key NOT IN (SELECT key FROM staged)"))
        with built_aside(path) as scratch, job.progress.stage("Learning from the corpus", size) as advance:
            learn_model(job.workers, kb, counted(stored, advance), given, scratch)
        ledger.set(
            corpus=path.name, corpus_basis=basis, corpus_size=max(size, 1), lessons=msgspec.json.encode(given).decode()
        )
        ledger.commit()
    return Setup(kb, path)


def learn_model(workers: Workers, kb: Path, pages: Iterable[Stored], given: Lessons, path: Path) -> None:
    setup = Setup(kb)
    learn(workers.map(partial(survey_step, setup, given.method), pages, weight), setup.open(), given, path)
