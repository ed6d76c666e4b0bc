"""The programs that compare two sets of rows, two columns, or each row with the one before it."""

from collections.abc import Iterator
from itertools import combinations, pairwise, product

from kgaug.statements.builder import StepBuilder
from kgaug.statements.clauses import CUED, GUESSED, LOOSELY_CUED, UNCUED, Clause, against
from kgaug.statements.conditions import TESTS
from kgaug.statements.linked import OPPOSITE, SIGNS, TEMPORAL, UNNAMED, ColumnMention, Cue, Slot
from kgaug.statements.programs import Step, in_order
from kgaug.statements.tokens import lexicon, listed
from kgaug.statements.typed_columns import TypedColumn
from kgaug.statements.typed_tables import members, row_set

Pair = tuple[Step, Step]

_HALVES_COST = 0.4  # of two sides that are the halves of a sentence, and not two values of a column
_SIDES_SLACK = 2.0  # how much dearer than the cheapest a pair of sides may be
_SHORTEST_TREND = 3  # rows


def comparisons(clause: Clause) -> Iterator[Step]:
    builder = clause.builder
    if _multiples(clause):
        return
    for cue in _comparatives(clause):
        for one, other in _compared_numbers(clause, cue, None, sides=4):
            denied = any(denial.start < cue.start for denial in builder.statement.cued("not"))
            for turned in builder.statement.directions(cue, one.column):
                test = OPPOSITE[SIGNS[cue.kind]] if turned != _is_inverted(builder, cue, other) else SIGNS[cue.kind]
                test = {">": "≤", "<": "≥"}[test] if denied else test
                true = TESTS[test](one.value, other.value)
                yield builder.step(test, true, one, other, cue=cue, turned=turned, cost=0 if turned else CUED)


def differences(clause: Clause) -> Iterator[Step]:
    """Read `A has 3 more than B` and `A and B are 3 apart`."""
    builder = clause.builder
    for cue in (clause.cued("difference") or _comparatives(clause))[:1]:
        for slot in sorted(clause.numbers(), key=lambda slot: abs(cue.start - slot.start))[:2]:
            for one, other in _compared_numbers(clause, cue, slot, sides=2):
                directions = builder.statement.directions(cue, one.column)
                is_turned = (directions == (True,)) != _is_inverted(builder, cue, other)
                if (SIGNS.get(cue.kind) == "<") != is_turned:
                    one, other = other, one
                gap = one.value - other.value
                if one.column and one.column.timely:
                    gap *= _in_a_year(builder, slot.end) or 1
                is_directed = cue.kind in SIGNS and len(directions) == 1
                name, gap = ("difference", gap) if is_directed else ("distance", abs(gap))
                yield from against(builder, builder.step(name, gap, one, other, cue=cue), slot, cue)


def ratios(clause: Clause) -> Iterator[Step]:
    """Read `A has twice as many as B` and `A has over 3 times the area of B`."""
    builder = clause.builder
    for slot, cue in _multiples(clause):
        # In 超过乙的两倍 a name stands between the bound and its number.
        bounds = (bound for bound in clause.cued("more", "less") if bound.end < slot.start)
        bound = None if clause.cued("than") else next(bounds, None)
        for sides in _sides(builder, clause.taken(slot), 2):
            for one, other in _measured(builder, *sides, cue):
                if other.value:
                    ratio = builder.step("ratio", one.value / other.value, one, other, cue=cue)
                    yield from against(builder, ratio, slot, cue, bound)


def trends(clause: Clause) -> Iterator[Step]:
    """Read `it grew year by year`: in order of time, each number is past the one before."""
    builder, timeline = clause.builder, clause.builder.statement.table.timeline
    directions = [cue for cue in clause.cued(*SIGNS) if cue.kind not in TEMPORAL]
    for trend, cue in product(clause.cued("trend")[:1], directions[-1:]):
        for rows, (column, cost) in product(clause.selections(3), builder.columns(cue)):
            numbers = [number for row in in_order(timeline, rows.value) if (number := column.numbers[row]) is not None]
            if len(numbers) >= _SHORTEST_TREND and timeline.timely and not column.timely:
                is_turned = builder.statement.directions(cue, column) == (True,)
                sign = OPPOSITE[SIGNS[cue.kind]] if is_turned else SIGNS[cue.kind]
                series = builder.step("series", numbers, rows, column=column, cue=cue, cost=cost)
                true = all(TESTS[sign](later, earlier) for earlier, later in pairwise(numbers))
                yield builder.step("rising" if sign == ">" else "falling", true, series, cue=trend, cost=CUED)


