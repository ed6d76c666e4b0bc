"""An entity with its facts, ready to be compared with cells."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import islice

from pyoxigraph import Literal, NamedNode, Quad

from kgaug.kb.census import ranked_labels
from kgaug.kb.profile import Profile
from kgaug.kb.terms import full_title, title_of, values_of, without_sense
from kgaug.values import Date, Number, Range, Text, Value, fold, split_bracket


class Entity:
    def __init__(
        self, iri: str, quads: Iterable[Quad], profile: Profile, label_of: Callable[[str], str], is_whole: bool = True
    ) -> None:
        self.iri, self._label_of = iri, label_of
        self.is_whole = is_whole  # false for a huge one, some of whose values are left out
        self.links: dict[str, list[str]] = {}  # for each entity that it points to, the properties that do
        self._literals: list[tuple[str, Literal]] = []
        labels, concepts, structural = [], [], profile.structural
        self.abstract = ""
        for quad in quads:
            predicate, value = quad.predicate.value, quad.object
            if isinstance(value, NamedNode):
                if predicate in profile.types:
                    concepts.append(value.value)
                elif predicate not in structural:
                    self.links.setdefault(value.value, []).append(predicate)
            elif isinstance(value, Literal):
                if predicate not in structural:
                    self._literals.append((predicate, value))
                elif predicate in profile.labels:
                    labels.append(value)
                elif predicate in profile.abstracts:
                    self.abstract += value.value
        self.labels = ranked_labels(labels) or (title_of(iri),)
        self.concepts = tuple(sorted(concepts))
        self.size = len(self.links) + len(self._literals)

    @cached_property
    def sense(self) -> str:
        """What tells it from its namesakes, as in `广州（广东省省会）` or `Paris, Texas`."""
        title = full_title(self.iri, self.labels[0])
        return split_bracket(title, "）)]")[1] or title.partition(", ")[2]

    @cached_property
    def ties(self) -> tuple[str, ...]:
        """What it may share with others of its sort: some entities that it points to, and its sense."""
        return (*islice(self.links, 25), *filter(None, [self.sense]))

    @cached_property
    def values(self) -> dict[str, list[Value]]:
        """Each property's values. An entity stands as its name."""
        found: dict[str, list[Value]] = {}
        for predicate, value in self._pairs():
            found.setdefault(predicate, []).append(value)
        return found

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        """For the match key of each name among its values, the properties that hold it."""
        found: dict[str, list[str]] = {}
        for predicate, values in self.values.items():
            for key in {fold(value.text) for value in values if isinstance(value, Text)} - {""}:
                found.setdefault(key, []).append(predicate)
        return found

    @cached_property
    def numbers(self) -> list[tuple[str, float]]:
        """Its amounts with their properties, roughly, for quick comparison."""
        found = ((iri, value) for iri, values in self.values.items() for value in values if isinstance(value, Number))
        return [(iri, float(amount)) for iri, value in found for amount in {value.amount, value.written} if amount]

    @cached_property
    def dates(self) -> dict[int, list[tuple[str, Date]]]:
        """Its dates with their properties, by year. A period counts by its start."""
        found: dict[int, list[tuple[str, Date]]] = {}
        for iri, values in self.values.items():
            for value in values:
                if isinstance(date := value.start if isinstance(value, Range) else value, Date):
                    found.setdefault(date.year, []).append((iri, date))
        return found

    def _pairs(self) -> Iterator[tuple[str, Value]]:
        for predicate, literal in self._literals:
            yield from ((predicate, value) for value in values_of(literal))
        for iri, predicates in self.links.items():
            label = self._label_of(iri)
            for name in dict.fromkeys((label, without_sense(full_title(iri, label)))):
                yield from ((predicate, Text(name)) for predicate in predicates)
