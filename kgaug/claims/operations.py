"""The operations that read a column over some rows. Each gives None where its input does not suit it."""

from collections import Counter
from collections.abc import Callable
from statistics import fmean

from kgaug.claims.columns import Column
from kgaug.claims.sheet import Rows, members, row_set


def numbers(column: Column, rows: Rows) -> list[float]:
    return [number for row in members(rows) if (number := column.numbers[row]) is not None]


def _hop(column: Column, rows: Rows) -> float | None:
    return column.numbers[(rows & -rows).bit_length() - 1] if rows else None


def _over_several(combine: Callable[[list[float]], float]) -> Callable[[Column, Rows], float | None]:
    return lambda column, rows: combine(found) if len(found := numbers(column, rows)) > 1 else None


def _tally(column: Column, rows: Rows) -> Counter[tuple[str, ...]]:
    return Counter(value for row in members(rows) if (value := column.values[row]))


MEASURES: dict[str, Callable[[Column, Rows], float | None]] = {
    "hop": _hop,
    "sum": _over_several(sum),
    "average": _over_several(fmean),
    "max": _over_several(max),
    "min": _over_several(min),
    "spread": _over_several(lambda found: max(found) - min(found)),
    "distinct": lambda column, rows: len(_tally(column, rows)) or None,
    "repeats": lambda column, rows: max(_tally(column, rows).values(), default=None),
}


def extreme(column: Column, rows: Rows, highest: bool, place: int = 1) -> Rows | None:
    """Return the rows with the highest or the lowest number, or with the one at a later `place`."""
    found = numbers(column, rows)
    ranked = sorted(set(found), reverse=highest)
    if len(found) < 2 or len(ranked) < place:
        return None
    return row_set(row for row in members(rows) if column.numbers[row] == ranked[place - 1])


def by_frequency(column: Column, rows: Rows, highest: bool, place: int = 1) -> Rows | None:
    """Return the rows with the commonest or the rarest text."""
    tally = _tally(column, rows)
    ranked = sorted(set(tally.values()), reverse=highest)
    if len(ranked) < max(place, 2):
        return None
    return row_set(row for row in members(rows) if tally[column.values[row]] == ranked[place - 1])
