"""Shows each stage of a check."""

from kgaug.claims.judging import Judgement
from kgaug.claims.programs import COUNTS, Step, trace, written
from kgaug.claims.statement import Slot, SlotType, Statement
from kgaug.claims.verdicts import Explanation, Link, Reading

_READINGS = 5


def explain(judgement: Judgement) -> Explanation:
    statement, program = judgement.statement, judgement.program
    types = slot_types(statement, program)
    named = list(statement.named)
    return Explanation(
        _words(statement),
        tuple(Link(slot.text, kind, _holders(slot)) for slot, kind in types.items()),
        statement.masked({slot: kind.upper() for slot, kind in types.items()}),
        statement.masked(dict.fromkeys(types, "ENT")),
        {
            "string values": [slot.text for slot in types if not slot.number],
            "number values": [slot.text for slot in types if slot.number],
            "string columns": [column.name for column in named if not column.numeric],
            "number columns": [column.name for column in named if column.numeric],
        },
        tuple(trace(program)) if program else (),
        tuple(Reading(written(each), each.value, round(share, 3)) for share, each in judgement.ranked[:_READINGS]),
    )


def slot_types(statement: Statement, program: Step | None) -> dict[Slot, SlotType]:
    """Type each slot by what the program does with it, or else by whether the table has it."""
    found = {slot: _guessed_type(slot, statement) for slot in statement.slots if slot.weight > 1}
    for step in program.walk() if program else ():
        if step.condition:
            found |= {slot: "seen" if slot.hits or not slot.number else "computed" for slot in step.condition.slots}
        elif step.slot and step.slot.number:
            counted = step.operation == "count_each" or step.inputs[0].operation in COUNTS
            found[step.slot] = "count" if counted else "computed"
    return {slot: found[slot] for slot in statement.slots if slot in found}


def _guessed_type(slot: Slot, statement: Statement) -> SlotType:
    if slot.hits or not slot.number:
        return "seen"
    amount = slot.number.amount
    return "count" if amount.is_integer() and 0 <= amount <= statement.sheet.size else "computed"


def _holders(slot: Slot) -> tuple[str, ...]:
    return tuple(dict.fromkeys(hit.column.name for hit in slot.hits))


def _words(statement: Statement) -> tuple[tuple[str, str], ...]:
    return tuple((statement.word_at(n), token.tag) for n, token in enumerate(statement.tokens) if not token.inner)
