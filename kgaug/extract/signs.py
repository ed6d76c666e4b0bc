"""What the wording of a value or a qualifier shows about a fact."""

import re

from kgaug import words
from kgaug.extract.naming import Name
from kgaug.tables import Cell, Kind, Library
from kgaug.tables.fields import split_field
from kgaug.tables.items import Item, items
from kgaug.tables.shapes import shape
from kgaug.values import HAN, Header, Number, Range, Text, is_time, parse, simplified

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_FORMULA = re.compile(r"[<>=≤≥±]|\s\d+\.\d+$|^\d{4}年|\(\d{4}| ,|^[a-z]$|\d\s*[~～]\s*\d")
_HALF_ERROR = re.compile(r"\d ?±? ?\+\d*\.\d+$")  # of 7.1 +2.5 over −2.9
_BRACKETS = (("（(", "）)"), ("《", "》"), ("“", "”"))


def is_dated(text: str) -> bool:
    return shape(text) == "time" or (bool(_YEAR.match(text)) and "《" not in text)


def limits(qualifier: str, item: Item) -> bool:
    """Tell whether a fact is untrue without a qualifier: an ended term, a mere nomination, a figure's year."""
    if len(qualifier) > 60:
        return False
    period = parse(qualifier, "date")
    ended = (isinstance(period, Range) and is_time(period) and period.end is not None) or words.has(
        "ended", simplified(qualifier)
    )
    figure = isinstance(item.value, Number) or (
        isinstance(item.value, Text)
        and bool(re.match(r"\D{0,4}\d[\d,.]", item.text))
        and not item.target
        and len(HAN.findall(item.text)) < 4
        and not _YEAR.search(item.text)
    )
    return ended or words.has("not_won", simplified(qualifier)) or (figure and is_dated(qualifier))


def signs_of_value(cell: Cell, header: Header, item: Item, library: Library) -> dict[str, float]:
    """Return the signs that a value was cut wrongly from its cell, or is none."""
    siblings, field = items(cell, header), split_field(item.text)
    several = len(siblings) > 1
    elliptical = any(words.has("elliptical", each.text) for each in siblings[:-1])  # 第25、第26团
    two_sorts = simplified(header.name).casefold() in words.table("time_and_place")
    return {
        "prose": isinstance(item.value, Text) and not item.name,
        "ragged": _is_ragged(item.text) or bool(field and library.familiarity(field[0])) or elliptical,
        "cut": several and not item.target and item.text[0] != "《" and not (HAN.search(item.text) and item.name),
        "cut_from_prose": several
        and not item.target
        and (_is_clause(item, cell) or any(isinstance(each.value, Text) and not each.name for each in siblings)),
        "mixed": several and not two_sorts and (_is_odd(item, siblings[0], header) or _narrows(item, cell)),
        "header_word": bool(item.name) and not item.target and library.is_built_in(item.name),
        "formula": bool(item.name) and bool(_FORMULA.search(item.name)),
        "linked": item.target is not None,
    }


def signs_of_name(name: Name, header: Header, kind: Kind) -> dict[str, float]:
    """Return the signs that a name is no property's."""
    # Such a header over the key is that of a time, a code or an attribute, and hardly of what a page lists.
    no_relation = header.expect != "any" or header.says("own_header") or header.says("group_header")
    return {
        "naming": name.fitness - 1,
        "vague": name.fitness <= 0.1,
        "named_by_heading": name.source == "heading",
        "attribute_as_relation": name.source == "key's header" and no_relation and kind != "matrix",
    }


def _is_odd(item: Item, first: Item, header: Header) -> bool:
    """Tell whether a value is of another sort than its cell's first: a date among names, or words among codes."""
    wordy = header.expect == "code" and item is not first and bool(re.search(r"[a-z]{4}|[\u3400-\u9fff]{2}", item.text))
    return wordy or is_time(item.value) != is_time(first.value) or (item is not first and item.text[0] in "+−")


def _narrows(item: Item, cell: Cell) -> bool:
    """Tell whether a name may only say where the one before it is, as in `Glasgow, Scotland`."""
    return not HAN.search(cell.text) and cell.text.count(", ") <= 2 and f", {item.text}" in cell.text


def _is_clause(item: Item, cell: Cell) -> bool:
    """Tell whether a piece was cut from a line that has both sorts of comma, as prose has and lists have not."""
    return item.text[0] != "《" and any(
        "，" in line and "、" in line and item.text in line for line in cell.text.split("\n")
    )


def _is_ragged(text: str) -> bool:
    """Tell whether a text has an open bracket, or a stray sign at its edge."""
    unbalanced = any(sum(map(text.count, opening)) != sum(map(text.count, closing)) for opening, closing in _BRACKETS)
    return (
        unbalanced
        or bool(_HALF_ERROR.search(text))
        or text[0] in "，、；：,;:)）&/（(←→"
        or text[-1] in "、：:&/—-~←→"
        or words.has("dangling", text)
    )
