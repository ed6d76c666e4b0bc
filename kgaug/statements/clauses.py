"""The programs that test one set of rows: look-ups, counts, sums, superlatives and majorities.

The small whole numbers here say how many of the likeliest row sets, cues or columns are tried.
"""

from collections.abc import Iterator
from functools import reduce
from operator import and_
from typing import NamedTuple

from kgaug.statements.builder import StepBuilder
from kgaug.statements.conditions import holds
from kgaug.statements.linked import BOUNDS, REACH, SIGNS, SUPERLATIVES, Cue, Slot
from kgaug.statements.programs import COUNTS, Step, by_frequency, extreme

CUED = -1.0  # the cost of an operation that a cue calls for
LOOSELY_CUED = -0.5  # of one that the cue may call for
UNCUED = 0.2
GUESSED = 0.3  # of a column or a direction that nothing calls for

_BOUND_IGNORED = 0.8
_NEARBY = 0.7  # the cost of a column that is named near enough to be summed without a cue
_HIGH = ("most", "highest", "last", "more", "higher", "later")
_LARGEST_COUNT = 30  # or the number of rows, if that is more
_HALF_STEP = 0.5  # of 7 rows, neither 3 nor 4 are half
_RATIO_STEP = 0.2  # `twice` is from 1.9 to 2.1 times


class Clause(NamedTuple):
    """A stretch of a statement, from the token `start` to the one before `end`."""

    builder: StepBuilder
    start: int
    end: int
    shared: int = 0  # the slots of an earlier clause that it is about too

    def taken(self, slot: Slot | None = None) -> int:
        """Return the slots that its filters cannot have: those of other clauses, and one that it uses otherwise."""
        bits = self.builder.bits
        outside = sum(bit for other, bit in bits.items() if not self.start <= other.start < self.end)
        return outside & ~self.shared | (bits[slot] if slot else 0)

    def selections(self, count: int, besides: Slot | None = None) -> list[Step]:
        """Return the likeliest row sets that its slots select."""
        return self.builder.completing(self.taken(besides), count)

    def cued(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.builder.statement.cued(*kinds) if self.start <= cue.start < self.end]

    def numbers(self) -> list[Slot]:
        return [slot for slot in self.builder.bits if slot.number and self.start <= slot.start < self.end]


def lookups(clause: Clause) -> Iterator[Step]:
    builder, denials, only = clause.builder, clause.cued("not"), clause.cued("only")
    for place, rows in enumerate(clause.selections(14)):
        if rows.inputs:
            yield builder.step("exists", covers(rows.value, rows), rows)
            fits = {condition.how for condition in rows.conditions()}
            if only and builder.statement.table.is_one_thing and "part" not in fits:
                is_alone = bool(rows.value) and "item" not in fits
                yield builder.step("alone", is_alone, rows, cue=only[0], cost=LOOSELY_CUED)
            if denials and place < 8:
                yield builder.step("none", not rows.value, rows, cue=denials[0], cost=LOOSELY_CUED)


def counts(clause: Clause) -> Iterator[Step]:
    builder, table = clause.builder, clause.builder.statement.table
    for slot in clause.numbers():
        claimed = slot.number.amount if slot.number else 0.0
        if not claimed.is_integer() or not 0 <= claimed <= max(_LARGEST_COUNT, table.size):
            continue
        if builder.statement.says("some"):  # `A is one of 3 that …`
            for scope, test in _scoped(builder, clause.taken(slot), 4):
                true = scope.value.bit_count() == claimed and covers(scope.value & test.value, test)
                yield builder.step("among", true, scope, test, slot=slot, cost=LOOSELY_CUED)
        for place, rows in enumerate(clause.selections(6, slot)):
            if not table.is_one_thing:
                yield from against(builder, builder.measure("count", rows), slot)
            if place < 3:
                yield from _other_counts(clause, slot, rows)
            if parts := [part for condition in rows.conditions() for part in condition.parts]:
                each_has = all((part & rows.value).bit_count() == claimed for part in parts)
                yield builder.step("count_each", each_has, rows, slot=slot)


