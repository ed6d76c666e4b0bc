"""The numbers, quantities and dates inside a text. `kgaug.values` reads a whole cell; these may be part of one."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from msgspec import Struct

from kgaug import words
from kgaug.claims import lexicon
from kgaug.claims.tokens import Token
from kgaug.values import HAN, Date, Number, parse

Day = tuple[int, int, int]  # year, month and day; 0 for a part that is not given

_DASHES = ("-", "–", "−", "—")
_UNIT_TOKENS = 6
_LONGEST_NUMBER = 30


class Figure(Struct, frozen=True):
    """A number or a date, from the token `start` to the one before `end`."""

    start: int
    end: int
    amount: float = 0.0  # as written
    step: float = 1.0  # the worth of its last digit
    quantity: Number | None = None  # with the unit or multiplier that follows it
    tail: int = 0  # how many tokens those take
    day: Day | None = None
    compound: bool = False  # several numbers that belong together, as in the score 6-2

    @property
    def unit(self) -> str:
        return self.quantity.unit if self.quantity else ""


def figures(text: str, tokens: Sequence[Token]) -> list[Figure]:
    found = list(dates(text, tokens))
    taken = {n for figure in found for n in range(figure.start, figure.end)}
    for n, token in enumerate(tokens):
        if token.numeric and n not in taken and len(token.key) <= _LONGEST_NUMBER:
            end = n + 1
            while end < len(tokens) and end not in taken and tokens[end].numeric and tokens[end].gap in (*_DASHES, "("):
                end += 1
            step = 10.0 ** -len(token.key.partition(".")[2])
            quantity, tail = _quantity(text, tokens, n) if end == n + 1 else (None, 0)
            taken.update(range(n, end + tail))  # the 2 of km2 is no number
            found.append(Figure(n, end, amount(tokens, n), step, quantity, tail, compound=end > n + 1))
    return sorted(found, key=lambda figure: figure.start)


def amount(tokens: Sequence[Token], place: int) -> float:
    """Return the worth of a numeric token. A time such as 1:05.3 counts in its smallest unit."""
    token, total = tokens[place], 0.0
    for part in token.key.split(":"):
        total = total * 60 + float(part[:_LONGEST_NUMBER])
    # A dash is no minus sign in 3-1 or A-4. Chinese has no spaces, so there it is one: 熔点-92℃.
    before = tokens[place - 1]
    joined = place > 0 and (before.numeric or (before.end + 1 == token.start and not HAN.match(before.key)))
    return -total if token.gap.endswith(_DASHES) and not joined else total


def dates(text: str, tokens: Sequence[Token]) -> Iterator[Figure]:
    if not _hint().search(text):
        return
    taken: set[int] = set()
    for pattern in _date_patterns():
        for found in pattern.finditer(text):
            places = [n for n, token in enumerate(tokens) if found.start() <= token.start < found.end()]
            if places and taken.isdisjoint(places) and (day := _day(found.groupdict())):
                taken.update(places)
                yield Figure(places[0], places[-1] + 1, day=day)


def _day(parts: dict[str, str]) -> Day | None:
    written = parts["month"].casefold()
    month = int(written) if written.isdecimal() else words.table("months").get(written, 0)
    day = int(parts.get("day") or 0)
    month, day = (day, month) if month > 12 else (month, day)
    return (int(parts.get("year") or 0), month, day) if 1 <= month <= 12 and day <= 31 else None


def _quantity(text: str, tokens: Sequence[Token], place: int) -> tuple[Number | None, int]:
    """Read a number with the longest unit that follows it."""
    token = tokens[place]
    for last in range(min(place + _UNIT_TOKENS, len(tokens) - 1), place, -1):
        unit = text[token.end : tokens[last].end]
        found = parse(token.key + unit)
        if unit and isinstance(found, Number) and unit.strip() not in lexicon.listed("function_words"):
            return found, last - place
        if isinstance(found, Date) and last == place + 1:  # 1904年
            return None, 1
    return None, 0


@cache
def _date_patterns() -> list[re.Pattern[str]]:
    months = "|".join(sorted(words.table("months"), key=len, reverse=True))
    return [re.compile(pattern.replace("{month}", months), re.IGNORECASE) for pattern in lexicon.patterns("dates")]


@cache
def _hint() -> re.Pattern[str]:
    """Match what every date has, which spares most texts the full patterns."""
    months = "|".join(sorted({month[:3] for month in words.table("months")}))
    return re.compile(rf"\b(?:{months})|\d ?[-/.] ?\d+ ?[-/.] ?\d|\d[^\x00-\x7f]", re.IGNORECASE)
