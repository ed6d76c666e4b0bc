"""A checksum of each subject's lines, taken while a KB is loaded, so that two releases are quickly compared."""

import sqlite3
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache
from itertools import islice
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, parse

_FILE = "checksums.sqlite"
_BUCKETS = 64  # of subjects, of which one is compared at a time
_SUMS_A_ROW = 2_000
_MODULUS = 2**40
_BLANK = b"_:"  # stands for all blank nodes, which cannot be followed from one store to another


@contextmanager
def summing_subjects(folder: Path) -> Iterator[Callable[[bytes], None]]:
    """Give a function that notes the subjects in a chunk of N-Triples. One subject may get several sums."""
    buckets: list[list[bytes]] = [[] for _ in range(_BUCKETS)]
    # The store may ask for the chunks on another thread.
    with closing(sqlite3.connect(folder / _FILE, check_same_thread=False)) as db, db:
        db.executescript("""
            PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            CREATE TABLE sums (bucket INTEGER, lines BLOB); CREATE INDEX sums_by_bucket ON sums (bucket);
        """)

        def write(fewest: int) -> None:
            for number, lines in enumerate(buckets):
                if len(lines) >= fewest:
                    db.execute("INSERT INTO sums VALUES (?, ?)", [number, zlib.compress(b"\n".join(lines), 1)])
                    lines.clear()

        def note(chunk: bytes) -> None:
            for start, total in _sums_by_start(chunk).items():
                if subject := _subject_of(start):
                    buckets[zlib.crc32(subject) % _BUCKETS].append(b"%d %s" % (total % _MODULUS, subject))
            write(_SUMS_A_ROW)

        yield note
        write(1)


def has_checksums(folder: Path) -> bool:
    return (folder / _FILE).is_file()


def changed_subjects(old: Path, new: Path, most: int) -> set[NamedNode] | None:
    """Return the subjects whose lines differ between the files of two loaded KBs, in whichever order those come.

    Return None if there are more than `most`, or if one is a blank node.
    """
    subjects = list(islice(_differing(old, new), most + 1))
    if len(subjects) > most or _BLANK in subjects:
        return None
    return {NamedNode(subject.decode()) for subject in subjects}


def lines_about(subjects: Iterable[NamedNode], chunks: Iterable[bytes]) -> bytes:
    """Pick the N-Triples of some subjects."""
    wanted, subject_of = {subject.value.encode() for subject in subjects}, lru_cache(maxsize=16)(_subject_of)
    lines = []
    for chunk in chunks:
        lines += [line for line in chunk.splitlines() if subject_of(line.partition(b">")[0]) in wanted]
    return b"\n".join(lines)


def _differing(old: Path, new: Path) -> Iterator[bytes]:
    for bucket in range(_BUCKETS):
        before, after = _stored_sums(old, bucket), _stored_sums(new, bucket)
        balances: dict[bytes, int] = defaultdict(int)
        for lines, sign in ((before - after, -1), (after - before, 1)):
            for line in lines:
                total, _, subject = line.partition(b" ")
                balances[subject] += sign * int(total)
        yield from (subject for subject, balance in balances.items() if balance % _MODULUS)


def _stored_sums(folder: Path, bucket: int) -> set[bytes]:
    with closing(sqlite3.connect(f"{(folder / _FILE).resolve().as_uri()}?immutable=1", uri=True)) as db:
        rows = db.execute("SELECT lines FROM sums WHERE bucket = ?", [bucket])
        return {line for (lines,) in rows for line in zlib.decompress(lines).splitlines()}


def _sums_by_start(chunk: bytes) -> dict[bytes, int]:
    """Sum up the lines that are alike as far as the end of their first IRI."""
    sums: dict[bytes, int] = defaultdict(int)
    for line in chunk.splitlines():
        checksum = zlib.crc32(line)
        sums[line.partition(b">")[0]] += checksum * checksum  # a CRC is linear, so two edits could cancel out
    return sums


def _subject_of(start: bytes) -> bytes:
    """Return the IRI that a line starts with, however it is spelled. A comment has none."""
    start = start.lstrip()
    if not start.startswith(b"<"):
        return _BLANK if start.startswith(_BLANK) else b""
    if b"\\" not in start:
        return start[1:]
    subject = next(parse(start + b"> <urn:p> <urn:o> .", RdfFormat.N_TRIPLES)).subject
    assert isinstance(subject, NamedNode)
    return subject.value.encode()
