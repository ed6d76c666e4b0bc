"""A grid without its trimmings: titles, section rows, totals, source notes, blank and doubled rows and columns."""

from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from kgaug import words
from kgaug.tables.model import Cell, Row, Table
from kgaug.tables.shapes import distinct, shape
from kgaug.values import simplified, width

_LABEL_WIDTH = 70


class Line(Struct, frozen=True):
    """A row of content, and the section row above it."""

    cells: Row
    section: Cell | None = None


class Outline(Struct, frozen=True):
    titles: tuple[Cell, ...]
    lines: tuple[Line, ...]

    @property
    def rows(self) -> list[Row]:
        return [line.cells for line in self.lines]


def outline(table: Table) -> Outline:
    rows = _without_doubles([row for row in _captioned(table.grid) if any(cell.text for cell in row)])
    rows = [row for number, row in enumerate(rows) if not _is_note(row, number, len(rows))]
    wide = any(len(distinct(row)) > 1 for row in rows) or _spans_alone(rows)
    banners = [wide and _is_banner(rows, number) for number in range(len(rows))]
    body = banners.index(False) if False in banners else 0
    # Where sections follow, the last banner on top is the first of them. An infobox opens with its name.
    sectioned = body > (table.role == "infobox") and _has_sections(rows, banners, body)
    titles = tuple(distinct(row)[0] for row in rows[: body - sectioned])
    lines: list[Line] = []
    section = None
    for row, banner in list(zip(rows, banners, strict=True))[body - sectioned :]:
        if banner:
            # In an infobox, a plain line across is a term of office or a picture's caption, not a new section.
            plain = table.role == "infobox" and not distinct(row)[0].header
            section = section if plain else distinct(row)[0]
        elif table.role == "infobox" or not (lines and _is_total(row)):
            lines.append(Line(row, section))
    kept = _useful_columns([line.cells for line in lines])
    return Outline(titles, tuple(Line(tuple(line.cells[n] for n in kept), line.section) for line in lines))


def _captioned(grid: tuple[Row, ...]) -> tuple[Row, ...]:
    """Where rows are a picture beside prose that opens with its caption, that caption is the row's name."""

    def is_named(row: Row) -> bool:
        texts = distinct(row)
        return len(texts) == 1 and any(cell.caption and texts[0].text.startswith(cell.caption) for cell in row)

    if sum(map(is_named, grid[:10])) * 2 < len(grid[:10]):
        return grid
    return tuple(tuple(replace(cell, text=cell.text or cell.caption) for cell in row) for row in grid)


def _spans_alone(rows: list[Row]) -> bool:
    """Tell whether the top row spans a table whose other rows have text in one cell of several."""
    return len(rows) > 1 and len({cell.origin for cell in rows[0]}) == 1 < len({cell.origin for cell in rows[1]})


def _without_doubles(rows: list[Row]) -> list[Row]:
    """Drop the rows that only continue merged cells."""
    return rows[:1] + [
        row
        for above, row in pairwise(rows)
        if any(cell.text and cell.origin != over.origin for cell, over in zip(row, above, strict=True))
    ]


def _useful_columns(rows: list[Row]) -> list[int]:
    def adds(n: int) -> bool:
        return any(row[n].text and not (n and row[n].origin == row[n - 1].origin) for row in rows)

    return [n for n in range(len(rows[0]) if rows else 0) if adds(n)]


def _is_note(row: Row, number: int, count: int) -> bool:
    cells = distinct(row)
    if count == 1 or not words.has("source_note", simplified(cells[0].text[:80])):
        return False
    return len(cells) == 1 or (number == count - 1 and count > 2 and len(cells) == 2 < len(row))


def _is_total(row: Row) -> bool:
    cells = distinct(row)
    return len(cells) > 1 and any(words.has("total", simplified(cell.text).replace(" ", "")) for cell in cells[:2])


def _is_banner(rows: list[Row], number: int) -> bool:
    """Tell whether a row is one label across the table."""
    row, cells = rows[number], distinct(rows[number])
    if len(cells) > 1 or number == len(rows) - 1:
        return False
    cell = cells[0]
    if any(other.origin == cell.origin for near in (number - 1, number + 1) if near >= 0 for other in rows[near]):
        return False
    on_top = all(len(distinct(above)) == 1 for above in rows[max(number - 5, 0) : number]) and number <= 5
    spans = sum(other.origin == cell.origin for other in row) > len(row) / 2
    if on_top:
        return spans or (cell is row[0] and (len(row) > 2 or not cell.text.endswith((":", "："))))
    short = width(cell.text) <= _LABEL_WIDTH and shape(cell.text) != "number"
    return short and (spans or (cell.marked and cell is row[0] and not rows[number + 1][0].marked))


def _has_sections(rows: list[Row], banners: list[bool], body: int) -> bool:
    first = distinct(rows[body - 1])[0]
    later = [number for number in range(body, len(rows)) if banners[number]]
    if not later or distinct(rows[later[0]])[0].marked != first.marked:
        return False
    # A header between the top banner and the first section makes that banner a title.
    return later[0] > body + 1 or not all(cell.marked for cell in distinct(rows[body]))
