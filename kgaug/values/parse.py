"""Text to a typed value. What is ambiguous stays text."""

import re
from functools import lru_cache
from typing import Literal

from kgaug import words
from kgaug.values.dates import parse_date
from kgaug.values.model import Date, Range, Text, Value
from kgaug.values.names import half_width, simplified
from kgaug.values.numbers import parse_number
from kgaug.values.periods import date_range

Expect = Literal["any", "date", "code"]

_FIGURE = r"[0-9]|${numeral_before_year}"
_FIGURES_AT_START = re.compile(r"^[-\d.,\s]+")
_LONGEST = 60  # a longer text is no number or date
_FIRST_LIKELY_YEAR = 1500
_LONGEST_LIKELY_SPAN = 120  # years


@lru_cache(maxsize=2**16)
def parse(text: str, expect: Expect = "any", unit: str = "") -> Value:
    """Read a value, given what its header leads one to `expect`, and the header's unit."""
    if expect == "code" or len(text) > _LONGEST or "\n" in text.strip():
        return Text(text)
    plain = half_width(text)
    if not words.regex(_FIGURE).search(plain):
        return Text(text)
    plain = " ".join(plain.split())
    dated = expect == "date"
    if date := parse_date(plain, dated):
        return date
    if dated and is_loose_time(plain):
        return _range(plain, dated, unit) or Text(text)
    return parse_number(plain, unit) or _range(plain, dated, unit) or Text(text)


def is_time(value: Value) -> bool:
    """Tell whether a value is a date or a period, even one that cannot be typed."""
    if isinstance(value, Text):
        return is_loose_time(value.text)
    return isinstance(value.start if isinstance(value, Range) else value, Date)


@lru_cache(maxsize=2**16)
def is_loose_time(text: str) -> bool:
    """Recognise a time that is rough, ambiguous or in another calendar: `c. 1140`, `9 June 41`, `康熙三年`."""
    return len(text) <= _LONGEST and words.has("loose_time", simplified(half_width(text)))


def _range(text: str, dated: bool, unit: str) -> Range | None:
    for dash in words.pattern("until").finditer(text, 1):
        left, right = text[: dash.start()].strip(), text[dash.end() :].strip()
        if ends := _period(left, right, dated, unit) or _interval(left, right, dash[0], unit):
            return ends
    return None


def _period(left: str, right: str, dated: bool, unit: str) -> Range | None:
    period = date_range(left, right)
    if not period or dated or not (left.isdigit() and right.isdigit()):
        return period
    # Two bare numbers are years only where years are likely: 1000-2000 may be a price.
    likely = not unit and int(left) > _FIRST_LIKELY_YEAR and int(right) - int(left) < _LONGEST_LIKELY_SPAN
    return period if likely else None


def _interval(left: str, right: str, dash: str, unit: str) -> Range | None:
    shared = _FIGURES_AT_START.sub("", right)  # in 3-5万人 both ends are 万人
    start, end = parse_number(left, shared or unit), parse_number(right, unit)
    if not start or not end or start.unit != end.unit:
        return None
    are_bare_integers = not (shared or unit or "." in left + right)
    may_be_score = are_bare_integers and dash.strip() in ("-", "–", "—")  # such as 2-3
    return Range(start, end) if start.amount < end.amount and not may_be_score else None
