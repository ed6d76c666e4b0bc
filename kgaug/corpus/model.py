"""The corpus model as it is stored: one SQLite file that never changes."""

import sqlite3
from functools import lru_cache
from pathlib import Path

import msgspec

from kgaug.corpus.entities import Node
from kgaug.corpus.vocabulary import Vocabulary
from kgaug.interpret import Knowledge, Reading, Siblings
from kgaug.interpret.patterns import Patterns
from kgaug.interpret.pins import UserPin
from kgaug.kb import KnowledgeBase
from kgaug.match import Context, Method
from kgaug.match.clusters import Cluster, Clusters
from kgaug.models.chooser import SHIPPED, Chooser
from kgaug.sources import Subject, Target
from kgaug.tables import Library
from kgaug.values import fold


class Lessons(msgspec.Struct, frozen=True):
    """The parts of the model that are small enough to hold in memory."""

    method: Method = "default"
    names: tuple[str, ...] = ()  # what the schema library gained
    clusters: tuple[Cluster, ...] = ()
    overrides: dict[str, str] = {}  # the user's property for a header's match key
    pins: tuple[UserPin, ...] = ()
    patterns: Patterns = {}  # the user's
    signatures: dict[str, Siblings] = {}


class Corpus:
    """Without a file, it knows only what the KB does."""

    def __init__(self, kb: KnowledgeBase, path: Path | None = None, chooser: Chooser = SHIPPED) -> None:
        self.kb = kb
        self._db = (
            sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False)
            if path
            else None
        )
        stored = self._get("SELECT lessons FROM lessons")
        self.lessons = msgspec.msgpack.decode(stored, type=Lessons) if stored else Lessons()
        library = Library((*kb.properties.by_key, *self.lessons.names))
        self.knowledge = Knowledge(
            kb, library, siblings=self.lessons.signatures, patterns=self.lessons.patterns, chooser=chooser
        )
        self.vocabulary = Vocabulary(kb, self.knowledge, self.lessons.overrides)
        self.clusters = Clusters(self.lessons.clusters)
        self.entity_of = lru_cache(maxsize=2**14)(self._entity_of)

    def context(self, subject: Subject, entity: Node | None, reading: Reading) -> Context:
        """Gather what the matcher may know of a table from outside it."""
        text = " ".join((subject.title, *reading.table.headings, reading.table.caption, *reading.titles))
        iri = entity.iri if entity and not entity.new else ""
        return Context(iri, subject.name, text, self._resolve, overrides=self.lessons.overrides)

    def home_of(self, page: str, name: str) -> tuple[str, str] | None:
        """Return the key and the title of another page whose new entity of this name is the same."""
        query = "SELECT home, title FROM joins WHERE page = ? AND name = ?"
        return self._db.execute(query, [page, fold(name)]).fetchone() if self._db else None

    def _entity_of(self, target: Target) -> Node | None:
        """Return the entity of the page that a link points to, if that page is in the corpus."""
        stored = self._get("SELECT entity FROM pages WHERE address = ?", target.key)
        return msgspec.msgpack.decode(stored, type=Node) if stored else None

    def _resolve(self, target: Target) -> str | None:
        entity = self.entity_of(target)
        return entity.iri if entity and not entity.new else None

    def _get(self, query: str, *values: str) -> bytes | None:
        row = self._db.execute(query, values).fetchone() if self._db else None
        return row[0] if row else None
