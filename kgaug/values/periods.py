"""The first and last day of a time, however it is written: `2008年`, `2013/14`, `2010.6-2015.3`, `1998年—至今`."""

import re
from functools import lru_cache

from kgaug import words
from kgaug.values.dates import MONTHS, in_digits, last_day, parse_date, valid_date
from kgaug.values.model import Date, Period, Range
from kgaug.values.names import half_width, simplified, split_bracket

_LONGEST = 80  # a longer text is prose
_LONGEST_SEASON = 30  # years that `1939–45` may span; further apart, the second number is no year
_FIRST_LONG_YEAR = 1000
_SEASON = r"(?a)([12]\d{3})${year_mark}? ?([-–—/~]) ?(\d{4}|\d\d)"
_CLOCK = r"${clock_time}$"
_YEAR = r"(?a)(?<!\d)([12]\d{3})(?!\d)${year_mark}?"
_MARKED_YEAR = r"${year_mark}$"
_ERA_NAME = r"\D+?(?=\d|${era_year_start})"
_UNKNOWN = r"${unknown_date}"
_DAYS_OF_MONTH = re.compile(r"([A-Za-z.]+) (\d\d?)–(\d\d?), (\d{4})")  # March 3–5, 2010
_AFTER_DAY = re.compile(r"\d\S?(?: |$)(.*)")  # the March 2010 of 5 March 2010


@lru_cache(maxsize=2**14)
def period_of(text: str) -> Period | None:
    """Return the days that a text covers, given that it is meant as a time.

    A time that is only roughly known, or is in a calendar with other months, has none.
    """
    if len(text) > _LONGEST:
        return None
    text = simplified(" ".join(half_width(text).split()))
    if text[:1] in "（(" and text[-1:] in "）)":
        text = text[1:-1]
    core, note = split_bracket(text)
    if words.has("other_calendar_note", note):
        return None
    if words.has("before_era_note", note):
        return _period(f"{core} BC")
    # 康熙三年（1664年） has its year in the note.
    return _period(core) or (_period(note) if words.has("loose_time", core) else None)


def date_range(left: str, right: str) -> Range | None:
    """Read the two ends of a range of dates. Either may leave out what the other says."""
    left, right = simplified(left), simplified(right)
    start = parse_date(left, expected=True)
    if not right or words.has("ongoing", right):
        return Range(start, None) if start else None
    end = parse_date(right, expected=True)
    if not start and (days := _DAYS_OF_MONTH.fullmatch(f"{left}–{right}")):
        start, end = (parse_date(f"{days[1]} {day}, {days[4]}") for day in (days[2], days[3]))
    elif start and not end:
        end = _end_like(start, left, right)
    elif end and (not start or end.year < 0 < start.year):
        start = _start_like(end, left, right)
    if not start or not end or end.parts < start.parts[: len(end.parts)]:
        return None
    return Range(start, end)


def _period(text: str) -> Period | None:
    text, opened = words.pattern("since").subn("", text)
    if span := _span(text):
        return Period(span.start, None, ongoing=True) if opened else span
    if up_to := words.pattern("up_to").match(text):
        span = _span(text[up_to.end() :])
        return Period(None, span.end) if span else None
    text = words.pattern("range_frame").sub("", text)
    for dash in words.pattern("until").finditer(text, 1):
        if period := _between(text[: dash.start()].strip(), text[dash.end() :].strip()):
            return period
    return None


def _between(left: str, right: str) -> Period | None:
    if dates := date_range(left, right):
        assert isinstance(dates.start, Date)
        if isinstance(dates.end, Date):
            return Period(_first(dates.start), _last(dates.end))
        return Period(_first(dates.start), None, ongoing=True)
    first, last = _span(left), _span(right)
    if first and (not right or words.has("ongoing", right)):
        return Period(first.start, None, ongoing=True)
    if first and words.regex(_UNKNOWN).fullmatch(right):
        return Period(first.start, None)
    if last and words.regex(_UNKNOWN).fullmatch(left):
        return Period(None, last.end)
    if first and last and first.start and last.end and first.start.parts <= last.end.parts:
        return Period(first.start, last.end)
    return None


def _span(text: str) -> Period | None:
    """Read one date, season, part of a year, decade or century."""
    text = words.regex(_CLOCK).sub("", text).strip()
    text, is_seasonal = words.pattern("season_word").subn("", text)
    if season := _season(text, bool(is_seasonal)):
        return season
    if date := parse_date(text, expected=True):
        return Period(_first(date), _last(date))
    digits = in_digits(text)
    if decade := words.parts("decade", digits):
        year = (int(decade.get("century", 1)) - 1) * 100 + int(decade["year"])
        return _years(year, year + 9) if year > 0 else None
    if (century := words.parts("century", digits)) and (hundreds := int(century["number"]) * 100):
        return _years(-hundreds, 99 - hundreds) if century["before_era"] else _years(hundreds - 99, hundreds)
    return _part_of_year(text)


def _season(text: str, is_seasonal: bool) -> Period | None:
    """Read `2013/14` or `1939–45`. With a hyphen, `2008-09` is a season but `2008-11` is a month."""
    season = words.regex(_SEASON).fullmatch(text)
    if not season:
        return None
    first, separator, written = int(season[1]), season[2], int(season[3])
    last = written
    if len(season[3]) == 2:
        last = first + (written - first) % 100
        may_be_month = written <= MONTHS and separator in "-/" and not is_seasonal
        if last - first > (1 if may_be_month else _LONGEST_SEASON):
            return None
    if last <= first or (separator == "/" and last != first + 1):
        return None
    return _years(first, last)


def _part_of_year(text: str) -> Period | None:
    if not (year := words.regex(_YEAR).search(text)):
        return None
    part = (text[: year.start()] + text[year.end() :]).strip(" ,-").lower()
    if not (months := words.table("parts_of_year").get(part)):
        return None
    number = int(year[1])
    return Period(Date(number, months[0], 1), _last(Date(number, months[1])))


def _end_like(start: Date, left: str, right: str) -> Date | None:
    """Read the end of `2016年7月8日-10日`, `民国38年-45年` or `前200年-9年`."""
    end = words.parts("month_or_day", right)
    if end and start.month and bool(end["day"]) == bool(start.day):
        return valid_date(start.year, int(end["month"] or start.month), int(end["day"]) if end["day"] else None)
    if start.year < 0:
        return parse_date(f"AD {right}")
    era = words.regex(_ERA_NAME).match(left)
    return parse_date(era[0] + right) if era else None


def _start_like(end: Date, left: str, right: str) -> Date | None:
    """Read the start of `221–206 BC`, `25年-220年`, `3–5 March 2010` or `March–May 2010`."""
    if end.year < 0:
        return parse_date(f"{left} BC")
    if left.isdigit() and end.day and (month_and_year := _AFTER_DAY.fullmatch(right)):
        return parse_date(f"{left} {month_and_year[1]}")
    # Such an end is too late for a year of the Republic, and is not of our own century.
    if words.regex(_MARKED_YEAR).search(left) and end.year < _FIRST_LONG_YEAR:
        return parse_date(f"AD {left}")
    start = parse_date(f"{left} {end.year}") if left.isascii() and not left.isdigit() else None
    return start if start and len(start.parts) == len(end.parts) else None


def _years(first: int, last: int) -> Period:
    return Period(Date(first, 1, 1), Date(last, 12, 31))


def _first(date: Date) -> Date:
    return Date(date.year, date.month or 1, date.day or 1)


def _last(date: Date) -> Date:
    month = date.month or MONTHS
    return Date(date.year, month, date.day or last_day(date.year, month))
