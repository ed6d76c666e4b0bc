"""The rough shape of a cell's text, and shares of cells."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from kgaug import words
from kgaug.tables.model import Cell
from kgaug.values import Text, is_name, is_placeholder, is_time, parse, split_list, split_note, unquoted

Shape = Literal["empty", "ordinal", "time", "number", "name", "list", "prose"]
SAMPLE = 40  # rows that are enough to judge a table by

_ARROWS = "▲▼△▽↑↓ "
_YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
_FIGURE = re.compile(r"\W{0,3}\d[\d\W]*(?:[^\W\d]{1,2}[\d\W]*){0,2}")


@lru_cache(maxsize=2**16)
def shape(text: str) -> Shape:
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
    return "list" if share(map(is_name, items)) > 0.8 else "prose"


def usual_shape(cells: Iterable[Cell]) -> tuple[Shape, float]:
    """Return the commonest shape among filled cells, and its share."""
    counts = Counter(found for cell in cells if (found := shape(cell.text)) != "empty")
    if not counts:
        return "empty", 0.0
    found, count = counts.most_common(1)[0]
    return found, count / counts.total()


def share(marks: Iterable[float]) -> float:
    """Return the mean, or 0 of nothing."""
    marks = list(marks)
    return sum(marks) / len(marks) if marks else 0.0


def distinct(cells: Iterable[Cell]) -> list[Cell]:
    """Return the filled cells, each merged cell once."""
    found: dict[int, Cell] = {}
    for cell in cells:
        if cell.text:
            found.setdefault(cell.origin, cell)
    return list(found.values())


def _is_figure(text: str) -> bool:
    """Recognise a figure in a notation that no parser knows, such as `9h20m` or `¥3 billion`."""
    if re.match(r"[$¥€£] ?\d", text):
        return True
    return len(text) < 30 and text.isascii() and bool(_FIGURE.fullmatch(text)) and not text[-1].isupper()
