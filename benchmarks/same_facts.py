"""Check that some pages give the same facts however they are run.

One process is compared with a pool, and with a Dask cluster on this machine that loses a worker to `kill -9` in the
middle of extraction. With --against, it is compared only with another build of kgaug, such as the one before a change
that should have saved nothing but time.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from kgaug import Workspace
from kgaug.progress import Progress

_OWN = (sys.executable, "-m", "kgaug")
_PAGES_BEFORE_THE_KILL = 10
_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class _Killing(Progress):
    def __init__(self, victim: subprocess.Popen[bytes]) -> None:
        self._victim = victim

    @contextmanager
    def stage(self, name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        done = count(1)

        def advance(_: int) -> None:
            if name == "Extracting facts" and next(done) == _PAGES_BEFORE_THE_KILL:
                self._victim.kill()

        yield advance


def facts_of(workspace: Path, command: tuple[str, ...] = _OWN) -> set[str]:
    export = [*command, "export", "--workspace", workspace, "--format", "jsonl", "--status", "all"]
    return set(subprocess.run(export, check=True, capture_output=True, encoding="utf-8").stdout.split("\n")) - {""}


def by_command(args: argparse.Namespace, workspace: Path, workers: int, command: tuple[str, ...] = _OWN) -> set[str]:
    augment = [*command, "augment", args.pages, "--kb", args.kb, "--workspace", workspace, "--workers", str(workers)]
    subprocess.run(augment, check=True, capture_output=True)
    return facts_of(workspace, command)


def on_dask(args: argparse.Namespace, workspace: Path) -> set[str]:
    from distributed import Client

    file = workspace.with_name("scheduler.json")
    with ExitStack() as running:

        def start(*arguments: object) -> subprocess.Popen[bytes]:
            command = [sys.executable, "-m", "dask", *map(str, arguments), "--scheduler-file", file, *_LOOPBACK]
            process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
            return process

        start("scheduler", "--port", 0)
        victim, _ = (start("worker", "--nthreads", 1, "--no-nanny", "--local-directory", file.parent) for _ in "ab")
        with Client(scheduler_file=file, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        address = json.loads(file.read_text())["address"]
        Workspace(workspace, scheduler=address, progress=_Killing(victim)).augment(args.pages, args.kb)
        if victim.poll() is None:
            sys.exit("the run ended before a worker was killed; give more pages")
    return facts_of(workspace)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages")
    parser.add_argument("kb")
    parser.add_argument("--against", metavar="KGAUG", help="the other build's command")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        # The workspaces lie side by side, since a page without a URL is known by its path from there.
        own = by_command(args, Path(scratch, "own"), 1)
        if args.against:
            others = {args.against: by_command(args, Path(scratch, "other"), 1, (args.against,))}
        else:
            others = {
                "two workers": by_command(args, Path(scratch, "pool"), 2),
                "Dask, with a worker killed": on_dask(args, Path(scratch, "dask")),
            }
    for name, facts in others.items():
        print(f"{name}: {len(own & facts):,} facts are the same, {len(own - facts):,} lost, {len(facts - own):,} new")
        for line in sorted(own ^ facts)[:4]:
            print("   ", "-" if line in own else "+", line)
    sys.exit(any(facts != own for facts in others.values()))


if __name__ == "__main__":
    main()
