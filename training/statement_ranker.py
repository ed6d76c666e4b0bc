"""Fits the ranker of programs from statements that are labelled only true or false.

A statement is true with the summed share of its true programs. One more program, which stands for "none of these",
is true half of the time, and is the right one where the table cannot settle the statement.
Training raises the likelihood of the labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from kgaug.statements.programs import Step
from kgaug.statements.ranker_features import UNSPACED, ProgramDescriber, shape_of
from kgaug.statements.ranking import HIDDEN_WEIGHTS, RUNS, Ranker
from kgaug.statements.verdicts import Outcome
from training.learning import SEED

_NOISE = 0.02  # the share of wrong labels
_OTHER_ENDING = 0.1  # the credit of a program that does not end as the right one is known to
_COMMON = 0.003  # the share of the statements that must have a trait, for it to get a vector
_FIRST_SPREAD = 0.1  # of the vectors, which start at random
_EPOCHS = 6
_RATE = 0.15
_DECAY = 1.0
_DROPOUT = 0.25  # the share of the traits that each batch does without


@dataclass(frozen=True)
class _Programs:
    """One statement's programs. The last is "none of these"."""

    traits: np.ndarray  # of all groups, end to end
    group_sizes: np.ndarray
    groups: np.ndarray  # of all programs, end to end
    program_sizes: np.ndarray
    credit: np.ndarray  # the likelihood of the label under each program
    prior: np.ndarray  # each program's score under the weights that are adapted


class RankerData:
    """What the ranker learns from. With a `prior` it learns only what to add to the weights of unspaced statements."""

    def __init__(self, prior: Ranker | None = None) -> None:
        self._prior = prior
        self._numbers: dict[str, int] = {}
        self._statements: list[_Programs] = []

    def add(
        self, describer: ProgramDescriber, programs: Sequence[Step], label: Outcome, endings: tuple[str, ...]
    ) -> None:
        described = [*map(describer.describe, programs), describer.nothing()]
        results = ["supported" if program.value else "refuted" for program in programs]
        agrees = np.array([*(result == label for result in results), 1 if label == "unknown" else 0.5], np.float32)
        credit = _NOISE + (1 - 2 * _NOISE) * agrees
        if endings:
            ends_so = [shape_of(program).startswith(endings) for program in programs]
            credit *= np.where([*ends_so, False], 1, _OTHER_ENDING)
        groups = [traits for _, traits in describer.groups]
        prior = np.zeros(len(described), np.float32)
        if self._prior:
            prior += self._prior.scores(describer, described)[1]
            groups = [[trait for trait in traits if trait.startswith(UNSPACED)] for traits in groups]
        numbers = [self._numbers.setdefault(trait, len(self._numbers)) for traits in groups for trait in traits]
        self._statements.append(
            _Programs(
                np.array(numbers, np.int32),
                np.array([len(traits) for traits in groups], np.int32),
                np.array([group for program in described for group in program], np.int32),
                np.array([len(program) for program in described], np.int32),
                credit,
                prior,
            )
        )

    def fit(self, fewest: int, batch_size: int, least_weight: float) -> tuple[dict[str, float], dict[str, list[float]]]:
        """Return the weights of the traits that the `fewest` statements have, and the vectors of the commonest."""
        uses = np.zeros(len(self._numbers))
        for statement in self._statements:
            uses[statement.traits] += 1
        traits = [trait for trait, count in zip(self._numbers, uses, strict=True) if count >= fewest]
        places = np.where(uses >= fewest, np.cumsum(uses >= fewest) - 1, len(traits)).astype(np.int32)
        is_common = uses[uses >= fewest] >= _COMMON * len(self._statements)
        common = [n for n, trait in enumerate(traits) if is_common[n] and not trait.startswith(UNSPACED)]
        random = np.random.default_rng(SEED)
        shuffled = [self._statements[n] for n in random.permutation(len(self._statements))]
        starts = range(0, len(shuffled), batch_size)
        batches = [_Batch(shuffled[start : start + batch_size], places, len(traits) + 1, common) for start in starts]
        runs = [_adagrad(batches, len(traits) + 1, common, random) for _ in range(RUNS)]
        changes, vectors = np.mean([run[0] for run in runs], axis=0), np.hstack([run[1] for run in runs])
        weights = dict(self._prior.weights) if self._prior else {}
        for trait, change in zip(traits, changes.tolist(), strict=False):
            if abs(change) >= least_weight:
                weights[trait] = round(weights.get(trait, 0) + change, 2)
        return weights, dict(zip((traits[n] for n in common), vectors.astype(float).round(2).tolist(), strict=True))


