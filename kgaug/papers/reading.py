"""A table with its type and the roles of its labels."""

from collections.abc import Iterable
from functools import cached_property
from statistics import fmean

from kgaug.models import load
from kgaug.papers import words
from kgaug.papers.layout import Entry, Layout
from kgaug.papers.model import CITATION
from kgaug.papers.prose import Prose
from kgaug.papers.roles import Classifier, Odds, label_samples, table_sample
from kgaug.tables import Cell


class Reading:
    def __init__(self, layout: Layout, prose: Prose) -> None:
        types: Classifier = load("papers_types", Classifier)
        roles: Classifier = load("papers_roles", Classifier)
        self.layout = layout
        self.sample = table_sample(layout, prose)
        self.type = types.predict(self.sample)
        samples = label_samples(layout, prose)
        self.label_features = {cell.origin: each.features for cell, each in zip(layout.labels, samples, strict=True)}
        self._roles = {cell.origin: roles.predict(each) for cell, each in zip(layout.labels, samples, strict=True)}

    @property
    def relevance(self) -> float:
        """Return the probability that the table is a leaderboard or an ablation."""
        return 1 - self.type["irrelevant"]

    @property
    def relevant(self) -> bool:
        return self.relevance > 0.5

    def odds(self, label: Cell) -> Odds:
        return self._roles[label.origin]

    def role(self, label: Cell) -> str:
        return max(odds := self.odds(label), key=odds.__getitem__)

    def most(self, labels: Iterable[Cell], *roles: str) -> float:
        """Return the highest probability that any of the labels has one of the roles."""
        return max((sum(self.odds(label)[role] for role in roles) for label in labels), default=0.0)

    @cached_property
    def models_in_rows(self) -> bool:
        """Tell whether each row is a model, as is usual, or each column."""
        entries = self.layout.entries
        by_roles = fmean(self.most(e.beside, "own", "cited") - self.most(e.above, "own", "cited") for e in entries)
        return by_roles + self.layout.unevenness >= 0

    def model_labels(self, entry: Entry) -> tuple[Cell, ...]:
        return entry.beside if self.models_in_rows else entry.above

    def lines(self, entry: Entry) -> tuple[int, tuple[int, int]]:
        """Return which model a score is of, and which test it is in."""
        row, column = entry.cell.row, entry.cell.column
        return (row, (column, entry.score.part)) if self.models_in_rows else (column, (row, entry.score.part))

    def in_fractions(self, entry: Entry) -> bool:
        """Tell whether all scores in the same test as this one may be fractions."""
        return self.lines(entry)[1] not in self._tests_past_one

    @cached_property
    def _tests_past_one(self) -> set[tuple[int, int]]:
        entries = self.layout.entries
        return {self.lines(each)[1] for each in entries if abs(each.score.number) > 1 or "%" in each.score.value}

    def test_text(self, entry: Entry) -> str:
        """Return the labels that say what was measured."""
        return entry.column_text if self.models_in_rows else entry.row_text

    def model(self, entry: Entry) -> str:
        """Return a model's name without citations, footnote marks and `(ours)`."""
        labels = self.model_labels(entry)
        named = [label for label in labels if self.role(label) in ("own", "cited")]
        named = named or sorted(labels, key=lambda label: self.most([label], "own", "cited"))[-1:]
        name = " ".join(label.text for label in named).replace(CITATION, "")
        return " ".join((words.pattern("marks").sub("", name).strip() or name).split())


def read_tables(prose: Prose) -> list[Reading]:
    """Read the tables that hold scores."""
    layouts = (Layout(table, rules) for table, rules in zip(prose.paper.tables, prose.paper.rules, strict=True))
    return [Reading(layout, prose) for layout in layouts if layout.entries]
