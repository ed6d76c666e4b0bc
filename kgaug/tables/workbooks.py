"""Excel workbooks, xlsx and xls, as their sheets display them."""

# Neither openpyxl nor xlrd has types.
# ruff: noqa: ANN401

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from msgspec.structs import replace

from kgaug import limits, words
from kgaug.errors import InputError
from kgaug.tables.grid import clean, grid_of
from kgaug.tables.model import Table
from kgaug.tables.number_formats import EAST_ASIAN, displayed
from kgaug.tables.raised import raised
from kgaug.tables.sheet_parts import split_sheet, without_stamps
from kgaug.values import simplified

_Slot = tuple[int, int]  # a row and a column, from 0
_Stretch = tuple[str, bool, bool]  # a stretch of a cell's text, whether it is struck out, and whether it is raised

_LAST_SERIAL = 2_957_000  # of a date: about the year 9996
_BOLD_WEIGHT = 600  # a normal font has 400, and a bold one 700
_UNPACKED_BYTES = 4 * limits.PAGE_BYTES  # its XML is several times as long as the same cells in HTML
_UNCALCULATED = re.compile(rb"(?:</f>|<f [^<>]*/>)\s*(?:<v\s*/>|<v></v>)?\s*</c>")


@dataclass
class _Sheet:
    """What either format says of one sheet."""

    index: int
    name: str
    texts: dict[_Slot, str] = field(default_factory=dict)  # empty where a value is there but is not shown
    bold: set[_Slot] = field(default_factory=set)
    merged: list[tuple[range, range]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)

    def hides(self, place: _Slot) -> bool:
        return place[0] in self.hidden_rows or place[1] in self.hidden_columns


def parse_xlsx(content: bytes) -> Iterator[Table]:
    """Read the tables of each visible sheet."""
    may_be_uncalculated = _survey(content)
    book = _load_xlsx(content, data_only=True)
    formulas = _load_xlsx(content, data_only=False) if may_be_uncalculated else None
    for index, source in enumerate(book.worksheets):
        if source.sheet_state == "visible":
            sheet = _xlsx_sheet(index, source)
            if formulas:
                _require_calculated(sheet, source, formulas.worksheets[index])
            yield from _tables(sheet)


def parse_xls(content: bytes) -> Iterator[Table]:
    """Read the tables of each visible sheet of an Excel 97-2003 workbook."""
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    for index, source in enumerate(book.sheets()):
        if not source.visibility:
            yield from _tables(_xls_sheet(index, source, book))


def _tables(sheet: _Sheet) -> list[Table]:
    """Lay out a sheet as far as its last value. Hidden cells are left empty, so that the rest keep their places."""
    height = max((row + 1 for row, _ in sheet.texts), default=0)
    width = max((column + 1 for _, column in sheet.texts), default=0)
    limits.require(height * width, limits.CELLS, "cells in a page")
    texts = [[""] * width for _ in range(height)]
    for (row, column), text in sheet.texts.items():
        if not sheet.hides((row, column)):
            texts[row][column] = text
    grid = [list(row) for row in grid_of(without_stamps(texts))]
    for row, column in sheet.bold:
        grid[row][column] = replace(grid[row][column], bold=bool(grid[row][column].text))
    work = 0
    for rows, columns in sheet.merged:
        work += len(rows) * len(columns)
        limits.require(work, limits.CELLS, "cells in a page")
        if (corner := (rows.start, columns.start)) in sheet.texts:
            first = grid[rows.start][columns.start]
            if sheet.hides(corner):  # its text shows in whichever of its cells are left
                first = replace(first, text=clean(sheet.texts[corner]))
            for row, column in product(rows[: height - rows.start], columns[: width - columns.start]):
                if not sheet.hides((row, column)):
                    grid[row][column] = replace(first, row=row, column=column)
    headings = () if words.has("default_sheet", sheet.name) else (sheet.name,)
    table = Table(sheet.index, tuple(map(tuple, grid)), headings=headings, plain=True)
    unseen_rows = sheet.hidden_rows | {row for (row, _), text in sheet.texts.items() if not text}
    return split_sheet(table, unseen_rows, sheet.hidden_columns)


def _joined(runs: Iterable[_Stretch]) -> str:
    """Return the text of a cell whose parts differ in their fonts."""
    text = ""
    for piece, is_struck, is_raised in runs:
        if not is_struck:
            text += raised(piece, text) if is_raised else piece
    return text


def _survey(content: bytes) -> bool:
    """Count a workbook's cells before openpyxl makes an object for each. Tell whether a formula may have no value."""
    from openpyxl.worksheet.cell_range import CellRange

    cells, uncalculated = 0, False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.require(sum(item.file_size for item in archive.infolist()), _UNPACKED_BYTES, "unpacked bytes")
        for xml in (archive.read(name) for name in archive.namelist() if "worksheets/" in name):
            merged = [CellRange(ref.decode()).size for ref in re.findall(rb'mergeCell ref="([^"]+)"', xml)]
            cells += xml.count(b"<c ") + sum(size["rows"] * size["columns"] for size in merged)
            uncalculated = uncalculated or _UNCALCULATED.search(xml) is not None
    limits.require(cells, limits.CELLS, "cells in a page")
    return uncalculated


