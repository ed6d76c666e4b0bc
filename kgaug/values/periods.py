"""The first and last day of a time, however it is written: `2008年`, `2013/14`, `2010.6-2015.3`, `1998年—至今`."""

import re
from functools import lru_cache

from kgaug import words
from kgaug.values.dates import in_digits, last_day, parse_date
from kgaug.values.model import Date, Period, Range
from kgaug.values.names import half_width, simplified, split_bracket

_LONGEST = 80
_LONGEST_SEASON = 30  # years that `1939–45` may span; further apart, the second number is no year
_SEASON = re.compile(r"([12]\d{3})年? ?([-–—/~]) ?(\d{4}|\d\d)", re.ASCII)
_CLOCK = re.compile(r"(?<=[\d日])[T ]?(?:[上下]午)?(?<![\d:])\d\d?(?::\d\d(?::\d\d)?Z?|[时点](?:\d\d?分)?)$")
_DECADE = re.compile(r"(?:(\d\d)世纪([1-9]0)|(\d{3}0))(?:年代|['’]?s)", re.ASCII)
_CENTURY = re.compile(r"(前|公元前)?(\d\d?)(?:世纪|(?:st|nd|rd|th)[ -]century( BCE?)?)", re.ASCII | re.IGNORECASE)
_YEAR = re.compile(r"(?<!\d)[12]\d{3}(?!\d)年?", re.ASCII)
_MONTH_OR_DAY = re.compile(r"(?:(\d\d?)月份?)?(?:(\d\d?)[日号])?", re.ASCII)
_DAYS_OF_MONTH = re.compile(r"([A-Za-z.]+) (\d\d?)–(\d\d?), (\d{4})")  # March 3–5, 2010
_UNKNOWN = re.compile(r"[?？]+年?|不详|unknown")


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
    if found := words.pattern("up_to").match(text):
        span = _span(text[found.end() :])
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
    if first and _UNKNOWN.fullmatch(right):
        return Period(first.start, None)
    if last and _UNKNOWN.fullmatch(left):
        return Period(None, last.end)
    if first and last and first.start and last.end and first.start.parts <= last.end.parts:
        return Period(first.start, last.end)
    return None


def _span(text: str) -> Period | None:
    """Read one date, season, part of a year, decade or century."""
    text, seasonal = words.pattern("season_word").subn("", _CLOCK.sub("", text).strip())
    if (found := _SEASON.fullmatch(text)) and (season := _season(found, bool(seasonal))):
        return season
    if date := parse_date(text, expected=True):
        return Period(_first(date), _last(date))
    digits = in_digits(text)
    if found := _DECADE.fullmatch(digits):
        year = int(found[3]) if found[3] else (int(found[1]) - 1) * 100 + int(found[2])
        return _years(year, year + 9) if year > 0 else None
    if (found := _CENTURY.fullmatch(digits)) and (hundreds := int(found[2]) * 100):
        return _years(-hundreds, 99 - hundreds) if found[1] or found[3] else _years(hundreds - 99, hundreds)
    return _part_of_year(text)


def _season(found: re.Match[str], seasonal: bool) -> Period | None:
    """Read `2013/14` or `1939–45`. With a hyphen, `2008-09` is a season but `2008-11` is a month."""
    first, written = int(found[1]), int(found[3])
    last = written
    if len(found[3]) == 2:
        last = first + (written - first) % 100
        may_be_month = written <= 12 and found[2] in "-/" and not seasonal
        if last - first > (1 if may_be_month else _LONGEST_SEASON):
            return None
    if last <= first or (found[2] == "/" and last != first + 1):
        return None
    return _years(first, last)


def _part_of_year(text: str) -> Period | None:
    if not (year := _YEAR.search(text)):
        return None
    part = (text[: year.start()] + text[year.end() :]).strip(" ,-").lower()
    if not (months := words.table("parts_of_year").get(part)):
        return None
    number = int(year[0][:4])
    return Period(Date(number, months[0], 1), _last(Date(number, months[1])))


def _end_like(start: Date, left: str, right: str) -> Date | None:
    """Read the end of `2016年7月8日-10日`, `民国38年-45年` or `前200年-9年`."""
    found = _MONTH_OR_DAY.fullmatch(right)
    if found and start.month and bool(found[2]) == bool(start.day):
        month = found[1] or start.month
        written = f"{abs(start.year)}年{month}月" + (f"{found[2]}日" if found[2] else "")
        return parse_date(("公元前" if start.year < 0 else "公元") + written)
    if start.year < 0:
        return parse_date("公元" + right)
    era = re.match(r"\D+?(?=[\d元一二三四五六七八九十])", left)
    return parse_date(era[0] + right) if era else None


def _start_like(end: Date, left: str, right: str) -> Date | None:
    """Read the start of `221–206 BC`, `25年-220年`, `3–5 March 2010` or `March–May 2010`."""
    if end.year < 0:
        return parse_date(f"{left} BC")
    if left.isdigit() and end.day and right[0].isdigit() and not right.partition(" ")[0][2:]:
        return parse_date(f"{left} {right.partition(' ')[2]}")
    if left.endswith("年") and end.year < 1000:  # too late for a year of the Republic, and not of our own century
        return parse_date("公元" + left)
    start = parse_date(f"{left} {end.year}") if left.isascii() and not left.isdigit() else None
    return start if start and len(start.parts) == len(end.parts) else None


def _years(first: int, last: int) -> Period:
    return Period(Date(first, 1, 1), Date(last, 12, 31))


def _first(date: Date) -> Date:
    return Date(date.year, date.month or 1, date.day or 1)


def _last(date: Date) -> Date:
    month = date.month or 12
    return Date(date.year, month, date.day or last_day(date.year, month))
