"""Rewrites a statement with one slot's value swapped for one that is easily confused with it."""

from collections.abc import Iterator
from itertools import zip_longest

from kgaug.statements.conditions import Condition
from kgaug.statements.linked import LinkedStatement, Slot
from kgaug.statements.programs import Step
from kgaug.statements.tokens import keys
from kgaug.statements.typed_tables import members
from kgaug.values import name_similarity, split_list, unquoted

_EACH_SLOT = 4


def swaps(statement: LinkedStatement, program: Step) -> Iterator[str]:
    """Yield rewritten statements, taking the slots in turn. Not all of them are false."""
    others: dict[Slot, list[str]] = {}
    for step in program.walk():
        if step.condition:
            others |= {slot: _neighbours(statement, slot, step.condition) for slot in step.condition.slots}
        elif step.slot and step.slot.number:
            others[step.slot] = _near_numbers(statement, step.slot)
    for turn in zip_longest(*(others[slot][:_EACH_SLOT] for slot in others)):
        for slot, value in zip(others, turn, strict=True):
            if value:
                start = statement.tokens[slot.start].start
                yield statement.text[:start] + value + statement.text[statement.tokens[slot.end - 1].end :]


def _neighbours(statement: LinkedStatement, slot: Slot, condition: Condition) -> list[str]:
    """Return the column's other values, the most alike first."""
    column = condition.column
    if column.source or column.kind == "order" or (slot.number and condition.sign != "="):
        return _near_numbers(statement, slot)
    texts = (column.cells[row].text for row in members(statement.table.body & ~condition.rows))
    if slot.number:
        numbers = (key for text in texts for key in keys(text)[:1] if key[0].isdigit())
        values = dict.fromkeys(numbers)
    else:
        values = dict.fromkeys(
            unquoted(item) for text in texts for item in ([text] if slot.numeral else split_list(text))
        )
    values.pop(slot.text, None)
    return sorted(values, key=lambda value: -name_similarity(value, slot.text))


def _near_numbers(statement: LinkedStatement, slot: Slot) -> list[str]:
    if not slot.number:
        return []
    amount, decimals = slot.number.amount, len(statement.tokens[slot.start].key.partition(".")[2])
    gap = 1 if slot.form == "year" else max(slot.number.step, round(abs(amount) / 10, decimals))
    near = (abs(amount) + times * gap for times in (1, -1, 3, -3))
    tail = statement.text[statement.tokens[slot.start].end : statement.tokens[slot.end - 1].end]
    return [f"{number:.{decimals}f}{tail}" for number in near if number > 0]
