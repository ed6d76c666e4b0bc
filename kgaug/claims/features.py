"""What the ranker knows of a program: how each of its steps fits the words, and which words it leaves unexplained.

Programs share most of their steps, so features come in numbered groups, and a program is a list of those numbers.
A feature that starts with `~` holds a word. The others mean the same in any language.
"""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import and_
from typing import Any, NamedTuple

from kgaug.claims.columns import Column
from kgaug.claims.conditions import TESTS, Condition, bound_of
from kgaug.claims.programs import Step
from kgaug.claims.statement import Cue, Mention, Slot, Statement

LEXICAL = "~"

_SIZES = (0, 1, 2, 3, 5, 10, 30)
_SECOND_ROLES = ("is", "is_not", "all", "only", "most", "half")


class Account(NamedTuple):
    """What a step and its inputs explain."""

    groups: tuple[int, ...]
    columns: frozenset[Column]
    cues: frozenset[int]  # by where they start


class Describer:
    def __init__(self, statement: Statement) -> None:
        self.statement = statement
        self.groups: list[list[str]] = []
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._marks, self._words = _outline(statement)
        self._kinds = sorted({f"{cue.kind}{'?' * cue.quoted}" for cue in statement.cues})
        self._bag = sorted({word for word in self._words if word[0] != "<"})
        self.account = cache(self._account)
        self._leftovers = cache(self._leftover_groups)

    def describe(self, program: Step) -> list[int]:
        account, shape = self.account(program, "", None), shape_of(program)
        return [
            self._group(self._shape, shape),
            self._group(self._result, shape, program.value, _closeness(program)),
            *account.groups,
            *self._leftovers(program.used, account.columns, account.cues),
        ]

    def nothing(self) -> list[int]:
        """Describe the case that no program says what the statement means."""
        return [self._group(self._shape, "nothing"), self._group(self._strays, "nothing")]

    def unexplained(self, program: Step) -> tuple[list[Slot], list[Mention], list[Cue]]:
        account = self.account(program, "", None)
        return self._unused(program.used, account.columns, account.cues)

    def _group(self, make: Callable[..., Iterator[str]], *about: object) -> int:
        key = (make.__name__, *about)
        if (number := self._numbers.get(key)) is None:
            number = self._numbers[key] = len(self.groups)
            self.groups.append(list(make(*about)))
        return number

    def _account(self, step: Step, role: str, anchor: Cue | Slot | None) -> Account:
        """`role` is the operation that takes the step's result, and `anchor` the words which that one rests on."""
        groups: list[int] = []
        columns, cues = set(), {step.cue.start} if step.cue else set()
        name = step.operation.split()[0]
        if condition := step.condition:
            groups += self._group(self._condition, condition), self._group(self._role, condition, role, anchor)
            columns.add(condition.column.source or condition.column)
            cues |= {condition.cue.start} if condition.cue else set()
            if any(each.column is condition.column for each in step.inputs[0].conditions()):
                groups.append(self._group(self._part, f"column twice {condition.sign} {bool(step.value)}"))
            name = role
        elif step.inputs:
            own = step.inputs[0].cue if name == "is_not" else step.cue
            anchor = step.slot if step.slot and name in TESTS else own or anchor or step.inputs[0].cue
            about = step.column or (step.inputs[0].column if name in TESTS else None)
            if step.cue:
                groups.append(self._group(self._trigger, step.operation, step.cue, step.turned, about))
            if step.column and anchor:
                groups.append(self._group(self._column, name, step.column, anchor))
                columns.add(step.column.source or step.column)
            if step.slot:
                groups.append(self._group(self._number, name, step.inputs[0].operation, step.slot))
            if role == "and":
                groups.append(self._group(self._part, shape_of(step)))
            if not step.inputs[0].condition and step.inputs[0].operation == "rows":
                groups.append(self._group(self._part, f"unfiltered {name}"))
        for place, each in enumerate(step.inputs):
            tested = place and name in _SECOND_ROLES
            inner = self.account(each, f"{name} test" if tested else name, None if name == "and" else anchor)
            groups += inner.groups
            columns |= inner.columns
            cues |= inner.cues
        return Account(tuple(dict.fromkeys(groups)), frozenset(columns), frozenset(cues))

    def _unused(
        self, used: int, columns: frozenset[Column], cues: frozenset[int]
    ) -> tuple[list[Slot], list[Mention], list[Cue]]:
        statement = self.statement
        spent = {slot.start for n, slot in enumerate(statement.slots) if used >> n & 1}
        spent |= {mention.start for mention in statement.mentions if mention.column in columns} | cues
        mentions = {each.start: each for each in sorted(statement.mentions, key=lambda each: each.fit, reverse=True)}
        return (
            [slot for n, slot in enumerate(statement.slots) if not used >> n & 1 and slot.start not in spent],
            [mention for start, mention in mentions.items() if start not in spent],
            [cue for cue in statement.cues if cue.start not in spent],
        )

    def _leftover_groups(self, used: int, columns: frozenset[Column], cues: frozenset[int]) -> list[int]:
        slots, mentions, idle = self._unused(used, columns, cues)
        return [
            *(self._group(self._idle_slot, slot) for slot in slots),
            *(self._group(self._idle_mention, mention) for mention in mentions),
            *(self._group(self._idle_cue, cue) for cue in idle),
        ]

    def _shape(self, shape: str) -> Iterator[str]:
        firm = min(sum(slot.weight > 1 for slot in self.statement.slots), 5)
        yield from (shape, f"{shape}|slots {firm}", f"{shape}|one row {self.statement.sheet.size == 1}")
        yield from (f"{shape}|cue {kind}" for kind in self._kinds)
        yield from (f"~{shape}|{word}" for word in self._bag)
        yield f"~{shape}|opens {' '.join(self._words[:2])}"

    def _part(self, shape: str) -> Iterator[str]:
        yield f"part {shape}"
        yield from (f"part {shape}|cue {kind}" for kind in self._kinds)

    def _strays(self, label: str) -> Iterator[str]:
        yield f"{label}|strays {min(len(self.statement.strays), 5)}"

    def _result(self, shape: str, true: bool, closeness: str) -> Iterator[str]:
        yield from (f"{true}", f"{true}|{shape}", f"{true}|{shape}|{closeness}")

    def _condition(self, condition: Condition) -> Iterator[str]:
        slot, column, sign = condition.slots[0], condition.column, condition.sign
        last = condition.slots[-1]
        naming = self._naming(column, slot.start, last.end)
        bound = bound_of(self.statement, slot) if slot.figure else None
        yield f"if {sign} {condition.how} {slot.form} {slot.also}"
        yield f"if {condition.how} {slot.form} {slot.fit} {column.kind}"
        yield f"if {condition.how} {slot.form} guessed {slot.guessed} of {len({hit.column for hit in slot.hits}) > 1}"
        yield f"if {slot.form} {naming}"
        yield f"if {sign == '='} {condition.how} {naming.split()[0]} {bool(slot.number)}"
        yield f"if {sign} bound {bound and bound.kind} {bound and _bucket(slot.start - bound.end)}"
        yield f"if {sign} {slot.form} {self._share(condition.rows)}"
        yield from self._around(f"if {sign} {bool(slot.number)}", slot.start, last.end)
        if condition.parts:
            yield f"list {len(condition.parts)} {_bucket(condition.slots[1].start - slot.end)} {self._marks[slot.end]}"
        if condition.cue:
            yield from self._trigger(f"if {sign}", condition.cue, condition.turned, column)
        if slot.form == "word":
            yield f"~if word {self.statement.tokens[slot.start].key} {column.kind == 'outcome'}"
        if slot.figure or column.source:
            for key in column.keys[:2]:
                yield f"~if {key} {column.kind}"
                yield f"~if {key} {column.kind} before {self._word(last.end)}"
                yield f"~if {key} {column.kind} after {self._word(slot.start - 1)}"

    def _role(self, condition: Condition, role: str, anchor: Cue | Slot | None) -> Iterator[str]:
        slot = condition.slots[0]
        side = _bucket(slot.start - anchor.start) if anchor else ""
        yield f"in {role} {condition.sign} {slot.form} {slot.also}"
        yield f"in {role} {self._share(condition.rows)}"
        yield f"in {role} {side} {bool(slot.number)}"
        yield f"in {role} first {slot is self.statement.slots[0]} last {slot is self.statement.slots[-1]}"
        if anchor:
            between = self._words[min(slot.end, anchor.end) : max(slot.start, anchor.start)]
            yield f"~in {role} {slot.start < anchor.start} across {'be' in between} {'have' in between}"
            yield f"in {role} own column {self._naming(condition.column, anchor.start, anchor.end)}"
        yield from self._around(f"in {role}", slot.start, condition.slots[-1].end)

    def _trigger(self, operation: str, cue: Cue, turned: bool, column: Column | None) -> Iterator[str]:
        word = self._phrase(cue)
        yield from (f"by {operation} {cue.kind} {cue.quoted}", f"~by {operation} {word}")
        yield from self._around(f"by {operation} {cue.kind}", cue.start, cue.end)
        if column:
            yield f"turned {turned} {cue.kind} {column.kind}"
            yield f"~turned {turned} {word} {column.kind}"
            for topic in column.topics:
                yield f"turned {turned} {cue.kind in ('later', 'earlier')} {topic}"
                yield f"~turned {turned} {word} {topic}"
            yield from (f"~turned {turned} {word} {key}" for key in column.keys[:2])

    def _column(self, operation: str, column: Column, anchor: Cue | Slot) -> Iterator[str]:
        naming = self._naming(column, anchor.start, anchor.end)
        kind = anchor.kind if isinstance(anchor, Cue) else "number"
        family = "extreme" if operation.startswith("arg") else operation
        yield from (f"of {family} {naming}", f"of {naming}", f"of {family} {kind} {column.kind} {naming.split()[0]}")
        quoted = any(hit.column is column for slot in self.statement.slots for hit in slot.hits)
        yield f"of {family} {column.kind} holds a slot {quoted}"
        near = {self._word(n) for n in range(anchor.start - 2, anchor.end + 3)}
        for key in column.keys[:2] or ("",):
            yield f"~of {family} {key} {column.kind}"
            yield from (f"~of {key} {column.kind} near {word}" for word in sorted(near) if word[0] != "<")
        if column.source or column.kind in ("score", "order"):
            yield from (f"~of {column.kind} with {word}" for word in self._bag)

    def _number(self, sign: str, measure: str, slot: Slot) -> Iterator[str]:
        size = slot.figure.amount if slot.figure else 0
        bound = bound_of(self.statement, slot)
        yield f"is {measure} {sign} {bound and bound.kind} {bound and _bucket(slot.start - bound.end)}"
        yield f"is {measure} {slot.form} {slot.fit} {slot.also}"
        yield f"is {measure} {_bucket(size)} {size > self.statement.sheet.size} {size % 1 > 0}"
        yield f"is {measure} opening {slot.start == 0}"
        yield from self._around(f"is {measure}", slot.start, slot.end)

    def _idle_slot(self, slot: Slot) -> Iterator[str]:
        everywhere = any(hit.rows == self.statement.sheet.everything for hit in slot.hits)
        yield f"idle {slot.form} {slot.fit} {slot.also}"
        yield f"idle {slot.form} guessed {slot.guessed} everywhere {everywhere} {_bucket(slot.end - slot.start)}"
        yield from self._around(f"idle {slot.form}", slot.start, slot.end)
        if slot.number:
            amount = slot.number.amount
            yield f"idle row count {amount == self.statement.sheet.body.bit_count()} {amount == 1}"
        if slot.end == slot.start + 1:
            yield f"~idle {self.statement.tokens[slot.start].key}"

    def _idle_mention(self, mention: Mention) -> Iterator[str]:
        yield f"idle column {mention.fit} {mention.column.kind}"
        yield f"~idle column {self.statement.tokens[mention.start].key}"
        yield from self._around(f"idle column {mention.column.numeric}", mention.start, mention.end)

    def _idle_cue(self, cue: Cue) -> Iterator[str]:
        yield from (f"idle cue {cue.kind} {cue.quoted}", f"~idle cue {self._phrase(cue)} {cue.quoted}")
        yield from self._around(f"idle cue {cue.kind}", cue.start, cue.end)

    def _around(self, label: str, start: int, end: int) -> Iterator[str]:
        before, after = self._word(start - 1), self._word(end)
        yield f"{label} after {self._marks[start - 1] if start else '<edge>'}"
        yield f"{label} before {self._marks[end]}"
        yield from (f"~{label} after {before}", f"~{label} before {after}")
        yield f"~{label} after {self._word(start - 2)} {before}"
        yield f"~{label} before {after} {self._word(end + 1)}"

    def _naming(self, column: Column, start: int, end: int) -> str:
        """Say how well a column is named, how far from a span, and whether other values or names stand between."""
        statement = self.statement
        mention, distance = statement.naming(column, start, end)
        if not mention:
            rival = any(0 <= each.start - end <= 1 or 0 <= start - each.end <= 1 for each in statement.mentions)
            return f"unnamed {rival}"
        low, high = min(end, mention.end), max(start, mention.start)
        crossed = any(low <= each.start < high for each in statement.slots if each.weight > 1)
        passed = any(low <= each.start < high for each in statement.mentions if each.fit != "hint")
        bested = any(each.start == mention.start and each.fit < mention.fit for each in statement.mentions)
        return f"{'rivalled' if bested else mention.fit} {_bucket(distance)} {crossed} {passed}"

    def _share(self, rows: int) -> str:
        count, size = rows.bit_count(), self.statement.sheet.body.bit_count()
        return str(count) if count < 2 else "all" if count >= size else "most" if count * 2 > size else "some"

    def _word(self, place: int) -> str:
        return self._words[place] if 0 <= place < len(self._words) else "<edge>"

    def _phrase(self, cue: Cue) -> str:
        return " ".join(token.key for token in self.statement.tokens[cue.start : cue.end])


