"""The end of every run: fuse what has changed, publish it, and record the run, all in one transaction."""

import time

from kgaug.pipeline.job import Job
from kgaug.workspace.diagnosis import barren_tables, misses_the_kb
from kgaug.workspace.fact_update import FactUpdate
from kgaug.workspace.facts import count_facts
from kgaug.workspace.renaming import renamings, write_renamings
from kgaug.workspace.runs import Run, save_run
from kgaug.workspace.snapshot import publish

_RENAMED_TERMS = "renamed-terms.csv"


def write_back(job: Job, threshold: float | None = None) -> Run:
    ledger, run, state = job.ledger, job.run, job.ledger.state
    if threshold is not None and threshold != state.threshold:
        job.pages.touch_all()
        state.threshold = threshold
    last_decision = job.take_decisions()
    if not job.pages.any_corrected:
        state.decisions_applied = last_decision
    with job.progress.stage("Writing back") as advance:
        update = FactUpdate(ledger, run, job.workers, advance)
        if run.dry_run:
            update.apply()
        else:
            publish(job.folder, ledger, job.workers, update, run)
    state.first_run = state.first_run or run.id
    if run.action == "augment":  # whose exit status is the one that is watched
        job.pending.mark_reported()
        _report_renamed_terms(job)
    run.tables = job.pages.count_tables()
    run.pages, run.pages_missing, run.facts = len(job.pages), job.pages.count_missing(), count_facts(ledger)
    if run.action == "augment":
        run.barren = [] if run.facts.get("accepted") else barren_tables(ledger)
        run.misses_kb = bool(run.pages_read) and misses_the_kb(ledger)
    run.seconds = round(time.monotonic() - job.started, 1)
    save_run(ledger, run)
    ledger.commit()
    return run


def _report_renamed_terms(job: Job) -> None:
    """Say once what an upgrade did to the properties, since a saved query would only return nothing."""
    state = job.ledger.state
    is_due = state.first_run > 1 and not state.terms_compared
    state.terms_compared = True
    rows = renamings(job.ledger, state.first_run) if is_due else []
    if not rows:
        return
    changed = sum(row.facts for row in rows if row.change != "kept")
    counts = f"{changed:,} of {sum(row.facts for row in rows):,} facts"
    job.progress.say(f"This release renames, turns round or drops the property of {counts}.")
    if not job.run.dry_run:
        path = job.folder.path / _RENAMED_TERMS
        with path.open("wb") as out:
            write_renamings(rows, out)
        job.run.renamed_terms = str(path)
        job.progress.say(f"Check your saved queries against {path}")
