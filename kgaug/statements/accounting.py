"""What a program leaves out of its statement. Each function of an `Account` yields it, in words for the user."""

from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import combinations, pairwise
from typing import NamedTuple

from kgaug import words
from kgaug.statements.conditions import Condition
from kgaug.statements.linked import SIGNS, SUPERLATIVES, ColumnMention, Cue, LinkedStatement, Slot
from kgaug.statements.programs import LOOKUPS, Step, miss, spoilers
from kgaug.statements.tokens import lexicon, listed, phrases, word_at
from kgaug.statements.typed_columns import TypedColumn

_WEIGHTY_CUES = (*SIGNS, *SUPERLATIVES, "not", "except", "at_least", "at_most", "excess", "majority", "half", "same")
_WEIGHTY_CUES += ("different", "average", "difference", "times", "streak", "trend", "previous", "unverifiable")
_FIRM_PARTS = 4  # tested values and named columns, beside which an unknown English word does not change the claim
_CLEAR_MISS = 1.2  # times as large or small, which no rounding explains
_COMMA_DISTANCE = 3  # tokens that a comma counts as


class Leftovers(NamedTuple):
    slots: list[Slot]
    mentions: list[ColumnMention]
    cues: list[Cue]


def leftovers(
    statement: LinkedStatement, used: int, columns: Collection[TypedColumn], cues: Collection[int]
) -> Leftovers:
    """Return what is left over by a program that takes some slots, reads some columns and follows some cues."""
    taken: list[Slot | ColumnMention] = [slot for n, slot in enumerate(statement.slots) if used >> n & 1]
    taken += [mention for mention in statement.mentions if mention.column in columns]
    spent = {n for part in taken for n in range(part.start, part.end)}.union(cues)
    worst_first = sorted(statement.mentions, key=lambda mention: mention.fit, reverse=True)
    best_at = {mention.start: mention for mention in worst_first}
    return Leftovers(
        [slot for slot in statement.slots if slot.start not in spent],
        [mention for start, mention in best_at.items() if start not in spent],
        [cue for cue in statement.cues if cue.start not in spent],
    )


class Account:
    """One program, as the reading of a statement. The table need not have the `ordinary` words."""

    def __init__(self, statement: LinkedStatement, program: Step, ordinary: Collection[str]) -> None:
        self.statement, self.program, self.ordinary = statement, program, ordinary
        self.steps, self.conditions = list(program.walk()), program.conditions()
        self.operations = {step.operation for step in self.steps}
        self.lookups = [step for step in self.steps if step.operation in LOOKUPS]
        self.slots = [slot for n, slot in enumerate(statement.slots) if program.used >> n & 1]
        self.measured = {step: step.column for step in self.steps if step.column and step.inputs}
        read = [*self.measured.values(), *(condition.column for condition in self.conditions)]
        self.columns = {column.source or column for column in read}
        self.cues = [step.cue for step in self.steps if step.cue]
        self.followed = [*self.cues, *(condition.cue for condition in self.conditions if condition.cue)]
        self.unused = leftovers(statement, program.used, self.columns, {cue.start for cue in self.followed})

    @property
    def is_whole(self) -> bool:
        """Whether it leaves out nothing that was linked."""
        return not any(any(find(self)) for find in (unused_values, unused_cues, unread_columns, crossed_values))

    @property
    def is_plainly_false(self) -> bool:
        """Whether it leaves no word over, and a column that it names has another leader or a clearly other quantity."""
        if self.program.value or self.unknown or self.unused.slots or self.unused.cues:
            return False
        if self.program.operation == "is":
            return bool(self.measured) and all(map(self.statement.names, self.measured.values()))
        if self.program.operation != "exists":
            return False
        named = {mention.column for mention in self.statement.mentions if mention.fit == "full"}
        for test in spoilers(self.program):
            is_comparable = test.slot.number and test.slot.number.unit in test.column.units
            if is_comparable and test.column in named and miss(test, self.program) > _CLEAR_MISS:
                return True
        return False

    @property
    def fits_several_rows(self) -> bool:
        """Whether it looks up a name that several rows have, so that a word such as `always` is about more than one."""
        rows = self.statement.table.body
        for condition in self.conditions:
            if condition.parts:
                return False
            if condition.column.timely or not condition.slot.number:
                rows &= condition.rows
        return self.program.operation in LOOKUPS and rows.bit_count() > 1

    @cached_property
    def unknown(self) -> list[int]:
        """The places of the telling tokens that have no counterpart in the table."""
        tokens = self.statement.tokens
        telling = [n for n in self.statement.unlinked if self.matters(n, n + 1) or tokens[n].tag == "name"]
        unseen = [n for slot in self.unused.slots if slot.form == "unseen" for n in range(slot.start, slot.end)]
        return sorted({*telling, *unseen})

    def matters(self, start: int, end: int) -> bool:
        """Tell whether some tokens say more than grammar, the table's own words and ordinary words do."""
        tokens = self.statement.tokens
        return any(n not in self.statement.filler and tokens[n].key not in self.ordinary for n in range(start, end))


