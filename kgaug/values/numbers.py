"""Numbers and quantities: `1,200万`, `1316億2千萬`, `约78.66平方公里`, `$4.5m`, `6 ft 2 in`, `1.989×10³⁰ kg`."""

import re
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from kgaug import words
from kgaug.values.model import Number
from kgaug.values.names import simplified
from kgaug.values.units import ONE, Unit, unit_of, without_scale
from kgaug.words import is_unspaced

# A comma only counts between groups of digits, so `3,5` is no number. A leading zero makes a code.
_GROUPED = r"[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|[1-9]\d{0,2}(?: \d{3})+"
_DIGITS = re.compile(rf"(?:{_GROUPED}|[1-9]\d{{0,17}}|0)(?:\.\d{{1,18}})?", re.ASCII)
_EXPONENT = re.compile(r"[Ee]([-+]\d\d?)(?!\d)| ?[×xX*·] ?10(?:\^([-−+]?\d\d?)|(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]{1,2}))", re.ASCII)
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_TOLERANCE = re.compile(r"(?<=\d) ?± ?[\d.]*\d")
_SIGN = r"(?:(?P<minus>${minus_word})|\+)?"
_NEXT_TERM = r" ?(?P<skips>${skipped_places})?(?=\d)"
_SHORT_SCALE = re.compile(r"([A-Za-z]+|[^\x00-\x7f])\.? ?(.*)")
_PART = re.compile(r"(\d{1,4}(?:\.\d{1,4})?) ?([^\d\s,]+),? ?", re.ASCII)
_LAST_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]+$")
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
_ANY_BOUND = "(?i)" + "|".join("${" + name + "}" for name in _BOUNDS)


class _Figure(NamedTuple):
    """Digits and the scales among them, as a value."""

    amount: Decimal
    step: Decimal  # the worth of the last written digit
    scale: int  # what the last digits were multiplied by


def parse_number(text: str, unit: str = "") -> Number | None:
    """Read a number. `unit` is that of the header, and applies where the text has none."""
    text, bound = _without_bound(simplified(text))
    text, negative, currency = _without_prefixes(text)
    number = _quantity(text, currency, unit) or (None if currency else _sum_of_parts(text))
    if not number:
        return None
    figure, measure = number
    amount = -figure.amount if negative else figure.amount
    written = amount if measure.base else None
    return Number(amount * measure.factor, measure.base, figure.step * measure.factor, bound, written)


def _without_bound(text: str) -> tuple[str, str]:
    if text.isdigit():
        return text, ""
    text, has_tolerance = _TOLERANCE.subn("", text, count=1)
    bound = "~" if has_tolerance else ""
    if not words.regex(_ANY_BOUND).search(text):
        return text, bound
    for name, sign in _BOUNDS.items():
        text, has_sign = words.pattern(name).subn("", text, count=1)
        if has_sign and not bound:
            bound = sign
    return text, bound


def _without_prefixes(text: str) -> tuple[str, bool, str]:
    """Take off a sign and a currency, which come in either order."""
    prefixes = _prefixes().match(text)
    assert prefixes
    rest, currency = text[prefixes.end() :], prefixes["currency"] or ""
    negative = bool(prefixes["minus"])
    if currency and not negative and (sign := words.regex(_SIGN).match(rest)):
        rest, negative = rest[sign.end() :], bool(sign["minus"])
    return rest, negative, currency


@cache
def _prefixes() -> re.Pattern[str]:
    spellings = sorted(words.table("currencies").keys() - words.table("money_words").keys(), key=len, reverse=True)
    return words.regex(rf"{_SIGN}(?:(?P<currency>{'|'.join(map(re.escape, spellings))}) ?)?")


def _quantity(text: str, currency: str, header: str) -> tuple[_Figure, Unit] | None:
    figure, rest = _figure(text)
    if not figure:
        return None
    if figure.scale == 1:
        figure, rest = _with_short_scale(figure, rest, currency or header)
    if currency:
        measure = _money(currency, rest, text)
        stated = unit_of(header)
        # $5 under "(US$ million)" is five million.
        if measure and stated and stated.base == measure.base and figure.scale == 1 and not rest:
            measure = stated
    elif rest:
        measure = unit_of(rest)
    else:  # 115万 under 人口（万人） is not multiplied twice
        measure = unit_of(header if figure.scale == 1 else without_scale(header)) or ONE
    return (figure, measure) if measure else None


