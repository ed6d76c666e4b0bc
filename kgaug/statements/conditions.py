"""What each slot could ask of a row, such as `population > 500`."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from typing import Any

from kgaug import words
from kgaug.statements.linked import BOUNDS, OPPOSITE, REACH, UNNAMED, Cue, LinkedStatement, Slot
from kgaug.statements.numerals import DaySpan, NumberSpan
from kgaug.statements.tokens import listed
from kgaug.statements.typed_columns import TypedColumn
from kgaug.statements.typed_tables import Rows, row_set
from kgaug.values import simplified

ROUGHLY = 0.06  # the share by which `about` may be off

TESTS: dict[str, Callable[[Any, Any], bool]] = {
    "=": operator.eq,
    "≠": operator.ne,
    ">": operator.gt,
    "<": operator.lt,
    "≥": operator.ge,
    "≤": operator.le,
    "≈": lambda actual, claimed: abs(actual - claimed) <= ROUGHLY * abs(claimed),
    "≳": operator.gt,  # and not by much, as `holds` sees to
}

_NEGATIONS = {"=": "≠", "in": "not in"}
_MOST = 6  # conditions for a slot
_BESIDE = 0.2  # the remoteness of a column that is named next to a value
_NEAR_YEARS = 300  # from a column's usual year, within which a bare number may be one
_FIRST_REAL_YEAR = 100  # those before it were made up for dates that give none
_LIKELY_COUNT = 20  # up to which a number that no cell has is rather a count of rows
_OF_ITS_SIZE = 3  # times as large or small as a column's usual number
# What makes a condition less likely to be meant.
_COSTS = {"full": 0.0, "item": 0.1, "part": 0.4, "absent": 0.3, "no rows": 0.4, "turned": 0.3, "mixed": 0.2}
_COSTS |= {"bound ignored": 0.8, "position": 0.9, "held elsewhere": 1.0}
# How much the remoteness of its column counts. A name or a time tells its column, and a number does not.
_REMOTENESS = {"name": 0.3, "range": 0.5, "number": 0.9}


@dataclass(frozen=True, eq=False)
class Condition:
    slots: tuple[Slot, ...]
    column: TypedColumn
    sign: str
    rows: Rows
    how: str  # the fit of a text, or `value`, `absent` or `position`
    cost: float  # a rough measure of how unlikely it is meant, which orders the search
    cue: Cue | None = None
    parts: tuple[Rows, ...] = ()  # for `A and B`, the rows of each
    turned: bool = False  # against the usual direction of its cue

    @property
    def slot(self) -> Slot:
        return self.slots[0]

    def excludes(self, other: "Condition") -> bool:
        """Tell whether both quote whole cells of one column, which no row can then match."""
        are_plain = self.sign == other.sign == "=" and self.how == other.how == "full"
        return are_plain and self.column is other.column and not self.rows & other.rows


def conditions(statement: LinkedStatement) -> list[Condition]:
    """Return the likeliest readings of each slot, and of each list or range of slots."""
    single = {slot: _likeliest(statement, slot) for slot in statement.slots}
    ranges = list(_ranges(statement))
    if statement.says("reaching") or (len({span.slots for span in ranges}) > 1 and not statement.cued("between")):
        ranges = []  # `from 1990 to 1995 it went from 3 to 5` is two lists
    spanned = {(span.slots, span.column) for span in ranges}
    lists = [joined for joined in _lists(statement, single) if (joined.slots, joined.column) not in spanned]
    negated = [denial for options in (*single.values(), lists) for denial in _negated(statement, options)]
    return [*(option for options in single.values() for option in options), *negated, *lists, *ranges]


def holds(sign: str, actual: float, claimed: float, step: float) -> bool:
    """Compare a number with a claim. It equals one that gives it to fewer digits."""
    if sign == "≳":
        return claimed < actual < claimed + _last_place(claimed / step) * step
    is_equal = abs(actual - claimed) <= step / 2 + 1e-9
    return is_equal if sign == "=" else (sign == "≈" and is_equal) or TESTS[sign](actual, claimed)


def _last_place(number: float) -> float:
    """Return by how much `600-odd` may exceed 600."""
    digits = f"{abs(number):.0f}"
    return float(10 ** (len(digits) - len(digits.rstrip("0"))))


def _likeliest(statement: LinkedStatement, slot: Slot) -> list[Condition]:
    bound = statement.bound(slot)
    options = [*_quoted(statement, slot), *_absent(statement, slot)]
    if slot.numeral:
        options += [*_compared(statement, slot, slot.numeral, bound), *_positions(statement, slot, slot.numeral)]
    distinct: dict[tuple[TypedColumn, str, Rows], Condition] = {}
    for option in sorted(options, key=lambda option: option.cost):
        if bound and option.sign == "=":
            option = replace(option, cost=option.cost + _COSTS["bound ignored"])
        if _may_be_meant(statement, option.column):
            distinct.setdefault((option.column, option.sign, option.rows), option)
    return sorted(distinct.values(), key=lambda option: option.cost)[:_MOST]


def _may_be_meant(statement: LinkedStatement, column: TypedColumn) -> bool:
    """A time is that of a whole term, unless the statement speaks of the term's start or its end."""
    if column.is_of_a_term:
        return statement.names(column)
    return column.kind != "term" or not any(named.topic in ("start", "end") for named in statement.named)


