"""Fitting with scikit-learn, and saving as the plain models of `kgaug.models`."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import numpy as np
from sklearn.ensemble import GradientBoostingClassifier

from kgaug.identity import digest
from kgaug.models import Features, Forest
from training.datasets import ROOT

SEED = 0


@dataclass(frozen=True)
class Example:
    features: Features
    label: str
    group: str  # examples of one group, such as a page, stay in one fold
    weight: float = 1.0
    scored: bool = True  # false for copies and weak labels that only help training


def fold_of(group: str, count: int) -> int:
    return int(digest(SEED, group), 16) % count


def folds(examples: Sequence[Example], count: int) -> Iterator[tuple[list[Example], list[Example]]]:
    """Yield the examples to train on, and those to score."""
    for fold in range(count):
        inside = [fold_of(example.group, count) == fold for example in examples]
        yield (
            [example for example, held in zip(examples, inside, strict=True) if not held],
            [example for example, held in zip(examples, inside, strict=True) if held and example.scored],
        )


def fit_forest(examples: Sequence[Example], features: Sequence[str], **options: float) -> Forest:
    settings = {"n_estimators": 100, "max_depth": 3, "subsample": 0.7, "max_features": 0.3, "min_samples_leaf": 3}
    model = GradientBoostingClassifier(init="zero", random_state=SEED, **settings | options)
    model.fit(
        np.array([[example.features[name] for name in features] for example in examples], dtype=float),
        [example.label for example in examples],
        sample_weight=[example.weight for example in examples],
    )
    labels = [str(label) for label in model.classes_]
    # With two labels, only the second has trees.
    trees: dict[str, list[Any]] = {label: [] for label in labels}
    for label, stages in zip(labels[-model.estimators_.shape[1] :], model.estimators_.T, strict=True):
        trees[label] = [_nested(stage.tree_, 0, model.learning_rate) for stage in stages]
    return Forest(list(features), trees)


def calibration_error(outcomes: Sequence[tuple[float, bool]]) -> float:
    """Return the mean gap between probability and accuracy, over ten bins."""
    gaps = [0.0] * 10
    for probability, right in outcomes:
        gaps[min(int(probability * 10), 9)] += probability - right
    return sum(map(abs, gaps)) / len(outcomes)


def f1(found: set[Any], gold: set[Any]) -> float:
    return 2 * len(found & gold) / max(len(found) + len(gold), 1)


def label_f1(pairs: Sequence[tuple[Hashable, Hashable]], label: Hashable) -> float:
    """Score one label, given pairs of what was said and what is true."""
    said, true = ({n for n, pair in enumerate(pairs) if pair[side] == label} for side in (0, 1))
    return f1(said, true)


def save(name: str, model: object) -> None:
    (ROOT / "kgaug/models" / f"{name}.json").write_bytes(msgspec.json.encode(model) + b"\n")


def _nested(tree: Any, node: int, rate: float) -> Any:  # noqa: ANN401
    if tree.children_left[node] < 0:
        return round(float(tree.value[node][0][0]) * rate, 4)
    low, high = (_nested(tree, child[node], rate) for child in (tree.children_left, tree.children_right))
    return [int(tree.feature[node]), round(float(tree.threshold[node]), 5), low, high]
