"""The numerals in a cell, and how those of a metric compare."""

import math
import re
from decimal import Decimal

from msgspec import Struct

from kgaug import words
from kgaug.papers.model import CITATION
from kgaug.papers.wording import says
from kgaug.values.numbers import parse_number

_DIGITS = r"[\d,]*\.?\d+"
_MARKS = r"[\s*†‡§¶↑↓~≈<>≤≥°·✓]*"
_NUMERAL = re.compile(
    rf"""{_MARKS} (?P<value> (?P<number> [-–−+]?{_DIGITS}) (?: \ ?(?:%|[kKMBG]\b))? )
    (?: \ ?(?:ms|s|dB|mm|x|×|fps|h)\b )?                   # a unit
    (?: \^{_DIGITS} )? {_MARKS}                            # a footnote
    (?: (?:±|\+/?-|[-+↑↓])\ ?{_DIGITS}\ ?%? )? {_MARKS}    # a deviation or a gain
    (?: [(\[] [^()]{{0,24}} [)\]] %? )? {_MARKS} \.?       # a remark""",
    re.VERBOSE,
)
_POWER_OR_RANGE = re.compile(r"\s*(?:10\^|\d+ ?[-–−] ?\d)")
_SLASH = re.compile(r"(?<!\+)/(?![^()]*\))")
_DECIMAL_COMMA = re.compile(r",(?=\d\d?$)")
_PADDING = re.compile(r"(?<![\d,.])0*(?=\.)|(?<![\d,.])0+(?=\d,?\d*\.)")
_TELLING_DIGITS = 3
_LEAST = 1e-3  # so that zero has a magnitude
_LONGEST = 80  # characters of a cell with numerals


class Numeral(Struct, frozen=True):
    value: str  # as written
    number: Decimal
    part: int = 0  # in a cell such as `32.1 / 0.89`
    parts: int = 1

    @property
    def decimals(self) -> int:
        return -int(self.number.as_tuple().exponent)

    @property
    def magnitude(self) -> float:
        return math.log10(abs(float(self.number)) + _LEAST)

    @property
    def is_telling(self) -> bool:
        """Whether it has so many digits that the same number elsewhere is likely to be the same score."""
        return len(self.number.as_tuple().digits) >= _TELLING_DIGITS


def read_numerals(text: str) -> list[Numeral]:
    """Return the numerals of a cell, or none if it holds anything else."""
    if len(text) > _LONGEST or _POWER_OR_RANGE.match(text):
        return []
    parts = _SLASH.split(text.replace(CITATION, ""))
    numerals = []
    for place, part in enumerate(parts):
        match = _NUMERAL.fullmatch(part)
        if match and (number := parse_number(_respelled(match["number"]))):
            numerals.append(Numeral(match["value"], number.amount, place, len(parts)))
        elif any(map(str.isalnum, part)):
            return []
    return numerals


def _respelled(number: str) -> str:
    """Spell `91,4`, `.914` and `09.1` as plain decimals. Outside a table of scores they would be ambiguous."""
    number = _DECIMAL_COMMA.sub(".", number)
    return _PADDING.sub(lambda zeros: "0" if zeros.string[zeros.end()] == "." else "", number)


def comparable(numeral: Numeral, metric: str, labels: str, in_fractions: bool) -> Decimal:
    """Return a number that compares across tables. A rate written as fractions throughout becomes a percentage."""
    if power := words.table("paper_scales").get(numeral.value[-1]):
        return numeral.number * int(10**power)
    # An error under 1% is common, and an accuracy under 1% is not.
    is_percentage = "%" in labels and says("lower_is_better", metric)
    is_rate = says("rate", metric) or "%" in labels
    return numeral.number * 100 if in_fractions and is_rate and not is_percentage else numeral.number


def higher_is_better(metric: str, labels: str = "") -> bool:
    """Infer a metric's direction from an arrow beside it in the table, or else from its name."""
    for text in (labels, metric):
        if ("↑" in text) != ("↓" in text):
            return "↑" in text
    return not says("lower_is_better", metric)
