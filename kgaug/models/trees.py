"""Many decision trees evaluated at once, on the bits of one integer (the QuickScorer method).

Each leaf has a bit. A test that sends a value high rules out the leaves on its low side, and the lowest bit that is
left in each tree is the leaf that a walk would reach. This is about ten times quicker than walking.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from operator import and_
from typing import Any

_UNIT = 1e-4  # to which leaves are rounded


class Trees:
    def __init__(self, trees: Sequence[Any]) -> None:
        self._leaves: list[int] = []
        self._ruled_out: dict[int, dict[float, int]] = defaultdict(lambda: defaultdict(int))
        self._firsts = 0
        for tree in trees:
            self._firsts |= 1 << len(self._leaves)
            self._add(tree)
        self._all = (1 << len(self._leaves)) - 1
        self._tests = [
            (
                feature,
                sorted(found),
                list(accumulate((~found[each] for each in sorted(found)), and_, initial=self._all)),
            )
            for feature, found in self._ruled_out.items()
        ]
        # The leaves' scores, as one integer for each of their binary digits.
        least = min(self._leaves, default=0)
        raised = [leaf - least for leaf in reversed(self._leaves)]
        places = range(max(raised, default=0).bit_length())
        self._digits = [int("".join("01"[leaf >> place & 1] for leaf in raised), 2) for place in places]
        self._base = least * len(trees)

    def score(self, values: Sequence[float]) -> float:
        """Return the sum of the leaves that the values lead to."""
        left = self._all
        for feature, thresholds, kept in self._tests:
            left &= kept[bisect_left(thresholds, values[feature])]
        reached = left & ~(left - self._firsts)
        return _UNIT * (self._base + sum([(reached & each).bit_count() << n for n, each in enumerate(self._digits)]))

    def _add(self, node: Any) -> None:  # noqa: ANN401
        if not isinstance(node, list):
            self._leaves.append(round(node / _UNIT))
            return
        feature, threshold, low, high = node
        start = len(self._leaves)
        self._add(low)
        self._ruled_out[feature][threshold] |= (1 << len(self._leaves)) - (1 << start)
        self._add(high)
