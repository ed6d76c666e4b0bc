"""The SQLite ledger, and how records are packed into it."""

import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from kgaug.errors import WorkspaceError
from kgaug.identity import number_of

FORMAT = 1

_Record = TypeVar("_Record")


class Ledger(sqlite3.Connection):
    """Readers see the last commit, whatever a writer is doing."""

    rehearsal = False  # in a dry run, nothing is committed

    def commit(self) -> None:
        if not self.rehearsal:
            super().commit()

    def value(self, query: str, *values: object) -> Any:  # noqa: ANN401
        """Return the first column of the first row, or None."""
        row = self.execute(query, values).fetchone()
        return row[0] if row else None

    def get(self, key: str) -> str:
        return str(self.value("SELECT value FROM state WHERE key = ?", key) or "")

    def set(self, **state: object) -> None:
        self.executemany(
            "INSERT OR REPLACE INTO state VALUES (?, ?)", [(key, str(each)) for key, each in state.items()]
        )


def open_ledger(path: Path, schema: str = "ledger.sql") -> Ledger:
    """Open one of the workspace's databases, creating it if need be."""
    ledger = sqlite3.connect(path, factory=Ledger, timeout=30)
    found = ledger.value("PRAGMA user_version")
    if found > FORMAT:
        ledger.close()
        raise WorkspaceError(
            f"{path.parent} has workspace format {found}; this kgaug reads up to {FORMAT}. Upgrade kgaug"
        )
    if not found:
        tables = files(__package__).joinpath(schema).read_text("utf-8").replace(" TABLE ", " TABLE IF NOT EXISTS ")
        tables = tables.replace(" INDEX ", " INDEX IF NOT EXISTS ")  # another process may be here too
        ledger.executescript(
            f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {tables} PRAGMA user_version = {FORMAT}; COMMIT"
        )
    ledger.executescript("PRAGMA cache_size = -131072; PRAGMA journal_size_limit = 0")
    return ledger


@contextmanager
def first_times() -> Iterator[Callable[[str], bool]]:
    """Give a test for lines not seen before, which keeps them on disk."""
    with closing(sqlite3.connect("")) as db:
        db.execute("CREATE TABLE seen (key INTEGER PRIMARY KEY)")
        yield lambda line: bool(db.execute("INSERT OR IGNORE INTO seen VALUES (?)", [number_of(line)]).rowcount)


def pack(record: object) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(record), 3)


def unpack(blob: bytes, shape: type[_Record]) -> _Record:
    return decode(zlib.decompress(blob), shape)


def decode(blob: bytes, shape: type[_Record]) -> _Record:
    return _decoder(shape).decode(blob)  # type: ignore[arg-type, no-any-return]


encode = msgspec.msgpack.encode


@cache
def _decoder(shape: type) -> "msgspec.msgpack.Decoder[Any]":
    return msgspec.msgpack.Decoder(shape)
