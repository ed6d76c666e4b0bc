"""The concept graph, walked by SPARQL. It may have cycles, and a concept may have several parents."""

from collections.abc import Iterable
from functools import lru_cache

from pyoxigraph import NamedNode, QuerySolutions, Store

from kgaug.kb.census import Census


class Concepts:
    def __init__(self, store: Store, census: Census) -> None:
        self._store, self._instances = store, census.concepts
        self._path = "(" + "|".join(f"<{iri}>" for iri in census.profile.subclasses) + ")+"
        self.total = max(sum(census.concepts.values()), 1)
        self.above = lru_cache(maxsize=2**16)(self._above)
        self._closure = lru_cache(maxsize=2**12)(lambda concepts: frozenset().union(*map(self.above, concepts)))
        self.size = lru_cache(maxsize=2**16)(self._size)

    def closure(self, concepts: Iterable[str]) -> frozenset[str]:
        """Return the concepts and all their hypernyms."""
        return self._closure(frozenset(concepts))

    def is_root(self, concept: str) -> bool:
        """Tell whether a concept only gathers others and covers nearly everything, so that it says nothing."""
        return not self._instances.get(concept) and self.size(concept) > 0.95 * self.total > 100

    def _above(self, concept: str) -> frozenset[str]:
        return self._walk(f"<{concept}> {self._path} ?x") | {concept}

    def _size(self, concept: str) -> int:
        """Count the instances under a concept."""
        below = self._walk(f"?x {self._path} <{concept}>") | {concept}
        return max(sum(self._instances.get(each, 0) for each in below), 1)

    def _walk(self, pattern: str) -> frozenset[str]:
        solutions = self._store.query(f"SELECT ?x {{ {pattern} }}")
        assert isinstance(solutions, QuerySolutions)
        return frozenset(row[0].value for row in solutions if isinstance(row[0], NamedNode))
