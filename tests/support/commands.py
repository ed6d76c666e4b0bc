"""The `kgaug` command, as a shell would run it."""

import signal
import sys
import tempfile
from contextlib import redirect_stderr, redirect_stdout
from subprocess import CompletedProcess
from unittest import mock

from kgaug.cli import main

KGAUG = [sys.executable, "-m", "kgaug"]


def run_command(*arguments):
    """Call the command's entry point in this process, and return its status and output as `subprocess.run` does."""
    argv = ["kgaug", *map(str, arguments)]
    with _output_file() as stdout, _output_file() as stderr:
        with mock.patch.object(sys, "argv", argv), redirect_stdout(stdout), redirect_stderr(stderr):
            status = _exit_status()
        stdout.seek(0)
        stderr.seek(0)
        return CompletedProcess(argv, status, stdout.read(), stderr.read())


def _output_file():
    """Open a real file, since `export` writes to the descriptor of standard output."""
    return tempfile.TemporaryFile("w+", encoding="utf-8")


def _exit_status():
    on_interrupt = signal.getsignal(signal.SIGINT)  # which `query` changes
    try:
        main()
    except SystemExit as leaving:
        return leaving.code
    finally:
        signal.signal(signal.SIGINT, on_interrupt)
    return 0
