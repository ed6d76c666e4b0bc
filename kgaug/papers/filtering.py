"""Step 5: of all the linked scores of a paper, the one that each leaderboard gets."""

from collections.abc import Iterable

from msgspec import Struct

from kgaug.papers.links import grouped
from kgaug.papers.model import Result

# One score may stand on several leaderboards, as for two tasks, if each is at least this likely beside the first.
_SHARED = 0.5


class Thresholds(Struct, frozen=True):
    link: float  # the first threshold: a less confident link is dropped before values are compared
    doubt: float  # so is one with less than this share of its leaderboard's top confidence
    result: float  # the second threshold, for the best value


def best_results(results: Iterable[Result], thresholds: Thresholds) -> list[Result]:
    """Keep the best value of the paper's own models on each leaderboard."""
    kept = []
    own = (result for result in results if result.own and result.confidence >= thresholds.link)
    for rivals in grouped(own, lambda result: (result.task, result.dataset, result.metric)).values():
        surest = max(rivals, key=lambda result: result.confidence)
        likely = [result for result in rivals if result.confidence >= surest.confidence * thresholds.doubt]
        sign = 1 if surest.higher_is_better else -1
        kept.append(max(likely, key=lambda result: (sign * result.number, result.confidence)))
    readings = grouped(kept, lambda result: result.place)
    return [
        result
        for rivals in readings.values()
        for result in rivals
        if result.confidence >= max(thresholds.result, _SHARED * max(rival.confidence for rival in rivals))
    ]
