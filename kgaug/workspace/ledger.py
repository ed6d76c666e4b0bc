"""The SQLite ledger, and how records are packed into it. Only this package speaks SQL to it."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from kgaug.errors import WorkspaceError
from kgaug.identity import number_of
from kgaug.workspace.compression import compress, decompress
from kgaug.workspace.state import WorkspaceState

FORMAT = 3

_Record = TypeVar("_Record")


class Database(sqlite3.Connection):
    """Readers see the last commit, whatever a writer is doing."""

    unlocked = False  # it was opened with no means to keep a writer from changing it

    def value(self, query: str, *values: object) -> Any:  # noqa: ANN401
        """Return the first column of the first row, or None."""
        row = self.execute(query, values).fetchone()
        return row[0] if row else None

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.execute(query, values)]

    @property
    def format(self) -> int:
        """The workspace's format, or 0 while this has no tables."""
        return int(self.value("PRAGMA user_version"))

    def create(self, schema: str) -> None:
        """Add the tables and indexes of a schema that are not there yet, and take the present format."""
        script = re.sub("--.*", "", files(__package__).joinpath(schema).read_text("utf-8"))
        for statement in re.sub("CREATE (TABLE|INDEX)", r"\g<0> IF NOT EXISTS", script).split(";"):
            self.execute(statement)
        self.execute(f"PRAGMA user_version = {FORMAT}")


class Ledger(Database):
    rehearsal = False  # in a dry run, nothing is committed

    @cached_property
    def state(self) -> WorkspaceState:
        return msgspec.json.decode(self.value("SELECT record FROM state") or b"{}", type=WorkspaceState)

    def commit(self) -> None:
        if not self.rehearsal:
            record = msgspec.json.encode(self.state)
            if record != self.value("SELECT record FROM state"):  # a commit that writes nothing waits for no disk
                self.execute("INSERT OR REPLACE INTO state (rowid, record) VALUES (1, ?)", [record])
            super().commit()

    def rollback(self) -> None:
        super().rollback()
        vars(self).pop("state", None)


_Database = TypeVar("_Database", bound=Database)


def is_writable(path: Path) -> bool:
    """Tell whether this user may change a database, for which SQLite makes files beside it."""
    return os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists())


def connect(path: Path, kind: type[_Database]) -> _Database:
    """Open one of the workspace's databases, in whichever format up to the present one."""
    if is_writable(path):
        database = sqlite3.connect(path, factory=kind, timeout=30)
    else:
        # Readers and the writer meet in the `-shm` file. It is there only while someone who may write has this open.
        unlocked = not path.with_name(path.name + "-shm").exists()
        address = f"{path.resolve().as_uri()}?{'immutable=1' if unlocked else 'mode=ro'}"
        database = sqlite3.connect(address, factory=kind, timeout=30, uri=True)
        database.unlocked = unlocked
    if (its_format := database.format) > FORMAT:
        database.close()
        raise WorkspaceError(
            f"{path.parent} has workspace format {its_format}; this kgaug reads up to {FORMAT}. Upgrade kgaug"
        )
    database.executescript("PRAGMA cache_size = -131072; PRAGMA journal_size_limit = 0")
    return database


def private_copy(database: _Database) -> _Database:
    """Close a database that may not be changed, and return a temporary copy that may."""
    with closing(database):
        copy = sqlite3.connect("", factory=type(database))
        database.backup(copy)
    return copy


@contextmanager
def first_times() -> Iterator[Callable[[str], bool]]:
    """Give a test for lines not seen before, which keeps them on disk."""
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE seen (key INTEGER PRIMARY KEY)")
        yield lambda line: bool(db.execute("INSERT OR IGNORE INTO seen VALUES (?)", [number_of(line)]).rowcount)


def pack(record: object) -> bytes:
    return compress(encode(record))


def unpack(blob: bytes, shape: type[_Record]) -> _Record:
    return decode(decompress(blob), shape)


def decode(blob: bytes | msgspec.Raw, shape: type[_Record]) -> _Record:
    return _decoder(shape).decode(blob)  # type: ignore[arg-type, no-any-return]


encode = msgspec.msgpack.encode


@cache
def _decoder(shape: type) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(shape)