def unknown_words(account: Account) -> Iterator[str]:
    """A name or another telling word has no counterpart in the table."""
    statement, places = account.statement, account.unknown
    if not statement.unspaced and len(account.slots) + sum(map(statement.names, account.columns)) >= _FIRM_PARTS:
        places = [n for n in places if n == 0 or n not in statement.unlinked or statement.tokens[n].tag == "name"]
    starts = [n for n in places if n - 1 not in places]
    ends = [n + 1 for n in places if n + 1 not in places]
    if places:
        yield f"the table does not mention {', '.join(map(statement.words, starts, ends))}"


def unknown_attribute(account: Account) -> Iterator[str]:
    """A word that the table lacks has a value (书记是), narrows a column (农村人口), is the claim or is a header."""
    statement, tokens = account.statement, account.statement.tokens
    unnamed = {test.slot.start for test in account.conditions if not statement.names(test.column)}
    exact = {mention.column for mention in statement.mentions if mention.fit in ("full", "item")}
    loose = {
        start for column, _, start, _ in statement.mentions if column in account.columns - exact and column.numeric
    }
    for place in account.unknown:
        after = place + 1
        if not tokens[place].inner or place - 1 not in account.unknown:
            continue
        start = word_at(tokens, place).start
        ends_the_claim = after == len(tokens) and tokens[start - 1].key in listed("possessive")
        has_a_value = after + 1 in unnamed and tokens[after].key in listed("copula")
        if ends_the_claim or (tokens[place].tag == "word" and (has_a_value or after in loose)):
            yield f"the table does not mention {statement.words(start, after)}"
    if statement.unspaced:
        for start, end, _ in phrases(tokens, lexicon("topics")):
            if end - start > 1 and start in account.unknown:
                yield f"the table does not mention {statement.words(start, end)}"


def unused_values(account: Account) -> Iterator[str]:
    """The program leaves out a value, or reads one measure where a Chinese statement names another."""
    statement, table = account.statement, account.statement.table
    for slot in account.unused.slots:
        is_the_size = slot.number and slot.number.amount == table.body.bit_count()  # the 5 of `3 of the 5 games`
        is_in_every_row = not table.is_one_thing and any(match.rows == table.everything for match in slot.matches)
        is_slight = slot.also in ("header", "article") or slot.is_implied or slot.form == "unseen"
        if not (is_the_size or is_in_every_row or is_slight) and account.matters(slot.start, slot.end):
            yield f"no reading accounts for {slot.text}"
    for column, fit, start, end in account.unused.mentions:
        is_a_measure = statement.unspaced and column.numeric and not column.timely
        if is_a_measure and fit != "hint" and account.matters(start, end) and any(map(column.is_like, account.columns)):
            yield f"no reading accounts for {statement.words(start, end)}"


def unused_cues(account: Account) -> Iterator[str]:
    """The program leaves out a denial, a comparison, a reason or the like."""
    statement, is_one_thing = account.statement, account.statement.table.is_one_thing
    weighty = set(_WEIGHTY_CUES)
    if not account.operations.isdisjoint(("≠", "≤", "≥", "varied")):
        weighty.remove("not")
    if account.program.operation in LOOKUPS:
        conditions = account.conditions
        is_exact = any(test.slot.form == "number" or (test.how == "full" and is_one_thing) for test in conditions)
        is_no_win = statement.unspaced and any(words.has("nomination", test.slot.text) for test in conditions)
        if not is_exact and not is_no_win:
            weighty.add("only")
        if not any(test.cue for test in conditions):
            weighty.add("than")
        if is_one_thing and len(conditions) == 1:
            weighty.add("all")
        if account.fits_several_rows:
            weighty.update(("all", "sum"))
    for cue in account.unused.cues:
        spelled = tuple(token.key for token in statement.tokens[cue.start : cue.end])
        is_an_order = statement.unspaced and cue.kind == "earlier" and statement.cued("then")  # 先甲后乙
        is_weak = "weak" in lexicon("grammar").get(spelled, ()) and not is_an_order
        is_a_plain_word = cue.quoted or is_weak or (cue.bare and cue.start in statement.filler)
        if cue.kind in weighty and not is_a_plain_word:
            yield f"no reading accounts for {statement.words(cue.start, cue.end)}"
    thans = [statement.words(cue.start, cue.end) for cue in statement.cued("than") if not cue.quoted]
    comparisons = sum(word in listed("than") for word in thans)
    if comparisons > max(len(set(account.followed)), 1):
        yield "no reading accounts for its second comparison"


