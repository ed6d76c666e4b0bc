"""Fits the log-linear ranker of programs from statements that are labelled only true or false.

A statement is true with the summed share of its true programs. One more program, which stands for "none of these",
is true half of the time. Training raises the likelihood of the labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from training.learning import SEED

NOISE = 0.02  # of wrong labels
_BATCH = 200
_EPOCHS = 6
_RATE = 0.15
_DECAY = 1.0
_DROPOUT = 0.25  # the share of the facts that each batch does without


@dataclass(frozen=True)
class Searched:
    """One statement's programs. The last is "none of these"."""

    facts: np.ndarray  # of all groups, end to end
    group_sizes: np.ndarray
    groups: np.ndarray  # of all programs, end to end
    program_sizes: np.ndarray
    credit: np.ndarray  # the likelihood of the label under each program
    weight: float


class Batch:
    def __init__(self, found: Sequence[Searched], places: np.ndarray) -> None:
        """`places` gives each fact's place among the weights. Those that are too rare all have the last."""
        offsets = np.cumsum([0, *(len(each.group_sizes) for each in found)])
        groups = np.concatenate([each.groups + offset for each, offset in zip(found, offsets, strict=False)])
        facts = places[np.concatenate([each.facts for each in found])]
        self.facts = _ones(facts, [each.group_sizes for each in found], places.max() + 1)
        self.groups = _ones(groups, [each.program_sizes for each in found], offsets[-1])
        self.known = np.flatnonzero(np.bincount(facts))
        self.sizes = np.array([len(each.credit) for each in found])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.credit = np.concatenate([each.credit for each in found])
        self.weights = np.repeat([each.weight for each in found], self.sizes).astype(np.float32)

    def shares(self, weights: np.ndarray) -> np.ndarray:
        scores = self.groups @ (self.facts @ weights)
        return self._normalised(np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes)))

    def gradient(self, weights: np.ndarray) -> np.ndarray:
        shares = self.shares(weights)
        return self.facts.T @ (self.groups.T @ (self.weights * (self._normalised(shares * self.credit) - shares)))

    def _normalised(self, values: np.ndarray) -> np.ndarray:
        return values / np.repeat(np.add.reduceat(values, self.starts), self.sizes)


def fit(found: Sequence[Searched], count: int, fewest: int) -> np.ndarray:
    """Return a weight for each of `count` facts, by AdaGrad. One that the `fewest` statements lack stays at zero."""
    uses = np.zeros(count)
    for each in found:
        uses[each.facts] += each.weight
    common = int((uses >= fewest).sum())
    places = np.where(uses >= fewest, np.cumsum(uses >= fewest) - 1, common).astype(np.int32)
    random = np.random.default_rng(SEED)
    order = random.permutation(len(found))
    batches = [Batch([found[n] for n in order[at : at + _BATCH]], places) for at in range(0, len(order), _BATCH)]
    weights, squares = np.zeros(places.max() + 1, np.float32), np.ones(places.max() + 1, np.float32)
    seen = np.bincount(np.concatenate([batch.known for batch in batches]))
    for _ in range(_EPOCHS):
        for batch in (batches[n] for n in random.permutation(len(batches))):
            known = batch.known[batch.known < common]
            kept = (random.random(len(weights), np.float32) >= _DROPOUT) / np.float32(1 - _DROPOUT)
            step = (batch.gradient(weights * kept) * kept)[known] - _DECAY * weights[known] / seen[known]
            squares[known] += step**2
            weights[known] += _RATE * step / np.sqrt(squares[known])
    return weights[places].astype(float)


def _ones(columns: np.ndarray, sizes: list[np.ndarray], width: int) -> sparse.csr_matrix:
    starts = np.concatenate([[0], np.cumsum(np.concatenate(sizes))])
    return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(starts) - 1, width))
