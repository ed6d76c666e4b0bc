"""The values in one cell, each with its note and its link."""

import re
from functools import lru_cache

from msgspec import Struct

from kgaug import words
from kgaug.sources import Target
from kgaug.tables.model import Anchor, Cell
from kgaug.values import (
    Date,
    Header,
    Number,
    Text,
    Value,
    fold,
    is_loose_time,
    is_name,
    is_placeholder,
    parse,
    restated,
    split_list,
    split_note,
    unquoted,
)
from kgaug.words import UNSPACED_LETTER, UNSPACED_LETTERS

_SUM = re.compile(r"\(?[$¥€£▼↓] ?\d")  # one that could not be read is still no name
_PREFIXED_TITLE = re.compile(r"([^《》，。：]{1,12}?)\s*(《[^《》]+》)")
_TRAILING_FIGURE = re.compile(rf"({UNSPACED_LETTER}+)\s*(\d[^{UNSPACED_LETTERS}]+|\d[\d.]*{UNSPACED_LETTER}{{1,2}})")
_WRAPPED_NOTE = re.compile(r"\n(?=[（(][^\n]*[）)]$)", re.MULTILINE)
_WRAPPED_ARROW = re.compile(r"^([▲▼↑↓])\n", re.MULTILINE)
_WRAPPED_RANGE = r"(?<=\d|${date_mark})(?:\n([–—－~～]|${range_word}) ?| ?([-–—－~～]|${range_word})\n)(?=\d)"
_WIDE_BRACKET = re.compile(r"（[^（）]*）")


class Item(Struct, frozen=True):
    text: str  # as the page wrote it, without its note, but with a sign or era that its header or note gave it
    value: Value
    note: str = ""
    target: Target | None = None  # where an editor linked the whole of it

    @property
    def name(self) -> str:
        """The name that it gives, or nothing if it is a figure or prose."""
        return _name(self.text) if self.value.__class__ is Text else ""


@lru_cache(maxsize=2**15)
def _name(text: str) -> str:
    is_figure = is_loose_time(text) or _SUM.match(text)
    return unquoted(text) if is_name(text) and not is_figure else ""


def items(cell: Cell, header: Header) -> tuple[Item, ...]:
    """Split a cell into values, read as its header suggests. Placeholders give none."""
    return _items(cell.text, cell.anchors, header)


@lru_cache(maxsize=2**15)
def _items(text: str, anchors: tuple[Anchor, ...], header: Header) -> tuple[Item, ...]:
    if is_placeholder(text) or words.has("cell_note", text):
        return ()
    if "[" in text:  # a table that was copied out of a wiki keeps its marks
        text = words.pattern("footnote").sub("", text)
    if "\n" in text:
        text = _with_lines_joined(text)
    targets = {fold(anchor.text): anchor.target for anchor in anchors}
    if header.says("motto_header"):
        pieces = text.split("\n")
    else:
        pieces = split_list(text, [anchor.text for anchor in anchors], loose=not header.says("name_header"))
    values = []
    for piece in pieces:
        core, note = (piece, "") if targets and fold(piece) in targets else _without_note(piece)
        is_label = core.endswith(("：", ":"))  # for the lines below
        if not is_placeholder(core) and not is_label:
            target = targets.get(fold(core)) if targets else None
            values.append(_item(core, note, target, header))
    return tuple(values)


def _with_lines_joined(text: str) -> str:
    """Join what a line break only wraps: a value and its note, an arrow and its figure, a range, a bracket."""
    text = _WRAPPED_NOTE.sub(" ", text)
    text = _WRAPPED_ARROW.sub(r"\1", text)
    text = words.regex(_WRAPPED_RANGE).sub(r"\1\2", text)
    return _WIDE_BRACKET.sub(lambda bracket: bracket[0].replace("\n", ""), text)


def _item(text: str, note: str, target: Target | None, header: Header) -> Item:
    if note and words.has("note_mark", note):
        note = ""
    if text != unquoted(text):  # a title, even if it is 《1984》
        return Item(text, Text(text), note, target)
    text, note = restated(text, note, header)
    return Item(text, parse(text, header.expect, header.unit), note, target)


def _without_note(piece: str) -> tuple[str, str]:
    """Take off a bracket, the words before a title as in `电影《赤道》`, or a figure after a name as in `黄油72g`."""
    core, note = split_note(piece)
    if note and (inner := split_note(core))[1]:
        core, note = inner[0], f"{inner[1]}; {note}"
    if prefixed := _PREFIXED_TITLE.fullmatch(core):
        return prefixed[2], note or prefixed[1]
    if not note and (trailed := _TRAILING_FIGURE.fullmatch(core)) and isinstance(parse(core), Text):
        name, written = trailed.groups()
        figure = parse(written)
        if (isinstance(figure, Date) and figure.day) or (isinstance(figure, Number) and figure.unit in ("kg", "m³")):
            return name, written
    return core, note
