"""Small trained models, stored as JSON beside this file. `scripts/train` rebuilds them."""

import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import msgspec

Features = Mapping[str, float]
_Model = TypeVar("_Model")


class Forest(msgspec.Struct, frozen=True):
    """Boosted trees. A node is a leaf's score, or `[feature, threshold, low node, high node]`."""

    features: list[str]
    trees: dict[str, list[Any]]  # for each label
    temperature: float = 1.0  # fitted out of fold, so that probabilities are calibrated

    def predict(self, features: Features) -> dict[str, float]:
        """Return the probability of each label."""
        values = [features[name] for name in self.features]
        scores = {}
        for label, trees in self.trees.items():
            score = 0.0
            for node in trees:
                while node.__class__ is list:
                    node = node[2] if values[node[0]] <= node[1] else node[3]
                score += node
            scores[label] = math.exp(score / self.temperature)
        total = sum(scores.values())
        return {label: score / total for label, score in scores.items()}


class Logistic(msgspec.Struct, frozen=True):
    """A logistic regression."""

    weights: dict[str, float]
    bias: float

    def predict(self, features: Features) -> float:
        score = self.bias + sum(weight * features.get(name, 0.0) for name, weight in self.weights.items())
        return 1 / (1 + math.exp(-score))


@cache
def load(name: str, shape: type[_Model]) -> _Model:
    """Return the model that ships under a name."""
    return msgspec.json.decode(files(__name__).joinpath(f"{name}.json").read_bytes(), type=shape)
