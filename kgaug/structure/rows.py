"""The features that tell titles, headers, group labels and notes from a table's body."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import get_args

from kgaug.models.decisions import ScoredDecision
from kgaug.structure.model import RowRole, Shape
from kgaug.structure.sketch import SAMPLED_COLUMNS, SAMPLED_TEXT, Sketch
from kgaug.structure.traits import (
    AT,
    PROFILE,
    TRAITS,
    Traits,
    difference,
    grams,
    mean_traits,
    profile,
    shape_distance,
    traits,
)
from kgaug.tables import Cell
from kgaug.tables.shapes import shape, share
from kgaug.values import simplified

_TOP_ROWS = 4  # and the last row: these are always scored
_ROWS_BELOW = 6  # that a row is compared with
_BANNER_ROWS = 40  # below a row, in which others of one cell are counted
_FAR = 10  # rows from an end of the table, beyond which the distance tells nothing
_RECENT_ROWS = 20  # above a row, whose roles it sees besides those at the top
_MOSTLY = 0.5
_BULLETS = ("•", "·", "- ")
_SHAPES: tuple[Shape, ...] = ("rows", "columns", "pairs", "list")
_ROLES: tuple[RowRole, ...] = get_args(RowRole)
_WORDS = ("total", "source_note", "section_title", "generic_header", "name_header")


class RowCase:
    """A row of a table whose shape is decided, as are the roles of the rows above."""

    def __init__(self, sketch: Sketch, shape: Shape, numbers: list[int], place: int, above: list[RowRole]) -> None:
        self.sketch, self.shape, self.above = sketch, shape, above
        self.numbers, self.place = numbers, place  # the rows that have text, and which of them this is
        self.cells = sketch.filled[numbers[place]]
        self.slots = sketch.table.grid[numbers[place]]

    def neighbour(self, step: int) -> list[Cell]:
        place = self.place + step
        return self.sketch.filled[self.numbers[place]] if 0 <= place < len(self.numbers) else []

    @cached_property
    def contrasts(self) -> list[tuple[Traits, Traits]]:
        """Each cell beside the profile of the cells under it, or over it at the table's end."""
        grid, library = self.sketch.table.grid, self.sketch.library
        others = self.numbers[self.place + 1 : self.place + 1 + _ROWS_BELOW]
        others = others or self.numbers[max(self.place - _ROWS_BELOW, 0) : self.place]
        pairs = []
        for cell in self.cells[:SAMPLED_COLUMNS]:
            column = [grid[row][cell.column] for row in others if grid[row][cell.column].origin != cell.origin]
            pairs.append((traits(cell, library), profile(column, library)))
        return pairs

    @property
    def stands_out(self) -> bool:
        """Whether it could be anything but body. The many rows that are like all others need no scoring."""
        if self.place < _TOP_ROWS or self.place == len(self.numbers) - 1 or self.above[-1] in ("header", "title"):
            return True
        if len(self.cells) == 1 < self.sketch.usual_count or all(cell.marked for cell in self.cells):
            return True
        if self.above[-1] == "group" or repeats_top(self) > _MOSTLY or opens_bullets(self):
            return True
        if all(self.sketch.library.is_built_in(cell.text) for cell in self.cells[:2]):
            return True
        return any(self.says("total", cell) for cell in self.cells[:2]) or self.says("source_note", self.cells[0])

    def says(self, words: str, cell: Cell) -> bool:
        return self.sketch.language.has(words, simplified(cell.text[:SAMPLED_TEXT]))


ROW: ScoredDecision[RowCase, RowRole] = ScoredDecision("row", _ROLES)


@ROW.features(_SHAPES)
def table_shape(case: RowCase) -> Sequence[float]:
    """The table's shape."""
    return [case.shape == name for name in _SHAPES]


@ROW.features(("infobox", "plain", "captioned"))
def markup(case: RowCase) -> Sequence[float]:
    """What the page's markup says of the table."""
    table = case.sketch.table
    return table.role == "infobox", table.plain, bool(table.caption)


@ROW.features(("from_top", "from_end"))
def position(case: RowCase) -> Sequence[float]:
    """How far the row is from the table's ends."""
    return min(case.place, _FAR), min(len(case.numbers) - 1 - case.place, _FAR)


@ROW.features(_ROLES)
def role_above(case: RowCase) -> Sequence[float]:
    """The role of the row above."""
    above = case.above[-1] if case.above else None
    return [role == above for role in _ROLES]


@ROW.features(_ROLES)
def role_seen(case: RowCase) -> Sequence[float]:
    """The roles among the rows further up."""
    seen = set(case.above[:_TOP_ROWS] + case.above[-_RECENT_ROWS:])
    return [role in seen for role in _ROLES]


