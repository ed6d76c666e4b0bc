"""The features that tell keys, values, units and labels apart, in pairs and in lists."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from kgaug.models.decisions import ScoredDecision
from kgaug.structure.model import CellRole, Shape
from kgaug.structure.sketch import Sketch
from kgaug.structure.traits import AT, NO_TRAITS, PROFILE, TRAITS, Traits, grams, traits
from kgaug.tables import Cell
from kgaug.values import simplified

_ROLES: tuple[CellRole, ...] = get_args(CellRole)
_SHORT_TEXT = 40  # characters that are searched for words
_WORDS = ("idle_header", "unit_header", "remark_header", "group_header")


class CellCase(NamedTuple):
    """A filled cell of a body row, after the roles to its left are decided."""

    sketch: Sketch
    shape: Shape
    cells: list[Cell]  # of its row
    place: int
    left: list[CellRole]
    header: str  # the text over its column, if the table has a header

    @property
    def cell(self) -> Cell:
        return self.cells[self.place]


CELL: ScoredDecision[CellCase, CellRole] = ScoredDecision("cell", _ROLES)


@CELL.features(("pairs", "list", "infobox", "plain"))
def table(case: CellCase) -> Sequence[float]:
    """The table's shape and markup."""
    return case.shape == "pairs", case.shape == "list", case.sketch.table.role == "infobox", case.sketch.table.plain


@CELL.features(("from_left", "from_right", "even_right", "cells", "usual_cells", "column", "skipped"))
def position(case: CellCase) -> Sequence[float]:
    """Where the cell stands among the filled cells of its row."""
    right = len(case.cells) - 1 - case.place
    row = case.sketch.table.grid[case.cell.row]
    follows_gap = case.cell.column > 0 and not row[case.cell.column - 1].text
    return case.place, right, right % 2 == 0, len(case.cells), case.sketch.usual_count, case.cell.column, follows_gap


@CELL.features(("rows", "columns"))
def span(case: CellCase) -> Sequence[float]:
    """Whether the cell is merged with the one above or below, and the share of the row that it covers."""
    grid, cell = case.sketch.table.grid, case.cell
    near = grid[max(cell.row - 1, 0) : cell.row + 2]
    down = sum(row[cell.column].origin == cell.origin for row in near)
    return down, sum(other.origin == cell.origin for other in grid[cell.row]) / len(grid[0])


@CELL.features(_ROLES)
def role_left(case: CellCase) -> Sequence[float]:
    """The role of the cell to its left."""
    left = case.left[-1] if case.left else None
    return [role == left for role in _ROLES]


@CELL.features(TRAITS)
def cell(case: CellCase) -> Traits:
    """The cell itself."""
    return traits(case.cell, case.sketch.library)


@CELL.features(TRAITS)
def next_cell(case: CellCase) -> Traits:
    """The cell to its right."""
    is_last = case.place + 1 == len(case.cells)
    return NO_TRAITS if is_last else traits(case.cells[case.place + 1], case.sketch.library)


@CELL.features(PROFILE)
def column(case: CellCase) -> Traits:
    """Its column."""
    return case.sketch.column_profile(case.cell.column)


@CELL.features(("known", "marked", "width", "list"))
def next_column(case: CellCase) -> Sequence[float]:
    """The column of the cell to its right."""
    right = case.sketch.column_profile(case.cells[min(case.place + 1, len(case.cells) - 1)].column)
    return right[AT["known"]], right[AT["marked"]], right[AT["width"]], right[AT["list"]]


@CELL.feature
def repeats_left(case: CellCase) -> float:
    """It has the text of the cell to its left."""
    return case.place > 0 and case.cells[case.place - 1].text == case.cell.text


@CELL.features(_WORDS)
def says(case: CellCase) -> Sequence[float]:
    """The words of its column's header, or else its own."""
    text = simplified((case.header or case.cell.text)[:_SHORT_TEXT])
    return [case.sketch.language.has(name, text) for name in _WORDS]


@CELL.words
def own_words(case: CellCase) -> Iterator[str]:
    yield from grams(case.shape, case.cell.text)
    if case.header:
        yield from grams("header", case.header)
