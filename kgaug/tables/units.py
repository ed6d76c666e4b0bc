"""Units, scales and calendars that a page states outside a column's header."""

import re
from itertools import pairwise

from msgspec.structs import replace

from kgaug import words
from kgaug.tables.model import Cell, Row, Table
from kgaug.tables.shapes import share
from kgaug.values import Header, is_time, parse, read_header, simplified
from kgaug.values.units import read_unit, unit_of
from kgaug.words import UNSPACED_LETTER

_EDGE_ROWS = 3  # titles and notes stand this near a table's top or its foot
_LONGEST_STATEMENT = 200  # of a longer text, only the end is read
_UNIT_SHARE = 0.5  # of a column's cells; the others may be units that we do not know
_BRACKET = re.compile(r"[（(]([^()（）]{1,40})[）)]")
_SEPARATOR = re.compile(rf"[、，；;]|, |\. |(?<={UNSPACED_LETTER}) (?={UNSPACED_LETTER})")
_NAMED = r"(.{1,20}?)${before_stated_unit}(.+)"
# The headers that ask for each base unit. A count may be of people or of other things.
_MEASURES = {"m": "length_header", "m²": "area_header", "m³": "volume_header", "kg": "mass_header"}
_KINDS = ("money_header", *_MEASURES.values(), "people_header", "tally_of_things_header")


class StatedUnits:
    """What one table's caption, title rows, notes and surrounding text say of its figures."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._named: dict[str, str] = {}  # 人口：万人
        self._units: list[str] = []
        self._calendar = ""
        rows = [row for row in table.grid if any(cell.text for cell in row)]
        self._column_units = _column_units(rows)
        self._unit_column = _unit_column(rows)
        for text, is_title in _statements(table, rows):
            self._read(simplified(text[-_LONGEST_STATEMENT:]), is_title)

    def apply(self, header: Header, cell: Cell | None = None) -> Header:
        """Give a header the unit or the calendar that is stated for it.

        With the `cell` of a value, a row of units above it and a column of units beside it count too.
        """
        header = header.in_language(self._table.language)
        if header.unit:
            return header
        if cell and (unit := self._beside(cell)):
            return replace(header, unit=unit)
        is_period = is_time(parse(header.name, "date"))  # a column of figures for 2019年度
        if header.expect == "date" and not is_period:
            return replace(header, note=self._calendar) if self._calendar and not header.note else header
        may_have_own = header.note and not is_time(parse(header.note, "date"))  # one that we do not know
        if header.expect == "code" or may_have_own:
            return header
        return replace(header, unit=self._unit_for(header))

    def _read(self, text: str, is_title: bool) -> None:
        if not self._calendar and (statement := words.pattern("calendar_statement").search(text)):
            self._calendar = _calendar_in(statement[0])
        if self._units or self._named:
            return
        if statement := words.pattern("unit_statement").search(text):
            self._read_units(statement[statement.lastindex or 0])
        elif is_title and (brackets := _BRACKET.findall(text)):
            self._read_units(brackets[-1], in_title=True)
        elif is_title and (unit := read_header(text).unit) and len(unit) > 1:
            self._units.append(unit)

    def _read_units(self, listed: str, in_title: bool = False) -> None:
        """Read `万人`, `万人、平方公里` or `人口：万人；面积：公顷`. One Latin letter in a title is no unit."""
        listed = listed.strip(" .。:：")
        for part in [listed] if read_unit(listed) else _SEPARATOR.split(listed):
            named = words.regex(_NAMED).fullmatch(part)
            is_one_letter = len(part) == 1 and part.isalpha() and part.isascii()
            if (unit := read_unit(part)) and not (in_title and is_one_letter):
                self._units.append(unit)
            elif named and (unit := read_unit(named[2])):
                self._named[named[1].strip().casefold()] = unit

    def _beside(self, cell: Cell) -> str:
        row, unit = self._column_units.get(cell.column, (0, ""))
        if unit and cell.row > row:
            return unit
        if self._unit_column is not None and cell.column != self._unit_column:
            return read_unit(self._table.grid[cell.row][self._unit_column].text)
        return ""

    def _unit_for(self, header: Header) -> str:
        name = simplified(header.name).casefold()
        for named, unit in self._named.items():
            if named in name:
                return unit
        if header.says("unmeasured_header"):
            return "%" if "%" in self._units and header.says("ratio_header") else ""
        kind = next((kind for kind in _KINDS if header.says(kind)), "")
        fitting = [unit for unit in self._units if _fits(unit, kind)]
        if len(self._units) > 1:
            fitting = [unit for unit in fitting if unit != "%"]
        return fitting[0] if len(fitting) == 1 else ""


def _statements(table: Table, rows: list[Row]) -> list[tuple[str, bool]]:
    """List the texts that may state a unit, the nearest first. A bracket counts only in those that are titles."""
    top, foot = rows[:_EDGE_ROWS], rows[_EDGE_ROWS:][-_EDGE_ROWS:]
    statements = [(table.caption, True)]
    for number, row in enumerate((*top, *foot)):
        texts = list(dict.fromkeys(cell.text for cell in row if cell.text))
        if len(texts) == 1 and len(row) > 1:
            statements.append((texts[0], number < len(top)))
        elif len(texts) == 2 and len(row) > 2:  # a date on the left, and the unit on the right
            statements += [(text, False) for text in texts]
    if rows and words.pattern("unit_statement").match(simplified(rows[0][0].text)):
        statements.append((rows[0][0].text, False))  # in the corner
    statements += [(table.lead, table.lead.rstrip(" :：。.").endswith(("）", ")"))), (table.footnote, False)]
    statements += [(heading, True) for heading in table.headings[-1:]]
    return [(text, is_title) for text, is_title in statements if text]


def _calendar_in(statement: str) -> str:
    if words.has("gregorian", statement):
        return ""
    for kind in ("before_era", "counted_era", "other_calendar"):
        if name := words.pattern(f"{kind}_name").search(statement):
            return name[0]
    return ""


def _column_units(rows: list[Row]) -> dict[int, tuple[int, str]]:
    """Find a row of units under the headers, and return its number and the unit for each column."""
    for above, row in pairwise(rows[: _EDGE_ROWS + 1]):
        own = [cell for cell in row if cell.text.strip("-—/ ") and cell.origin != above[cell.column].origin]
        own = [cell for cell in own if not _is_unit_label(cell.text)]
        units = {cell.column: (cell.row, read_unit(cell.text.strip("()（）[]"))) for cell in own}
        if units and all(unit for _, unit in units.values()):
            return units
    return {}


def _unit_column(rows: list[Row]) -> int | None:
    """Find a column headed 单位 that holds units. As often it holds employers."""
    for number, row in enumerate(rows[:_EDGE_ROWS]):
        for cell in row:
            if _is_unit_label(cell.text):
                below = [line[cell.column].text for line in rows[number + 1 :] if line[cell.column].text]
                if share(bool(read_unit(text)) for text in below) >= _UNIT_SHARE:
                    return cell.column
    return None


def _is_unit_label(text: str) -> bool:
    return words.has("unit_label", text)


def _fits(spelling: str, kind: str) -> bool:
    """Tell whether a unit can be that of a kind of header. One of no known kind takes any."""
    unit = unit_of(spelling)
    if not unit or not kind:
        return unit is not None
    if unit.is_money:
        return kind == "money_header"
    if unit.base:
        return _MEASURES.get(unit.base) == kind
    if spelling in words.table("multipliers"):  # a bare scale is not meant for heights
        return kind not in _MEASURES.values()
    return kind == ("people_header" if words.has("people_unit", spelling) else "tally_of_things_header")
