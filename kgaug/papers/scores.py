"""The scores in a cell, and how the scores of a metric compare."""

import math
import re
from decimal import Decimal

from msgspec import Struct

from kgaug.papers import words
from kgaug.papers.model import CITATION

_NUMBER = r"(?:[1-9]\d{0,2}(?:,\d{3}){1,5}(?:\.\d{1,18})?|\d{1,18},\d\d?|\d{1,18}(?:\.\d{1,18})?|\.\d{1,18})"
_MARKS = r"[\s*†‡§¶↑↓~≈<>≤≥°·✓]*"
_SCORE = re.compile(
    rf"{_MARKS}(?P<value>(?P<number>[-–−+]?{_NUMBER})(?: ?(?:%|[kKMBG]\b))?)(?: ?(?:ms|s|dB|mm|x|×|fps|h)\b)?"
    rf"(?:\^{_NUMBER})?{_MARKS}(?:(?:±|\+/?-|[-+↑↓]) ?{_NUMBER} ?%?)?{_MARKS}(?:[(\[][^()]{{0,24}}[)\]]%?)?{_MARKS}\.?"
)
_POWER_OR_RANGE = re.compile(r"\s*(?:10\^|\d+ ?[-–−] ?\d)")
_PARTS = re.compile(r"(?<!\+)/(?![^()]*\))")
_MULTIPLES = {"k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9, "G": 10**9}
_LONGEST = 80


class Score(Struct, frozen=True):
    value: str  # as written
    number: Decimal
    part: int = 0  # in a cell such as `32.1 / 0.89`
    parts: int = 1

    @property
    def decimals(self) -> int:
        return -int(self.number.as_tuple().exponent)

    @property
    def digits(self) -> int:
        return len(self.number.as_tuple().digits)

    @property
    def magnitude(self) -> float:
        return math.log10(abs(float(self.number)) + 1e-3)

    @property
    def telling(self) -> bool:
        """Tell whether the same number elsewhere is likely to be the same score."""
        return self.digits > 2


def read_scores(text: str) -> list[Score]:
    """Return the scores of a cell, or none if it holds anything else."""
    if len(text) > _LONGEST or _POWER_OR_RANGE.match(text):
        return []
    parts = _PARTS.split(text.replace(CITATION, ""))
    found = [_SCORE.fullmatch(part) for part in parts]
    if any(not match and any(map(str.isalnum, part)) for match, part in zip(found, parts, strict=True)):
        return []
    return [Score(match["value"], _number(match["number"]), n, len(parts)) for n, match in enumerate(found) if match]


def _number(written: str) -> Decimal:
    written = re.sub(r",(?=\d\d?$)", ".", written).replace(",", "")
    return Decimal(re.sub("[–−]", "-", written))


def comparable(score: Score, metric: str, labels: str, in_fractions: bool) -> Decimal:
    """Return a number that compares across tables. A rate written as fractions throughout becomes a percentage."""
    if score.value[-1] in _MULTIPLES:
        return score.number * _MULTIPLES[score.value[-1]]
    # An error under 1% is common, and an accuracy under 1% is not.
    percent = "%" in labels and words.has("lower_is_better", metric)
    rate = words.has("rate", metric) or "%" in labels
    return score.number.scaleb(2) + 0 if in_fractions and rate and not percent else score.number


def higher_is_better(metric: str, labels: str = "") -> bool:
    """Infer a metric's direction from an arrow beside it in the table, or else from its name."""
    for text in (labels, metric):
        if ("↑" in text) != ("↓" in text):
            return "↑" in text
    return not words.has("lower_is_better", metric)
