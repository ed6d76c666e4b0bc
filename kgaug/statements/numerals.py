"""Where the numbers and times stand in a text. `kgaug.values` reads each of them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct

from kgaug import words
from kgaug.statements.tokens import Token, listed, respell
from kgaug.values import Number, parse, period_of, simplified
from kgaug.values.dates import in_digits
from kgaug.words import is_unspaced

Day = tuple[int, ...]  # year, month and day. The year is 0 where none is given

FOREVER: Day = (9999, 12, 31)
FIRST_LIKELY_YEAR = 1700  # an earlier number is a year only where a word or a header says so

_DASHES = ("-", "–", "−", "—")
_LONGEST_UNIT = 8  # tokens, as in 千六百多平方公里
_LONGEST_SPACED_UNIT = 3  # words
_LONGEST_TIME = 8  # tokens
_PLAIN_NUMBER = re.compile(r"[\d.:]{1,30}")
_YEAR = re.compile(r"(?<![\d.])(?:1\d|20)\d\d(?![\d])")
_SHORT_YEAR = re.compile(r"[0789]\d")  # as in 97年. Other numbers are as often spans of years
_DECADES = range(30, 100, 10)  # that are of the 1900s if no century is given
_CENTURIES = range(11, 22)
_THREE_NUMBERS = re.compile(r"\d\d?([-/.])\d\d?\1([12]\d{3})")
_LEAP_YEAR = 2000  # lent to a date that has no year, so that it can be read


class DaySpan(NamedTuple):
    first: Day
    last: Day

    def holds(self, other: "DaySpan") -> bool:
        return self.first <= other.first and other.last <= self.last

    def meets(self, other: "DaySpan") -> bool:
        return self.first <= other.last and other.first <= self.last

    def in_year(self, year: int) -> "DaySpan":
        return DaySpan((year, *self.first[1:]), (year, *self.last[1:]))


class NumberSpan(Struct, frozen=True):
    """A number or a time, from the token `start` to the one before `end`. A `compound` is such as the score 6-2."""

    start: int
    end: int
    form: Literal["number", "ordinal", "year", "date", "compound"]
    amount: float = 0.0  # as written
    step: float = 1.0  # the worth of its last digit
    quantity: Number | None = None  # with the unit or multiplier that follows it
    tail: int = 0  # how many tokens those take
    time: DaySpan | None = None  # of a compound such as 01/02/2024, only the year is known

    @property
    def unit(self) -> str:
        return self.quantity.unit if self.quantity else ""


def numerals(text: str, tokens: Sequence[Token]) -> Iterator[NumberSpan]:
    place = 0
    while place < len(tokens):
        numeral = _date(text, tokens, place) or _number(text, tokens, place)
        if numeral:
            yield numeral
        place = numeral.end + numeral.tail if numeral else place + 1


def whole_year(year: int) -> DaySpan:
    return DaySpan((year, 1, 1), (year, 12, 31))


@lru_cache(maxsize=2**14)
def time_of(text: str) -> DaySpan | None:
    """Return the days that a text covers, given that it is meant as a time."""
    period = period_of(text)
    if not period or not period.start:
        return None
    last = FOREVER if period.ongoing else (period.end or period.start).parts
    return DaySpan(period.start.parts, last)


def yearless(text: str) -> DaySpan | None:
    """Read `May 5`, `5月5日` or `05-05`."""
    for template in words.groups("grammar")["with_year"]:
        time = time_of(template.format(year=_LEAP_YEAR, date=text))
        if time and time.first[:2] == time.last[:2]:
            return time.in_year(0)
    return None


def _date(text: str, tokens: Sequence[Token], start: int) -> NumberSpan | None:
    """Read the longest time that starts at a token and is more than a year's number."""
    first = text[tokens[start].start : tokens[start].end].lower()
    if not tokens[start].numeric and first not in words.table("months"):
        return None
    stop, months = start, []
    for token in tokens[start : start + _LONGEST_TIME]:
        if text[token.start : token.end].lower() in words.table("months") or token.key in listed("month"):
            months.append(stop)
        elif not token.numeric and token.key not in listed("date"):
            break
        stop += 1
    for end in range(stop, start, -1):
        spelled = _tidied(text[tokens[start].start : tokens[end - 1].end])
        if ambiguous := _THREE_NUMBERS.fullmatch(spelled):
            time = time_of(spelled)
            return NumberSpan(start, end, "date" if time else "compound", time=time or whole_year(int(ambiguous[2])))
        time = None
        if _YEAR.search(spelled) or words.has("century", spelled):
            time = None if end == start + 1 or spelled[4:] in listed("year") else time_of(spelled)
        elif months and months[0] < end and not _is_another_word(spelled, text[: tokens[start].start]):
            time = yearless(spelled)
        if time:
            return NumberSpan(start, end, "date", time=time)
    return None


