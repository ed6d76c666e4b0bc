"""The key column of a relational table: the one that names what each row is about."""

from kgaug.tables.model import Cell
from kgaug.tables.reading import Frame
from kgaug.tables.shapes import shape, share
from kgaug.values import Header, fold

_SAMPLE = 200
_NAMING = {"name": 1.0, "list": 0.55, "prose": 0.1}
_HEADER_WEIGHTS = {
    "name_header": 0.35,
    "performer_header": 0.3,
    "award_header": 0.7,
    "role_header": -0.3,
    "group_header": -0.3,
    "own_header": -0.3,
    "pair_header": -0.1,
    "winner_header": -0.3,
    "result_header": -0.8,
    "code_header": -0.5,
    "time_header": -0.5,
    "unit_header": -0.8,
    "ordinal_header": -0.5,
}


def key_column(frame: Frame, context: str) -> int | None:
    """Choose the key. `context` is the text around the table, which often repeats the key's header."""
    scores: dict[int, float] = {}
    for number, header in enumerate(frame.headers):
        cells = frame.column(number)[:_SAMPLE]
        filled = [cell for cell in cells if shape(cell.text) != "empty"]
        naming = share(_NAMING.get(shape(cell.text), 0.0) for cell in filled)
        naming = min(2 * naming, 1.0) if header.says("name_header") or _is_named(header, context) else naming
        if naming >= 0.4 and not header.says("remark_header") and not _is_too_late(number, header, context):
            scores[number] = naming + _fitness(header, filled, len(cells), context) - 0.18 * min(len(scores), 4)
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] > 0.7 else None


def _fitness(header: Header, filled: list[Cell], rows: int, context: str) -> float:
    unique = len({cell.text for cell in filled}) / rows
    titled = share(cell.text.startswith("《") for cell in filled)
    linked = share(bool(cell.anchors) for cell in filled)
    coded = share(len(cell.text) < 7 and cell.text.isascii() and cell.text.isupper() for cell in filled)
    said = sum(weight for pattern, weight in _HEADER_WEIGHTS.items() if header.says(pattern))
    return 0.3 + 0.7 * unique + 0.15 * titled + 0.05 * linked + 0.25 * _is_named(header, context) + said - 0.6 * coded


def _is_too_late(number: int, header: Header, context: str) -> bool:
    """Tell whether a column stands too far to the right to be the key, unless its header says that it is."""
    naming = any(map(header.says, ("name_header", "performer_header", "award_header"))) or _is_named(header, context)
    return not naming and number > (1 if header.says("own_header") else 2)


def _is_named(header: Header, context: str) -> bool:
    return len(header.name) > 1 and fold(header.name) in fold(context)