def likenesses(clause: Clause) -> Iterator[Step]:
    builder, statement = clause.builder, clause.builder.statement
    for cue in clause.cued("same", "different")[:1]:
        sign = "=" if (cue.kind == "same") != bool(clause.cued("not")) else "≠"
        own = [column for column in statement.table.columns if not column.source]
        costs = {column: statement.remoteness(column, cue.start, cue.end) for column in own}
        own.sort(key=costs.__getitem__)
        columns = [column for column in own if costs[column] < UNNAMED][:3] or own[:5]
        pairs: list[Pair] = []
        for left, right in _sides(builder, clause.taken(), 3):
            for column in columns:
                if left.condition and column is not left.condition.column:
                    one, other = (_texts(builder, side, column, cue, costs[column]) for side in (left, right))
                    alike = not one.value.isdisjoint(other.value)
                    yield builder.step(sign, alike == (sign == "="), one, other, cue=cue, cost=CUED)
            pairs += _crosswise(builder, left, right)
            if left.value.bit_count() + right.value.bit_count() > 2:
                pairs += _both(builder.measure("count", left), builder.measure("count", right))
        for rows in clause.selections(2):
            pairs += _across(builder, rows)
            if rows.value.bit_count() > 1:
                for column in columns[:2]:
                    kinds = len({column.values[row] for row in members(rows.value)})
                    name, true = ("uniform", kinds == 1) if sign == "=" else ("varied", kinds == rows.value.bit_count())
                    yield builder.step(name, true, rows, column=column, cue=cue, cost=costs[column] + LOOSELY_CUED)
        for one, other in pairs:
            yield builder.step(sign, TESTS[sign](one.value, other.value), one, other, cue=cue, cost=LOOSELY_CUED)


def _comparatives(clause: Clause) -> list[Cue]:
    return sorted(clause.cued(*SIGNS), key=lambda cue: cue.quoted)[:2]


def _multiples(clause: Clause) -> list[tuple[Slot, Cue]]:
    return [(slot, cue) for slot in clause.numbers() for cue in clause.cued("times") if cue.start == slot.end]


