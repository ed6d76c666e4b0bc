"""Small trained models, stored as JSON beside this file. `scripts/train` rebuilds them."""

import math
from collections.abc import Mapping
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, TypeVar

import msgspec

from kgaug.models.trees import Trees

Features = Mapping[str, float]
_Model = TypeVar("_Model")
_GROUP = 120  # trees scored together, whose memory grows with the square of their number


class Forest(msgspec.Struct, frozen=True, dict=True):
    """Boosted trees. A node is a leaf's score, or `[feature, threshold, low node, high node]`."""

    features: list[str]
    trees: dict[str, list[Any]]  # for each label
    temperature: float = 1.0  # fitted out of fold, so that probabilities are calibrated

    def predict(self, features: Features) -> dict[str, float]:
        """Return the probability of each label."""
        values = [features[name] for name in self.features]
        scores = {
            label: math.exp(sum([each.score(values) for each in groups]) / self.temperature)
            for label, groups in self._groups.items()
        }
        total = sum(scores.values())
        return {label: score / total for label, score in scores.items()}

    @cached_property
    def _groups(self) -> dict[str, list[Trees]]:
        return {
            label: [Trees(trees[n : n + _GROUP]) for n in range(0, len(trees), _GROUP)]
            for label, trees in self.trees.items()
        }


@cache
def load(name: str, shape: type[_Model]) -> _Model:
    """Return the model that ships under a name."""
    return msgspec.json.decode(files(__name__).joinpath(f"{name}.json").read_bytes(), type=shape)
