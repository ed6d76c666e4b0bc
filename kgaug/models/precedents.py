"""What a user's corrections teach: settled cases, each of which pulls the scores of the cases that look like it.

This is kernel logistic regression on a case's words, on top of the shipped scorer. So it needs none of the data that
the scorer was trained on, and leaves a case that looks like no precedent exactly as it was.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from msgspec import Struct

from kgaug.models.scorer import softmax

MOST_PULL = 1.0  # of one table on a label's score. One odd correction thus changes odds by a factor of 7 or so at most

_FREEDOM = 5.0  # the pull for each unit of probability that the right label lacks
_LEAST_COSINE = 0.3  # cases that share fewer of their words say nothing of each other
_LEAST_PULL = 0.01  # a precedent that the scorer gets right anyway is not kept
_MOST_PRECEDENTS = 600  # of one decision, since each slows down the reading of every table
_ROUNDS = 12
_LEAST_PROBABILITY = 1e-9


class SettledCase(Struct, frozen=True):
    decision: str
    table: str  # the same for all cases of one table
    words: tuple[str, ...]
    probabilities: tuple[float, ...]  # that the shipped scorer gave the labels
    label: int  # the number of the right one
    weight: float = 1.0


class Precedent(Struct, frozen=True):
    words: tuple[str, ...]
    pulls: tuple[float, ...]  # on the score of each label


class Precedents(Struct, frozen=True, dict=True):
    """Those of one decision."""

    cases: tuple[Precedent, ...]

    def adjusted(self, words: Sequence[str], probabilities: list[float]) -> list[float]:
        """Return the probability of each label, given what the shipped scorer says."""
        alike = self._index.alike(words)
        if not alike:
            return probabilities
        return _pulled(probabilities, [(likeness, self.cases[number].pulls) for number, likeness in alike])

    @cached_property
    def _index(self) -> "_Index":
        return _Index([case.words for case in self.cases])


def fit(settled: Iterable[SettledCase]) -> Precedents:
    """Find each case's pull, by coordinate ascent. The order of the cases does not matter."""
    cases = sorted(settled, key=_surprise_first)[:_MOST_PRECEDENTS]
    index = _Index([case.words for case in cases])
    neighbours = [index.alike(case.words) for case in cases]
    pulls = [[0.0] * len(case.probabilities) for case in cases]
    for _ in range(_ROUNDS):
        for number, case in enumerate(cases):
            # The like cases of one table, such as its rows, are one piece of evidence.
            repeats = sum(likeness for other, likeness in neighbours[number] if cases[other].table == case.table)
            now = _pulled(case.probabilities, [(likeness, pulls[other]) for other, likeness in neighbours[number]])
            pulls[number] = _next_pulls(pulls[number], now, case.label, case.weight / max(repeats, 1))
    kept = []
    for case, own in zip(cases, pulls, strict=True):
        if case.words and max(own) >= _LEAST_PULL:
            kept.append(Precedent(case.words, tuple(round(pull, 3) for pull in own)))
    return Precedents(tuple(kept))


class _Index:
    """Finds the cases that share words with another."""

    def __init__(self, cases: Sequence[Sequence[str]]) -> None:
        self._sizes = [len(words) for words in cases]
        self._having: dict[str, list[int]] = defaultdict(list)
        for number, words in enumerate(cases):
            for word in words:
                self._having[word].append(number)

    def alike(self, words: Sequence[str]) -> list[tuple[int, float]]:
        """Return their numbers, each with its likeness: the square of the cosine, which favours close matches."""
        shared = Counter(chain.from_iterable(self._having.get(word, ()) for word in words))
        neighbours = []
        for number, count in shared.items():
            likeness = count * count / (len(words) * self._sizes[number])
            if likeness >= _LEAST_COSINE**2:
                neighbours.append((number, likeness))
        return neighbours


def _surprise_first(case: SettledCase) -> tuple[object, ...]:
    lacking = 1 - case.probabilities[case.label]
    return -case.weight * lacking, case.table, case.words, case.label, case.probabilities


def _pulled(probabilities: Sequence[float], pulls: Iterable[tuple[float, Sequence[float]]]) -> list[float]:
    scores = [math.log(max(each, _LEAST_PROBABILITY)) for each in probabilities]
    for likeness, by_label in pulls:
        for label, pull in enumerate(by_label):
            scores[label] += likeness * pull
    return softmax(scores)


def _next_pulls(pulls: list[float], probabilities: list[float], right: int, weight: float) -> list[float]:
    """Move a case's pulls towards what its error asks for, by a step that is short enough not to overshoot."""
    step = 1 / (1 + _FREEDOM * weight / 2)
    moved = []
    for label, pull in enumerate(pulls):
        error = (label == right) - probabilities[label]
        wanted = weight * max(-MOST_PULL, min(_FREEDOM * error, MOST_PULL))
        moved.append(pull + step * (wanted - pull))
    return moved
