"""The workspace's folder: where things lie, the writer's lock, and clearing out what nothing points to."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from kgaug.errors import BusyError, WorkspaceError, one_line
from kgaug.workspace.ledger import Ledger, open_ledger

# For each folder of projections, the keys of the ledger's state that name those in use.
_IN_USE = {"kb": ("kb", "published_kb"), "corpus": ("corpus",), "snapshots": ("snapshot", "previous_snapshot")}
_BRIEF_SECONDS = 120


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.ledger_file = path / "ledger.sqlite"

    def part(self, kind: str, name: str) -> Path:
        """Return the place of a loaded KB, a corpus model or a snapshot."""
        return (self.path / kind / name).absolute()

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        """Open the ledger as it is now. Later commits are not seen."""
        if not self.ledger_file.exists():
            raise WorkspaceError(f"{self.path}: no workspace is here; run `kgaug augment` or give --workspace")
        with self._faults(), closing(open_ledger(self.ledger_file)) as ledger:
            ledger.execute("BEGIN")
            yield ledger

    @contextmanager
    def writing(self, rehearsal: bool = False, brief: bool = False) -> Iterator[Ledger]:
        """Open the ledger for the one writer. What it has not committed by the end is dropped."""
        self._create()
        with self._faults(), self._locked(brief), closing(open_ledger(self.ledger_file)) as ledger:
            ledger.rehearsal = rehearsal
            self._clear(ledger, keep_kb=True)
            try:
                yield ledger
            finally:
                ledger.rollback()
                self._clear(ledger, keep_kb=rehearsal)

    @contextmanager
    def _locked(self, brief: bool) -> Iterator[None]:
        """Refuse a second writer at once, but wait for a `brief` one, so that review never fails a nightly run."""
        with ExitStack() as held:
            try:
                turn = FileLock(self.path / "turn", timeout=_BRIEF_SECONDS)
                held.callback(turn.release)
                turn.acquire()
                held.enter_context(FileLock(self.path / "lock", timeout=0))
            except Timeout:
                raise BusyError(
                    f"{self.path}: the workspace is in use by another writer; try again when it ends"
                ) from None
            if not brief:
                turn.release()
            yield

    def _create(self) -> None:
        if self.path.is_file() or (
            self.path.is_dir()
            and not (self.path / "lock").exists()
            and not self.ledger_file.exists()
            and any(self.path.iterdir())
        ):
            raise WorkspaceError(f"{self.path}: this is not a workspace; name a new or empty folder")
        with self._faults():
            self.path.mkdir(parents=True, exist_ok=True)
            (self.path / "lock").touch()

    def _clear(self, ledger: Ledger, keep_kb: bool) -> None:
        for kind, keys in _IN_USE.items():
            used = {ledger.get(key) for key in keys}
            for path in (self.path / kind).glob("*"):
                if path.name not in used and not (keep_kb and kind == "kb" and not path.suffix):
                    remove(path)

    @contextmanager
    def _faults(self) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            place, cause = getattr(error, "filename", None), getattr(error, "strerror", None)
            raise WorkspaceError(f"{place or self.path}: {cause or one_line(error)}") from error


@contextmanager
def built_aside(path: Path) -> Iterator[Path]:
    """Give a scratch path, which takes the name `path` once all of it is on disk."""
    scratch = path.with_suffix(".part")
    path.parent.mkdir(exist_ok=True)
    remove(scratch)
    yield scratch
    for written in (*scratch.rglob("*"), scratch):
        _sync(written)
    remove(path)
    scratch.rename(path)
    _sync(path.parent)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _sync(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
