"""A score and its leaderboard to a `Result`."""

import math
from collections.abc import Iterable, Iterator, Mapping

from kgaug.papers.headline import Scored
from kgaug.papers.model import Result
from kgaug.papers.scores import comparable, higher_is_better
from kgaug.papers.taxonomy import Leaderboard


def result_of(
    score: Scored, board: Leaderboard, evidence: Mapping[str, float], reasons: Iterable[str] = (), linked: bool = True
) -> Result:
    reading, entry = score.reading, score.entry
    labels, given = reading.test_text(entry), board.higher_is_better
    return Result(
        *board.names,
        value=entry.score.value,
        number=comparable(entry.score, board.metric, labels, reading.in_fractions(entry)),
        higher_is_better=higher_is_better(board.metric, labels) if given is None else given,
        model=reading.model(entry),
        own=score.own,
        linked=linked,
        confidence=round(math.prod(evidence.values()), 3),
        table=entry.table,
        row=entry.cell.row,
        column=entry.cell.column,
        evidence={name: round(probability, 3) for name, probability in evidence.items()},
        reasons=(*_standing(score), *reasons),
    )


def _standing(score: Scored) -> Iterator[str]:
    kind = max(score.reading.type, key=score.reading.type.__getitem__)
    yield f"the table's type is {kind} ({score.reading.type[kind]:.2f})"
    yield "the model is the paper's own" if score.own else "the model is not the paper's own"
    if score.features["better"] == 0 and score.features["rivals"] > 1:
        yield f"the score is the best of {score.features['rivals']:.0f} in its table"
    if score.features["score in abstract"]:
        yield "the abstract gives the value"
