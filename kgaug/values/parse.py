"""Text to a typed value. What is ambiguous stays text."""

import re
from functools import lru_cache
from typing import Literal

from kgaug import words
from kgaug.values.dates import parse_date
from kgaug.values.model import Date, Number, Range, Text, Value
from kgaug.values.numbers import parse_number

Expect = Literal["any", "date", "code"]

# Not NFKC, which would turn 10² into 102.
_HALF_WIDTH = str.maketrans("０１２３４５６７８９．，％／＋－\u00a0\u2009\u202f", "0123456789.,%/+-   ")
_DIGIT = re.compile("[0-9]|[〇零○一二三四五六七八九]{4}年")
_LONGEST = 60


@lru_cache(maxsize=2**16)
def parse(text: str, expect: Expect = "any", unit: str = "") -> Value:
    """Read a value, given what its header leads one to `expect`, and the header's unit."""
    plain = text.strip().translate(_HALF_WIDTH)
    if expect == "code" or len(plain) > _LONGEST or not _DIGIT.search(plain):
        return Text(text)
    dated = expect == "date"
    return parse_date(plain, dated) or parse_number(plain, unit) or _range(plain, dated, unit) or Text(text)


def is_time(value: Value) -> bool:
    """Tell whether a value is a date or a period."""
    return isinstance(value.start if isinstance(value, Range) else value, Date)


def _range(text: str, dated: bool, unit: str) -> Range | None:
    for dash in words.pattern("until").finditer(text, 1):
        left, right = text[: dash.start()].strip(), text[dash.end() :].strip()
        if found := _period(left, right, dated) or _interval(left, right, dash[0], unit):
            return found
    return None


def _period(left: str, right: str, dated: bool) -> Range | None:
    start = parse_date(left, expected=True)
    if not start:
        return None
    if not right or words.has("ongoing", right):
        return Range(start, None)
    end = parse_date(right, expected=True) or (parse_date("公元" + right) if start.year < 0 else None)
    if not end or end.parts < start.parts[: len(end.parts)]:
        return None
    # Two bare numbers are years only where years are likely: 1000-2000 may be a price.
    bare = left.isdigit() and right.isdigit()
    return Range(start, end) if dated or not bare or (start.year > 1500 and end.year - start.year < 120) else None


def _interval(left: str, right: str, dash: str, unit: str) -> Range | None:
    shared = re.sub(r"^[-\d.,\s]+", "", right)  # in 3-5万人 both ends are 万人
    start, end = parse_number(left, shared or unit), parse_number(right, unit)
    if not (isinstance(start, Number) and isinstance(end, Number)) or start.unit != end.unit:
        return None
    score = not (shared or unit or "." in left + right) and dash.strip() in ("-", "–", "—")  # 2-3 may be a result
    return Range(start, end) if start.amount < end.amount and not score else None
