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
_TITLED_PERSON = re.compile(
    r"""
    (?P<title>[^\n\d]{2,40})\n                              # Rear Admiral
    (?P<name>[^\n\d]{2,40})\n                               # Ida Penn
    [(（](?P<born>\d{4})\s*[–—-]\s*(?P<died>\d{4})[)）]      # (1870–1941)
    (?:\n[^\n]{1,20})?                                      # Acting
    """,
    re.VERBOSE,
)
_SHORTEST_LIFE = 25  # years; a shorter span may be the run of a series under its two names
_FIELD_LINES = 0.6  # the share of a column's lines that must be fields, for it to be spread
_LEADING_NAMES = 0.7  # the same, of cells that open with a name
_COMMON_FIELD = 0.5  # a field needs more than this share of the cells, to get a column
_WIDEST_LEAD = 30  # a wider opening is a clause
_SAMPLED_CELLS = 10  # that show whether a column has fields at all

_Columns = list[tuple[Header, list[Cell]]]


def split_field(line: str) -> tuple[str, str] | None:
    """Split `导演：王冉` or `【导演】王冉` into its key and its value."""
    field = _FIELD.fullmatch(line)
    if not field:
        return None
    key, value = field[1] or field[3], field[2] or field[4]
    return (key, value) if is_property_name(read_header(key).name) else None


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
            named = (place for place, (field, _) in enumerate(fields) if field.says("name_header"))
            key = len(columns) + next(named, 0)
            parts = fields or _names_apart(header, cells, language) or parts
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
    parts = _LEAD.fullmatch(text)
    if not parts:
        return None
    lead, description = parts.groups()
    name = split_note(lead)[0]
    is_named = is_name(name) and width(name) <= _WIDEST_LEAD and shape(description) == "prose"
    return (lead, description) if is_named else None


def _fields(cells: list[Cell]) -> _Columns:
    if not any(mark in cell.text for cell in cells[:_SAMPLED_CELLS] for mark in "：:【"):
        return []
    fields = [dict(split_fields(cell.text)) for cell in cells]
    counts = Counter(key for own in fields for key in own)
    common = [key for key, count in counts.items() if count > _COMMON_FIELD * len(cells)]
    lines = sum(len(cell.text.splitlines()) for cell in cells)
    if len(common) < 2 or counts.total() < _FIELD_LINES * lines:
        return []
    return [
        (read_header(key), [replace(cell, text=own.get(key, "")) for cell, own in zip(cells, fields, strict=True)])
        for key in common
    ]


def _names_apart(header: Header, cells: list[Cell], language: Language) -> _Columns:
    """Give the names in a key column's cells a column of their own, if most cells have one of the known layouts."""
    for term, split in (("title", _name_and_title), ("description", lead_of)):
        splits = [split(cell.text) for cell in cells]
        if share(parts is not None for parts, cell in zip(splits, cells, strict=True) if cell.text) < _LEADING_NAMES:
            continue
        names, others = [], []
        for cell, parts in zip(cells, splits, strict=True):
            name, other = parts or ("", "")
            names.append(replace(cell, text=name))
            others.append(replace(cell, text=other))
        return [(header, names), (Header(language.term(term)), others)]
    return []


def _name_and_title(text: str) -> tuple[str, str] | None:
    """Split the cell of an office holder, whose rank stands above the name and whose years of life stand below."""
    person = _TITLED_PERSON.fullmatch(text)
    if not person or int(person["died"]) - int(person["born"]) < _SHORTEST_LIFE:
        return None
    return person["name"], person["title"]
