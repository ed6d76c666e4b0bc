"""What the ranker knows of a program: how each of its steps fits the words, and which words it leaves unexplained.

A feature is a function that yields traits, and each trait has a learned weight. Programs share most of their steps, so
the traits come in numbered groups, and a program is a list of those numbers.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

from kgaug.statements.accounting import are_crossed, leftovers
from kgaug.statements.conditions import TESTS, Condition
from kgaug.statements.linked import ColumnMention, Cue, LinkedStatement, Slot
from kgaug.statements.programs import SCOPED, Step, miss, rows_but_for, spoilers
from kgaug.statements.tokens import listed
from kgaug.statements.typed_columns import TypedColumn
from kgaug.statements.typed_tables import TypedTable

Feature = Callable[..., Iterator[str]]
FEATURES: list[Feature] = []

UNSPACED = "unspaced: "  # such a statement shares what is learned from English, and has weights of its own on top

_SIZES = (0, 1, 2, 3, 5, 10, 30)  # the edges of the buckets that distances and numbers are put in
_NEAR = 4  # tokens from a value, within which a word may tell its column
_FEWEST_BITS, _MOST_BITS = -2.0, 8.0  # of surprise. Further ones tell no more
_NEAR_MISS = 0.15  # of the claimed number


class _Traced(NamedTuple):
    """What a step and its inputs explain."""

    groups: tuple[int, ...]
    columns: frozenset[TypedColumn]
    cues: frozenset[int]  # by where they start


class ProgramDescriber:
    def __init__(self, statement: LinkedStatement) -> None:
        self.statement = statement
        self.groups: list[tuple[Feature, list[str]]] = []
        self.marks, self.words = _outline(statement)
        self.kinds = sorted({f"{cue.kind}?" if cue.quoted else cue.kind for cue in statement.cues})
        self.bag = sorted({word for word in self.words if word[0] != "<"})
        self._numbers: dict[tuple[Any, ...], int] = {}
        self._traced, self._leftovers = cache(self._trace), cache(self._leftover_groups)

    def describe(self, program: Step) -> list[int]:
        traced, name = self._traced(program, "", None), shape_of(program)
        own = [self._group(shape, name), self._group(result, name, program.value, _closeness(program))]
        own.append(self._group(coincidence, name, program.value, round(surprise(program, self.statement.table))))
        for spoiler in spoilers(program):
            rivals, times = min(len(rows_but_for(spoiler, program)), 2), _bucket(miss(spoiler, program))
            own.append(self._group(failure, program.operation, spoiler, f"{rivals} {times}"))
        return [*own, *traced.groups, *self._leftovers(program.used, traced.columns, traced.cues)]

    def nothing(self) -> list[int]:
        """Describe the case that no program says what the statement means."""
        groups = [self._group(shape, "nothing"), self._group(part, f"unlinked {min(len(self.statement.unlinked), 5)}")]
        return groups + [self._group(unlinked_word, place) for place in self.statement.unlinked]

    def around(self, label: str, start: int, end: int) -> Iterator[str]:
        before, after = self.word(start - 1), self.word(end)
        yield f"{label} after {self.marks[start - 1]}"
        yield f"{label} before {self.marks[end]}"
        yield f"{label} after '{before}"
        yield f"{label} before '{after}"
        yield f"{label} after '{self.word(start - 2)} {before}"
        yield f"{label} before '{after} {self.word(end + 1)}"

    def naming(self, column: TypedColumn, start: int, end: int) -> str:
        """Say how well a column is named, how far from a span, and whether other values or names stand between."""
        statement = self.statement
        mention, distance = statement.naming(column, start, end)
        if not mention:
            rival = any(0 <= other.start - end <= 1 or 0 <= start - other.end <= 1 for other in statement.mentions)
            return f"unnamed {rival}"
        low, high = min(end, mention.end), max(start, mention.start)
        crossed = any(low <= slot.start < high for slot in statement.slots if slot.firm)
        passed = any(low <= other.start < high for other in statement.mentions if other.fit != "hint")
        rivals = [other for other in statement.mentions if other.start == mention.start]
        is_bested = any(self._fit(other) < self._fit(mention) for other in rivals)
        return f"{'rivalled' if is_bested else mention.fit} {_bucket(distance)} {crossed} {passed}"

    def share(self, rows: int) -> str:
        count, size = rows.bit_count(), self.statement.table.body.bit_count()
        if count < 2 or count >= size:
            return str(count) if count < 2 else "all"
        return "most" if count > size / 2 else "some"

    def word(self, place: int) -> str:
        return self.words[place] if 0 <= place < len(self.words) else "<edge>"

    def loose_words(self, slot: Slot) -> list[str]:
        """Return the words near a slot that are neither values nor grammar."""
        near = range(max(slot.start - _NEAR, 0), min(slot.end + _NEAR, len(self.words)))
        return [self.words[n] for n in near if self.words[n][0] != "<" and self.marks[n] != "<function>"]

    def phrase(self, cue: Cue) -> str:
        return " ".join(token.key for token in self.statement.tokens[cue.start : cue.end])

    def _fit(self, mention: ColumnMention) -> tuple[bool, int]:
        """Rank the columns that some words could name: by whole name, and then by how much else names them."""
        return mention.fit != "full", -len({other.start for other in self.statement.named[mention.column]})

    def _group(self, feature: Feature, *about: object) -> int:
        if (number := self._numbers.get((feature, *about))) is None:
            number = self._numbers[feature, *about] = len(self.groups)
            traits = list(feature(self, *about))
            if self.statement.unspaced:
                traits += [UNSPACED + trait for trait in traits]
            self.groups.append((feature, traits))
        return number

    def _trace(self, step: Step, role: str, anchor: Cue | Slot | None) -> _Traced:
        """`role` is the operation that takes the step's result, and `anchor` the words which that one rests on."""
        groups: list[int] = []
        columns, cues = set(), {step.cue.start} if step.cue else set()
        name = step.operation.split()[0]
        if test := step.condition:
            groups += self._group(condition, test), self._group(condition_role, test, role, anchor)
            columns.add(test.column.source or test.column)
            cues |= {test.cue.start} if test.cue else set()
            earlier = step.inputs[0].conditions()
            if any(other.column is test.column for other in earlier):
                groups.append(self._group(part, f"column twice {test.sign} {bool(step.value)}"))
                groups.append(self._group(part, f"column twice after {self.marks[test.slot.start - 1]}"))
            if any(are_crossed(self.statement, [other, test]) for other in earlier):
                groups.append(self._group(part, f"crossed {test.column.numeric}"))
            name = role
        elif step.inputs:
            own = step.inputs[0].cue if name == "is_not" else step.cue
            anchor = step.slot if step.slot and name in (*TESTS, "among") else own or anchor or step.inputs[0].cue
            groups += self._of_operation(step, name, role, anchor)
            columns |= {step.column.source or step.column} if step.column else set()
        for place, inner in enumerate(step.inputs):
            inner_role = f"{name} test" if place and name in SCOPED else name
            traced = self._traced(inner, inner_role, None if name == "and" else anchor)
            groups += traced.groups
            columns |= traced.columns
            cues |= traced.cues
        return _Traced(tuple(dict.fromkeys(groups)), frozenset(columns), frozenset(cues))

    def _of_operation(self, step: Step, name: str, role: str, anchor: Cue | Slot | None) -> Iterator[int]:
        first = step.inputs[0]
        if step.cue:
            about = step.column or (first.column if name in TESTS else None)
            yield self._group(cue, step.operation, step.cue, step.turned, about)
        if step.column and anchor:
            yield self._group(measured_column, name, step.column, anchor)
        if step.slot:
            yield self._group(number, name, first.operation, step.slot)
        if role == "and":
            yield self._group(part, f"{shape_of(step)} of {min(step.used.bit_count(), 3)}")
        if name == "and":
            yield self._group(part, f"shared {bool(first.used & step.inputs[1].used)}")
        if not first.inputs:
            yield self._group(part, f"unfiltered {name}")

    def _leftover_groups(self, used: int, columns: frozenset[TypedColumn], cues: frozenset[int]) -> list[int]:
        unused = leftovers(self.statement, used, columns, cues)
        groups = [self._group(unused_slot, slot) for slot in unused.slots]
        groups += [self._group(unused_mention, mention) for mention in unused.mentions]
        return groups + [self._group(unused_cue, idle) for idle in unused.cues]


