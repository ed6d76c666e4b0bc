"""The templates whose text must be worked out: dates, measures and changes."""

import re
from collections.abc import Callable
from typing import NamedTuple

from kgaug import words
from kgaug.tables.cells import UNKNOWN
from kgaug.values.dates import MONTHS, month_name
from kgaug.words import Language

_NUMBER = re.compile(r"[-−+]?(?:\d[\d,]{0,24}(?:\.\d{1,12})?|\.\d{1,12})(?:e[-+]?\d\d?)?", re.ASCII)
_FRACTION = re.compile(r"(?:(\d{1,9})\+)?(\d{1,9}/\d{1,9})")
_UNIT = re.compile(r"(?:e(3|6|9|12))?([A-Za-zμ°%/][\w./ ]{0,15})")
_JOINS = {
    "to": "to",
    "to(-)": "to",
    "-": "–",
    "–": "–",
    "and": "and",
    "and(-)": "and",
    "or": "or",
    "+/-": "±",
    "±": "±",
    **dict.fromkeys(("x", "×", "by", "*", "xx"), "×"),
}
_UNITS = {"sqmi": "sq mi", "sqft": "sq ft", "sqkm": "km2", "cuft": "cu ft", "C": "°C", "F": "°F", "l": "L", "MT": "t"}
_SCALES = {"3": "thousand", "6": "million", "9": "billion", "12": "trillion"}
_YEAR_DIGITS = 4
_DEGREE_SIGNS = ("°", "′", "″")


class Call(NamedTuple):
    arguments: dict[str, str]
    language: Language  # the page's

    @property
    def values(self) -> list[str]:
        """The arguments that have no name."""
        values: list[str] = []
        while (value := self.arguments.get(str(len(values) + 1))) is not None:
            values.append(value)
        return values


def _date(call: Call) -> str:
    """`{{dts|1921|3|4}}`, or `{{dts|4 March 1921}}`."""
    year, month, day = (*call.values, "", "", "")[:3]
    if not re.fullmatch(r"-?[0-9]{1,4}", year):
        return year
    number = int(month) if re.fullmatch("[0-9]{1,2}", month) else words.table("months").get(month.lower(), 0)
    day = day.lstrip("0") if re.fullmatch("[0-9]{1,2}", day) else ""
    is_before_era, year = year[0] == "-", year.lstrip("-0")
    if 1 <= number <= MONTHS:
        form = "day_of_year" if day else "month_of_year"
        date = call.language.form(form, year=year, month=number, month_name=month_name(number), day=day)
    else:
        date = call.language.form("year", year=year)
    if is_before_era:
        return call.language.form("before_era", date=date)
    is_early = len(year) < _YEAR_DIGITS  # so it needs its era to be told from a short form
    return call.language.form("common_era", date=date) if is_early else date


def _convert(call: Call) -> str:
    """Give the measure as it was entered: `18|ft|9|in|m` is 18 ft 9 in, and `20|to|26|ft|m` is 20 to 26 ft."""
    values = [*call.values, "", "", ""]
    shown = [_figure(values[0])]
    position = 1
    while values[position] in _JOINS:
        shown += [_JOINS[values[position]], _figure(values[position + 1])]
        position += 2
    shown.append(_unit(values[position]))
    # A figure that no unit follows is the precision.
    while _NUMBER.fullmatch(values[position + 1]) and _UNIT.fullmatch(values[position + 2]):
        shown += [values[position + 1], _unit(values[position + 2])]
        position += 2
    return " ".join(shown)


def _figure(text: str) -> str:
    if fraction := _FRACTION.fullmatch(text):
        return " ".join(filter(None, fraction.groups()))
    return text if all(_NUMBER.fullmatch(end) for end in re.split(r"(?<=\d)[-–]", text, maxsplit=1)) else UNKNOWN


def _unit(code: str) -> str:
    if not (parts := _UNIT.fullmatch(code)):
        return UNKNOWN
    power, unit = parts[1], _UNITS.get(parts[2], parts[2])
    return f"{_SCALES[power]} {unit}" if power else unit


def _change(call: Call) -> str:
    """Give three cells: two figures, and the change from the older to the newer."""
    first, second = (*call.values, "", "")[:2]
    old, new = (second, first) if call.arguments.get("invert") == "on" else (first, second)
    change = ""
    if _NUMBER.fullmatch(old) and _NUMBER.fullmatch(new) and _float(old) > 0:
        decimals = call.arguments.get("dec", "")
        places = int(decimals) if re.fullmatch("[0-9]", decimals) else 2
        change = f"{(_float(new) / _float(old) - 1) * 100:+.{places}f}%"
    if call.arguments.get("disp") == "out":
        return change
    before, after = call.arguments.get("pre", ""), call.arguments.get("suf", "")
    return f"data-cell | {before}{first}{after} || {before}{second}{after} || {change}"


def _float(text: str) -> float:
    return float(text.replace(",", "").replace("−", "-"))


def _coordinates(call: Call) -> str:
    """`{{coord|31|14|N|121|29|E}}` or `{{coord|31.23|-121.48}}`."""
    values = [value for value in call.values if value and ":" not in value]
    if len(values) == 2 and all(map(_NUMBER.fullmatch, values)):
        north, east = (value.lstrip("-−+") for value in values)
        return f"{north}°{'S' if values[0][0] in '-−' else 'N'} {east}°{'W' if values[1][0] in '-−' else 'E'}"
    half = len(values) // 2
    if len(values) not in (4, 6, 8) or values[half - 1] not in ("N", "S") or values[-1] not in ("E", "W"):
        return UNKNOWN
    angles = []
    for *figures, side in (values[:half], values[half:]):
        angles.append("".join(figure + sign for figure, sign in zip(figures, _DEGREE_SIGNS, strict=False)) + side)
    return " ".join(angles)


COMPUTED: dict[str, Callable[[Call], str]] = {
    "change": _change,
    "convert": _convert,
    "coord": _coordinates,
    "cvt": _convert,
    "dts": _date,
}
