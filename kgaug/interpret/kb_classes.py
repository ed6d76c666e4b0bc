"""The KB's concepts and properties, seen in kgaug's few classes."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from pyoxigraph import NamedNode

from kgaug import words
from kgaug.interpret.model import EntityClass
from kgaug.kb import KnowledgeBase
from kgaug.kb.terms import spaced, title_of
from kgaug.values import fold, simplified

NAMED_CLASSES: tuple[EntityClass, ...] = (
    "Person",
    "Place",
    "Organization",
    "CreativeWork",
    "Product",
    "Event",
    "Taxon",
)
_SAMPLED_USES = 30  # of a property, to see what it joins
# A school is a place too, and a country fields a team. Other classes exclude one another.
_OVERLAPPING = (
    {"Place", "Organization"},
    {"CreativeWork", "Product"},
    {"Event", "Organization"},
    {"Product", "Organization"},
)
_NAMED_FOR_THEIR_CLASS: tuple[EntityClass, ...] = ("Place", "Organization", "Event")

Classes = frozenset[EntityClass]


class KbClasses:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.of_concept = lru_cache(maxsize=2**14)(self._of_concept)
        self.of_entity = lru_cache(maxsize=2**15)(self._of_entity)
        self.of_subjects = lru_cache(maxsize=2**12)(self._of_subjects)
        self._concepts_by_name: dict[str, str] | None = None

    def concept_named(self, name: str) -> str | None:
        """Return the KB's concept with a name. Of several, that is the one with the most instances."""
        if self._concepts_by_name is None:
            by_size = sorted(self._kb.census.concepts.items(), key=lambda pair: (pair[1], pair[0]))
            self._concepts_by_name = {fold(self._kb.label(iri)): iri for iri, _ in by_size}
        return self._concepts_by_name.get(fold(name))

    def of_any(self, iris: Iterable[str]) -> Classes:
        """Return the classes that any of some entities has."""
        return frozenset().union(*map(self.of_entity, iris))

    def may_be(self, iri: str, entity_class: EntityClass) -> bool:
        """Tell whether an entity can be of a class. A film is never the person that it is named after.

        KBs mistype things, so a "person" may be a place if it has an area, or an organisation if it is called a bank.
        """
        classes = self.of_entity(iri)
        if not classes or any(are_compatible(entity_class, each) for each in classes):
            return True
        entity = self._kb.entity(iri)
        if entity.sense or entity_class not in _NAMED_FOR_THEIR_CLASS:
            return False
        shown = set(classes_named(entity.labels[0]))
        for property_iri in entity.values:
            name = simplified(self._kb.label(property_iri))
            shown.update(each for each in _NAMED_FOR_THEIR_CLASS if words.has(f"keys_{each}", name))
            if words.has("territory_key", name):
                shown.add("Place")
        return any(are_compatible(entity_class, each) for each in shown)

    def _of_concept(self, concept: str) -> Classes:
        """Go by the concept's own name, and else by those above it."""
        return self._by_name(concept) or frozenset().union(*map(self._by_name, self._kb.concepts.above(concept)))

    def _of_entity(self, iri: str) -> Classes:
        """Return what an entity is, by its sense and else by its concepts. An untidy KB may give several classes."""
        entity = self._kb.entity(iri)
        by_sense = classes_named(entity.sense) if entity.sense else frozenset()
        return by_sense or frozenset().union(*map(self.of_concept, entity.concepts))

    def _of_subjects(self, property_iri: str) -> dict[EntityClass, float]:
        """Return the share of each class among the subjects of a property whose class is known."""
        quads = islice(self._kb.store.quads_for_pattern(None, NamedNode(property_iri), None), _SAMPLED_USES)
        subjects = {quad.subject.value for quad in quads if isinstance(quad.subject, NamedNode)}
        typed = [classes for iri in subjects if (classes := self.of_entity(iri))]
        counts = Counter(each for classes in typed for each in classes)
        return {each: count / len(typed) for each, count in counts.items()}

    def _by_name(self, concept: str) -> Classes:
        return classes_named(self._kb.label(concept)) or classes_named(spaced(title_of(concept)))


@lru_cache(maxsize=1)
def classes_of(kb: KnowledgeBase) -> KbClasses:
    """Return one view of a KB for all who read with it, so that what it has worked out is kept."""
    return KbClasses(kb)


def are_compatible(one: EntityClass, other: EntityClass) -> bool:
    """Tell whether one thing can be of both classes."""
    return one == other or one not in NAMED_CLASSES or other not in NAMED_CLASSES or {one, other} in _OVERLAPPING


@lru_cache(maxsize=2**14)
def classes_named(text: str) -> Classes:
    """Return the classes that a concept's name or a sense ends in, as 2006年田壮壮执导电影 ends in a work."""
    text = simplified(text)
    return frozenset(name for name in NAMED_CLASSES if words.has(f"class_{name}", text))
