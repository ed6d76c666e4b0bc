"""A statement, linked to a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from kgaug.statements.numerals import NumberSpan
from kgaug.statements.tokens import Token, keys, listed
from kgaug.statements.typed_columns import TypedColumn
from kgaug.statements.typed_tables import Rows, TypedTable, rows_saying
from kgaug.words import is_unspaced

# How much of a cell or header is quoted: all, one of its listed items, some words, or only a related word.
Fit = Literal["full", "item", "part", "hint"]

SIGNS = {"more": ">", "higher": ">", "later": ">", "less": "<", "lower": "<", "earlier": "<"}
BOUNDS = SIGNS | {"at_least": "≥", "at_most": "≤", "about": "≈", "excess": "≳"}
SUPERLATIVES = ("most", "least", "highest", "lowest", "first", "last")
TEMPORAL = ("later", "earlier", "first", "last")
OF_AMOUNT = ("more", "less", "most", "least")
TWO_WAY = ("higher", "lower", "highest", "lowest")  # a higher rank is a smaller number
OPPOSITE = {">": "<", "<": ">"}
REACH = 5  # tokens from a cue to its value
NEARLY = 2.5  # tokens by which a table may trail the one that accounts for most
UNNAMED = 1.0  # the remoteness of a column that the statement does not name

# Costs only order the search and prune it, so they are rough. The ranker has the last word.
_FIT_COSTS = {"full": 0.0, "item": 0.05, "part": 0.15, "hint": 0.25}
_DERIVED_COST = 0.2
_TOKEN_COST = 0.08  # for each token between a column's name and a span
_FARTHEST = 6  # tokens, past which that cost grows no more
_HINT_DISTANCE = 4  # tokens by which a hint counts as further off than a name
_WEAK_WEIGHT = 0.6
_WEIGHTS = {"ordinal": 1.0, "number": 1.6}  # of a slot, by its form
_NAME_WEIGHT = 2.0


class CellMatch(NamedTuple):
    column: TypedColumn
    fit: Fit
    rows: Rows


class Cue(NamedTuple):
    """Words that call for an operation."""

    kind: str
    start: int
    end: int
    quoted: bool = False  # also part of a header, a cell or the caption
    bare: bool = False  # an adjective such as 多, which bounds no number


class ColumnMention(NamedTuple):
    """Words that name a column."""

    column: TypedColumn
    fit: Fit
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Slot:
    """Words that give a value."""

    start: int
    end: int
    text: str  # with a number's sign and unit
    form: str  # that of its numeral, or name, word, unseen (a name of no cell), zero (`no goals`) or some (进过球)
    matches: tuple[CellMatch, ...] = ()
    numeral: NumberSpan | None = None
    also: str = ""  # what else the words may be: of the `caption` or a `header`, or an `article`
    guessed: bool = False  # linked through a near spelling

    @property
    def number(self) -> NumberSpan | None:
        """Its numeral, if it is one plain number."""
        return self.numeral if self.form in ("number", "year", "zero") else None

    @property
    def is_implied(self) -> bool:
        """Whether it is a number that the statement does not write."""
        return self.form in ("zero", "some")

    @cached_property
    def fit(self) -> str:
        return min((match.fit for match in self.matches), default="unseen")

    @cached_property
    def weight(self) -> float:
        """How badly a program needs to use it."""
        if self.also or self.is_implied or (self.form == "word" and self.fit != "full"):
            return _WEAK_WEIGHT
        return _WEIGHTS.get(self.form, _NAME_WEIGHT)

    @property
    def firm(self) -> bool:
        return self.weight > 1


@dataclass(frozen=True, eq=False)
class LinkedStatement:
    text: str
    table: TypedTable
    tokens: list[Token]
    slots: list[Slot]
    mentions: list[ColumnMention]
    cues: list[Cue]
    filler: set[int]  # the tokens that need no counterpart in a program: grammar, the table's titles and its own words
    unlinked: list[int]  # those that carry meaning and are linked to nothing
    lead: float = NEARLY  # in `coverage`, over the next best table

    @cached_property
    def unspaced(self) -> bool:
        return is_unspaced(self.text)

    def cued(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.cues if cue.kind in kinds]

    def says(self, name: str) -> bool:
        """Tell whether it has a word of one of the lists of grammatical words."""
        spelled = f" {' '.join(token.key for token in self.tokens)} "
        return any(f" {' '.join(keys(word))} " in spelled for word in listed(name))

    def words(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    @cached_property
    def named(self) -> dict[TypedColumn, list[ColumnMention]]:
        by_column: dict[TypedColumn, list[ColumnMention]] = {}
        for mention in self.mentions:
            by_column.setdefault(mention.column, []).append(mention)
        return by_column

    def names(self, column: TypedColumn) -> bool:
        return (column.source or column) in self.named

    def naming(self, column: TypedColumn, start: int, end: int) -> tuple[ColumnMention | None, int]:
        """Return the mention of a column that is nearest to a span, and how far after the span it is."""
        nearest, least_cost, its_distance = None, float("inf"), 0
        for mention in self.named.get(column.source or column, ()):
            distance = mention.start - end + 1 if mention.start >= end else min(mention.end - start - 1, 0)
            cost = abs(distance) + (_HINT_DISTANCE if mention.fit == "hint" else 0)
            if cost < least_cost:
                nearest, least_cost, its_distance = mention, cost, distance
        return nearest, its_distance

    def remoteness(self, column: TypedColumn, start: int, end: int) -> float:
        """Return 0 for a column that is named right beside a span, and `UNNAMED` or more for one that is not named."""
        mention, distance = self.naming(column, start, end)
        cost = _DERIVED_COST if column.source else 0.0
        if not mention:
            return cost + UNNAMED
        return cost + _FIT_COSTS[mention.fit] + _TOKEN_COST * min(max(abs(distance) - 1, 0), _FARTHEST)

    def bound(self, slot: Slot) -> Cue | None:
        """Return the cue that makes a number a bound, as `over` does."""
        if not slot.numeral or slot.is_implied:
            return None
        cues = [cue for cue in self.cued(*BOUNDS) if not cue.bare]
        trailing = [cue for cue in cues if cue.kind == "excess" or self.tokens[cue.start].key in listed("trailing")]
        for cue in trailing:
            if slot.numeral.end <= cue.start <= max(slot.end, slot.numeral.end + slot.numeral.tail) + 1:
                return cue
        floor = max((other.end for other in self.slots if other.end <= slot.start and other.firm), default=0)
        for cue in reversed(cues):
            reach = 2 if cue.kind == "about" else REACH
            leads = cue not in trailing or (self.unspaced and cue.kind == "less")  # 都不到 stands on either side
            if leads and floor <= cue.start and 0 <= slot.start - cue.end < reach:
                return cue
        return None

    def directions(self, cue: Cue, column: TypedColumn | None) -> tuple[bool, ...]:
        """Tell whether a cue is turned round in a column. In English that may be either, and the ranker decides."""
        if column and column.timely and cue.kind in OF_AMOUNT and self._is_of_age:
            return (True,)  # what is older has an earlier date
        if self.unspaced:
            return (cue.kind in TWO_WAY and column is not None and "rank" in column.topics,)
        return (False, True) if cue.kind in (*TWO_WAY, "later", "earlier") else (False,)

    @cached_property
    def _is_of_age(self) -> bool:
        return self.says("age") or any("birth" in column.topics for column in self.named)

    @cached_property
    def nominations(self) -> Rows:
        """The rows that do not count, since it claims a win and they are only nominations."""
        results = self.table.results
        if not results or self.table.is_one_thing or not self.says("winning"):
            return 0
        rows = rows_saying("nomination", [results])
        asked = any(match.column is results and match.rows & rows for slot in self.slots for match in slot.matches)
        return 0 if asked else rows

    @cached_property
    def coverage(self) -> float:
        """How much of the statement the table accounts for, in tokens."""
        values = {n for slot in self.slots if slot.matches and not slot.also for n in range(slot.start, slot.end)}
        whole = {n for slot in self.slots if slot.fit in ("full", "item") for n in range(slot.start, slot.end)}
        names = {n for named in self.mentions if named.fit != "hint" for n in range(named.start, named.end)}
        unseen = sum(slot.end - slot.start for slot in self.slots if slot.form == "unseen")
        return (len(values | names) + len(whole & values)) / 2 - len(self.unlinked) - unseen
