"""The features that weigh a link against a paper's other links: those that compete with it or bear it out."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.papers.contexts import ScoreLink
from kgaug.papers.fit import FIT
from kgaug.papers.grouping import grouped
from kgaug.papers.model import CITATION
from kgaug.papers.taxonomy import Board
from kgaug.tables.shapes import share

_LEAST_STRENGTH = 0.02  # weaker links are many, and hardly ever a result
_GROUPS: Mapping[str, Callable[[ScoreLink], Hashable]] = {
    "paper": lambda link: None,
    "score": lambda link: link.score,
    "board": lambda link: link.board,
    "board_in_table": lambda link: (link.board, link.score.table),
    "board_with_value": lambda link: (link.board, link.score.numeral.number),
    "task": lambda link: link.board.task,
    "dataset": lambda link: link.board.dataset,
    "task_and_dataset": lambda link: (link.board.task, link.board.dataset),
    "task_and_metric": lambda link: (link.board.task, link.board.metric),
}


def strength(link: ScoreLink) -> float:
    return link.fit * link.score.model.headline


def contending(links: Iterable[ScoreLink]) -> list[ScoreLink]:
    return [link for link in links if strength(link) >= _LEAST_STRENGTH]


class LinkGroup:
    """Links that have something in common, the strongest first."""

    def __init__(self, links: list[ScoreLink]) -> None:
        self.links = sorted(links, key=strength, reverse=True)
        self.strength = sum(map(strength, links))
        self.fit = max(link.fit for link in links)

    def lead_of(self, link: ScoreLink) -> float:
        """Return a link's share of the strength that it and the strongest other link have."""
        strongest_other = next((strength(other) for other in self.links if other is not link), 0)
        return strength(link) / (strength(link) + strongest_other)


class Rival(NamedTuple):
    link: ScoreLink
    groups: dict[str, LinkGroup]  # that it is in
    metrics: int  # that the taxonomy has for its task and dataset


def rivals(links: Sequence[ScoreLink], boards: Iterable[Board]) -> list[Rival]:
    metrics = Counter((board.task, board.dataset) for board in boards)
    contest = [Rival(link, {}, metrics[link.board.task, link.board.dataset]) for link in links]
    for name, key in _GROUPS.items():
        groups = {shared: LinkGroup(members) for shared, members in grouped(links, key).items()}
        for rival in contest:
            rival.groups[name] = groups[key(rival.link)]
    return contest


def leads_its_board(rival: Rival) -> bool:
    return rival.groups["board"].links[0] is rival.link


ENTERED: ScoredDecision[Rival, YesNo] = ScoredDecision(
    "entered", YES_NO
)  # has the paper a result on this link's leaderboard?
RESULT: ScoredDecision[Rival, YesNo] = ScoredDecision("result", YES_NO)  # if so, is this score that result?
_Measure = Callable[[Rival], Sequence[float]]


def _for_both(*parts: str) -> Callable[[_Measure], _Measure]:
    return lambda measure: ENTERED.features(parts)(RESULT.features(parts)(measure))


@_for_both("fit", "headline", "strength")
def alone(rival: Rival) -> Sequence[float]:
    """What the earlier decisions say of the link."""
    return rival.link.fit, rival.link.score.model.headline, strength(rival.link)


@_for_both(*(f"{name}_{part}" for name in _GROUPS for part in ("strength", "lead", "fit")))
def against(rival: Rival) -> Sequence[float]:
    """The strength of the links that have something in common with it, and how it compares with their best."""
    values: list[float] = []
    for group in rival.groups.values():
        values += group.strength, group.lead_of(rival.link), rival.link.fit / group.fit
    return values


@_for_both("value", "better_values", "task", "task_of_dataset", "metrics")
def shares(rival: Rival) -> Sequence[float]:
    """How much of the paper's strength its value, better values, its task and its other metrics have."""
    groups = rival.groups
    better = (link for link in groups["board"].links if link.score.merit > rival.link.score.merit)
    fit_by_metric = {link.board: link.fit for link in reversed(groups["task_and_dataset"].links)}
    return (
        groups["board_with_value"].strength / groups["board"].strength,
        sum(map(strength, better)) / groups["board"].strength,
        groups["task"].strength / groups["paper"].strength,
        groups["task_and_dataset"].strength / groups["dataset"].strength,
        sum(fit_by_metric.values()) / rival.metrics,
    )


@_for_both("bold", "beaten_by", "beaten_by_own", "rivals")
def in_test(rival: Rival) -> Sequence[float]:
    """How the score stands in its test."""
    score = rival.link.score
    better_own = sum(other.model.headline for other in score.test.scores if other.merit > score.merit)
    return score.cell.bold, score.beaten_by, better_own, len(score.test.scores)


@_for_both("own", "cited", "wins", "leaderboard", "ablation", "citing", "place", "tables")
def model_and_table(rival: Rival) -> Sequence[float]:
    """The score's model, and its table."""
    model, table = rival.link.score.model, rival.link.score.table
    citing = share(CITATION in other.text for other in table.models)
    of_table = table.type["leaderboard"], table.type["ablation"], citing, table.index, len(table.prose.paper.tables)
    return model.is_a("own"), model.is_a("cited"), model.wins, *of_table


@_for_both(*FIT.explanations)
def fit(rival: Rival) -> Sequence[float]:
    """How the score fits the leaderboard."""
    return _described(rival.link).values


_described = lru_cache(maxsize=2**10)(FIT.describe)  # a link is described for both decisions