@ROW.features(("own", "of_usual", "above", "below", "second_below"))
def cell_count(case: RowCase) -> Sequence[float]:
    """How many cells the row and its neighbours have, beside the usual number."""
    usual = case.sketch.usual_count
    return len(case.cells), *(len(case.neighbour(step)) / usual for step in (0, -1, 1, 2))


@ROW.features(("first_cell", "first_column", "from_above", "into_below"))
def spans(case: RowCase) -> Sequence[float]:
    """How the row's cells are merged."""
    grid, number = case.sketch.table.grid, case.numbers[case.place]
    above = {cell.origin for cell in grid[number - 1]} if number else set()
    below = {cell.origin for cell in grid[number + 1]} if number + 1 < len(grid) else set()
    return (
        share(slot.origin == case.cells[0].origin for slot in case.slots),
        case.cells[0].column,
        share(cell.origin in above for cell in case.cells),
        share(cell.origin in below for cell in case.cells),
    )


@ROW.feature
def divides_above(case: RowCase) -> float:
    """The row has several cells under one of the row above, as the second line of a header has."""
    if not case.place:
        return 0
    above = case.sketch.table.grid[case.numbers[case.place - 1]]
    for column in range(1, len(above)):
        left, over = above[column - 1], above[column]
        is_under_wide_cell = over.origin == left.origin or (left.text and not over.text)
        starts_here = case.slots[column].text and case.slots[column].origin != case.slots[column - 1].origin
        if is_under_wide_cell and starts_here:
            return 1
    return 0


@ROW.features(PROFILE)
def row(case: RowCase) -> Traits:
    """The row's cells."""
    return profile(case.cells[:SAMPLED_COLUMNS], case.sketch.library)


@ROW.features(TRAITS)
def over_others(case: RowCase) -> Traits:
    """How its cells differ from the others of their columns."""
    return mean_traits([difference(*pair) for pair in case.contrasts])


@ROW.features(("mean", "most", "words_over_figures", "times_over_figures"))
def shape_contrast(case: RowCase) -> Sequence[float]:
    """How the shapes of its cells differ from the others of their columns."""
    distances = [shape_distance(*pair) for pair in case.contrasts]
    over = (cell[AT["name"]] * (column[AT["number"]] + column[AT["time"]]) for cell, column in case.contrasts)
    times = share(cell[AT["time"]] * column[AT["number"]] for cell, column in case.contrasts)
    return share(distances), max(distances), max(over), times


@ROW.features(("marked", "known", "figures"))
def next_row(case: RowCase) -> Sequence[float]:
    """The cells of the row below."""
    below = profile(case.neighbour(1)[:SAMPLED_COLUMNS], case.sketch.library)
    return below[AT["marked"]], below[AT["known"]], below[AT["number"]] + below[AT["time"]]


@ROW.feature
def opens_bullets(case: RowCase) -> float:
    """The row below starts with a bullet and this one does not, as with `GDP | 2023 estimate` over `• Total`."""
    below = case.neighbour(1)
    return bool(below) and below[0].text.startswith(_BULLETS) and not case.cells[0].text.startswith(_BULLETS)


@ROW.feature
def repeats_top(case: RowCase) -> float:
    """The share of its cells that repeat the first row of content."""
    top = case.sketch.content[0]
    if top is case.slots:
        return -1
    return share(top[cell.column].text == cell.text and top[cell.column].origin != cell.origin for cell in case.cells)


@ROW.feature
def repeated_below(case: RowCase) -> float:
    """The share of its cells whose text stands in the next rows too, as a header's does not."""
    below = {(cell.column, cell.text) for step in (1, 2, 3) for cell in case.neighbour(step) if cell not in case.cells}
    return share((cell.column, cell.text) in below for cell in case.cells)


@ROW.features(("count", "alike"))
def later_banners(case: RowCase) -> Sequence[float]:
    """The rows of one cell further down, and whether they are marked as this one is."""
    later = [case.sketch.filled[number] for number in case.numbers[case.place + 2 : case.place + _BANNER_ROWS]]
    banners = [cells[0] for cells in later if len(cells) == 1 and shape(cells[0].text) != "prose"]
    return len(banners), share(cell.marked == case.cells[0].marked for cell in banners)


@ROW.features(_WORDS)
def row_says(case: RowCase) -> Sequence[float]:
    """The words of its first cells."""
    return [any(case.says(name, cell) for cell in case.cells[:2]) for name in _WORDS]


@ROW.words
def cell_words(case: RowCase) -> Iterator[str]:
    place = "alone" if len(case.cells) == 1 else "cell"
    for cell in case.cells[:5]:
        yield from grams(place, cell.text)
