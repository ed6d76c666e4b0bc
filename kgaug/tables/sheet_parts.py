"""Several tables on one sheet, side by side or one below another, told apart from one table with gaps."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import pairwise

from msgspec.structs import replace

from kgaug import limits, words
from kgaug.tables.model import Cell, Table
from kgaug.tables.shapes import SAMPLE, distinct, shape, share, usual_shape
from kgaug.values import fold, is_common_noun, read_header, simplified

_FIGURES = ("number", "time", "ordinal")
_DEEPEST = 4  # cuts within cuts
# The evidence that a row after a gap is a new header, and not an odd record. Each hint counts 1.
_ENOUGH = 2
_RULED_OUT = -1  # so that a title above the row does not make up for it
_HALF = 0.5
_STAMP_ROWS = 5  # at the top and at the foot
_LONGEST_STAMP = 80  # a longer text says more than when the file was made
_KNOWN_HEADERS = ("name", "time", "money", "length", "area", "people", "attribute")


def without_stamps(rows: list[list[str]]) -> list[list[str]]:
    """Empty the cells around a table that say when the file was made, which is not when its facts hold."""
    for row in (*rows[:_STAMP_ROWS], *rows[-_STAMP_ROWS:]):
        for column, text in enumerate(row):
            if len(text) <= _LONGEST_STAMP and words.has("export_stamp", simplified(text)):
                row[column] = ""
    return rows


def split_sheet(table: Table, unseen_rows: Collection[int] = (), unseen_columns: Collection[int] = ()) -> list[Table]:
    """Return the tables on a sheet. Rows and columns that are empty because they are `unseen` are no gaps."""
    if not table.grid:
        return [table]
    parts = _Splitter(table, unseen_rows, unseen_columns).split(range(len(table.grid)), range(len(table.grid[0])), 0)
    if len(parts) == 1:
        return [table]
    keeps_places = sum(rows.stop * columns.stop for rows, columns in parts) <= limits.CELLS
    return [_cut(table, rows, columns, keeps_places) for rows, columns in parts]


def _cut(table: Table, rows: range, columns: range, keeps_places: bool) -> Table:
    """Return one part of a sheet. Empty cells above it and to its left let its rows and columns keep their numbers."""
    top, left = (0, 0) if keeps_places else (rows.start, columns.start)
    unused = 1 + max(cell.origin for row in rows for cell in table.grid[row][columns.start : columns.stop])
    grid = []
    for row in range(top, rows.stop):
        cells = []
        for column in range(left, columns.stop):
            inside = row in rows and column in columns
            cell = table.grid[row][column] if inside else Cell(0, 0, origin=unused + row * columns.stop + column)
            cells.append(replace(cell, row=row - top, column=column - left))
        grid.append(tuple(cells))
    return replace(table, grid=tuple(grid))


class _Splitter:
    def __init__(self, table: Table, unseen_rows: Collection[int], unseen_columns: Collection[int]) -> None:
        self._grid = table.grid
        self._unseen_rows = unseen_rows
        self._unseen_columns = unseen_columns

    def split(self, rows: range, columns: range, depth: int) -> list[tuple[range, range]]:
        parts = [(rows, part) for part in self._side_by_side(rows, columns)]
        if len(parts) == 1:
            parts = [(part, columns) for part in self._stacked(rows, columns)]
        if len(parts) == 1 or depth == _DEEPEST:
            return parts
        return [inner for part in parts for inner in self.split(*part, depth + 1)]

    def _cells(self, row: int, columns: range) -> Sequence[Cell]:
        return self._grid[row][columns.start : columns.stop]

    def _records(self, rows: range, columns: range) -> list[int]:
        """Return the rows that have several cells, unlike titles and notes."""
        return [row for row in rows if len(distinct(self._cells(row, columns))) > 1]

    def _side_by_side(self, rows: range, columns: range) -> list[range]:
        records = self._records(rows, columns)
        blocks: list[range] = []
        after_gap = True
        for column in columns:
            if any(self._grid[row][column].text for row in records):
                start = column if after_gap else blocks.pop().start
                blocks.append(range(start, column + 1))
                after_gap = False
            elif column not in self._unseen_columns:
                after_gap = True
        starts = [right.start for left, right in pairwise(blocks) if self._stands_apart(rows, left, right)]
        return [range(start, stop) for start, stop in pairwise([columns.start, *starts, columns.stop])]

    def _stands_apart(self, rows: range, left: range, right: range) -> bool:
        """Tell a table of its own from more columns of the one on its left: it has other rows, or names its own."""
        theirs, own = self._records(rows, left), self._records(rows, right)
        if len(theirs) < 2 or len(own) < 2:
            return False
        first = self._grid[own[0]][right.start].text
        if own[0] != theirs[0] or own[-1] > theirs[-1] or first == self._grid[theirs[0]][left.start].text:
            return True
        if read_header(first).says("attribute_header"):
            return False
        keys = [self._grid[row][right.start] for row in own[1 : SAMPLE + 1]]
        texts = [cell.text for cell in keys]
        if not all(texts) or len(set(texts)) < len(texts):
            return False
        is_numbered = texts == [str(number) for number in range(1, len(texts) + 1)]
        return usual_shape(keys)[0] == "name" or is_numbered or own[-1] < theirs[-1]

    def _stacked(self, rows: range, columns: range) -> list[range]:
        records = self._records(rows, columns)
        starts: list[int] = []
        header = 0  # the place of the current table's first row among the records
        for place in range(2, len(records) - 1):
            above, row = records[place - 1], records[place]
            gaps = [line for line in range(above + 1, row) if self._is_gap(line, columns)]
            if not gaps or place - header < 2:
                continue
            start = self._first_title(gaps[0], row, columns)
            below = [self._cells(line, columns) for line in self._until_gap(records[place : place + SAMPLE])]
            earlier = [self._cells(line, columns) for line in records[header : min(place, header + SAMPLE)]]
            evidence = _header_evidence(self._cells(row, columns), below, earlier)
            if start < row:  # it has a title
                evidence += 1
            if evidence >= _ENOUGH:
                starts.append(start)
                header = place
        return [range(start, stop) for start, stop in pairwise([rows.start, *starts, rows.stop])]

    def _is_gap(self, row: int, columns: range) -> bool:
        return row not in self._unseen_rows and not any(cell.text for cell in self._cells(row, columns))

    def _until_gap(self, records: list[int]) -> list[int]:
        """Return the records after the first, up to a gap that follows one of them."""
        before_gap = records[1:2]
        for above, row in pairwise(records[1:]):
            if row > above + 1:
                break
            before_gap.append(row)
        return before_gap

    def _first_title(self, gap: int, header: int, columns: range) -> int:
        """Return where the titles above a header start. A note belongs to the table before."""
        start = header
        for row in range(header - 1, gap, -1):
            if cells := distinct(self._cells(row, columns)):
                if words.has("note_opening", cells[0].text):
                    break
                start = row
        return start


def _header_evidence(row: Sequence[Cell], below: list[Sequence[Cell]], earlier: list[Sequence[Cell]]) -> int:
    """Weigh the evidence that a row heads the rows `below`, and does not go on with the `earlier` table."""
    filled = [(column, cell) for column, cell in enumerate(row) if cell.text]
    repeats_header = any(cell.text == earlier[0][column].text for column, cell in filled)
    if any(cell.text == other[column].text for column, cell in filled for other in (*earlier[1:], *below)):
        return _RULED_OUT
    if repeats_header:
        return _ENOUGH
    if any(shape(cell.text) in ("number", "ordinal", "prose") for _, cell in filled):
        return _RULED_OUT
    if _are_pairs(earlier[1:]) and _are_pairs([row, *below]):
        return _RULED_OUT
    known = [_is_header_word(cell.text) for _, cell in filled]
    changes = any(_changes_column(cell, column, below, earlier) for column, cell in filled)
    is_bold = all(cell.bold for _, cell in filled) and not all(cell.bold for cell in distinct(earlier[-1]))
    is_generic = _has_only_common_nouns(row) and not any(map(_has_only_common_nouns, (earlier[-1], *below[:1])))
    if changes or is_bold or is_generic:
        return _ENOUGH
    is_wider = any(not any(other[column].text for other in earlier) for column, _ in filled)
    hints = [any(known[1:]), share(known) > _HALF, is_wider]
    return hints.count(True)


def _are_pairs(rows: Sequence[Sequence[Cell]]) -> bool:
    """Tell whether rows mostly start with a key, as those of a form do. Its sections have no headers."""
    return not rows or share(_is_header_word(distinct(row)[0].text) for row in rows) >= _HALF


def _changes_column(cell: Cell, column: int, below: list[Sequence[Cell]], earlier: list[Sequence[Cell]]) -> bool:
    """Tell whether a cell is a label among figures, and not a word such as 停办 that stands in for one."""
    before = usual_shape(other[column] for other in earlier[1:])[0]
    after = usual_shape(other[column] for other in below)[0]
    if shape(cell.text) == "time":
        return after == "number" and before not in ("time", "number")
    is_label = shape(cell.text) == "name" and not words.has("state_word", simplified(cell.text))
    return is_label and (after in _FIGURES or (before in _FIGURES and after == "name"))


def _has_only_common_nouns(row: Sequence[Cell]) -> bool:
    return all(is_common_noun(cell.text) for cell in row if cell.text)


def _is_header_word(text: str) -> bool:
    header = read_header(text)
    if header.unit or fold(header.name) in _property_keys():
        return True
    return any(header.says(f"{kind}_header") for kind in _KNOWN_HEADERS)


@cache
def _property_keys() -> set[str]:
    return set(map(fold, words.property_names()))
