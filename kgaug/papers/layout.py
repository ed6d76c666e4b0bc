"""Which cells of a table are scores, and which labels speak of each."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from kgaug.papers.scores import Score, read_scores
from kgaug.tables import Cell, Table

_HEADER_ROWS = 4
_LABELS = 12  # of one score, in each direction
_SLASHED = re.compile(r"[^\s/(),]+(?: ?/ ?[^\s/(),]+)+")


class Entry(Struct, frozen=True):
    """A score in its place."""

    table: int
    cell: Cell
    score: Score
    above: tuple[Cell, ...]  # the labels of its column, from the top
    beside: tuple[Cell, ...]  # the labels of its row, after the title of its block of rows
    column_text: str
    row_text: str

    @property
    def labels(self) -> str:
        return f"{self.column_text} {self.row_text}"

    def part_of(self, label: Cell) -> str:
        return _part(label.text, self.score)


class Layout:
    def __init__(self, table: Table, rules: Sequence[int]) -> None:
        self.table, self.rules = table, rules
        self.height, self.width = len(table.grid), len(table.grid[0])
        self._scores = [[read_scores(cell.text) for cell in row] for row in table.grid]
        self.header_rows = self._count_header_rows()
        self.entries: list[Entry] = []
        self.labels: list[Cell] = []  # a merged cell once
        self._read()
        self.columns: dict[tuple[int, int], list[Entry]] = {}  # by column and part
        self.rows: dict[int, list[Entry]] = {}
        for entry in self.entries:
            self.columns.setdefault((entry.cell.column, entry.score.part), []).append(entry)
            self.rows.setdefault(entry.cell.row, []).append(entry)

    def column_of(self, entry: Entry) -> list[Entry]:
        return self.columns[entry.cell.column, entry.score.part]

    def row_of(self, entry: Entry) -> list[Entry]:
        return [each for each in self.rows[entry.cell.row] if each.score.part == entry.score.part]

    def _count_header_rows(self) -> int:
        """Count the rows above the first with results. A header may hold plain numbers, such as the 1 of rank 1."""
        for number, row in enumerate(self.table.grid[: _HEADER_ROWS + 1]):
            scores = [score for cell in self._scores[number][1:] for score in cell]
            precise = sum(score.decimals > 0 and len(score.number.as_tuple().digits) > 2 for score in scores)
            unnamed = not row[0].text or (number > 0 and row[0].origin == self.table.grid[number - 1][0].origin)
            if scores and (
                precise * 2 > len(scores) or not (row[0].header or number == 0 or (unnamed and number == 1))
            ):
                return number
        return 1

    def _read(self) -> None:
        heads = list(self.table.grid[: self.header_rows])
        title: list[Cell] = []
        carried: list[Cell] = []
        labels = [cell for row in heads for cell in row]
        heading = False
        for number, row in enumerate(self.table.grid[self.header_rows :], self.header_rows):
            scores = self._scores[number]
            named = [
                cell for cell in row if cell.text and (not scores[cell.column] or cell.column == 0 < self.width - 1)
            ]
            labels += named
            if not any(scores[1:] or scores):
                distinct = _distinct(named)
                if len(distinct) == 1 and (len(named) > 1 or distinct[0].column == 0):
                    title = distinct
                elif len(distinct) > 1 and sum(cell.column > 0 for cell in distinct) * 3 >= self.width - 1:
                    # A second header takes the place of the first.
                    heads, heading = [*(heads[-_HEADER_ROWS:] if heading else ()), row], True
                continue
            heading = False
            # A first column is often left empty under a name that holds for the rows below it.
            carried = named[:1] if row[0].text else carried if named else []
            beside = _distinct([*title, *carried, *named])
            for cell in row:
                if (
                    scores[cell.column] and cell not in named[:1] and row[cell.column - 1].origin != cell.origin
                ) or self.width == 1:
                    self._add(cell, _distinct(head[cell.column] for head in heads), _nearest(beside, cell))
        self.labels = _distinct(labels)

    def _add(self, cell: Cell, above: list[Cell], beside: list[Cell]) -> None:
        for score in self._scores[cell.row][cell.column]:
            column, row = ("  ".join(_part(label.text, score) for label in labels) for labels in (above, beside))
            if score.parts > 1 and not any(label.text.count("/") == score.parts - 1 for label in above):
                named = (found for found in _SLASHED.findall(self.table.caption) if found.count("/") == score.parts - 1)
                column += " " + _part(next(named, ""), score)
            self.entries.append(Entry(self.table.index or 0, cell, score, tuple(above), tuple(beside), column, row))


def _distinct(cells: Iterable[Cell]) -> list[Cell]:
    found: dict[int, Cell] = {}
    for cell in cells:
        if any(map(str.isalnum, cell.text)):
            found.setdefault(cell.origin, cell)
    return list(found.values())


def _nearest(labels: list[Cell], cell: Cell) -> list[Cell]:
    """Keep the labels on a score's left, or all of them where it has none there."""
    return ([label for label in labels if label.column < cell.column or label.row < cell.row] or labels)[:_LABELS]


def _part(label: str, score: Score) -> str:
    """Return `SSIM` of `PSNR/SSIM` for the second score of a cell."""
    if score.parts == 1 or label.count("/") != score.parts - 1:
        return label
    return _SLASHED.sub(lambda found: _pick(found[0], score), label)


def _pick(slashed: str, score: Score) -> str:
    parts = slashed.split("/")
    return parts[score.part].strip() if len(parts) == score.parts else slashed
