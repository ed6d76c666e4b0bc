"""Runs a command, and measures its time, its memory and who spends the CPU."""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from training import datasets

# The command, which notes at its end the CPU time of its own process, and of its main thread.
_KGAUG = """
import atexit, pathlib, sys, time
note = pathlib.Path(sys.argv.pop(1))
atexit.register(lambda: note.write_text(f"{time.process_time()} {time.thread_time()}"))
from kgaug.cli import main
main()
"""


class Cost(NamedTuple):
    wall: float
    cpu: float  # of all its processes
    gigabytes: float  # at the peak, of all its processes, with shared pages counted once
    load: float  # of the machine, over its last minute
    output: str
    own_cpu: float = 0.0  # without the workers
    main_cpu: float = 0.0  # without the store's threads either

    @property
    def run(self) -> dict[str, Any]:
        """The summary that `augment --json` has printed."""
        return json.loads(self.output)

    @property
    def tables(self) -> int:
        return sum(self.run["tables"].values())

    def __str__(self) -> str:
        return f"{self.cpu:.1f} CPU s, {self.wall:.1f} s at a load of {self.load:.1f}"


def measured(*command: object, folder: Path | None = None) -> Cost:
    before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True, cwd=folder) as process:
        while True:
            try:
                output = process.communicate(timeout=max(1, (time.perf_counter() - start) / 200))[0]
                break
            except subprocess.TimeoutExpired:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(member.memory_full_info().pss for member in family))
    if process.returncode:
        sys.exit(f"{command} ended with the status {process.returncode}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(time.perf_counter() - start, sum(after[:2]) - sum(before[:2]), peak / 1e9, os.getloadavg()[0], output)


def kgaug(workspace: Path, *arguments: object, folder: Path | None = None) -> Cost:
    """Run kgaug. A copy of the package in the current `folder` goes before the installed one."""
    with tempfile.NamedTemporaryFile("r") as note:
        cost = measured(sys.executable, "-c", _KGAUG, note.name, *arguments, "--workspace", workspace, folder=folder)
        own, main = map(float, note.read().split())
    return cost._replace(own_cpu=own, main_cpu=main)


def with_loaded_kb(args: argparse.Namespace, workspace: Path) -> Path:
    """Give a new workspace the Chinese KB, which is loaded only once."""
    kept = datasets.workspace(args, datasets.ZH_KB).folder.path
    shutil.copytree(kept, workspace, ignore=shutil.ignore_patterns("kb"))
    shutil.copytree(kept / "kb", workspace / "kb", copy_function=os.link)
    return workspace


def size_of(folder: Path) -> int:
    """Count a file with several names once."""
    return sum({(status := path.stat()).st_ino: status.st_size for path in folder.rglob("*")}.values())
