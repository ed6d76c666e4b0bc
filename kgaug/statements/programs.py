"""Programs are trees of typed operations. Each step holds its own result, so nothing is ever run from text."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_
from statistics import fmean
from typing import Any

from msgspec import Struct

from kgaug.statements.conditions import TESTS, Condition
from kgaug.statements.linked import Cue, Slot
from kgaug.statements.tokens import Keys
from kgaug.statements.typed_columns import TypedColumn
from kgaug.statements.typed_tables import Rows, members, row_set
from kgaug.values import split_list

LOOKUPS = ("exists", "none")
COUNTS = ("count", "distinct", "repeats", "listed", "streak", "others")
SCOPED = ("is", "is_not", "all", "only", "most", "half", "among")  # these put one input's rows to the test of another


class Step(Struct, eq=False, gc=False):
    """An operation with its inputs and its result: rows, a number, some texts, or true or false."""

    operation: str
    value: Any
    inputs: tuple["Step", ...] = ()
    used: int = 0  # the slots that it and its inputs take, a bit for each
    cost: float = 0.0
    size: int = 0  # in operations
    column: TypedColumn | None = None
    condition: Condition | None = None
    slot: Slot | None = None  # a number that it is compared with, or the n of `nth highest`
    cue: Cue | None = None
    turned: bool = False  # against the usual direction of its cue

    def walk(self) -> Iterator["Step"]:
        yield self
        for inner in self.inputs:
            yield from inner.walk()

    def conditions(self) -> list[Condition]:
        return [step.condition for step in self.walk() if step.condition]

    def __str__(self) -> str:
        """Write it as `hop(filter(city = Paris), area) > 100`."""
        if self.condition:
            *_, start = self.walk()
            parts = [str(start)] if start.column else []
            return f"filter({', '.join([*parts, *map(_worded, reversed(self.conditions()))])})"
        parts = [str(inner) for inner in self.inputs]
        parts += [_name(self.column)] if self.column else []
        parts += [self.slot.text] if self.slot else []
        if self.operation in TESTS or self.operation == "and":
            return f" {self.operation} ".join(parts)
        return f"{self.operation}({', '.join(parts)})" if parts else self.operation


def numbers_in(column: TypedColumn, rows: Rows) -> list[float]:
    return [number for row in members(rows) if (number := column.numbers[row]) is not None]


def _over_several(combine: Callable[[list[float]], float]) -> Callable[[TypedColumn, Rows], float | None]:
    return lambda column, rows: combine(numbers) if len(numbers := numbers_in(column, rows)) > 1 else None


def _tally(column: TypedColumn, rows: Rows) -> Counter[Keys]:
    return Counter(value for row in members(rows) if (value := column.values[row]))


# The operations that read a column over some rows. Each gives None where its input does not suit it.
MEASURES: dict[str, Callable[[TypedColumn, Rows], float | None]] = {
    "hop": lambda column, rows: column.numbers[members(rows)[0]] if rows else None,
    "sum": _over_several(sum),
    "average": _over_several(fmean),
    "spread": _over_several(lambda numbers: max(numbers) - min(numbers)),
    "distinct": lambda column, rows: len(_tally(column, rows)) or None,
    "repeats": lambda column, rows: max(_tally(column, rows).values(), default=None),
    "listed": lambda column, rows: sum(len(split_list(column.cells[row].text)) for row in members(rows)) or None,
}


def extreme(column: TypedColumn, rows: Rows, highest: bool, place: int = 1) -> Rows:
    """Return the rows with the highest or the lowest number, or with the one at a later `place`."""
    numbers = numbers_in(column, rows)
    ranked = sorted(set(numbers), reverse=highest)
    if len(numbers) < 2 or len(ranked) < place:
        return 0
    return row_set(row for row in members(rows) if column.numbers[row] == ranked[place - 1])


def by_frequency(column: TypedColumn, rows: Rows, highest: bool, place: int = 1) -> Rows:
    """Return the rows with the commonest or the rarest text."""
    tally = _tally(column, rows)
    ranked = sorted(set(tally.values()), reverse=highest)
    if len(ranked) < max(place, 2):
        return 0
    return row_set(row for row in members(rows) if tally[column.values[row]] == ranked[place - 1])


def in_order(column: TypedColumn, rows: Rows) -> list[int]:
    """Return the rows that have a number in a column, from the lowest to the highest."""
    numbered = [(number, row) for row in members(rows) if (number := column.numbers[row]) is not None]
    return [row for _, row in sorted(numbered)]


def spoilers(lookup: Step) -> list[Condition]:
    """Return the conditions of a look-up that finds nothing, without any one of which it would find a row."""
    if lookup.operation not in LOOKUPS or lookup.inputs[0].value:
        return []
    every = lookup.conditions()
    return [one for one in every if reduce(and_, (other.rows for other in every if other is not one), -1)]


def rows_but_for(spoiler: Condition, lookup: Step) -> list[int]:
    """Return the rows that the other conditions of a look-up select."""
    every = row_set(range(len(spoiler.column.cells)))
    return members(reduce(and_, (other.rows for other in lookup.conditions() if other is not spoiler), every))


def miss(spoiler: Condition, lookup: Step) -> float:
    """Return how many times too large or small the number is that a look-up fails on, or 0 if it has no rival."""
    column, number = spoiler.column, spoiler.slot.number
    claimed = abs(column.worth(number)[0]) if number else 0
    actual = [abs(column.numbers[row] or 0) for row in rows_but_for(spoiler, lookup)]
    return min((max(claimed / other, other / claimed) for other in actual if other and claimed), default=0)


def cells(program: Step) -> dict[tuple[int, int], str]:
    """Return the text of each cell that the result rests on, by its row and column."""
    read = ((column.source or column).cells[row] for column, rows in _read(program, 0) for row in members(rows))
    return dict(sorted(((cell.row, cell.column), cell.text) for cell in read if cell.row >= 0))


def _read(step: Step, instead: Rows) -> Iterator[tuple[TypedColumn, Rows]]:
    """Yield columns with the rows that were read. `instead` are the rows that a failed test was about."""
    if step.condition:
        # Where no row passes, show those that come closest, or else all that failed.
        passing = [condition.rows for condition in step.conditions()]
        every = (1 << len(step.condition.column.cells)) - 1
        closest = reduce(and_, passing) or min(filter(None, passing), key=int.bit_count, default=every)
        for inner in step.walk():
            if column := inner.condition.column if inner.condition else inner.column:
                yield column, (step.value or closest) | instead
        return
    if step.column:
        yield step.column, step.inputs[0].value if step.inputs else step.value
    for place, inner in enumerate(step.inputs):
        yield from _read(inner, step.inputs[0].value if step.operation in SCOPED and place else 0)


def _worded(condition: Condition) -> str:
    joint = " and " if condition.parts or condition.sign == "between" else " or "
    values = joint.join(slot.text for slot in condition.slots)
    return f"{_name(condition.column)} {condition.sign} {f'({values})' if condition.sign.endswith('in') else values}"


def _name(column: TypedColumn) -> str:
    return column.name or f"column {max(cell.column for cell in column.cells) + 1}"
