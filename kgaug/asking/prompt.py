"""What a language model is told: how to answer, and one table. Nothing in it depends on how kgaug reads that table."""

import json
from collections import Counter
from importlib.resources import files
from typing import NamedTuple

from kgaug.interpret.patterns import REVERSED, Pattern, Patterns
from kgaug.sources import Subject
from kgaug.tables import Cell, Table
from kgaug.tables.model import Row
from kgaug.tables.shapes import distinct
from kgaug.words import is_unspaced

_MOST_CELLS = 1500  # that are shown. A prompt then stays under 20,000 tokens or so
_FIRST_ROWS = 36  # enough for nearly every box of pairs, whose rows each need a look
_LAST_ROWS = 4  # where totals and sources stand
_TABLE_CHARACTERS = 4000  # of text, shared among the cells that are shown
_SHORTEST_CUT, _LONGEST_CUT = 12, 80  # characters of a cell
_CUT_STEP = 4  # characters by which cells are shortened at a time
_LONGEST_TITLE = 120
_HEADINGS = 3  # the innermost that are shown
_TOP_ROWS = 3  # among which are the headers that a long table may repeat
_LETTERS_A_TOKEN = 3.5  # of ASCII. Any other character is taken for a token


class Prompt(NamedTuple):
    instructions: str  # the same for all tables, so that a server can cache it
    table: str

    @property
    def tokens(self) -> int:
        """An estimate, since each model cuts text in its own way."""
        text = self.instructions + self.table
        letters = len(text.encode("ascii", errors="ignore"))
        return round(letters / _LETTERS_A_TOKEN) + len(text) - letters


def instructions(patterns: Patterns) -> str:
    text = files(__package__).joinpath("instructions.txt").read_text("utf-8")
    return text.replace("{patterns}", "\n".join(_pattern_line(name, pattern) for name, pattern in patterns.items()))


def can_be_shown(table: Table) -> bool:
    """Tell whether a prompt has room for all the columns, and for all the rows that may have a role of their own."""
    return bool(table.grid) and len(_shown_rows(table)) * len(table.grid[0]) <= _MOST_CELLS


def table_text(table: Table, subject: Subject) -> str:
    """Write a table with what stands around it. Texts are quoted as JSON, so that none can pass for the layout."""
    around = {
        "Page": subject.title,
        "Headings, the outermost first": " > ".join(
            _cut(heading, _LONGEST_TITLE) for heading in table.headings[-_HEADINGS:]
        ),
        "The site's markup says that it is about": table.owner,
        "Text before it": table.lead[-_LONGEST_TITLE:],
        "Caption": _cut(table.caption, _LONGEST_TITLE),
    }
    lines = [f"{name}: {_quoted(text)}" for name, text in around.items() if text]
    if table.role == "infobox":
        lines.append("The site marks it as an infobox.")
    lines.append(f"Size: {len(table.grid)} rows, {len(table.grid[0])} columns")
    shown = _shown_rows(table)
    length = _cell_length([cell for number in shown for cell in distinct(table.grid[number])])
    last = -1
    for number in shown:
        if number > last + 1:
            lines.append(f"(rows {last + 1} to {number - 1} are left out)")
        cells = {cell.column: _cell_text(table, cell, length) for cell in table.grid[number]}
        lines.append(f"{number} {_quoted(cells)}")
        last = number
    return "\n".join(lines)


def _pattern_line(name: str, pattern: Pattern) -> str:
    """Describe a pattern by its classes, and by the name of a property in each script."""
    forward = [label for label in pattern.properties if not label.startswith(REVERSED)]
    unspaced = next((label for label in forward if is_unspaced(label)), "")
    spaced = next((label for label in forward if not is_unspaced(label)), "")
    meaning = ", ".join(filter(None, (unspaced, spaced)))
    if not meaning:
        meaning = f"the inverse of {pattern.properties[0].removeprefix(REVERSED)}"
    return f"{name}: {'/'.join(pattern.subject) or 'any'} → {'/'.join(pattern.row)}: {meaning}"


def _shown_rows(table: Table) -> list[int]:
    """Return the first and the last rows, and each between them that is laid out unlike most or repeats a top row."""
    grid = table.grid
    layouts = [_layout(row) for row in grid]
    usual = Counter(layouts).most_common(1)[0][0]
    top = {_texts(row) for row in grid[:_TOP_ROWS]}
    shown = []
    for number, row in enumerate(grid):
        is_at_an_end = number < _FIRST_ROWS or number >= len(grid) - _LAST_ROWS
        if is_at_an_end or layouts[number] != usual or _texts(row) in top:
            shown.append(number)
    return shown


def _layout(row: Row) -> tuple[int, bool, bool]:
    """Return how many cells a row has, whether only one is filled, and whether all are bold."""
    filled = distinct(row)
    return len({cell.origin for cell in row}), len(filled) == 1, all(cell.marked for cell in filled)


def _texts(row: Row) -> tuple[str, ...]:
    return tuple(cell.text for cell in row)


def _cell_length(cells: list[Cell]) -> int:
    """Return the greatest length to which cells can be cut and fit the prompt."""
    for length in range(_LONGEST_CUT, _SHORTEST_CUT, -_CUT_STEP):
        if sum(min(len(cell.text), length) for cell in cells) <= _TABLE_CHARACTERS:
            return length
    return _SHORTEST_CUT


def _cell_text(table: Table, cell: Cell, length: int) -> str:
    if not cell.text:
        return f"(picture) {_cut(cell.caption, length)}".strip() if cell.picture else ""
    if cell.column and table.grid[cell.row][cell.column - 1].origin == cell.origin:
        return "←"
    if cell.row and table.grid[cell.row - 1][cell.column].origin == cell.origin:
        return "↑"
    text = _cut(cell.text, length)
    return f"**{text}**" if cell.marked else text


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
