"""Many decision trees evaluated at once, by the bit masks of the QuickScorer method (Lucchese et al., SIGIR 2015).

Each leaf of a tree has a bit. A test that sends a value high rules out the leaves on its low side, and the first leaf
that no test rules out is the one that a walk would reach. A feature's thresholds cut its range into intervals, and what
each interval rules out in all the trees is worked out once. So a case costs one row of masks for each feature.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

_UNIT = 1e-4  # to which leaves are rounded
_MOST_LEAVES = 64  # of one tree: the bits of the widest integer

Node = Any  # a leaf's score, or `[feature, threshold, low node, high node]`


class Trees:
    """Several ensembles of trees over the same features, such as one for each label."""

    def __init__(self, ensembles: Sequence[Sequence[Node]]) -> None:
        flat = _FlatTrees()
        first_trees = []
        for ensemble in ensembles:
            first_trees.append(len(flat.first_leaves))
            for tree in ensemble or [0.0]:
                for piece in _pieces(tree, _MOST_LEAVES):
                    flat.add_tree(piece)
        self._first_trees = np.array(first_trees, np.intp)
        self._before_leaves = np.array(flat.first_leaves, np.intp) - 1
        self._leaves = np.rint(np.array(flat.leaves) / _UNIT).astype(np.int64)
        # Each distinct test opens an interval, which the feature's next test closes.
        tests = sorted(set(flat.tests))
        self._features = np.array([feature for feature, _ in tests], np.intp)
        self._lows = np.array([threshold for _, threshold in tests], np.float64)
        self._highs = np.full(len(tests), np.inf)
        self._ruled_out = flat.masks_by_test(tests)
        starts = np.flatnonzero(np.diff(self._features, prepend=-1)).tolist()
        for start, end in pairwise([*starts, len(tests)]):
            self._highs[start : end - 1] = self._lows[start + 1 : end]
            self._ruled_out[start:end] = np.bitwise_or.accumulate(self._ruled_out[start:end])

    def scores(self, values: Sequence[float]) -> list[float]:
        """Return, for each ensemble, the sum of the leaves that the values lead to."""
        # No index is out of range, and `clip` only saves the time of checking that.
        tested = np.fromiter(values, np.float64, len(values)).take(self._features, mode="clip")
        (intervals,) = ((tested > self._lows) & (tested <= self._highs)).nonzero()
        ruled_out = np.bitwise_or.reduce(self._ruled_out.take(intervals, axis=0, mode="clip"))
        up_to_reached = np.bitwise_count(ruled_out ^ (ruled_out + 1))  # the bits up to and with the lowest 0
        reached = self._leaves.take(self._before_leaves + up_to_reached)
        return [_UNIT * total for total in np.add.reduceat(reached, self._first_trees).tolist()]


class _FlatTrees:
    """The tests and the leaves of some trees, in lists. A tree's leaves run from its low side to its high."""

    def __init__(self) -> None:
        self.leaves: list[float] = []
        self.first_leaves: list[int] = []  # for each tree
        self.tests: list[tuple[int, float]] = []  # a feature and a threshold
        self._trees: list[int] = []  # for each test
        self._masks: list[int] = []  # for each test, the bits of the leaves on its low side
        self._most_leaves = 0

    def add_tree(self, tree: Node) -> None:
        self.first_leaves.append(len(self.leaves))
        self._most_leaves = max(self._most_leaves, self._add_node(tree, 0))

    def masks_by_test(self, distinct_tests: list[tuple[int, float]]) -> np.ndarray:
        """Return what each test rules out, with a row for each test and a column for each tree."""
        row_of = {test: row for row, test in enumerate(distinct_tests)}
        rows = np.array([row_of[test] for test in self.tests], np.intp)
        bits = np.min_scalar_type(2**self._most_leaves - 1)
        table = np.zeros((len(distinct_tests), len(self.first_leaves)), bits)
        np.bitwise_or.at(table, (rows, np.array(self._trees, np.intp)), np.array(self._masks, bits))
        return table

    def _add_node(self, node: Node, first_bit: int) -> int:
        """Return the bit that follows those of the node's leaves."""
        if not isinstance(node, list):
            self.leaves.append(node)
            return first_bit + 1
        feature, threshold, low, high = node
        middle_bit = self._add_node(low, first_bit)
        self.tests.append((feature, threshold))
        self._trees.append(len(self.first_leaves) - 1)
        self._masks.append((1 << middle_bit) - (1 << first_bit))
        return self._add_node(high, middle_bit)


def _pieces(node: Node, most_leaves: int) -> list[Node]:
    """A large tree is the sum of its two sides, each of which scores 0 for the values of the other."""
    if _count_leaves(node) <= most_leaves:
        return [node]
    feature, threshold, low, high = node
    lows = [[feature, threshold, piece, 0.0] for piece in _pieces(low, most_leaves - 1)]
    highs = [[feature, threshold, 0.0, piece] for piece in _pieces(high, most_leaves - 1)]
    return lows + highs


def _count_leaves(node: Node) -> int:
    return _count_leaves(node[2]) + _count_leaves(node[3]) if isinstance(node, list) else 1
