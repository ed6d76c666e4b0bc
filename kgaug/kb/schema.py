"""The KB's properties: their names, and what their use shows."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import islice

from pyoxigraph import Literal, NamedNode, Quad, Store

from kgaug.kb.census import Census, Usage
from kgaug.kb.ontology import Ontology
from kgaug.kb.terms import XSD, spaced, title_of, values_of
from kgaug.values import Text, Value, fold, is_property_name, is_time, same, synonyms

_SAMPLE = 60  # triples of a property
_FEWEST_SUBJECTS = 15  # that show a property to be single-valued
_UNTIDY = 0.08  # the share of its subjects that may still have several values
_RANGE = NamedNode("http://www.w3.org/2000/01/rdf-schema#range")


class Properties:
    def __init__(self, store: Store, census: Census) -> None:
        self._store, self._census = store, census
        self.ontology = Ontology(store, census)
        self.named = lru_cache(maxsize=2**14)(self._named)
        self.usage = lru_cache(maxsize=2**14)(self._usage)
        self.of_domain = lru_cache(maxsize=2**12)(self.ontology.declared_for)

    def close(self) -> None:
        """Let go of the store, which the caches would hold in a cycle. Windows renames no folder with an open file."""
        self.ontology.close()
        del self._store

    def label(self, iri: str) -> str:
        counted = self._census.properties.get(iri)
        return counted.labels[0] if counted else spaced(title_of(iri))

    def uses(self, iri: str) -> int:
        counted = self._census.properties.get(iri)
        return counted.uses if counted else 0

    def _named(self, name: str) -> list[str]:
        """Return the properties with a name, then those with its synonyms, the most used first."""
        own, *of_synonyms = (self.by_key.get(key, []) for key in synonyms(name))
        others = [iri for iris in of_synonyms for iri in iris]
        return own + sorted(others, key=lambda iri: (-self.uses(iri), iri))

    @cached_property
    def by_key(self) -> dict[str, list[str]]:
        """The properties under the match key of each name."""
        by_name: dict[str, list[str]] = {}
        by_alias: dict[str, list[str]] = {}
        for iri, counted in self._census.properties.items():
            names = (label.partition(" (")[0] for label in counted.labels)  # DBpedia adds units: `height (cm)`
            for key in dict.fromkeys(fold(name) for name in names if is_property_name(name)):
                by_name.setdefault(key, []).append(iri)
            for key in {fold(alias) for alias in counted.aliases if is_property_name(alias)}:
                by_alias.setdefault(key, []).append(iri)
        # An alias gives way to a label, and one that several properties share says nothing.
        for key, iris in sorted(by_alias.items()):
            if len(iris) == 1:
                by_name.setdefault(key, iris)
        return by_name

    def _usage(self, iri: str) -> Usage:
        if surveyed := self._census.usages.get(iri):
            return surveyed
        sample = list(islice(self._store.quads_for_pattern(None, NamedNode(iri), None), _SAMPLE))
        if not sample:
            return self._declared_usage(iri)
        sorts = Counter(_sort_of(quad.object) for quad in sample)
        datatypes = Counter(quad.object.datatype.value for quad in sample if isinstance(quad.object, Literal))
        is_single = self.ontology.is_functional(iri) or self._is_single_valued(sample)
        return Usage(_commonest(sorts), is_single, _commonest(datatypes))

    def _is_single_valued(self, sample: Sequence[Quad]) -> bool:
        subjects = dict.fromkeys(quad.subject for quad in sample)
        if len(subjects) < _FEWEST_SUBJECTS:
            return False
        # A sample that is not full holds all of the property's triples.
        quads = sample
        if len(sample) == _SAMPLE:
            predicate = sample[0].predicate
            quads = [quad for subject in subjects for quad in self._store.quads_for_pattern(subject, predicate, None)]
        terms_by_subject: dict[object, list[object]] = {}
        for quad in quads:
            terms_by_subject.setdefault(quad.subject, []).append(quad.object)
        return sum(map(_are_several, terms_by_subject.values())) <= _UNTIDY * len(subjects)

    def _declared_usage(self, iri: str) -> Usage:
        """Describe a property that has no values yet, by its declared range."""
        declared = self.ontology.range(iri)
        if declared and declared.takes_entities and self._census.profile.discover:
            return Usage("entity", False)
        ranges = (quad.object for quad in self._store.quads_for_pattern(NamedNode(iri), _RANGE, None))
        return _usage_of_range(next((term.value for term in ranges if isinstance(term, NamedNode)), ""))


def _usage_of_range(range_iri: str) -> Usage:
    if not range_iri.startswith(XSD):
        is_concept = range_iri and not re.search("datatype|Literal|langString", range_iri)
        return Usage("entity" if is_concept else "", False)
    name = range_iri.removeprefix(XSD).lower()
    if "integer" in name:
        return Usage("number", False, XSD + "integer")
    if name in ("double", "float", "decimal"):
        return Usage("number", False, XSD + name)
    return Usage("time" if name.startswith(("date", "gyear")) else "text", False, range_iri)


def _commonest(counts: Counter[str]) -> str:
    return max(counts, key=counts.__getitem__, default="")


def _sort_of(term: object) -> str:
    if not isinstance(term, Literal):
        return "entity"
    values = values_of(term)
    if not values or isinstance(values[-1], Text):
        return "text"
    return "time" if is_time(values[-1]) else "number"


def _are_several(terms: list[object]) -> bool:
    """Tell whether the terms say more than one thing. Two spellings of one value do not."""
    values = [value for term in terms for value in _members(term)]
    return any(not same(values[0], value) for value in values[1:])


def _members(term: object) -> list[Value]:
    """Return the values that a term lists, without the list as a whole."""
    if not isinstance(term, Literal):
        return [Text(str(term))]
    whole_and_members = values_of(term)
    return whole_and_members[1:] or whole_and_members
