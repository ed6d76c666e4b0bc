"""What the KB says of one IRI, and how often it points to it.

The store spreads a subject's triples over its dictionary of terms, so that each term costs a block read. A load
therefore also writes each subject's triples side by side, as one row of SQLite. Both give the same answers.
"""

import re
import shutil
import sqlite3
import threading
import weakref
import zlib
from collections import Counter
from collections.abc import Collection
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from pyoxigraph import Literal, NamedNode, Quad, QuerySolutions, RdfFormat, Store, parse, serialize

from kgaug.identity import number_of_bytes
from kgaug.kb.census import in_use, labels_of, ranked_labels
from kgaug.kb.profile import Profile

FILE = "descriptions.sqlite"
FAMOUS = 64  # triples that point to an entity, beyond which they are not counted

_BATCH = 50_000  # triples
# Raw deflate with a small window and little memory, since setting up larger ones takes longer than a row does.
_WINDOW, _MEMORY = -11, 3
_WITHOUT_JOURNAL = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF"  # a KB is built aside
_LINES_OF_A_SUBJECT = re.compile(rb"^(<[^<>]*>) .*\n(?:\1 .*\n)*", re.MULTILINE)
_IRI_AS_OBJECT = re.compile(rb"> (<[^<>\n]*>) \.\n")


class Descriptions:
    """Asks the store itself, as is needed for a KB that has no file of descriptions."""

    def __init__(self, store: Store, profile: Profile) -> None:
        self._store = store
        self._labelling = in_use(store, profile.labels)

    def triples(self, iri: str) -> list[Quad]:
        return list(self._store.quads_for_pattern(NamedNode(iri), None, None))

    def labels(self, iri: str) -> tuple[str, ...]:
        return labels_of(self._store, self._labelling, iri)

    def popularity(self, iri: str) -> int:
        """Count the triples that point to an entity, as far as it takes to call it famous."""
        return _count_pointing(self._store, NamedNode(iri))


class _PackedDescriptions(Descriptions):
    def __init__(self, store: Store, profile: Profile, file: Path) -> None:
        super().__init__(store, profile)
        self._db = sqlite3.connect(f"{file.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False)
        self._lock = threading.Lock()  # the server's threads share one KB
        weakref.finalize(self, self._db.close)
        self._label_starts = tuple(f"{predicate} ".encode() for predicate in self._labelling)

    def triples(self, iri: str) -> list[Quad]:
        subject = _spelled(iri)
        return _parsed(subject, self._lines(subject))

    def labels(self, iri: str) -> tuple[str, ...]:
        subject = _spelled(iri)
        lines = [line for line in self._lines(subject) if line.startswith(self._label_starts)]
        terms = (quad.object for quad in _parsed(subject, lines))
        return ranked_labels([term for term in terms if isinstance(term, Literal)])

    def popularity(self, iri: str) -> int:
        counts = self._select("SELECT count FROM popularity WHERE object = ?", _spelled(iri))
        return min(counts[0], FAMOUS) if counts else 0

    def _lines(self, subject: bytes) -> list[bytes]:
        """Return a subject's triples in the store's order, each without the subject."""
        rows = self._select("SELECT lines FROM descriptions WHERE subject = ? ORDER BY rowid", subject)
        return [line for packed in rows for line in zlib.decompress(packed, _WINDOW).splitlines()]

    def _select(self, query: str, term: bytes) -> list[Any]:
        with self._lock:
            return [row[0] for row in self._db.execute(query, [number_of_bytes(term)])]


def open_descriptions(folder: Path, store: Store, profile: Profile) -> Descriptions:
    if (folder / FILE).is_file():
        return _PackedDescriptions(store, profile, folder / FILE)
    return Descriptions(store, profile)


def write_descriptions(folder: Path, store: Store) -> None:
    """Write the file, in one pass over the store. A subject whose triples span two batches gets two rows."""
    with closing(sqlite3.connect(folder / FILE)) as db, db:
        db.executescript(_WITHOUT_JOURNAL)
        db.executescript("""
            CREATE TABLE descriptions (subject INTEGER, lines BLOB);
            CREATE TABLE popularity (object INTEGER PRIMARY KEY, count INTEGER);
            CREATE TEMP TABLE counts (object INTEGER, count INTEGER);
        """)
        quads = iter(store)
        while batch := serialize(islice(quads, _BATCH), format=RdfFormat.N_QUADS):
            db.executemany("INSERT INTO descriptions VALUES (?, ?)", _rows(batch))
            counts = Counter(_IRI_AS_OBJECT.findall(batch))
            db.executemany(
                "INSERT INTO counts VALUES (?, ?)", [(number_of_bytes(term), count) for term, count in counts.items()]
            )
        db.execute("INSERT INTO popularity SELECT object, SUM(count) FROM counts GROUP BY object")
        db.execute("CREATE INDEX descriptions_by_subject ON descriptions (subject)")


def amend_descriptions(old_folder: Path, folder: Path, store: Store, changed: Collection[Quad]) -> None:
    """Write the file of a store that differs from an older KB's by some `changed` quads, which left or entered it."""
    if not (old_folder / FILE).is_file():
        write_descriptions(folder, store)
        return
    shutil.copyfile(old_folder / FILE, folder / FILE)
    with closing(sqlite3.connect(folder / FILE)) as db, db:
        db.executescript(_WITHOUT_JOURNAL)
        for subject in {quad.subject for quad in changed if isinstance(quad.subject, NamedNode)}:
            db.execute("DELETE FROM descriptions WHERE subject = ?", [number_of_bytes(_spelled(subject.value))])
            lines = serialize(store.quads_for_pattern(subject, None, None), format=RdfFormat.N_QUADS)
            db.executemany("INSERT INTO descriptions VALUES (?, ?)", _rows(lines or b""))
        for target in {quad.object for quad in changed if isinstance(quad.object, NamedNode)}:
            row = number_of_bytes(_spelled(target.value)), _count_pointing(store, target)
            db.execute("REPLACE INTO popularity VALUES (?, ?)", row)


def _count_pointing(store: Store, target: NamedNode) -> int:
    # Nothing is selected, so no term is looked up.
    solutions = store.query(f"SELECT ?nothing {{ ?s ?p {target} }} LIMIT {FAMOUS}")
    assert isinstance(solutions, QuerySolutions)
    return sum(1 for _ in solutions)


def _rows(batch: bytes) -> list[tuple[int, bytes]]:
    rows = []
    for run in _LINES_OF_A_SUBJECT.finditer(batch):
        subject = run[1]
        lines = run[0].removeprefix(subject + b" ").replace(b"\n" + subject + b" ", b"\n")
        packer = zlib.compressobj(1, zlib.DEFLATED, _WINDOW, _MEMORY)
        rows.append((number_of_bytes(subject), packer.compress(lines) + packer.flush()))
    return rows


def _spelled(iri: str) -> bytes:
    return f"<{iri}>".encode()


def _parsed(subject: bytes, lines: list[bytes]) -> list[Quad]:
    text = b"".join([b"%s %s\n" % (subject, line) for line in lines])
    return list(parse(text, RdfFormat.N_TRIPLES, lenient=True))  # the load has validated them