def shape_of(program: Step) -> str:
    """Name a program by its last operations, such as `count bound`."""
    name, inputs = program.operation, program.inputs
    if name == "is":
        return "is extreme" if inputs[0].operation.startswith("arg") else "is commonest"
    if name not in TESTS:
        return name.split()[0]
    if len(inputs) == 1:
        return f"{inputs[0].operation} {'equal' if name == '=' else 'bound'}"
    across = inputs[0].column is not inputs[1].column
    measure = "values" if inputs[0].operation in ("years", "months") else inputs[0].operation
    return f"{'columns' if across else measure} {'alike' if name in '=≠' else 'ordered'}"


def _closeness(program: Step) -> str:
    """Say how much of a coincidence a true result would be, or how narrowly a false one fails."""
    first = program.inputs[0]
    if program.operation in ("exists", "none"):
        found = [each.rows for each in first.conditions()]
        others = (found[:n] + found[n + 1 :] for n in range(len(found)))
        spoilers = 0 if first.value else sum(bool(reduce(and_, each, -1)) for each in others)
        return f"{min(len(found), 4)} {min(spoilers, 2)} {0 in found}"
    if program.operation in TESTS and program.slot and program.slot.figure:
        claimed = program.slot.figure.amount
        near = abs(first.value - claimed) <= max(2, 0.15 * abs(claimed))
        return f"{near} {min(_bucket(first.value), 4)}"
    if program.operation in ("is", "is_not", "all", "only", "most"):
        test = program.inputs[1]
        return f"{min(first.value.bit_count(), 3)} {min(test.value.bit_count(), 2)} {min(test.size, 2)}"
    if program.operation == "and":
        return str(first.value + program.inputs[1].value)
    return str(len(program.inputs) == 2 and first.value == program.inputs[1].value)


@cache
def _bucket(number: float) -> int:
    size = sum(abs(number) > each for each in _SIZES)
    return -size if number < 0 else size


def _outline(statement: Statement) -> tuple[list[str], list[str]]:
    """Return the tokens with values and column names masked: once with trigger words' kinds, and once as words."""
    words = [token.key for token in statement.tokens]
    marks = ["<function>" if token.tag == "function" else "<word>" for token in statement.tokens]
    for mention in statement.mentions:
        size = mention.end - mention.start
        marks[mention.start : mention.end] = [f"<column {mention.column.numeric} {mention.fit == 'hint'}>"] * size
    for slot in statement.slots:
        size = slot.end - slot.start
        if slot.weight > 0.6 or size > 1:
            marks[slot.start : slot.end] = words[slot.start : slot.end] = [f"<{slot.form}>"] * size
    for cue in statement.cues:
        marks[cue.start : cue.end] = [f"<{cue.kind}>"] * (cue.end - cue.start)
    return [*marks, "<edge>"], words
