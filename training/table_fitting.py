"""Fitting a decision's scorer: a logistic regression on its words, then boosted trees on that and its features."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import compress
from typing import Any

import lightgbm
import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from kgaug.models.decisions import ScoredDecision
from kgaug.models.scorer import Scorer, WordModel
from training import learning
from training.table_examples import FOLDS, Example

_FEWEST_GROUPS = 2  # that must have a word, for it to get a weight
_LEAST_WEIGHT = 0.15  # a word with no greater weight is dropped
_WORD_FREEDOM = 10.0  # scikit-learn's C
_TREES = {
    "num_leaves": 24,
    "extra_trees": True,  # one random threshold for a feature at each split, which does better out of fold
    "learning_rate": 0.1,
    "min_data_in_leaf": 12,
    "min_sum_hessian_in_leaf": 0.05,
    "feature_fraction": 0.3,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "lambda_l2": 2.0,
    "max_bin": 31,
    **learning.LIGHTGBM,
}
_TWO_LABELS = {"objective": "binary", "num_iterations": 130}
# A rare label has few cases, so its trees need smaller leaves.
_MORE_LABELS = {
    "objective": "multiclass",
    "num_iterations": 75,
    "num_leaves": 31,
    "min_data_in_leaf": 5,
    "lambda_l2": 0.7,
    "feature_fraction": 0.4,
}
# All facts rest on the shape, which is decided once for a table. More and smaller steps make its scores steadier.
_OF_DECISION = {"shape": {"num_iterations": 150, "learning_rate": 0.055}}


class Fitted:
    """A decision's scorer, and one for each fold that has not seen that fold."""

    def __init__(self, decision: ScoredDecision[Any, Any], examples: Sequence[Example], trained_on: str) -> None:
        self._labels = list(decision.labels)
        self._own_settings = _OF_DECISION.get(decision.name, {})
        self._truth = np.array([self._labels.index(each.label) for each in examples])
        self._weights = np.array([each.weight for each in examples])
        self._scored = np.array([each.is_scored for each in examples])
        folds = np.array([learning.fold_of(each.group, FOLDS) for each in examples])
        parts = [folds != fold for fold in range(FOLDS)] + [folds >= 0]
        word_models = [fit_words(list(compress(examples, part)), self._labels) for part in parts]
        # The trees learn how far to trust the words from what those say of tables that they have not seen.
        said = [word_models[fold].probabilities(each.case.words) for each, fold in zip(examples, folds, strict=True)]
        self._values = np.hstack([np.array([each.case.values for each in examples], dtype=float), np.array(said)])
        boosters = [self._fit_trees(part) for part in parts]
        self._scores = np.zeros((len(examples), len(self._labels)))
        for fold in range(FOLDS):
            raw = boosters[fold].predict(self._values[folds == fold], raw_score=True, num_threads=1)
            self._scores[folds == fold] = raw if raw.ndim > 1 else np.column_stack([np.zeros_like(raw), raw])
        self._temperature = min((step / 20 for step in range(12, 41)), key=self._loss)
        features = list(decision.explanations)
        *self.of_folds, self.whole = [
            Scorer(self._labels, features, words, self._trees_of(booster), self._temperature, trained_on=trained_on)
            for words, booster in zip(word_models, boosters, strict=True)
        ]

    def summary(self) -> str:
        """Give the figures out of fold, on real tables."""
        right = (self._scores.argmax(axis=1) == self._truth)[self._scored]
        accuracy = np.average(right, weights=self._weights[self._scored])
        return f"{len(right):6} cases, accuracy {accuracy:.3f}, log loss {self._loss(self._temperature):.3f}"

    def _loss(self, temperature: float) -> float:
        scores = self._scores[self._scored] / temperature
        losses = np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(len(scores)), self._truth[self._scored]]
        return float(np.average(losses, weights=self._weights[self._scored]))

    def _fit_trees(self, part: np.ndarray) -> lightgbm.Booster:
        count = len(self._labels)
        settings = _TREES | (_TWO_LABELS if count == 2 else _MORE_LABELS | {"num_class": count}) | self._own_settings
        data = lightgbm.Dataset(self._values[part], self._truth[part], weight=self._weights[part], params=settings)
        return lightgbm.train(settings, data)

    def _trees_of(self, booster: lightgbm.Booster) -> list[list[Any]]:
        trees = [nested(each["tree_structure"]) for each in booster.dump_model()["tree_info"]]
        count = len(self._labels)
        return [[], trees] if count == 2 else [trees[label::count] for label in range(count)]


def fit_words(examples: Sequence[Example], labels: list[str], least_weight: float = _LEAST_WEIGHT) -> WordModel:
    vocabulary = _vocabulary(examples)
    model = LogisticRegression(C=_WORD_FREEDOM, max_iter=300, tol=1e-4)
    truth = [labels.index(each.label) for each in examples]
    model.fit(_word_matrix(examples, vocabulary), truth, sample_weight=[each.weight for each in examples])
    bias = np.full(len(labels), -10.0)  # of a label that these examples lack
    bias[model.classes_] = 0.0
    weights = np.zeros((len(vocabulary), len(labels)))
    fitted = model.classes_[-len(model.coef_) :]  # of two labels, only the second has weights
    bias[fitted], weights[:, fitted] = model.intercept_, model.coef_.T
    strong = (word for word, place in vocabulary.items() if abs(weights[place]).max() > least_weight)
    return WordModel(bias.round(3).tolist(), {word: weights[vocabulary[word]].round(1).tolist() for word in strong})


def _vocabulary(examples: Sequence[Example]) -> dict[str, int]:
    groups = Counter(word for word, _ in {(word, each.group) for each in examples for word in each.case.words})
    return {word: place for place, word in enumerate(sorted(word for word in groups if groups[word] >= _FEWEST_GROUPS))}


def _word_matrix(examples: Sequence[Example], vocabulary: dict[str, int]) -> sparse.csr_matrix:
    rows, columns, values = [], [], []
    for row, each in enumerate(examples):
        for word in each.case.words:
            if word in vocabulary:
                rows.append(row)
                columns.append(vocabulary[word])
                values.append(1 / math.sqrt(len(each.case.words)))
    return sparse.csr_matrix((values, (rows, columns)), shape=(len(examples), len(vocabulary)))


def nested(node: dict[str, Any]) -> Any:  # noqa: ANN401
    if "leaf_value" in node:
        return round(node["leaf_value"], 3)
    threshold = round(node["threshold"], 6) or 1e-9  # LightGBM parts 0 from the positive values just above it
    threshold = -1e-9 if -1e-6 < node["threshold"] < 0 else threshold
    return [node["split_feature"], threshold, nested(node["left_child"]), nested(node["right_child"])]
