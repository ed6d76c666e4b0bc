"""Decide a table's structure: its shape, then its rows, then its cells or its blocks."""

from collections import Counter
from typing import cast

from msgspec.structs import replace

from kgaug.models.chooser import YES_NO, Chooser, likeliest
from kgaug.structure.cells import CELL, CellCase
from kgaug.structure.cuts import CUT, CutCase
from kgaug.structure.headers import column_headers
from kgaug.structure.model import RECORD_SHAPES, CellRole, RowRole, Shape, Structure
from kgaug.structure.rows import ROW, RowCase
from kgaug.structure.shape import SHAPE
from kgaug.structure.sketch import SAMPLED_ROWS, Sketch, own_columns
from kgaug.tables import Table
from kgaug.tables.shapes import share

_FEWEST_BESIDE = 2  # columns in a block that stands beside another
_WIDEST_STUB = 3  # a group, a name and a unit
_LEAST_RIVAL = 0.01  # the probability under which another shape is not worth recording
_DIVIDED_ROWS = 0.2  # the share of rows in which a label reaches over a column, for that to be part of the stub

Certainties = dict[int, tuple[float, ...]]


def decide_structure(
    sketch: Sketch, chooser: Chooser, settled: Structure | None = None, has_records: bool = False
) -> Structure:
    """Return the likeliest structure. One that is `settled` is only shown to the chooser.

    If a table is known to have records, only where they stand is left to decide.
    """
    table = sketch.table
    if sum(map(len, sketch.filled.values())) < 2 or (table.role == "furniture" and not settled):
        return Structure("none")
    if is_sites_infobox(table) and not settled:
        return Structure("pairs", cells="KV")  # the markup of a definition list leaves nothing to decide
    shapes = chooser.weigh(SHAPE, sketch, settled.shape if settled else None)
    if has_records and not settled:
        shapes = {max(RECORD_SHAPES, key=shapes.__getitem__): 1.0}
    structure = _of_shape(sketch, likeliest(shapes)[0], shapes, chooser, settled)
    if structure.shape == "pairs" and structure.probability * _mean_certainty(structure) < shapes["rows"]:
        return _of_shape(sketch, "rows", shapes, chooser, settled)  # its cells do not bear out the likeliest shape
    return structure


def is_sites_infobox(table: Table) -> bool:
    """Tell whether a table is the infobox that a site marks up in a way of its own, and not as a `<table>`."""
    return table.role == "infobox" and table.index is None


def _mean_certainty(structure: Structure) -> float:
    """Return the mean probability of the roles of the body's cells."""
    apart = structure.row_roles()
    certainties: list[float] = []
    for row, of_slots in structure.certainties.items():
        if row not in apart:
            certainties += of_slots
    return share(certainties) if certainties else 1.0


def _of_shape(
    sketch: Sketch, shape: Shape, shapes: dict[Shape, float], chooser: Chooser, settled: Structure | None
) -> Structure:
    probability = shapes[shape]
    if shape == "none":
        return Structure("none", probability=probability)
    rivals = {rival: round(score, 3) for rival, score in shapes.items() if rival != shape and score >= _LEAST_RIVAL}
    structure = replace(decide_rows(sketch, shape, chooser, settled), probability=probability, rivals=rivals)
    roles = structure.row_roles()
    body = [number for number in sketch.filled if number not in roles]
    if not body:
        return structure
    if shape == "rows":
        return _with_cuts(structure, sketch, body, chooser, settled)
    if shape == "columns":
        return replace(structure, stub=settled.stub if settled else _stub_width(sketch, body))
    return _with_cells(structure, sketch, body, chooser, settled)


