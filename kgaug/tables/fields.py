"""Cells that hold several fields, spread over columns of their own."""

import re
from collections import Counter

from msgspec.structs import replace

from kgaug.tables.model import Cell
from kgaug.tables.records import Frame
from kgaug.tables.shapes import shape, share
from kgaug.values import Header, is_name, is_property_name, read_header, split_note, width
from kgaug.words import Language

_FIELD = re.compile(r"【([^【】]{1,12})】\s*(.+)|([^:：]{1,24}?)\s*(?:：|: )\s*(.+)")
_LEAD = re.compile(r"([^\n：:，。]{2,30})(?:[：\n]|: )\s*(.{15,})", re.DOTALL)
_TITLED = re.compile(r"([^\n\d]{2,40})\n([^\n\d]{2,40})\n[(（](\d{4})\s*[–—-]\s*(\d{4})[)）](?:\n[^\n]{1,20})?")
_SHORTEST_LIFE = 25  # years; a shorter span may be the run of a series under its two names
_FIELD_LINES = 0.6  # the share of a column's lines that must be fields, for it to be spread
_LEADING_NAMES = 0.7  # the same, of cells that open with a name
_WIDEST_LEAD = 30

_Columns = list[tuple[Header, list[Cell]]]


def split_field(line: str) -> tuple[str, str] | None:
    """Split `导演：王冉` or `【导演】王冉` into its key and its value."""
    found = _FIELD.fullmatch(line)
    if not found or not is_property_name(read_header(key := found[1] or found[3]).name):
        return None
    return key, found[2] or found[4]


def split_fields(text: str) -> list[tuple[str, str]]:
    """Return the fields of a cell. A key that stands alone on its line has its value on the next."""
    lines = re.sub(r"(?<=[:：])\n(?![^\n]*：)", " ", text).splitlines()
    return [field for line in lines if (field := split_field(line))]


def spread(frame: Frame, language: Language) -> Frame:
    """Give each field that a column's cells repeat its own column, and so too a name that opens each key cell.

    The new columns keep the place of the one that they came from.
    """
    columns: _Columns = []
    places: list[int] = []
    key = None
    for number, header in enumerate(frame.headers):
        cells = frame.column(number)
        fields = _fields(cells)
        parts = fields or [(header, cells)]
        if number == frame.key:
            named = (place for place, (each, _) in enumerate(fields) if each.says("name_header"))
            key = len(columns) + next(named, 0)
            parts = fields or _titled(header, cells, language) or _leads(header, cells, language) or parts
        columns += parts
        places += [frame.places[number]] * len(parts)
    if len(columns) == len(frame.headers):
        return frame
    records = []
    for number, record in enumerate(frame.records):
        records.append(replace(record, cells=tuple(cells[number] for _, cells in columns)))
    return Frame(tuple(header for header, _ in columns), tuple(records), key, tuple(places), frame.start)


def lead_of(text: str) -> tuple[str, str] | None:
    """Split a cell into the name that opens it and the description that follows."""
    found = _LEAD.fullmatch(text)
    if not found:
        return None
    name = split_note(found[1])[0]
    is_named = is_name(name) and width(name) <= _WIDEST_LEAD and shape(found[2]) == "prose"
    return (found[1], found[2]) if is_named else None


def _fields(cells: list[Cell]) -> _Columns:
    if not any(mark in cell.text for cell in cells[:10] for mark in "：:【"):
        return []
    fields = [dict(split_fields(cell.text)) for cell in cells]
    counts = Counter(key for found in fields for key in found)
    common = [key for key, count in counts.items() if count * 2 > len(cells)]
    lines = sum(len(cell.text.splitlines()) for cell in cells)
    if len(common) < 2 or counts.total() < _FIELD_LINES * lines:
        return []
    return [
        (read_header(key), [replace(cell, text=found.get(key, "")) for cell, found in zip(cells, fields, strict=True)])
        for key in common
    ]


def _leads(header: Header, cells: list[Cell], language: Language) -> _Columns:
    leads = [lead_of(cell.text) for cell in cells]
    if share(lead is not None for lead, cell in zip(leads, cells, strict=True) if cell.text) < _LEADING_NAMES:
        return []
    names = [replace(cell, text=lead[0] if lead else "") for cell, lead in zip(cells, leads, strict=True)]
    texts = [replace(cell, text=lead[1] if lead else "") for cell, lead in zip(cells, leads, strict=True)]
    return [(header, names), (Header(language.term("description")), texts)]


def _titled(header: Header, cells: list[Cell], language: Language) -> _Columns:
    """Part a person's name from the rank or title above it, where the years of their life stand below."""
    found = [_title_and_name(cell.text) for cell in cells]
    if share(all(each) for each, cell in zip(found, cells, strict=True) if cell.text) < _LEADING_NAMES:
        return []
    names = [replace(cell, text=name) for cell, (_, name) in zip(cells, found, strict=True)]
    titles = [replace(cell, text=title) for cell, (title, _) in zip(cells, found, strict=True)]
    return [(header, names), (Header(language.term("title")), titles)]


def _title_and_name(text: str) -> tuple[str, str]:
    found = _TITLED.fullmatch(text)
    return (found[1], found[2]) if found and int(found[4]) - int(found[3]) >= _SHORTEST_LIFE else ("", "")
