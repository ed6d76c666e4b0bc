"""A region of a table, as simple records under one set of headers."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kgaug.tables.model import Cell, Row
from kgaug.values import Header

Kind = Literal["layout", "key-value", "relational", "enumeration", "matrix"]


class Record(Struct, frozen=True):
    """One cell for each header of its frame, and the label of the group or section that it stands in."""

    cells: Row
    group: Cell | None = None
    certainty: float = 1.0  # the probability that its cells have the roles that made them a record


class Frame(Struct, frozen=True):
    """A record of pairs is a key, its value and a remark. That of a list is one cell of members."""

    headers: tuple[Header, ...]
    records: tuple[Record, ...]
    key: int | None = None  # the field that says what each record is about
    places: tuple[int, ...] = ()  # each field's column in the grid, or its row where the records are columns
    start: tuple[int, int] = (0, 0)  # the row and the column at which it starts

    def column(self, number: int) -> list[Cell]:
        return [record.cells[number] for record in self.records]

    def in_language(self, code: str) -> "Frame":
        """Return the frame as it is read in a table with this `language`."""
        return replace(self, headers=tuple(header.in_language(code) for header in self.headers)) if code else self
