"""The features that tell where one block of columns ends and another starts beside it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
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


CUT: ScoredDecision[CutCase, YesNo] = ScoredDecision("cut", YES_NO)


@CUT.features(("left", "right", "divides", "headed"))
def size(case: CutCase) -> Sequence[float]:
    """How many columns stand on each side."""
    left, right = case.place - case.start, len(case.columns) - case.place
    return left, right, right % left == 0, any(header.name for header in case.headers)


@CUT.features(("first", "all", "any_later"))
def repeated_headers(case: CutCase) -> Sequence[float]:
    """Whether the headers to the right repeat those to the left."""
    names = [fold(header.name) for header in case.headers]
    alike = [bool(names[left]) and names[left] == names[right] for left, right in case.twins]
    later = bool(set(names[case.start : case.place]) & set(names[case.place :]) - {""})
    return alike[0], share(alike), later


@CUT.features(("first", "all", "width", "within"))
def repeated_shapes(case: CutCase) -> Sequence[float]:
    """How far the columns to the right differ from their twins, and those to the left from one another."""
    pairs = [(case.profile(left), case.profile(right)) for left, right in case.twins]
    distances = [shape_distance(*pair) for pair in pairs]
    widths = share(abs(left[AT["width"]] - right[AT["width"]]) for left, right in pairs)
    return (
        distances[0],
        share(distances),
        widths,
        shape_distance(case.profile(case.start), case.profile(case.place - 1)),
    )


@CUT.feature
def ends_apart(case: CutCase) -> float:
    """The share of rows that are filled on one side and empty on the other."""
    sides = case.columns[case.start : case.place], case.columns[case.place :]
    return share(len({any(row[column].text for column in side) for side in sides}) == 2 for row in case.rows)


@CUT.feature
def blank_between(case: CutCase) -> float:
    """An empty column stands in the gap."""
    column = case.columns[case.place]
    return column > case.columns[case.place - 1] + 1 and not any(row[column - 1].text for row in case.rows)


@CUT.features(("left", "right"))
def named_in_title(case: CutCase) -> Sequence[float]:
    """The title names the first column of each side."""
    names = (simplified(case.headers[place].name) for place in (case.start, case.place))
    return [len(name) > 1 and name[-2:].casefold() in case.sketch.titles.casefold() for name in names]


@CUT.features(("left_names", "right_names", "right_unique", "before_unique"))
def keys(case: CutCase) -> Sequence[float]:
    """Whether each side starts with a column of names."""
    left, right = case.profile(case.start), case.profile(case.place)
    return left[AT["name"]], right[AT["name"]], right[AT["unique"]], case.profile(case.place - 1)[AT["unique"]]


@CUT.words
def header_words(case: CutCase) -> Iterator[str]:
    yield from grams("before", case.headers[case.place - 1].name)
    yield from grams("after", case.headers[case.place].name)
