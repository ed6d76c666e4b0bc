"""The inputs that a workspace remembers, and their files. A file stays the same one when it is renamed or moved."""

import hashlib
import os
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from pathlib import Path, PurePath

from msgspec import Struct
from msgspec.structs import astuple

from kgaug.identity import digest
from kgaug.sources import Input
from kgaug.sources.files import printable
from kgaug.workspace.ledger import Ledger

_MOST_COPIES = 100  # of one content that are compared, since thousands of error pages may be alike


class File(Struct, frozen=True):
    """A row of the table `files`."""

    id: int
    path: str
    name: str
    subject: str
    content: str
    stamp: str
    flaw: str
    missing: int


def real_path(path: str | Path) -> str:
    """Return a path as the ledger spells it: absolute, and through any links."""
    return printable(os.path.realpath(path))


def lineage(path: str) -> list[str]:
    """Return a path and the folders above it, the nearest first."""
    return [path, *_lineage_of_folder(os.path.dirname(path))]  # noqa: PTH120 (this runs for each file, each night)


@lru_cache(maxsize=256)
def _lineage_of_folder(path: str) -> tuple[str, ...]:
    return path, *map(str, PurePath(path).parents)


def content_of(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha1").hexdigest()


def stamp_of(file: Path) -> str:
    """Return a key that changes when a file is written, without opening it."""
    status = file.stat()
    return digest(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Files:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    # Inputs

    def inputs(self) -> list[Input]:
        return [Input(*row) for row in self._ledger.execute("SELECT * FROM inputs ORDER BY path")]

    def remember(self, given: Input) -> Input:
        """Note an input for later runs, and return it as noted.

        It keeps its subject until another is given. An absolute name never replaces a relative one.
        """
        path, name, subject = (
            printable(str(Path(given.path).absolute())),
            given.name or printable(given.path),
            given.subject,
        )
        if row := self._ledger.execute("SELECT subject, name FROM inputs WHERE path = ?", [path]).fetchone():
            subject = subject or row[0]
            name = row[1] if Path(name).is_absolute() else name
        noted = Input(path, subject, given.paper, name)
        self._ledger.execute("INSERT OR REPLACE INTO inputs VALUES (?, ?, ?, ?)", astuple(noted))
        return noted

    def move_inputs(self, located: Callable[[str], str]) -> None:
        """Let the inputs follow a project that was moved. One whose new path is an input already stays as it is."""
        query = "UPDATE OR IGNORE inputs SET path = ?, subject = ?, paper = ?, name = ? WHERE path = ?"
        self._ledger.executemany(query, [(*astuple(given.moved(located)), given.path) for given in self.inputs()])

    def drop_inputs(self, inputs: Iterable[Input]) -> None:
        self._ledger.executemany("DELETE FROM inputs WHERE path = ?", [(given.path,) for given in inputs])

    # What is forgotten

    def forgotten(self) -> set[str]:
        return set(self._ledger.column("SELECT name FROM forgotten"))

    def leave_out(self, name: str, given: str = "") -> None:
        """Have later runs pass over a path or an address. `given` is the URL by which the user named an address."""
        self._ledger.execute("INSERT OR REPLACE INTO forgotten VALUES (?, ?)", [name, given or name])

    def let_in(self, name: str) -> bool:
        """Take back `leave_out`, and tell whether there was anything to take back."""
        query = "DELETE FROM forgotten WHERE given = ?1 OR given IN (SELECT given FROM forgotten WHERE name = ?1)"
        return bool(self._ledger.execute(query, [name]).rowcount)

    # Files

    def at(self, path: str) -> File | None:
        row = self._ledger.execute("SELECT * FROM files WHERE path = ?", [path]).fetchone()
        return File(*row) if row else None

    def numbered(self, number: int) -> File:
        return File(*self._ledger.execute("SELECT * FROM files WHERE id = ?", [number]).fetchone())

    def under(self, path: str) -> list[File]:
        """Return the file at a path, or those below it."""
        rows = self._ledger.execute("SELECT * FROM files WHERE path BETWEEN ?1 AND ?1 || char(1114111)", [path])
        return [File(*row) for row in rows if PurePath(row[1]).is_relative_to(path)]

    def missing(self) -> list[File]:
        return [File(*row) for row in self._ledger.execute("SELECT * FROM files WHERE missing")]

    def look_for_missing(self) -> None:
        rows = self._ledger.execute("SELECT id, path, missing FROM files")
        changed = [(number,) for number, path, missing in rows if missing == _exists(path)]
        self._ledger.executemany("UPDATE files SET missing = NOT missing WHERE id = ?", changed)

    def missing_like(self, path: str, content: str) -> File | None:
        """Return the missing file with a content; among several, the one whose path ends most like a new one."""
        query = "SELECT * FROM files WHERE missing AND content = ? AND content != '' ORDER BY id LIMIT ?"
        lost = [File(*row) for row in self._ledger.execute(query, [content, _MOST_COPIES])]
        return max(lost, key=lambda file: _shared_ending(file.path, path), default=None)

    def named(self, name: str) -> list[File]:
        return [File(*row) for row in self._ledger.execute("SELECT * FROM files WHERE name = ?", [name])]

    def move(self, file: File, path: str) -> None:
        self._ledger.execute("UPDATE files SET path = ?, missing = 0 WHERE id = ?", [path, file.id])

    def note(self, path: str, name: str, subject: str, content: str) -> File:
        """Record a file that is about to be read. It has no stamp until that is done."""
        self._ledger.execute("INSERT OR IGNORE INTO files (path) VALUES (?)", [path])
        self._ledger.execute(
            "UPDATE files SET name = ?, subject = ?, content = ?, stamp = '', missing = 0 WHERE path = ?",
            [name, subject, content, path],
        )
        return self.numbered(self._ledger.value("SELECT id FROM files WHERE path = ?", path))


def kb_digests(ledger: Ledger, files: Iterable[Path], keep: bool) -> list[str]:
    """Return the digests of a KB's files. With `keep`, a file is not read again until it has been written."""
    known = dict(ledger.execute("SELECT stamp, content FROM digests"))
    stamps = {digest(file.resolve(), stamp_of(file)): file for file in files}
    digests = {stamp: known.get(stamp) or content_of(file) for stamp, file in stamps.items()}
    if keep and digests != known:
        ledger.execute("DELETE FROM digests")
        ledger.executemany("INSERT INTO digests VALUES (?, ?)", digests.items())
    return list(digests.values())


def _exists(path: str) -> bool:
    """Look for a file, also for one whose name `printable` has escaped."""
    if Path(path).exists():
        return True
    if "\\x" not in path:
        return False
    raw = re.sub(rb"\\x([89a-f][0-9a-f])", lambda escape: bytes.fromhex(escape[1].decode()), path.encode())
    return Path(os.fsdecode(raw)).exists()


def _shared_ending(a: str, b: str) -> int:
    """Count the parts in which two paths agree, from the end."""
    return sum(map(str.__eq__, reversed(PurePath(a).parts), reversed(PurePath(b).parts)))
