"""A table, understood: its kind, and its content as simple records."""

from typing import Literal

from msgspec import Struct

from kgaug.tables.model import Cell, Row, Table
from kgaug.values import Header

Kind = Literal["layout", "key-value", "relational", "enumeration", "matrix"]


class Record(Struct, frozen=True):
    """One cell for each header of its frame, and the label of the group or section that it stands in."""

    cells: Row
    group: Cell | None = None


class Frame(Struct, frozen=True):
    """Records under one set of headers.

    A key-value record is a key, a value and any remarks. An enumeration's is one cell of members.
    A matrix has `key + 1` cells that name the row, then its values.
    """

    headers: tuple[Header, ...]
    records: tuple[Record, ...]
    key: int | None = None  # the column that says what each record is about
    grouping: Header = Header()  # names the records' groups

    def column(self, number: int) -> list[Cell]:
        return [record.cells[number] for record in self.records]


class Reading(Struct, frozen=True):
    table: Table
    kind: Kind
    probability: float
    titles: tuple[str, ...] = ()  # from the rows above the header
    frames: tuple[Frame, ...] = ()  # several where the headers change across or down the table
