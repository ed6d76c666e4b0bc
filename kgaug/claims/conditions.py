"""What each slot could ask of a row, such as `population > 500`."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from kgaug.claims import lexicon
from kgaug.claims.columns import Column
from kgaug.claims.figures import Day, Figure
from kgaug.claims.sheet import Rows, row_set
from kgaug.claims.statement import Cue, Slot, Statement

SIGNS = {"more": ">", "higher": ">", "later": ">", "less": "<", "lower": "<", "earlier": "<"}
BOUNDS = SIGNS | {"at_least": "≥", "at_most": "≤", "about": "≈"}
TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "≠": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    "≥": operator.ge,
    "≤": operator.le,
    "≈": lambda found, claimed: abs(found - claimed) <= 0.06 * abs(claimed),
}
OPPOSITE = {">": "<", "<": ">"}
TWO_WAY = ("higher", "lower", "highest", "lowest")
TEMPORAL = ("later", "earlier", "first", "last")

_NEGATIONS = {"=": "≠", "in": "not in"}
_FIT_COSTS = {"full": 0.0, "item": 0.1, "part": 0.4}
_MOST = 6  # conditions for a slot
_REACH = 5  # tokens from a trigger word to its value


@dataclass(frozen=True, eq=False)
class Condition:
    slots: tuple[Slot, ...]
    column: Column
    sign: str
    rows: Rows
    how: str  # the fit of a text, or `value`, `absent` or `position`
    cost: float  # a rough measure of how unlikely it is meant, which orders the search
    cue: Cue | None = None
    parts: tuple[Rows, ...] = ()  # for `A and B`, the rows of each
    turned: bool = False  # against the usual direction of its trigger word

    def excludes(self, other: "Condition") -> bool:
        """Tell whether both quote whole cells of one column, which no row can then match."""
        plain = all(each.sign == "=" and each.how == "full" for each in (self, other))
        return plain and self.column is other.column and not self.rows & other.rows


def conditions(statement: Statement) -> list[Condition]:
    """Return the likeliest readings of each slot, and of each list or range of slots."""
    single = {slot: _likeliest(statement, slot) for slot in statement.slots}
    found = [each for options in single.values() for each in options]
    ranges = list(_ranges(statement))
    spanned = {(each.slots, each.column) for each in ranges}
    lists = [each for each in _lists(statement, single) if (each.slots, each.column) not in spanned]
    negated = [each for options in (*single.values(), lists) for each in _negated(statement, options)]
    return [*found, *negated, *lists, *ranges]


def bound_of(statement: Statement, slot: Slot) -> Cue | None:
    """Return the trigger word that makes a number a bound, as `over` does."""
    floor = max((other.end for other in statement.slots if other.end <= slot.start and other.weight > 1), default=0)
    cues = statement.cued(*BOUNDS)
    end = slot.end + (slot.figure.tail if slot.figure else 0)
    after = [cue for cue in cues if 0 <= cue.start - slot.end <= end - slot.end + 1 and statement.trails(cue)]
    before = [cue for cue in cues if floor <= cue.start and 0 <= slot.start - cue.end < _REACH]
    before = [cue for cue in before if cue.kind != "about" or cue.end == slot.start]
    return after[0] if after else before[-1] if before else None


def holds(sign: str, found: float, claimed: float, step: float) -> bool:
    """Compare a number with a claim. It equals one that gives it to fewer digits."""
    if sign == "=" or (sign == "≈" and abs(found - claimed) < step / 2):
        return abs(found - claimed) <= step / 2 + 1e-9
    return TESTS[sign](found, claimed)


def remoteness(statement: Statement, column: Column, start: int, end: int) -> float:
    """Return 0 for a column that is named right beside a span, and up to 1 for one that is not named."""
    mention, distance = statement.naming(column, start, end)
    if not mention:
        return 1.0 + 0.2 * bool(column.source)
    loose = {"full": 0.0, "item": 0.05, "part": 0.15, "hint": 0.25}[mention.fit] + 0.2 * bool(column.source)
    return loose + 0.08 * min(max(abs(distance) - 1, 0), 6)


def _likeliest(statement: Statement, slot: Slot) -> list[Condition]:
    bound = bound_of(statement, slot) if slot.figure else None
    found = [*_quoted(statement, slot), *_compared(statement, slot, bound), *_positions(statement, slot)]
    distinct: dict[tuple[Column, str, Rows], Condition] = {}
    for each in sorted(found, key=lambda each: each.cost):
        cost = each.cost + 0.8 * bool(bound and each.sign == "=")
        distinct.setdefault((each.column, each.sign, each.rows), replace(each, cost=cost))
    return sorted(distinct.values(), key=lambda each: each.cost)[:_MOST]


def _quoted(statement: Statement, slot: Slot) -> Iterator[Condition]:
    for column, fit, rows in slot.hits:
        far = remoteness(statement, column, slot.start, slot.end) * (0.9 if slot.number else 0.3)
        # The value tells what the digits do not: +3 from -3, and grams from milligrams.
        measured = slot.number and slot.number.unit and column.units
        if not (slot.number and column.kind == "number" and (fit == "full" or measured)):
            yield Condition((slot,), column, "=", rows, fit, _FIT_COSTS[fit] + far)
    if slot.form != "date" and not slot.number and slot.weight > 1:
        # A value beside the name of a column that lacks it may be a false claim about that column.
        held = {hit.column for hit in slot.hits}
        for column in statement.sheet.columns:
            far = remoteness(statement, column, slot.start, slot.end)
            alike = slot.form == "compound" and not held and column.kind in ("score", "mixed", "year")
            if column not in held and not column.source and (alike or far < 0.2):
                yield Condition((slot,), column, "=", 0, "absent", 0.3 + far + bool(held))


def _compared(statement: Statement, slot: Slot, bound: Cue | None) -> Iterator[Condition]:
    if not (figure := slot.figure):
        return
    signs = [("=", False)] if slot.form not in ("compound", "name") else []
    if bound:
        signs.append((BOUNDS[bound.kind], False))
        if bound.kind in TWO_WAY:
            signs.append((OPPOSITE[BOUNDS[bound.kind]], True))
    for column in statement.sheet.columns:
        if not _is_comparable(slot, column):
            continue
        far = remoteness(statement, column, slot.start, slot.end)
        timely = bool(figure.day) or column.kind == "date" or slot.form == column.kind == "year"
        for sign, turned in signs:
            rows = _passing(column, sign, figure)
            if far >= 1 and not timely and not _plausible(column, figure, sign, rows):
                continue
            cost = far * (0.3 if timely else 0.9) + 0.4 * (not rows) + 0.3 * turned + 0.2 * (column.kind == "mixed")
            cue = bound if sign != "=" else None
            yield Condition((slot,), column, sign, rows, "value" if rows else "absent", cost, cue, turned=turned)


def _is_comparable(slot: Slot, column: Column) -> bool:
    if not (slot.figure and column.numeric and column.can_hold(slot.figure)):
        return False
    return (column.kind == "date") == bool(slot.figure.day) or _by_year(slot, column)


def _by_year(slot: Slot, column: Column) -> bool:
    """Tell whether a number could be a year of a column of dates."""
    years = [day[0] for day in column.days if day and day[0] > 100]
    if not years or not slot.number or slot.number.quantity:
        return False
    return slot.form == "year" or min(years) - 100 <= slot.number.amount <= max(years) + 100


def _plausible(column: Column, figure: Figure, sign: str, rows: Rows) -> bool:
    """Tell whether a number could be about a column that the statement does not name."""
    if sign == "=" and rows:
        return not column.source
    size = abs(column.worth(figure)[0])
    return (sign != "=" or size > 20) and not column.source and column.typical / 3 <= size <= column.typical * 3


def _passing(column: Column, sign: str, figure: Figure) -> Rows:
    if column.kind == "date":
        return _dated(column, "=" if sign == "≈" else sign, figure.day or (int(figure.amount), 0, 0))
    claimed, step = column.worth(figure)
    # A whole number as written is exact: 3 is not 3.4. With a multiplier, as in 3 million, it is rounded.
    step = step if step != column.scale else 0.0
    return row_set(
        n for n, found in enumerate(column.numbers) if found is not None and holds(sign, found, claimed, step)
    )


def _dated(column: Column, sign: str, claimed: Day) -> Rows:
    """Compare dates in the parts that the claim gives. A cell that lacks one of them equals no such claim."""
    days = [(n, day) for n, day in enumerate(column.days) if day]
    size = 3 if claimed[2] else 2 if claimed[1] else 1
    if claimed[0] and days[0][1][0] > 100:
        return row_set(n for n, day in days if TESTS[sign](day[:size], claimed[:size]))
    if sign == "=":
        return row_set(n for n, day in days if day[1:size] == claimed[1:size])
    year = min(days, key=lambda each: abs(each[1][1] - claimed[1]))[1][0]
    return row_set(n for n, day in days if TESTS[sign](day[:size], (year, *claimed[1:size])))


def _positions(statement: Statement, slot: Slot) -> Iterator[Condition]:
    """Read `the third game` and `the last 3 games` as places in the table."""
    sheet, figure = statement.sheet, slot.figure
    if not figure or not figure.amount.is_integer() or not 0 < figure.amount <= sheet.size:
        return
    count = int(figure.amount)
    if slot.form == "ordinal":
        yield Condition((slot,), sheet.order, "=", 1 << count - 1, "position", 0.9)
    for cue in statement.cued("first", "highest", "last", "lowest"):
        if cue.end == slot.start and slot.number:
            top = cue.kind in ("first", "highest")
            rows = (1 << count) - 1 << (0 if top else max(sheet.body.bit_length() - count, 0))
            yield Condition(
                (slot,), sheet.order, "among the first" if top else "among the last", rows, "position", 0, cue
            )


def _negated(statement: Statement, options: list[Condition]) -> Iterator[Condition]:
    for each in [each for each in options if each.sign in _NEGATIONS and each.rows][:2]:
        start = each.slots[0].start
        for cue in statement.cued("not", "except"):
            crossed = any(cue.end <= other.start < start and other.weight > 1 for other in statement.slots)
            if 0 <= start - cue.end <= _REACH and not crossed:
                others = statement.sheet.body & ~each.rows
                yield replace(each, sign=_NEGATIONS[each.sign], rows=others, cue=cue, parts=())


def _lists(statement: Statement, single: dict[Slot, list[Condition]]) -> Iterator[Condition]:
    """Join the slots that name different cells of one column, as in `A, B and C` or `A or B`."""
    by_column: dict[Column, dict[Slot, Condition]] = {}
    for slot, options in single.items():
        for each in options:
            if each.sign == "=" and each.how != "position" and (each.rows or slot.form in ("date", "year")):
                by_column.setdefault(each.column, {}).setdefault(slot, each)
    for column, found in by_column.items():
        everyone = list(found.values())
        firm = [each for each in everyone if each.slots[0].weight > 1 and each.cost < 1]
        for listed in [everyone] + [firm] * (firm != everyone):
            parts = tuple(each.rows for each in listed)
            if len(set(parts)) > 1:
                rows, how = reduce(operator.or_, parts), max(listed, key=lambda each: each.cost).how
                slots, cost = tuple(each.slots[0] for each in listed), sum(each.cost for each in listed)
                choice = next((cue for cue in statement.cued("or") if slots[0].end <= cue.start < slots[-1].end), None)
                yield Condition(slots, column, "in", rows, how, cost, choice, () if choice else parts)


def _ranges(statement: Statement) -> Iterator[Condition]:
    """Read `between 1990 and 1995` and `from 3 to 5`."""
    for low, high in zip(statement.slots, statement.slots[1:], strict=False):
        if not (low.figure and high.figure and low.form == high.form and high.start - low.end <= 2):
            continue
        joints = {token.key for token in statement.tokens[low.end : high.start]}
        cue = next((cue for cue in statement.cued("between") if -3 <= cue.start - low.start <= 5), None)
        if not cue and joints.isdisjoint(lexicon.listed("range_words")):
            continue
        found = []
        for column in statement.sheet.columns:
            if _is_comparable(low, column):
                rows = _passing(column, "≥", low.figure) & _passing(column, "≤", high.figure)
                cost = remoteness(statement, column, low.start, high.end) * 0.5 + (not rows)
                found.append(Condition((low, high), column, "between", rows, "value", cost, cue))
        yield from sorted(found, key=lambda each: each.cost)[:2]
