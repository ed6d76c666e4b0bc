"""The features that mark a model as one that the paper puts forward: its own, in a main comparison."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.papers.model import CITATION
from kgaug.papers.roles import MENTIONS, mentions_of
from kgaug.papers.scores import Model, PaperTable, Score
from kgaug.papers.table_types import TYPE
from kgaug.papers.wording import cues_in, pieces, telling
from kgaug.tables.shapes import share

_CUES = ("own", "baseline", "bound", "variant", "addition")
_LEAST_HEADLINE = 0.08  # of a model whose scores are worth linking
_LEAST_SHARE = 0.2  # of the likeliest model, where all are unlikely
_MOST_SCORES = 250  # of a paper that are weighed as its results
_LIKELY_OWN = 0.4


class Standing(NamedTuple):
    """What speaks for a model."""

    own: float  # by its labels' roles
    wins: float  # the share of its scores that are the best of their tests
    own_wins: float  # the same, among the paper's own models
    rank: float  # the mean share of models that do not beat it
    bold: float
    quoted: int  # its scores that the text gives
    in_abstract: int
    repeated: float  # the share of its scores that other tables have too


class Contender(NamedTuple):
    model: Model
    standings: list[Standing]  # of all models in its table
    best: list[float]  # the most that any of those has, of each measure
    table: list[float]  # the features by which the table's type was decided
    tables: Sequence[PaperTable]  # of the paper


def contenders(tables: Sequence[PaperTable]) -> Iterator[Contender]:
    tables_with = Counter(number for table in tables for number in {score.numeral.number for score in table.scores})
    for table in tables:
        standings = list(_standings(table, tables_with))
        best = [max(measures) for measures in zip(*standings, strict=True)]
        described = TYPE.describe(table.layout).values
        yield from (Contender(model, standings, best, described, tables) for model in table.models)


def _standings(table: PaperTable, tables_with: Counter[Decimal]) -> Iterator[Standing]:
    own = [score for model in table.models if model.is_a("own") > _LIKELY_OWN for score in model.scores]
    best_own = {score.test: score.merit for score in sorted(own, key=lambda score: score.merit)}
    for model in table.models:
        scores, numerals = model.scores, [score.numeral for score in model.scores]
        yield Standing(
            own=model.is_a("own"),
            wins=model.wins,
            own_wins=share(score.merit >= best_own.get(score.test, score.merit) for score in scores),
            rank=share(1 - score.beaten_by / len(score.test.scores) for score in scores),
            bold=share(score.cell.bold for score in scores),
            quoted=sum(map(table.prose.quotes, numerals)),
            in_abstract=sum(map(table.prose.is_in_abstract, numerals)),
            repeated=share(numeral.is_telling and tables_with[numeral.number] > 1 for numeral in numerals),
        )


def likely_scores(tables: Sequence[PaperTable]) -> list[Score]:
    """Return the scores that are worth linking as the paper's results."""
    models = [model for table in tables for model in table.models]
    least = min(_LEAST_HEADLINE, _LEAST_SHARE * max((model.headline for model in models), default=0))
    scores = (score for model in models if model.headline >= least for score in model.scores)
    return heapq.nlargest(_MOST_SCORES, scores, key=lambda score: score.model.headline)


HEADLINE: ScoredDecision[Contender, YesNo] = ScoredDecision("headline", YES_NO)


@HEADLINE.features(Standing._fields)
def standing(case: Contender) -> Sequence[float]:
    """What speaks for the model."""
    return case.standings[case.model.place]


@HEADLINE.features(Standing._fields)
def behind_best(case: Contender) -> Sequence[float]:
    """How far it is behind the table's best model in each of those."""
    return [best - own for best, own in zip(case.best, standing(case), strict=True)]


@HEADLINE.features(("scores", "before", "after", "previous_is_own", "next_is_own", "ends_block"))
def place(case: Contender) -> Sequence[float]:
    """Where it stands among the table's models."""
    model, layout = case.model, case.model.table.layout
    before, after = model.place, len(case.standings) - model.place - 1
    previous_is_own = case.standings[before - 1].own if before else -1
    next_is_own = case.standings[before + 1].own if after else -1
    ends_block = model.scores[0].cell.row + 1 in (*layout.rules, layout.height)
    return len(model.scores), before, after, previous_is_own, next_is_own, ends_block


@HEADLINE.features(("cited", "citation", "bold", *_CUES, *MENTIONS))
def name(case: Contender) -> Sequence[float]:
    """Its name, and how the paper speaks of that."""
    model = case.model
    form = model.is_a("cited"), CITATION in model.text, any(label.bold for label in model.labels)
    return *form, *cues_in(model.text, _CUES), *mentions_of(model.name, model.table.prose)


@HEADLINE.features(("leaderboard", "irrelevant", "behind", "before", "tables", "models_in_rows", *TYPE.explanations))
def table(case: Contender) -> Sequence[float]:
    """Its table, beside the other tables."""
    own = case.model.table
    behind = max(other.type["leaderboard"] for other in case.tables) - own.type["leaderboard"]
    among_others = behind, case.tables.index(own), len(case.tables)
    return own.type["leaderboard"], own.type["irrelevant"], *among_others, own.models_in_rows, *case.table


@HEADLINE.words
def words_about(case: Contender) -> Iterator[str]:
    """The words of its name, and of its table's caption and headings."""
    table = case.model.table.layout.table
    yield from (f"model {piece}" for piece in pieces(case.model.text))
    yield from (f"caption {piece}" for piece in telling(table.caption))
    yield from (f"heading {piece}" for heading in table.headings for piece in telling(heading))