def _other_counts(clause: Clause, slot: Slot, rows: Step) -> Iterator[Step]:
    """Read `3 countries`, `3 are from the same country`, `3 in a row` and `all but 3`."""
    builder, statement = clause.builder, clause.builder.statement
    reach = REACH if statement.unspaced else 0  # 编剧有两个 has the noun first
    beside = [
        column
        for column, _, start, end in statement.mentions
        if 0 <= start - slot.end <= 2 or 0 <= slot.start - end < reach
    ]
    for column in list(dict.fromkeys(beside))[:2]:
        if not statement.table.is_one_thing:
            yield from against(builder, builder.measure("distinct", rows, column, GUESSED), slot)
        if rows.value.bit_count() == 1 and column.kind == "text":
            yield from against(builder, builder.measure("listed", rows, column, GUESSED), slot)
    for cue in clause.cued("same"):
        following = [column for column, _, start, _ in statement.mentions if 0 <= start - cue.end < REACH]
        for column in list(dict.fromkeys(following))[:2]:
            yield from against(builder, builder.measure("repeats", rows, column), slot, cue)
    for cue in clause.cued("streak")[:1]:
        yield from against(builder, builder.measure("streak", rows), slot, cue)
    for cue in clause.cued("except"):
        if 0 <= slot.start - cue.end <= 1 and rows.inputs:
            yield from against(builder, builder.measure("others", rows), slot, cue)


def aggregates(clause: Clause) -> Iterator[Step]:
    builder = clause.builder
    wanted: list[tuple[str, Cue | None]] = [("sum", next(iter(clause.cued("sum")), None))]
    wanted += [("average", cue) for cue in clause.cued("average")[:1]]
    for cue in clause.cued("difference", "between", "than")[:1]:
        if cue.kind == "difference" or len(clause.cued(*SUPERLATIVES)) > 1:
            wanted.append(("spread", cue))
    for slot in clause.numbers():
        for operation, caller in wanted:
            for column, cost in builder.columns(caller if caller and operation == "average" else slot):
                if column.kind not in ("date", "term", "order") and (caller or cost < _NEARBY):
                    for rows in clause.selections(4 if caller else 2, slot):
                        yield from against(builder, builder.measure(operation, rows, column, cost), slot, caller)


def superlatives(clause: Clause) -> Iterator[Step]:
    builder = clause.builder
    ordinals = [slot for slot in builder.bits if slot.form == "ordinal"]
    # `Higher than any other` is a superlative, and so is 第二高.
    cues = clause.cued(*SUPERLATIVES)
    cues += [cue for cue in clause.cued(*SIGNS) if clause.cued("rest") or any(cue.start == n.end for n in ordinals)]
    for cue in sorted(cues, key=lambda cue: cue.quoted)[:2]:
        # In `second highest` the ordinal gives a place, and in `first` it is the cue itself.
        ordinal = next((slot for slot in ordinals if slot.end in (cue.start, cue.end)), None)
        denial = next((denial for denial in clause.cued("not") if 0 <= cue.start - denial.end < REACH), None)
        for scope, test in _scoped(builder, clause.taken(ordinal), 5):
            for best, cost in _leaders(builder, scope, test, cue, ordinal):
                leads = covers(best.value & test.value, test)
                yield builder.step("is", leads, best, test, cost=cost)
                if denial:
                    yield builder.step("is_not", not leads, best, test, cue=denial, cost=cost + LOOSELY_CUED)


def quantifiers(clause: Clause) -> Iterator[Step]:
    builder = clause.builder
    for cue in clause.cued("all", "only", "majority", "most", "half")[:2]:
        if cue.kind == "only":
            for rows in clause.selections(3):
                yield builder.step("once", rows.value.bit_count() == 1, rows, cue=cue, cost=LOOSELY_CUED)
        for scope, test in _scoped(builder, clause.taken(), 8, singles=cue.kind == "only"):
            size, passed = scope.value.bit_count(), (scope.value & test.value).bit_count()
            if cue.kind in ("all", "only"):
                true = passed == size and covers(scope.value & test.value, test)
                yield builder.step(cue.kind, true, scope, test, cue=cue, cost=CUED)
            elif cue.kind == "half":
                sign = next(
                    (BOUNDS[bound.kind] for bound in clause.cued(*BOUNDS) if 0 <= cue.start - bound.end <= 1), "="
                )
                yield builder.step(
                    f"half {sign}", holds(sign, passed, size / 2, _HALF_STEP), scope, test, cue=cue, cost=CUED
                )
            else:
                yield builder.step("most", passed > size / 2, scope, test, cue=cue, cost=CUED)


