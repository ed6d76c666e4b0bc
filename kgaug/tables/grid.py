"""Cells with spans to a rectangular grid, by the table model of the HTML standard."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from kgaug import limits
from kgaug.tables.model import Cell, Row

Spanning = tuple[Cell, int, int]  # a cell, its rows and its columns; 0 rows reach to the end of its group

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


def span(attribute: str | None, limit: int) -> int:
    """Read a span as browsers do: by its leading digits, so that `2;` is 2."""
    found = re.match(r"\s*\+?0*([0-9]{1,9})", attribute) if attribute else None
    return min(int(found[1]), limit) if found else 1


def build_grid(groups: Iterable[Sequence[Sequence[Spanning]]], room: int = limits.CELLS) -> tuple[Row, ...]:
    """Lay out groups of rows. No span leaves its group. The grid may have `room` slots."""
    slots: list[dict[int, Cell]] = []
    width = origin = work = 0
    for group in groups:
        top = len(slots)
        slots += [{} for _ in group]
        for number, cells in enumerate(group, top):
            column = 0
            for cell, rows, columns in cells:
                while column in slots[number]:
                    column += 1
                covered = range(number, min(number + rows, len(slots)) if rows else len(slots))
                width, work = max(width, column + columns), work + len(covered) * columns
                _require(width, max(width * len(slots), work), room)
                for row in covered:
                    for place in range(column, column + columns):
                        slots[row].setdefault(place, replace(cell, row=row, column=place, origin=origin))
                column, origin = column + columns, origin + 1
    _require(width, width * len(slots), room)
    return tuple(
        tuple(cells.get(column) or Cell(row, column, origin=origin + row * width + column) for column in range(width))
        for row, cells in enumerate(slots)
    )


def grid_of(rows: Sequence[Sequence[str]]) -> tuple[Row, ...]:
    """Make a grid of plain text."""
    return build_grid([[[(Cell(0, 0, clean(text)), 1, 1) for text in row] for row in rows]])


def clean(text: str) -> str:
    """Fold white space within each line, and drop empty lines and invisible characters."""
    lines = _INVISIBLE.sub("", text).split("\n")
    return "\n".join(filter(None, [" ".join(line.split()) for line in lines]))


def _require(width: int, slots: int, room: int) -> None:
    limits.require(width, limits.COLUMNS, "columns in a table")
    limits.require(slots + limits.CELLS - room, limits.CELLS, "cells in a page")
