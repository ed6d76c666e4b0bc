"""Finds the programs that a statement could mean: row sets first, then values, tests and pairs of tests."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from kgaug.statements.builder import ExhaustedError, Limits, StepBuilder
from kgaug.statements.clauses import Clause, aggregates, counts, lookups, quantifiers, superlatives
from kgaug.statements.comparisons import comparisons, differences, likenesses, ratios, trends
from kgaug.statements.linked import SUPERLATIVES, LinkedStatement, Slot
from kgaug.statements.programs import Step
from kgaug.statements.tokens import lexicon, phrases

_SIMPLE = (lookups, counts, superlatives, quantifiers, aggregates)
_MOST_PROGRAMS = 100
_SLACK = 4.0  # how much dearer than the cheapest a program may be
_CLEARLY = 1.0  # how much cheaper a program must be to be missed
_EACH_HALF = 3  # programs for each of two claims
_AND_COST = 0.6
_ONE_CLAIM = 3  # values, which an English statement seldom spreads over two claims


class SearchResult(NamedTuple):
    programs: list[Step]  # each ends in true or false, and the cheapest is first
    gap: str  # why the right one may be missing


def search(statement: LinkedStatement, limits: Limits) -> SearchResult:
    builder = StepBuilder(statement, limits)
    costed, gap = [], ""
    try:
        builder.select_rows()
        for program in _programs(builder):
            costed.append((builder.shortfall(program), program))
    except ExhaustedError:
        gap = "the search ran out of steps or time"
    costed.sort(key=lambda pair: pair[0])
    kept = [(cost, program) for cost, program in costed if program.size <= limits.operations][:_MOST_PROGRAMS]
    if costed and (not kept or kept[0][0] > costed[0][0] + _CLEARLY):
        gap = gap or f"it needs more than {limits.operations} operations"
    return SearchResult([program for cost, program in kept if cost <= kept[0][0] + _SLACK], gap)


def _programs(builder: StepBuilder) -> Iterator[Step]:
    statement = builder.statement
    whole = Clause(builder, 0, len(statement.tokens))
    if rising_or_falling := list(trends(whole)):
        yield from rising_or_falling
        return
    # A table of one row describes one thing, so there is nothing to rank or add up.
    simple = (lookups, counts) if statement.table.is_one_thing else _SIMPLE
    for family in (*simple, comparisons, likenesses, differences, ratios):
        yield from family(whole)
    for place in _joints(statement)[:2]:
        first, second = whole._replace(end=place), whole._replace(start=place)
        seconds = _likeliest(second)
        # `A won most, but lost twice` is about A in both halves.
        if subject := next(
            (slot for slot in statement.slots if slot.firm and slot.matches and slot.end <= place), None
        ):
            sharing = _likeliest(second._replace(shared=builder.bits[subject]))
            seconds += [program for program in sharing if program.used & builder.bits[subject]]
        for left, right in product(_likeliest(first), seconds):
            yield builder.step("and", left.value and right.value, left, right, cost=_AND_COST)


def _joints(statement: LinkedStatement) -> list[int]:
    """Return the places where one claim may end and another begin, the most central first."""
    commas = [n for n, token in enumerate(statement.tokens) if token.after_comma]
    contrasts = [start for start, _, meaning in phrases(statement.tokens, lexicon("grammar")) if meaning == "contrast"]
    firm = [slot for slot in statement.slots if slot.firm]
    cues = [cue for cue in statement.cued(*SUPERLATIVES, "only", "count", "than") if not cue.quoted]
    if statement.table.is_one_thing or not (len(firm) > _ONE_CLAIM or cues or contrasts or statement.unspaced):
        return []
    by_split: dict[int, int] = {}
    for place in contrasts or [*(cue.start for cue in statement.cued("and")), *commas]:
        before = sum(slot.end <= place for slot in firm)
        has_more = before < len(firm) or any(cue.start > place for cue in cues)
        if before and has_more and not _joins_values(firm, place):
            by_split.setdefault(before, place)
    return [by_split[before] for before in sorted(by_split, key=lambda n: abs(2 * n - len(firm)))]


def _joins_values(slots: list[Slot], place: int) -> bool:
    """Tell whether a place is inside a value, or between two of one column, as in `A and B`."""
    ending = {match.column for slot in slots if slot.end == place for match in slot.matches}
    starting = {match.column for slot in slots if place <= slot.start <= place + 1 for match in slot.matches}
    return any(slot.start < place < slot.end for slot in slots) or not ending.isdisjoint(starting)


def _likeliest(clause: Clause) -> list[Step]:
    programs = [program for family in (*_SIMPLE, comparisons) for program in family(clause) if program.used]
    return sorted(programs, key=clause.builder.shortfall)[:_EACH_HALF]