def _figure(text: str) -> tuple[_Figure | None, str]:
    """Read the digits and scales that a text starts with, and return what follows them.

    A scale multiplies all the smaller terms before it: in 1亿2千3百万 the 万 belongs to both 2千 and 3百.
    """
    terms: list[_Figure] = []
    position, skips_places = 0, False
    while digits := _DIGITS.match(text, position):
        amount, position = Decimal(digits[0].replace(",", "").replace(" ", "")), digits.end()
        if not terms and (exponent := _EXPONENT.match(text, position)):
            power = exponent[1] or exponent[2] or exponent[3]
            amount, position = amount.scaleb(int(power.translate(_LOWERED))), exponent.end()
        term = _Figure(amount, Decimal(1).scaleb(int(amount.as_tuple().exponent)), 1)
        while scale := _scale_at(text, position):
            times = words.table("multipliers")[scale[1].lower()]
            while terms and terms[-1].scale < times:
                if not _fits(term, terms[-1], skips_places):
                    return None, ""
                term = term._replace(amount=term.amount + terms.pop().amount)
            term, position = _scaled(term, times), scale.end()
        if terms and not _fits(term, terms[-1], skips_places):
            return None, ""
        terms.append(term)
        if term.scale == 1 or not (gap := words.regex(_NEXT_TERM).match(text, position)):
            break
        position, skips_places = gap.end(), bool(gap["skips"])
    if not terms:
        return None, ""
    total = sum((term.amount for term in terms), Decimal(0))
    return _Figure(total, terms[-1].step, terms[0].scale), text[position:].strip()


def _scale_at(text: str, position: int) -> re.Match[str] | None:
    """Match a scale, unless it opens the unit, as the 千 of 5千米 or 5千克/立方米 does."""
    scale = _scales().match(text, position)
    rest = text[position:].strip()
    if scale and unit_of(rest) and without_scale(rest) == rest:
        return None
    return scale


@cache
def _scales() -> re.Pattern[str]:
    # 千万 and the like are left to the grammar, which applies one character after the other.
    scales = words.table("multipliers")
    spaced = "|".join(scale for scale in scales if not is_unspaced(scale))
    unspaced = "|".join(scale for scale in scales if is_unspaced(scale) and len(scale) == 1)
    return re.compile(rf" ?({unspaced}|(?:{spaced})(?=s?(?![a-z])))s?", re.IGNORECASE | re.ASCII)


def _fits(term: _Figure, before: _Figure, skips_places: bool) -> bool:
    """Tell whether a term can follow another. 3万5 may mean 35,000 or 30,005, but 3万零5 is plain."""
    if term.amount >= before.scale:
        return False
    return term.scale > 1 or skips_places or term.amount * 10 >= before.scale


def _scaled(figure: _Figure, times: int) -> _Figure:
    return _Figure(figure.amount * times, figure.step * times, figure.scale * times)


def _with_short_scale(figure: _Figure, rest: str, context: str) -> tuple[_Figure, str]:
    """Apply a scale such as `m` or `k`, which only a currency tells from metres or from a name."""
    written = _SHORT_SCALE.match(rest)
    if not written:
        return figure, rest
    short, after = written[1].lower(), written[2]
    if (scale := words.table("money_scales").get(short)) is None:
        return figure, rest
    unit = unit_of(after or context)
    if (unit and unit.is_money) or short in words.table("short_scales"):
        return _scaled(figure, words.table("multipliers")[scale]), after
    return figure, rest


def _money(prefix: str, suffix: str, text: str) -> Unit | None:
    """Return the currency of a sum that has one before it, and perhaps another word after it."""
    if not suffix or suffix in words.table("money_words"):
        # In English ¥ is as likely the yen as the yuan.
        unsure = prefix in ("¥", "￥") and not suffix and _LAST_WORD.search(text)
        return None if unsure else unit_of(prefix)
    if suffix.startswith(("/", "per ")):
        return unit_of(f"{prefix} {suffix}")
    before, after = unit_of(prefix), unit_of(suffix)
    if not after or not after.is_money:
        return None
    return after if before == after or prefix in ("$", "¥", "￥") else None  # several currencies share these signs


def _sum_of_parts(text: str) -> tuple[_Figure, Unit] | None:
    """Read a measure in falling units of one kind, such as `6英尺2英寸` or `2小时5分`."""
    parts = list(_PART.finditer(text))
    if len(parts) < 2 or "".join(part[0] for part in parts) != text:
        return None
    total, last = Decimal(0), None
    for part in parts:
        unit = unit_of(words.table("part_units").get(part[2], part[2]))
        if not unit or unit.base not in ("m", "s", "kg") or (last is None and "." in part[1]):
            return None
        amount = Decimal(part[1]) * unit.factor
        if last and (unit.base != last.base or unit.factor >= last.factor or amount >= last.factor):
            return None
        total, last = total + amount, unit
    assert last
    step = Decimal(1).scaleb(int(Decimal(parts[-1][1]).as_tuple().exponent)) * last.factor
    return _Figure(total, step, 1), Unit(last.base, Decimal(1))
