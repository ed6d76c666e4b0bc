"""The corpus model as it is stored: one SQLite file that never changes."""

import sqlite3
from functools import lru_cache
from pathlib import Path

import msgspec

from kgaug.corpus.decided import StoredRecall
from kgaug.corpus.entities import Node, known_entity, linked_entity, shared_entity
from kgaug.corpus.joins import Identity
from kgaug.corpus.vocabulary import Vocabulary
from kgaug.interpret import EntityClass, Knowledge, Reading, Siblings
from kgaug.interpret.kb_classes import are_compatible
from kgaug.interpret.patterns import Patterns
from kgaug.interpret.pins import UserPin
from kgaug.interpret.recall import NOTHING_RECALLED
from kgaug.kb import KnowledgeBase
from kgaug.match import MatchContext, Method
from kgaug.match.candidates import linked_entity as entity_at
from kgaug.match.clusters import Cluster, Clusters
from kgaug.models.chooser import SHIPPED, Chooser
from kgaug.models.precedents import Precedents
from kgaug.sources import Subject, Target
from kgaug.tables import Library
from kgaug.values import fold


class CorpusSummary(msgspec.Struct, frozen=True):
    """The parts of the model that are small enough to hold in memory."""

    method: Method = "default"
    names: tuple[str, ...] = ()  # what the schema library gained
    clusters: tuple[Cluster, ...] = ()
    overrides: dict[str, str] = {}  # the user's property for a header's match key
    pins: tuple[UserPin, ...] = ()
    patterns: Patterns = {}  # the user's
    signatures: dict[str, Siblings] = {}
    precedents: dict[str, Precedents] = {}  # what corrections have taught of each decision


class Corpus:
    """Without a file, it knows only what the KB does."""

    def __init__(self, kb: KnowledgeBase, path: Path | None = None, chooser: Chooser = SHIPPED) -> None:
        self.kb = kb
        self._db = _opened(path) if path else None
        stored = self._get("SELECT summary FROM summary")
        self.summary = msgspec.msgpack.decode(stored, type=CorpusSummary) if stored else CorpusSummary()
        chooser = chooser.following(self.summary.precedents)
        library = Library((*kb.properties.by_key, *self.summary.names))
        recall = StoredRecall(self._db) if self._db and chooser.has_shipped_scorers else NOTHING_RECALLED
        self.knowledge = Knowledge(
            kb,
            library,
            siblings=self.summary.signatures,
            patterns=self.summary.patterns,
            chooser=chooser,
            recall=recall,
        )
        self.vocabulary = Vocabulary(kb, self.knowledge, self.summary.overrides)
        self.clusters = Clusters(self.summary.clusters)
        self.entity_of = lru_cache(maxsize=2**14)(self._entity_of)

    def context(self, subject: Subject, entity: Node | None, reading: Reading) -> MatchContext:
        """Gather what the matcher may know of a table from outside it."""
        text = " ".join((subject.title, *reading.table.headings, reading.table.caption, *reading.titles))
        iri = entity.iri if entity and not entity.new else ""
        return MatchContext(iri, subject.name, text, self._resolve, overrides=self.summary.overrides)

    def joined_entity(self, page: str, name: str, entity_class: EntityClass) -> Node | None:
        """Return the entity that a name on a page shares with other pages, if there is one of its class."""
        stored = self._get("SELECT identity FROM joins WHERE page = ? AND name = ?", page, fold(name))
        identity = msgspec.msgpack.decode(stored, type=Identity) if stored else None
        if not identity or not are_compatible(entity_class, identity.entity_class):
            return None
        if not identity.target:
            return identity.entity or shared_entity(name, self.kb.profile, identity.distinction)
        # The editor's link leads where it does on its own page.
        if iri := entity_at(identity.target, self.kb, MatchContext(resolve=self._resolve)):
            return known_entity(iri, self.kb, name)
        return self.entity_of(identity.target) or linked_entity(identity.target, name, self.kb.profile)

    def _entity_of(self, target: Target) -> Node | None:
        """Return the entity of the page that a link points to, if that page is in the corpus."""
        stored = self._get("SELECT entity FROM pages WHERE address = ?", target.key)
        return msgspec.msgpack.decode(stored, type=Node) if stored else None

    def _resolve(self, target: Target) -> str | None:
        entity = self.entity_of(target)
        return entity.iri if entity and not entity.new else None

    def _get(self, query: str, *values: str | int) -> bytes | None:
        row = self._db.execute(query, values).fetchone() if self._db else None
        return row[0] if row else None


def _opened(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True, check_same_thread=False)
