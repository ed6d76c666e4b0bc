"""The terminal: progress and messages go to standard error, results to standard output.

Every command imports this module, so it leaves what is slow to import to the functions that need it.
"""

import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

import typer

from kgaug.cli import exits
from kgaug.progress import Progress

if TYPE_CHECKING:
    from rich.console import Console

    from kgaug.api import Workspace
    from kgaug.sources import Skipped

_Result = TypeVar("_Result")
_PLURAL_IN_IES = re.compile(r"(?<=\w\w)ies\b")
_PLURAL_IN_S = re.compile(r"(?<=\w\w)s\b")
_SECONDS_WORTH_LOGGING = 1
_WIDTH_IN_A_FILE = 200  # characters, where no terminal gives a width
_ROWS_AT_A_TIME = 1000  # of a long table, since rich lays out all rows before it prints one
_TOLERATED_SKIPS = 0.25  # for each input that was read, which is a fifth of all
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Messages(Progress):
    def say(self, message: str) -> None:
        say(message)


class Bars(Messages):
    """Draws bars on a terminal. In a log, a stage that took a while leaves one line."""

    @contextmanager
    def stage(self, name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
        if not sys.stderr.isatty():
            started = time.monotonic()
            yield lambda _: None
            if (seconds := time.monotonic() - started) >= _SECONDS_WORTH_LOGGING:
                say(f"{name}: {seconds:.0f} s")
            return
        from rich import progress
        from rich.console import Console

        done = progress.TaskProgressColumn(text_format_no_percentage="{task.completed:,}")
        columns = ("{task.description:<26}", progress.BarColumn(), done, progress.TimeElapsedColumn())
        with progress.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:
            task = bars.add_task(name, total=total)
            yield lambda steps: bars.advance(task, steps)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def count_of(count: int, things: str) -> str:
    """Return `1,200 new entities`, or `1 new entity`."""
    if count == 1:
        things = _PLURAL_IN_S.sub("", _PLURAL_IN_IES.sub("y", things))
    return f"{count:,} {things}"


def listed(counts: Mapping[Any, int]) -> str:
    return ", ".join(count_of(count, name) for name, count in counts.items() if count)


def printable(text: object) -> str:
    """Return text that cannot steer a terminal."""
    return _CONTROLS.sub("\ufffd", str(text))


def shortened(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def print_json(record: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.encode(record) + b"\n")


def console() -> "Console":
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else _WIDTH_IN_A_FILE)


def print_heading(text: str) -> None:
    console().print(printable(text), style="bold")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.table import Column, Table

    table = Table(
        *(Column(printable(header), overflow="fold") for header in headers),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        show_header=any(headers),
    )
    for row in rows:
        table.add_row(*map(printable, row))
    console().print(table)


def print_long_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    rest = iter(rows)
    print_table(headers, islice(rest, _ROWS_AT_A_TIME))
    while part := list(islice(rest, _ROWS_AT_A_TIME)):
        print_table(headers, part)


def reporting(results: "Iterable[_Result | Skipped]") -> Iterator[_Result]:
    """Pass results on and list what was skipped. End with status 3 if that was much, and 1 if it was all."""
    from kgaug.sources import Skipped

    done = skipped = 0
    for result in results:
        if isinstance(result, Skipped):
            say(f"Skipped {result.file}: {result.reason}")
            skipped += 1
        else:
            done += 1
            yield result
    if skipped > done * _TOLERATED_SKIPS:
        raise typer.Exit(exits.NEEDS_A_LOOK if done else exits.FAILED)


@contextmanager
def output(path: Path | None, workspace: "Workspace") -> Iterator[IO[bytes]]:
    """Open standard output or a file, which is no input of the workspace and will never be taken for one."""
    from kgaug.workspace.outputs import Outputs, require_free

    if path:
        require_free(workspace.folder, path)
    with _opened(path) as out, Outputs(workspace.folder).recorded(out) as recorded:
        yield recorded


@contextmanager
def _opened(path: Path | None) -> Iterator[IO[bytes]]:
    """A file replaces any earlier one only when it is whole."""
    if path is None:
        with open(sys.stdout.fileno(), "wb", closefd=False) as out:
            yield out
        return
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as out:
            yield out
        return
    scratch = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with scratch.open("wb") as out:
            yield out
        scratch.replace(path)
    except FileNotFoundError as error:
        raise FileNotFoundError(error.errno, "no such folder", str(path.parent)) from None
    finally:
        scratch.unlink(missing_ok=True)
