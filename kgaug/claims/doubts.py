"""Why a statement may get no verdict, however sure the ranker is.

The ranker learns from statements that are all about their tables, so it cannot tell one that is about something else.
"""

from collections.abc import Collection, Iterator

from kgaug.claims.conditions import TEMPORAL, Condition
from kgaug.claims.features import Describer
from kgaug.claims.programs import Step
from kgaug.claims.statement import Slot, Statement

_OVER_A_COLUMN = ("argmax", "argmin", "max", "min", "sum", "average", "spread")


def doubts(statement: Statement, program: Step, ordinary: Collection[str]) -> Iterator[str]:
    """Yield each reason why a program may not settle a statement. `ordinary` words need not be in the table."""
    if missing := _missing(statement, program, ordinary):
        yield f"the table does not mention {', '.join(missing)}"
    if _is_trivial(statement, program):
        yield "the table has the value, but not what is said of it"
    # One false part refutes a statement, but all of it must hold for support.
    if program.value and (left := _left_out(statement, program)):
        yield f"the program does not account for {', '.join(left)}"
    if statement.sheet.size == 1:
        for each in program.conditions():
            if not each.rows and not statement.names(each.column):
                yield f"it does not say which field should hold {each.slots[0].worded}"
    if not program.value and any(map(_is_too_exact, program.conditions())):
        yield "the table gives the date less exactly"
    if not program.value and any(map(_is_rounded, program.conditions())):
        yield "its number may be a cell's, rounded"
    for step in program.walk():
        if step.column and len(step.column.units) > 1 and step.operation in _OVER_A_COLUMN:
            yield f"{step.column.name} mixes units that cannot be compared"


def _missing(statement: Statement, program: Step, ordinary: Collection[str]) -> list[str]:
    """Return the unlinked names, or else the unusual unlinked words if they may name what the program guesses at."""
    unusual = [n for n in sorted(statement.strays) if statement.key_at(n) not in ordinary]
    if not any(_is_a_guess(step, statement) for step in program.walk()):
        unusual = [n for n in unusual if n == 0 and statement.word_at(n).istitle()]  # a capital here may be a name's
    return statement.missing_names or [statement.word_at(n) for n in unusual]


def _is_a_guess(step: Step, statement: Statement) -> bool:
    conditions, size = step.conditions(), statement.sheet.size
    if step.operation in ("exists", "none"):
        if len(conditions) == 1 and size > 1 and not conditions[0].parts:
            return True  # nothing says which row is meant
        vague = [each for each in conditions if not _tells_its_column(each.slots[0])]
        if any(not each.rows and not statement.names(each.column, "full", "item", "part") for each in vague):
            return True
        return vague == conditions and not any(statement.names(each.column) for each in conditions)
    if step.operation == "count":  # of the one row that a name picks
        return any(each.sign == "=" and len(set(each.column.values)) == size for each in conditions)
    if not step.column or statement.names(step.column) or step.operation in ("commonest", "rarest"):
        return False
    timely = step.column.timely or step.column.kind == "order"  # `the latest` needs no column's name
    return not (timely and (not step.cue or step.cue.kind in TEMPORAL))


def _tells_its_column(slot: Slot) -> bool:
    return slot.form in ("date", "year", "compound") or bool(slot.number and slot.number.unit)


def _is_trivial(statement: Statement, program: Step) -> bool:
    """Tell whether a program only finds the page's subject, or one value somewhere in the table."""
    if program.operation not in ("exists", "none"):
        return False
    conditions = program.conditions()
    if alone := statement.sheet.size == 1:
        conditions = [each for each in conditions if _is_news(each, statement)]
    if len(conditions) != 1:
        return not conditions
    plain = conditions[0].sign in ("=", "in")
    says_more = bool(statement.strays or (alone and statement.mentions))
    return plain and says_more and not statement.names(conditions[0].column)


def _is_news(condition: Condition, statement: Statement) -> bool:
    """An infobox's subject says nothing, and nor does a word of a key that its value repeats."""
    slot = condition.slots[0]
    return not statement.is_subject(slot) and not (slot.also == "header" and condition.how == "part")


def _left_out(statement: Statement, program: Step) -> list[str]:
    """Return the values and denials that a program ignores."""
    slots, _, cues = Describer(statement).unexplained(program)
    values = [slot.text for slot in slots if slot.weight > 1 and not _is_the_size(slot, statement)]
    denied = any(step.operation in ("≠", "≤", "≥", "varied") for step in program.walk())
    return values + [statement.word_at(cue.start) for cue in cues if cue.kind == "not" and not (cue.quoted or denied)]


def _is_the_size(slot: Slot, statement: Statement) -> bool:
    """Tell the 5 of `3 of the 5 games`."""
    return slot.number is not None and slot.number.amount == statement.sheet.body.bit_count()


def _is_rounded(condition: Condition) -> bool:
    """Tell whether a whole number that no cell has is one that a cell rounds to, as 375 is for 374.83."""
    figure = condition.slots[0].number
    if not figure or condition.rows or condition.sign != "=" or condition.column.kind != "number":
        return False
    claimed, step = condition.column.worth(figure)
    gap = min(step / 2, abs(claimed) / 100)
    return any(abs(number - claimed) <= gap for number in condition.column.numbers if number is not None)


def _is_too_exact(condition: Condition) -> bool:
    """Tell whether a date falls within one that a cell gives only to the month or the year."""
    figure = condition.slots[0].figure
    if not figure or not figure.day:
        return False
    year, month, day = figure.day
    coarser = {(year, 0, 0), (year, month, 0)} - {(year, month, day)}
    return not coarser.isdisjoint(condition.column.days)
