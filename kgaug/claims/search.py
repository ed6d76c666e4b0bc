"""Finds the programs that a statement could mean: row sets first, then values, tests and pairs of tests."""

from collections.abc import Iterator
from itertools import chain, product
from typing import NamedTuple

from kgaug.claims.clauses import Clause, aggregates, counts, lookups, quantifiers, superlatives
from kgaug.claims.comparisons import comparisons, differences, likenesses, ratios
from kgaug.claims.programs import Step
from kgaug.claims.space import ExhaustedError, Limits, Space
from kgaug.claims.statement import Statement

_SIMPLE = (lookups, counts, superlatives, quantifiers, aggregates)
_MOST_PROGRAMS = 100
_SLACK = 4.0  # how much dearer than the cheapest a program may be
_CLEARLY = 1.0  # how much cheaper a program must be to be missed
_EACH_HALF = 4


class Found(NamedTuple):
    programs: list[Step]  # each ends in true or false, and the cheapest is first
    gap: str  # why the right one may be missing


def search(statement: Statement, limits: Limits) -> Found:
    space = Space(statement, limits)
    found, gap = [], ""
    try:
        space.explore()
        for program in _programs(space):
            found.append((space.shortfall(program), program))
    except ExhaustedError:
        gap = "the search ran out of steps or time"
    found.sort(key=lambda each: each[0])
    kept = [each for each in found if each[1].size <= limits.operations][:_MOST_PROGRAMS]
    if found and (not kept or kept[0][0] > found[0][0] + _CLEARLY):
        gap = gap or f"it needs more than {limits.operations} operations"
    return Found([program for cost, program in kept if cost <= kept[0][0] + _SLACK], gap)


def _programs(space: Space) -> Iterator[Step]:
    whole = Clause(space, 0, len(space.statement.tokens))
    if space.statement.sheet.size == 1:  # it describes one thing, so there is nothing to count or rank
        yield from chain(lookups(whole), comparisons(whole))
        return
    for family in (*_SIMPLE, comparisons, likenesses, differences, ratios):
        yield from family(whole)
    for place in _joints(space.statement)[:2]:
        for left, right in product(_likeliest(whole._replace(end=place)), _likeliest(whole._replace(start=place))):
            yield space.step("and", left.value and right.value, left, right, cost=0.6)


def _joints(statement: Statement) -> list[int]:
    """Return the places where one claim may end and another begin, the most central first."""
    commas = [n for n, token in enumerate(statement.tokens) if token.gap in (",", "，", ";", "；")]
    firm = [slot for slot in statement.slots if slot.weight > 1]
    by_split: dict[int, int] = {}
    for place in [*(cue.start for cue in statement.cued("and")), *commas]:
        before = sum(slot.end <= place for slot in firm)
        if 0 < before < len(firm) and not any(slot.start < place < slot.end for slot in firm):
            by_split.setdefault(before, place)
    enough = len(firm) > 3 or statement.cued("most", "least", "highest", "lowest", "only", "count", "first", "last")
    return [by_split[before] for before in sorted(by_split, key=lambda n: abs(2 * n - len(firm)))] if enough else []


def _likeliest(clause: Clause) -> list[Step]:
    found = [program for family in _SIMPLE for program in family(clause) if program.used]
    return sorted(found, key=clause.space.shortfall)[:_EACH_HALF]
