"""Fitting the scorer of a decision on papers, from up to a million cases."""

from array import array
from collections import Counter
from collections.abc import Iterable
from itertools import product
from typing import Any

import lightgbm
import numpy as np
from msgspec.structs import asdict
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from kgaug.models.decisions import ScoredDecision
from kgaug.models.scorer import Scorer, WordModel
from kgaug.models.trained import Trained
from kgaug.papers.bayes import CONTEXTS, Noise, five_contexts, likelihoods
from kgaug.papers.contexts import Scanner, ScoreLink
from kgaug.papers.names import KINDS
from training.learning import LIGHTGBM, fold_of, save
from training.table_fitting import nested

FOLDS = 4
_FEWEST_PAPERS = 5  # that must have a word, for it to get a weight
_LEAST_WEIGHT = 0.05  # a word with no greater weight is dropped
_WORD_FREEDOM = 2.0  # scikit-learn's C
_TINY = 1e-9  # keeps a probability from 0
_TREES = {
    "learning_rate": 0.06,
    "feature_fraction": 0.2,
    "min_data_in_leaf": 40,
    "lambda_l2": 10.0,
    "max_bin": 31,
    **LIGHTGBM,
}


class Examples:
    """The cases of one decision. One of weight 0 is not learned from, and is only predicted."""

    def __init__(self, decision: ScoredDecision[Any, Any], origin: Trained) -> None:
        self.decision, self._origin = decision, origin
        self._values, self._rows = array("f"), list[tuple[int, float, int]]()  # a row is a label, a weight and a fold
        self._numbers: dict[str, int] = {}  # of the words
        self._words, self._ends = array("i"), array("i", [0])
        self._spread: Counter[str] = Counter()

    def add(self, paper: str, cases: Iterable[tuple[Any, str, float]]) -> None:
        """Add cases of one paper, each with its label and its weight."""
        fold, used = fold_of(paper, FOLDS), set()
        for case, label, weight in cases:
            values, words = self.decision.describe(case)
            self._values.extend(values)
            self._words.extend(self._numbers.setdefault(word, len(self._numbers)) for word in words)
            self._ends.append(len(self._words))
            self._rows.append((self.decision.labels.index(label), weight, fold))
            used.update(words if weight else ())
        self._spread.update(used)

    def train(self, rounds: int, leaves: int, **options: float) -> np.ndarray:
        """Save the scorer of all cases. Return each case's probabilities by one that never saw its paper."""
        labels = list(self.decision.labels)
        truth, weights, folds = map(np.array, zip(*self._rows, strict=True))
        parts = [(folds != fold) & (weights > 0) for fold in range(FOLDS + 1)]  # the last has every fold
        # The trees learn how far to trust the words from what those say of papers that they have not seen.
        vocabulary = sorted(word for word, papers in self._spread.items() if papers >= _FEWEST_PAPERS)
        words = WordModel([0.0] * len(labels), {})
        said = np.zeros((len(truth), len(labels)), np.float32)
        if vocabulary:
            matrix = self._word_matrix(vocabulary)
            for fold, part in enumerate(parts):
                model = LogisticRegression(C=_WORD_FREEDOM, max_iter=200).fit(matrix[part], truth[part], weights[part])
                if fold < FOLDS:
                    said[folds == fold] = model.predict_proba(matrix[folds == fold])
            words = _word_model(model, vocabulary)
        values, predicted = np.hstack([np.reshape(self._values, (len(truth), -1)), said]), np.zeros_like(said)
        for fold, part in enumerate(parts):
            settings = _TREES | self._objective(part) | options | {"num_leaves": leaves}
            booster = lightgbm.train(
                settings, lightgbm.Dataset(values[part], truth[part], weight=weights[part]), rounds
            )
            if fold < FOLDS:
                scores = booster.predict(values[folds == fold], raw_score=True, num_threads=1)
                by_label = scores if scores.ndim > 1 else np.column_stack([np.zeros_like(scores), scores])
                predicted[folds == fold] = softmax(by_label, axis=1)
        loss = self._loss(predicted, truth, weights)
        print(f"{self.decision.name}: {(weights > 0).sum()} cases, log loss {loss:.4f} out of fold", flush=True)
        trees = [nested(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
        by_label = [[], trees] if len(labels) == 2 else [trees[start :: len(labels)] for start in range(len(labels))]
        scorer = Scorer(labels, list(self.decision.explanations), words, by_label, **asdict(self._origin))
        save(f"papers_{self.decision.name}", scorer)
        return predicted

    def _objective(self, part: np.ndarray) -> dict[str, Any]:
        """Return LightGBM's objective, for the cases that `part` marks."""
        count = len(self.decision.labels)
        return {"objective": "binary"} if count == 2 else {"objective": "multiclass", "num_class": count}

    def _loss(self, predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> float:
        return np.average(-np.log(predicted[np.arange(len(truth)), truth] + _TINY), weights=weights)

    def _word_matrix(self, vocabulary: list[str]) -> sparse.csr_matrix:
        counts = np.diff(self._ends)
        scales = np.repeat(1 / np.sqrt(np.maximum(counts, 1)), counts)
        return sparse.csr_matrix((scales, self._words, self._ends))[:, [self._numbers[word] for word in vocabulary]]


class Choices(Examples):
    """Cases that compete. Of those that are added together one is chosen, or none, whose odds are fixed at 1.

    A choice is right if it is any of the cases that are labelled `yes`, or none where there is no such case.
    """

    def __init__(self, decision: ScoredDecision[Any, Any], origin: Trained) -> None:
        super().__init__(decision, origin)
        self._sizes: list[int] = []

    def add(self, paper: str, cases: Iterable[tuple[Any, str, float]]) -> None:
        before = len(self._rows)
        super().add(paper, cases)
        self._sizes.append(len(self._rows) - before)

    @property
    def _choice_of_case(self) -> np.ndarray:
        return np.repeat(np.arange(len(self._sizes)), self._sizes)

    def _objective(self, part: np.ndarray) -> dict[str, Any]:
        choice = self._choice_of_case[part]

        def derivatives(scores: np.ndarray, cases: lightgbm.Dataset) -> tuple[np.ndarray, np.ndarray]:
            odds = np.exp(scores)
            chances = odds / (1 + np.bincount(choice, odds)[choice])
            of_right = chances * cases.get_label()
            wanted = of_right / (np.bincount(choice, of_right)[choice] + _TINY)
            return cases.get_weight() * (chances - wanted), cases.get_weight() * chances * (1 - chances)

        return {"objective": derivatives}

    def _loss(self, predicted: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> float:
        choice, odds = self._choice_of_case, predicted[:, 1] / predicted[:, 0]
        right_odds = np.where(np.bincount(choice, truth) > 0, np.bincount(choice, odds * truth), 1)
        losses = np.log1p(np.bincount(choice, odds)) - np.log(right_odds)
        return np.average(losses, weights=np.bincount(choice, weights) / self._sizes)


def _word_model(model: LogisticRegression, vocabulary: list[str]) -> WordModel:
    bias, weights = model.intercept_, model.coef_.T
    if len(bias) == 1:  # of two labels, only the second has weights
        bias, weights = np.array([0, *bias]), np.column_stack([np.zeros(len(weights)), weights])
    kept = {word: row for word, row in zip(vocabulary, weights, strict=True) if abs(row).max() > _LEAST_WEIGHT}
    return WordModel(bias.round(3).tolist(), {word: row.round(2).tolist() for word, row in kept.items()})


def fit_noise(cells: Iterable[tuple[Scanner, list[ScoreLink], ScoreLink]], origin: Trained) -> Noise:
    """Return the rates under which naive Bayes finds the right one likeliest among each cell's links."""
    mentions, starts, right, count = [], [], [], 0
    for scanner, links, true in cells:
        for number, link in enumerate(links, count):
            for (context, text), name in product(five_contexts(link.contexts), link.board.names):
                place = (number, CONTEXTS.index(context), KINDS.index(name.kind))
                mentions += ((*place, chance) for chance in likelihoods(name, text, scanner.taxonomy))
        starts.append(count)
        right.append(count + links.index(true))
        count += len(links)
    link_of, context_of, kind_of, likelihood = map(np.array, zip(*mentions, strict=True))

    def shares(point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return expit(point[: len(CONTEXTS)]), softmax(point[len(CONTEXTS) :])

    def loss(point: np.ndarray) -> float:
        rates, kinds = shares(point)
        gains = np.log1p((1 - rates[context_of]) * likelihood / (rates[context_of] * kinds[kind_of]))
        scores = np.bincount(link_of, gains, count)
        return float(np.mean(np.logaddexp.reduceat(scores, starts) - scores[right]))

    size = len(CONTEXTS) + len(KINDS)
    best = minimize(loss, np.zeros(size), bounds=[(-6, 6)] * size).x
    rates, kinds = (values.round(3).tolist() for values in shares(best))
    return Noise(dict(zip(CONTEXTS, rates, strict=True)), dict(zip(KINDS, kinds, strict=True)), **asdict(origin))
