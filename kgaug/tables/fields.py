"""Cells that hold several fields, spread over columns of their own."""

import re
from collections import Counter

from msgspec.structs import replace

from kgaug import words
from kgaug.tables.library import Library
from kgaug.tables.model import Cell
from kgaug.tables.reading import Frame, Record
from kgaug.tables.shapes import shape, share
from kgaug.values import Header, is_name, is_property_name, read_header, split_note, width

_FIELD = re.compile(r"【([^【】]{1,12})】\s*(.+)|([^:：]{1,24}?)\s*(?:：|: )\s*(.+)")
_LEAD = re.compile(r"([^\n：:，。]{2,30})(?:[：\n]|: )\s*(.{15,})", re.DOTALL)


def split_field(line: str) -> tuple[str, str] | None:
    """Split `导演：王冉` or `【导演】王冉` into its key and its value."""
    found = _FIELD.fullmatch(line)
    if not found or not is_property_name(read_header(key := found[1] or found[3]).name):
        return None
    return key, found[2] or found[4]


def spread(frame: Frame, library: Library) -> Frame:
    """Give each field that a column's cells repeat, and each name that opens a description, its own column."""
    columns: list[tuple[Header, list[Cell]]] = []
    for number, header in enumerate(frame.headers):
        cells = frame.column(number)
        columns += _fields(cells, library) or (not header.name and _leads(cells)) or [(header, cells)]
    records = (
        Record(tuple(cells[number] for _, cells in columns), record.group)
        for number, record in enumerate(frame.records)
    )
    return replace(frame, headers=tuple(header for header, _ in columns), records=tuple(records))


def _fields(cells: list[Cell], library: Library) -> list[tuple[Header, list[Cell]]]:
    if not any(mark in cell.text for cell in cells[:10] for mark in "：:【"):
        return []
    lines = [[split_field(line) for line in cell.text.splitlines()] for cell in cells]
    keys = Counter(field[0] for found in lines for field in found if field)
    common = [key for key, count in keys.items() if count * 2 > len(cells) or library.familiarity(key) == 1]
    if len(common) < 2 or share(bool(field and field[0] in common) for found in lines for field in found) < 0.6:
        return []
    values = [dict(filter(None, found)) for found in lines]
    return [
        (read_header(key), [replace(cell, text=found.get(key, "")) for cell, found in zip(cells, values, strict=True)])
        for key in common
    ]


def _leads(cells: list[Cell]) -> list[tuple[Header, list[Cell]]]:
    found = [_lead(cell.text) for cell in cells]
    if share(bool(lead[0]) for lead, cell in zip(found, cells, strict=True) if cell.text) < 0.7:
        return []
    description = Header(words.term("description", like="".join(cell.text for cell in cells[:5])))
    names, texts = ([replace(cell, text=lead[n]) for cell, lead in zip(cells, found, strict=True)] for n in (0, 1))
    return [(Header(), names), (description, texts)]


def _lead(text: str) -> tuple[str, str]:
    found = _LEAD.fullmatch(text)
    named = found and is_name(name := split_note(found[1])[0]) and width(name) <= 30 and shape(found[2]) == "prose"
    return (found[1], found[2]) if found and named else ("", text)
