"""What speaks against a verdict. An objection rules one out, however sure the models are. A risk is weighed by them."""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from operator import and_

from kgaug import words
from kgaug.statements.accounting import (
    Account,
    crossed_values,
    unknown_attribute,
    unknown_words,
    unread_columns,
    unused_cues,
    unused_values,
)
from kgaug.statements.conditions import ROUGHLY, Condition
from kgaug.statements.linked import TEMPORAL, LinkedStatement, Slot
from kgaug.statements.numerals import NumberSpan
from kgaug.statements.programs import COUNTS, Step, numbers_in, rows_but_for, spoilers
from kgaug.statements.tokens import keys, lexicon, listed
from kgaug.statements.typed_columns import TypedColumn
from kgaug.values import is_placeholder, simplified
from kgaug.words import is_unspaced, unspaced_letters

Objection = Callable[[Account], Iterator[str]]  # yields its reasons, in words for the user

_OVER_A_COLUMN = ("argmax", "argmin", "sum", "average", "spread", "series")
_MODEL_LETTERS = re.compile(r"(?<![A-Za-z])[A-Z]{1,2}-?$")  # before the 9 of X9
_PLACES = ("country", "province")  # sorts of names. Any other place may lie in or around one of these
_USUAL = 0.25  # the share of rows from which a value is usual in its column
_OTHER_SCALE = 20  # times as large or small as any cell, a number is probably in another unit
_CLEARLY_NOT_ABOUT = 2.5 * ROUGHLY
_ROUNDING = 0.01  # the share by which a rounded number may be off


def guessed_measure(account: Account) -> Iterator[str]:
    """The program ranks, compares or adds a column that the statement does not name."""
    statement, table = account.statement, account.statement.table
    is_of_time = any(cue.kind in TEMPORAL for cue in account.cues)
    is_of_merit = any(statement.words(cue.start, cue.end) in listed("merit") for cue in account.cues)
    measures = [column for column in table.columns if column.numeric and not column.timely and column is not table.key]
    for step, column in account.measured.items():
        if column.kind == "order":
            times = numbers_in(table.timeline, table.body)
            is_clear = is_of_time and times == sorted(times) and (table.timeline.timely or not statement.says("dating"))
        elif column.timely:
            is_clear = is_of_time or statement.names(column)
        else:
            is_serial = statement.unspaced and list(column.numbers) == list(table.order.numbers)
            is_the_only = measures == [column] and not (is_of_merit or is_of_time or is_serial)
            is_clear = statement.names(column) or is_the_only
        if not is_clear and (is_of_merit or step.operation not in ("commonest", "rarest", "years", "months")):
            yield "it does not say what is measured"
    for step in account.steps:
        if statement.unspaced and _shares_its_columns(statement, step):
            yield "it is not clear which value belongs to which column"


def guessed_row(account: Account) -> Iterator[str]:
    """A look-up does not tell which row it is about, or the table may have its value in other words."""
    statement, table = account.statement, account.statement.table
    for lookup in account.lookups:
        conditions = lookup.conditions()
        lacks_the_time = any(test.column.timely and test.sign == "=" and not test.rows for test in conditions)
        if not table.is_one_thing and all(test.slot.form == "unseen" for test in conditions):
            yield "it does not say which row is meant"
        if statement.unspaced and _is_said_of_every_row(statement, conditions):
            yield "it does not say which row is meant"
        if not table.is_one_thing and lacks_the_time and all(test.slot.numeral for test in conditions):
            yield "the table has no row for that time"
    for condition in account.conditions:
        before = statement.text[: statement.tokens[condition.slot.start].start]
        if statement.unspaced and condition.slot.number and condition.how != "part" and _MODEL_LETTERS.search(before):
            yield f"{condition.slot.text} may be part of a name"
        # An actor who once played herself is not claimed to do so in every film.
        is_rare = condition.rows.bit_count() < _USUAL * table.size
        if statement.unspaced and condition.slot.text == table.subject and is_rare and not account.program.value:
            yield f"all rows are about {table.subject}"
        if statement.unspaced and condition.slot.form == "unseen" and _may_be_there(condition.slot, condition.column):
            yield f"the table may have {condition.slot.text} in other words"


def several_rows(account: Account) -> Iterator[str]:
    """A comparison reads the first of several rows, and another would give another result."""
    for step in account.steps:
        hops = [inner for inner in step.inputs if inner.operation == "hop"]
        sides = sorted(sorted(numbers_in(account.measured[hop], hop.inputs[0].value)) for hop in hops)
        are_apart = step.operation in "<>≤≥" and len(sides) == 2 and sides[0][-1] < sides[1][0]
        if not are_apart and any(side[0] != side[-1] for side in sides):
            yield "several rows fit it"
    if account.fits_several_rows and any(slot.form == "zero" for slot in account.slots):
        yield "several rows fit it"


