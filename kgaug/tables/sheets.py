"""CSV, TSV, xlsx and JSON tables."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from kgaug import limits, words
from kgaug.errors import InputError
from kgaug.tables.grid import clean, grid_of
from kgaug.tables.model import Cell, Table

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

_DECIMAL_COMMA = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[.\s]\d{3})+)(,\d+)?")


class JsonTable(msgspec.Struct):
    """One line of a JSON Lines file."""

    id: str | int
    rows: list[list[str | int | float | None]]
    title: str | None = None
    caption: str | None = None
    url: str | None = None

    @property
    def table(self) -> Table:
        rows = [["" if value is None else str(value) for value in row] for row in self.rows]
        return Table(0, grid_of(rows), clean(self.caption or ""), plain=True, id=str(self.id))


def parse_json(text: str) -> JsonTable:
    try:
        return msgspec.json.decode(text, type=JsonTable)
    except msgspec.DecodeError as error:
        raise InputError(f'a table needs "id" and "rows": {error}') from None


def parse_delimited(text: str, usual: str) -> Table:
    """Read CSV or TSV with whichever separator divides the rows most evenly."""
    if "\0" in text:
        raise InputError("this is not a text file")
    csv.field_size_limit(limits.PAGE_BYTES)
    if declared := re.match(r"sep=(.)\r?\n", text):  # Excel's own hint
        text, separator = text[declared.end() :], declared[1]
    else:
        separator = max(usual + ",\t;|", key=lambda candidate: _evenness(text[: 2**16], candidate))
    rows, cells = [], 0
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    for row in reader:
        limits.require(cells := cells + len(row), limits.CELLS, "cells in a page")
        rows.append(row)
    if rows and rows[-1] and text.count('"') % 2 and "\n" in rows[-1][-1].strip():
        raise InputError(f"row {len(rows)} opens a quotation mark that is never closed")
    return Table(0, grid_of(_with_points(rows) if separator == ";" else rows), plain=True)


def _with_points(rows: list[list[str]]) -> list[list[str]]:
    """Respell decimal commas, which go with semicolons, if some number can be read in no other way."""
    found = [number for row in rows for text in row if (number := _DECIMAL_COMMA.fullmatch(text))]
    if not any(each[1] and (len(each[1]) != 4 or "." in each[0]) for each in found):
        return rows
    return [
        [re.sub(r"[.\s]", "", text).replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text for text in row]
        for row in rows
    ]


def _evenness(sample: str, separator: str) -> int:
    """Count the rows of the commonest width, where that is over one and most rows are divided."""
    widths = Counter(len(row) for row in csv.reader(io.StringIO(sample, newline=None), delimiter=separator) if row)
    return max((count for width, count in widths.items() if width > 1 and count >= widths[1]), default=0)


def parse_workbook(content: bytes) -> Iterator[Table]:
    """Read each visible sheet as a table, with its values as the sheet displays them."""
    from openpyxl import load_workbook

    _require_small(content)
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that hold no data
        book = load_workbook(io.BytesIO(content), data_only=True)
    for index, sheet in enumerate(book.worksheets):
        if sheet.sheet_state == "visible":
            named = not words.has("default_sheet", sheet.title)
            yield Table(index, _sheet_grid(sheet), headings=(sheet.title,) if named else (), plain=True)


def _require_small(content: bytes) -> None:
    """Count the cells of a workbook before openpyxl makes an object for each, merged ones too."""
    from openpyxl.worksheet.cell_range import CellRange

    cells = 0
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.require(sum(item.file_size for item in archive.infolist()), 4 * limits.PAGE_BYTES, "unpacked bytes")
        for xml in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
            merged = [CellRange(ref.decode()).size for ref in re.findall(rb'mergeCell ref="([^"]+)"', xml)]
            cells += xml.count(b"<c ") + sum(size["rows"] * size["columns"] for size in merged)
    limits.require(cells, limits.CELLS, "cells in a page")


def _sheet_grid(sheet: "Worksheet") -> tuple[tuple[Cell, ...], ...]:
    limits.require(sheet.max_row * sheet.max_column, limits.CELLS, "cells in a page")
    cells = list(sheet.iter_rows())
    grid = [list(row) for row in grid_of([[_shown(cell.value, cell.number_format) for cell in row] for row in cells])]
    for cell in (cell for row in cells for cell in row if cell.value is not None and cell.font.b):
        grid[cell.row - 1][cell.column - 1] = replace(grid[cell.row - 1][cell.column - 1], bold=True)
    for merged in sheet.merged_cells.ranges:
        first = grid[merged.min_row - 1][merged.min_col - 1]
        for row, column in merged.cells:
            grid[row - 1][column - 1] = replace(first, row=row - 1, column=column - 1)
    return tuple(map(tuple, grid))


def _shown(value: object, style: str) -> str:
    style = re.sub(r'\[[^\]]*\]|"[^"]*"', "", style.lower())
    if isinstance(value, datetime.datetime):
        day = f"{value.year}-{value.month:02}-{value.day:02}"
        if value.time() != datetime.time():
            return f"{day} {value.time()}"
        return day if "d" in style else f"{value.year}/{value.month}" if "m" in style else str(value.year)
    if isinstance(value, int | float) and not isinstance(value, bool):
        number = Decimal(f"{value:.15g}")
        if "%" in style:
            return f"{(number * 100).normalize():f}%"
        return f"{number:f}".zfill(len(style)) if re.fullmatch("0+", style) else f"{number:f}"  # 0571
    return "" if value is None or re.fullmatch(r"#[A-Z/0]+[!?A]", str(value)) else str(value)
