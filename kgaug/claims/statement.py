"""A statement, linked to a table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from kgaug.claims import lexicon
from kgaug.claims.columns import Column
from kgaug.claims.figures import Figure
from kgaug.claims.sheet import Rows, Sheet
from kgaug.claims.tokens import Token, keys

# How much of a cell or header is quoted: all, one of its listed items, some words, or only a related word.
Fit = Literal["full", "item", "part", "hint"]
SlotType = Literal["seen", "count", "computed"]


class Hit(NamedTuple):
    column: Column
    fit: Fit
    rows: Rows


class Cue(NamedTuple):
    """A trigger word."""

    kind: str
    start: int
    end: int
    quoted: bool  # also part of a header, a cell or the caption
    of_age: bool  # the statement compares ages

    def reverses(self, column: Column | None) -> bool:
        """Tell whether more means a smaller value: what is older has an earlier date."""
        return self.of_age and self.kind in ("more", "less", "most", "least") and bool(column and column.timely)


class Mention(NamedTuple):
    """Words that name a column."""

    column: Column
    fit: Fit
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Slot:
    """Words that give a value."""

    start: int
    end: int
    text: str
    hits: tuple[Hit, ...]
    figure: Figure | None
    form: str  # name, word, number, ordinal, year, date or compound
    also: str  # `caption` or `header`, where the words are found there too
    guessed: bool  # linked through a near spelling
    worded: str  # with a number's sign and unit

    @property
    def number(self) -> Figure | None:
        """Its figure, if it is one plain number."""
        return self.figure if self.form in ("number", "year") else None

    @cached_property
    def fit(self) -> str:
        return min((hit.fit for hit in self.hits), default="unseen")

    @cached_property
    def weight(self) -> float:
        """How badly a program needs to use it."""
        if self.also or (self.form == "word" and self.fit != "full"):
            return 0.6
        return 1.0 if self.form == "ordinal" else 1.6 if self.form == "number" else 2.0


@dataclass(frozen=True, eq=False)
class Statement:
    text: str
    sheet: Sheet
    tokens: list[Token]
    slots: list[Slot]
    mentions: list[Mention]
    cues: list[Cue]
    strays: list[int]  # the tokens that carry meaning and are linked to nothing

    def cued(self, *kinds: str) -> list[Cue]:
        return [cue for cue in self.cues if cue.kind in kinds]

    def is_subject(self, slot: Slot) -> bool:
        return keys(slot.text) == keys(self.sheet.subject)

    def names(self, column: Column, *fits: Fit) -> bool:
        """Tell whether the statement names a column: in any way, or with one of the `fits`."""
        return any(not fits or each.fit in fits for each in self.named.get(column.source or column, ()))

    def trails(self, cue: Cue) -> bool:
        """Tell whether a trigger word follows the number that it bounds, as in `5 or more`."""
        key = self.tokens[cue.start].key
        excess = key in lexicon.listed("excess_words") and cue.end == cue.start + 1 and not self.cued("than")
        return excess or key in lexicon.listed("trailing_words")

    @cached_property
    def named(self) -> dict[Column, list[Mention]]:
        found: dict[Column, list[Mention]] = {}
        for mention in self.mentions:
            found.setdefault(mention.column, []).append(mention)
        return found

    def naming(self, column: Column, start: int, end: int) -> tuple[Mention | None, int]:
        """Return the mention of a column that is nearest to a span, and how far after the span it is."""
        found = (
            (each, each.start - end + 1 if each.start >= end else min(each.end - start - 1, 0))
            for each in self.named.get(column.source or column, ())
        )
        return min(found, key=lambda pair: abs(pair[1]) + 4 * (pair[0].fit == "hint"), default=(None, 0))

    def word_at(self, place: int) -> str:
        """Return the word that starts at a token, as it is written."""
        last = place
        while last + 1 < len(self.tokens) and self.tokens[last + 1].inner:
            last += 1
        return self.text[self.tokens[place].start : self.tokens[last].end]

    def key_at(self, place: int) -> str:
        return "".join(keys(self.word_at(place)))

    @property
    def missing_names(self) -> list[str]:
        """The names that link to nothing. A run of them is one name."""
        names: list[str] = []
        end = -2
        for n in sorted(n for n in self.strays if self.tokens[n].tag == "name"):
            start, word = self.tokens[n].start, self.word_at(n)
            names.append(names.pop() + self.text[end:start] + word if start - end <= 1 else word)
            end = start + len(word)
        return [name for name in names if len(name) > 1]

    @property
    def linked(self) -> bool:
        return bool(self.mentions) or any(slot.hits for slot in self.slots)

    @property
    def coverage(self) -> float:
        """How much of the statement the table accounts for, in tokens."""
        slots = [slot for slot in self.slots if not self.is_subject(slot)]  # which all of a page's tables share
        values = {n for slot in slots if slot.hits for n in range(slot.start, slot.end)}
        whole = {n for slot in slots if slot.fit in ("full", "item") for n in range(slot.start, slot.end)}
        names = {n for each in self.mentions for n in range(each.start, each.end)}
        return len(values | names) + 0.5 * len(whole) - len(self.strays)

    def masked(self, types: dict[Slot, str]) -> str:
        """Return the text with the given slots in brackets."""
        text = self.text
        for slot in reversed(self.slots):
            if slot in types:
                text = f"{text[: self.tokens[slot.start].start]}[{types[slot]}]{text[self.tokens[slot.end - 1].end :]}"
        return text
