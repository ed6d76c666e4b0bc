"""Dates at the precision they were written with: `2019年9月`, `27 September 2019`, `前206年`, `民國38年9月1日`."""

import calendar
import re
from functools import cache

from kgaug import words
from kgaug.values.model import Date
from kgaug.values.names import simplified

NUMERALS = "〇零○一二三四五六七八九十廿卅百"

_DIGIT_OF = str.maketrans("〇零○一二三四五六七八九", "000123456789")
_SPELLED_YEAR = re.compile("[〇零○一二三四五六七八九]{4}年")
_SPELLED = re.compile(f"[{NUMERALS}]+")
_CHINESE = re.compile(r"(\d{1,4}) ?年(?: ?(\d{1,2}) ?月份?(?: ?(\d{1,2}) ?[日号]?)?)?", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d{1,2})(?:\2(\d{1,2})(?:[T ]00:00(?::00)?Z?|\.)?)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4})", re.ASCII)
_COMPACT = re.compile(r"((?:1[89]|20)\d\d)(\d\d)(\d\d)", re.ASCII)
_IN_ERA = re.compile(r"(\d{1,3})(?:([-/.])(\d{1,2})(?:\2(\d{1,2}))?)?|(\d{2,3})(\d\d)(\d\d)", re.ASCII)
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_ENGLISH = re.compile(
    rf"(?:{_DAY}(?: of)?[ -])?([a-z]{{3,9}})\.?,?[ -](?:{_DAY}(?:, ?| ))?(\d{{1,4}})", re.ASCII | re.IGNORECASE
)
_LAST_YEAR = 2200
# Up to here a bare year may be of the Republic of China, of a reign, or short for one of our century.
_LAST_DOUBTFUL_YEAR = 150


def parse_date(text: str, expected: bool = False) -> Date | None:
    """Read a date. Spellings that could also be a number or a duration count only where a date is `expected`."""
    text = simplified(text)
    if era := _eras().match(text):
        return _in_era(era[1], text[era.end() :])
    text, before = words.pattern("before_era").subn("", text)
    text, common = words.pattern("common_era").subn("", text)
    dated = bool(before or common)
    if dated or _SPELLED_YEAR.match(text):
        text = in_digits(text)
    parts = _parts(text, expected or dated, dated)
    if not parts or (parts[0] <= _LAST_DOUBTFUL_YEAR and not dated) or (parts[0] > _LAST_YEAR and not before):
        return None
    return _checked(-parts[0] if before else parts[0], *parts[1:])


def last_day(year: int, month: int) -> int:
    """Return the length of a month. There is no year 0, so the year before 1 is the leap year."""
    return calendar.monthrange(year + 1 if year < 0 else year, month)[1]


def in_digits(text: str) -> str:
    """Rewrite the numerals of 二〇〇八年八月二十四日 or 一百零三年 as digits."""
    return _SPELLED.sub(lambda found: _number(found[0]), text)


def _number(numerals: str) -> str:
    digits = numerals.replace("廿", "二十").replace("卅", "三十").translate(_DIGIT_OF)
    if digits.isdecimal():
        return digits
    found = re.fullmatch(r"(?:(\d)百0?)?(?:(\d?)(十))?(\d?)", digits)
    if not found:
        return numerals
    tens = int(found[2] or 1) if found[3] else 0
    return str(int(found[1] or 0) * 100 + tens * 10 + int(found[4] or 0))


def _checked(year: int, month: int | None = None, day: int | None = None) -> Date | None:
    if not year or (month is not None and not 1 <= month <= 12):
        return None
    if month and day is not None and not 1 <= day <= last_day(year, month):
        return None
    return Date(year, month, day)


@cache
def _eras() -> re.Pattern[str]:
    return re.compile(rf"({'|'.join(sorted(words.table('eras'), key=len, reverse=True))}) ?")


def _in_era(name: str, text: str) -> Date | None:
    """Read a date of an era that counts other years but has the Gregorian months."""
    first_year, first_number, last_number = words.table("eras")[name]
    text = in_digits(text.replace("元年", "1年"))
    found = _CHINESE.fullmatch(text) or _IN_ERA.fullmatch(text)
    if not found:
        return None
    number, *rest = (int(part) for part in found.groups() if part and part.isdigit())
    if first_number < 0:  # it counts backwards, as 民国前 does
        number = -number
    if not first_number <= number <= last_number:
        return None
    return _checked(first_year + number - (number > 0), *rest)


def _parts(text: str, expected: bool, dated: bool) -> list[int]:
    if found := _CHINESE.fullmatch(text):
        duration = not found[2] and not expected and len(found[1]) < 4  # 500年 is five hundred years
        return [] if duration else [int(part) for part in found.groups() if part]
    if found := _YEAR_FIRST.fullmatch(text):
        year, month = int(found[1]), int(found[3])
        if found[4]:
            return [year, month, int(found[4])]
        season = len(found[3]) == 2 and month == (year + 1) % 100  # 2010-11
        return [] if season or (found[2] == "." and not expected) else [year, month]
    if found := _YEAR_LAST.fullmatch(text):
        month, day = sorted((int(found[1]), int(found[3])))
        return [int(found[4]), month, day] if day > 12 or day == month else []  # 01/02/2024 is either
    if (found := _ENGLISH.fullmatch(text)) and (named := words.table("months").get(found[2].lower())):
        days = [int(day) for day in (found[1], found[3]) if day]
        return [int(found[4]), named, *days] if len(days) < 2 else []
    if not expected:
        return []
    if found := _COMPACT.fullmatch(text):
        return [int(part) for part in found.groups()]
    return [int(text)] if re.fullmatch(r"[1-9][0-9]{0,3}" if dated else r"[12][0-9]{3}", text) else []
