"""Shows each stage of a check."""

from collections.abc import Iterator

from kgaug.statements.judging import Judgement
from kgaug.statements.linked import LinkedStatement, Slot
from kgaug.statements.programs import COUNTS, Step
from kgaug.statements.typed_tables import members
from kgaug.statements.verdicts import Alternative, Derivation, SlotLink, SlotType

_ALTERNATIVES = 5


def explain(judgement: Judgement) -> Derivation:
    statement, program = judgement.statement, judgement.program
    types = _slot_types(statement, program)
    starts = [n for n, token in enumerate(statement.tokens) if not token.inner]
    words = map(statement.words, starts, [*starts[1:], len(statement.tokens)])
    holders = {slot: tuple(dict.fromkeys(match.column.name for match in slot.matches)) for slot in types}
    return Derivation(
        tuple((word, statement.tokens[n].tag) for word, n in zip(words, starts, strict=True)),
        tuple(SlotLink(slot.text, kind, holders[slot]) for slot, kind in types.items()),
        _masked(statement, {slot: kind.upper() for slot, kind in types.items()}),
        _masked(statement, dict.fromkeys(types, "ENT")),
        {
            "string values": [slot.text for slot in types if not slot.number],
            "number values": [slot.text for slot in types if slot.number],
            "string columns": [column.name for column in statement.named if not column.numeric],
            "number columns": [column.name for column in statement.named if column.numeric],
        },
        tuple(_results(program)) if program else (),
        tuple(
            Alternative(str(other), other.value, round(share, 3)) for share, other in judgement.ranked[:_ALTERNATIVES]
        ),
    )


def _slot_types(statement: LinkedStatement, program: Step | None) -> dict[Slot, SlotType]:
    """Type each slot by what the program does with it, or else by whether the table has it."""
    steps = list(program.walk()) if program else []
    used = {slot for step in steps if step.condition for slot in step.condition.slots}
    measures = {step.slot: step.inputs[0].operation for step in steps if step.slot and step.slot.number}
    types: dict[Slot, SlotType] = {}
    for slot in statement.slots:
        if slot in measures:
            types[slot] = "count" if measures[slot] in (*COUNTS, "filter") else "computed"
        elif slot.firm or slot in used:
            types[slot] = "seen" if slot.matches or not slot.number else "computed"
    return types


def _masked(statement: LinkedStatement, types: dict[Slot, str]) -> str:
    text, tokens = statement.text, statement.tokens
    for slot in reversed(types):
        text = f"{text[: tokens[slot.start].start]}[{types[slot]}]{text[tokens[slot.end - 1].end :]}"
    return text


def _results(step: Step) -> Iterator[tuple[str, str]]:
    """Yield each step, innermost first, with its result."""
    for inner in step.inputs:
        yield from _results(inner)
    if step.operation in ("filter", "argmax", "argmin", "commonest", "rarest", "previous"):
        count = step.value.bit_count()
        yield str(step), "1 row" if count == 1 else f"{count:,} rows"
    elif isinstance(step.value, bool):
        yield str(step), str(step.value).lower()
    elif step.operation in ("hop", "values", "years", "months", "series") and step.column:
        yield str(step), ", ".join(dict.fromkeys(step.column.cells[row].text for row in members(step.inputs[0].value)))
    elif step.inputs:
        source = next((inner.column for inner in step.walk() if inner.column), None)
        scale = source.scale if source and step.operation not in (*COUNTS, "ratio") else 1
        yield str(step), f"{step.value / scale:,.10g}"
