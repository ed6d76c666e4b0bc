"""The features that tell where one block of columns ends and another starts beside it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import Decision
from kgaug.structure.sketch import Sketch
from kgaug.structure.traits import AT, Traits, grams, shape_distance
from kgaug.tables.model import Row
from kgaug.tables.shapes import share
from kgaug.values import Header, fold, simplified


class CutCase(NamedTuple):
    """The gap to the left of one of a table's columns."""

    sketch: Sketch
    columns: list[int]  # of the grid
    headers: tuple[Header, ...]  # one for each of those
    rows: list[Row]  # of the body, the first and the last few
    start: int  # the place among `columns` at which the block to its left starts
    place: int

    def profile(self, place: int) -> Traits:
        return self.sketch.column_profile(self.columns[place])

    @property
    def twins(self) -> list[tuple[int, int]]:
        """The places that would correspond, if the block to the right repeated that to the left."""
        size = self.place - self.start
        return [(place, place + size) for place in range(self.start, self.place) if place + size < len(self.columns)]


CUT: Decision[CutCase, YesNo] = Decision("cut", YES_NO)


@CUT.features(("left", "right", "divides", "headed"))
def size(gap: CutCase) -> Sequence[float]:
    """How many columns stand on each side."""
    left, right = gap.place - gap.start, len(gap.columns) - gap.place
    return left, right, right % left == 0, any(header.name for header in gap.headers)


@CUT.features(("first", "all", "any_later"))
def repeated_headers(gap: CutCase) -> Sequence[float]:
    """Whether the headers to the right repeat those to the left."""
    names = [fold(header.name) for header in gap.headers]
    alike = [bool(names[left]) and names[left] == names[right] for left, right in gap.twins]
    later = bool(set(names[gap.start : gap.place]) & set(names[gap.place :]) - {""})
    return alike[0], share(alike), later


@CUT.features(("first", "all", "width", "within"))
def repeated_shapes(gap: CutCase) -> Sequence[float]:
    """How far the columns to the right differ from their twins, and those to the left from one another."""
    pairs = [(gap.profile(left), gap.profile(right)) for left, right in gap.twins]
    distances = [shape_distance(*pair) for pair in pairs]
    widths = share(abs(left[AT["width"]] - right[AT["width"]]) for left, right in pairs)
    return distances[0], share(distances), widths, shape_distance(gap.profile(gap.start), gap.profile(gap.place - 1))


@CUT.feature
def ends_apart(gap: CutCase) -> float:
    """The share of rows that are filled on one side and empty on the other."""
    sides = gap.columns[gap.start : gap.place], gap.columns[gap.place :]
    return share(len({any(row[column].text for column in side) for side in sides}) == 2 for row in gap.rows)


@CUT.feature
def blank_between(gap: CutCase) -> float:
    """An empty column stands in the gap."""
    column = gap.columns[gap.place]
    return column > gap.columns[gap.place - 1] + 1 and not any(row[column - 1].text for row in gap.rows)


@CUT.features(("left", "right"))
def named_in_title(gap: CutCase) -> Sequence[float]:
    """The title names the first column of each side."""
    names = (simplified(gap.headers[place].name) for place in (gap.start, gap.place))
    return [len(name) > 1 and name[-2:].casefold() in gap.sketch.titles.casefold() for name in names]


@CUT.features(("left_names", "right_names", "right_unique", "before_unique"))
def keys(gap: CutCase) -> Sequence[float]:
    """Whether each side starts with a column of names."""
    left, right = gap.profile(gap.start), gap.profile(gap.place)
    return left[AT["name"]], right[AT["name"]], right[AT["unique"]], gap.profile(gap.place - 1)[AT["unique"]]


@CUT.words
def header_words(gap: CutCase) -> Iterator[str]:
    yield from grams("before", gap.headers[gap.place - 1].name)
    yield from grams("after", gap.headers[gap.place].name)