def _feature(feature: Feature) -> Feature:
    FEATURES.append(feature)
    return feature


@_feature
def shape(describer: ProgramDescriber, name: str) -> Iterator[str]:
    """How the program's last operations go with the statement's words."""
    firm = min(sum(slot.firm for slot in describer.statement.slots), 5)
    yield from (name, f"{name}|slots {firm}", f"{name}|one row {describer.statement.table.is_one_thing}")
    yield from (f"{name}|cue {kind}" for kind in describer.kinds)
    yield from (f"{name}|'{word}" for word in describer.bag)
    yield f"{name}|opens {' '.join(describer.words[:2])}"


@_feature
def part(describer: ProgramDescriber, name: str) -> Iterator[str]:
    """How a trait of one of its parts goes with the cues."""
    yield f"part {name}"
    yield from (f"part {name}|cue {kind}" for kind in describer.kinds)


@_feature
def result(describer: ProgramDescriber, name: str, true: bool, closeness: str) -> Iterator[str]:
    """Its result, and how much of a coincidence that is."""
    yield from (f"{true}", f"{true}|{name}", f"{true}|{name}|{closeness}")


@_feature
def coincidence(describer: ProgramDescriber, name: str, true: bool, bits: int) -> Iterator[str]:
    """How unlikely its filters are to meet in one row by chance."""
    yield from (f"{true}|bits {bits}", f"{true}|{name}|bits {bits}")


