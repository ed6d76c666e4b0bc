"""A score and its leaderboard to a `ReportedResult`, with its reasons."""

import math
from collections.abc import Iterator

from msgspec.structs import replace

from kgaug.models.chooser import likeliest
from kgaug.papers.agreement import gaps
from kgaug.papers.contexts import ScoreLink
from kgaug.papers.model import ReportedResult
from kgaug.papers.numerals import comparable
from kgaug.papers.scores import Score
from kgaug.papers.taxonomy import Leaderboard

ON_BOARD = "the paper has a result on this leaderboard"
_WITH_GAP = 0.45  # the most confidence of a link that the paper leaves open, so that it is held for review
_RULED_OUT = 0.1  # every paper that is learned from has results, so the decisions make the best of any table
_MOST_OF_NAME = 0.5


def own_result(link: ScoreLink, picked: float, entered: float) -> ReportedResult:
    """Return a link as the paper's own result on its leaderboard."""
    evidence = {ON_BOARD: entered, "this score is that result": picked}
    if max(link.score.table.relevance, link.score.model.headline) < _RULED_OUT:
        evidence["the table holds results"] = link.score.table.relevance
    return replace(checked_result(link, evidence), own=True)  # whatever role its label seemed to have


def checked_result(link: ScoreLink, evidence: dict[str, float]) -> ReportedResult:
    """Return a link's result, which is less sure where the paper does not bear out all of it."""
    confidence = math.prod(evidence.values())
    if confidence > _WITH_GAP and (gap := next(gaps(link), None)):
        evidence = evidence | {f"it is this leaderboard, though {gap}": _WITH_GAP / confidence}
    return result_of(link.score, link.board.leaderboard, evidence, link)


def result_of(
    score: Score, board: Leaderboard, evidence: dict[str, float], link: ScoreLink | None = None
) -> ReportedResult:
    return ReportedResult(
        *board.names,
        value=score.numeral.value,
        number=comparable(score.numeral, board.metric, score.test.text, score.test.in_fractions),
        higher_is_better=board.direction(score.test.text) > 0,
        model=score.model.name,
        own=score.model.is_own,
        linked=link is not None,
        confidence=round(math.prod(evidence.values()), 3),
        table=score.table.index,
        row=score.cell.row,
        column=score.cell.column,
        evidence={name: round(probability, 3) for name, probability in evidence.items()},
        reasons=tuple(_reasons(score, link)),
    )


def _reasons(score: Score, link: ScoreLink | None) -> Iterator[str]:
    kind, probability = likeliest(score.table.type)
    yield f"the table's type is {kind} ({probability:.2f})"
    yield f"the paper puts this model forward ({score.model.headline:.2f})"
    if not score.beaten_by and len(score.test.scores) > 1:
        yield f"the score is the best of {len(score.test.scores)} in its table"
    if score.table.prose.is_in_abstract(score.numeral):
        yield "the abstract gives the value"
    if link:
        yield from _where_named(link)


def _where_named(link: ScoreLink) -> Iterator[str]:
    """Give the nearest context that has most of each of the leaderboard's names."""
    contexts, around = link.contexts, link.contexts.around
    places = (
        ("table's labels", contexts.test),
        ("table's labels", contexts.model),
        ("caption", around.caption),
        ("text about the table", around.passages),
        ("title or abstract", around.abstract),
        ("paper", around.paper),
    )
    for name in link.board.names:
        if nearest := next((place for place, text in places if name.share(text.find(name)) >= _MOST_OF_NAME), None):
            yield f"the {name.kind} is named in the {nearest}"
