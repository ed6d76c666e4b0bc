"""Numbers and quantities: `1,200万`, `3亿5000万`, `约78.66平方公里`, `$4.5 million`."""

import re
from decimal import Decimal
from functools import cache

from kgaug import words
from kgaug.values.model import Number
from kgaug.values.names import simplified

# A comma only counts between groups of three digits, so `3,5` is no number. A leading zero makes a code.
_DIGITS = r"(?:[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?: \d{3})+|[1-9]\d{0,17}|0)(?:\.\d{1,18})?"
_SCIENTIFIC = re.compile(r"^-?[1-9](?:\.\d+)?[Ee][-+]\d\d?(?!\d)", re.ASCII)
_BOUNDS = {
    "at_least": "≥",
    "at_most": "≤",
    "about_before": "~",
    "about_after": "~",
    "over_before": ">",
    "over_after": ">",
    "under_before": "<",
    "under_after": "<",
}


@cache
def _grammar() -> tuple[re.Pattern[str], re.Pattern[str]]:
    multipliers = "|".join(sorted(words.table("multipliers"), key=len, reverse=True))
    term = re.compile(rf"({_DIGITS})\s*({multipliers})?", re.ASCII)
    return term, re.compile(r"(US\$|[$€£¥￥])?\s*([-−+]?)(?=[0-9])")


def unit_of(spelling: str) -> tuple[str, Decimal] | None:
    """Return the base unit and the factor of a spelling such as `万平方公里`, if it is a unit."""
    units, spelling = words.table("units"), simplified(spelling.strip())
    if spelling in units:
        return units[spelling][0], Decimal(units[spelling][1])
    for word, times in words.table("multipliers").items():
        rest = spelling.removeprefix(word).strip()
        if spelling.startswith(word) and (not rest or rest in units):
            base, factor = units.get(rest, ("", 1))
            return base, Decimal(factor) * times
    return None


def parse_number(text: str, unit: str = "") -> Number | None:
    """Read a number. `unit` is that of the header, and applies where the text has none."""
    bound = ""
    for name, sign in _BOUNDS.items():
        text, found = words.pattern(name).subn("", text, count=1)
        bound = bound or (sign if found else "")
    text = _SCIENTIFIC.sub(lambda found: f"{Decimal(found[0]):f}", text)
    term, start = _grammar()
    if not (opening := start.match(text)):
        return None
    amount, step, position, ceiling = Decimal(0), Decimal(1), opening.end(), None
    while part := term.match(text, position):
        # In 5千米 the 千 belongs to the unit.
        word = "" if simplified(text[part.end(1) :].strip()) in words.table("units") else part[2] or ""
        digits, times = Decimal(re.sub("[, ]", "", part[1])), words.table("multipliers").get(word, 1)
        # 3万5 may mean 35,000 or 30,005.
        if ceiling and (digits * times >= ceiling or (not word and digits * 10 < ceiling)):
            return None
        amount += digits * times
        step, ceiling = Decimal(1).scaleb(int(digits.as_tuple().exponent)) * times, times
        position = part.end() if word else part.end(1)
        if not word:
            break
    own = text[position:].strip() or opening[1]
    measure = unit_of(own) if own else unit_of(unit) or ("", Decimal(1))
    if ceiling is None or measure is None:
        return None
    base, factor = measure
    if ceiling > 1 and not own:  # 115万 under 人口（万人） is not multiplied twice
        factor /= next((times for word, times in words.table("multipliers").items() if _scales(unit, word)), 1)
    amount *= -1 if opening[2] in ("-", "−") else 1
    return Number(amount * factor, base, step * factor, bound, amount if base else None)


def _scales(unit: str, word: str) -> bool:
    units = words.table("units")
    return unit not in units and unit.startswith(word) and unit.removeprefix(word) in ("", *units)
