"""Whether two values say the same, and how alike they are."""

import re
from decimal import Decimal
from functools import lru_cache

from rapidfuzz.distance import Indel

from kgaug import words
from kgaug.values.model import Date, Number, Range, Text, Value
from kgaug.values.names import fold, simplified
from kgaug.words import UNSPACED_LETTERS, width

_SERIES_MARK = r"${series_mark}"
_GLOSSED = re.compile(rf"([{UNSPACED_LETTERS}·]{{2,}}) ?[（(]?([A-Z][a-z]*\.?(?: [A-Za-z][a-z]+| L\.)*)[）)]?")
_LONGEST_GLOSSED = 80
# In a narrower name, one letter makes another name: four Latin letters, or four Chinese characters.
_FUZZY_ASCII_WIDTH, _FUZZY_WIDTH = 4, 8
_SIMILAR_SPELLING = 0.8  # under this, two texts are not alike at all
_MOST_ROUNDING = Decimal("0.01")  # of a number
_SAME_YEAR = 0.6  # the similarity of two days of one year
# That of two numbers starts here, and falls to 0 where they differ by a fifth.
_NEAR_NUMBER, _LOSS_BY_GAP = 0.8, 4


def same(a: Value, b: Value) -> bool:
    """Tell whether two values agree, at the precision of the coarser one."""
    match a, b:
        case Number(), Number():
            return _same_number(a, b)
        case Date(), Date():
            return all(x == y for x, y in zip(a.parts, b.parts, strict=False))
        case Range(), Range():
            return same(a.start, b.start) and (same(a.end, b.end) if a.end and b.end else a.end == b.end)
        case Text(), Text():
            return _spelling(a.text) == _spelling(b.text) or _glosses(a.text, b.text) or _glosses(b.text, a.text)
        case (Date() as date, Number() as number) | (Number() as number, Date() as date):
            return not number.unit and number.amount == date.year
        case (Text() as code, Number() as number) | (Number() as number, Text() as code):
            return code.text == str(number.amount)
    return False


def similarity(a: Value, b: Value) -> float:
    """Return 1 for the same value, less for one that could be an older or sloppier copy, and else 0."""
    if same(a, b):
        return 1.0
    match a, b:
        case Number(), Number() if a.amount * b.amount > 0 and (a.unit == b.unit or not (a.unit and b.unit)):
            gap = abs(a.amount - b.amount) / max(abs(a.amount), abs(b.amount))
            return max(0.0, _NEAR_NUMBER - _LOSS_BY_GAP * float(gap))
        case Date(), Date():
            return _SAME_YEAR if a.year == b.year else 0.0
        case Text(), Text():
            score = name_similarity(a.text, b.text)
            return score if score >= _SIMILAR_SPELLING else 0.0
    return 0.0


def name_similarity(a: str, b: str) -> float:
    """Score two spellings from 0 to 1. Short names must be equal, and 第一中学 is never 第二中学."""
    x, y = fold(a), fold(b)
    if x == y:
        return 1.0 if x else 0.0
    least_width = _FUZZY_ASCII_WIDTH if x.isascii() else _FUZZY_WIDTH
    if min(width(x), width(y)) < least_width or _series_marks(a) != _series_marks(b):
        return 0.0
    return Indel.normalized_similarity(x, y)


@lru_cache(maxsize=2**16)
def _series_marks(name: str) -> list[str]:
    """List the parts that tell one of a series from the next: numbers, directions and the like."""
    return words.regex(_SERIES_MARK).findall(name)


def _spelling(text: str) -> tuple[str, list[str]]:
    """Fold a text but keep its numbers apart, so that 1.5版 is not 15版."""
    return fold(text) or text, re.findall(r"\d+", text)


def _glosses(full: str, short: str) -> bool:
    """Tell whether a text is another with its Latin or English name after it: 兔科 Leporidae, and 兔科."""
    glossed = _GLOSSED.fullmatch(full) if len(short) < len(full) <= _LONGEST_GLOSSED else None
    if not glossed:
        return False
    name, latin = glossed.groups()
    # One Latin word after a name is more often a model, as in 华为 Mate.
    translated = " " in latin or words.has("taxon_rank", simplified(name))
    return translated and fold(short) in (fold(name), fold(latin))


def _same_number(a: Number, b: Number) -> bool:
    if a.bound != b.bound and {a.bound, b.bound} != {"~", ""}:
        return False
    if a.unit == b.unit:
        return _close(a.amount, a.step, b.amount, b.step)
    if a.unit and b.unit:
        return False
    # A bare number may be in the other's base unit, or in the unit that the other was written in.
    bare, measured = (b, a) if a.unit else (a, b)
    return bare.amount == measured.written or _close(bare.amount, bare.step, measured.amount, measured.step)


def _close(a: Decimal, a_step: Decimal, b: Decimal, b_step: Decimal) -> bool:
    """Allow for rounding, but not so much that 2万 is 24,000."""
    gap = abs(a - b)
    is_rounding = gap <= max(a_step, b_step) / 2
    return gap == 0 or (is_rounding and gap <= _MOST_ROUNDING * max(abs(a), abs(b)))