def covers(rows: int, selection: Step) -> bool:
    """Tell whether there are rows, and some for each member of `A and B`. Lists of one length go in pairs."""
    lists = [condition.parts for condition in selection.conditions() if condition.parts]
    if len({len(parts) for parts in lists}) == 1:
        return all(reduce(and_, parts, rows) for parts in zip(*lists, strict=True))
    return bool(rows) and all(rows & part for parts in lists for part in parts)


def against(
    builder: StepBuilder, measure: Step | None, slot: Slot, cue: Cue | None = None, bound: Cue | None = None
) -> Iterator[Step]:
    """Compare a worked-out number with the one that the statement gives."""
    if not measure or not slot.numeral:
        return
    column = None if measure.operation in (*COUNTS, "ratio") else measure.column or measure.inputs[0].column
    claimed, step = column.worth(slot.numeral) if column else (slot.numeral.amount, slot.numeral.step)
    if measure.operation == "average":
        step *= 1.99  # people cut digits off as often as they round
    cost = CUED if cue else UNCUED
    if bound := builder.statement.bound(slot) or bound:
        sign = BOUNDS[bound.kind]
        yield builder.step(sign, holds(sign, measure.value, claimed, step), measure, slot=slot, cue=bound, cost=cost)
        cost += _BOUND_IGNORED
    if not column:
        step = min(step, _RATIO_STEP)
    yield builder.step("=", holds("=", measure.value, claimed, step), measure, slot=slot, cue=cue, cost=cost)


def _scoped(builder: StepBuilder, taken: int, count: int, singles: bool = False) -> list[tuple[Step, Step]]:
    """Share the slots between the rows that a claim is about and the test that it puts them to."""
    fewest_rows, most_filters = (1, 3) if singles else (2, 2)
    scopes = [rows for rows in builder.selections if rows.size <= most_filters and not rows.used & taken]
    scopes = [rows for rows in scopes if rows.value.bit_count() >= fewest_rows]
    costed = [
        (builder.shortfall(test, taken | scope.used) + scope.cost + UNCUED / 2 * scope.size, scope, test)
        for scope in sorted(scopes, key=lambda rows: rows.cost)[:12]
        for test in builder.completing(taken | scope.used, 3)
        if test.inputs
    ]
    return [(scope, test) for _, scope, test in sorted(costed, key=lambda triple: triple[0])[:count]]


def _leaders(
    builder: StepBuilder, scope: Step, test: Step, cue: Cue, ordinal: Slot | None
) -> Iterator[tuple[Step, float]]:
    """Yield the rows that a superlative could pick, by a column's numbers or by how often a text occurs."""
    place = max(int(ordinal.numeral.amount), 1) if ordinal and ordinal.numeral else 1
    for column, cost in builder.columns(cue):
        for turned in builder.statement.directions(cue, column):
            highest = (cue.kind in _HIGH) != turned
            if rows := extreme(column, scope.value, highest, place):
                if rows.bit_count() == 1 and any(len(condition.parts) == 2 for condition in test.conditions()):
                    rows |= extreme(column, scope.value, highest, place + 1)  # `A and B are the largest`
                name = "argmax" if highest else "argmin"
                best = builder.step(name, rows, scope, column=column, slot=ordinal, cue=cue, turned=turned)
                yield best, cost + CUED + (GUESSED if turned else 0)
    column, highest = test.conditions()[-1].column, cue.kind in _HIGH
    if cue.kind not in ("first", "last") and (rows := by_frequency(column, scope.value, highest, place)):
        name = "commonest" if highest else "rarest"
        yield builder.step(name, rows, scope, column=column, slot=ordinal, cue=cue), LOOSELY_CUED
