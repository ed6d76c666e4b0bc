"""A first look at a table, which all decisions on its structure share."""

from collections import Counter
from functools import cached_property

from kgaug.structure.traits import Traits, profile
from kgaug.tables import Cell, Library, Table
from kgaug.tables.library import Consultation
from kgaug.tables.model import Row
from kgaug.tables.shapes import distinct
from kgaug.values import simplified
from kgaug.words import Language

SAMPLED_ROWS = 16  # enough to judge a table by
SAMPLED_COLUMNS = 16
SAMPLED_CELLS = 8  # of one row or column
SAMPLED_TEXT = 80  # characters of a cell
EDGES = ("first_column", "second_column", "third_column", "top_row")


class Sketch:
    def __init__(self, table: Table, library: Library, language: Language) -> None:
        self.table, self.library, self.language = table, Consultation(library, table.language), language
        self.filled: dict[int, list[Cell]] = {}  # by row, each merged cell once
        above: Row | None = None
        for number, row in enumerate(table.grid):
            if _adds_text(row, above):
                self.filled[number] = distinct(row)
            above = row
        self._column_profiles: dict[int, Traits] = {}

    @cached_property
    def usual_count(self) -> int:
        """How many filled cells most rows have. Rows of one cell count half, since many are titles or labels."""
        counts = Counter(len(cells) for cells in self.filled.values())
        return max(counts, key=lambda count: (counts[count] * min(count, 2), count))

    @cached_property
    def content(self) -> list[Row]:
        """The first rows that are more than one label across the table."""
        numbers = [number for number, cells in self.filled.items() if len(cells) >= min(self.usual_count, 2)]
        return [self.table.grid[number] for number in numbers[:SAMPLED_ROWS]]

    @cached_property
    def body(self) -> list[Row]:
        """The content without its first row, which may be a header."""
        return self.content[1:] or self.content

    @cached_property
    def columns(self) -> list[int]:
        """The columns in which the content has cells of their own."""
        return own_columns(self.content)

    @cached_property
    def titles(self) -> str:
        """All that is written over the table."""
        first = next(iter(self.filled.values()))
        banner = first[0].text[:SAMPLED_TEXT] if len(first) == 1 else ""
        return simplified(" ".join((*self.table.headings[-1:], self.table.caption, banner)))

    @cached_property
    def edges(self) -> list[list[str]]:
        """Some texts of each of `EDGES`."""
        edges: list[list[Cell]] = [[], [], [], distinct(self.content[0][:SAMPLED_COLUMNS])]
        for number, column in enumerate(self.columns[:3]):
            edges[number] = [row[column] for row in self.body]
        return [[cell.text[:SAMPLED_TEXT] for cell in cells[:SAMPLED_CELLS] if cell.text] for cells in edges]

    def column_profile(self, column: int) -> Traits:
        if column not in self._column_profiles:
            self._column_profiles[column] = profile([row[column] for row in self.body], self.library)
        return self._column_profiles[column]


def own_columns(rows: list[Row]) -> list[int]:
    """Return the columns that are neither empty nor only the rest of merged cells."""
    columns = []
    width = len(rows[0]) if rows else 0
    for column in range(width):
        if any(_starts_text(row, column) for row in rows):
            columns.append(column)
    return columns


def _starts_text(row: Row, column: int) -> bool:
    continues_left = column > 0 and row[column].origin == row[column - 1].origin
    return bool(row[column].text) and not continues_left


def _adds_text(row: Row, above: Row | None) -> bool:
    """Tell a row with text of its own from an empty one, and from one that only continues merged cells."""
    if above is None:
        return any(cell.text for cell in row)
    return any(cell.text and cell.origin != over.origin for cell, over in zip(row, above, strict=True))
