"""The cells over a column, joined into its header."""

from collections.abc import Sequence

from kgaug.tables import Cell
from kgaug.tables.model import Row
from kgaug.values import Header, read_header
from kgaug.values.units import read_unit
from kgaug.words import is_unspaced


def column_headers(rows: Sequence[Row], columns: Sequence[int]) -> tuple[Header, ...]:
    return tuple(joined([row[column] for row in rows]) for column in columns)


def joined(stack: Sequence[Cell]) -> Header:
    """Join stacked headers, as 院士 over 总数 gives 院士总数. A last one that is a unit stays a unit."""
    texts = list(dict.fromkeys(cell.text for cell in stack if cell.text))
    if len(texts) > 1 and (unit := _lone_unit(texts[-1])):
        return Header(joined([cell for cell in stack if cell.text != texts[-1]]).name, unit)
    parts = [read_header(text) for text in texts]
    if len(parts) > 1 and parts[0].says("generic_header") and not parts[0].unit:  # 数据 over 面积 adds nothing
        parts = parts[1:]
    names = [part.name for part in parts if part.name]
    separator = "" if all(map(is_unspaced, names)) else " "
    unit = next((part.unit for part in reversed(parts) if part.unit), "")
    note = next((part.note for part in reversed(parts) if part.note), "")
    return Header(separator.join(names), unit, note)


def _lone_unit(text: str) -> str:
    """Return the unit that a whole cell is, with or without brackets."""
    is_bracketed = text[0] in "(（" and text[-1] in ")）"
    return read_unit(text[1:-1] if is_bracketed else text) if not read_header(text).unit else ""