def _tidied(time: str) -> str:
    time = re.sub(r" ?([-/–]) ?| (?=,)", r"\1", in_digits(simplified(time)))
    return re.sub(" (?:of|in|the)(?= .)", "", time)


def _is_another_word(month: str, before: str) -> bool:
    return words.has("doubtful_month", month) and bool(before) and not words.has("before_month", before)


def _number(text: str, tokens: Sequence[Token], start: int) -> NumberSpan | None:
    token = tokens[start]
    if not token.numeric or not _PLAIN_NUMBER.fullmatch(token.key):
        return None
    amount, step, end = _amount(tokens, start), 10.0 ** -len(token.key.partition(".")[2]), start + 1
    joints = listed("joints")
    while end < len(tokens) and tokens[end].numeric and tokens[end].gap in joints and not _date(text, tokens, end):
        end += 1
    if end > start + 1:
        return NumberSpan(start, end, "compound", amount, step)
    quantity, tail = _quantity(text, tokens, start)
    is_marked = end < len(tokens) and tokens[end].key in listed("year")
    following = "".join(other.key for other in tokens[end : end + 2])
    if following in listed("centuries") and amount in _CENTURIES:
        first = 100 * (int(amount) - 1)
        return NumberSpan(start, end + 2, "date", time=DaySpan((first, 1, 1), (first + 99, 12, 31)))
    if following in listed("decade") and amount in _DECADES:
        first = 1900 + int(amount)
        return NumberSpan(start, end + 2, "date", time=DaySpan((first, 1, 1), (first + 9, 12, 31)))
    if is_marked and token.end - token.start == 2 and _SHORT_YEAR.fullmatch(token.key.zfill(2)):
        year = int(amount) + (2000 if amount < 10 else 1900)
        return NumberSpan(start, end, "year", float(year), tail=1, time=whole_year(year))
    time = whole_year(int(token.key)) if _YEAR.fullmatch(token.key) and (is_marked or not quantity) else None
    if time and (is_marked or amount > FIRST_LIKELY_YEAR):
        return NumberSpan(start, end, "year", abs(amount), tail=int(is_marked), time=time)
    return NumberSpan(start, end, "ordinal" if token.tag == "ordinal" else "number", amount, step, quantity, tail, time)


def _amount(tokens: Sequence[Token], place: int) -> float:
    """Return the worth of a numeric token. A time such as 1:05.3 counts in its smallest unit."""
    token, total = tokens[place], 0.0
    for part in token.key.split(":"):
        total = total * 60 + float(part)
    # A dash is no minus sign in 3-1 or A-4. Where there are no spaces it is one: 熔点-92℃.
    before = tokens[place - 1]
    joined = place > 0 and (before.numeric or (before.end + 1 == token.start and not is_unspaced(before.key)))
    return -total if token.gap.endswith(_DASHES) and not joined else total


def _quantity(text: str, tokens: Sequence[Token], place: int) -> tuple[Number | None, int]:
    """Read a number with the longest unit that follows it."""
    token = tokens[place]
    for last in range(min(place + _LONGEST_UNIT, len(tokens) - 1), place, -1):
        unit = text[token.end : tokens[last].end]
        if unit.isascii():
            if tokens[last].tag == "function" or last - place > _LONGEST_SPACED_UNIT:
                continue
            quantity = parse(token.key + unit)
        elif tokens[last].key in listed("excess"):
            continue
        else:
            quantity = parse(respell(token.key + in_digits(simplified(unit)), "spoken_units"))
        if isinstance(quantity, Number):
            return quantity, last - place
    return None, 0
