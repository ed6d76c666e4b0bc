"""A copy of a corpus model in which some pages are about other entities, since the KB has gained or lost those."""

import shutil
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec.msgpack import decode, encode

from kgaug.corpus.decided import forget_classes
from kgaug.corpus.entities import Node
from kgaug.corpus.joins import Identity


def relink(model: Path, entities: Iterable[tuple[str, Node | None]], copy: Path) -> set[str]:
    """Write the copy, given the entity that some pages now have. Return the IRIs that have been replaced in it."""
    shutil.copyfile(model, copy)
    with closing(sqlite3.connect(copy)) as db, db:
        db.execute("PRAGMA journal_mode = OFF")
        forget_classes(db)
        replacements: dict[Node, Node] = {}
        for page, entity in entities:
            row = db.execute("SELECT entity, addresses FROM subjects WHERE page = ?", [page]).fetchone()
            if row and entity and (old := decode(row[0], type=Node)) != entity:
                replacements[old] = entity
                db.execute("UPDATE subjects SET entity = ? WHERE page = ?", [encode(entity), page])
                rows = [(encode(entity), address) for address in decode(row[1])]
                db.executemany("UPDATE pages SET entity = ? WHERE address = ? AND entity NOT NULL", rows)
        if replacements:
            _rejoin(db, replacements)
    return {old.iri for old in replacements}


def _rejoin(db: sqlite3.Connection, replacements: dict[Node, Node]) -> None:
    """Let the mentions that were joined to a page follow its entity. One that another page still has stays."""
    packed = {encode(old): new for old, new in replacements.items()}
    for (entity,) in db.execute("SELECT entity FROM subjects"):
        packed.pop(entity, None)
    moved = []
    for page, name, stored in db.execute("SELECT page, name, identity FROM joins"):
        identity = decode(stored, type=Identity)
        if replacement := packed.get(encode(identity.entity)):
            moved.append((encode(msgspec.structs.replace(identity, entity=replacement)), page, name))
    db.executemany("UPDATE joins SET identity = ? WHERE page = ? AND name = ?", moved)