def _quoted(statement: LinkedStatement, slot: Slot) -> Iterator[Condition]:
    for column, fit, rows in slot.matches:
        far = statement.remoteness(column, slot.start, slot.end) * _REMOTENESS["number" if slot.number else "name"]
        # The value tells what the digits do not: +3 from -3, grams from milligrams, and a year inside a term.
        is_valued = slot.number and column.kind == "number" and (fit == "full" or slot.number.quantity)
        # Chinese marks the numbers of a date, so one without a mark is not the 9 of 2013-09-01.
        is_stray = statement.unspaced and slot.form in ("number", "ordinal") and column.timely and fit != "full"
        if not is_valued and not is_stray and not (slot.form == "year" and column.kind == "term"):
            yield Condition((slot,), column, "=", rows, fit, _COSTS[fit] + far)


def _absent(statement: LinkedStatement, slot: Slot) -> Iterator[Condition]:
    """A value beside the name of a column that lacks it may be a false claim about that column."""
    if slot.form == "date" or slot.number or not slot.firm:
        return
    table, holders = statement.table, [match.column for match in slot.matches]
    for column in table.columns:
        if column in holders or (column.source and column.numeric) or column.is_of_a_term:
            continue
        far = statement.remoteness(column, slot.start, slot.end)
        if slot.form == "compound":
            is_rival = not holders and column.kind in ("score", "mixed", "year")
        elif slot.form == "unseen":
            is_a_person = column is table.key or words.has("personal_name", simplified(slot.text))
            is_rival = not column.numeric and (far < UNNAMED or (is_a_person and column.holds_people))
        else:
            is_alike = table.is_one_thing or any(map(column.is_like, holders))
            is_rival = statement.unspaced and far < UNNAMED and is_alike
        if is_rival or (far < _BESIDE and (not statement.unspaced or not holders)):
            cost = _COSTS["absent"] + far + (_COSTS["held elsewhere"] if holders else 0)
            yield Condition((slot,), column, "=", 0, "absent", cost)


