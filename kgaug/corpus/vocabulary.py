"""The page's words and kgaug's patterns, bound to the properties and concepts of the user's KB."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec.structs import replace
from pyoxigraph import NamedNode

from kgaug.corpus.entities import Node, new_property
from kgaug.interpret import EntityClass, Knowledge
from kgaug.interpret.kb_classes import NAMED_CLASSES
from kgaug.interpret.patterns import REVERSED, Pattern
from kgaug.kb import KnowledgeBase
from kgaug.kb.terms import title_of
from kgaug.match.sssom import link, refusal
from kgaug.values import fold, simplified, synonyms
from kgaug.words import Language, languages, synonym_groups, table

_MOSTLY = 0.6  # of a property's subjects
_HARDLY = 0.1
_DOMAIN = NamedNode("http://www.w3.org/2000/01/rdf-schema#domain")
_SCHEMA_ORG = "https://schema.org/"


class Bound(NamedTuple):
    predicate: Node
    reversed: bool = False  # it runs from the row to the subject


class Vocabulary:
    def __init__(self, kb: KnowledgeBase, knowledge: Knowledge, overrides: Mapping[str, str]) -> None:
        self._kb, self._knowledge, self._overrides = kb, knowledge, overrides
        self.of_header = lru_cache(maxsize=2**14)(self._of_header)
        self.of_wording = lru_cache(maxsize=2**12)(self._of_wording)
        self.of_pattern = lru_cache(maxsize=2**8)(self._of_pattern)
        self.domains = lru_cache(maxsize=2**12)(self._domains)
        self.concept = lru_cache(maxsize=2**8)(self._concept)

    def known(self, iri: str) -> Node:
        """Return the property with an IRI. The user may have given that of a new one."""
        return self._ruled(self._property(iri)) if self._is_new(iri) else self._property(iri)

    def of_names(self, names: tuple[str, ...], language: Language) -> Node:
        """Return the KB's property under one of some names, and else a new one."""
        ordered = _own_language_first(names, language)
        iri = next((iri for name in ordered for iri in self._named(name)), None)
        return self.known(iri) if iri else self._ruled(new_property(ordered[0], self._kb.profile))

    def of_relation(self, name: str) -> Node:
        """Return the property for a relation such as 大弟, which is 弟弟 unless the KB has the very word."""
        node = self.of_header(name)
        usual_name = table("usual_relations").get(name)
        return self.of_header(usual_name) if usual_name and node.new and not node.ruling else node

    def _of_header(self, name: str) -> Node:
        """Return the KB's property for a header or a key, by the name or a synonym. Synonyms share one new property."""
        iri = next(self._named(name), None)
        usual_name = _usual_names().get(fold(name), name)
        node = self.known(iri) if iri else self._ruled(new_property(usual_name, self._kb.profile))
        is_its_spelling = node.new and fold(node.label) in synonyms(name)
        return replace(node, label=simplified(name)) if is_its_spelling else node

    def _of_wording(self, wording: str, language: Language) -> Node:
        """Do the same for a relation, which stays the same without a word such as 主要 or 历任."""
        bare = language.pattern("modifier").sub("", simplified(wording))
        names = (bare, wording) if language.has("past_title", wording) else (wording, bare)
        singular = language.pattern("plural_ending").sub("", bare)
        iri = next((iri for name in (*names, singular) for iri in self._named(name)), None)
        return self.known(iri) if iri else self.of_relation(bare)

    def _of_pattern(self, name: str, language: Language) -> Bound:
        """Take the first of a pattern's names that the KB has for its classes, in the direction that the KB uses."""
        pattern = self._knowledge.patterns[name]
        names = _own_language_first(pattern.properties, language)
        for each in names:
            for iri in self._named(each.removeprefix(REVERSED)):
                is_reversed = self._direction(pattern, iri, listed=each.startswith(REVERSED))
                if is_reversed is not None:
                    return Bound(self.known(iri), is_reversed)
        name = next((each for each in names if not each.startswith(REVERSED)), names[0])
        node = new_property(name.removeprefix(REVERSED), self._kb.profile)
        if not name.startswith(REVERSED):
            node = replace(node, inverse=self._inverse(pattern, language))
        return Bound(self._ruled(node), name.startswith(REVERSED))

    def _inverse(self, pattern: Pattern, language: Language) -> str:
        """Return the new property that a page at the pattern's other end would give."""
        names = [each.removeprefix(REVERSED) for each in pattern.properties if each.startswith(REVERSED)]
        name = next((each for each in names if language.writes(each)), "")
        node = self.of_header(name) if name else None
        # One that the KB has was passed over, since it joins other things there.
        return node.iri if node and node.new and node.ruling != "forbidden" else ""

    def _ruled(self, node: Node) -> Node:
        """Apply the user's mappings to a new property, whether they name its IRI or any of its spellings."""
        target = self._override(self._keys(node))
        if target and target != node.iri:
            node = self._property(target)
        if not node.new:
            return node
        keys = self._keys(node)
        ruling = "approved" if self._override(keys) == node.iri else ""
        if any(refusal(key, node.iri) in self._overrides for key in keys):
            ruling = "forbidden"
        broader = self._override(link(key, "broader") for key in keys)
        inverse = self._override(link(key, "inverse") for key in keys)
        return replace(node, ruling=ruling, concept=broader, inverse=inverse or node.inverse)

    def _keys(self, node: Node) -> tuple[str, ...]:
        return node.iri, *synonyms(node.label)

    def _override(self, keys: Iterable[str]) -> str:
        return next((self._overrides[key] for key in keys if key in self._overrides), "")

    def _property(self, iri: str) -> Node:
        return Node(iri, title_of(iri), new=True) if self._is_new(iri) else Node(iri, self._kb.properties.label(iri))

    def _is_new(self, iri: str) -> bool:
        return iri not in self._kb.census.properties and iri == new_property(title_of(iri), self._kb.profile).iri

    def _concept(self, entity_class: EntityClass, exact: tuple[str, ...] = ()) -> str:
        """Return the KB's concept for a new entity: by one of some `exact` names, and else by its class."""
        classes = self._knowledge.classes
        general = [each.term(entity_class) for each in languages()] if entity_class in NAMED_CLASSES else []
        names = (*exact, *(name for listed in general for name in listed.split("|")))
        for name in names:
            if classes and (concept := classes.concept_named(name)):
                return concept
        return _SCHEMA_ORG + entity_class if general else ""

    def _domains(self, iri: str) -> frozenset[str]:
        """Return the concepts that the KB declares a property for."""
        declared = (quad.object for quad in self._kb.store.quads_for_pattern(NamedNode(iri), _DOMAIN, None))
        return frozenset(each.value for each in declared if isinstance(each, NamedNode) and "/owl#" not in each.value)

    def _named(self, name: str) -> Iterator[str]:
        key = fold(name)
        if self._overrides.get(key) == "":  # the user has found no term for it in the KB
            return
        if key in self._overrides:
            yield self._overrides[key]
        yield from (iri for iri in self._kb.properties.named(name) if refusal(key, iri) not in self._overrides)

    def _direction(self, pattern: Pattern, iri: str, listed: bool) -> bool | None:
        """Tell whether the KB's property runs from the row. None means that it joins other things altogether."""
        subjects = self._knowledge.classes.of_subjects(iri) if self._knowledge.classes else {}
        start, other = (pattern.row, pattern.subject) if listed else (pattern.subject, pattern.row)
        is_untyped = not start or not set(start) <= set(NAMED_CLASSES)
        if not subjects or is_untyped or sum(subjects.get(each, 0.0) for each in start) > _HARDLY:
            return listed
        return not listed if sum(subjects.get(each, 0.0) for each in other) >= _MOSTLY else None


def _own_language_first(names: tuple[str, ...], language: Language) -> list[str]:
    return sorted(names, key=lambda name: not language.writes(name))


@cache
def _usual_names() -> dict[str, str]:
    """Return the first of its synonyms for the match key of each name."""
    return {fold(name): group[0] for group in synonym_groups() for name in group}
