"""Cut a table into regions of simple records, as its structure says. Nothing is decided here."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from kgaug.structure.headers import column_headers, joined
from kgaug.structure.model import Structure
from kgaug.structure.sketch import Sketch, own_columns
from kgaug.tables import Cell, Frame, Record
from kgaug.tables.fields import split_fields
from kgaug.tables.model import Row
from kgaug.tables.shapes import distinct, shape
from kgaug.values import Header


class BodyRow(NamedTuple):
    number: int
    cells: Row
    group: Cell | None  # the label of the section that it stands in
    headers: tuple[int, ...]  # the rows that head it


def regions(sketch: Sketch, structure: Structure) -> list[Frame]:
    rows = list(_body_rows(sketch, structure))
    if not rows or structure.shape == "none":
        return []
    cut = {"rows": _in_rows, "columns": _in_columns, "pairs": _pairs, "list": _lists}[structure.shape]
    return [frame for frame in cut(sketch, structure, rows) if frame.records and frame.headers]


def titles(sketch: Sketch, structure: Structure) -> tuple[str, ...]:
    return tuple(sketch.filled[row][0].text for row in structure.titles if row in sketch.filled)


def _body_rows(sketch: Sketch, structure: Structure) -> Iterator[BodyRow]:
    roles = structure.row_roles()
    group, last_role = None, ""
    headers: tuple[int, ...] = ()
    for number, cells in sketch.filled.items():
        role = roles.get(number, "body")
        if role == "header":
            headers = (*headers, number) if last_role == "header" else (number,)
        elif role == "group":
            group = cells[0]
        elif role == "body":
            yield BodyRow(number, sketch.table.grid[number], group, headers)
        last_role = role


def _in_rows(sketch: Sketch, structure: Structure, rows: list[BodyRow]) -> Iterator[Frame]:
    """Give a region for each set of headers. Blocks with the same headers are stacked, wherever they stand."""
    grid = sketch.table.grid
    blocks: dict[tuple[int, ...], list[BodyRow]] = {}
    for row in rows:
        blocks.setdefault(row.headers, []).append(row)
    edges = [0, *structure.cuts, len(grid[0])]
    frames: dict[tuple[Header, ...], Frame] = {}
    stacks: dict[tuple[Header, ...], list[Record]] = {}
    for header_rows, block in blocks.items():
        top = [grid[number] for number in header_rows]
        used = own_columns(top + [row.cells for row in block])
        of_headers = min((structure.certainty(number, 0) for number in header_rows), default=1.0)
        for left, right in pairwise(edges):
            columns = tuple(column for column in used if left <= column < right)
            headers = column_headers(top, columns)
            start = (header_rows[0] if header_rows else block[0].number, left)
            frames.setdefault(headers, Frame(headers, (), places=columns, start=start))
            for row in block:
                cells = tuple(row.cells[column] for column in columns)
                if any(cell.text for cell in cells):
                    certainty = of_headers * structure.certainty(row.number, 0)
                    stacks.setdefault(headers, []).append(Record(cells, row.group, certainty))
    for headers, records in stacks.items():
        yield replace(frames[headers], records=tuple(records))


def _in_columns(sketch: Sketch, structure: Structure, rows: list[BodyRow]) -> Iterator[Frame]:
    """Transpose the table: each row is a field, and each column after the stub a record."""
    if rows[0].headers:  # a row that names the records is a field like the others
        rows = [BodyRow(number, sketch.table.grid[number], None, ()) for number in rows[0].headers] + rows
    headers = tuple(joined(row.cells[: structure.stub]) for row in rows)
    records = []
    for column in own_columns([row.cells for row in rows]):
        if column >= structure.stub:
            records.append(Record(tuple(_outside_stub(row.cells, column) for row in rows)))
    yield Frame(headers, tuple(records), places=tuple(row.number for row in rows), start=(rows[0].number, 0))


def _outside_stub(row: Row, column: int) -> Cell:
    """A label that reaches out of the stub is no value."""
    return _blank(row[column]) if row[column].origin == row[0].origin else row[column]


def _pairs(sketch: Sketch, structure: Structure, rows: list[BodyRow]) -> Iterator[Frame]:
    """Give a region for each section. A record is a key, its value and a remark."""
    sections: dict[int, list[BodyRow]] = {}
    for row in rows:
        sections.setdefault(row.group.row if row.group else rows[0].number, []).append(row)
    for start, section in sections.items():
        records = [record for row in section for record in _pairs_in(row, sketch.filled[row.number], structure)]
        top = [sketch.table.grid[number] for number in section[0].headers]
        if records:
            headers = column_headers(top, [cell.column for cell in records[0].cells])
            yield Frame(headers, tuple(records), key=0, start=(start, 0))


def _pairs_in(row: BodyRow, cells: list[Cell], structure: Structure) -> Iterator[Record]:
    roles = structure.cell_roles(row.number).ljust(len(row.cells), "X")
    group = row.group
    runs: list[list[Cell]] = []  # each is a key and the cells that follow it
    for cell in cells:
        role = roles[cell.column]
        if role == "G":
            group = cell
        elif role == "F":
            for key, value in split_fields(cell.text):
                pair = replace(cell, text=key), replace(cell, text=value), _blank(cell)
                yield Record(pair, group, structure.certainty(row.number, cell.column))
        elif role == "K":
            runs.append([cell])
        elif runs:
            runs[-1].append(cell)
    over = None  # a key without a value names the section of the next
    for key_cell, *rest in runs:
        by_role = {roles[cell.column]: cell for cell in reversed(rest) if shape(cell.text) != "empty"}
        named = replace(key_cell, text=f"{key_cell.text}（{by_role['U'].text}）") if "U" in by_role else key_cell
        for cell in rest:
            if roles[cell.column] == "V":
                certainty = min(structure.certainty(row.number, part.column) for part in (key_cell, cell))
                yield Record((named, cell, by_role.get("Q", _blank(cell))), over or group, certainty)
        over = None if rest else key_cell


def _lists(sketch: Sketch, structure: Structure, rows: list[BodyRow]) -> Iterator[Frame]:
    """Give a region for the members under each header and each group label."""
    members: dict[tuple[Header, str], dict[int, Record]] = {}
    for row in rows:
        roles = structure.cell_roles(row.number).ljust(len(row.cells), "X")
        top = [sketch.table.grid[number] for number in row.headers]
        group = row.group
        for cell in distinct(row.cells):
            if roles[cell.column] in "GK":
                group = cell
            elif roles[cell.column] in "VF":
                header = joined([over[cell.column] for over in top])
                record = Record((cell,), group, structure.certainty(row.number, cell.column))
                members.setdefault((header, group.text if group else ""), {}).setdefault(cell.origin, record)
    for (header, _), by_origin in members.items():
        records = tuple(by_origin.values())
        first = records[0].cells[0]
        yield Frame((header,), records, 0, places=(first.column,), start=(first.row, first.column))


def _blank(cell: Cell) -> Cell:
    return Cell(cell.row, cell.column)
