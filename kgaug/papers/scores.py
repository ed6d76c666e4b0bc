"""A table with its type and the roles of its labels, and so with its models and the tests that they took."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from kgaug.models.chooser import Chooser, likeliest
from kgaug.papers.layout import Layout, PlacedScore, text_for
from kgaug.papers.model import CITATION, Paper
from kgaug.papers.numerals import Numeral, higher_is_better
from kgaug.papers.prose import Prose
from kgaug.papers.roles import ROLE, labels_of
from kgaug.papers.table_types import TYPE
from kgaug.papers.wording import pattern, says
from kgaug.tables import Cell
from kgaug.tables.shapes import share

CHOOSER = Chooser(job="papers")
_HEADLINE_WEIGHT = 2  # that the paper puts a model forward outweighs a doubtful role of its label


@dataclass(eq=False)
class ScoreLine:
    """Scores with the same labels, in one row or column."""

    table: "PaperTable"
    labels: tuple[Cell, ...]
    text: str
    place: int  # among the table's models, or among its tests
    scores: "list[Score]" = field(default_factory=list)

    def is_a(self, *roles: str) -> float:
        return self.table.most(self.labels, *roles)


@dataclass(eq=False)
class Model(ScoreLine):
    headline: float = 0.0  # the probability that the paper puts its scores forward

    @property
    def is_own(self) -> bool:
        return self.is_a("own") + _HEADLINE_WEIGHT * self.headline > self.is_a("cited")

    @cached_property
    def wins(self) -> float:
        return share(not score.beaten_by for score in self.scores)

    @cached_property
    def naming_label(self) -> Cell | None:
        return max(self.labels, key=lambda label: self.table.most([label], "own", "cited"), default=None)

    @cached_property
    def name(self) -> str:
        """Its name, without citations, footnote marks and `(ours)`."""
        named = [label for label in self.labels if self.table.role(label) in ("own", "cited")]
        if not named and self.naming_label:
            named = [self.naming_label]
        name = " ".join(label.text for label in named).replace(CITATION, "")
        return " ".join((pattern("marks").sub("", name).strip() or name).split())


@dataclass(eq=False)
class Test(ScoreLine):
    @cached_property
    def direction(self) -> int:
        """1 if higher is better, and else -1: by which end is bold, or else by its labels."""
        numbers = [score.numeral.number for score in self.scores]
        bold = {score.numeral.number for score in self.scores if score.cell.bold}
        if (max(numbers) in bold) != (min(numbers) in bold):
            return 1 if max(numbers) in bold else -1
        in_caption = pattern("metric").search(self.table.caption)
        metric = in_caption[0] if in_caption and not says("metric", self.text) else self.text
        return 1 if higher_is_better(metric, self.text) else -1

    @cached_property
    def merits(self) -> list[float]:
        return sorted(score.merit for score in self.scores)

    @cached_property
    def in_fractions(self) -> bool:
        return all(abs(score.numeral.number) <= 1 and "%" not in score.numeral.value for score in self.scores)


@dataclass(eq=False)
class Score:
    """What one model got in one test."""

    table: "PaperTable"
    cell: Cell
    numeral: Numeral
    model: Model
    test: Test

    @cached_property
    def merit(self) -> float:
        return self.test.direction * float(self.numeral.number)

    @cached_property
    def beaten_by(self) -> int:
        return len(self.test.merits) - bisect_right(self.test.merits, self.merit)

    def labelled(self, role: str) -> str:
        """Return the text of its labels that have a role."""
        labels = sorted((*self.test.labels, *self.model.labels), key=lambda label: label.row)
        return text_for(self.numeral, (label for label in labels if self.table.role(label) == role))


class PaperTable:
    """A table of scores, with its type, its models and its tests."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.prose, self.index, self.caption = layout, layout.prose, layout.index, layout.table.caption
        self.type = CHOOSER.weigh(TYPE, layout)
        self._roles = {label.cell.origin: CHOOSER.weigh(ROLE, label) for label in labels_of(layout)}
        in_rows = share(self.most(entry.beside, "own", "cited") for entry in layout.entries)
        in_columns = share(self.most(entry.above, "own", "cited") for entry in layout.entries)
        self.models_in_rows = in_rows + layout.unevenness >= in_columns
        self._models: dict[object, Model] = {}
        self._tests: dict[object, Test] = {}
        self.scores = [self._score(entry) for entry in layout.entries]
        self.models = list(self._models.values())
        self.own_models = sum(model.is_a("own") for model in self.models)  # as many as are to be expected
        self.cited_models = sum(model.is_a("cited") for model in self.models)

    @property
    def relevance(self) -> float:
        """The probability that the table is a leaderboard or an ablation."""
        return 1 - self.type["irrelevant"]

    def role(self, label: Cell) -> str:
        return likeliest(self._roles[label.origin])[0]

    def most(self, labels: Iterable[Cell], *roles: str) -> float:
        """Return the highest probability that any of the labels has one of the roles."""
        return max((sum(self._roles[label.origin][role] for role in roles) for label in labels), default=0.0)

    def _score(self, entry: PlacedScore) -> Score:
        cell, numeral = entry.cell, entry.numeral
        row, column = (cell.row, entry.beside), (cell.column, entry.above)
        (model_line, model_labels), (test_line, test_labels) = (row, column) if self.models_in_rows else (column, row)
        model_text = text_for(numeral, model_labels)
        model = Model(self, model_labels, model_text, len(self._models))
        model = self._models.setdefault((model_line, model_text), model)
        # One column may hold several tests, in blocks of rows that each name their dataset.
        block = tuple(label.text for label in model_labels if self.role(label) in ("dataset", "metric"))
        test = Test(self, test_labels, text_for(numeral, test_labels, self.caption), len(self._tests))
        test = self._tests.setdefault((test_line, numeral.part, test.text, block), test)
        score = Score(self, cell, numeral, model, test)
        model.scores.append(score)
        test.scores.append(score)
        return score


def read_tables(paper: Paper) -> list[PaperTable]:
    """Read the tables that hold scores."""
    prose = Prose(paper)
    layouts = (Layout(prose, index) for index in range(len(paper.tables)))
    return [PaperTable(layout) for layout in layouts if layout.entries]