def _compared(statement: LinkedStatement, slot: Slot, numeral: NumberSpan, bound: Cue | None) -> Iterator[Condition]:
    for column in statement.table.columns:
        if not _is_comparable(numeral, column):
            continue
        signs = [] if slot.form in ("compound", "name") else [(">" if slot.form == "some" else "=", False)]
        if bound:
            sign = BOUNDS[bound.kind]
            turns = [turned for turned in statement.directions(bound, column) if not (turned and column.timely)]
            signs += [(OPPOSITE[sign] if turned else sign, turned) for turned in turns]
        far = statement.remoteness(column, slot.start, slot.end)
        timely = bool(numeral.time) and column.timely
        for sign, turned in signs:
            rows = _passing(column, sign, numeral)
            if far < UNNAMED or timely or (not slot.is_implied and _is_plausible(column, numeral, sign, rows)):
                faults = {"no rows": not rows, "turned": turned, "mixed": column.kind == "mixed"}
                cost = far * _REMOTENESS["name" if timely else "number"]
                cost += sum(_COSTS[fault] for fault, applies in faults.items() if applies)
                cue = bound if sign != "=" else None
                yield Condition((slot,), column, sign, rows, "value" if rows else "absent", cost, cue, turned=turned)


def _is_comparable(numeral: NumberSpan, column: TypedColumn) -> bool:
    """Tell whether a numeral could be one of a column's: a weight is no length, and no time."""
    if column.timely:
        is_near = bool(numeral.time) and abs(numeral.amount - column.typical) < _NEAR_YEARS
        return numeral.form in ("year", "date") or (numeral.form == "number" and is_near)
    if numeral.form == "date" or (numeral.form == "year" and numeral.tail):
        return False
    is_alike = not (numeral.unit and column.units) or numeral.unit in column.units
    return column.numeric and is_alike


def _is_plausible(column: TypedColumn, numeral: NumberSpan, sign: str, rows: Rows) -> bool:
    """Tell whether a number could be about a column that the statement does not name."""
    size = abs(column.worth(numeral)[0])
    is_of_its_size = column.typical / _OF_ITS_SIZE <= size <= column.typical * _OF_ITS_SIZE
    if sign == "=":
        return not column.source and (bool(rows) or (size > _LIKELY_COUNT and is_of_its_size))
    return not column.source and is_of_its_size


def _passing(column: TypedColumn, sign: str, numeral: NumberSpan) -> Rows:
    if column.timely and numeral.time:
        return _timed(column, sign, numeral.time)
    claimed, step = column.worth(numeral)
    # A whole number as written is exact: 3 is not 3.4. With a multiplier, as in 3 million, it is rounded.
    if sign != "≳" and step == column.scale:
        step = 0.0
    if sign != "≳" and numeral.unit:  # 101 minutes are not two hours
        step = min(step, 2 * ROUGHLY * abs(claimed))
    numbers = enumerate(column.numbers)
    return row_set(row for row, number in numbers if number is not None and holds(sign, number, claimed, step))


def _timed(column: TypedColumn, sign: str, claimed: DaySpan) -> Rows:
    times = {row: time for row, time in enumerate(column.times) if time}
    if claimed.first[0] and all(time.first[0] >= _FIRST_REAL_YEAR for time in times.values()):
        return row_set(row for row, time in times.items() if _is_timed(time, sign, claimed, column.kind == "term"))
    # One of them has no year, so the claim is moved to each cell's, or for an order to that of the nearest month.
    nearest = min(times.values(), key=lambda time: abs(time.first[1] - claimed.first[1]), default=claimed)
    moved = {row: claimed.in_year((time if sign == "=" else nearest).first[0]) for row, time in times.items()}
    return row_set(row for row, time in times.items() if _is_timed(time, sign, moved[row], False))


def _is_timed(time: DaySpan, sign: str, claimed: DaySpan, is_term: bool) -> bool:
    if sign in ("<", "≥"):
        return (time.first < claimed.first) == (sign == "<")
    if sign in (">", "≤"):
        return ((time.last if is_term else time.first) > claimed.last) == (sign == ">")
    if claimed.first[0] != claimed.last[0]:  # a term must last through several years, and other times fall in them
        return time.first[0] <= claimed.first[0] and claimed.last[0] <= time.last[0] if is_term else claimed.holds(time)
    is_lasting = is_term or time.first[0] != time.last[0]
    return time.meets(claimed) if is_lasting else claimed.holds(time)


