"""A table made ready for statements: typed columns, and an index of their words."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from kgaug import words
from kgaug.claims import lexicon
from kgaug.claims.columns import Column, from_score, read_column, row_order
from kgaug.claims.tokens import keys
from kgaug.interpret import Knowledge, read
from kgaug.tables import Cell, Frame, Record, Table
from kgaug.values import Header, Number, parse, read_header, simplified

Rows = int  # a set of rows, a bit for each


class Entry(NamedTuple):
    """A text that a statement may quote: a cell's, a header's (no rows) or the caption's (no column)."""

    text: str
    keys: tuple[str, ...]
    column: Column | None
    rows: list[int]


class Sheet:
    def __init__(self, frame: Frame, subject: str = "", caption: str = "") -> None:
        self.subject, self.caption = subject, caption
        self.size = len(frame.records)
        self.columns = [read_column(header, frame.column(n)) for n, header in enumerate(frame.headers)]
        if any(record.group for record in frame.records):
            self.columns.append(read_column(Header(), [each.group or Cell(-1, -1) for each in frame.records]))
        won = keys(dict(lexicon.entries("terms"))["win"])
        told = any(value[:1] == won for column in self.columns for value in column.values)
        scores = [column for column in self.columns if column.kind == "score"]
        self.columns += [each for column in scores[:2] for each in from_score(column, not told)]
        self.order = row_order(frame.column(0))
        self.everything: Rows = (1 << self.size) - 1
        totals = (n for n, record in enumerate(frame.records) if any(map(_is_total, record.cells[:2])))
        self.body: Rows = self.everything & ~row_set(totals) or self.everything

    @cached_property
    def index(self) -> dict[str, list[tuple[Entry, int]]]:
        """For each token, the texts that hold it, and where."""
        found: dict[str, list[tuple[Entry, int]]] = {}
        for entry in self._entries():
            for place, key in enumerate(entry.keys):
                found.setdefault(key, []).append((entry, place))
        return found

    @cached_property
    def vocabulary(self) -> list[str]:
        return [key for key in self.index if len(key) > 3 and key.isalpha()]

    def _entries(self) -> Iterator[Entry]:
        yield Entry(self.caption, keys(self.caption), None, [])
        for column in self.columns:
            if not column.source:
                yield Entry(column.name, column.keys, column, [])
            if not column.source or column.kind == "outcome":
                rows: dict[str, list[int]] = {}
                for row, cell in enumerate(column.cells):
                    rows.setdefault(cell.text, []).append(row)
                yield from (Entry(text, keys(text), column, found) for text, found in rows.items())


def sheets(table: Table, subject: str, knowledge: Knowledge) -> list[Sheet]:
    """Make a sheet of each of a table's frames. A plain grid keeps all its rows and columns, under its first row."""
    around = [subject, table.owner, *table.headings, table.caption]
    frames: Sequence[Frame]
    if table.plain and table.index is not None and len(table.grid) > 1:
        headers = tuple(read_header(cell.text) for cell in table.grid[0])
        frames = [Frame(headers, tuple(map(Record, table.grid[1:])))]
    else:
        reading = read(table, knowledge)
        frames = [_from_pairs(frame) if reading.kind == "key-value" else frame for frame in reading.frames]
        around += reading.titles
    return [Sheet(frame, subject, " | ".join(filter(None, around))) for frame in frames if frame.headers]


def _from_pairs(frame: Frame) -> Frame:
    """Lay out keys and values. A series of quantities keeps its rows; anything else describes one thing, in one row."""
    pairs = [(read_header(record.cells[0].text), record) for record in frame.records]
    values = [_with_unit(record.cells[1], key.unit) for key, record in pairs]
    if frame.headers[0].name and sum(isinstance(parse(cell.text), Number) for cell in values) > 0.7 * len(values):
        rows = zip(pairs, values, strict=True)
        records = (Record((replace(each.cells[0], text=key.name), value), each.group) for (key, each), value in rows)
        return Frame(frame.headers[:2], tuple(records))
    headers = (_under(key, record.group) for key, record in pairs)
    return Frame(tuple(headers), (Record(tuple(record.cells[1] for _, record in pairs)),))


def _under(key: Header, group: Cell | None) -> Header:
    """Join a key such as `Total` to the section that gives it meaning."""
    return replace(key, name=f"{group.text} {key.name}") if group and key.says("relative_key") else key


def _with_unit(cell: Cell, unit: str) -> Cell:
    return replace(cell, text=cell.text + unit) if cell.text[-1:].isdigit() else cell


def row_set(rows: Iterable[int]) -> Rows:
    found = 0
    for row in rows:
        found |= 1 << row
    return found


def members(rows: Rows) -> list[int]:
    return [row for row, bit in enumerate(bin(rows)[:1:-1]) if bit == "1"]


def _is_total(cell: Cell) -> bool:
    return words.has("total", simplified(cell.text))
