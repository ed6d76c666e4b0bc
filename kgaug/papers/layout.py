"""Which cells of a table are scores, and which labels speak of each."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from kgaug.models.chooser import SHIPPED
from kgaug.papers.grouping import grouped
from kgaug.papers.numerals import Numeral, read_numerals
from kgaug.papers.prose import Prose
from kgaug.papers.wording import ENGLISH, says
from kgaug.structure import Sketch, decide_rows
from kgaug.tables import Cell, Library, Table
from kgaug.tables.shapes import distinct, share

_MOST_LABELS = 12  # of one score, in each direction
_MOSTLY = 0.5
_DOUBTED_PAIRS = 5  # so that a small table says little
_SLASHED = re.compile(r"[^\s/(),]+(?: ?/ ?[^\s/(),]+)+")
_LIBRARY = Library()


class PlacedScore(Struct, frozen=True):
    """A numeral in its place."""

    cell: Cell
    numeral: Numeral
    above: tuple[Cell, ...]  # the labels of its column, from the top
    beside: tuple[Cell, ...]  # the labels of its row, after the title of its block of rows


class Layout:
    """One table of a paper."""

    def __init__(self, prose: Prose, index: int) -> None:
        self.prose, self.index = prose, index
        self.table, self.rules = prose.paper.tables[index], prose.paper.rules[index]
        self.height, self.width = len(self.table.grid), len(self.table.grid[0])
        self.entries = list(_entries(self.table))
        self.labels = _named(label for entry in self.entries for label in (*entry.above, *entry.beside))
        self.header_rows = self.entries[0].cell.row if self.entries else 0
        # Models differ less in one test than tests do among themselves, so this is positive if each row is a model.
        rows = grouped(self.entries, lambda entry: entry.cell.row)
        columns = grouped(self.entries, lambda entry: (entry.cell.column, entry.numeral.part))
        self.unevenness = _unevenness(rows.values()) - _unevenness(columns.values())


def _entries(table: Table) -> Iterator[PlacedScore]:
    numerals = {cell.origin: read_numerals(cell.text) for row in table.grid for cell in distinct(row[1:] or row)}
    if not any(numerals.values()):
        return
    roles = decide_rows(Sketch(table, _LIBRARY, ENGLISH), "rows", SHIPPED).row_roles()
    above: list[list[Cell]] = [[] for _ in table.grid[0]]
    title: list[Cell] = []
    carried: list[Cell] = []  # a first column is often left empty under a name that holds for the rows below it
    at_top = in_header = True
    for number, row in enumerate(table.grid):
        cells = distinct(row)
        scored = [cell for cell in cells if numerals.get(cell.origin) and not _setting(above[cell.column])]
        labels = _named(_as_label(cell, above[cell.column]) for cell in cells if cell not in scored)
        # A header may hold plain numbers, such as the 1 of rank 1, but not the long decimals of results.
        firsts = [numerals[cell.origin][0] for cell in scored]
        has_results = share(numeral.decimals > 0 and numeral.is_telling for numeral in firsts) > _MOSTLY
        repeats_corner = row[0].text == table.grid[0][0].text and len(labels) > 1
        is_header = roles.get(number) == "header" or (at_top and row[0].header)
        is_header = is_header or (not scored and (at_top or repeats_corner))
        if number and not scored and (roles.get(number) == "group" or (len(cells) == 1 and row[0].text)):
            title = labels
        elif is_header and not has_results:
            earlier = above if in_header else [[] for _ in row]  # a second header takes the place of the first
            above = [_named([*stack, cell])[-_MOST_LABELS:] for stack, cell in zip(earlier, row, strict=True)]
            in_header = True
        elif scored:
            at_top = in_header = False
            carried = labels[:1] if row[0].text or not labels else carried
            beside = _named([*title, *carried, *labels])
            for cell in scored:
                for numeral in numerals[cell.origin]:
                    yield PlacedScore(cell, numeral, tuple(above[cell.column]), _on_the_left(beside, cell))


def _setting(headers: list[Cell]) -> str:
    """Return the header of a column whose numbers say how a model was tested, as a scale of 4 does."""
    return next((header.text for header in headers if says("setting", header.text)), "")


def _as_label(cell: Cell, headers: list[Cell]) -> Cell:
    """A bare number says little, so a setting is given its header: `Scale 4`."""
    if cell.text.isdigit() and (setting := _setting(headers)):
        return replace(cell, text=f"{setting} {cell.text}")
    return cell


def text_for(numeral: Numeral, labels: Iterable[Cell], caption: str = "") -> str:
    """Join labels. The second numeral of a cell gets only the `SSIM` of `PSNR/SSIM`, which a caption may give."""
    text = " ".join(label.text for label in labels)
    if numeral.parts == 1:
        return text

    def own_part(slashed: re.Match[str]) -> str:
        parts = slashed[0].split("/")
        return parts[numeral.part].strip() if len(parts) == numeral.parts else slashed[0]

    if "/" not in text:
        fitting = [names for names in _SLASHED.findall(caption) if names.count("/") == numeral.parts - 1]
        text = " ".join([text, *fitting[:1]])
    return _SLASHED.sub(own_part, text)


def _named(cells: Iterable[Cell]) -> list[Cell]:
    return [cell for cell in distinct(cells) if any(map(str.isalnum, cell.text))]


def _on_the_left(labels: list[Cell], cell: Cell) -> tuple[Cell, ...]:
    """Keep the labels on a score's left, or all of them where it has none there."""
    left = [label for label in labels if label.column < cell.column or label.row < cell.row]
    return tuple(left or labels)[:_MOST_LABELS]


def _unevenness(lines: Iterable[list[PlacedScore]]) -> float:
    """Return by how many orders of magnitude, up to one, the neighbours in a line differ."""
    pairs = (pair for line in lines for pair in pairwise(line))
    steps = [min(abs(first.numeral.magnitude - second.numeral.magnitude), 1) for first, second in pairs]
    return sum(steps) / (len(steps) + _DOUBTED_PAIRS)
