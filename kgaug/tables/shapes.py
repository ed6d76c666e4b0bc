"""The rough shape of a cell's text, and shares of cells."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from kgaug import words
from kgaug.tables.model import Cell
from kgaug.values import Text, is_name, is_placeholder, is_time, parse, split_list, split_note, unquoted

TextShape = Literal["empty", "ordinal", "time", "number", "name", "list", "prose"]
SAMPLE = 40  # rows that are enough to judge a table by

_ARROWS = "▲▼△▽↑↓ "
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_SUM = re.compile(r"[$¥€£] ?\d")
_NAME_SHARE = 0.8  # of a text's parts; with fewer names, its separators are those of prose
_LONGEST_FIGURE = 30
_FIGURE = re.compile(r"\W{0,3}\d[\d\W]*(?:[^\W\d]{1,2}[\d\W]*){0,2}")


@lru_cache(maxsize=2**16)
def shape(text: str) -> TextShape:
    if is_placeholder(text):
        return "empty"
    if words.has("numbering", text):
        return "ordinal"
    core = split_note(text)[0]
    value = parse(core.lstrip(_ARROWS) or core)
    if is_time(value) or _YEAR.fullmatch(core) or words.has("day_of_year", core):
        return "time"
    if not isinstance(value, Text) or not any(map(str.isalpha, core)) or _is_figure(core):
        return "number"
    items = [unquoted(split_note(item)[0]) for item in split_list(text)]
    if len(items) < 2:
        return "name" if is_name(core) else "prose"
    if all(is_time(parse(item)) for item in items):
        return "time"
    return "list" if share(map(is_name, items)) > _NAME_SHARE else "prose"


def usual_shape(cells: Iterable[Cell]) -> tuple[TextShape, float]:
    """Return the commonest shape among filled cells, and its share."""
    counts = Counter(shape(cell.text) for cell in cells)
    del counts["empty"]
    if not counts:
        return "empty", 0.0
    commonest, count = counts.most_common(1)[0]
    return commonest, count / counts.total()


def share(marks: Iterable[float]) -> float:
    """Return the mean, or 0 of nothing."""
    marks = list(marks)
    return sum(marks) / len(marks) if marks else 0.0


def distinct(cells: Iterable[Cell]) -> list[Cell]:
    """Return the filled cells, each merged cell once."""
    by_origin: dict[int, Cell] = {}
    for cell in cells:
        if cell.text:
            by_origin.setdefault(cell.origin, cell)
    return list(by_origin.values())


def _is_figure(text: str) -> bool:
    """Recognise a figure in a notation that no parser knows, such as `9h20m` or `¥3 billion`."""
    if _SUM.match(text):
        return True
    return len(text) < _LONGEST_FIGURE and text.isascii() and bool(_FIGURE.fullmatch(text)) and not text[-1].isupper()
