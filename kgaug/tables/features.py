"""What the kind models see of a table: its layout, its content, and how much of its schema is known."""

import math
from collections.abc import Sequence

from kgaug.tables.fields import split_field
from kgaug.tables.frames import has_group_column, period
from kgaug.tables.headers import column_headers, header_score
from kgaug.tables.library import Library, Schema, names_of
from kgaug.tables.model import Cell, Row, Table
from kgaug.tables.outline import Outline
from kgaug.tables.shapes import SAMPLE, columns_of, distinct, shape, share, usual_shape
from kgaug.values import Header, is_property_name, read_header, width

SCHEMA_FEATURES = (
    "row_known",
    "row_known_count",
    "keys_known",
    "keys_known_count",
    "keys_familiar",
    "values_known",
    "third_known",
)
_WIDEST = 24


def schema_of(outline: Outline) -> Schema:
    rows = outline.rows[:SAMPLE]
    if len(rows) < 2 or len(rows[0]) < 2:
        return Schema((), ())
    return Schema(_names(rows[0]), _names([row[0] for row in rows]))


def features(table: Table, outline: Outline, depth: int, library: Library) -> dict[str, float]:
    """Describe a table whose first `depth` lines are its header."""
    rows = [row[:_WIDEST] for row in outline.rows[:SAMPLE]]
    headers = column_headers(rows[:depth], len(rows[0]))
    found = _layout(table, outline) | _content(rows[depth:], headers) | _schema(rows, depth, outline, library)
    return found | {"header_rows": depth, "header_score": header_score(rows[0], rows[1:], library)}


def _layout(table: Table, outline: Outline) -> dict[str, float]:
    slots = [cell for row in table.grid[:SAMPLE] for cell in row[:_WIDEST]]
    cells = distinct(slots)
    linked = sum(len(anchor.text) for cell in cells for anchor in cell.anchors)
    return {
        "rows": len(outline.lines),
        "columns": len(outline.lines[0].cells),
        "grid_columns": len(table.grid[0]),
        "cells": len(cells),
        "filled": share(bool(cell.text) for cell in slots),
        "merged": 1 - len({cell.origin for cell in slots}) / len(slots),
        "pictures": share(cell.picture for cell in slots),
        "nested": share(cell.nested for cell in slots),
        "depth": table.depth,
        "captioned": bool(table.caption),
        "titles": len(outline.titles),
        "sections": len({line.section.origin for line in outline.lines if line.section}),
        "marked": share(cell.marked for cell in cells),
        "linked_text": linked / sum(len(cell.text) for cell in cells),
        "links_a_cell": share(len(cell.anchors) for cell in cells),
        "lines_a_cell": share(cell.text.count("\n") + 1 for cell in cells),
    }


def _content(body: Sequence[Row], headers: Sequence[Header]) -> dict[str, float]:
    columns = [column for column in columns_of(body) if usual_shape(column)[0] not in ("empty", "ordinal")]
    first = distinct(columns[0] if columns else ())
    rest = distinct(cell for column in columns[1:] for cell in column)
    widths = [share(math.log(width(cell.text)) for cell in distinct(column)) for column in columns] or [0.0]
    found = {
        "content_columns": len(columns),
        "column_shapes": len({usual_shape(column)[0] for column in columns}),
        "column_purity": share(usual_shape(column)[1] for column in columns),
        "width_spread": max(widths) - min(widths),
        "first_width": widths[0],
        "rest_width": share(widths[1:]),
        "first_marked": share(cell.marked for cell in first),
        "first_linked": share(bool(cell.anchors) for cell in first),
        "rest_linked": share(bool(cell.anchors) for cell in rest),
        "first_unique": len({cell.text for cell in first}) / max(len(body), 1),
        "rest_unique": len({cell.text for cell in rest}) / max(len(rest), 1),
        "first_keys": share(is_property_name(read_header(cell.text[:80]).name) for cell in first),
        "fields": share(bool(split_field(cell.text.partition("\n")[0])) for cell in first + rest),
        "row_purity": share(usual_shape(row[1:])[1] for row in body),
        "grouped": has_group_column(body, headers[0]),
        "period": period(headers),
        "distinct_headers": len({header.name for header in headers[1:]} - {""}),
        "time_headers": share(shape(header.name) == "time" for header in headers[1:]),
        "value_headers": any(header.says("value_header") or header.says("unit_header") for header in headers[1:3]),
        "first_header_groups": headers[0].says("group_header"),
        "first_header_names": any(header.says("name_header") for header in headers),
    }
    for name in ("time", "number", "name", "list", "prose"):
        found[f"first_{name}"] = share(shape(cell.text) == name for cell in first)
        found[f"rest_{name}"] = share(shape(cell.text) == name for cell in rest)
    return found


def _schema(rows: Sequence[Row], depth: int, outline: Outline, library: Library) -> dict[str, float]:
    schema = schema_of(outline)
    row, keys = ([name in library.keys for name in names] for names in (schema.row, schema.keys[bool(depth) :]))
    values = distinct(cell for line in rows[depth:] for cell in line[1:2])
    return {
        "row_known": share(row),
        "row_known_count": sum(row),
        "keys_known": share(keys),
        "keys_known_count": sum(keys),
        "keys_familiar": share(library.familiarity(line[0].text) for line in rows[depth:]),
        "third_known": share(library.familiarity(cell.text) for cell in distinct(line[2] for line in rows if line[2:])),
        "values_known": share(library.familiarity(cell.text) for cell in values),
    }


def _names(cells: Sequence[Cell]) -> tuple[str, ...]:
    return names_of(cell.text for cell in distinct(cells))
