"""What each cell of a table is."""

from typing import Literal

from msgspec import Struct

# `rows` and `columns` hold a record in each row or column. A table of shape `none` has no good reading.
Shape = Literal["none", "rows", "columns", "pairs", "list"]
RECORD_SHAPES: tuple[Shape, ...] = ("rows", "columns")
RowRole = Literal["body", "title", "header", "group", "note"]
# Key, value or member, unit, group label, a field with its own key, remark, and noise.
CellRole = Literal["K", "V", "U", "G", "F", "Q", "X"]


class Structure(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Rows and columns count in the whole grid. A row that is not listed belongs to the body."""

    shape: Shape
    titles: tuple[int, ...] = ()
    headers: tuple[int, ...] = ()
    groups: tuple[int, ...] = ()  # each is a label for the rows under it
    notes: tuple[int, ...] = ()  # sources, totals and the like
    cuts: tuple[int, ...] = ()  # rows: the columns at which another block starts, beside the last
    stub: int = 1  # columns: how many of the first columns name the fields
    cells: str = ""  # pairs and list: a `CellRole` for each column of a body row
    cells_by_row: dict[int, str] = {}  # the same, for the rows that differ
    probability: float = 1.0  # of the shape and the cuts
    certainties: dict[int, tuple[float, ...]] = {}  # by row: the probability of each slot's role, where one is under 1
    rivals: dict[Shape, float] = {}  # the probability of each other shape that has any

    def row_roles(self) -> dict[int, RowRole]:
        listed: dict[RowRole, tuple[int, ...]] = {
            "note": self.notes,
            "group": self.groups,
            "title": self.titles,
            "header": self.headers,
        }
        return {row: role for role, rows in listed.items() for row in rows}

    def cell_roles(self, row: int) -> str:
        return self.cells_by_row.get(row, self.cells)

    def certainty(self, row: int, column: int) -> float:
        """Return the probability that a slot has the role that it was given."""
        return self.certainties[row][column] if row in self.certainties else 1.0
