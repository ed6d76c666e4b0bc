"""Whether a value was cut rightly from its cell, and is a value at all."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from kgaug.interpret import Knowledge
from kgaug.models.chooser import YES_NO, YesNo
from kgaug.models.decisions import ScoredDecision
from kgaug.structure.traits import grams
from kgaug.tables.fields import split_field
from kgaug.tables.items import Item
from kgaug.tables.shapes import shape
from kgaug.values import Date, Header, Number, Range, Text, fold, is_time, simplified, width
from kgaug.words import Language, is_unspaced, regex

_FORMULA = r"[<>=≤≥±]|\s\d+\.\d+$|${leading_year}|\(\d{4}| ,|^[a-z]$|\d\s*[~～]\s*\d"
_HALF_ERROR = re.compile(r"\d ?±? ?\+\d*\.\d+$")  # of 7.1 +2.5 over −2.9
_BRACKETS = (("（(", "）)"), ("《", "》"), ("“", "”"))
_ANY_BRACKET = re.compile("[（(）)《》“”]")
_LATIN_WORD = re.compile("[A-Za-z]{3}")
_PLACEHOLDER = "¤"  # stands for the value in its line
_AROUND_VALUE = re.compile(f"(?:. ?)?{_PLACEHOLDER}.?")
_SEPARATORS = tuple(map(frozenset, ("，,", " ", "/", ":：")))
_BRACKET_LENGTH = 3  # of the signs around a note, with a space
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
def soundness(case: ValueCase) -> float:
    return case.knowledge.chooser.weigh(VALUE, case)["yes"]


VALUE: ScoredDecision[ValueCase, YesNo] = ScoredDecision("value", YES_NO)


@VALUE.features(("key", "name", "prose", "number", "date", "range", "linked", "titled", "noted", "unspaced", "width"))
def form(case: ValueCase) -> Sequence[float]:
    """What sort of value it is."""
    item = case.item
    sorts = [isinstance(item.value, sort) for sort in (Number, Date, Range)]
    is_prose = isinstance(item.value, Text) and not item.name
    marks = item.target is not None, bool(item.name) and item.name != item.text, bool(item.note)
    return (
        case.is_key,
        bool(item.name),
        is_prose,
        *sorts,
        *marks,
        is_unspaced(item.text),
        math.log1p(width(item.text)),
    )


@VALUE.features(("values", "is_first", "share_of_cell", "lines", "own_line", "prose_beside", "unlike_first"))
def in_cell(case: ValueCase) -> Sequence[float]:
    """How it stands among the other values of its cell."""
    item, lines = case.item, case.text.split("\n")
    is_unlike = is_time(item.value) != is_time(case.first.value) or bool(item.name) != bool(case.first.name)
    own_line = any(
        line.startswith(item.text) and len(line) <= len(item.text) + len(item.note) + _BRACKET_LENGTH for line in lines
    )
    place = case.values, item is case.first, len(item.text) / max(len(case.text), 1), len(lines)
    return *place, own_line, case.has_prose and case.values > 1, is_unlike


@VALUE.features(("comma", "space", "slash", "colon", "both_commas", "full_stop", "narrowed"))
def separators(case: ValueCase) -> Sequence[float]:
    """The signs in the line that it was cut from. Prose has both sorts of comma, and lists have not."""
    line = next((line for line in case.text.split("\n") if case.item.text in line), "")
    line = line.replace(case.item.text, _PLACEHOLDER)
    beside = "".join(_AROUND_VALUE.findall(line))
    narrows = line.isascii() and line.count(", ") <= 2 and f", {_PLACEHOLDER}" in line  # Glasgow, Scotland
    is_beside = [not separator.isdisjoint(beside) for separator in _SEPARATORS]
    return *is_beside, "，" in line and "、" in line, "。" in line, narrows


@VALUE.features(("unbalanced", "stray_edge", "dangling", "elliptical", "half_error"))
def ragged(case: ValueCase) -> Sequence[float]:
    """It has an open bracket, or a stray sign or word at its edge."""
    text = case.item.text
    stray = text[0] in "，、；：,;:)）&/（(←→" or text[-1] in "、：:&/—-~←→"
    words = (case.language.has(name, text) for name in ("dangling", "elliptical"))
    return _is_unbalanced(text), stray, *words, bool(_HALF_ERROR.search(text))


@VALUE.features(
    ("field", "formula", "header_word", "known_property", "own_header", "spaces", "commas", "digits", "scripts")
)
def content(case: ValueCase) -> Sequence[float]:
    """Whether it is a header, a field, or several things in one."""
    text, library = case.item.text[:_LOOKED_AT], case.knowledge.library
    has_both_scripts = is_unspaced(text) and bool(_LATIN_WORD.search(text))
    return (
        split_field(text) is not None,
        bool(regex(_FORMULA).search(text)),
        library.is_built_in(text),
        library.familiarity(text),
        fold(text) == fold(case.header.name),
        text.count(" ") if is_unspaced(text) else 0,
        sum(map(text.count, "，,、；;")),
        sum(map(str.isdigit, text)) / len(text),
        has_both_scripts,
    )


@VALUE.features(("wants_date", "wants_code", "has_unit", "describes", "known", "shape_fits"))
def header(case: ValueCase) -> Sequence[float]:
    """What its header leads one to expect."""
    own, expected = case.header, case.header.expect
    describes = case.language.has("description_header", simplified(own.name))
    fits = shape(case.item.text) == "time" if expected == "date" else -1
    return (
        expected == "date",
        expected == "code",
        bool(own.unit),
        describes,
        case.knowledge.library.familiarity(own.name),
        fits,
    )


@VALUE.words
def own_words(case: ValueCase) -> Iterator[str]:
    yield from (gram for gram in grams("value", case.item.text) if not gram[-1].isalnum() or "^" in gram or "=" in gram)
    yield from grams("header", case.header.name)


def _is_unbalanced(text: str) -> bool:
    if not _ANY_BRACKET.search(text):
        return False
    return any(sum(map(text.count, opening)) != sum(map(text.count, closing)) for opening, closing in _BRACKETS)