class _Batch:
    def __init__(self, statements: Sequence[_Programs], places: np.ndarray, width: int, common: list[int]) -> None:
        """`places` gives each trait's place among the weights. Those that are too rare all have the last."""
        offsets = np.cumsum([0, *(len(one.group_sizes) for one in statements)])
        groups = np.concatenate([one.groups + offset for one, offset in zip(statements, offsets, strict=False)])
        traits = places[np.concatenate([one.traits for one in statements])]
        self.traits = _ones(traits, [one.group_sizes for one in statements], width)
        self.common_traits = self.traits[:, common]
        self.groups = _ones(groups, [one.program_sizes for one in statements], offsets[-1])
        self.known = np.flatnonzero(np.bincount(traits)[: width - 1])
        self.sizes = np.array([len(one.credit) for one in statements])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.credit = np.concatenate([one.credit for one in statements])
        self.prior = np.concatenate([one.prior for one in statements])

    def gradients(self, weights: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return those of the labels' log-likelihood."""
        hidden = np.maximum(self.groups @ (self.common_traits @ vectors), 0)
        scores = self.prior + self.groups @ (self.traits @ weights) + hidden @ HIDDEN_WEIGHTS
        shares = self._normalised(np.exp(scores - np.repeat(np.maximum.reduceat(scores, self.starts), self.sizes)))
        of_scores = self._normalised(shares * self.credit) - shares
        of_hidden = (hidden > 0) * of_scores[:, None] * HIDDEN_WEIGHTS
        return self.traits.T @ (self.groups.T @ of_scores), self.common_traits.T @ (self.groups.T @ of_hidden)

    def _normalised(self, values: np.ndarray) -> np.ndarray:
        return values / np.repeat(np.add.reduceat(values, self.starts), self.sizes)


def _adagrad(
    batches: list[_Batch], width: int, common: list[int], random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    weights, weight_squares = np.zeros(width, np.float32), np.ones(width, np.float32)
    vectors = _FIRST_SPREAD * random.standard_normal((len(common), len(HIDDEN_WEIGHTS)), np.float32)
    vector_squares = np.ones_like(vectors)
    seen = np.bincount(np.concatenate([batch.known for batch in batches]))
    for _ in range(_EPOCHS):
        for batch in (batches[n] for n in random.permutation(len(batches))):
            known, kept = batch.known, np.zeros(width, np.float32)
            kept[known] = (random.random(len(known), np.float32) >= _DROPOUT) / (1 - _DROPOUT)
            kept_vectors = kept[common][:, None]
            of_weights, of_vectors = batch.gradients(weights * kept, vectors * kept_vectors)
            step = (of_weights * kept)[known] - _DECAY * weights[known] / seen[known]
            weight_squares[known] += step**2
            weights[known] += _RATE * step / np.sqrt(weight_squares[known])
            step = of_vectors * kept_vectors - _DECAY * vectors / len(batches)
            vector_squares += step**2
            vectors += _RATE * step / np.sqrt(vector_squares)
    return weights, vectors


def _ones(columns: np.ndarray, sizes: list[np.ndarray], width: int) -> sparse.csr_matrix:
    starts = np.concatenate([[0], np.cumsum(np.concatenate(sizes))])
    return sparse.csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(starts) - 1, width))
