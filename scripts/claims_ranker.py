"""Fits the log-linear ranker of programs from statements that are labelled only true or false.

A statement is true with the summed share of its true programs. One more program, which stands for "none of these",
is true half of the time. Training raises the likelihood of the labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from learning import SEED
from scipy import sparse

NOISE = 0.02  # of wrong labels
_BATCH = 200
_EPOCHS = 5
_RATE = 0.15
_DECAY = 0.25


@dataclass(frozen=True)
class Searched:
    """One statement's programs. The last is "none of these"."""

    features: np.ndarray  # of all groups, end to end
    group_sizes: np.ndarray
    groups: np.ndarray  # of all programs, end to end
    program_sizes: np.ndarray
    credit: np.ndarray  # the likelihood of the label under each program


class Batch:
    def __init__(self, found: Sequence[Searched]) -> None:
        offsets = np.cumsum([0, *(len(each.group_sizes) for each in found)])
        groups = np.concatenate([each.groups + offset for each, offset in zip(found, offsets, strict=False)])
        self.known, features = np.unique(np.concatenate([each.features for each in found]), return_inverse=True)
        self.features = _ones(features, [each.group_sizes for each in found], len(self.known))
        self.groups = _ones(groups, [each.program_sizes for each in found], offsets[-1])
        self.sizes = np.array([len(each.credit) for each in found])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.credit = np.concatenate([each.credit for each in found])

    def shares(self, weights: np.ndarray) -> np.ndarray:
        scores = self.groups @ (self.features @ weights[self.known])
        scores = np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes))
        return self._normalised(scores)

    def gradient(self, weights: np.ndarray) -> np.ndarray:
        shares = self.shares(weights)
        return self.features.T @ (self.groups.T @ (self._normalised(shares * self.credit) - shares))

    def _normalised(self, values: np.ndarray) -> np.ndarray:
        return values / np.repeat(np.add.reduceat(values, self.starts), self.sizes)


def fit(found: Sequence[Searched], allowed: np.ndarray) -> np.ndarray:
    """Return a weight for each feature, by AdaGrad. Those that are not `allowed` stay at zero."""
    random = np.random.default_rng(SEED)
    order = random.permutation(len(found))
    batches = [Batch([found[n] for n in order[at : at + _BATCH]]) for at in range(0, len(order), _BATCH)]
    weights, squares = np.zeros(len(allowed)), np.ones(len(allowed))
    seen = np.bincount(np.concatenate([batch.known for batch in batches]), minlength=len(allowed))
    for _ in range(_EPOCHS):
        for batch in (batches[n] for n in random.permutation(len(batches))):
            known = batch.known
            step = (batch.gradient(weights) - _DECAY * weights[known] / seen[known]) * allowed[known]
            squares[known] += step**2
            weights[known] += _RATE * step / np.sqrt(squares[known])
    return weights


def rank(found: Sequence[Searched], weights: np.ndarray) -> list[np.ndarray]:
    """Return the shares of each statement's programs."""
    batches = (Batch(found[at : at + _BATCH]) for at in range(0, len(found), _BATCH))
    return [shares for batch in batches for shares in np.split(batch.shares(weights), batch.starts[1:])]


def _ones(columns: np.ndarray, sizes: list[np.ndarray], width: int) -> sparse.csr_matrix:
    starts = np.concatenate([[0], np.cumsum(np.concatenate(sizes))])
    return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(starts) - 1, width))
