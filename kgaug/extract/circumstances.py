"""What limits a fact: its qualifiers, their roles, its time, and words that deny it."""

import re
from dataclasses import dataclass, field

from kgaug import words
from kgaug.extract.context import RegionContext
from kgaug.extract.model import Qualifiers, Role
from kgaug.interpret.model import Holds
from kgaug.tables.items import Item
from kgaug.tables.shapes import shape
from kgaug.values import Date, Header, Number, Period, Range, Text, parse, period_of

_LONGEST_REMARK = 30  # a longer text is prose, in which a word such as 提名 may speak of anything
_LONGEST_UNIT = 3  # letters beside a figure, in a script without spaces; with more it is part of a name
_OPENING_FIGURE = re.compile(r"\D{0,4}\d[\d,.]")


@dataclass(slots=True)
class Circumstances:
    qualifiers: Qualifiers = field(default_factory=dict)  # under the page's own words
    roles: list[Role] = field(default_factory=list)
    start: str = ""
    end: str = ""
    is_running: bool = False  # its period has no end yet
    is_timed: bool = False  # a qualifier gives a time, even if that cannot be read
    is_denied: bool = False  # a qualifier says that it is not so, not yet, or no longer

    def copy(self) -> "Circumstances":
        times = self.start, self.end, self.is_running, self.is_timed
        return Circumstances(dict(self.qualifiers), list(self.roles), *times, self.is_denied)

    def add(self, context: RegionContext, name: str, text: str) -> None:
        """Add a qualifier, under a numbered name if its own is taken."""
        if shape(text) == "empty" and not (name and _is_mark(context, text)):
            return
        name = name or context.language.term("time" if is_dated(text) else "note")
        if self.qualifiers.get(name) == text:
            return
        free_name, number = name, 1
        while free_name in self.qualifiers:
            number += 1
            free_name = f"{name}{number}"
        self.qualifiers[free_name] = text.replace("\n", " ")
        if len(text) <= _LONGEST_REMARK and "《" not in text and context.says("not_so", text):
            self.is_denied = True

    def add_remark(self, context: RegionContext, text: str) -> None:
        """Add a note in brackets or a label, which may be a time."""
        if text and not context.says("count_note", text):
            self.add(context, "", text)
            if is_dated(text):
                self.tie_to(period_in(text))

    def tie_to(self, period: Period | None) -> None:
        """Give it a time, unless it has one."""
        self.is_timed = True
        if period and not self.start and not self.end:
            self.start, self.end, self.is_running = day(period.start), day(period.end), period.ongoing

    def holds_alone(self, context: RegionContext, holds: Holds) -> bool:
        """Tell whether a fact is true without its qualifiers."""
        if self.is_denied or holds == "never":
            return False
        if holds == "always":
            return True
        return self.is_running if self.is_timed else not context.title_says("past_title")


def _is_mark(context: RegionContext, text: str) -> bool:
    return context.says("tick", text) or context.says("cross", text)


def day(date: Date | None) -> str:
    """Spell a day as an `xsd:date`."""
    return date.iso if date else ""


def is_range(text: str) -> bool:
    """Tell a time with two ends from one date, year or season."""
    return isinstance(parse(text, "date"), Range)


def is_dated(text: str) -> bool:
    return shape(text) == "time" or (bool(words.pattern("mentioned_year").match(text)) and "《" not in text)


def period_in(text: str) -> Period | None:
    """Return the time that a text is, or else the one that it mentions."""
    mentioned = words.pattern("mentioned_year").findall(text[: _LONGEST_REMARK * 2])
    return period_of(text) or (period_of(mentioned[0]) if len(mentioned) == 1 else None)


def title_time(context: RegionContext) -> str:
    """Return the time that a title gives for the whole table."""
    for title in context.titles:
        if year := words.pattern("mentioned_year").search(title.replace(context.page.subject.name, "")):
            return year[0]
    return ""


def is_time_column(header: Header, texts: list[str]) -> bool:
    filled = [text for text in texts if shape(text) != "empty" and not words.has("ongoing", text)]
    dated = sum(is_dated(text) or period_of(text) is not None for text in filled)
    half = len(filled) / 2
    looks_dated = sum(shape(text) == "time" for text in filled) > half
    return dated > half and (header.expect == "date" or (looks_dated and header.expect == "any"))


def is_figure(item: Item) -> bool:
    """Tell whether a value is an amount, which may differ from year to year."""
    if isinstance(item.value, Number):
        return True
    if not isinstance(item.value, Text) or item.target or not _OPENING_FIGURE.match(item.text):
        return False
    return len(words.unspaced_letters(item.text)) <= _LONGEST_UNIT and not words.has("mentioned_year", item.text)
