"""The features that tell what a label names. They describe how the paper speaks of it, and never give its name."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.models.decisions import ScoredDecision
from kgaug.papers.grouping import grouped
from kgaug.papers.layout import Layout
from kgaug.papers.model import CITATION
from kgaug.papers.table_types import first_word
from kgaug.papers.wording import cues_in, says, telling
from kgaug.tables import Cell
from kgaug.tables.shapes import share

_CUES = ("own", "baseline", "bound", "variant", "addition", "metric", "cost", "average", "test", "validation", "rate")
_CUES_OF_LINE = ("own", "metric", "baseline")
_MOST_NEIGHBOURS = 40  # in a label's row or column, which are enough to judge it by
_DOUBTED_MENTIONS = 3  # so that a word which is used once says little


class Label(NamedTuple):
    layout: Layout
    cell: Cell
    row: list[Cell]  # the labels in its row
    column: list[Cell]
    alike: int  # the labels with the same first word


def labels_of(layout: Layout) -> Iterator[Label]:
    rows, columns = grouped(layout.labels, lambda cell: cell.row), grouped(layout.labels, lambda cell: cell.column)
    firsts = Counter(first_word(cell.text) for cell in layout.labels)
    for cell in layout.labels:
        row, column = rows[cell.row][:_MOST_NEIGHBOURS], columns[cell.column][-_MOST_NEIGHBOURS:]
        yield Label(layout, cell, row, column, firsts[first_word(cell.text)])


ROLE: ScoredDecision[Label, str] = ScoredDecision("role", ("dataset", "metric", "own", "cited", "other"))


@ROLE.features(("row", "column", "rows_below", "columns_after", "depth", "above_body", "last_block", "span"))
def place(label: Label) -> Sequence[float]:
    """Where the label stands."""
    layout, cell = label.layout, label.cell
    return (
        *(cell.row, cell.column, layout.height - cell.row, layout.width - cell.column, cell.row / layout.height),
        max(layout.header_rows - cell.row, 0),
        cell.row >= max(layout.rules, default=0) > layout.header_rows,
        sum(slot.origin == cell.origin for slot in layout.table.grid[cell.row]),
    )


@ROLE.features(("under_models", "under_datasets", "after_models", "alike"))
def headings(label: Label) -> Sequence[float]:
    """What the first cells of its column and its row say, and how many labels start as it does."""
    grid = label.layout.table.grid
    top, left = grid[0][label.cell.column].text, grid[label.cell.row][0].text
    return says("model_heading", top), says("dataset_heading", top), says("model_heading", left), label.alike


@ROLE.features([f"{line}_{cue}" for line in ("row", "column") for cue in (*_CUES_OF_LINE, "citing", "count")])
def neighbours(label: Label) -> Sequence[float]:
    """The other labels in its row and its column."""
    values: list[float] = []
    for line in (label.row, label.column):
        values += (share(says(cue, cell.text) for cell in line) for cue in _CUES_OF_LINE)
        values += share(CITATION in cell.text for cell in line), len(line)
    return values


@ROLE.features(("length", "words", "capitals", "digits", "bold", "citation", "unit", "in_caption"))
def spelling(label: Label) -> Sequence[float]:
    """How it is written."""
    text, caption = label.cell.text, label.layout.table.caption.lower()
    return (
        *(len(text), len(text.split()), share(map(str.isupper, text)), share(map(str.isdigit, text))),
        *(label.cell.bold, CITATION in text, any(mark in text for mark in "%↑↓@")),
        share(piece in caption for piece in telling(text)),
    )


@ROLE.features(_CUES)
def label_says(label: Label) -> Sequence[float]:
    """Its words."""
    return cues_in(label.cell.text, _CUES)


@ROLE.features(("title", "abstract", "captions", "first", "fewest", "most", "introduced", "tested_on", "cited"))
def mentions(label: Label) -> Sequence[float]:
    """Where the paper has its words, how often, and after which phrases."""
    prose = label.layout.prose
    words = [piece for piece in telling(label.cell.text) if piece.isalpha()] or [""]
    counts = [prose.frequency(word) for word in words]
    places = (prose.in_title, prose.in_abstract, prose.in_captions)
    return (
        *(share(word in place for word in words) for place in places),
        *(counts[0], min(counts), max(counts)),
        max(prose.introduced[word] / (prose.frequency(word) + _DOUBTED_MENTIONS) for word in words),
        max(prose.tested_on[word] / (prose.frequency(word) + _DOUBTED_MENTIONS) for word in words),
        prose.cited[words[0]] / (counts[0] + 1),
    )


@ROLE.words
def words_around(label: Label) -> list[str]:
    """The words around it in the passages that BM25 finds for it."""
    return label.layout.prose.masked_words(label.cell.text)
