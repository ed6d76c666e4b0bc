"""An entity with its facts, ready to be compared with cells."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import islice

from pyoxigraph import Literal, NamedNode, Quad

from kgaug.kb.census import ranked_labels
from kgaug.kb.profile import Profile
from kgaug.kb.terms import full_title, title_of, values_of
from kgaug.values import Date, Number, Range, Text, Value, fold, split_bracket

_MOST_TIES = 25

NamesOf = Callable[[str], Sequence[Text]]  # the names under which a cell may give an entity

_values_of = lru_cache(maxsize=2**15)(values_of)  # many entities have the same year, trade or genre


class Entity:
    def __init__(
        self, iri: str, quads: Iterable[Quad], profile: Profile, names_of: NamesOf, is_whole: bool = True
    ) -> None:
        self.iri, self._names_of = iri, names_of
        self.is_whole = is_whole  # false for a huge one, some of whose values are left out
        self.links: dict[str, list[str]] = {}  # for each entity that it points to, the properties that do
        self._literals: list[tuple[str, Literal]] = []
        labels, concepts, structural = [], [], profile.structural
        self.abstract = ""
        for quad in quads:
            predicate, term = quad.predicate.value, quad.object
            if isinstance(term, NamedNode):
                if predicate in profile.types:
                    concepts.append(term.value)
                elif predicate not in structural:
                    self.links.setdefault(term.value, []).append(predicate)
            elif isinstance(term, Literal):
                if predicate not in structural:
                    self._literals.append((predicate, term))
                elif predicate in profile.labels:
                    labels.append(term)
                elif predicate in profile.abstracts:
                    self.abstract += term.value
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
        targets = tuple(islice(self.links, _MOST_TIES))
        return (*targets, self.sense) if self.sense else targets

    @cached_property
    def values(self) -> dict[str, list[Value]]:
        """Each property's values. An entity stands as its name."""
        by_property: dict[str, list[Value]] = {}
        for predicate, literal in self._literals:
            if values := _values_of(literal):
                by_property.setdefault(predicate, []).extend(values)
        for target, predicates in self.links.items():
            for predicate in predicates:
                by_property.setdefault(predicate, []).extend(self._names_of(target))
        return by_property

    @cached_property
    def texts(self) -> dict[str, list[str]]:
        """For the match key of each name among its values, the properties that hold it."""
        by_key: dict[str, list[str]] = {}
        for predicate, values in self.values.items():
            for value in values:
                if isinstance(value, Text) and (key := fold(value.text)):
                    holders = by_key.setdefault(key, [])
                    if predicate not in holders:
                        holders.append(predicate)
        return by_key

    @cached_property
    def numbers(self) -> list[tuple[str, float]]:
        """Its amounts with their properties, roughly, for quick comparison."""
        amounts = []
        for predicate, values in self.values.items():
            for value in values:
                if isinstance(value, Number):
                    amounts += [(predicate, float(amount)) for amount in {value.amount, value.written} if amount]
        return amounts

    @cached_property
    def dates(self) -> dict[int, list[tuple[str, Date]]]:
        """Its dates with their properties, by year. A period counts by its start."""
        by_year: dict[int, list[tuple[str, Date]]] = {}
        for predicate, values in self.values.items():
            for value in values:
                date = value.start if isinstance(value, Range) else value
                if isinstance(date, Date):
                    by_year.setdefault(date.year, []).append((predicate, date))
        return by_year
