"""The programs that test one set of rows: look-ups, counts, sums, superlatives and majorities."""

from collections.abc import Iterator
from typing import NamedTuple

from kgaug.claims.conditions import BOUNDS, SIGNS, TWO_WAY, bound_of, holds
from kgaug.claims.operations import by_frequency, extreme
from kgaug.claims.programs import COUNTS, Step
from kgaug.claims.space import Space
from kgaug.claims.statement import Cue, Slot

_HIGH = ("most", "highest", "last", "more", "higher", "later")
_SUPERLATIVES = ("most", "least", "highest", "lowest", "first", "last")
_LARGEST_COUNT = 30  # or the number of rows, if that is more
_RATIO_STEP = 0.2  # `twice` is from 1.9 to 2.1 times


class Clause(NamedTuple):
    """A stretch of a statement, from the token `start` to the one before `end`."""

    space: Space
    start: int
    end: int

    @property
    def outside(self) -> int:
        """The slots of the other clauses."""
        return self.space.mask(slot for slot in self.space.bits if not self.start <= slot.start < self.end)

    def cued(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.space.statement.cued(*kinds) if self.start <= cue.start < self.end]

    def numbers(self) -> list[Slot]:
        return [slot for slot in self.space.bits if slot.number and self.start <= slot.start < self.end]


def lookups(clause: Clause) -> Iterator[Step]:
    space, denials = clause.space, clause.cued("not")
    for place, rows in enumerate(space.completing(clause.outside, 14)):
        if rows.inputs:
            yield space.step("exists", covers(rows.value, rows), rows)
            if denials and place < 8:
                yield space.step("none", not rows.value, rows, cue=denials[0], cost=-0.5)


def counts(clause: Clause) -> Iterator[Step]:
    space, statement = clause.space, clause.space.statement
    for slot in clause.numbers():
        claimed = slot.number.amount if slot.number else 0.0
        if not claimed.is_integer() or not 0 <= claimed <= max(_LARGEST_COUNT, statement.sheet.size):
            continue
        beside = [each.column for each in statement.mentions if 0 <= each.start - slot.end <= 2]
        shared = [
            each.column for cue in clause.cued("same") for each in statement.mentions if 0 <= each.start - cue.end < 4
        ]
        for place, rows in enumerate(space.completing(clause.outside | space.bits[slot], 6)):
            yield from claims(space, space.measure("count", rows), slot)
            if place < 3:
                for column in list(dict.fromkeys(beside))[:2]:
                    yield from claims(space, space.measure("distinct", rows, column, 0.3), slot)
                for column in list(dict.fromkeys(shared))[:2]:
                    yield from claims(space, space.measure("repeats", rows, column), slot)
            if parts := [part for each in rows.conditions() for part in each.parts]:
                each_has = all((part & rows.value).bit_count() == claimed for part in parts)
                yield space.step("count_each", each_has, rows, slot=slot)


def aggregates(clause: Clause) -> Iterator[Step]:
    space = clause.space
    wanted: list[tuple[str, Cue | None]] = [("sum", next(iter(clause.cued("sum")), None))]
    wanted += [("average", cue) for cue in clause.cued("average")[:1]]
    wanted += [("spread", cue) for cue in clause.cued("difference", "between", "than")[:1] if _spans(clause, cue)]
    for slot in clause.numbers():
        for operation, cue in wanted:
            near = cue if cue and operation == "average" else slot
            for column, cost in space.columns(near.start, near.end):
                if column.kind not in ("date", "order") and (cue or cost < 0.7):
                    for rows in space.completing(clause.outside | space.bits[slot], 4 if cue else 2):
                        yield from claims(space, space.measure(operation, rows, column, cost), slot, cue)


def superlatives(clause: Clause) -> Iterator[Step]:
    space = clause.space
    # `Higher than any other` is a superlative, and so is 第二高.
    placed = {slot.end for slot in space.bits if slot.form == "ordinal"}
    cues = clause.cued(*_SUPERLATIVES) + [
        cue for cue in clause.cued(*SIGNS) if clause.cued("rest") or cue.start in placed
    ]
    for cue in sorted(cues, key=lambda cue: cue.quoted)[:2]:
        # In `second highest` the ordinal gives a place, and in `first` it is the trigger word itself.
        before = (slot for slot in space.bits if slot.form == "ordinal" and slot.end in (cue.start, cue.end))
        ordinal = next(before, None)
        denial = next((each for each in clause.cued("not") if 0 <= cue.start - each.end <= 4), None)
        for scope, test in _scoped(space, clause.outside | (space.bits[ordinal] if ordinal else 0), 5):
            for best, cost in _leaders(space, scope, test, cue, ordinal):
                leads = covers(best.value & test.value, test)
                yield space.step("is", leads, best, test, cost=cost)
                if denial:
                    yield space.step("is_not", not leads, best, test, cue=denial, cost=cost - 0.5)
        yield from _attained(clause, cue)
        if cue.kind in ("most", "highest"):
            yield from _frequencies(clause, cue)