def _compared_numbers(clause: Clause, cue: Cue, besides: Slot | None, sides: int) -> Iterator[Pair]:
    """Yield the two numbers that a comparative may be about: of two row sets, or of two columns."""
    for left, right in _sides(clause.builder, clause.taken(besides), sides):
        yield from _measured(clause.builder, left, right, cue)
    for rows in clause.selections(sides // 2, besides):
        yield from _across(clause.builder, rows)


def _is_inverted(builder: StepBuilder, cue: Cue, second: Step) -> bool:
    """Tell whether a cue is said of the second side, as in 甲之后是乙 and 从甲到乙增加了."""
    statement = builder.statement
    if statement.words(cue.start, cue.end) in listed("change"):
        return not statement.cued("than", "previous")
    is_between = any(condition.slot.start > cue.start for condition in second.conditions())
    return statement.unspaced and is_between and statement.tokens[cue.start].key in listed("trailing")


def _sides(builder: StepBuilder, taken: int, count: int) -> list[Pair]:
    """Return the likeliest pairs of row sets: two values of a column in one setting, or two halves of the sentence."""
    costed = list(_with_previous(builder, taken))
    picks = [option for option in builder.conditions if option.sign == "=" and option.rows]
    picks = sorted((pick for pick in picks if not builder.mask(pick.slots) & taken), key=lambda pick: pick.slot.start)
    for one, other in combinations(picks, 2):
        if one.column is other.column and one.slots != other.slots and one.rows != other.rows:
            both = builder.mask((*one.slots, *other.slots))
            for setting in builder.completing(taken | both, 3):
                cost = builder.shortfall(setting, taken | both) + one.cost + other.cost
                if setting.value & (one.rows | other.rows):
                    costed.append((cost, builder.filter(setting, one), builder.filter(setting, other)))
    slots = builder.statement.slots
    for place in range(1, len(slots)):
        lefts = builder.completing(taken | builder.mask(slots[place:]), 2)
        for left, right in product(lefts, builder.completing(taken | builder.mask(slots[:place]), 2)):
            if _are_rivals(left, right):
                costed.append((builder.shortfall(left, taken | right.used) + right.cost + _HALVES_COST, left, right))
    costed.sort(key=lambda triple: triple[0])
    distinct: dict[tuple[int, int, int], Pair] = {}
    for cost, left, right in costed:
        if cost <= costed[0][0] + _SIDES_SLACK:
            distinct.setdefault((left.value, right.value, left.used | right.used), (left, right))
    return list(distinct.values())[:count]


def _with_previous(builder: StepBuilder, taken: int) -> Iterator[tuple[float, Step, Step]]:
    """Read `than the year before`."""
    table = builder.statement.table
    for cue in builder.statement.cued("previous")[:1]:
        for earlier, later in pairwise(in_order(table.timeline, table.body)):
            for rows in builder.completing(taken, 2):
                if rows.value == row_set([later]) and table.timeline.timely:
                    before = builder.step("previous", row_set([earlier]), rows, cue=cue)
                    yield builder.shortfall(rows, taken), rows, before


def _are_rivals(left: Step, right: Step) -> bool:
    """Two sides of a comparison are different rows, and a bound such as `over 5` names no side."""
    named = all(any(condition.sign in ("=", "in") for condition in side.conditions()) for side in (left, right))
    return named and bool(left.value and right.value) and left.value != right.value


def _measured(builder: StepBuilder, left: Step, right: Step, cue: Cue) -> Iterator[Pair]:
    several = max(left.value.bit_count(), right.value.bit_count()) > 1
    if cue.kind not in TEMPORAL and (several or not (left.value and right.value)):
        yield from _both(*(builder.measure("count", side, None, UNCUED) for side in (left, right)))
    for column, cost in builder.columns(cue):
        yield from _both(*(builder.measure("hop", side, column, cost / 2) for side in (left, right)))
        if several and not column.timely and column.kind != "order" and cue.kind not in TEMPORAL:
            yield from _both(*(_total(builder, side, column, cost / 2) for side in (left, right)))
    yield from _crosswise(builder, left, right)


def _across(builder: StepBuilder, rows: Step) -> Iterator[Pair]:
    """Yield the values of two named columns in the same rows."""
    for first, second in combinations(_named_numbers(builder, rows)[:3], 2):
        if first.start != second.start:
            yield from _both(*(_total(builder, rows, mention.column, UNCUED) for mention in (first, second)))


def _crosswise(builder: StepBuilder, left: Step, right: Step) -> list[Pair]:
    """Read `A has more wins than B has losses`."""
    named = _named_numbers(builder, left, right)
    if len(named) != 2:
        return []
    return _both(_total(builder, left, named[0].column, GUESSED), _total(builder, right, named[1].column, GUESSED))


def _named_numbers(builder: StepBuilder, *selections: Step) -> list[ColumnMention]:
    """Return the first mention of each numeric column that is not filtered, unless it is the whole name of another."""
    filtered = {condition.column for rows in selections for condition in rows.conditions()}
    mentions = sorted(builder.statement.mentions, key=lambda mention: mention.start)
    exact = {mention.start for mention in mentions if mention.fit == "full"}
    loose = ("item", "part", "hint") if builder.statement.unspaced else ("item", "part")
    first: dict[TypedColumn, ColumnMention] = {}
    for mention in mentions:
        is_firm = mention.fit == "full" or (mention.fit in loose and mention.start not in exact)
        if is_firm and mention.column.numeric and mention.column not in filtered:
            first.setdefault(mention.column, mention)
    return list(first.values())


def _both(one: Step | None, other: Step | None) -> list[Pair]:
    return [(one, other)] if one and other else []


def _total(builder: StepBuilder, rows: Step, column: TypedColumn, cost: float) -> Step | None:
    return builder.measure("sum" if rows.value.bit_count() > 1 else "hop", rows, column, cost)


def _texts(builder: StepBuilder, rows: Step, column: TypedColumn, cue: Cue, cost: float) -> Step:
    """Return what a column says in some rows. After `the same year` or `month`, only that part of its dates."""
    in_a_year = max(_in_a_year(builder, place) for place in range(cue.start, cue.end + 1))
    texts: frozenset[object]
    if column.timely and 0 < in_a_year <= 12:
        part, name = (0, "years") if in_a_year == 1 else (1, "months")
        texts = frozenset(time.first[part] for row in members(rows.value) if (time := column.times[row]))
    else:
        name, texts = "values", frozenset(column.values[row] for row in members(rows.value))
    return builder.step(name, texts, rows, column=column, cost=cost / 2)


def _in_a_year(builder: StepBuilder, place: int) -> float:
    """Return how many a year has of the unit of time that the statement names at a place, or else 0."""
    following = tuple(token.key for token in builder.statement.tokens[place : place + 2])
    units = lexicon("in_a_year")
    return float((units.get(following) or units.get(following[:1], ["0"]))[0])
