"""The features that tell a table's shape."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from kgaug.models.decisions import ScoredDecision
from kgaug.structure.model import Shape
from kgaug.structure.sketch import EDGES, SAMPLED_CELLS, SAMPLED_COLUMNS, SAMPLED_ROWS, Sketch
from kgaug.structure.traits import (
    AT,
    NO_PROFILE,
    PROFILE,
    TRAITS,
    Traits,
    difference,
    grams,
    profile,
    reads_as,
    shape_distance,
    traits,
)
from kgaug.tables.shapes import distinct, shape, share
from kgaug.values import simplified
from kgaug.words import Language

SHAPE: ScoredDecision[Sketch, Shape] = ScoredDecision("shape", get_args(Shape))

_TITLE_WORDS = ("back_matter", "about_the_page", "section_title", "vague_title", "name_header")
_CORNER_WORDS = ("name_header", "generic_header", "time_header", "group_header", "ordinal_header")
_SECOND_WORDS = ("value_header", "unit_header", "own_header")
_CLASS_WORDS = ("personal_name", "class_Place", "class_Organization", "class_CreativeWork", "class_Taxon")
_ALTERNATING = ("reads_as_property", "known", "width", "number")
_FEW = 6  # rows or columns, for the features that look at every cell of those
_SHORT_TEXT = 40  # characters of a header that are searched for words
_COMPARED_CHARACTERS = 20  # of a cell
_DIGITS = set("0123456789")


@SHAPE.features(("rows", "content_rows", "columns", "grid_columns", "usual_count", "cells"))
def size(sketch: Sketch) -> Sequence[float]:
    """How large the table is."""
    cells = sum(map(len, sketch.filled.values()))
    return (
        len(sketch.filled),
        len(sketch.content),
        len(sketch.columns),
        len(sketch.table.grid[0]),
        sketch.usual_count,
        cells,
    )


@SHAPE.features(("infobox", "plain", "nested", "bordered", "captioned", "headed", "module"))
def markup(sketch: Sketch) -> Sequence[float]:
    """What the page's markup says of the table."""
    table = sketch.table
    around = bool(table.caption), bool(table.headings), table.index is None
    return table.role == "infobox", table.plain, table.depth, table.bordered, *around


@SHAPE.features(("filled", "merged", "pictures", "tables"))
def slots(sketch: Sketch) -> Sequence[float]:
    """The share of the grid's slots that are so."""
    cells = [cell for row in sketch.table.grid[:SAMPLED_ROWS] for cell in row[:SAMPLED_COLUMNS]]
    return (
        share(bool(cell.text) for cell in cells),
        1 - len({cell.origin for cell in cells}) / len(cells),
        share(cell.picture for cell in cells),
        share(cell.nested for cell in cells),
    )


@SHAPE.feature
def banners(sketch: Sketch) -> float:
    """The share of rows with one cell."""
    return share(len(cells) == 1 for cells in sketch.filled.values())


@SHAPE.feature
def regular_rows(sketch: Sketch) -> float:
    """The share of rows with the usual number of cells."""
    return share(len(cells) == sketch.usual_count for cells in sketch.filled.values())


@SHAPE.feature
def empty_corner(sketch: Sketch) -> float:
    """The first row starts with an empty cell."""
    return not sketch.content[0][sketch.columns[0]].text


@SHAPE.features(PROFILE)
def top_row(sketch: Sketch) -> Traits:
    """The first row of content, without its first cell."""
    return profile([sketch.content[0][column] for column in sketch.columns[1:SAMPLED_COLUMNS]], sketch.library)


@SHAPE.features(TRAITS)
def corner(sketch: Sketch) -> Traits:
    """The first cell of content."""
    return traits(sketch.content[0][sketch.columns[0]], sketch.library)


@SHAPE.features(PROFILE)
def first_column(sketch: Sketch) -> Traits:
    """The first column, under the first row."""
    return _column(sketch, 0)


@SHAPE.features(PROFILE)
def second_column(sketch: Sketch) -> Traits:
    """The second column, under the first row."""
    return _column(sketch, 1)