def quantifiers(clause: Clause) -> Iterator[Step]:
    space = clause.space
    for cue in clause.cued("all", "only", "majority", "most", "half")[:2]:
        if cue.kind == "only":
            for rows in space.completing(clause.outside, 3):
                yield space.step("once", rows.value.bit_count() == 1, rows, cue=cue, cost=-0.5)
        for scope, test in _scoped(space, clause.outside, 8, singles=cue.kind == "only"):
            size, passed = scope.value.bit_count(), (scope.value & test.value).bit_count()
            if cue.kind in ("all", "only"):
                true = passed == size and covers(scope.value & test.value, test)
                yield space.step(cue.kind, true, scope, test, cue=cue, cost=-1)
            elif cue.kind == "half":
                bound = next((each for each in clause.cued(*BOUNDS) if 0 <= cue.start - each.end <= 1), None)
                sign = BOUNDS[bound.kind] if bound else "="
                yield space.step(f"half {sign}", holds(sign, passed, size / 2, 0), scope, test, cue=cue, cost=-1)
            else:
                yield space.step("most", passed * 2 > size, scope, test, cue=cue, cost=-1)


def covers(rows: int, selection: Step) -> bool:
    """Tell whether there are rows, and for a list such as `A and B`, some for each of its members."""
    return bool(rows) and all(rows & part for each in selection.conditions() for part in each.parts)


def claims(
    space: Space, measure: Step | None, slot: Slot, cue: Cue | None = None, bound: Cue | None = None
) -> Iterator[Step]:
    """Compare a worked-out number with the one that the statement gives."""
    if not measure or not slot.figure:
        return
    column = None if measure.operation in (*COUNTS, "ratio") else measure.column or measure.inputs[0].column
    claimed, step = column.worth(slot.figure) if column else (slot.figure.amount, min(slot.figure.step, _RATIO_STEP))
    step *= 1.99 if measure.operation == "average" else 1  # people cut digits off as often as they round
    bound = bound_of(space.statement, slot) or bound
    bonus = -1.0 if cue else 0.2
    if bound:
        sign = BOUNDS[bound.kind]
        yield space.step(sign, holds(sign, measure.value, claimed, step), measure, slot=slot, cue=bound, cost=bonus)
    true = holds("=", measure.value, claimed, step)
    yield space.step("=", true, measure, slot=slot, cue=cue, cost=bonus + 0.8 * bool(bound))


def _spans(clause: Clause, cue: Cue) -> bool:
    return cue.kind == "difference" or len(clause.cued(*_SUPERLATIVES)) > 1


def _scoped(space: Space, taken: int, count: int, singles: bool = False) -> list[tuple[Step, Step]]:
    """Share the slots between the rows that a claim is about and the test that it puts them to."""
    least = 1 if singles else 2
    scopes = [each for each in space.selections if each.size <= 2 + singles and not each.used & taken]
    scopes = [each for each in scopes if each.value.bit_count() >= least]
    pairs = [
        (space.shortfall(test, taken | scope.used) + scope.cost + 0.1 * scope.size, scope, test)
        for scope in sorted(scopes, key=lambda each: each.cost)[:12]
        for test in space.completing(taken | scope.used, 3)
        if test.inputs
    ]
    return [(scope, test) for _, scope, test in sorted(pairs, key=lambda each: each[0])[:count]]


def _leaders(space: Space, scope: Step, test: Step, cue: Cue, ordinal: Slot | None) -> Iterator[tuple[Step, float]]:
    """Yield the rows that a superlative could pick, by a column's numbers or by how often a text occurs."""
    place = max(int(ordinal.figure.amount), 1) if ordinal and ordinal.figure else 1
    for column, cost in space.columns(cue.start, cue.end, cue):
        for turned in (False, True)[: 1 + (cue.kind in TWO_WAY)]:
            highest = (cue.kind in _HIGH) ^ turned ^ cue.reverses(column)
            if rows := extreme(column, scope.value, highest, place):
                name = "argmax" if highest else "argmin"
                best = space.step(name, rows, scope, column=column, slot=ordinal, cue=cue, turned=turned)
                yield best, cost - 1 + 0.3 * turned
    column, highest = test.conditions()[-1].column, cue.kind in _HIGH
    if cue.kind not in ("first", "last") and (rows := by_frequency(column, scope.value, highest, place)):
        yield space.step("commonest" if highest else "rarest", rows, scope, column=column, slot=ordinal, cue=cue), -0.5


def _attained(clause: Clause, cue: Cue) -> Iterator[Step]:
    """Read `the highest score is over 50`."""
    space = clause.space
    for slot in clause.numbers():
        if bound_of(space.statement, slot):
            for column, cost in space.columns(cue.start, cue.end, cue)[:2]:
                for rows in space.completing(clause.outside | space.bits[slot], 2):
                    if column.kind not in ("date", "order"):
                        measure = space.measure("max" if cue.kind in _HIGH else "min", rows, column, cost)
                        yield from claims(space, measure, slot, cue)


def _frequencies(clause: Clause, cue: Cue) -> Iterator[Step]:
    """Read `A won most often, 5 times`."""
    space = clause.space
    for slot in clause.numbers()[:2]:
        for test in space.completing(clause.outside | space.bits[slot], 2):
            if test.condition and (rows := by_frequency(test.condition.column, space.rows.value, True)):
                best = space.step("commonest", rows, space.rows, column=test.condition.column, cue=cue)
                leads = space.step("is", covers(rows & test.value, test), best, test)
                for counted in claims(space, space.measure("count", test), slot):
                    yield space.step("and", leads.value and counted.value, leads, counted, cost=-test.cost - 0.5)