def open_list(account: Account) -> Iterator[str]:
    """A cell says that it lists only some of its values, or a row that it is not so."""
    table, text = account.statement.table, simplified(account.statement.text)
    if not account.program.value or not account.operations.isdisjoint((*COUNTS, "none")):
        lacking = [test.column for test in account.conditions if test.how == "absent" or test.sign == "≠"]
        for column in lacking + [column for step, column in account.measured.items() if step.operation in COUNTS]:
            if any(words.has("and_so_on", cell.text.rstrip("。")) for cell in column.cells):
                yield f"{column.name or 'the table'} lists only some"
    is_of_the_pair = table.results or all(column is table.key or column.timely for column in account.columns)
    if table.is_one_thing or not is_of_the_pair or words.has("not_so", text) or words.has("nomination", text):
        return
    for step in account.steps:
        rows = step.inputs[0].value if step.operation in ("exists", "count") else 0
        if rows & table.denied and (not rows & ~table.denied or (step.operation == "count" and table.results)):
            yield "a row has a note that it is not so, or no longer"


def inexact(account: Account) -> Iterator[str]:
    """The table and the statement differ in how exact they are."""
    is_borne_out = account.program.value and account.program.operation != "none"
    for condition in account.conditions:
        slot, numeral, column = condition.slot, condition.slot.numeral, condition.column
        if not numeral or (condition.sign == "=" and (is_borne_out or condition.rows)):
            continue
        if numeral.time and numeral.form == "compound":
            yield f"{slot.text} may have the day or the month first"
        elif numeral.time and column.timely and column.kind != "term":
            within_a_year = [time for time in column.times if time and time.first[0] == time.last[0]]
            if any(time != numeral.time and time.holds(numeral.time) for time in within_a_year):
                yield "the table gives the date less exactly"
        elif slot.number and numeral.amount and not condition.rows and column.numeric:
            yield from _near_misses(condition, numeral)
        if account.statement.unspaced and numeral.unit and _lacks_the_unit(account.statement, condition):
            yield "its number may be in another unit, or of something else"


def undated_change(account: Account) -> Iterator[str]:
    """The statement dates a joining or a leaving, and the table has a row for each season or year of the stay."""
    times = [test for test in account.conditions if test.column.timely and test.column.kind != "term"]
    if not (times and account.program.value and account.statement.says("joining")):
        return
    stay = reduce(and_, (test.rows for test in account.conditions if test not in times), account.statement.table.body)
    if "season" in times[0].column.topics or stay.bit_count() > 1:
        yield "the table says that it was so then, but not that it began or ended then"


def scaled_quantity(account: Account) -> Iterator[str]:
    """The statement gives a figure for some amount, such as two tickets or half a pound, and the table for another."""
    statement = account.statement
    figures = [test for test in account.conditions if test.slot.number and not test.column.timely]
    own = [slot for slot in statement.slots if slot.form == "number" and not slot.also]
    is_per_amount = any(words.has("per", test.column.name) for test in figures)
    is_scaled = len(own) > 1 and (is_per_amount or (statement.unspaced and _opens_with_a_weight(own[0])))
    if portion := words.pattern("portion").search(simplified(statement.text)):
        is_tested = any(simplified(slot.text) in portion[0] for slot in account.slots if slot.number)
        is_scaled |= not is_tested and not statement.table.holders(keys(portion[0]))
    if figures and is_scaled:
        yield "the table's figures may be for another amount"


def unreadable(account: Account) -> Iterator[str]:
    """A column has unlike units, several numbers in a cell, ambiguous dates, or nothing in the row that is meant."""
    for step, column in account.measured.items():
        if len(column.units) > 1 and step.operation in _OVER_A_COLUMN:
            yield f"{column.name} mixes units that cannot be compared"
    tested = [test for test in account.conditions if test.slot.numeral and test.how in ("value", "absent")]
    is_to_the_day = any(test.slot.form == "date" for test in tested)
    for column in [*(test.column for test in tested), *account.measured.values()]:
        if column.timely and (is_to_the_day or column in account.measured.values()) and column.has_ambiguous_dates:
            yield f"the dates of {column.name} may have the day or the month first"
        elif column.kind == "mixed" and column.has_several_numbers:
            yield f"{column.name} has several figures in a cell"
    for test in account.conditions:
        if account.statement.unspaced and _picks_a_figure(account, test) and test.column.has_several_numbers:
            yield f"{test.column.name} has several figures in a cell"
    for lookup in account.lookups:
        failed = spoilers(lookup)
        if failed and all(_is_blank(spoiler, lookup) for spoiler in failed):
            yield f"the table gives no {failed[0].column.name or 'value'} for it"


def says_too_little(account: Account) -> Iterator[str]:
    """A look-up finds only the subject, only some words of a cell, or only that the table has a value."""
    statement, table = account.statement, account.statement.table
    for lookup in account.lookups:
        conditions = [test for test in lookup.conditions() if test.how != "part" or not test.slot.also]
        firm = [test for test in conditions if test.how != "part" or statement.names(test.column)]
        if table.is_one_thing and not firm:
            yield "the table has the words, but not what is said of them"
        elif table.is_one_thing and _relates_two_values(statement, conditions):
            yield "the table relates its values to its subject, and not to one another"
        elif not table.is_one_thing and len(conditions) <= 1 and not any(statement.names(t.column) for t in firm):
            yield "the table has the value, but not what is said of it"