@_feature
def failure(describer: ProgramDescriber, operation: str, test: Condition, nearness: str) -> Iterator[str]:
    """How likely a statement is to be false in the one condition that a look-up fails on."""
    slot = test.slot
    yield f"fails {operation} {test.sign} {test.how} {slot.form} {slot.also}"
    yield f"fails {test.how} {slot.form} {describer.naming(test.column, slot.start, slot.end)}"
    yield f"fails {test.how} {slot.fit} {test.column.kind} {slot.guessed}"
    yield f"fails {test.how} {slot.form} by {nearness}"
    if slot.form == "word":
        yield f"fails '{describer.statement.tokens[slot.start].key}"


@_feature
def condition(describer: ProgramDescriber, test: Condition) -> Iterator[str]:
    """How well a value suits the column that is filtered by it."""
    slot, last, column, sign = test.slot, test.slots[-1], test.column, test.sign
    naming, bound = describer.naming(column, slot.start, last.end), describer.statement.bound(slot)
    yield f"if {sign} {test.how} {slot.form} {slot.also}"
    yield f"if {test.how} {slot.form} {slot.fit} {column.kind}"
    yield f"if {test.how} {slot.form} guessed {slot.guessed} of {len({match.column for match in slot.matches}) > 1}"
    yield f"if {slot.form} {naming}"
    yield f"if {sign == '='} {test.how} {naming.split()[0]} {bool(slot.number)}"
    yield f"if {sign} bound {bound and bound.kind} {bound and _bucket(slot.start - bound.end)}"
    yield f"if {sign} {slot.form} {describer.share(test.rows)}"
    yield from describer.around(f"if {sign} {bool(slot.number)}", slot.start, last.end)
    if test.how == "absent":
        yield f"if absent like {any(column.is_like(match.column) for match in slot.matches)} {naming}"
    if test.parts:
        yield f"list {len(test.parts)} {_bucket(test.slots[1].start - slot.end)} {describer.marks[slot.end]}"
    if test.cue:
        yield from cue(describer, f"if {sign}", test.cue, test.turned, column)
    if slot.form == "word":
        yield f"if word '{describer.statement.tokens[slot.start].key} {column.kind == 'outcome'}"
    for key in column.keys[:2]:
        yield f"if '{key} {column.kind}"
        yield f"if '{key} {column.kind} before {describer.word(last.end)}"
        yield f"if '{key} {column.kind} after {describer.word(slot.start - 1)}"
    for subject in column.topics or ["".join(column.keys[:2])]:
        yield from (f"if {subject} with '{word}" for word in describer.loose_words(slot))