@SHAPE.features(PROFILE)
def last_column(sketch: Sketch) -> Traits:
    """The last column, under the first row."""
    return _column(sketch, len(sketch.columns) - 1)


@SHAPE.features(("widths", "endings", "shared_endings"))
def sameness(sketch: Sketch) -> Sequence[float]:
    """Whether the cells are all of one sort, as in a list: in their widths, and in how they end across the columns."""
    columns = [[row[column].text for row in sketch.content if row[column].text] for column in sketch.columns[:_FEW]]
    texts = [text for column in columns for text in column]
    endings = Counter(text[-1] for text in texts)
    shared = {text[-1] for text in columns[0]} & {text[-1] for column in columns[1:] for text in column}
    lengths = [math.log(len(text)) for text in texts]
    mean = share(lengths)
    spread = math.sqrt(share((length - mean) ** 2 for length in lengths))
    return spread, max(endings.values()) / len(texts), sum(endings[ending] for ending in shared) / len(texts)


@SHAPE.features(("first_and_second", "second_and_third", "first_and_top"))
def shared_characters(sketch: Sketch) -> Sequence[float]:
    """How far two columns, or the first column and the top row, are written in the same characters."""
    first, second, third, top = map(_characters, sketch.edges)
    pairs = (first, second), (second, third), (first, top)
    return [len(one & other) / max(len(one | other), 1) for one, other in pairs]


@SHAPE.features((*EDGES, "shared"))
def of_one_class(sketch: Sketch) -> Sequence[float]:
    """The share of cells whose words show one class, such as schools, and how far the first two columns agree."""
    counts, shares = [], []
    for texts in sketch.edges:
        by_class = Counter(words for text in texts for words in _class_words(text, sketch.language))
        counts.append(by_class)
        shares.append(max(by_class.values(), default=0) / max(len(texts), 1))
    agreeing = (counts[0] & counts[1]).total()
    return *shares, agreeing / max(len(sketch.edges[0]), 1)


@SHAPE.feature
def last_row(sketch: Sketch) -> float:
    """How full the last row of content is. That of a list is often ragged."""
    return len(distinct(sketch.content[-1])) / sketch.usual_count


@SHAPE.features([f"{cells}_{trait}" for cells in ("odd", "even", "difference") for trait in _ALTERNATING])
def odd_and_even(sketch: Sketch) -> Sequence[float]:
    """The odd and the even cells of the rows, which are keys and values in pairs, however those are merged."""
    rows = [distinct(row[:SAMPLED_COLUMNS])[:SAMPLED_CELLS] for row in sketch.content[:SAMPLED_CELLS]]
    odd, even = (profile([cell for row in rows for cell in row[start::2]], sketch.library) for start in (0, 1))
    return [cells[AT[trait]] for cells in (odd, even, difference(odd, even)) for trait in _ALTERNATING]


@SHAPE.features([f"{edge}_{end}" for edge in EDGES for end in ("least", "most")])
def reads_as_property(sketch: Sketch) -> Sequence[float]:
    """How the cells that least and most read as a property's name do so."""
    ends: list[float] = []
    for texts in sketch.edges:
        scores = [reads_as(text)[0] for text in texts] or [-1.0]
        ends += [min(scores), max(scores)]
    return ends


@SHAPE.features(("known", "reads_as_property", "ends_as_cells"))
def title(sketch: Sketch) -> Sequence[float]:
    """Whether the nearest title reads as the name of what the cells are."""
    text = simplified(sketch.table.caption or "".join(sketch.table.headings[-1:]))
    if not text:
        return -1, -1, -1
    cells = [cell.text for row in sketch.content[:_FEW] for cell in distinct(row[:SAMPLED_COLUMNS])]
    ends_alike = share(cell[-1] in text[-2:] for cell in cells)
    return sketch.library.familiarity(text), reads_as(text)[0], ends_alike


