"""The KB's properties: their names, and what their use shows."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import islice

from pyoxigraph import Literal, NamedNode, Store

from kgaug.kb.census import Census, Usage
from kgaug.kb.ontology import Ontology
from kgaug.kb.terms import XSD, spaced, title_of, values_of
from kgaug.values import Text, fold, is_property_name, is_time, same, synonyms

_SAMPLE = 60
_ENOUGH = 15
_RANGE = NamedNode("http://www.w3.org/2000/01/rdf-schema#range")


class Properties:
    def __init__(self, store: Store, census: Census) -> None:
        self._store, self._census = store, census
        self.ontology = Ontology(store, census)
        self.named = lru_cache(maxsize=2**14)(self._named)
        self.usage = lru_cache(maxsize=2**14)(self._usage)
        self.of_concept = lru_cache(maxsize=2**12)(self._of_concept)
        self.of_domain = lru_cache(maxsize=2**12)(self.ontology.declared_for)

    def label(self, iri: str) -> str:
        found = self._census.properties.get(iri)
        return found.labels[0] if found else spaced(title_of(iri))

    def uses(self, iri: str) -> int:
        found = self._census.properties.get(iri)
        return found.uses if found else 0

    def _named(self, name: str) -> list[str]:
        """Return the properties with a name, then those with its synonyms, the most used first."""
        own, *others = (self.by_key.get(key, []) for key in synonyms(name))
        return own + sorted((iri for found in others for iri in found), key=lambda iri: (-self.uses(iri), iri))

    @cached_property
    def by_key(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for iri, each in self._census.properties.items():
            names = (label.partition(" (")[0] for label in each.labels)  # DBpedia adds units: `height (cm)`
            for key in dict.fromkeys(fold(name) for name in names if is_property_name(name)):
                found.setdefault(key, []).append(iri)
        by_alias: dict[str, list[str]] = {}
        for iri, each in self._census.properties.items():
            for key in {fold(alias) for alias in each.aliases if is_property_name(alias)}:
                by_alias.setdefault(key, []).append(iri)
        # An alias gives way to a label, and one that several properties share says nothing.
        return found | {key: iris for key, iris in sorted(by_alias.items()) if key not in found and len(iris) == 1}

    def _usage(self, iri: str) -> Usage:
        if known := self._census.usages.get(iri):
            return known
        node = NamedNode(iri)
        quads = list(islice(self._store.quads_for_pattern(None, node, None), _SAMPLE))
        if not quads:
            declared = self.ontology.range(iri)
            if declared and declared.takes_entities and self._census.profile.discover:
                return Usage("entity", False)
            ranges = (quad.object for quad in self._store.quads_for_pattern(node, _RANGE, None))
            return _declared(next((each.value for each in ranges if isinstance(each, NamedNode)), ""))
        holds = Counter(_holds(quad.object) for quad in quads).most_common(1)
        typed = Counter(quad.object.datatype.value for quad in quads if isinstance(quad.object, Literal))
        subjects = dict.fromkeys(quad.subject for quad in quads)
        several = sum(
            _several([quad.object for quad in self._store.quads_for_pattern(each, node, None)]) for each in subjects
        )
        single = self.ontology.is_functional(iri) or (len(subjects) >= _ENOUGH and several <= 0.08 * len(subjects))
        return Usage(holds[0][0] if holds else "", single, typed.most_common(1)[0][0] if typed else "")

    def _of_concept(self, concept: str) -> dict[str, float]:
        """Return the share of a concept's instances that have each property, by a sample."""
        types = (NamedNode(iri) for iri in self._census.profile.types)
        typed = (quad for each in types for quad in self._store.quads_for_pattern(None, each, NamedNode(concept)))
        instances = [quad.subject for quad in islice(typed, _SAMPLE)]
        found = (
            {quad.predicate.value for quad in self._store.quads_for_pattern(each, None, None)} for each in instances
        )
        counts = Counter(iri for predicates in found for iri in predicates if iri in self._census.properties)
        return {iri: count / len(instances) for iri, count in sorted(counts.items())}


def _declared(range_iri: str) -> Usage:
    """Describe a property that has no values yet, by its declared range."""
    if not range_iri.startswith(XSD):
        return Usage("entity" if range_iri and not re.search("datatype|Literal|langString", range_iri) else "", False)
    name = range_iri.removeprefix(XSD).lower()
    if "integer" in name or name in ("double", "float", "decimal"):
        return Usage("number", False, XSD + ("integer" if "integer" in name else name))
    return Usage("time" if name.startswith(("date", "gyear")) else "text", False, range_iri)


def _holds(term: object) -> str:
    if not isinstance(term, Literal):
        return "entity"
    value = (values_of(term) or [Text("")])[-1]
    return "text" if isinstance(value, Text) else "time" if is_time(value) else "number"


def _several(terms: list[object]) -> bool:
    """Tell whether the terms say more than one thing. Two spellings of one value do not."""
    values = [
        (values_of(term)[1:] or values_of(term)) if isinstance(term, Literal) else [Text(str(term))] for term in terms
    ]
    flat = [value for found in values for value in found]
    return any(not same(flat[0], value) for value in flat[1:])