@_feature
def condition_role(describer: ProgramDescriber, test: Condition, role: str, anchor: Cue | Slot | None) -> Iterator[str]:
    """How well a filter suits the operation that takes its rows."""
    slot, slots = test.slot, describer.statement.slots
    yield f"in {role} {test.sign} {slot.form} {slot.also}"
    yield f"in {role} {describer.share(test.rows)}"
    yield f"in {role} {_bucket(slot.start - anchor.start) if anchor else ''} {bool(slot.number)}"
    yield f"in {role} first {slot is slots[0]} last {slot is slots[-1]}"
    if anchor:
        between = describer.words[min(slot.end, anchor.end) : max(slot.start, anchor.start)]
        has_copula = not listed("being").isdisjoint(between)
        yield f"in {role} {slot.start < anchor.start} across {has_copula} {'have' in between}"
        yield f"in {role} own column {describer.naming(test.column, anchor.start, anchor.end)}"
    yield from describer.around(f"in {role}", slot.start, test.slots[-1].end)


@_feature
def cue(
    describer: ProgramDescriber, operation: str, caller: Cue, turned: bool, column: TypedColumn | None
) -> Iterator[str]:
    """How well a cue calls for an operation, and which way it points in a column."""
    word = describer.phrase(caller)
    yield from (f"by {operation} {caller.kind} {caller.quoted}", f"by {operation} '{word}")
    yield from describer.around(f"by {operation} {caller.kind}", caller.start, caller.end)
    if column:
        yield from (f"turned {turned} {caller.kind} {column.kind}", f"turned {turned} '{word} {column.kind}")
        yield from (f"turned {turned} {caller.kind in ('later', 'earlier')} {topic}" for topic in column.topics)
        yield from (f"turned {turned} '{word} {key}" for key in (*column.topics, *column.keys[:2]))


@_feature
def measured_column(
    describer: ProgramDescriber, operation: str, column: TypedColumn, anchor: Cue | Slot
) -> Iterator[str]:
    """How well the words point to the column that is ranked, compared or added."""
    naming = describer.naming(column, anchor.start, anchor.end)
    kind = anchor.kind if isinstance(anchor, Cue) else "number"
    family = "extreme" if operation.startswith("arg") else operation
    yield from (f"of {family} {naming}", f"of {naming}", f"of {family} {kind} {column.kind} {naming.split()[0]}")
    quoted = any(match.column is column for slot in describer.statement.slots for match in slot.matches)
    yield f"of {family} {column.kind} holds a slot {quoted}"
    near = sorted({describer.word(n) for n in range(anchor.start - 2, anchor.end + 3)})
    for key in column.keys[:2] or ("",):
        yield f"of {family} '{key} {column.kind}"
        yield from (f"of '{key} {column.kind} near {word}" for word in near if word[0] != "<")
    if column.source or column.kind in ("score", "order"):
        yield from (f"of {column.kind} with '{word}" for word in describer.bag)


@_feature
def number(describer: ProgramDescriber, sign: str, measure: str, slot: Slot) -> Iterator[str]:
    """How well a number suits the count or the sum that it is compared with."""
    size, bound = slot.numeral.amount if slot.numeral else 0, describer.statement.bound(slot)
    yield f"is {measure} {sign} {bound and bound.kind} {bound and _bucket(slot.start - bound.end)}"
    yield f"is {measure} {slot.form} {slot.fit} {slot.also}"
    yield f"is {measure} {_bucket(size)} {size > describer.statement.table.size} {size % 1 > 0}"
    yield f"is {measure} opening {slot.start == 0}"
    yield from describer.around(f"is {measure}", slot.start, slot.end)


@_feature
def unused_slot(describer: ProgramDescriber, slot: Slot) -> Iterator[str]:
    """How badly a value that the program leaves out is missed."""
    table = describer.statement.table
    everywhere = any(match.rows == table.everything for match in slot.matches)
    yield f"idle {slot.form} {slot.fit} {slot.also}"
    yield f"idle {slot.form} guessed {slot.guessed} everywhere {everywhere} {_bucket(slot.end - slot.start)}"
    yield from describer.around(f"idle {slot.form}", slot.start, slot.end)
    if slot.number:
        yield f"idle row count {slot.number.amount == table.body.bit_count()} {slot.number.amount == 1}"
    if slot.end == slot.start + 1:
        yield f"idle '{describer.statement.tokens[slot.start].key}"


