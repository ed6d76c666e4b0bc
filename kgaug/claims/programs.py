"""Programs are trees of typed operations. Each step holds its own result, so nothing is ever run from text."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from kgaug.claims.columns import Column
from kgaug.claims.conditions import TESTS, Condition
from kgaug.claims.sheet import members
from kgaug.claims.statement import Cue, Slot

COUNTS = ("count", "distinct", "repeats")
_ROW_OPERATIONS = ("filter", "argmax", "argmin", "commonest", "rarest")


class Step(Struct, eq=False, gc=False):
    """An operation with its inputs and its result: rows, a number, a text, or true or false."""

    operation: str
    value: Any
    inputs: tuple["Step", ...] = ()
    used: int = 0  # the slots that it and its inputs take, a bit for each
    cost: float = 0.0
    size: int = 0  # in operations
    column: Column | None = None
    condition: Condition | None = None
    slot: Slot | None = None  # a number that it is compared with, or the n of `nth highest`
    cue: Cue | None = None
    turned: bool = False  # against the usual direction of its trigger word

    def walk(self) -> Iterator["Step"]:
        yield self
        for each in self.inputs:
            yield from each.walk()

    def conditions(self) -> list[Condition]:
        return [step.condition for step in self.walk() if step.condition]


def written(step: Step) -> str:
    """Write a program as `hop(filter(city = Paris), area) > 100`."""
    if step.condition:
        return f"filter({', '.join(map(_worded, reversed(step.conditions())))})"
    parts = [written(each) for each in step.inputs]
    parts += [_name(step.column)] if step.column else []
    parts += [step.slot.worded] if step.slot else []
    if step.operation in TESTS or step.operation == "and":
        return f" {step.operation} ".join(parts)
    return f"{step.operation}({', '.join(parts)})" if parts else step.operation


def _worded(condition: Condition) -> str:
    values = [slot.worded for slot in condition.slots]
    listed = (" and " if condition.parts or condition.sign == "between" else " or ").join(values)
    listed = f"({listed})" if condition.sign.endswith("in") else listed
    return f"{_name(condition.column)} {condition.sign} {listed}"


def trace(step: Step) -> Iterator[tuple[str, str]]:
    """Yield each step, innermost first, with its result."""
    for each in step.inputs:
        yield from trace(each)
    if step.operation in _ROW_OPERATIONS:
        count = step.value.bit_count()
        yield written(step), f"{count:,} row{'s' * (count != 1)}"
    elif isinstance(step.value, bool):
        yield written(step), str(step.value).lower()
    elif step.operation == "hop" and step.column:
        yield written(step), step.column.cells[members(step.inputs[0].value)[0]].text
    elif step.operation in ("values", "years", "months") and step.column:
        texts = dict.fromkeys(step.column.cells[row].text for row in members(step.inputs[0].value))
        yield written(step), ", ".join(texts)
    elif step.inputs:
        source = next((each.column for each in step.walk() if each.column), None)
        scale = source.scale if source and step.operation not in (*COUNTS, "ratio") else 1
        yield written(step), f"{step.value / scale:,.10g}"


def cells(program: Step) -> dict[tuple[int, int], str]:
    """Return the text of each cell that the result rests on, by its row and column."""
    found = ((column.source or column).cells[row] for column, rows in _read(program, 0) for row in members(rows))
    return dict(sorted(((cell.row, cell.column), cell.text) for cell in found if cell.row >= 0))


def _read(step: Step, instead: int) -> Iterator[tuple[Column, int]]:
    """Yield columns with the rows that were read. `instead` are the rows that a failed test was about."""
    if step.condition:
        conditions = step.conditions()
        # Where no row passes, show those that come closest, or else all that failed.
        every = (1 << len(step.condition.column.cells)) - 1
        closest = min((each.rows for each in conditions if each.rows), key=int.bit_count, default=every)
        yield from ((each.column, (step.value or closest) | instead) for each in conditions)
        return
    if step.column:
        yield step.column, step.inputs[0].value
    tests = step.operation in ("is", "is_not", "all", "most", "only")
    for place, each in enumerate(step.inputs):
        yield from _read(each, step.inputs[0].value if tests and place else 0)


def _name(column: Column) -> str:
    return column.name or f"column {column.cells[0].column + 1}"
