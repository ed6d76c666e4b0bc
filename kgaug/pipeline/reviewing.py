"""Runs that read no files: applying decisions, recalibrating, undoing a run, and forgetting sources."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from kgaug.errors import BusyError, UsageError
from kgaug.fuse.calibration import calibrate
from kgaug.pipeline.extracting import extract_pages
from kgaug.pipeline.job import Job, Settings
from kgaug.pipeline.settling import conclude, fuse_all_again
from kgaug.pipeline.steps import Setup
from kgaug.sources.files import printable
from kgaug.workspace import history
from kgaug.workspace.runs import Run

_FEWEST_VERDICTS = 20


def apply_decisions(job: Job) -> Run:
    """Bring the graph in line with the decisions made since the last run."""
    ledger = job.ledger
    setup = Setup(job.folder.part("kb", ledger.get("kb")), job.folder.part("corpus", ledger.get("corpus")))
    if ledger.get("settled") != setup.version or ledger.value("SELECT 1 FROM staged LIMIT 1"):
        raise BusyError(f"{job.folder.path}: the facts are behind the KB or the pages; run `kgaug augment` first")
    extract_pages(job, setup, Settings())
    return conclude(job)


def recalibrate(job: Job) -> Run:
    judged = {each.fact: each for each in job.decisions.standing() if each.action in ("accept", "reject")}
    if len(judged) < _FEWEST_VERDICTS:
        raise UsageError(
            f"recalibrating takes {_FEWEST_VERDICTS} accepted or rejected facts, and there are {len(judged)}"
        )
    line = calibrate([(each.confidence, each.action == "accept") for each in judged.values()])
    job.ledger.set(calibration=msgspec.json.encode(line).decode())
    fuse_all_again(job.ledger)
    return apply_decisions(job)


def undo(job: Job, number: int) -> Run:
    history.undo(job.ledger, number)
    return conclude(job)


def forget(job: Job, names: Sequence[str], missing: bool) -> Run:
    """Drop pages by file, folder or URL, and those whose files are `missing`. Later runs leave them out too."""
    ledger = job.ledger
    for name in names:
        path = name if "://" in name else printable(str(Path(name).resolve()))
        rows = ledger.execute("SELECT key, origin, url FROM pages").fetchall()
        keys = [key for key, origin, url in rows if path in (key, url) or Path(origin).is_relative_to(path)]
        inputs = [
            each for (each,) in ledger.execute("SELECT path FROM inputs") if Path(each).resolve().is_relative_to(path)
        ]
        if not keys and not inputs:
            raise UsageError(f"{name}: the workspace has no page from here")
        _drop(job, keys, inputs)
        ledger.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", [path])
    if missing:
        keys = [key for key, origin in ledger.execute("SELECT key, origin FROM pages") if not Path(origin).exists()]
        _drop(job, keys, [each for (each,) in ledger.execute("SELECT path FROM inputs") if not Path(each).exists()])
    ledger.execute("DELETE FROM files")  # an older capture of a forgotten file's page may now be the newest
    return conclude(job)


def _drop(job: Job, keys: Sequence[str], inputs: Sequence[str]) -> None:
    for key in keys:
        job.pages.forget(key)
    job.ledger.executemany("DELETE FROM inputs WHERE path = ?", [(each,) for each in inputs])
