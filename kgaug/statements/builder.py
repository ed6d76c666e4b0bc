"""Builds the steps of programs within the limits of a search, starting from the row sets that slots can select."""

import time
from collections.abc import Iterable
from functools import cache

from msgspec import Struct

from kgaug.statements.conditions import Condition, conditions
from kgaug.statements.linked import OF_AMOUNT, TEMPORAL, TWO_WAY, UNNAMED, Cue, LinkedStatement, Slot
from kgaug.statements.programs import MEASURES, Step
from kgaug.statements.typed_columns import TypedColumn

_READINGS = 4  # row sets kept for one choice of slots
_ROWS_SLACK = 2.6  # how much dearer than the cheapest a row set may be
_COLUMN_SLACK = 0.9  # the same for a column to measure
_COLUMNS = 3  # that are tried for a measure
_VAGUE_COLUMNS = 5  # where none is named, or where a score stands for several
_ROWS_A_STEP = 500
# The most that a column costs, named or not, where a cue is about what it holds.
_TIME_COST, _ORDER_COST, _AGE_COST = 0.3, 0.4, 0.5
_IMPURE_COST = 0.15  # of a column that is not plain numbers
_UNTIMELY_COST = 0.2  # of a column that is no time, under a cue of time


class Limits(Struct, frozen=True):
    """`operations` and `seconds` are the published limits. `steps` ends a search long before the clock does."""

    operations: int = 7
    seconds: float = 50.0
    steps: int = 50_000


class ExhaustedError(Exception):
    """The search has spent its steps or its time."""


class StepBuilder:
    def __init__(self, statement: LinkedStatement, limits: Limits) -> None:
        self.statement, self.limits = statement, limits
        self.bits = {slot: 1 << n for n, slot in enumerate(statement.slots)}
        self.conditions = conditions(statement)
        self.rows = Step("rows", statement.table.body)
        if statement.nominations:
            self.rows = Step("won", statement.table.body & ~statement.nominations, column=statement.table.results)
        self.selections = [self.rows]
        self._steps_left, self._deadline = limits.steps, time.monotonic() + limits.seconds
        self._toll = 1 + statement.table.size // _ROWS_A_STEP
        self._weights = [0.0]  # of each set of slots
        for slot in statement.slots:
            self._weights += [weight + slot.weight for weight in self._weights]
        self._ranked = cache(self._rank)
        self.measure = cache(self._measure)

    def select_rows(self) -> None:
        """Add one filter at a time. Of the ways to reach the same rows with the same slots, keep the cheapest."""
        frontier = [self.rows]
        options = [(condition, self.mask(condition.slots)) for condition in self.conditions]
        for _ in range(self.limits.operations - 1):
            reached: dict[int, dict[tuple[int, bool], Step]] = {}
            for rows in frontier:
                for condition, slots in options:
                    if not rows.used & slots and _may_follow(rows, condition):
                        new = self.filter(rows, condition)
                        known, key = reached.setdefault(new.used, {}), (new.value, bool(condition.parts))
                        if key not in known or new.cost < known[key].cost:
                            known[key] = new
            frontier = []
            for known in reached.values():
                frontier += sorted(known.values(), key=lambda step: step.cost)[:_READINGS]
            self.selections += frontier

    def step(
        self,
        operation: str,
        value: object,
        *inputs: Step,
        cost: float = 0.0,
        column: TypedColumn | None = None,
        slot: Slot | None = None,
        cue: Cue | None = None,
        turned: bool = False,
    ) -> Step:
        self._spend()
        used, size = self.bits[slot] if slot else 0, 1
        for inner in inputs:
            used, cost, size = used | inner.used, cost + inner.cost, size + inner.size
        return Step(operation, value, inputs, used, cost, size, column, None, slot, cue, turned)

    def filter(self, rows: Step, condition: Condition) -> Step:
        self._spend()
        # A row of totals is left out of every sum, but it can be asked for by name.
        asked = not rows.inputs and condition.sign == "=" and not condition.rows & self.statement.table.body
        passing = condition.rows if asked else rows.value & condition.rows
        used, cost = rows.used | self.mask(condition.slots), rows.cost + condition.cost
        return Step("filter", passing, (rows,), used, cost, rows.size + 1, condition=condition)

    def mask(self, slots: Iterable[Slot]) -> int:
        return sum(map(self.bits.__getitem__, slots))

    def shortfall(self, step: Step, taken: int = 0) -> float:
        """Return a step's cost, with that of the slots that it leaves unused."""
        return step.cost + self._weights[-1] - self._weights[step.used | taken]

    def completing(self, taken: int, count: int) -> list[Step]:
        """Return the row sets that best use the slots that are not `taken`."""
        return self._ranked(taken)[:count]

    def columns(self, near: Cue | Slot) -> list[tuple[TypedColumn, float]]:
        """Return the numeric columns that a cue or a number is likeliest to be about, each with its cost."""
        table, cue = self.statement.table, near if isinstance(near, Cue) else None
        columns = [*table.columns, table.order] if cue and cue.kind in (*TEMPORAL, *TWO_WAY) else table.columns
        costs = [(column, cost) for column in columns if (cost := self._column_cost(column, near, cue)) is not None]
        costs.sort(key=lambda pair: pair[1])
        costs = [(column, cost) for column, cost in costs if cost <= costs[0][1] + _COLUMN_SLACK]
        is_vague = costs and (costs[0][1] >= UNNAMED or any(column.source for column, _ in costs[:2]))
        return costs[: _VAGUE_COLUMNS if is_vague else _COLUMNS]

    def _column_cost(self, column: TypedColumn, near: Cue | Slot, cue: Cue | None) -> float | None:
        cost, kind = self.statement.remoteness(column, near.start, near.end), cue.kind if cue else ""
        if not column.numeric or (column.is_of_a_term and cost >= UNNAMED):
            return None
        if kind in TEMPORAL and (column.timely or column.kind == "order"):
            return min(cost, _TIME_COST if column.timely else _ORDER_COST)
        if cue and column.timely and self.statement.directions(cue, column) == (True,):
            return min(cost, _AGE_COST)
        if kind in (*OF_AMOUNT, *TWO_WAY) and column.timely and (self.statement.unspaced or column.kind == "term"):
            return None  # the longest term is not the latest
        if column.kind not in ("number", "order"):
            cost += _IMPURE_COST
        if kind in TEMPORAL:
            return None if column.source else cost + _UNTIMELY_COST
        return cost

    def _spend(self) -> None:
        self._steps_left -= self._toll
        if self._steps_left < 0 or time.monotonic() > self._deadline:
            raise ExhaustedError

    def _rank(self, taken: int) -> list[Step]:
        free = [(self.shortfall(rows, taken), rows) for rows in self.selections if not rows.used & taken]
        free.sort(key=lambda pair: pair[0])
        return [rows for cost, rows in free if cost <= free[0][0] + _ROWS_SLACK]

    def _measure(self, operation: str, rows: Step, column: TypedColumn | None = None, cost: float = 0.0) -> Step | None:
        value: float | None = rows.value.bit_count()
        if column:
            value = MEASURES[operation](column, rows.value)
        elif operation == "streak":
            value = max(map(len, f"{rows.value:b}".split("0")))
        elif operation == "others":
            value = (self.rows.value & ~rows.value).bit_count()
        return None if value is None else self.step(operation, value, rows, cost=cost, column=column)


def _may_follow(rows: Step, condition: Condition) -> bool:
    """Filters commute, so only one order of them is tried."""
    if rows.condition and rows.condition.slot.start >= condition.slot.start:
        return False
    return not any(map(condition.excludes, rows.conditions()))
