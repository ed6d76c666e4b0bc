"""The workspace's folder: where things lie, the writer's lock, and clearing out what nothing points to."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from kgaug.errors import BusyError, WorkspaceError, one_line
from kgaug.messages import message
from kgaug.workspace.decisions import Decisions
from kgaug.workspace.ledger import FORMAT, Database, Ledger, connect, is_writable, private_copy
from kgaug.workspace.migration import old_records, upgrade_ledger, upgrade_log
from kgaug.workspace.relocation import follow_move
from kgaug.workspace.state import WorkspaceState

_BRIEF_SECONDS = 120


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.ledger_file = path / "ledger.sqlite"
        self._log_file = path / "decisions.sqlite"

    def part(self, kind: str, name: str) -> Path:
        """Return the place of a loaded KB, a corpus model or a snapshot."""
        return (self.path / kind / name).absolute()

    def state(self) -> WorkspaceState:
        """Return what the workspace remembers, which is nothing before it is first written to."""
        if not self.ledger_file.exists():
            return WorkspaceState()
        with self.reading() as ledger:
            return ledger.state

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        """Open the ledger as it is now. Later commits are not seen."""
        if not self.ledger_file.exists():
            raise WorkspaceError(
                message("{path}: no workspace is here; run `kgaug augment` or give --workspace", path=str(self.path))
            )
        with self._faults():
            written = self.ledger_file.stat().st_mtime_ns
            with closing(self._readable()) as ledger:
                ledger.execute("BEGIN")
                yield ledger
            if ledger.unlocked and self.ledger_file.stat().st_mtime_ns != written:
                raise BusyError(
                    message("{path}: a run began while this was being read; try again", path=str(self.path))
                )

    @contextmanager
    def writing(self, rehearsal: bool = False, brief: bool = False) -> Iterator[Ledger]:
        """Open the ledger for the one writer. What it has not committed by the end is dropped."""
        self._create()
        with self._faults(), self._locked(brief), closing(connect(self.ledger_file, Ledger)) as ledger:
            ledger.execute("PRAGMA journal_mode = WAL")  # a restored backup comes without it
            self._upgrade(ledger)
            follow_move(ledger, self.path.resolve())
            ledger.commit()
            ledger.rehearsal = rehearsal
            self._clear(ledger.state, keep_kb=True)
            try:
                yield ledger
            finally:
                ledger.rollback()
                self._clear(ledger.state, keep_kb=rehearsal)

    @contextmanager
    def decisions(self) -> Iterator[Decisions]:
        """Open the log of review. What it has lost, by being removed or put back, comes from the ledger's copy."""
        file = self._log_file
        with self._faults(), ExitStack() as opened:
            if is_writable(file):
                log = connect(file, Database)
                log.execute("PRAGMA journal_mode = WAL")
            else:
                log = private_copy(connect(file, Database)) if file.exists() else sqlite3.connect("", factory=Database)
            opened.callback(log.close)
            with self.reading() as ledger:
                upgrade_log(log, ledger)
                Decisions(log).restore(Decisions(ledger))
            yield Decisions(log)

    def _readable(self) -> Ledger:
        ledger = connect(self.ledger_file, Ledger)
        if ledger.format == FORMAT:
            return ledger
        if ledger.format and is_writable(self.ledger_file):
            ledger.close()
            with self.writing(brief=True):
                return connect(self.ledger_file, Ledger)
        ledger = private_copy(ledger)
        self._upgrade(ledger)
        ledger.commit()
        return ledger

    def _upgrade(self, ledger: Ledger) -> None:
        records = []
        if ledger.format != FORMAT and self._log_file.exists():
            with closing(connect(self._log_file, Database)) as log:
                records = old_records(log)
        upgrade_ledger(ledger, records)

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
                    message(
                        "{path}: the workspace is in use by another writer; try again when it ends", path=str(self.path)
                    )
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

    def _clear(self, state: WorkspaceState, keep_kb: bool) -> None:
        """Remove the projections that are not in force. With `keep_kb`, a KB that an unfinished run loaded stays."""
        in_use = {
            "kb": (state.kb.name, state.published_kb),
            "corpus": (state.corpus,),
            "snapshots": (state.snapshot, state.previous_snapshot),
        }
        for kind, names in in_use.items():
            for path in list((self.path / kind).glob("*")):
                is_whole_kb = kind == "kb" and not path.suffix
                if path.name not in names and not (keep_kb and is_whole_kb):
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
        is_borrowed = written.is_file() and written.stat().st_nlink > 1  # from an earlier one, which is on disk
        if not is_borrowed:
            _sync(written)
    remove(path)
    scratch.rename(path)
    _sync(path.parent)


def remove(path: Path) -> None:
    """Remove a file or a folder. A folder loses its name first, so that no half of it is left under that name.

    Windows refuses both while a reader has it open, and then it stays for a later run to clear.
    """
    with suppress(FileNotFoundError, PermissionError):
        if not path.is_dir():
            path.unlink()
            return
        doomed = path.with_suffix(".gone")
        if doomed != path:
            shutil.rmtree(doomed, ignore_errors=True)
            path.rename(doomed)
        shutil.rmtree(doomed, ignore_errors=True)


def _sync(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
