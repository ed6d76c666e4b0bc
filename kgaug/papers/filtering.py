"""Of all the linked scores of a paper, the one that each leaderboard gets."""

from collections.abc import Iterable

from kgaug.papers.grouping import grouped
from kgaug.papers.model import ReportedResult

LEAST_CONFIDENCE = 0.2  # of any result that is given; out of fold, the micro F1 is highest here
_NEARLY_AS_SURE = 0.85  # a better value wins if it has this share of its leaderboard's top confidence
_SHARED = 0.7  # a score may stand on a second leaderboard, as for two tasks, with this share of its confidence


def best_results(
    results: Iterable[ReportedResult], least: float = LEAST_CONFIDENCE, shared: float = _SHARED
) -> list[ReportedResult]:
    """Keep the best value of the paper's own models on each leaderboard."""
    own = (result for result in results if result.own and result.confidence >= least)
    best = []
    for rivals in grouped(own, lambda result: (result.task, result.dataset, result.metric)).values():
        likely = _within(_NEARLY_AS_SURE, rivals)
        sign = 1 if likely[0].higher_is_better else -1
        best.append(max(likely, key=lambda result: (sign * result.number, result.confidence)))
    by_score = grouped(best, lambda result: result.place)
    return [result for rivals in by_score.values() for result in _within(shared, rivals)]


def _within(share: float, rivals: list[ReportedResult]) -> list[ReportedResult]:
    top = max(result.confidence for result in rivals)
    return [result for result in rivals if result.confidence >= share * top]
