"""Whether a value was cut rightly from its cell, and is a value at all."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kgaug.interpret import Knowledge
from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import Decision
from kgaug.structure.traits import grams
from kgaug.tables.fields import split_field
from kgaug.tables.items import Item
from kgaug.tables.shapes import shape
from kgaug.values import HAN, Date, Header, Number, Range, Text, fold, is_time, simplified, width
from kgaug.words import Language

_FORMULA = re.compile(r"[<>=≤≥±]|\s\d+\.\d+$|^\d{4}年|\(\d{4}| ,|^[a-z]$|\d\s*[~～]\s*\d")
_HALF_ERROR = re.compile(r"\d ?±? ?\+\d*\.\d+$")  # of 7.1 +2.5 over −2.9
_BRACKETS = (("（(", "）)"), ("《", "》"), ("“", "”"))
_LOOKED_AT = 400  # characters of a cell


class ValueCase(NamedTuple):
    """One value, beside what else was cut from its cell."""

    item: Item
    text: str  # the start of the cell
    first: Item
    values: int  # how many
    has_prose: bool  # among the values
    header: Header
    is_key: bool  # it names the row's entity
    knowledge: Knowledge
    language: Language


def value_cases(
    values: Sequence[Item], text: str, header: Header, is_key: bool, knowledge: Knowledge, language: Language
) -> list[ValueCase]:
    has_prose = any(isinstance(item.value, Text) and not item.name for item in values)
    shared = text[:_LOOKED_AT], values[0], len(values), has_prose, header, is_key, knowledge, language
    return [ValueCase(item, *shared) for item in values]


@lru_cache(maxsize=2**14)
def soundness(cut: ValueCase) -> float:
    return cut.knowledge.chooser.weigh(VALUE, cut)["yes"]


VALUE: Decision[ValueCase, YesNo] = Decision("value", YES_NO)


@VALUE.features(("key", "name", "prose", "number", "date", "range", "linked", "titled", "noted", "chinese", "width"))
def form(cut: ValueCase) -> Sequence[float]:
    """What sort of value it is."""
    item = cut.item
    sorts = [isinstance(item.value, each) for each in (Number, Date, Range)]
    is_prose = isinstance(item.value, Text) and not item.name
    marks = item.target is not None, bool(item.name) and item.name != item.text, bool(item.note)
    return (
        cut.is_key,
        bool(item.name),
        is_prose,
        *sorts,
        *marks,
        bool(HAN.search(item.text)),
        math.log1p(width(item.text)),
    )


@VALUE.features(("values", "is_first", "share_of_cell", "lines", "own_line", "prose_beside", "unlike_first"))
def in_cell(cut: ValueCase) -> Sequence[float]:
    """How it stands among the other values of its cell."""
    item, lines = cut.item, cut.text.split("\n")
    is_unlike = is_time(item.value) != is_time(cut.first.value) or bool(item.name) != bool(cut.first.name)
    own_line = any(line.startswith(item.text) and len(line) <= len(item.text) + len(item.note) + 3 for line in lines)
    place = cut.values, item is cut.first, len(item.text) / max(len(cut.text), 1), len(lines)
    return *place, own_line, cut.has_prose and cut.values > 1, is_unlike


@VALUE.features(("comma", "space", "slash", "colon", "both_commas", "full_stop", "narrowed"))
def separators(cut: ValueCase) -> Sequence[float]:
    """The signs in the line that it was cut from. Prose has both sorts of comma, and lists have not."""
    line = next((line for line in cut.text.split("\n") if cut.item.text in line), "").replace(cut.item.text, "¤")
    beside = "".join(re.findall(r"(?:. ?)?¤.?", line))
    narrows = line.isascii() and line.count(", ") <= 2 and ", ¤" in line  # Glasgow, Scotland
    signs = [any(sign in beside for sign in signs) for signs in ("，,", " ", "/", ":：")]
    return *signs, "，" in line and "、" in line, "。" in line, narrows


@VALUE.features(("unbalanced", "stray_edge", "dangling", "elliptical", "half_error"))
def ragged(cut: ValueCase) -> Sequence[float]:
    """It has an open bracket, or a stray sign or word at its edge."""
    text = cut.item.text
    unbalanced = any(sum(map(text.count, opening)) != sum(map(text.count, closing)) for opening, closing in _BRACKETS)
    stray = text[0] in "，、；：,;:)）&/（(←→" or text[-1] in "、：:&/—-~←→"
    words = (cut.language.has(name, text) for name in ("dangling", "elliptical"))
    return unbalanced, stray, *words, bool(_HALF_ERROR.search(text))


@VALUE.features(
    ("field", "formula", "header_word", "known_property", "own_header", "spaces", "commas", "digits", "scripts")
)
def content(cut: ValueCase) -> Sequence[float]:
    """Signs that it is a header, a field, or several things in one."""
    text, library = cut.item.text[:_LOOKED_AT], cut.knowledge.library
    has_both_scripts = bool(HAN.search(text)) and bool(re.search("[A-Za-z]{3}", text))
    return (
        split_field(text) is not None,
        bool(_FORMULA.search(text)),
        library.is_built_in(text),
        library.familiarity(text),
        fold(text) == fold(cut.header.name),
        text.count(" ") if HAN.search(text) else 0,
        sum(map(text.count, "，,、；;")),
        sum(map(str.isdigit, text)) / len(text),
        has_both_scripts,
    )


@VALUE.features(("wants_date", "wants_code", "has_unit", "describes", "known", "shape_fits"))
def header(cut: ValueCase) -> Sequence[float]:
    """What its header leads one to expect."""
    own = cut.header
    describes = cut.language.has("description_header", simplified(own.name))
    fits = shape(cut.item.text) == "time" if own.expect == "date" else -1
    return (
        own.expect == "date",
        own.expect == "code",
        bool(own.unit),
        describes,
        cut.knowledge.library.familiarity(own.name),
        fits,
    )


@VALUE.words
def own_words(cut: ValueCase) -> Iterator[str]:
    yield from (gram for gram in grams("value", cut.item.text) if not gram[-1].isalnum() or "^" in gram or "=" in gram)
    yield from grams("header", cut.header.name)
