"""Boosted trees on hundreds of thousands of rows, and the noise rates of the naive Bayes linker."""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
from learning import SEED
from scipy.optimize import minimize
from scipy.special import expit, softmax
from sklearn.ensemble import HistGradientBoostingClassifier

from kgaug.models import Features, Forest
from kgaug.papers.bayes import CONTEXTS, Noise, five_contexts, pieces
from kgaug.papers.contexts import Contexts
from kgaug.papers.mentions import KINDS, Lexicon

FOLDS = 4


class Rows:
    """Examples, kept as arrays a paper because they are many."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._blocks: list[tuple[np.ndarray, np.ndarray, np.ndarray, int]] = []

    def add(self, features: Iterable[Features], labels: Sequence[bool], weights: Sequence[float], fold: int) -> None:
        """Add a paper's examples. One of weight 0 is only predicted."""
        values = []
        for each in features:
            self.names = self.names or list(each)
            values.append(itemgetter(*self.names)(each))
        self._blocks.append((np.array(values, np.float32), np.array(labels, bool), np.array(weights, float), fold))

    def features(self, paper: int, example: int) -> Features:
        return dict(zip(self.names, self._blocks[paper][0][example].tolist(), strict=True))

    def fit(self, **options: float) -> tuple[Forest, list[list[float]]]:
        """Return the forest of all examples, and each paper's predictions by a forest that never saw it."""
        models = [self._fit(fold, options) for fold in range(FOLDS)]
        found = [models[fold].predict_proba(x)[:, 1].tolist() if len(x) else [] for x, _, _, fold in self._blocks]
        model = self._fit(None, options)
        trees = [_nested(predictor.nodes, 0) for (predictor,) in model._predictors]
        return Forest(self.names, {"no": [], "yes": [round(model._baseline_prediction.item(), 4), *trees]}), found

    def _fit(self, held: int | None, options: dict[str, float]) -> HistGradientBoostingClassifier:
        blocks = [(x[w > 0], y[w > 0], w[w > 0]) for x, y, w, fold in self._blocks if fold != held and len(x)]
        values, labels, weights = map(np.concatenate, zip(*blocks, strict=True))
        settings = {"max_bins": 63, "max_features": 0.2, "l2_regularization": 10, "min_samples_leaf": 60} | options
        model = HistGradientBoostingClassifier(early_stopping=False, random_state=SEED, **settings)
        return model.fit(values, labels, sample_weight=weights)


def _nested(nodes: np.ndarray, number: int) -> Any:  # noqa: ANN401
    node = nodes[number]
    if node["is_leaf"]:
        return round(float(node["value"]), 3)
    # Rounding up keeps a value that equals the threshold on its side.
    threshold = float(np.ceil((node["num_threshold"] + 1e-6) * 1e5) / 1e5)
    return [int(node["feature_idx"]), threshold, _nested(nodes, node["left"]), _nested(nodes, node["right"])]


class Evidence:
    """The pieces of evidence for the leaderboards of labelled cells."""

    def __init__(self) -> None:
        self._pieces: list[tuple[int, int, int, float, int]] = []  # candidate, context, kind, likelihood, count
        self._cells: list[int] = []  # of each candidate
        self._right: list[bool] = []
        self.count = 0

    def add(self, contexts: Contexts, lexicon: Lexicon, boards: Sequence[int], right: int) -> None:
        wanted = {entity for board in boards for entity in lexicon.boards[board]}
        for context, sighting in enumerate(five_contexts(contexts).values()):
            counts = Counter(piece for piece in pieces(sighting, lexicon) if piece[0] in wanted)
            for (entity, likelihood), count in counts.items():
                kind = KINDS.index(lexicon.entities[entity].kind)
                for candidate, board in enumerate(boards, len(self._cells)):
                    if lexicon.boards[board][kind] == entity:
                        self._pieces.append((candidate, context, kind, likelihood, count))
        self._cells += [self.count] * len(boards)
        self._right += [board == right for board in boards]
        self.count += 1

    def fit(self) -> Noise:
        """Return the rates under which the right leaderboards are likeliest."""
        candidate, context, kind, likelihood, count = map(np.array, zip(*self._pieces, strict=True))

        def loss(point: np.ndarray) -> float:
            rates, kinds = expit(point[:5]), softmax(point[5:])
            gains = count * np.log1p((1 - rates[context]) * likelihood / (rates[context] * kinds[kind]))
            scores = np.bincount(candidate, gains, len(self._cells))
            totals = np.logaddexp.reduceat(scores, np.unique(self._cells, return_index=True)[1])
            return float(np.mean(totals - scores[self._right]))

        point = minimize(loss, np.zeros(8), method="L-BFGS-B", bounds=[(-6, 6)] * 8).x
        rates, kinds = expit(point[:5]).round(3).tolist(), softmax(point[5:]).round(3).tolist()
        return Noise(dict(zip(CONTEXTS, rates, strict=True)), dict(zip(KINDS, kinds, strict=True)))
