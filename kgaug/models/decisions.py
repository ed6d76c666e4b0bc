"""A decision that a trained scorer makes, and the named features that describe each case of it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

_Case = TypeVar("_Case")
_Label = TypeVar("_Label", bound=str)


class Described(NamedTuple):
    """One case as a scorer sees it."""

    values: list[float]  # one for each feature of its decision
    words: list[str]


class ScoredDecision(Generic[_Case, _Label]):
    """Features are functions of a case. Each one's docstring is its explanation."""

    def __init__(self, name: str, labels: Sequence[_Label]) -> None:
        self.name = name
        self.labels = tuple(labels)
        self.explanations: dict[str, str] = {}  # by the feature's name, in the order of the values
        self._measures: list[tuple[Callable[[_Case], object], bool]] = []
        self._words: list[Callable[[_Case], Iterable[str]]] = []

    def feature(self, measure: Callable[[_Case], float]) -> Callable[[_Case], float]:
        """Add a function that gives one value."""
        self.explanations[measure.__name__] = measure.__doc__ or ""
        self._measures.append((measure, False))
        return measure

    def features(
        self, parts: Sequence[str]
    ) -> Callable[[Callable[[_Case], Sequence[float]]], Callable[[_Case], Sequence[float]]]:
        """Add a function that gives a value for each of some `parts`."""

        def add(measure: Callable[[_Case], Sequence[float]]) -> Callable[[_Case], Sequence[float]]:
            for part in parts:
                self.explanations[f"{measure.__name__}.{part}"] = f"{measure.__doc__} ({part})"
            self._measures.append((measure, True))
            return measure

        return add

    def words(self, find: Callable[[_Case], Iterable[str]]) -> Callable[[_Case], Iterable[str]]:
        """Add a function that gives words and pieces of words, whose weights are learned."""
        self._words.append(find)
        return find

    def describe(self, case: _Case) -> Described:
        values: list[float] = []
        for measure, gives_several in self._measures:
            if gives_several:
                values.extend(measure(case))  # type: ignore[arg-type]
            else:
                values.append(measure(case))  # type: ignore[arg-type]
        words = dict.fromkeys(chain.from_iterable([find(case) for find in self._words]))
        return Described(values, list(words))
