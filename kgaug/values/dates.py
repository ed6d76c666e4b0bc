"""Dates at the precision they were written with: `2019年9月`, `2019-09-27`, `27 September 2019`, `前206年`."""

import calendar
import re

from kgaug import words
from kgaug.values.model import Date

_NUMERALS = str.maketrans("〇零○一二三四五六七八九", "000123456789")
_CHINESE = re.compile(r"(\d{1,4})\s*年(?:\s*(\d{1,2})\s*月份?(?:\s*(\d{1,2})\s*[日号號]?)?)?", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.])(\d{1,2})(?:\2(\d{1,2})(?:[T ]00:00(?::00)?Z?)?)?", re.ASCII)
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.])(\d{1,2})\2(\d{4})", re.ASCII)
_DAY = r"(\d{1,2})(?:st|nd|rd|th)?"
_ENGLISH = re.compile(rf"(?:{_DAY}[ -])?([a-z]{{3,9}})\.?[ -](?:{_DAY},? ?)??,? ?(\d{{4}})", re.ASCII | re.IGNORECASE)
_LAST_YEAR = 2200


def parse_date(text: str, expected: bool = False) -> Date | None:
    """Read a date. Spellings that could also be a number or a duration count only where a date is `expected`."""
    text, before = words.pattern("before_era").subn("", text)
    text, common = words.pattern("common_era").subn("", text)
    parts = _parts(_arabic(text), expected or bool(before or common), dated=bool(before or common))
    if not parts:
        return None
    year, month, day = (*parts, None, None)[:3]
    if not year or (year > _LAST_YEAR and not before) or (month is not None and not 1 <= month <= 12):
        return None
    if month and day is not None and not 1 <= day <= calendar.monthrange(year, month)[1]:
        return None
    return Date(-year if before else year, month, day)


def _arabic(text: str) -> str:
    """Rewrite 二〇〇八年八月二十四日 with digits."""
    if not re.match("[〇零○一二三四五六七八九]{4}年", text):
        return text
    return re.sub(r"(\d?)十(\d?)", lambda tens: (tens[1] or "1") + (tens[2] or "0"), text.translate(_NUMERALS))


def _parts(text: str, expected: bool, dated: bool) -> list[int]:
    if found := _CHINESE.fullmatch(text):
        duration = not found[2] and not dated and len(found[1]) < (3 if expected else 4)  # 5年 is five years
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
    return [int(text)] if expected and re.fullmatch(r"[1-9][0-9]{0,3}" if dated else r"[12][0-9]{3}", text) else []
