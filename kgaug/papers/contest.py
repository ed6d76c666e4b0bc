"""The features that weigh a link against a paper's other links: those that compete with it or bear it out."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.papers.contexts import ScoreLink
from kgaug.papers.fit import FIT
from kgaug.papers.grouping import grouped
from kgaug.papers.taxonomy import Board

_LEAST_STRENGTH = 0.01  # weaker links are many, and hardly ever a result
_GROUPS: Mapping[str, Callable[[ScoreLink], Hashable]] = {
    "paper": lambda link: None,
    "score": lambda link: link.score,
    "board": lambda link: link.board,
    "board_in_table": lambda link: (link.board, link.score.table),
    "board_in_test": lambda link: (link.board, link.score.test),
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
        self.links = links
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


def rivals(links: Sequence[ScoreLink], boards: Iterable[Board]) -> dict[Board, list[Rival]]:
    """Return the links to each leaderboard, the strongest first."""
    metrics = Counter((board.task, board.dataset) for board in boards)
    strongest_first = sorted(links, key=strength, reverse=True)
    contest = [Rival(link, {}, metrics[link.board.task, link.board.dataset]) for link in strongest_first]
    for name, key in _GROUPS.items():
        groups = {shared: LinkGroup(members) for shared, members in grouped(strongest_first, key).items()}
        for rival in contest:
            rival.groups[name] = groups[key(rival.link)]
    return grouped(contest, lambda rival: rival.link.board)


def likeliest_value(picks: Mapping[ScoreLink, float]) -> tuple[ScoreLink, float]:
    """Choose among the links to one leaderboard, given the probability of each if it had no rival.

    A value that stands in several cells has the chances of them all. Return its best link, and its probability.
    """
    odds = {link: pick / (1 - pick) for link, pick in picks.items()}
    by_value = grouped(odds, lambda link: link.score.numeral.number).values()
    links = max(by_value, key=lambda alike: sum(odds[link] for link in alike))
    return max(links, key=odds.__getitem__), sum(odds[link] for link in links) / (1 + sum(odds.values()))


ENTERED: ScoredDecision[Rival, YesNo] = ScoredDecision("entered", YES_NO)  # has the paper a result on its leaderboard?
RESULT: ScoredDecision[Rival, YesNo] = ScoredDecision("result", YES_NO)  # if so, is it this score, rather than none?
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


@_for_both("value", "test", "task", "task_of_dataset", "metrics")
def shares(rival: Rival) -> Sequence[float]:
    """How much of the paper's strength its value, its test, its task and its other metrics have."""
    groups = rival.groups
    fit_by_metric = {link.board: link.fit for link in reversed(groups["task_and_dataset"].links)}
    return (
        groups["board_with_value"].strength / groups["board"].strength,
        groups["board_in_test"].strength / groups["board"].strength,
        groups["task"].strength / groups["paper"].strength,
        groups["task_and_dataset"].strength / groups["dataset"].strength,
        sum(fit_by_metric.values()) / rival.metrics,
    )


@RESULT.features(("by_metric", "by_metric_strongest", "by_table", "by_test_strongest"))
def better_values(rival: Rival) -> Sequence[float]:
    """How strong the links with a better value are: by the metric's direction, and by that which the tables show."""
    link, on_board, in_test = rival.link, rival.groups["board"], rival.groups["board_in_test"]
    sign, number = link.board.leaderboard.direction(), link.score.numeral.number
    by_metric = [strength(other) for other in on_board.links if sign * other.score.numeral.number > sign * number]
    by_table = [strength(other) for other in on_board.links if other.score.merit > link.score.merit]
    by_test = [strength(other) for other in in_test.links if other.score.merit > link.score.merit]
    return (
        *(sum(by_metric) / on_board.strength, max(by_metric, default=0) / strength(link)),
        *(sum(by_table) / on_board.strength, max(by_test, default=0) / strength(link)),
    )


@RESULT.features(("bold", "beaten_by", "beaten_by_own", "rivals"))
def in_test(rival: Rival) -> Sequence[float]:
    """How the score stands in its test."""
    score = rival.link.score
    better_own = sum(other.model.headline for other in score.test.scores if other.merit > score.merit)
    return score.cell.bold, score.beaten_by, better_own, len(score.test.scores)


@_for_both("own", "cited", "wins", "leaderboard", "ablation", "cited_models", "place", "tables")
def model_and_table(rival: Rival) -> Sequence[float]:
    """The score's model, and its table."""
    model, table = rival.link.score.model, rival.link.score.table
    of_table = table.type["leaderboard"], table.type["ablation"], table.cited_models, table.index
    return model.is_a("own"), model.is_a("cited"), model.wins, *of_table, len(table.prose.paper.tables)


@_for_both(*FIT.explanations)
def fit(rival: Rival) -> Sequence[float]:
    """How the score fits the leaderboard."""
    return FIT.describe(rival.link).values


@ENTERED.words
def leaderboard(rival: Rival) -> list[str]:
    """The words of its names, since papers are entered for an accuracy more readily than for their parameters."""
    return [f"{name.kind} {piece}" for name in rival.link.board.names for piece in name.pieces]
