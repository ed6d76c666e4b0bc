"""The end of every run: fuse what has changed, publish it, and record the run, all in one transaction."""

import time
from collections import Counter
from collections.abc import Callable, Iterator

import msgspec

from kgaug.corpus import Node
from kgaug.fuse import THRESHOLD, Policy
from kgaug.fuse.calibration import Calibration
from kgaug.pipeline.job import Job
from kgaug.workspace.facts import Change, count_facts, settle
from kgaug.workspace.ledger import Ledger, decode
from kgaug.workspace.pages import TableYield
from kgaug.workspace.rdf import run_block
from kgaug.workspace.runs import Run, save_run
from kgaug.workspace.snapshot import publish


def conclude(job: Job, threshold: float | None = None) -> Run:
    ledger, run = job.ledger, job.run
    if threshold is not None and threshold != policy_of(ledger).threshold:
        fuse_all_again(ledger)
        ledger.set(threshold=threshold)
    job.take_decisions(corrections=False)
    policy = msgspec.structs.replace(policy_of(ledger), verdicts=job.decisions.verdicts())
    with job.progress.stage("Writing back") as advance:
        changes = _counted(job, settle(ledger, run.id, policy), advance)
        if run.dry_run:
            for _ in changes:
                pass
        else:
            publish(job.folder, ledger, changes, run_block(run.id, run.started))
    yields = (decode(blob, tuple[TableYield, ...]) for (blob,) in ledger.execute("SELECT tables FROM pages"))
    run.tables = dict(Counter(table.kind for found in yields for table in found))
    run.pages, run.facts = ledger.value("SELECT count(*) FROM pages"), count_facts(ledger)
    run.seconds = round(time.monotonic() - job.started, 1)
    save_run(ledger, run)
    ledger.commit()
    return run


def policy_of(ledger: Ledger) -> Policy:
    """Return the threshold and the calibration in force."""
    calibration = msgspec.json.decode(ledger.get("calibration") or "{}", type=Calibration)
    return Policy(float(ledger.get("threshold") or THRESHOLD), calibration)


def fuse_all_again(ledger: Ledger) -> None:
    ledger.execute("INSERT OR IGNORE INTO dirty SELECT page, topic FROM topics")


def _counted(job: Job, changes: Iterator[Change], advance: Callable[[int], None]) -> Iterator[Change]:
    ledger, run = job.ledger, job.run
    ledger.execute("CREATE TEMP TABLE minted (key INTEGER PRIMARY KEY, is_property INTEGER)")
    for old, new in changes:
        run.added, run.removed = run.added + bool(new and not old), run.removed + bool(old and not new)
        if new and not old:
            nodes = (each for each in (new.subject, new.predicate, new.object) if isinstance(each, Node) and each.new)
            ledger.executemany(
                "INSERT OR IGNORE INTO minted VALUES (?, ?)",
                [(hash(each.iri), each is new.predicate) for each in nodes],
            )
        advance(1)
        yield old, new
    counts = dict(ledger.execute("SELECT is_property, count(*) FROM minted GROUP BY 1"))
    run.new_entities, run.new_properties = counts.get(0, 0), counts.get(1, 0)
