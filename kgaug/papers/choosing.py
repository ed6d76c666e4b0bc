"""Step 5: of all the links in a paper, the one result that each leaderboard gets."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from kgaug.models import Features
from kgaug.papers.headline import Scored
from kgaug.papers.mentions import Lexicon
from kgaug.papers.model import Result

_Item = TypeVar("_Item")

_LEAST_FIT = 0.02
_OF_SCORE = (
    *("leaderboard", "own", "cited", "better own", "better", "place", "bold score", "score in abstract", "digits"),
    *("score in text", "tables with score", "model: scores", "model: wins", "tables", "tables before", "rivals"),
    *("labels: own", "cited labels", "test cue: average", "test cue: validation", "test cue: test"),
)
_OF_LINK = (
    *("dataset near", "dataset wide", "dataset paper", "dataset abstract", "dataset mentions", "dataset missing"),
    *("metric cell", "metric near", "metric paper", "task title", "task abstract", "task paper", "task mentions"),
    *("test explained", "metrics of pair", "tasks of dataset", "direction agrees", "dataset boards"),
)


class Thresholds(Struct, frozen=True):
    link: float  # the first threshold: a less confident link is dropped before values are compared
    doubt: float  # so is one with less than this share of its leaderboard's top confidence
    result: float  # the second threshold, for the best value


class Link(Struct, frozen=True):
    """A score, and a leaderboard that it may belong to."""

    score: Scored
    board: int
    entities: Sequence[int]  # the leaderboard's task, dataset and metric
    fit: float  # the probability that it belongs to this leaderboard
    features: dict[str, float]

    @property
    def joint(self) -> float:
        return self.score.headline * self.fit


def links_of(score: Scored, described: Mapping[int, Features], fits: Sequence[float], lexicon: Lexicon) -> list[Link]:
    """Keep the plausible leaderboards of a score."""
    shared = {name: score.features[name] for name in _OF_SCORE}
    return [
        Link(score, board, lexicon.boards[board], fit, shared | {name: features[name] for name in _OF_LINK})
        for (board, features), fit in zip(described.items(), fits, strict=True)
        if fit >= _LEAST_FIT
    ]


def link_features(links: Sequence[Link]) -> Iterator[dict[str, float]]:
    """Describe each link of a paper against those that compete with it and those that bear it out."""
    keys: dict[str, Callable[[Link], Hashable]] = {
        "paper": lambda _: 0,
        "table": lambda link: link.score.entry.table,
        "score": lambda link: id(link.score),
        "board": lambda link: link.board,
        "board and table": lambda link: (link.board, link.score.entry.table),
        "board and value": lambda link: (link.board, link.score.entry.score.number),
        "task": lambda link: link.entities[0],
        "dataset": lambda link: link.entities[1],
        "task and dataset": lambda link: tuple(link.entities[:2]),
    }
    summaries = {name: {at: _Summary(each) for at, each in grouped(links, key).items()} for name, key in keys.items()}
    for link in links:
        features = link.features | {"headline": link.score.headline, "fit": link.fit, "joint": link.joint}
        for name, key in keys.items():
            group = summaries[name][key(link)]
            features[f"{name}: sum"] = group.total
            features[f"{name}: best"] = group.joints[0]
            features[f"{name}: lead"] = link.joint / (group.joints[link.joint == group.joints[0]] + 1e-3)
            features[f"{name}: fit"] = link.fit / group.fit
            features[f"{name}: headline"] = link.score.headline / group.headline
        features["value's share"] = features["board and value: sum"] / features["board: sum"]
        features["task's share"] = features["task: sum"] / features["paper: sum"]
        yield features


class _Summary:
    def __init__(self, links: list[Link]) -> None:
        self.joints = [*sorted((link.joint for link in links), reverse=True), 0.0]
        self.total = sum(self.joints)
        self.fit = max(link.fit for link in links)
        self.headline = max(link.score.headline for link in links)


def best_results(results: Iterable[Result], thresholds: Thresholds) -> list[Result]:
    """Keep the best value of the paper's own models on each leaderboard."""
    kept = []
    own = (result for result in results if result.own and result.confidence >= thresholds.link)
    for rivals in grouped(own, lambda result: (result.task, result.dataset, result.metric)).values():
        top = max(result.confidence for result in rivals)
        likely = [result for result in rivals if result.confidence >= top * thresholds.doubt]
        sign = 1 if max(likely, key=lambda result: result.confidence).higher_is_better else -1
        kept.append(max(likely, key=lambda result: (sign * result.number, result.confidence)))
    return [result for result in kept if result.confidence >= thresholds.result]


def grouped(items: Iterable[_Item], key: Callable[[_Item], Hashable]) -> dict[Hashable, list[_Item]]:
    groups: dict[Hashable, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
