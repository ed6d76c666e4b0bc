"""A table with its type and the roles of its labels."""

from collections.abc import Iterable
from functools import cached_property

from kgaug.papers.layout import Entry, Layout
from kgaug.papers.model import CITATION
from kgaug.papers.prose import Prose
from kgaug.papers.roles import Classifier, Odds, label_samples, table_sample
from kgaug.tables import Cell


class Reading:
    def __init__(self, layout: Layout, prose: Prose, types: Classifier, roles: Classifier) -> None:
        self.layout = layout
        self.sample = table_sample(layout, prose)
        self.type = types.predict(self.sample)
        samples = label_samples(layout, prose)
        self.label_features = {cell.origin: each.features for cell, each in zip(layout.labels, samples, strict=True)}
        self._roles = {cell.origin: roles.predict(each) for cell, each in zip(layout.labels, samples, strict=True)}

    @property
    def relevant(self) -> bool:
        """Tell whether the table is a leaderboard or an ablation."""
        return self.type["irrelevant"] < 0.5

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
        return sum(self.most(e.beside, "own", "cited") - self.most(e.above, "own", "cited") for e in entries) >= 0

    def model_labels(self, entry: Entry) -> tuple[Cell, ...]:
        return entry.beside if self.models_in_rows else entry.above

    def rivals(self, entry: Entry) -> list[Entry]:
        """Return the scores of all models in the same test as this one."""
        return self.layout.column_of(entry) if self.models_in_rows else self.layout.row_of(entry)

    def test_text(self, entry: Entry) -> str:
        """Return the labels that say what was measured."""
        return entry.column_text if self.models_in_rows else entry.row_text

    def model(self, entry: Entry) -> str:
        labels = self.model_labels(entry)
        named = [label for label in labels if self.role(label) in ("own", "cited")]
        named = named or sorted(labels, key=lambda label: self.most([label], "own", "cited"))[-1:]
        return " ".join(" ".join(label.text for label in named).replace(CITATION, "").split())


def read_tables(prose: Prose, types: Classifier, roles: Classifier) -> list[Reading]:
    """Read the tables that hold scores."""
    layouts = (Layout(table, rules) for table, rules in zip(prose.paper.tables, prose.paper.rules, strict=True))
    return [Reading(layout, prose, types, roles) for layout in layouts if layout.entries]