def _load_xlsx(content: bytes, data_only: bool) -> Any:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"):  # about styles and extensions that hold no data
        return load_workbook(io.BytesIO(content), data_only=data_only, rich_text=True)


def _stored_cells(source: Any) -> Iterable[Any]:
    """Return the cells that the file has. openpyxl's public ways make one for every place up to the last style."""
    return list(source._cells.values())


def _xlsx_sheet(index: int, source: Any) -> _Sheet:
    sheet = _Sheet(index, source.title)
    for cell in _stored_cells(source):
        if cell.value is not None:
            place = (cell.row - 1, cell.column - 1)
            sheet.texts[place] = _xlsx_text(cell, source.parent.epoch)
            if cell.font.b:
                sheet.bold.add(place)
    for area in source.merged_cells.ranges:
        sheet.merged.append((range(area.min_row - 1, area.max_row), range(area.min_col - 1, area.max_col)))
    sheet.hidden_rows = {number - 1 for number, row in source.row_dimensions.items() if row.hidden or row.height == 0}
    for columns in source.column_dimensions.values():
        if columns.hidden and columns.min:
            sheet.hidden_columns.update(range(columns.min - 1, min(columns.max or columns.min, limits.COLUMNS)))
    return sheet


def _xlsx_text(cell: Any, epoch: Any) -> str:
    from openpyxl.utils.datetime import from_excel

    value, font = cell.value, cell.font
    if isinstance(value, list):  # a part without a font of its own has the cell's
        fonts = [getattr(part, "font", font) for part in value]
        parts = zip(map(str, value), fonts, strict=True)
        return _joined((text, bool(own.strike), own.vertAlign == "superscript") for text, own in parts)
    if font.strike or (cell.hyperlink and words.has("link_label", simplified(str(value)))):
        return ""
    code = cell.number_format
    if code == "General" and cell.has_style and cell._style.numFmtId in EAST_ASIAN:
        code = EAST_ASIAN[cell._style.numFmtId]
        if isinstance(value, int | float) and 0 <= value < _LAST_SERIAL:
            value = from_excel(value, epoch)
    return displayed(value, code)


def _require_calculated(sheet: _Sheet, values: Any, formulas: Any) -> None:
    for cell in _stored_cells(formulas):
        place = (cell.row - 1, cell.column - 1)
        if cell.data_type != "f" or place in sheet.texts or sheet.hides(place):
            continue
        if values.cell(cell.row, cell.column).data_type == "n":  # a formula that gives "" has the type of text
            raise InputError(
                f"the formula in {sheet.name}!{cell.coordinate} has never been calculated;"
                " open the workbook in a spreadsheet program and save it"
            )


def _xls_sheet(index: int, source: Any, book: Any) -> _Sheet:
    limits.require(sum(map(source.row_len, range(source.nrows))), limits.CELLS, "cells in a page")
    sheet = _Sheet(index, source.name)
    for row in range(source.nrows):
        for column, cell in enumerate(source.row(row)):
            if cell.value != "":
                style = book.xf_list[cell.xf_index]
                runs = source.rich_text_runlist_map.get((row, column), [])
                sheet.texts[row, column] = _xls_text(cell, style, runs, book)
                if book.font_list[style.font_index].weight >= _BOLD_WEIGHT:
                    sheet.bold.add((row, column))
    sheet.merged = [(range(top, bottom), range(left, right)) for top, bottom, left, right in source.merged_cells]
    sheet.hidden_rows = {number for number, row in source.rowinfo_map.items() if row.hidden}
    sheet.hidden_columns = {number for number, column in source.colinfo_map.items() if column.hidden}
    return sheet


def _xls_text(cell: Any, style: Any, runs: list[tuple[int, int]], book: Any) -> str:
    """`runs` give each place in the text where another font starts, with that font."""
    import xlrd

    value = cell.value
    if runs:
        starts = [0, *(start for start, _ in runs), len(value)]
        fonts = [book.font_list[number] for number in (style.font_index, *(font for _, font in runs))]
        parts = zip(starts, starts[1:], fonts, strict=False)
        return _joined((value[start:end], bool(font.struck_out), font.escapement == 1) for start, end, font in parts)
    if book.font_list[style.font_index].struck_out or cell.ctype == xlrd.XL_CELL_ERROR:
        return ""
    known = book.format_map.get(style.format_key)
    code = (known and known.format_str) or EAST_ASIAN.get(style.format_key, "General")
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_DATE and 1 <= value < _LAST_SERIAL and "[h" not in code.lower():
        value = xlrd.xldate_as_datetime(value, book.datemode)
    return displayed(value, code)
