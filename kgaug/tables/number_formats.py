"""A spreadsheet's value as its number format displays it, respelled where the display would be misread."""

import datetime
import re
from decimal import Decimal
from functools import lru_cache

from kgaug.values.dates import month_name

# A file gives only the number of these formats, whose codes depend on the reader's locale. These are those of China.
EAST_ASIAN = {
    **dict.fromkeys((27, 36, 50, 52, 57), 'yyyy"年"m"月"'),
    **dict.fromkeys((28, 29, 51, 53, 54, 58), 'm"月"d"日"'),
    **dict.fromkeys((30, 31), 'yyyy"年"m"月"d"日"'),
    **dict.fromkeys((32, 34, 55), "h:mm"),
    **dict.fromkeys((33, 35, 56), "h:mm:ss"),
}

_LITERAL = re.compile(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^\]]*\]|general|am/pm', re.IGNORECASE)
_CHINESE_SPELLING = re.compile(r'("[^"]*"|\\.)|(!)|G/通用格式')
_MINUTES = re.compile(r"h+\]?\W*m+|m+\]?\W*s+")
_ERROR = re.compile(r"#[A-Z/0]+[!?A]")
_LONGEST_CODE = 255  # as in Excel


def displayed(value: object, code: str) -> str:
    """Return the text of a cell's value under a format code."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    code = _standard(code[:_LONGEST_CODE])
    if isinstance(value, datetime.date):
        return _date(value, code)
    if isinstance(value, int | float):
        return _number(value, code)
    if isinstance(value, str) and _ERROR.fullmatch(value):
        return ""
    is_plain = isinstance(value, str) and code.count(";") < 3 and '"' not in code
    return str(value) if is_plain else _formatted(value, code, otherwise=str(value))


@lru_cache(maxsize=2**10)
def _standard(code: str) -> str:
    """Respell the two things that Chinese editions write otherwise."""
    return _CHINESE_SPELLING.sub(lambda piece: piece[1] or ("\\" if piece[2] else "General"), code)


def _formatted(value: object, code: str, otherwise: str) -> str:
    from xlfmt import format_value

    try:
        return str(format_value(value, code)).strip()
    except (ArithmeticError, ValueError, TypeError, LookupError):
        return otherwise


def _number(value: float, code: str) -> str:
    exact = f"{Decimal(f'{value:.15g}'):f}"
    if code.lower() in ("general", "@", ""):  # what General shows depends on the column's width
        return exact
    text = _formatted(value, code, exact)
    if value < 0 and re.search("[1-9]", text) and not re.search("[-−]", text):
        # Brackets, an arrow or red ink stand for the sign.
        text = "-" + _formatted(-value, code, exact[1:]).lstrip("+▲△↑ ").rstrip("▲△↑ ")
    return re.sub(r"(?<!\d)\.(?=\d)", "0.", text, count=1)


def _date(value: datetime.date, code: str) -> str:
    """Give the parts that the format shows, in an order that cannot be mistaken."""
    fields = _LITERAL.sub("", code).lower().partition(";")[0]
    year, month = "y" in fields or "e" in fields, "m" in _MINUTES.sub("", fields)
    day = re.search(r"(?<!d)dd?(?!d)", fields) is not None
    chinese = not code.isascii()
    if year and month and day:
        shows_time = isinstance(value, datetime.datetime) and "h" in fields and value.time() != datetime.time()
        return f"{value:%Y-%m-%d %H:%M}" if shows_time else f"{value:%Y-%m-%d}"
    if year and month:
        return f"{value.year}年{value.month}月" if chinese else f"{month_name(value.month)} {value.year}"
    if month and day:  # the year that is stored is often just the one in which it was typed
        return f"{value.month}月{value.day}日" if chinese else f"{value.day} {month_name(value.month)}"
    if year:
        return str(value.year)
    return _formatted(value, code, str(value)) if fields else f"{value:%Y-%m-%d}"
