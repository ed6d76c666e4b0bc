"""The features that mark a model as one that the paper puts forward: its own, in a main comparison."""

import heapq
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.papers.model import CITATION
from kgaug.papers.scores import Model, PaperTable, Score
from kgaug.papers.wording import cues_in
from kgaug.tables.shapes import share

_CUES = ("own", "baseline", "bound", "variant", "addition")
_LEAST_HEADLINE = 0.08  # of a model whose scores are worth linking
_LEAST_SHARE = 0.2  # of the likeliest model, where all are unlikely
_MOST_SCORES = 250  # of a paper that are weighed as its results


class Contender(NamedTuple):
    """A model, and what it is compared with across its paper."""

    model: Model
    tables: Sequence[PaperTable]
    tables_with: Counter[Decimal | str]  # each number, and each name of a model
    most_own: float  # the highest probability that any model's labels give it of being the paper's own


def contenders(tables: Sequence[PaperTable]) -> list[Contender]:
    tables_with = Counter[Decimal | str]()
    for table in tables:
        tables_with.update({score.numeral.number for score in table.scores} | {model.name for model in table.models})
    models = [model for table in tables for model in table.models]
    most_own = max((model.is_a("own") for model in models), default=0)
    return [Contender(model, tables, tables_with, most_own) for model in models]


def likely_scores(tables: Sequence[PaperTable]) -> list[Score]:
    """Return the scores that are worth linking as the paper's results."""
    models = [model for table in tables for model in table.models]
    least = min(_LEAST_HEADLINE, _LEAST_SHARE * max((model.headline for model in models), default=0))
    scores = (score for model in models if model.headline >= least for score in model.scores)
    return heapq.nlargest(_MOST_SCORES, scores, key=lambda score: score.model.headline)


HEADLINE: ScoredDecision[Contender, YesNo] = ScoredDecision("headline", YES_NO)


@HEADLINE.features(("count", "decimals", "wins", "rank", "bold", "quoted", "in_abstract", "repeated"))
def scores(case: Contender) -> Sequence[float]:
    """How its scores stand in their tests, and whether the text and other tables give them too."""
    model, numerals = case.model, [score.numeral for score in case.model.scores]
    return (
        len(numerals),
        share(numeral.decimals for numeral in numerals),
        model.wins,
        share(1 - score.beaten_by / len(score.test.scores) for score in model.scores),
        share(score.cell.bold for score in model.scores),
        sum(map(model.table.prose.quotes, numerals)),
        sum(map(model.table.prose.is_in_abstract, numerals)),
        share(numeral.is_telling and case.tables_with[numeral.number] > 1 for numeral in numerals),
    )


@HEADLINE.features(("before", "after", "previous_is_own", "next_is_own", "ends_block"))
def place(case: Contender) -> Sequence[float]:
    """Where it stands among the table's models."""
    model, models, layout = case.model, case.model.table.models, case.model.table.layout
    before, after = model.place, len(models) - model.place - 1
    previous_is_own = models[before - 1].is_a("own") if before else -1
    next_is_own = models[before + 1].is_a("own") if after else -1
    ends_block = model.scores[0].cell.row + 1 in (*layout.rules, layout.height)
    return before, after, previous_is_own, next_is_own, ends_block


@HEADLINE.features(("own", "behind", "tables", "citation", "bold", *(f"says_{cue}" for cue in _CUES)))
def name(case: Contender) -> Sequence[float]:
    """Whether its name marks it as the paper's own, beside the other names, and how many tables have it."""
    model, own = case.model, case.model.is_a("own")
    form = CITATION in model.text, any(label.bold for label in model.labels)
    return own, case.most_own - own, case.tables_with[model.name], *form, *cues_in(model.text, _CUES)


@HEADLINE.features(("leaderboard", "irrelevant", "in_rows", "own", "cited", "behind", "before", "tables", "models"))
def table(case: Contender) -> Sequence[float]:
    """Its table's type and models, beside the other tables."""
    own, tables = case.model.table, case.tables
    alone = own.type["leaderboard"], own.type["irrelevant"], own.models_in_rows, own.own_models, own.cited_models
    behind = max(other.type["leaderboard"] for other in tables) - own.type["leaderboard"]
    return *alone, behind, tables.index(own), len(tables), sum(len(other.models) for other in tables)