@_feature
def unused_mention(describer: ProgramDescriber, mention: ColumnMention) -> Iterator[str]:
    """How badly a named column that it does not read is missed."""
    yield f"idle column {mention.fit} {mention.column.kind} {mention.start in describer.statement.filler}"
    yield f"idle column '{describer.statement.tokens[mention.start].key}"
    yield from describer.around(f"idle column {mention.column.numeric}", mention.start, mention.end)


@_feature
def unused_cue(describer: ProgramDescriber, idle: Cue) -> Iterator[str]:
    """How badly a cue that it does not follow is missed."""
    yield from (f"idle cue {idle.kind} {idle.quoted}", f"idle cue '{describer.phrase(idle)} {idle.quoted}")
    yield from describer.around(f"idle cue {idle.kind}", idle.start, idle.end)


@_feature
def unlinked_word(describer: ProgramDescriber, place: int) -> Iterator[str]:
    """How strongly a word that links to nothing suggests that no program is right."""
    token = describer.statement.tokens[place]
    yield from (f"loose '{token.key}", f"loose {token.tag}")
    yield from describer.around(f"loose {token.tag}", place, place + 1)


def surprise(program: Step, table: TypedTable) -> float:
    """Return in bits how unlikely it is that independent filters would leave a row."""
    expected = float(table.size)
    for test in program.conditions():
        expected *= max(test.rows.bit_count(), 1) / table.size
    if program.operation == "is":
        expected /= table.size
    return min(max(-math.log2(expected), _FEWEST_BITS), _MOST_BITS)


def shape_of(program: Step) -> str:
    """Name a program by its last operations, such as `count bound`."""
    name, inputs = program.operation, program.inputs
    if name == "is":
        return "is extreme" if inputs[0].operation.startswith("arg") else "is commonest"
    if name not in TESTS:
        return name.split()[0]
    if len(inputs) == 1:
        return f"{inputs[0].operation} {'equal' if name == '=' else 'bound'}"
    measure = "values" if inputs[0].operation in ("years", "months") else inputs[0].operation
    return f"{measure if inputs[0].column is inputs[1].column else 'columns'} {'alike' if name in '=≠' else 'ordered'}"


def _closeness(program: Step) -> str:
    """Say how much of a coincidence a true result would be, or how narrowly a false one fails."""
    first, last = program.inputs[0], program.inputs[-1]
    if program.operation in ("exists", "none"):
        passing = [test.rows for test in first.conditions()]
        return f"{min(len(passing), 4)} {min(len(spoilers(program)), 2)} {0 in passing}"
    if program.operation in TESTS and program.slot and program.slot.numeral:
        claimed = program.slot.numeral.amount
        return f"{abs(first.value - claimed) <= max(2, _NEAR_MISS * abs(claimed))} {min(_bucket(first.value), 4)}"
    if program.operation in SCOPED:
        return f"{min(first.value.bit_count(), 3)} {min(last.value.bit_count(), 2)} {min(last.size, 2)}"
    if program.operation == "and":
        return str(first.value + last.value)
    return str(first is not last and first.value == last.value)


@cache
def _bucket(amount: float) -> int:
    size = sum(abs(amount) > edge for edge in _SIZES)
    return -size if amount < 0 else size


def _outline(statement: LinkedStatement) -> tuple[list[str], list[str]]:
    """Return the tokens with values masked: once as their sorts and the kinds of cues, and once as words."""
    words = [token.key for token in statement.tokens]
    marks = ["<function>" if token.tag == "function" else "<word>" for token in statement.tokens]
    for mention in statement.mentions:
        for n in range(mention.start, mention.end):
            marks[n] = f"<column {mention.column.numeric} {mention.fit == 'hint'}>"
    for slot in statement.slots:
        if slot.weight >= 1 or slot.end - slot.start > 1:
            for n in range(slot.start, slot.end):
                marks[n] = words[n] = f"<{slot.form}>"
    for kind, start, end, *_ in statement.cues:
        marks[start:end] = [f"<{kind}>"] * (end - start)
    return [*marks, "<edge>"], words
