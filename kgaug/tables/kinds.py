"""Read a table: recognise its kind, and reduce it to records."""

from typing import cast

from kgaug import models, words
from kgaug.tables import frames
from kgaug.tables.features import features
from kgaug.tables.headers import column_headers, header_depth
from kgaug.tables.library import Library
from kgaug.tables.model import Table
from kgaug.tables.outline import Outline, outline
from kgaug.tables.reading import Frame, Kind, Reading
from kgaug.tables.shapes import share, usual_shape
from kgaug.values import read_header, simplified

_BY_MARKUP = 0.99


def read(table: Table, library: Library, kind: Kind | None = None) -> Reading:
    """Read a table, as the `kind` given or else as the likeliest."""
    shaped = outline(table)
    if table.role == "furniture" or not shaped.lines or _is_apparatus(table, shaped):
        return Reading(table, "layout", _BY_MARKUP)
    depth = headers_of(table, shaped, library)
    kind, probability = (kind, 1.0) if kind else recognise(table, shaped, depth, library)
    top = shaped.lines[0].cells
    if kind == "key-value" and table.role != "infobox" and len(top) > 2 and not top[0].text and top[1].text:
        kind = "matrix"  # under an empty corner, each value holds only for its column
    titles = tuple(cell.text for cell in shaped.titles)
    match kind:
        case "layout":
            found = []
        case "key-value":
            found = frames.key_value(shaped.lines, depth, library)
        case "enumeration":
            found = frames.enumeration(shaped.lines, depth)
        case "matrix":
            found = frames.matrix(shaped.lines, depth, library)
        case "relational":
            context = " ".join((*titles, table.caption, *table.headings[-2:]))
            found = frames.relational(shaped.lines, depth, library, context)
            if found and all(map(_is_series, found)):
                kind, found = "matrix", frames.matrix(shaped.lines, depth, library)
    return Reading(table, kind, probability, titles, tuple(frame for frame in found if frame.records))


def _is_apparatus(table: Table, shaped: Outline) -> bool:
    """Tell whether a table stands among an article's references and links, or speaks of the article itself."""
    titles = (table.caption, *(cell.text for cell in shaped.titles))
    return not table.plain and (
        any(words.has("back_matter", simplified(heading)) for heading in table.headings[-1:])
        or any(words.has("about_the_page", simplified(title)) for title in titles)
    )


def _is_series(frame: Frame) -> bool:
    """Tell whether a frame has figures by date, or rows that are measures with units, and so no entities."""
    first, *rest = (usual_shape(frame.column(number))[0] for number in range(len(frame.headers)))
    if set(rest) != {"number"} or not frame.headers[-1].name:
        return False
    return first == "time" or share(bool(read_header(cell.text).unit) for cell in frame.column(0)) >= 0.5


def headers_of(table: Table, shaped: Outline, library: Library) -> int:
    """Count a table's header lines."""
    return 0 if table.role == "infobox" else header_depth(shaped.rows, library, expected=table.plain)


def recognise(table: Table, shaped: Outline, depth: int, library: Library) -> tuple[Kind, float]:
    """Return the likeliest kind, and its probability."""
    if table.role == "infobox":
        return "key-value", _BY_MARKUP
    seen = features(table, shaped, depth, library)
    layout = 0.0 if table.plain else models.load("layout", models.Forest).predict(seen)["layout"]
    if layout > 0.5:
        return "layout", layout
    kinds = models.load("kinds", models.Forest).predict(seen)
    # An entity's own attributes, such as an area or a code, head neither values by key nor figures by row.
    headers = column_headers(shaped.rows[:depth], len(shaped.rows[0]))[1:]
    if share(header.says("own_header") for header in headers) > 0.6:
        if seen["first_name"] > 0.8:
            kinds["relational"] += kinds.pop("matrix")
        if not headers[0].says("section_title"):
            kinds["relational"] += kinds.pop("key-value")
    best = max(kinds, key=kinds.__getitem__)
    return cast(Kind, best), kinds[best] * (1 - layout)
