"""Dates at the precision they were written with: `2019年9月`, `27 September 2019`, `前206年`, `民國38年9月1日`."""

import calendar
import re
from functools import cache

from kgaug import words
from kgaug.values.model import Date
from kgaug.values.names import simplified

_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d{1,2})(?:\2(\d{1,2})(?:[T ]00:00(?::00)?Z?|\.)?)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4})", re.ASCII)
_COMPACT = re.compile(r"((?:1[89]|20)\d\d)(\d\d)(\d\d)", re.ASCII)
_IN_ERA = re.compile(r"(\d{1,3})(?:([-/.])(\d{1,2})(?:\2(\d{1,2}))?)?|(\d{2,3})(\d\d)(\d\d)", re.ASCII)
_ANY_YEAR = re.compile(r"[1-9][0-9]{0,3}")
_USUAL_YEAR = re.compile(r"[12][0-9]{3}")
_YEAR_DIGITS = 4
MONTHS = 12
_LAST_YEAR = 2200  # a larger figure is some other number
# Up to here a bare year may be of the Republic of China, of a reign, or short for one of our century.
_LAST_DOUBTFUL_YEAR = 150


def parse_date(text: str, expected: bool = False) -> Date | None:
    """Read a date. Spellings that could also be a number or a duration count only where a date is `expected`."""
    text = simplified(text)
    if era := _eras().match(text):
        return _in_era(era[1], text[era.end() :])
    text, is_before = words.pattern("before_era").subn("", text)
    text, is_common = words.pattern("common_era").subn("", text)
    has_era = bool(is_before or is_common)
    if has_era or words.pattern("spelled_year").match(text):
        text = in_digits(text)
    parts = _parts(text, expected or has_era, has_era)
    if not parts:
        return None
    year, *month_and_day = parts
    if is_before:
        return valid_date(-year, *month_and_day)
    is_doubtful = year <= _LAST_DOUBTFUL_YEAR and not has_era
    return None if is_doubtful or year > _LAST_YEAR else valid_date(year, *month_and_day)


def valid_date(year: int, month: int | None = None, day: int | None = None) -> Date | None:
    """Return a date, if the calendar has it."""
    if not year or (month is not None and not 1 <= month <= MONTHS):
        return None
    if month and day is not None and not 1 <= day <= last_day(year, month):
        return None
    return Date(year, month, day)


def last_day(year: int, month: int) -> int:
    """Return the length of a month. There is no year 0, so the year before 1 is the leap year."""
    return calendar.monthrange(year + 1 if year < 0 else year, month)[1]


def month_name(month: int) -> str:
    """Return a month's English name, whatever the locale."""
    return next(name.title() for name, number in words.table("months").items() if number == month)


def in_digits(text: str) -> str:
    """Rewrite the numerals of 二〇〇八年八月二十四日 or 一百零三年 as digits."""
    return _numerals().sub(lambda numerals: _number(numerals[0]), text)


@cache
def _numerals() -> re.Pattern[str]:
    return re.compile(f"[{''.join(words.table('numerals'))}]+")


def _number(numerals: str) -> str:
    digits = "".join(map(words.table("numerals").__getitem__, numerals))
    if digits.isdecimal():
        return digits
    places = words.parts("counted_numeral", digits)
    if not places:
        return numerals
    tens = int(places["tens"] or 1) if places["ten"] else 0
    return str(int(places["hundreds"] or 0) * 100 + tens * 10 + int(places["ones"] or 0))


@cache
def _eras() -> re.Pattern[str]:
    return re.compile(rf"({'|'.join(sorted(words.table('eras'), key=len, reverse=True))}) ?")


def _in_era(name: str, text: str) -> Date | None:
    """Read a date of an era that counts other years but has the Gregorian months."""
    first_year, first_number, last_number = words.table("eras")[name]
    text = in_digits(words.pattern("first_year_of_era").sub("1", text))
    if marked := words.parts("marked_date", text):
        number, *month_and_day = _in_order(marked)
    elif figures := _IN_ERA.fullmatch(text):
        number, *month_and_day = (int(part) for part in figures.groups() if part and part.isdigit())
    else:
        return None
    if first_number < 0:  # it counts backwards, as 民国前 does
        number = -number
    if not first_number <= number <= last_number:
        return None
    years_since = number - 1 if number > 0 else number  # an era has no year 0
    return valid_date(first_year + years_since, *month_and_day)


def _parts(text: str, expected: bool, has_era: bool) -> list[int]:
    """Return the year, the month and the day, as far as a text gives them."""
    if marked := words.parts("marked_date", text):
        is_duration = not marked["month"] and not expected and len(marked["year"]) < _YEAR_DIGITS  # such as 500年
        return [] if is_duration else _in_order(marked)
    if figures := _YEAR_FIRST.fullmatch(text):
        return _from_year_first(figures, expected)
    if figures := _YEAR_LAST.fullmatch(text):
        month, day = sorted((int(figures[1]), int(figures[3])))
        return [int(figures[4]), month, day] if day > MONTHS or day == month else []  # 01/02/2024 is either
    if worded := words.parts("worded_date", text):
        month = words.table("months").get(worded["month"].lower(), 0)
        return _in_order(worded | {"month": str(month)}) if month else []
    if not expected:
        return []
    if figures := _COMPACT.fullmatch(text):
        return [int(part) for part in figures.groups()]
    bare_year = _ANY_YEAR if has_era else _USUAL_YEAR
    return [int(text)] if bare_year.fullmatch(text) else []


def _from_year_first(figures: re.Match[str], expected: bool) -> list[int]:
    year, separator, month, day = figures.groups()
    if day:
        return [int(year), int(month), int(day)]
    is_season = month == f"{(int(year) + 1) % 100:02}"  # 2010-11
    is_decimal = separator == "." and not expected
    return [] if is_season or is_decimal else [int(year), int(month)]


def _in_order(parts: dict[str, str]) -> list[int]:
    return [int(parts[name]) for name in ("year", "month", "day") if parts[name]]