def _positions(statement: LinkedStatement, slot: Slot, numeral: NumberSpan) -> Iterator[Condition]:
    """Read `the third game` and `the last 3 games` as places in the table."""
    table = statement.table
    if not numeral.amount.is_integer() or not 0 < numeral.amount <= table.size or table.is_one_thing:
        return
    count = int(numeral.amount)
    if slot.form == "ordinal":
        yield Condition((slot,), table.order, "=", row_set([count - 1]), "position", _COSTS["position"])
    for cue in statement.cued("first", "highest", "last", "lowest"):
        if cue.end == slot.start and slot.number:
            side = "first" if cue.kind in ("first", "highest") else "last"
            start = 0 if side == "first" else max(table.body.bit_length() - count, 0)
            rows = row_set(range(start, start + count))
            yield Condition((slot,), table.order, f"among the {side}", rows, "position", 0, cue)


def _negated(statement: LinkedStatement, options: list[Condition]) -> Iterator[Condition]:
    for option in [option for option in options if option.sign in _NEGATIONS and option.rows][:2]:
        start = option.slot.start
        for cue in statement.cued("not", "except"):
            crossed = any(cue.end <= other.start < start and other.firm for other in statement.slots)
            if 0 <= start - cue.end <= REACH and not crossed:
                others = statement.table.body & ~option.rows
                yield replace(option, sign=_NEGATIONS[option.sign], rows=others, cue=cue, parts=())


def _lists(statement: LinkedStatement, single: dict[Slot, list[Condition]]) -> Iterator[Condition]:
    """Join the slots that name different cells of one column, as in `A, B and C` or `A or B`."""
    by_column: dict[TypedColumn, dict[Slot, Condition]] = {}
    for slot, options in single.items():
        for option in options:
            if option.sign == "=" and option.how != "position" and (option.rows or slot.form in ("date", "year")):
                by_column.setdefault(option.column, {}).setdefault(slot, option)
    for column, by_slot in by_column.items():
        everyone = tuple(by_slot.values())
        firm = tuple(member for member in everyone if member.slot.firm and member.cost < UNNAMED)
        for members in dict.fromkeys((everyone, firm)):
            parts = tuple(member.rows for member in members)
            if len(set(parts)) > 1:
                rows, how = reduce(operator.or_, parts), max(members, key=lambda member: member.cost).how
                slots, cost = tuple(member.slot for member in members), sum(member.cost for member in members)
                choice = next((cue for cue in statement.cued("or") if slots[0].end <= cue.start < slots[-1].end), None)
                yield Condition(slots, column, "in", rows, how, cost, choice, () if choice else parts)


def _ranges(statement: LinkedStatement) -> Iterator[Condition]:
    """Read `between 1990 and 1995` and `from 3 to 5`."""
    for first, second in pairwise(statement.slots):
        low, high = first.numeral, second.numeral
        if not (low and high and first.form == second.form and second.start - first.end <= 2):
            continue
        joints = {token.key for token in statement.tokens[first.end : second.start]}
        nearby = range(first.start - 3, second.end + REACH)
        cue = next((cue for cue in statement.cued("between") if cue.start in nearby), None)
        if not cue and joints.isdisjoint(listed("range")):
            continue
        options = []
        for column in statement.table.columns:
            if _is_comparable(low, column) and _may_be_meant(statement, column):
                rows = _passing(column, "≥", low) & _passing(column, "≤", high)
                if column.kind == "term" and low.time and high.time:
                    rows = _passing(column, "=", low) & _passing(column, "=", high)
                cost = statement.remoteness(column, first.start, second.end) * _REMOTENESS["range"]
                cost += 0 if rows else UNNAMED
                options.append(Condition((first, second), column, "between", rows, "value", cost, cue))
        yield from sorted(options, key=lambda option: option.cost)[:2]
