"""Look-ups in a loaded KB."""

from collections import Counter
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec
from pyoxigraph import NamedNode, Store

from kgaug.kb import wikibase
from kgaug.kb.census import Census
from kgaug.kb.concepts import Concepts
from kgaug.kb.descriptions import open_descriptions
from kgaug.kb.entity import Entity
from kgaug.kb.names import NameIndex
from kgaug.kb.schema import Properties
from kgaug.kb.stated import StatedValues
from kgaug.kb.terms import full_title, title_of, without_sense
from kgaug.values import Text

_MOST_VALUES = 1_000  # of one property of an entity, that the matcher weighs


class KnowledgeBase:
    """The user's KB as it was loaded, without anything that kgaug has added. Any number of processes may open it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.census = read_census(folder)
        self.profile = self.census.profile
        self.store = Store.read_only(str(folder / "store"))
        self._descriptions = open_descriptions(folder, self.store, self.profile)
        self.concepts = Concepts(self.store, self.census)
        self.properties = Properties(self.store, self.census)
        self.ontology = self.properties.ontology
        self.stated = lru_cache(maxsize=2**12)(self._stated)
        self.entity = lru_cache(maxsize=2**15)(self._entity)
        self.label = lru_cache(maxsize=2**16)(self._label)
        self.names_of = lru_cache(maxsize=2**16)(self._names_of)
        self.popularity = lru_cache(maxsize=2**16)(self._descriptions.popularity)

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(self.folder / "names")

    def written(self, subject: str, predicate: str) -> list[str]:
        """Return an entity's values for a property, as a reader would see them."""
        terms = (quad.object for quad in self.store.quads_for_pattern(NamedNode(subject), NamedNode(predicate), None))
        return sorted(
            self.label(term.value) if isinstance(term, NamedNode) else str(getattr(term, "value", term))
            for term in terms
        )

    def _entity(self, iri: str) -> Entity:
        quads = self._descriptions.triples(iri)
        if len(quads) <= _MOST_VALUES:
            return Entity(iri, quads, self.profile, self.names_of)
        counts, kept = Counter[NamedNode](), []
        for quad in quads:
            counts[quad.predicate] += 1
            if counts[quad.predicate] <= _MOST_VALUES:
                kept.append(quad)
        return Entity(iri, kept, self.profile, self.names_of, is_whole=len(kept) == len(quads))

    def _stated(self, subject: str, predicate: str) -> StatedValues:
        """Return all of an entity's values for a property. In a Wikibase, those of a lower rank count too."""
        entity, node = self.entity(subject), NamedNode(subject)
        if predicate not in entity.values or (entity.is_whole and not self.profile.wikibase):
            return StatedValues(entity, predicate)
        quads = list(self.store.quads_for_pattern(node, NamedNode(predicate), None))
        if self.profile.wikibase:
            quads += wikibase.statement_values(self.store, node, predicate)
        return StatedValues(Entity(subject, quads, self.profile, self.names_of), predicate)

    def _label(self, iri: str) -> str:
        return next(iter(self._descriptions.labels(iri)), "") or title_of(iri)

    def _names_of(self, iri: str) -> tuple[Text, ...]:
        """Return an entity's label, and that without its sense."""
        label = self.label(iri)
        return tuple(map(Text, dict.fromkeys((label, without_sense(full_title(iri, label))))))


def read_census(folder: Path) -> Census:
    return msgspec.json.decode((folder / "census.json").read_bytes(), type=Census)
