"""Which rows are headers. Given a table's columns for rows, the same test finds its stub."""

from collections.abc import Sequence

from kgaug.tables.library import Library
from kgaug.tables.model import Cell, Row
from kgaug.tables.shapes import SAMPLE, columns_of, distinct, shape, share, usual_shape
from kgaug.values import HAN, Header, read_header

THRESHOLD = 1.0
_DEEPEST = 4
_FIGURES = ("time", "number", "ordinal")


def header_depth(rows: Sequence[Row], library: Library, expected: bool = False) -> int:
    """Count the header rows. They are `expected` in formats that cannot mark them, such as CSV."""
    if len(rows) < 2 or header_score(rows[0], rows[1:], library) + 1.1 * expected < THRESHOLD:
        return 0
    depth = 1
    while depth < min(_DEEPEST, len(rows) - 1) and _continues(rows[depth - 1], rows[depth], rows[depth + 1 :], library):
        depth += 1
    return depth


def header_score(row: Row, body: Sequence[Row], library: Library) -> float:
    """Weigh how a row differs from those below it: in markup, in familiar names, and in the shape of its text."""
    cells, body = distinct(row), body[:SAMPLE]
    pairs = [(cell, below) for cell, below in zip(row, columns_of(body), strict=False) if cell.text]
    if not pairs:
        return 0.0
    marked = share(cell.marked - share(other.marked for other in below if other.text) for cell, below in pairs)
    known = share(_known([cell], library) - _known(below[:10], library) for cell, below in pairs)
    contrasts = [_contrast(cell, below) for cell, below in pairs]
    contrast = max(contrasts) + share(contrasts) if min(contrasts) >= 0 else 2 * share(contrasts) - 0.3
    linked = share(bool(cell.anchors) and not cell.marked for cell in cells)
    long = share(shape(cell.text) == "prose" and not library.familiarity(cell.text) for cell in cells)
    all_marked = all(cell.marked for cell in cells) and marked > 0.3
    # Where the page marks the first cell of every row, a first row marked only so is one of them.
    like_body = row[0].marked and not any(cell.marked for cell in row[1:]) and all(each[0].marked for each in body)
    return -2 * like_body + 2 * marked + all_marked + 2.5 * known + 0.7 * contrast - linked - 2 * long


def column_headers(rows: Sequence[Row], count: int) -> tuple[Header, ...]:
    """Name each column. Stacked headers join, as 院士 over 总数 gives 院士总数."""
    return tuple(map(_joined, columns_of(rows))) if rows else (Header(),) * count


def _joined(stack: Sequence[Cell]) -> Header:
    parts = [read_header(text) for text in dict.fromkeys(cell.text for cell in stack) if text]
    if len(parts) > 1 and parts[0].says("generic_header") and not parts[0].unit:  # 数据 over 面积 adds nothing
        parts = parts[1:]
    names = [part.name for part in parts]
    if len(parts) > 1 and (unit := read_header(f"x ({names[-1].strip('()（）')})").unit):
        return Header(_joined(stack[:-1]).name, unit)
    name = ("" if all(HAN.search(name) for name in names) else " ").join(names)
    unit = next((part.unit for part in reversed(parts) if part.unit), "")
    return Header(name, unit, next((part.note for part in reversed(parts) if part.note), ""))


def _continues(above: Row, row: Row, body: Sequence[Row], library: Library) -> bool:
    """Tell whether a row carries on the header above it."""
    divides = any(
        (above[n].origin == above[n - 1].origin or (above[n - 1].text and not above[n].text))
        and row[n].text
        and row[n].origin != row[n - 1].origin
        for n in range(1, len(row))
    )
    shared = [
        cell.origin == over.origin or bool(over.text and not cell.text) for cell, over in zip(row, above, strict=True)
    ]
    own = tuple(Cell(0, 0) if same else cell for cell, same in zip(row, shared, strict=True))
    score = header_score(own, body, library)
    if divides:
        return score + 0.3 + 0.9 * shared[0] >= THRESHOLD
    return score >= 2 * THRESHOLD and all(cell.header for cell in distinct(row))


def _known(cells: Sequence[Cell], library: Library) -> float:
    return share(library.familiarity(cell.text) for cell in cells if cell.text)


def _contrast(cell: Cell, below: Sequence[Cell]) -> float:
    """Return 1 for a word over figures or prose, and -1 for a cell like those below it."""
    usual, part = usual_shape(below)
    own = shape(cell.text)
    if any(other.text == cell.text and other.origin != cell.origin for other in below) and not cell.marked:
        return -1.0
    if part < 0.6:
        return 0.0
    if own in _FIGURES:
        return 0.5 if (own, usual) == ("time", "number") else -1.0
    return 1.0 if usual in _FIGURES else 0.5 if own == "name" and usual in ("prose", "list") else 0.0
