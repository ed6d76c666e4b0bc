"""The body of a tabular environment to a grid."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from kgaug import limits
from kgaug.papers.latex.commands import DROPPED, KINDS
from kgaug.papers.latex.text import TextCollector, end_line
from kgaug.papers.latex.tree import Cursor, Node, source_of
from kgaug.tables.grid import build_grid, span
from kgaug.tables.model import Cell, Row

_HEADER_ROWS = 3  # a first line further down does not end a header
_BREAKING_CELL = 3  # a tabular with no more `&` than this only breaks the lines of one cell


class Tabular(Struct, frozen=True):
    grid: tuple[Row, ...]
    rules: tuple[int, ...]  # the rows that have a full line above them


class Host(Struct, frozen=True):
    """Where a tabular hands what is not its own."""

    command: Callable[[str, Cursor], None]  # takes a caption or label, as a longtable holds them
    table: Callable[[Cursor], None]  # takes a whole table that stands in a cell


class _CellCollector(TextCollector):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.rows = self.columns = 1
        self.upwards = False

    def command(self, name: str, cursor: Cursor) -> None:
        if name == "multicolumn":
            self.columns = max(self.columns, span(source_of(cursor.required()), limits.COLUMN_SPAN))
            cursor.skip("{")
        elif name in ("multirow", "multirowcell"):
            cursor.skip("[")
            count = source_of(cursor.required())
            self.rows, self.upwards = span(count.lstrip("-"), limits.ROW_SPAN), count.startswith("-")
            cursor.skip("[{[" if name == "multirow" else "[")
        elif name in KINDS["caption"] or name == "label":
            self._host.command(name, cursor)
        else:
            super().command(name, cursor)

    def environment(self, name: str, body: Cursor) -> None:
        nodes = list(body)
        if name in KINDS["tabular"] and nodes.count("&") > _BREAKING_CELL:
            self._host.table(Cursor(nodes))
        else:
            super().environment(name, Cursor(nodes))


def read_tabular(body: Cursor, host: Host) -> Tabular:
    """Lay out a tabular. Rows without text are left out."""
    rows: list[list[_CellCollector]] = []
    cells: list[list[tuple[Cell, int, int]]] = []
    rules: set[int] = set()
    for ruled, sources in _rows(body):
        if ruled:
            rules.add(len(rows))
        collectors = [_written(nodes, host) for nodes in sources]
        row = [(Cell(0, 0, cell.take(), bold=cell.bold), 1, cell.columns) for cell in collectors]
        if any(cell.text for cell, _, _ in row):
            rows.append(collectors)
            cells.append(row)
    grid = [list(row) for row in build_grid([cells])]
    _fill_row_spans(grid, [collector for row in rows for collector in row])
    inner = tuple(sorted(rules - {0, len(rows)}))
    headers = inner[0] if inner and inner[0] <= _HEADER_ROWS else 0
    grid[:headers] = [[replace(cell, header=True) for cell in row] for row in grid[:headers]]
    return Tabular(tuple(map(tuple, grid)), inner)


def _rows(body: Cursor) -> list[tuple[bool, list[list[Node]]]]:
    """Split at `&` and `\\\\`. Each row comes with whether a full line is above it."""
    rows: list[tuple[bool, list[list[Node]]]] = []
    ruled = False
    cells: list[list[Node]] = [[]]
    for node in body:
        name = node[1:] if isinstance(node, str) and node[0] == "\\" else ""
        if node == "&":
            cells.append([])
            limits.require(len(cells), limits.COLUMNS, "columns in a table")
        elif name in KINDS["row_end"]:
            rows.append((ruled, cells))
            end_line(body)
            ruled, cells = False, [[]]
        elif name in KINDS["full_rule"]:
            body.skip(DROPPED.get(name, ""))
            ruled = True
        else:
            cells[-1].append(node)
    return [*rows, (ruled, cells)]


def _written(nodes: list[Node], host: Host) -> _CellCollector:
    collector = _CellCollector(host)
    collector.write(nodes)
    return collector


def _fill_row_spans(grid: list[list[Cell]], collectors: list[_CellCollector]) -> None:
    """Copy each `\\multirow` into the empty cells that the author left for it."""
    spanning = [cell for row in grid for cell in row if cell.text and collectors[cell.origin].rows > 1]
    for cell in spanning:
        collector = collectors[cell.origin]
        for distance in range(1, collector.rows):
            row = cell.row + (-distance if collector.upwards else distance)
            if not 0 <= row < len(grid) or grid[row][cell.column].text:
                break
            grid[row][cell.column] = replace(cell, row=row)
