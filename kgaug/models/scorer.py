"""The trained model of one decision, as plain data."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import msgspec

from kgaug.models.decisions import Described
from kgaug.models.trained import Trained
from kgaug.models.trees import Trees


class WordModel(msgspec.Struct, frozen=True):
    """A logistic regression on words. It is linear, so further examples can update it without the first ones."""

    bias: list[float]  # for each label
    weights: dict[str, list[float]]  # the same, by word

    def probabilities(self, words: Sequence[str]) -> list[float]:
        known = list(filter(None, map(self.weights.get, words)))
        if not known:
            return softmax(self.bias)
        scale = 1 / math.sqrt(len(words))  # so that a long text counts no more than a short one
        sums = map(sum, zip(*known, strict=True))
        return softmax([bias + scale * total for bias, total in zip(self.bias, sums, strict=True)])


class Scorer(Trained, frozen=True, dict=True):
    """Boosted trees over a case's features, and over what its words alone suggest."""

    labels: list[str]
    features: list[str]  # that it was trained on
    words: WordModel
    trees: list[list[Any]]  # for each label. A node is a leaf's score, or `[feature, threshold, low node, high node]`
    temperature: float = 1.0  # fitted out of fold, so that probabilities are calibrated

    def probabilities(self, case: Described) -> list[float]:
        """Return the probability of each label."""
        values = case.values + self.words.probabilities(case.words)
        return softmax([score / self.temperature for score in self._trees.scores(values)])

    @cached_property
    def _trees(self) -> Trees:
        return Trees(self.trees)


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    weights = [math.exp(score - top) for score in scores]
    total = sum(weights)
    return [weight / total for weight in weights]
