"""CSV, TSV and JSON tables."""

import csv
import io
import re
from collections import Counter

import msgspec

from kgaug import limits, words
from kgaug.errors import InputError
from kgaug.messages import message, phrase
from kgaug.tables.grid import clean, grid_of
from kgaug.tables.model import Table
from kgaug.tables.notation import in_language
from kgaug.tables.sheet_parts import split_sheet, without_stamps

_SAMPLE = 2**16  # characters that tell the separator
_COMMENT_LINE = re.compile(r"^#.*\n", re.MULTILINE)
_DECIMAL_COMMA = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:[.\s]\d{3})+)(?:,\d+)?")
_GROUP_DIGITS = 3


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


def parse_delimited(text: str, usual: str, language: str = "") -> list[Table]:
    """Read CSV or TSV with whichever separator divides the rows most evenly. `language` is its tag, if known."""
    if "\0" in text:
        raise InputError(phrase("this is not a text file"))
    csv.field_size_limit(limits.PAGE_BYTES)
    if declared := re.match(r"sep=(.)\r?\n", text):  # Excel's own hint
        text, separator = text[declared.end() :], declared[1]
    else:
        sample = _COMMENT_LINE.sub("", text[:_SAMPLE])
        separator = max(usual + ",\t;|", key=lambda candidate: _evenness(sample, candidate))
    rows, cells = [], 0
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    for row in reader:
        cells += len(row)
        limits.require(cells, limits.CELLS, "cells in a page")
        rows.append(row)
    if rows and rows[-1] and text.count('"') % 2 and "\n" in rows[-1][-1].strip():
        raise InputError(message("row {row} opens a quotation mark that is never closed", row=len(rows)))
    comments = _take_comments(rows)
    lead = next((text for text in comments.values() if words.has("unit_statement", text)), "")
    if separator == ";" and not words.added_language(language):  # which would say what its commas mean
        rows = _with_points(rows)
    [sheet] = in_language([Table(0, grid_of(without_stamps(rows)), plain=True, lead=lead)], language)
    return split_sheet(sheet, unseen_rows=comments)


def _take_comments(rows: list[list[str]]) -> dict[int, str]:
    """Empty the rows that are comments, and return them by number. `#,name` is a header, and `#1,Elm` a record."""
    widths = Counter(len(row) for row in rows if any(row) and not row[0].startswith("#"))
    usual = max(widths, key=lambda width: widths[width], default=0)
    comments = {}
    for number, row in enumerate(rows):
        if usual < 2 or not row or not row[0].startswith("#") or re.match(r"#\d", row[0]):
            continue
        if not any(row[1:]) or len(row) != usual or re.search("[:：]", row[0]):
            comments[number] = ", ".join(filter(None, row)).lstrip("# ")
            row.clear()
    return comments


def _with_points(rows: list[list[str]]) -> list[list[str]]:
    """Respell decimal commas, which go with semicolons, if some number can be read in no other way."""
    if not any(_has_decimal_comma(text) for row in rows for text in row):
        return rows
    return [[_with_point(text) for text in row] for row in rows]


def _has_decimal_comma(text: str) -> bool:
    """The comma of 1,234 may as well group digits, unlike those of 1,23 and 1.234,567."""
    if "," not in text or not _DECIMAL_COMMA.fullmatch(text):
        return False
    return len(text.partition(",")[2]) != _GROUP_DIGITS or "." in text


def _with_point(text: str) -> str:
    return re.sub(r"[.\s]", "", text).replace(",", ".") if _DECIMAL_COMMA.fullmatch(text) else text


def _evenness(sample: str, separator: str) -> int:
    """Count the rows of the commonest width, where that is over one and most rows are divided."""
    widths = Counter(len(row) for row in csv.reader(io.StringIO(sample, newline=None), delimiter=separator) if row)
    return max((count for width, count in widths.items() if width > 1 and count >= widths[1]), default=0)
