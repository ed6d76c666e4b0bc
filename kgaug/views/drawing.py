"""A table's grid with its reading drawn on it: each cell gets a class for the part that it plays."""

from itertools import groupby

from msgspec import Struct

from kgaug.interpret import Reading
from kgaug.structure.model import RECORD_SHAPES

_FIRST_ROWS = 9  # that are drawn at first
_MOST_ROWS = 1_000
_MOST_COLUMNS = 60
# The part that each of a structure's letters for cells is drawn as.
_PARTS = {"K": "key", "V": "attribute", "F": "attribute", "U": "qualifier", "Q": "qualifier", "G": "group"}
_PARTS_IN_A_LIST = _PARTS | {"V": "key", "F": "key", "K": "group"}


class DrawnCell(Struct, frozen=True):
    text: str
    part: str  # `key`, a column's role, or a row's
    span: int
    is_header: bool
    is_repeated: bool  # it reaches down from the row above


class DrawnRow(Struct, frozen=True):
    number: int
    cells: list[DrawnCell]


class Drawing(Struct, frozen=True):
    rows: list[DrawnRow]
    width: int
    left_out: int  # rows


def drawn(reading: Reading, region: int, is_whole: bool = False) -> Drawing:
    """Draw the rows from the start of one region on."""
    grid, roles, parts = reading.table.grid, reading.structure.row_roles(), _parts(reading)
    is_whole = is_whole or reading.structure.shape == "columns"  # where each row is a field with a role
    first = reading.frames[region].start[0] if region and not is_whole else 0
    count = _MOST_ROWS if is_whole else _FIRST_ROWS
    rows = []
    for number in range(first, min(first + count, len(grid))):
        cells = []
        for origin, slots in groupby(grid[number][:_MOST_COLUMNS], lambda cell: cell.origin):
            cell, *rest = slots
            part = parts.get((number, cell.column)) or roles.get(number, "nothing")
            is_repeated = number > first and grid[number - 1][cell.column].origin == origin
            cells.append(
                DrawnCell(cell.text or cell.caption, part, 1 + len(rest), roles.get(number) == "header", is_repeated)
            )
        rows.append(DrawnRow(number, cells))
    return Drawing(rows, min(len(grid[0]), _MOST_COLUMNS) if grid else 0, len(grid) - len(rows))


def _parts(reading: Reading) -> dict[tuple[int, int], str]:
    structure, grid = reading.structure, reading.table.grid
    if structure.shape not in RECORD_SHAPES:
        body = [number for number in range(len(grid)) if number not in structure.row_roles()]
        letters = _PARTS_IN_A_LIST if structure.shape == "list" else _PARTS
        return {
            (number, column): letters.get(letter, "nothing")
            for number in body
            for column, letter in enumerate(structure.cell_roles(number))
        }
    parts: dict[tuple[int, int], str] = {}
    for frame, meaning in zip(reading.frames, reading.interpretations, strict=True):
        for field, place in enumerate(frame.places):
            part = "key" if place == meaning.key else meaning.columns.get(place, "nothing")
            if structure.shape == "columns":
                parts |= {(place, column): part for column in range(len(grid[place]))}
                continue
            parts |= {(cell.row, place): part for cell in frame.column(field)}
            parts |= {(row, place): part for row in structure.headers if row >= frame.start[0]}
    return parts
