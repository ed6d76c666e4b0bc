"""The concept graph, walked by SPARQL. It may have cycles, and a concept may have several parents."""

import math
from collections.abc import Iterable
from functools import lru_cache

from pyoxigraph import NamedNode, QuerySolutions, Store

from kgaug.kb.census import Census

_NEARLY_ALL = 0.95  # the share of all instances that makes a concept a root
_FEWEST_UNDER_ROOT = 100  # a smaller KB may well be all of one sort


class Concepts:
    def __init__(self, store: Store, census: Census) -> None:
        self._store, self._instances = store, census.concepts
        self._path = "(" + "|".join(f"<{iri}>" for iri in census.profile.subclasses) + ")+"
        self.total = max(sum(census.concepts.values()), 1)
        self.above = lru_cache(maxsize=2**16)(self._above)
        self.size = lru_cache(maxsize=2**16)(self._size)
        self._above_any = lru_cache(maxsize=2**12)(lambda concepts: frozenset().union(*map(self.above, concepts)))

    def closure(self, concepts: Iterable[str]) -> frozenset[str]:
        """Return the concepts and all their hypernyms."""
        return self._above_any(frozenset(concepts))

    def rarity(self, concept: str) -> float:
        """Return the surprise, in nats, that an entity is under a concept."""
        return math.log(max(self.total / self.size(concept), 1))

    def is_root(self, concept: str) -> bool:
        """Tell whether a concept only gathers others and covers nearly everything, so that it says nothing."""
        nearly_all = _NEARLY_ALL * self.total
        return not self._instances.get(concept) and nearly_all > _FEWEST_UNDER_ROOT and self.size(concept) > nearly_all

    def _above(self, concept: str) -> frozenset[str]:
        return self._walk(f"<{concept}> {self._path} ?x") | {concept}

    def _size(self, concept: str) -> int:
        """Count the instances under a concept."""
        below = self._walk(f"?x {self._path} <{concept}>") | {concept}
        return max(sum(self._instances.get(iri, 0) for iri in below), 1)

    def _walk(self, pattern: str) -> frozenset[str]:
        solutions = self._store.query(f"SELECT ?x {{ {pattern} }}")
        assert isinstance(solutions, QuerySolutions)
        return frozenset(row[0].value for row in solutions if isinstance(row[0], NamedNode))