def unread_columns(account: Account) -> Iterator[str]:
    """The statement names a column that the program does not read, and that may be what it is about."""
    statement, is_one_thing = account.statement, account.statement.table.is_one_thing
    guessed = [condition.column for condition in account.conditions if not statement.names(condition.column)]
    if not (statement.unspaced or is_one_thing or any(column.numeric for column in guessed)):
        return  # English names many a column in passing, as in `lost 10 matches`
    for column, fit, start, end in account.unused.mentions:
        is_ordinary = fit != "full" and not account.matters(start, end)
        is_filler = is_ordinary or statement.filler.issuperset(range(start, end))
        is_a_measure = is_one_thing or (column.numeric and not column.timely)
        rivals = account.columns if statement.unspaced and not is_filler else guessed
        may_hold_a_value = not column.numeric and any(map(column.is_like, rivals))
        if (is_a_measure and not is_filler) or may_hold_a_value:
            yield f"no reading accounts for {statement.words(start, end)}"


def crossed_values(account: Account) -> Iterator[str]:
    """The statement may give two values the other way round, or relate them as the table does not."""
    statement, tokens = account.statement, account.statement.tokens
    names = [test for test in account.conditions if not test.slot.numeral and test.how in ("full", "item")]
    if statement.unspaced and any(_may_be_swapped(account, test, names) for test in names):
        yield "it is not clear which value belongs to which column"
    for lookup in account.lookups:
        conditions = lookup.conditions()
        if statement.unspaced and are_crossed(statement, conditions):
            yield "it is not clear which value belongs to which column"
        if lookup.operation == "none" and statement.table.is_one_thing and len(conditions) > 1:
            yield "it is not clear which value is denied"
        held = [test for test in conditions if test.sign == "=" and test.slot.numeral and test.rows]
        is_torn = any(a.column is b.column and not a.rows & b.rows for a, b in combinations(held, 2))
        if is_torn or sum(test.sign == "between" for test in conditions) > 1:
            yield "it is not clear which values belong together"
    relating = listed("copula") | listed("sides")
    ends_of_names = {slot.end for slot in account.slots if slot.form != "word"}
    for condition in account.conditions:
        between = [token for a, b in pairwise(condition.slots) for token in tokens[a.end : b.start]]
        is_related = any(token.tag == "verb" or token.key in relating for token in between)
        if is_related and statement.unspaced and condition.column.kind == "text":
            yield "the table does not relate its rows to one another"
        before = condition.slot.start - 1
        is_the_rows = before in ends_of_names and tokens[before].key in listed("possessive")
        if is_the_rows and statement.table.roles.get(condition.column) == "relation":
            yield "the table gives the relation from its other end"


def _may_be_swapped(account: Account, test: Condition, names: list[Condition]) -> bool:
    """Tell whether a name could as well stand in another column, such as `to` for `from`."""
    statement, slot = account.statement, test.slot
    twins = {match.column for match in slot.matches if match.fit == "full"} - {test.column}
    rivals = [other.column for other in names if other.column in twins or other.column.is_like(test.column)]
    before = {slot.start}
    if slot.start and statement.tokens[slot.start - 1].key in listed("aspect"):
        before.add(slot.start - 1)
    leading = {column for column, _, _, end in statement.mentions if end in before}
    beside = leading or {column for column, _, start, _ in statement.mentions if start == slot.end}
    if test.column not in beside and not beside.isdisjoint(rivals):
        return True
    if statement.names(test.column) or not twins:
        return False
    return bool(account.unknown) or any(column in twins and not statement.names(column) for column in rivals)


def are_crossed(statement: LinkedStatement, conditions: list[Condition]) -> bool:
    """Tell whether two values are each nearer to the name of the other's column."""

    def distance(value: Condition, holder: Condition) -> int:
        start = value.slot.start
        mention, after = statement.naming(holder.column, start, value.slots[-1].end)
        first, last = sorted((start, mention.start if mention else start))
        commas = sum(token.after_comma for token in statement.tokens[first + 1 : last + 1])
        return abs(after) + _COMMA_DISTANCE * commas

    for one, other in combinations([test for test in conditions if statement.names(test.column)], 2):
        are_alike = one.column is not other.column and one.column.is_like(other.column)
        if are_alike and distance(one, other) + distance(other, one) < distance(one, one) + distance(other, other):
            return True
    return False
