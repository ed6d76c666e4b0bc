"""Cells with spans to a rectangular grid, by the table model of the HTML standard."""

import re
from collections.abc import Iterable, Sequence
from itertools import product

from msgspec.structs import replace

from kgaug import limits, words
from kgaug.tables.model import Cell, Row

Spanning = tuple[Cell, int, int]  # a cell, its rows and its columns; 0 rows reach to the end of its group

_SPAN = re.compile(r"\s*\+?0*([0-9]{1,9})")
_LONGEST_DITTO = 16
_DITTO = r"(?i)${ditto}|${ditto_left}"
_INVISIBLE = re.compile("\x1b\\[[0-9;]{0,20}m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


def span(attribute: str | None, limit: int) -> int:
    """Read a span as browsers do: by its leading digits, so that `2;` is 2."""
    digits = _SPAN.match(attribute) if attribute else None
    return min(int(digits[1]), limit) if digits else 1


def build_grid(groups: Iterable[Sequence[Sequence[Spanning]]], room: int = limits.CELLS) -> tuple[Row, ...]:
    """Lay out groups of rows. No span leaves its group. The grid may have `room` slots."""
    slots: list[dict[int, Cell]] = []
    width = origin = 0
    filled = 0  # slots, each as often as spans overlap on it
    for group in groups:
        top = len(slots)
        slots += [{} for _ in group]
        for number, cells in enumerate(group, top):
            column = 0
            for cell, rows, columns in cells:
                while column in slots[number]:
                    column += 1
                if rows == columns == 1:  # most cells
                    slots[number][column] = replace(cell, row=number, column=column, origin=origin)
                    filled += 1
                else:
                    covered = range(number, min(number + rows, len(slots)) if rows else len(slots))
                    filled += len(covered) * columns
                    _require(column + columns, max((column + columns) * len(slots), filled), room)
                    for row, place in product(covered, range(column, column + columns)):
                        slots[row].setdefault(place, replace(cell, row=row, column=place, origin=origin))
                column, origin = column + columns, origin + 1
            width = max(width, column)
            _require(width, max(width * len(slots), filled), room)
    _require(width, width * len(slots), room)
    grid = [
        [cells.get(column) or Cell(row, column, origin=origin + row * width + column) for column in range(width)]
        for row, cells in enumerate(slots)
    ]
    fill_dittos(grid)
    return tuple(map(tuple, grid))


def grid_of(rows: Sequence[Sequence[str]]) -> tuple[Row, ...]:
    """Make a grid of plain text."""
    return build_grid([[[(Cell(0, 0, clean(text)), 1, 1) for text in row] for row in rows]])


def clean(text: str) -> str:
    """Fold white space within each line, and drop empty lines and invisible characters."""
    if text.isprintable():  # one line with nothing to drop, as most are
        return " ".join(text.split())
    lines = _INVISIBLE.sub("", text).split("\n")
    return "\n".join(filter(None, [" ".join(line.split()) for line in lines]))


def fill_dittos(grid: list[list[Cell]]) -> None:
    """Give a cell such as 〃 or 同上 the content that it repeats. Where that is not plain, it is left empty."""
    texts = {cell.text for row in grid for cell in row if 0 < len(cell.text) <= _LONGEST_DITTO}
    dittos = set(filter(words.regex(_DITTO).match, texts))
    if not dittos:
        return
    from_left = {text for text in dittos if words.has("ditto_left", text)}
    from_above = dittos - from_left
    for number, row in enumerate(grid):
        for column, cell in enumerate(row):
            if cell.text in from_above and number:
                source = _repeated_above(grid[number - 1], row, column)
            elif cell.text in from_left and column:
                source = row[column - 1]
            else:
                continue
            row[column] = replace(cell, text=source.text, anchors=source.anchors)


def _repeated_above(above: list[Cell], row: list[Cell], column: int) -> Cell:
    """Return the cell above, unless it is a header or a title across the table."""
    source = above[column]
    is_banner = above[0].origin == above[-1].origin and row[0].origin != row[-1].origin
    return Cell(0, 0) if is_banner or (source.header and not row[column].header) else source


def _require(width: int, slots: int, room: int) -> None:
    limits.require(width, limits.COLUMNS, "columns in a table")
    limits.require(slots + limits.CELLS - room, limits.CELLS, "cells in a page")
