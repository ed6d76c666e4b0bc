"""Kill runs over the real Baike pages at random moments, and check that nothing is lost.

Half of the pages are in the workspace already. After each kill it must hold a whole state, and the run that is
at last left alone must give the facts of one that was never killed.
"""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress

from benchmarks.measuring import with_loaded_kb
from kgaug import Workspace
from training import datasets

_COUNT = "SELECT (COUNT(*) AS ?n) { GRAPH graph:provenance { ?fact a rdf:Statement } }"


def state(workspace: Workspace) -> set[tuple[str, float]]:
    """Return the accepted facts, after checking that the graph has as many as the ledger."""
    facts = {(fact.id, fact.confidence) for fact in workspace.facts()}
    assert int(next(iter(workspace.query(_COUNT)))[0].value) == len(facts)
    return facts


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--pages", type=int, help="take only so many")
    args, chance = parser.parse_args(), random.Random(0)
    pages = sorted(datasets.unpacked(args, "zh/baidu-baike-pages").iterdir())[: args.pages]
    work = args.scratch / "faults"
    shutil.rmtree(work, ignore_errors=True)
    first, calm, troubled = (Workspace(work / name) for name in ("first", "calm", "troubled"))
    with_loaded_kb(args, first.folder.path)
    first.augment(pages[::2])

    def start(workspace: Workspace) -> subprocess.Popen[bytes]:
        command = [sys.executable, "-m", "kgaug", "augment", *pages, "--workspace", workspace.folder.path]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)

    shutil.copytree(first.folder.path, calm.folder.path)
    started = time.monotonic()
    assert start(calm).wait() == 0
    seconds, earlier, later, kills, resumed = time.monotonic() - started, state(first), state(calm), 0, 0
    while kills < args.kills:
        shutil.rmtree(troubled.folder.path, ignore_errors=True)
        shutil.copytree(first.folder.path, troubled.folder.path)
        while True:
            with suppress(subprocess.TimeoutExpired):
                (run := start(troubled)).wait(chance.uniform(0, seconds) if kills < args.kills else None)
                break
            os.killpg(run.pid, signal.SIGKILL)
            run.wait()
            kills += 1
            assert state(troubled) in (earlier, later)
        assert (run.returncode, state(troubled)) == (0, later)
        resumed += 1
    print(f"{kills} kills in {resumed} runs: all states were whole, and all runs reached the same {len(later):,} facts")
    shutil.rmtree(work)


if __name__ == "__main__":
    main()
