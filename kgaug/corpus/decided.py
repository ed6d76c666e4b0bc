"""What the survey decided, kept in the corpus model where it still holds, so that extraction need not decide it again.

Besides its table, a structure depends only on which of the table's names the library has. Besides a column's names,
their class depends only on the KB.
"""

import sqlite3
from collections.abc import Iterable, Mapping, Set

import msgspec

from kgaug.identity import number_of_bytes
from kgaug.interpret import EntityClass, Reading
from kgaug.interpret.recall import Recall
from kgaug.structure import Structure
from kgaug.tables import Table
from kgaug.words import Language

SCHEMA = """
CREATE TEMP TABLE surveyed_structures (key INTEGER PRIMARY KEY, structure BLOB, lacked BLOB);
CREATE TABLE structures (key INTEGER PRIMARY KEY, structure BLOB);
CREATE TABLE classes (key INTEGER PRIMARY KEY, class TEXT);
"""


class DecidedStructure(msgspec.Struct, frozen=True):
    key: int
    structure: Structure
    lacked: frozenset[str]  # the names that were sought in the library, and were not there


class StoredRecall(Recall):
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def structure(self, table: Table, language: Language) -> Structure | None:
        row = self._db.execute("SELECT structure FROM structures WHERE key = ?", [_key(table, language)]).fetchone()
        return msgspec.msgpack.decode(row[0], type=Structure) if row else None

    def entity_class(self, key: int) -> EntityClass | None:
        row = self._db.execute("SELECT class FROM classes WHERE key = ?", [key]).fetchone()
        return row[0] if row else None


def structures_of(readings: Iterable[Reading], language: Language) -> tuple[DecidedStructure, ...]:
    """Return the structures that took a scorer."""
    scored = (reading for reading in readings if reading.structure.probability < 1)
    return tuple(
        DecidedStructure(_key(reading.table, language), reading.structure, reading.lacked) for reading in scored
    )


def note(db: sqlite3.Connection, structures: Iterable[DecidedStructure], classes: Mapping[int, EntityClass]) -> None:
    encode = msgspec.msgpack.encode
    rows = [(decided.key, encode(decided.structure), encode(decided.lacked)) for decided in structures]
    db.executemany("INSERT OR IGNORE INTO surveyed_structures VALUES (?, ?, ?)", rows)
    db.executemany("INSERT OR IGNORE INTO classes VALUES (?, ?)", classes.items())


def keep_unaffected(db: sqlite3.Connection, gained: Set[str]) -> None:
    """Keep the structures that none of the names which the library has gained bears on."""
    for key, structure, lacked in db.execute("SELECT key, structure, lacked FROM surveyed_structures"):
        if gained.isdisjoint(msgspec.msgpack.decode(lacked)):
            db.execute("INSERT INTO structures VALUES (?, ?)", [key, structure])


def forget_classes(db: sqlite3.Connection) -> None:
    """Another release of the KB may put the same names in another class."""
    db.execute("DELETE FROM classes")


def _key(table: Table, language: Language) -> int:
    return number_of_bytes(msgspec.msgpack.encode((table, language.code)))
