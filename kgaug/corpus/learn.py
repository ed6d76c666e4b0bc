"""Survey each page alone, then learn from the surveys as they stream past."""

import heapq
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import msgspec

from kgaug.corpus import joins, structures
from kgaug.corpus.entities import Node
from kgaug.corpus.mentions import Mention, mentions_of
from kgaug.corpus.model import Corpus, CorpusSummary
from kgaug.corpus.pages import PageView, view
from kgaug.corpus.signatures import TableSurvey, learn_signatures, survey_table
from kgaug.identity import digest
from kgaug.interpret import Reading
from kgaug.match import Method
from kgaug.match.clusters import Sample, learn_clusters, sample
from kgaug.sources import Subject, Target
from kgaug.tables import Article
from kgaug.tables.library import Schema, grow, names_of

_SAMPLED_PAGES = 10_000  # enough for the library and the clusters, whatever the size of the corpus


class Survey(msgspec.Struct, frozen=True):
    key: str
    addresses: tuple[str, ...]  # under which other pages link to it
    entity: Node | None
    schemas: tuple[Schema, ...]
    samples: tuple[Sample, ...]
    tables: tuple[TableSurvey, ...] = ()
    mentions: tuple[Mention, ...] = ()
    decided: tuple[structures.Decided, ...] = ()


def survey(key: str, article: Article, corpus: Corpus, method: Method) -> Survey:
    return survey_of(view(key, article, corpus.knowledge), corpus, method)


def survey_of(page: PageView, corpus: Corpus, method: Method) -> Survey:
    key = page.key
    known = [each for each in page.readings if each.kind != "layout" and each.table.role != "infobox"]
    frames = [frame for each in known if each.kind == "relational" for frame in each.frames if frame.key is not None]
    samples = tuple(sample(frame, corpus.kb) for frame in frames) if "+m" in method else ()
    schemas = tuple(map(_schema, known))
    tables = tuple(filter(None, (survey_table(key, each) for each in known)))
    mentions = mentions_of(page, corpus.knowledge)
    is_shipped = corpus.knowledge.chooser.has_shipped_scorers
    decided = structures.decided_in(page.readings, page.info.language) if is_shipped else ()
    return Survey(key, _addresses(page.subject), page.entity, schemas, samples, tables, mentions, decided)


def learn(surveys: Iterable[Survey], corpus: Corpus, summary: CorpusSummary, path: Path) -> None:
    """Write a corpus model to a new file. `summary` holds the user's settings for it."""
    with closing(sqlite3.connect(path)) as db, db:
        db.executescript("""
            PRAGMA journal_mode = OFF;
            CREATE TABLE pages (address TEXT PRIMARY KEY, entity BLOB) WITHOUT ROWID;
            CREATE TABLE subjects (page TEXT PRIMARY KEY, entity BLOB, addresses BLOB) WITHOUT ROWID;
            CREATE TABLE summary (summary BLOB);
        """)
        db.executescript(joins.SCHEMA + structures.SCHEMA)
        noted = (_note(db, each) for each in surveys)
        chosen = heapq.nsmallest(
            _SAMPLED_PAGES, (each for each in noted if each.schemas), lambda each: digest(each.key)
        )
        joins.join(db)
        names = grow(corpus.knowledge.library, [schema for each in chosen for schema in each.schemas])
        structures.keep_unaffected(db, names)
        clusters = learn_clusters((found for each in chosen for found in each.samples), corpus.kb, summary.method)
        signatures = learn_signatures(table for each in chosen for table in each.tables)
        learned = {"names": tuple(sorted(names)), "clusters": tuple(clusters), "signatures": signatures}
        summary = msgspec.structs.replace(summary, **learned)
        db.execute("INSERT INTO summary VALUES (?)", [msgspec.msgpack.encode(summary)])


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
    return (subject.target.key, *(() if subject.sense else (Target(subject.target.site, subject.name).key,)))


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
    structures.note(db, page.decided)
    return msgspec.structs.replace(page, mentions=(), decided=())  # thousands of surveys stay in memory
