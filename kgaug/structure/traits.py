"""What the scorers see of a cell, and of several cells together."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import sub

from kgaug import models
from kgaug.models.scorer import WordModel
from kgaug.models.trained import Trained
from kgaug.tables import Cell, Library
from kgaug.tables.fields import split_field
from kgaug.tables.shapes import shape, share
from kgaug.values import is_property_name, read_header, simplified, width
from kgaug.values.units import unit_of
from kgaug.words import is_unspaced

_SHAPES = ("ordinal", "time", "number", "name", "list", "prose")
_TEXT_TRAITS = (
    *_SHAPES,
    *("known", "like_property", "reads_as_property", "reads_as_name"),
    *("colon", "field", "titled", "unit", "has_unit", "width", "digits", "latin", "lines"),
)
TEXT_SORTS = ("property", "name", "value")
TRAITS = (*_TEXT_TRAITS, "marked", "th", "linked")
PROFILE = (*TRAITS, "filled", "unique", "purity", "merged")
NO_TRAITS = (-1.0,) * len(TRAITS)
NO_PROFILE = (-1.0,) * len(PROFILE)
AT = {name: place for place, name in enumerate(PROFILE)}  # where a trait or a profile holds each value

_ONE_HOT = {own: tuple(own == other for other in _SHAPES) for own in (*_SHAPES, "empty")}
_LONGEST_HEADER = 80
_MOST_LINES = 3  # that are counted in a cell
_LONGEST_WHOLE = 10  # a longer text is too rare to learn a weight for
_EDGE = 12  # characters at each end of a long text that give words
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"[^\W_]+|[%$€£#]")

Traits = Sequence[float]


class TextModel(Trained, frozen=True):
    """Tells each of `TEXT_SORTS` from the others. Its features are the `grams` of a text."""

    words: WordModel


def traits(cell: Cell, library: Library) -> Traits:
    """Return a value for each of `TRAITS`."""
    return _traits(cell.text, library.familiarity(cell.text), cell.marked, cell.header, bool(cell.anchors))


def profile(cells: Sequence[Cell], library: Library) -> Traits:
    """Return a value for each of `PROFILE`: the mean traits of the filled cells, and how alike those are."""
    filled = [cell for cell in cells if cell.text and shape(cell.text) != "empty"]
    if not filled:
        return NO_PROFILE
    unmerged = {cell.origin: cell for cell in filled}.values()
    means = mean_traits([traits(cell, library) for cell in unmerged])
    unique = len({cell.text for cell in filled}) / len(filled)
    purity = max(means[: len(_SHAPES)])
    return (*means, len(filled) / len(cells), unique, purity, 1 - len(unmerged) / len(filled))


def mean_traits(of_cells: Sequence[Traits]) -> Traits:
    count = len(of_cells)
    if count == 1:
        return of_cells[0]
    return [total / count for total in map(sum, zip(*of_cells, strict=True))]


def share_of_figures(cells: Sequence[Cell]) -> float:
    """Return what `profile` would give under `number`, without the work on the other traits."""
    shapes = {cell.origin: shape(cell.text) for cell in cells if cell.text and shape(cell.text) != "empty"}
    return share(each == "number" for each in shapes.values()) if shapes else -1


def difference(one: Traits, other: Traits) -> list[float]:
    """Return how far one cell or profile is above another, in each of `TRAITS`."""
    if one[0] < 0 or other[0] < 0:
        return [0.0] * len(TRAITS)
    return list(map(sub, one[: len(TRAITS)], other))


def shape_distance(one: Traits, other: Traits) -> float:
    """Return 0 where two cells or profiles have the same shapes, and 1 where they share none."""
    if one[0] < 0 or other[0] < 0:
        return 0.0
    return sum(map(abs, map(sub, one[: len(_SHAPES)], other))) / 2


@lru_cache(maxsize=2**16)
def grams(place: str, text: str) -> tuple[str, ...]:
    """Cut a text into the pieces that word models weigh, each marked with the `place` where the text stood."""
    text = " ".join(text.split())
    if len(text) > 2 * _EDGE and is_unspaced(text):
        text = f"{text[:_EDGE]} {text[-_EDGE:]}"
    text = _DIGITS.sub("0", simplified(text[:_LONGEST_HEADER]).casefold())
    if not text:
        return (f"{place}=",)
    if is_unspaced(text):
        text = text.replace(" ", "")
        pieces = [text[start : start + 2] for start in range(len(text) - 1)]
        pieces += [f"^{text[0]}", f"{text[-1]}$", f"{text[-2:]}$"]
    else:
        pieces = _WORD.findall(text)
        pieces += [f"{word[-3:]}$" for word in pieces[-1:]]
    whole = [f"{place}={text}"] if width(text) <= 2 * _LONGEST_WHOLE else []
    return (*whole, *[f"{place}:{piece}" for piece in pieces])


@lru_cache(maxsize=2**16)
def reads_as(text: str) -> list[float]:
    """Return the probability of each of `TEXT_SORTS`, by a text's characters. It serves for words that no list has."""
    model: TextModel = models.load("texts", TextModel)
    return model.words.probabilities(grams("", text))


def commonest_endings(place: str, texts: Sequence[str], most: int = 4) -> list[str]:
    """Return the characters or words in which some texts most often end, as 区 does among districts."""
    endings = Counter([gram for text in texts for gram in grams(place, text) if gram[-1] == "$"])
    return [ending for ending, _ in endings.most_common(most)]


@lru_cache(maxsize=2**16)
def _traits(text: str, familiarity: float, is_marked: bool, is_header: bool, is_linked: bool) -> Traits:
    is_short = len(text) < _LONGEST_HEADER
    header = read_header(text if is_short else "")
    sample = text[:_LONGEST_HEADER]
    return (
        *_ONE_HOT[shape(text)],
        familiarity,
        is_property_name(header.name),
        *reads_as(header.name or sample)[:2],
        text.endswith((":", "：")),
        split_field(text.partition("\n")[0]) is not None,
        text.startswith(("《", '"', "“")),
        is_short and unit_of(text.strip("()（）")) is not None,
        bool(header.unit),
        math.log1p(width(text)),
        sum(map(str.isdigit, sample)) / max(len(sample), 1),
        sample.isascii(),
        min(text.count("\n"), _MOST_LINES),
        is_marked,
        is_header,
        is_linked,
    )
