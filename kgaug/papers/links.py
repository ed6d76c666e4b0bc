"""How each link of a paper stands against the links that compete with it and those that bear it out."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from msgspec import Struct

from kgaug.models import Features
from kgaug.papers.headline import Scored
from kgaug.papers.mentions import Lexicon

_Item = TypeVar("_Item")

LEAST_FIT = 0.02
_OF_SCORE = (
    *("leaderboard", "own", "cited", "better own", "better", "place", "bold score", "score in abstract", "digits"),
    *("score in text", "tables with score", "model: scores", "model: wins", "tables", "tables before", "rivals"),
    *("labels: own", "cited labels", "test cue: average", "test cue: validation", "test cue: test", "test cue: cost"),
)
_OF_LINK = (
    *("dataset near", "dataset wide", "dataset paper", "dataset abstract", "dataset mentions", "dataset missing"),
    *("dataset captions", "dataset whole mentions", "dataset fewest mentions", "dataset boards", "dataset loosely"),
    *("metric cell", "metric near", "metric paper", "metric loosely", "metric boards", "metric cue: cost"),
    *("task title", "task abstract", "task paper", "task mentions", "task fewest mentions", "task whole mentions"),
    *("task boards", "task mentions, lead", "test explained", "metrics of pair", "tasks of dataset"),
    "direction agrees",
)


class Link(Struct, frozen=True):
    """A score, and a leaderboard that it may belong to."""

    score: Scored
    board: int
    entities: Sequence[int]  # the leaderboard's task, dataset and metric
    fit: float  # the probability that the score belongs to it
    described: Features

    @classmethod
    def of(cls, score: Scored, board: int, lexicon: Lexicon, fit: float, described: Features) -> "Link":
        """Keep what still matters of the ranker's many features."""
        return cls(score, board, lexicon.boards[board], fit, {name: described[name] for name in _OF_LINK})

    @property
    def joint(self) -> float:
        return self.score.headline * self.fit


_GROUPS: Mapping[str, Callable[[Link], Hashable]] = {
    "paper": lambda _: 0,
    "table": lambda link: link.score.entry.table,
    "line": lambda link: link.score.line,
    "score": lambda link: id(link.score),
    "board": lambda link: link.board,
    "board and table": lambda link: (link.board, link.score.entry.table),
    "board and line": lambda link: (link.board, link.score.line),
    "board and value": lambda link: (link.board, link.score.entry.score.number),
    "task": lambda link: link.entities[0],
    "dataset": lambda link: link.entities[1],
    "task and dataset": lambda link: tuple(link.entities[:2]),
    "task and metric": lambda link: tuple(link.entities[::2]),
}


class _Summary:
    def __init__(self, links: Sequence[Link]) -> None:
        self.best, self.second, *_ = *sorted((link.joint for link in links), reverse=True), 0.0
        self.total = sum(link.joint for link in links)
        self.fit = max(link.fit for link in links)
        self.headline = max(link.score.headline for link in links)


def link_features(links: Sequence[Link]) -> Iterator[dict[str, float]]:
    """Describe each link of a paper."""
    summaries = {
        name: {at: _Summary(each) for at, each in grouped(links, key).items()} for name, key in _GROUPS.items()
    }
    pairs = grouped((links[number] for number in strongest(links)), _GROUPS["task and dataset"])
    for link in links:
        features = {"headline": link.score.headline, "fit": link.fit, "joint": link.joint}
        features |= {name: link.score.features[name] for name in _OF_SCORE}
        features.update(link.described)
        for name, key in _GROUPS.items():
            group = summaries[name][key(link)]
            features[f"{name}: sum"] = group.total
            features[f"{name}: best"] = group.best
            features[f"{name}: lead"] = link.joint / ((group.second if link.joint == group.best else group.best) + 1e-3)
            features[f"{name}: fit"] = link.fit / group.fit
            features[f"{name}: headline"] = link.score.headline / group.headline
        features["board: best fit"] = summaries["board"][link.board].fit
        features["value's share"] = features["board and value: sum"] / features["board: sum"]
        features["task's share"] = features["task: sum"] / features["paper: sum"]
        features["pair's share"] = features["task and dataset: sum"] / features["dataset: sum"]
        siblings = pairs[_GROUPS["task and dataset"](link)]
        features["metrics found"] = sum(each.fit for each in siblings) / features["metrics of pair"]
        yield features


def strongest(links: Sequence[Link]) -> list[int]:
    """Return the place in the list of each leaderboard's strongest link."""
    by_board = grouped(range(len(links)), lambda number: links[number].board)
    return [max(numbers, key=lambda number: links[number].joint) for numbers in by_board.values()]


def grouped(items: Iterable[_Item], key: Callable[[_Item], Hashable]) -> dict[Hashable, list[_Item]]:
    groups: dict[Hashable, list[_Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups
