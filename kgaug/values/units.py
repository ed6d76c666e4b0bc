"""Units by their spelling: `万平方公里`, `g/cm³`, `US$ million`, `'000`."""

import re
from decimal import Context, Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from kgaug import words
from kgaug.values.names import simplified
from kgaug.words import is_unspaced, script_of

_LONGEST = 40  # a longer text is no unit
_QUOTIENT = Context(prec=18)  # digits that are kept of a factor such as 1/3600
_PER = r"${per}"
_POWER = re.compile(r"(.+?) ?\^?([²³23])")
_POWER_WORD = r"(?:(${square_word})|${cubic_word})(.+)"
_POWER_OF_TEN = re.compile(r"[×x]? ?(?:10([²³⁴⁵⁶⁷⁸⁹])|10\^([2-9])|['’,1]?((?:,?000)+|0{4})['’]?s?)(?!\d) ?")
_FIGURED_SCALE = re.compile(r"^10{1,3}\D")  # such as 10亿
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_SPEED = "km/h"  # the base unit of speeds, though it is no quotient of base units


class Unit(NamedTuple):
    base: str  # empty for a count
    factor: Decimal  # how many of the base it is

    @property
    def is_money(self) -> bool:
        return self.base in currencies()


ONE = Unit("", Decimal(1))


@cache
def currencies() -> frozenset[str]:
    return frozenset(words.table("currencies").values())


@lru_cache(maxsize=2**14)
def unit_of(spelling: str) -> Unit | None:
    """Return the unit that may follow a figure, with any scale before it."""
    if len(spelling) > _LONGEST:
        return None
    spelling = simplified(spelling.strip())
    if unit := _unscaled(spelling):
        return unit
    scale, rest = _split_scale(spelling)
    unit = _unscaled(rest) if rest else ONE
    if not scale or not unit:
        return None
    return Unit(unit.base, unit.factor * words.table("multipliers")[scale])


def without_scale(spelling: str) -> str:
    """Return 元 for 万元. The 千 of 千米 is no scale."""
    plain = simplified(spelling)
    if _unscaled(plain):
        return spelling
    rest = _split_scale(plain)[1]
    return spelling[len(spelling) - len(rest) :]


@lru_cache(maxsize=2**14)
def read_unit(text: str) -> str:
    """Respell a unit as a header states it, so that it can follow a figure. Return nothing for what is no unit."""
    text = " ".join(text.split())
    if not text or len(text) > _LONGEST:
        return ""
    if unit_of(text):
        return text
    text = words.pattern("unit_filler").sub(" ", simplified(text))
    if not _POWER_OF_TEN.search(text):
        text = text.replace(",", " ")
    text = " ".join(text.split())
    text = _FIGURED_SCALE.sub(lambda scale: words.table("figured_scales").get(scale[0], scale[0]), text)
    if unit_of(text):
        return text
    spelling = _from_power_of_ten(text) or _from_words(text)
    return spelling if spelling and unit_of(spelling) else ""


def join_unit(figure: str, unit: str) -> str:
    """Put a unit after a figure, with a space where its language has one."""
    tight = not unit or is_unspaced(unit[0]) or unit[0] in "%‰/"
    return figure + unit if tight else f"{figure} {unit}"


def _unscaled(spelling: str) -> Unit | None:
    if unit := _simple(spelling):
        return unit
    parts = words.regex(_PER).split(spelling)
    if len(parts) != 2:
        return None
    numerator, denominator = map(str.strip, parts)
    above = _simple(numerator) if numerator else ONE
    period = words.table("periods").get(denominator)
    below = Unit(period, Decimal(1)) if period else _simple(denominator)
    if not above or not below or not (below.base or above.base):
        return None
    if (above.base, below.base) == ("m", "s"):
        return Unit(_SPEED, _QUOTIENT.divide(above.factor * Decimal("3.6"), below.factor))
    return Unit(f"{above.base}/{below.base or 1}", _QUOTIENT.divide(above.factor, below.factor))


def _simple(spelling: str) -> Unit | None:
    if code := words.table("currencies").get(spelling):
        return Unit(code, Decimal(1))
    units = words.table("units")
    if spelling in units:
        return Unit(units[spelling][0], Decimal(units[spelling][1]))
    if spelling.endswith(("²", "³", "2", "3")) and (power := _POWER.fullmatch(spelling)):
        length, squared = power[1], power[2] in "²2"
    elif power := words.regex(_POWER_WORD).fullmatch(spelling):
        length, squared = power[2], bool(power[1])
    else:
        return None
    if length not in units or units[length][0] != "m":
        return None
    return Unit("m²", Decimal(units[length][1]) ** 2) if squared else Unit("m³", Decimal(units[length][1]) ** 3)


def _split_scale(spelling: str) -> tuple[str, str]:
    """Split off the longest scale that leaves a unit, so that 万千瓦 is 万 and 千瓦."""
    if not spelling.startswith(_scales()):
        return "", spelling
    for scale in _scales():
        rest = spelling.removeprefix(scale).strip()
        if spelling.startswith(scale) and (not rest or _unscaled(rest)):
            return scale, rest
    return "", spelling


@cache
def _scales() -> tuple[str, ...]:
    """Return the words for scales, the longest first."""
    return tuple(sorted(words.table("multipliers"), key=len, reverse=True))


def _from_power_of_ten(text: str) -> str:
    """Respell `'000 t`, `$000` or `10⁴人`."""
    power = _POWER_OF_TEN.search(text)
    if not power or (power.start() and power.end() < len(text)):
        return ""
    raised, exponent, written_out = power.groups()
    zeros = written_out.count("0") if written_out else int(exponent or _RAISED.index(raised))
    rest = (text[: power.start()] + text[power.end() :]).strip(" ,")
    scales = [scale for scale, times in words.table("multipliers").items() if times == 10**zeros]
    alike = [scale for scale in scales if script_of(scale) is script_of(rest)]
    return join_unit((alike or scales)[0], rest) if scales else ""


def _from_words(text: str) -> str:
    """Respell a scale and a unit that come in any order, as in `US$ millions`, `£bn` or `人民币万元`."""
    if not (word := _scale_word().search(text)):
        return ""
    before, after = text[: word.start()].strip(), text[word.end() :].strip()
    unit = before or after
    if before and after and after not in words.table("money_words"):
        return ""
    measure = _unscaled(unit)
    scale = word[0].lower().removesuffix("s")
    if scale in words.table("multipliers"):
        return join_unit(scale, unit)
    if (measure and measure.is_money) or (not unit and scale in words.table("short_scales")):
        return join_unit(words.table("money_scales")[scale], unit)
    return ""


@cache
def _scale_word() -> re.Pattern[str]:
    scales = sorted([*words.table("multipliers"), *words.table("money_scales")], key=len, reverse=True)
    spaced = "|".join(scale for scale in scales if not is_unspaced(scale))
    unspaced = "|".join(filter(is_unspaced, scales))
    return re.compile(rf"{unspaced}|(?<![a-z])(?:{spaced})s?(?![a-z$])", re.IGNORECASE)
