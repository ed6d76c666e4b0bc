"""A paper as kgaug reads it, and the results found in it."""

from decimal import Decimal

from msgspec import Struct

from kgaug.tables import Table

CITATION = "[cite]"  # stands for any citation in the text of cells and passages


class Passage(Struct, frozen=True, array_like=True):
    """A sentence of the running text."""

    text: str
    tables: tuple[int, ...] = ()  # those that it, or the sentence before it, refers to


class Paper(Struct, frozen=True):
    title: str
    abstract: str
    passages: tuple[Passage, ...]
    tables: tuple[Table, ...]
    rules: tuple[tuple[int, ...], ...]  # for each table, the rows that have a full line above them


class ReportedResult(Struct, frozen=True):
    """One score of one model, and the cell that it stands in."""

    task: str
    dataset: str
    metric: str
    value: str  # as written, without its deviation and footnote marks
    number: Decimal  # for comparing: a rate is a percentage, however it was written
    higher_is_better: bool
    model: str
    own: bool  # the paper's model, not one that it cites
    linked: bool  # the names are the taxonomy's, not the paper's
    confidence: float
    table: int
    row: int
    column: int
    evidence: dict[str, float]  # the probabilities, by name, whose product is the confidence
    reasons: tuple[str, ...]

    @property
    def place(self) -> tuple[int, int, int, str]:
        """Tell one score from another, even in one cell."""
        return self.table, self.row, self.column, self.value
