"""Which cells of a table are scores, and which labels speak of each."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct

from kgaug.papers import words
from kgaug.papers.scores import Score, read_scores
from kgaug.tables import Cell, Table
from kgaug.values import is_placeholder

_HEADER_ROWS = 4
_LABELS = 12  # of one score, in each direction
_DOUBTED_PAIRS = 5  # so that a small table says little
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
        self.table, self.index, self.rules = table, table.index or 0, rules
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
        # Models differ less in one test than tests do among themselves, so this is positive if each row is a model.
        self.unevenness = _unevenness(self.rows.values()) - _unevenness(self.columns.values())

    def _count_header_rows(self) -> int:
        """Count the rows above the first with results. A header may hold plain numbers, such as the 1 of rank 1."""
        grid = self.table.grid
        for number, row in enumerate(grid[: _HEADER_ROWS + 1]):
            scores = [score for cell in self._scores[number][1:] for score in cell]
            precise = sum(score.decimals > 0 and score.telling for score in scores) * 2 > len(scores)
            continues = number == 1 and (not row[0].text or row[0].origin == grid[0][0].origin)
            if precise or (scores and not (row[0].header or number == 0 or continues)):
                last = [cell for cell in grid[number - 1] if cell.text]
                return number - (number > 1 and _is_title(last) and last[0].column == 0)
        return 1

    def _settings(self) -> set[int]:
        """Return the columns whose numbers say how a model was tested, as a scale of 4 does."""
        heads = self.table.grid[: self.header_rows]
        named = {cell.column for row in heads for cell in row if words.has("setting", cell.text)}
        return named | ({0} if self.width > 1 else set())

    def _read(self) -> None:
        heads, settings = list(self.table.grid[: self.header_rows]), self._settings()
        labels = [cell for row in heads for cell in row]
        title: list[Cell] = []
        carried: list[Cell] = []
        heading = False
        for row in self.table.grid[self.header_rows :]:
            scored = [cell for cell in row if self._scores[cell.row][cell.column] and cell.column not in settings]
            columns = {cell.column for cell in scored}
            named = [cell for cell in row if cell.text and cell.column not in columns]
            labels += named
            if scored:
                # A first column is often left empty under a name that holds for the rows below it.
                carried, heading = named[:1] if row[0].text else carried if named else [], False
                beside = _distinct([*title, *carried, *named])
                for cell in _distinct(scored):
                    self._add(cell, _distinct(head[cell.column] for head in heads), _nearest(beside, cell))
            elif _is_title(named):
                title = named[:1]
            elif _is_header(named, self.width):
                heads, heading = [*(heads[-_HEADER_ROWS:] if heading else ()), row], True
        self.labels = _distinct(labels)

    def _add(self, cell: Cell, above: list[Cell], beside: list[Cell]) -> None:
        for score in self._scores[cell.row][cell.column]:
            column, row = ("  ".join(_part(label.text, score) for label in labels) for labels in (above, beside))
            if score.parts > 1 and not any(label.text.count("/") == score.parts - 1 for label in above):
                named = (found for found in _SLASHED.findall(self.table.caption) if found.count("/") == score.parts - 1)
                column += " " + _part(next(named, ""), score)
            self.entries.append(Entry(self.index, cell, score, tuple(above), tuple(beside), column, row))


def _unevenness(lines: Iterable[list[Entry]]) -> float:
    """Return by how many orders of magnitude, up to one, the neighbours in a line differ."""
    pairs = (pair for line in lines for pair in pairwise(line))
    steps = [min(abs(first.score.magnitude - second.score.magnitude), 1) for first, second in pairs]
    return sum(steps) / (len(steps) + _DOUBTED_PAIRS)


def _is_title(cells: list[Cell]) -> bool:
    """Tell whether the texts of a row without scores name the block of rows below it."""
    return len({cell.origin for cell in cells}) == len(_distinct(cells)) == 1 and (
        len(cells) > 1 or not cells[0].column
    )


def _is_header(cells: list[Cell], width: int) -> bool:
    """Tell whether they are a second header, which takes the place of the first."""
    named = [cell for cell in _distinct(cells) if not is_placeholder(cell.text)]
    return len(named) > 1 and sum(cell.column > 0 for cell in named) * 3 >= width - 1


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