@SHAPE.features(TRAITS)
def first_over_second(sketch: Sketch) -> Traits:
    """How the first column differs from the second."""
    return difference(_column(sketch, 0), _column(sketch, 1))


@SHAPE.features(("reads_as_property", "marked", "width"))
def alternation(sketch: Sketch) -> Sequence[float]:
    """How the third column differs from the fourth, as further keys do from their values."""
    third_over_fourth = difference(_column(sketch, 2), _column(sketch, 3))
    return [third_over_fourth[AT[trait]] for trait in ("reads_as_property", "marked", "width")]


@SHAPE.features(("shape", "known", "reads_as_property", "marked", "width"))
def top_over_body(sketch: Sketch) -> Sequence[float]:
    """How the cells of the first row differ from those under them."""
    pairs = []
    for column in sketch.columns[:SAMPLED_COLUMNS]:
        if sketch.content[0][column].text:
            pairs.append((traits(sketch.content[0][column], sketch.library), sketch.column_profile(column)))
    differences = [difference(*pair) for pair in pairs]
    means = []
    for trait in ("known", "reads_as_property", "marked", "width"):
        means.append(share(of_column[AT[trait]] for of_column in differences))
    return share(shape_distance(*pair) for pair in pairs), *means


@SHAPE.features(("down", "across", "width_spread", "shape_spread"))
def likeness(sketch: Sketch) -> Sequence[float]:
    """How alike the cells are down each column and along each row, and how the columns differ."""
    columns = [sketch.column_profile(column) for column in sketch.columns[:SAMPLED_COLUMNS]]
    columns = [column for column in columns if column is not NO_PROFILE] or [NO_PROFILE]
    widths = [column[AT["width"]] for column in columns]
    across = []
    for row in sketch.body:
        shapes = [shape(cell.text) for cell in distinct(row[:SAMPLED_COLUMNS])[1:]]
        if len(shapes) > 1:
            across.append(max(map(shapes.count, shapes)) / len(shapes))
    spread = share(shape_distance(columns[0], column) for column in columns[1:])
    return share(column[AT["purity"]] for column in columns), share(across), max(widths) - min(widths), spread


@SHAPE.feature
def repeats_across(sketch: Sketch) -> float:
    """The share of rows in which two cells have the same text, as models that share a value have."""
    rows = [distinct(row[:SAMPLED_COLUMNS]) for row in sketch.body]
    return share(len({cell.text for cell in cells}) < len(cells) for cells in rows)


@SHAPE.features(_TITLE_WORDS)
def title_says(sketch: Sketch) -> Sequence[float]:
    """The words over the table."""
    heading = simplified("".join(sketch.table.headings[-1:]))
    return [sketch.language.has(name, heading) or sketch.language.has(name, sketch.titles) for name in _TITLE_WORDS]


@SHAPE.features((*_CORNER_WORDS, *_SECOND_WORDS))
def top_says(sketch: Sketch) -> Sequence[float]:
    """The words of the first two cells."""
    texts = [simplified(sketch.content[0][column].text[:_SHORT_TEXT]) for column in sketch.columns[:2]]
    first = [sketch.language.has(name, texts[0]) for name in _CORNER_WORDS]
    return first + [sketch.language.has(name, texts[-1]) for name in _SECOND_WORDS]


@SHAPE.words
def edge_words(sketch: Sketch) -> Iterator[str]:
    yield from grams("title", sketch.titles)
    for cell in distinct(sketch.content[0])[:5]:
        yield from grams("top", cell.text)
    for row in sketch.body[:4]:
        yield from grams("side", row[sketch.columns[0]].text)


def _column(sketch: Sketch, number: int) -> Traits:
    return sketch.column_profile(sketch.columns[number]) if number < len(sketch.columns) else NO_PROFILE


def _characters(texts: list[str]) -> set[str]:
    return set("".join(text[:_COMPARED_CHARACTERS] for text in texts)) - _DIGITS


def _class_words(text: str, language: Language) -> list[str]:
    return [words for words in _CLASS_WORDS if language.has(words, text)]
