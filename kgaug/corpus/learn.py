"""Survey each page alone, then learn from the surveys as they stream past."""

import heapq
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kgaug.corpus import decided, joins
from kgaug.corpus.entities import Node
from kgaug.corpus.mentions import mentions_of
from kgaug.corpus.model import Corpus, CorpusSummary
from kgaug.corpus.pages import PageView, view
from kgaug.corpus.signatures import TableSurvey, learn_signatures, survey_table
from kgaug.identity import digest
from kgaug.interpret import EntityClass, Reading
from kgaug.match import Method
from kgaug.match.clusters import TableSample, learn_clusters, sample
from kgaug.sources import Subject, Target
from kgaug.tables import Article, Frame
from kgaug.tables.library import Schema, grow, names_of

_SAMPLED_PAGES = 10_000  # enough for the library and the clusters, whatever the size of the corpus


class Survey(msgspec.Struct, frozen=True):
    key: str
    addresses: tuple[str, ...]  # under which other pages link to it
    entity: Node | None
    schemas: tuple[Schema, ...]
    samples: tuple[TableSample, ...]
    tables: tuple[TableSurvey, ...] = ()
    mentions: joins.PackedMentions = joins.NO_MENTIONS
    structures: tuple[decided.DecidedStructure, ...] = ()
    classes: dict[int, EntityClass] = {}


def survey(key: str, article: Article, corpus: Corpus, method: Method) -> Survey:
    return survey_of(view(key, article, corpus.knowledge), corpus, method)


def survey_of(page: PageView, corpus: Corpus, method: Method) -> Survey:
    readings = [reading for reading in page.readings if reading.kind != "layout" and reading.table.role != "infobox"]
    samples = tuple(sample(frame, corpus.kb) for frame in _keyed_frames(readings)) if "+m" in method else ()
    tables = tuple(filter(None, (survey_table(page.key, reading) for reading in readings)))
    mentions, classes = mentions_of(page, corpus.knowledge)
    schemas = tuple(map(_schema, readings))
    surveyed = Survey(page.key, _addresses(page.subject), page.entity, schemas, samples, tables, joins.packed(mentions))
    if not corpus.knowledge.chooser.has_shipped_scorers:
        return surveyed
    return replace(surveyed, structures=decided.structures_of(page.readings, page.info.language), classes=classes)


def learn(surveys: Iterable[Survey], corpus: Corpus, summary: CorpusSummary, path: Path) -> None:
    """Write a corpus model to a new file. `summary` holds the user's settings for it."""
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE pages (address TEXT PRIMARY KEY, entity BLOB) WITHOUT ROWID;
            CREATE TABLE subjects (page TEXT PRIMARY KEY, entity BLOB, addresses BLOB) WITHOUT ROWID;
            CREATE TABLE summary (summary BLOB);
        """)
        db.executescript(joins.SCHEMA + decided.SCHEMA)
        noted = (_note(db, page) for page in surveys)
        with_tables = (page for page in noted if page.schemas)
        sampled = heapq.nsmallest(_SAMPLED_PAGES, with_tables, key=lambda page: digest(page.key))
        joins.join(db)
        names = grow(corpus.knowledge.library, [schema for page in sampled for schema in page.schemas])
        decided.keep_unaffected(db, names)
        clusters = learn_clusters((table for page in sampled for table in page.samples), corpus.kb, summary.method)
        signatures = learn_signatures(table for page in sampled for table in page.tables)
        summary = replace(summary, names=tuple(sorted(names)), clusters=tuple(clusters), signatures=signatures)
        db.execute("INSERT INTO summary VALUES (?)", [msgspec.msgpack.encode(summary)])


def _keyed_frames(readings: Iterable[Reading]) -> Iterator[Frame]:
    for reading in readings:
        if reading.kind == "relational":
            yield from (frame for frame in reading.frames if frame.key is not None)


def _schema(reading: Reading) -> Schema:
    """Offer the library only the names that the table's reading takes for properties."""
    if reading.kind == "key-value":
        return Schema((), names_of(record.cells[0].text for frame in reading.frames for record in frame.records))
    headers = reading.frames[0].headers if reading.kind == "relational" and reading.frames else ()
    return Schema(names_of(header.text for header in headers), ())


def _addresses(subject: Subject) -> tuple[str, ...]:
    """A page with no sense is also reached by its bare title."""
    if not subject.target:
        return ()
    if subject.sense:
        return (subject.target.key,)
    return subject.target.key, Target(subject.target.site, subject.name).key


def _note(db: sqlite3.Connection, page: Survey) -> Survey:
    # An address that two entities claim leads to neither.
    db.executemany(
        "INSERT INTO pages VALUES (?, ?) ON CONFLICT DO UPDATE SET entity = NULL WHERE entity IS NOT excluded.entity",
        [(address, msgspec.msgpack.encode(page.entity)) for address in page.addresses if page.entity],
    )
    if page.entity:
        row = page.key, msgspec.msgpack.encode(page.entity), msgspec.msgpack.encode(page.addresses)
        db.execute("INSERT OR REPLACE INTO subjects VALUES (?, ?, ?)", row)
    joins.note(db, page.key, page.mentions)
    decided.note(db, page.structures, page.classes)
    return replace(page, mentions=joins.NO_MENTIONS, structures=(), classes={})  # thousands of surveys stay in memory
