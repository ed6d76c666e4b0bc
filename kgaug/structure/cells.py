"""The features that tell keys, values, units and labels apart, in pairs and in lists."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from kgaug.models.decisions import Decision
from kgaug.structure.model import CellRole, Shape
from kgaug.structure.sketch import Sketch
from kgaug.structure.traits import AT, NO_TRAITS, PROFILE, TRAITS, Traits, grams, traits
from kgaug.tables import Cell
from kgaug.values import simplified

_ROLES: tuple[CellRole, ...] = get_args(CellRole)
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


CELL: Decision[CellCase, CellRole] = Decision("cell", _ROLES)


@CELL.features(("pairs", "list", "infobox", "plain"))
def table(slot: CellCase) -> Sequence[float]:
    """The table's shape and markup."""
    return slot.shape == "pairs", slot.shape == "list", slot.sketch.table.role == "infobox", slot.sketch.table.plain


@CELL.features(("from_left", "from_right", "even_right", "cells", "usual_cells", "column", "skipped"))
def position(slot: CellCase) -> Sequence[float]:
    """Where the cell stands among the filled cells of its row."""
    right = len(slot.cells) - 1 - slot.place
    row = slot.sketch.table.grid[slot.cell.row]
    follows_gap = slot.cell.column > 0 and not row[slot.cell.column - 1].text
    return slot.place, right, right % 2 == 0, len(slot.cells), slot.sketch.usual_count, slot.cell.column, follows_gap


@CELL.features(("rows", "columns"))
def span(slot: CellCase) -> Sequence[float]:
    """Whether the cell is merged with the one above or below, and the share of the row that it covers."""
    grid, cell = slot.sketch.table.grid, slot.cell
    near = grid[max(cell.row - 1, 0) : cell.row + 2]
    down = sum(row[cell.column].origin == cell.origin for row in near)
    return down, sum(other.origin == cell.origin for other in grid[cell.row]) / len(grid[0])


@CELL.features(_ROLES)
def role_left(slot: CellCase) -> Sequence[float]:
    """The role of the cell to its left."""
    return [slot.left[-1:] == [role] for role in _ROLES]


@CELL.features(TRAITS)
def cell(slot: CellCase) -> Traits:
    """The cell itself."""
    return traits(slot.cell, slot.sketch.library)


@CELL.features(TRAITS)
def next_cell(slot: CellCase) -> Traits:
    """The cell to its right."""
    is_last = slot.place + 1 == len(slot.cells)
    return NO_TRAITS if is_last else traits(slot.cells[slot.place + 1], slot.sketch.library)


@CELL.features(PROFILE)
def column(slot: CellCase) -> Traits:
    """Its column."""
    return slot.sketch.column_profile(slot.cell.column)


@CELL.features(("known", "marked", "width", "list"))
def next_column(slot: CellCase) -> Sequence[float]:
    """The column of the cell to its right."""
    found = slot.sketch.column_profile(slot.cells[min(slot.place + 1, len(slot.cells) - 1)].column)
    return found[AT["known"]], found[AT["marked"]], found[AT["width"]], found[AT["list"]]


@CELL.feature
def repeats_left(slot: CellCase) -> float:
    """It has the text of the cell to its left."""
    return slot.place > 0 and slot.cells[slot.place - 1].text == slot.cell.text


@CELL.features(_WORDS)
def says(slot: CellCase) -> Sequence[float]:
    """The words of its column's header, or else its own."""
    text = simplified((slot.header or slot.cell.text)[:40])
    return [slot.sketch.language.has(name, text) for name in _WORDS]


@CELL.words
def own_words(slot: CellCase) -> Iterator[str]:
    yield from grams(slot.shape, slot.cell.text)
    if slot.header:
        yield from grams("header", slot.header)
