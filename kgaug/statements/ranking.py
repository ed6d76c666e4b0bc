"""Shares out a statement's meaning among its programs, by the traits of each."""

from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate, chain

import numpy as np

from kgaug import models
from kgaug.models.scorer import softmax
from kgaug.models.trained import Trained, require_features
from kgaug.statements.accounting import Account
from kgaug.statements.linked import LinkedStatement
from kgaug.statements.objections import OBJECTIONS, RISKS, Objection
from kgaug.statements.programs import Step
from kgaug.statements.ranker_features import FEATURES, ProgramDescriber

RUNS = 2  # of training, each with a hidden layer of its own. The ranker is their average
HIDDEN_WEIGHTS = np.array([0.3, -0.3] * 8, np.float32)  # half of the hidden units speak for a program, and half against

_CONSIDERED = 6  # programs, of which the likeliest that leaves nothing out is chosen
_LEAST_ODDS = 0.03  # of that one against the likeliest of all
_LEAST_UNSPACED_ODDS = 0.002  # the ranker has seen few Chinese statements, and overrates a reading that comes out true

Ranked = list[tuple[float, Step]]  # each program after its share


class Ranker(Trained, frozen=True, dict=True):
    """A program's score is the sum of its traits' weights, and of a hidden layer over the sum of their vectors."""

    features: list[str]  # that it was trained on
    weights: dict[str, float]  # of the traits that the features yield
    vectors: dict[str, list[float]]  # of the commonest traits
    ordinary: list[str]  # English words that statements often use without quoting their table

    def scores(self, describer: ProgramDescriber, programs: list[list[int]]) -> tuple[list[float], list[float]]:
        """Return the weight of each group of traits, and the score of each program, which is a list of groups."""
        row_of, matrix = self._matrix
        by_group = _sums(matrix, [[0, *filter(None, map(row_of.get, traits))] for _, traits in describer.groups])
        by_program = _sums(by_group, programs)
        scores = by_program[:, 0] + np.maximum(by_program[:, 1:], 0) @ np.tile(HIDDEN_WEIGHTS / RUNS, RUNS)
        return by_group[:, 0].tolist(), scores.tolist()

    @cached_property
    def ordinary_words(self) -> frozenset[str]:
        return frozenset(self.ordinary)

    @cached_property
    def _matrix(self) -> tuple[dict[str, int], np.ndarray]:
        """Each trait's row, and the rows: a weight and then a vector. Row 0 is empty."""
        row_of = {trait: row for row, trait in enumerate(self.weights | self.vectors, 1)}
        matrix = np.zeros((len(row_of) + 1, RUNS * len(HIDDEN_WEIGHTS) + 1))
        matrix[1 : len(self.weights) + 1, 0] = list(self.weights.values())
        for trait, vector in self.vectors.items():
            matrix[row_of[trait], 1:] = vector
        return row_of, matrix


@cache
def shipped_ranker() -> Ranker:
    ranker: Ranker = models.load("statements_ranker", Ranker)
    require_features("ranking programs", ranker.features, [feature.__name__ for feature in FEATURES])
    return ranker


def _sums(matrix: np.ndarray, lists: list[list[int]]) -> np.ndarray:
    """Add up the rows that each list gives."""
    starts = list(accumulate(map(len, lists[:-1]), initial=0))
    return np.add.reduceat(matrix.take(list(chain.from_iterable(lists)), axis=0), starts)


class Ranking:
    """A statement's programs with their shares, the best first. What those leave is the share of "none of these"."""

    def __init__(self, statement: LinkedStatement, programs: Sequence[Step], ranker: Ranker) -> None:
        self.statement, self.describer = statement, ProgramDescriber(statement)
        described = [*map(self.describer.describe, programs), self.describer.nothing()]
        self.group_weights, scores = ranker.scores(self.describer, described)
        shares = softmax(scores)
        self.ranked: Ranked = sorted(zip(shares, programs, strict=False), key=lambda pair: -pair[0])
        greatest, likeliest = self.ranked[0]
        least = greatest * (_LEAST_UNSPACED_ODDS if statement.unspaced else _LEAST_ODDS)
        near = (program for share, program in self.ranked[:_CONSIDERED] if share >= least)
        accounts = (Account(statement, program, ranker.ordinary_words) for program in near)
        whole = next((account for account in accounts if account.is_whole), None)
        self.best = whole or Account(statement, likeliest, ranker.ordinary_words)
        self.ranked.sort(key=lambda pair: pair[1] is not self.best.program)

    @cached_property
    def rival(self) -> Account | None:
        """The likeliest program with the other result."""
        programs = (program for _, program in self.ranked if program.value != self.best.program.value)
        return next((Account(self.statement, program, self.best.ordinary) for program in programs), None)

    @cached_property
    def objections(self) -> dict[Objection, str]:
        """The first reason that each objection and each risk gives against the best program, or nothing."""
        return {objection: next(objection(self.best), "") for objection in (*OBJECTIONS, *RISKS)}

    def share(self, result: bool) -> float:
        return sum(share for share, program in self.ranked if program.value == result)
