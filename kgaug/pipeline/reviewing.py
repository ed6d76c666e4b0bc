"""Runs that read no files: applying decisions, recalibrating, undoing a run, and forgetting sources."""

from collections.abc import Sequence
from pathlib import Path

from kgaug.errors import BusyError, UsageError
from kgaug.fuse.calibration import calibrate
from kgaug.identity import public_url
from kgaug.messages import message
from kgaug.pipeline.extracting import extract_corrected, extract_pages
from kgaug.pipeline.guarding import Guards
from kgaug.pipeline.job import Job, Losses
from kgaug.pipeline.steps import WorkerSetup
from kgaug.pipeline.writing_back import write_back
from kgaug.workspace import history
from kgaug.workspace.captures import place_of
from kgaug.workspace.decisions import Decision
from kgaug.workspace.files import File, lineage, real_path
from kgaug.workspace.keys import hand_over, key_of, keys_from, name_of
from kgaug.workspace.runs import Run

_FEWEST_VERDICTS = 20


def apply_decisions(job: Job) -> Run:
    """Bring the graph in line with the decisions made since the last run."""
    if setup := _settled_setup(job):
        extract_corrected(job, setup)
        return write_back(job)
    raise BusyError(
        message(
            "{path}: the facts are behind the KB or the pages; run `kgaug augment` first", path=str(job.folder.path)
        )
    )


def recalibrate(job: Job) -> Run:
    judged = _judged_confidences(job.decisions.standing())
    if len(judged) < _FEWEST_VERDICTS:
        raise UsageError(
            f"recalibrating takes {_FEWEST_VERDICTS} accepted or rejected facts, and there are {len(judged)}"
        )
    job.ledger.state.calibration = calibrate(judged)
    job.pages.touch_all()
    return apply_decisions(job)


def undo(job: Job, number: int) -> Run:
    history.undo(job.ledger, number)
    return write_back(job)


def forget(job: Job, names: Sequence[str], missing: bool) -> Run:
    """Drop pages by file, folder or URL, and those whose files are `missing`. Later runs leave them out too."""
    setup = _settled_setup(job)
    job.files.look_for_missing()
    keys = [key for name in names for key in (_forget_url(job, name) if "://" in name else _forget_path(job, name))]
    if missing:
        keys += _forget_files(job, job.files.missing())
        job.files.drop_inputs(given for given in job.files.inputs() if not Path(given.path).exists())
    job.captures.refresh()
    for key in keys:
        old, new = job.pages.capture(key), job.captures.newest(name_of(job.ledger, key))
        if old and new and new.reads_as(old):  # another file has it too
            job.pages.put(key, new)
        else:
            job.pages.drop(key)
    hand_over(job.ledger)
    if setup:  # an older capture of a page may now be its newest
        guards = Guards(job, Losses())
        guards.sift()
        extract_pages(job, setup, guards)
    return write_back(job)


def _judged_confidences(decisions: Sequence[Decision]) -> list[tuple[float, bool]]:
    """Return the model's confidence in each fact that has a verdict, and whether that accepts it."""
    latest: dict[object, Decision] = {}
    for decision in decisions:
        if decision.action in ("accept", "reject"):
            column = decision.page, decision.table, decision.header, decision.wording
            latest[column if decision.column else decision.fact] = decision
    judged = []
    for decision in latest.values():
        confidences = decision.confidences if decision.column else (decision.confidence,)
        judged += [(confidence, decision.action == "accept") for confidence in confidences]
    return judged


def _forget_url(job: Job, given: str) -> list[str]:
    url = public_url(given)
    addresses, keys = job.captures.addresses_of(given), keys_from(job.ledger, url=url)
    if not addresses and not keys:
        raise UsageError(f"{url}: the workspace has no page from here")
    job.files.leave_out(url)
    job.captures.touch_url(given)
    for address in addresses:
        job.files.leave_out(address, url)
        job.captures.touch_address(address)
        keys += filter(None, [key_of(job.ledger, address)])
    return keys


def _forget_path(job: Job, name: str) -> list[str]:
    path = real_path(name)
    files = job.files.under(path)
    inputs = [given for given in job.files.inputs() if Path(real_path(given.path)).is_relative_to(path)]
    if not files and not inputs:
        return _forget_part(job, name)
    job.files.drop_inputs(inputs)
    job.files.leave_out(path)
    return _forget_files(job, files)


def _forget_part(job: Job, name: str) -> list[str]:
    """Forget a member of an archive, or a table of JSON Lines, which is named as `tables.jsonl#id`."""
    path = real_path(name)
    for file in filter(None, map(job.files.at, (*lineage(path), path.rpartition("#")[0]))):
        if capture := job.captures.at(place_of(file.id, path.removeprefix(file.path), "")):
            job.files.leave_out(capture.place)
            job.captures.touch_place(capture.place)
            return [key_of(job.ledger, capture.page_name) or ""]
    raise UsageError(f"{name}: the workspace has no page from here")


def _forget_files(job: Job, files: list[File]) -> list[str]:
    """Drop what files hold, and return the keys of the pages that were last seen in them."""
    job.captures.drop_files(file.id for file in files)
    return keys_from(job.ledger, files=[file.id for file in files])


def _settled_setup(job: Job) -> WorkerSetup | None:
    """Return the KB and the corpus model, if this code has made a whole refresh with them, and none since."""
    state = job.ledger.state
    kb, corpus = job.folder.part("kb", state.kb.name), job.folder.part("corpus", state.corpus)
    setup = WorkerSetup(kb, corpus)
    is_whole = state.settled == setup.version and not job.pending.unexamined and kb.exists() and corpus.is_file()
    return setup if is_whole else None