def decide_rows(sketch: Sketch, shape: Shape, chooser: Chooser, settled: Structure | None = None) -> Structure:
    """Return the titles, headers, group labels and notes of a table whose shape is known."""
    numbers = list(sketch.filled)
    settled_roles = settled.row_roles() if settled else {}
    roles: list[RowRole] = []
    certainties: Certainties = {}
    for place, number in enumerate(numbers):
        case = RowCase(sketch, shape, numbers, place, roles)
        role = settled_roles.get(number, "body")
        if case.stands_out:
            role, probability = chooser.choose(ROW, case, role if settled else None)
            if probability < 1:
                certainties[number] = (round(probability, 3),) * len(case.slots)
        roles.append(role)

    def having(wanted: RowRole) -> tuple[int, ...]:
        return tuple(number for number, role in zip(numbers, roles, strict=True) if role == wanted)

    return Structure(shape, having("title"), having("header"), having("group"), having("note"), certainties=certainties)


def _with_cuts(
    structure: Structure, sketch: Sketch, body: list[int], chooser: Chooser, settled: Structure | None
) -> Structure:
    grid = sketch.table.grid
    top = [grid[number] for number in structure.headers if number < body[0]]
    rows = [grid[number] for number in dict.fromkeys(body[:SAMPLED_ROWS] + body[-2:])]
    columns = own_columns(top + rows)
    headers = column_headers(top, columns)
    cuts, start, probability = [], 0, structure.probability
    for place in range(len(columns) - _FEWEST_BESIDE + 1):
        if place - start < _FEWEST_BESIDE:
            continue
        is_cut = settled and any(columns[place - 1] < cut <= columns[place] for cut in settled.cuts)
        case = CutCase(sketch, columns, headers, rows, start, place)
        answer, certainty = chooser.choose(CUT, case, YES_NO[bool(is_cut)] if settled else None)
        probability = min(probability, structure.probability * certainty)
        if answer == "yes":
            cuts.append(columns[place])
            start = place
    return replace(structure, cuts=tuple(cuts), probability=probability)


def _stub_width(sketch: Sketch, body: list[int]) -> int:
    """Count the columns that name the fields: the first, and those that only divide it further or give units."""
    grid = sketch.table.grid
    top = grid[body[0]]
    width = 1
    while width < min(_WIDEST_STUB, len(top) - 1):
        rows = [grid[number] for number in body[:SAMPLED_ROWS]]
        shares_corner = top[width].origin == top[0].origin or not top[width].text
        is_divided = share(row[width].origin == row[width - 1].origin for row in rows) > _DIVIDED_ROWS
        if not (shares_corner or is_divided or sketch.language.has("unit_header", top[width].text)):
            break
        width += 1
    return width


def _with_cells(
    structure: Structure, sketch: Sketch, body: list[int], chooser: Chooser, settled: Structure | None
) -> Structure:
    grid = sketch.table.grid
    top = grid[structure.headers[0]] if structure.headers else None
    by_row: dict[int, str] = {}
    certainties = dict(structure.certainties)
    for number in body:
        cells = sketch.filled[number]
        settled_roles = settled.cell_roles(number).ljust(len(grid[number]), "X") if settled else ""
        roles: list[CellRole] = []
        decided: dict[int, tuple[CellRole, float]] = {}
        for place, cell in enumerate(cells):
            case = CellCase(sketch, structure.shape, cells, place, roles, top[cell.column].text if top else "")
            given = cast(CellRole, settled_roles[cell.column]) if settled else None
            decided[cell.origin] = chooser.choose(CELL, case, given)
            roles.append(decided[cell.origin][0])
        slots = [decided.get(cell.origin, ("X", 1.0)) for cell in grid[number]]
        by_row[number] = "".join(role for role, _ in slots)
        if not settled:
            of_row = structure.certainty(number, 0)
            certainties[number] = tuple(round(of_row * probability, 3) for _, probability in slots)
    usual = Counter(by_row.values()).most_common(1)[0][0]
    differing = {number: roles for number, roles in by_row.items() if roles != usual}
    return replace(structure, cells=usual, cells_by_row=differing, certainties=certainties)