OBJECTIONS: list[Objection] = [unused_values, unused_cues, crossed_values, guessed_measure, guessed_row]
OBJECTIONS += [unknown_attribute, several_rows, open_list, inexact, undated_change, scaled_quantity, unreadable]
RISKS: list[Objection] = [unknown_words, unread_columns, says_too_little]


def _shares_its_columns(statement: LinkedStatement, step: Step) -> bool:
    """Tell 甲的面积和人口都比乙多 from 甲的胜场比乙的负场多: it names both columns before its second side."""
    columns = [inner.column for inner in step.inputs if inner.column]
    if len(set(columns)) < 2 or step.inputs[0].inputs == step.inputs[1].inputs:
        return False
    second = max((test.slot.start for test in step.conditions()), default=0)
    return all(mention.start < second for column in columns for mention in statement.named.get(column, ()))


def _is_said_of_every_row(statement: LinkedStatement, conditions: list[Condition]) -> bool:
    """Tell a look-up that has nothing but a figure, which some rows bear out and others do not."""
    if len(conditions) != 1 or statement.says("ever"):
        return False
    test = conditions[0]
    is_a_figure = test.slot.form in ("number", "name") and test.slot.numeral is not None and test.column.numeric
    return is_a_figure and not test.column.timely and test.rows not in (0, statement.table.body)


def _opens_with_a_weight(slot: Slot) -> bool:
    """Tell the 200克 of 200克猪肉含脂肪34克, which no cell has."""
    return slot.start <= 1 and not slot.matches and slot.numeral is not None and slot.numeral.unit == "kg"


def _picks_a_figure(account: Account, test: Condition) -> bool:
    """Tell whether it matters which of a cell's figures is meant: the width in 长/宽/高, or the year of one actor."""
    if not test.slot.number or test.how == "full":
        return False
    is_paired = any(other.column is test.column and not other.slot.numeral for other in account.conditions)
    is_quoted = test.slot.form == "number" and test.how in ("item", "part") and test.column.numeric
    return is_quoted or (is_paired and account.statement.table.is_one_thing)


def _lacks_the_unit(statement: LinkedStatement, test: Condition) -> bool:
    """Tell a column without a unit that a quantity is only guessed to be of, or that holds such as 46:15."""
    column = test.column
    if column.units or column.timely:
        return False
    if column.kind == "length":
        return not test.slot.text.endswith(tuple(listed("year")))
    is_hinted = all(mention.fit == "hint" for mention in statement.named.get(column, ()))
    return column.kind != "number" or (is_hinted and not test.rows)


def _relates_two_values(statement: LinkedStatement, conditions: list[Condition]) -> bool:
    """Tell a statement about a box that opens with one of its values, where the subject would stand."""
    first = min(conditions, key=lambda test: test.slot.start)
    opens = all(token.tag == "function" for token in statement.tokens[: first.slot.start])
    return opens and first.slot.also != "caption" and any(test.column is not first.column for test in conditions)


def _may_be_there(slot: Slot, column: TypedColumn) -> bool:
    """Tell whether words that no cell has may describe a number, translate or respell a cell, or lie around it."""
    letters = set(unspaced_letters(simplified(slot.text))) - listed("sort_endings")
    texts = [simplified(cell.text) for cell in column.cells]
    is_translated = bool(letters) != any(map(is_unspaced, texts))
    is_another_place = not column.sorts.isdisjoint(_PLACES) and keys(slot.text) not in lexicon("sorts")
    is_unlike = column.numeric or is_translated or is_another_place
    return is_unlike or any(len(letters.intersection(text)) > len(letters) / 2 for text in texts)


def _is_blank(spoiler: Condition, lookup: Step) -> bool:
    """Tell whether a condition's column gives no value in the rows that the other conditions select."""
    texts = (spoiler.column.cells[row].text for row in rows_but_for(spoiler, lookup))
    return spoiler.column.kind != "flag" and all(map(is_placeholder, texts))


def _near_misses(condition: Condition, numeral: NumberSpan) -> Iterator[str]:
    """Object to a number that no cell has, but that may be a cell's rounded, or in another unit."""
    column = condition.column
    numbers = [number for number in column.numbers if number is not None]
    claimed, step = column.worth(numeral)
    size = abs(claimed)
    tolerance = step / 2 if step > column.scale else min(step / 2, _ROUNDING * size)
    if condition.sign == "≈":
        tolerance = _CLEARLY_NOT_ABOUT * size
    if condition.sign in ("=", "≈") and any(abs(number - claimed) <= tolerance for number in numbers):
        yield "its number may be a cell's, rounded"
    is_far = any(numbers) and not any(size / _OTHER_SCALE <= abs(number) <= size * _OTHER_SCALE for number in numbers)
    if is_far and (bool(numeral.unit) != bool(column.units) or len(column.cells) == 1):
        yield "its number may be in another unit, or of something else"
