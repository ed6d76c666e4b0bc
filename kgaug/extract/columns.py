"""Whether a column describes the row's entity, or the pair of page and row."""

from collections import defaultdict
from enum import Enum

from kgaug.extract.scene import Scene
from kgaug.match import Match
from kgaug.tables import Frame
from kgaug.tables.shapes import shape, usual_shape
from kgaug.values import is_property_name, width

_IN_USE = 3


class Use(Enum):
    ATTRIBUTE = "it describes the row's entity"
    QUALIFIER = "it describes the pair of page and row"
    ROLE = "it names the relation"


def use_of(scene: Scene, frame: Frame, column: int, matched: Match, paired: bool) -> tuple[Use, float]:
    """Decide a column's use, and how strong the evidence is. When unsure, a qualifier is the safe reading.

    Where no page is `paired` with the rows, a column can only describe them.
    """
    header, cells = frame.headers[column], frame.column(column)
    usual = usual_shape(cells)[0]
    if describes := scene.fix(header).describes:
        return Use.QUALIFIER if describes == "pair" else Use.ATTRIBUTE, 1.0
    if paired and header.says("role_header") and (header.says("kin_header") or scene.says("role_title")):
        return Use.ROLE, 1.0
    if not header.name:
        return (Use.ATTRIBUTE, 0.5) if usual == "prose" and _mean_width(frame, column) > 24 else (Use.QUALIFIER, 0.0)
    if not is_property_name(header.name) or _varies(frame, column):
        return Use.QUALIFIER, 1.0
    if header.says("venue_header") and is_contest(frame):
        return Use.QUALIFIER, 1.0
    aligned = matched.properties.get(column)
    if aligned and aligned.by in ("values", "user") and aligned.score >= 0.6:
        return Use.ATTRIBUTE, 1.0
    if header.says("pair_header") or header.says("winner_header"):
        return Use.QUALIFIER, 1.0
    if header.says("description_header"):
        return (Use.ATTRIBUTE, 1.0) if _mean_width(frame, column) > 24 else (Use.QUALIFIER, 0.0)
    if header.says("remark_header"):
        return Use.QUALIFIER, 1.0
    if header.says("own_header") or (aligned and aligned.score >= 0.6):
        return Use.ATTRIBUTE, 1.0
    if usual == "time" or header.expect == "date":
        return Use.QUALIFIER, 0.5
    if _is_usual(scene, header.name, matched) or header.says("group_header") or header.says("code_header"):
        return Use.ATTRIBUTE, 0.7
    # What a KB of infoboxes calls a property is seldom about a pair.
    in_use = sum(map(scene.kb.properties.uses, scene.kb.properties.named(header.name))) >= _IN_USE
    in_use = in_use and column > (frame.key or 0)  # what stands before the key mostly groups the rows
    if (in_use or header.unit) and not header.says("generic_header") and not header.says("unit_header"):
        return Use.ATTRIBUTE, 0.5
    return (Use.QUALIFIER, 0.0) if paired else (Use.ATTRIBUTE, 0.3)


def is_contest(frame: Frame) -> bool:
    """Tell whether a frame's rows are matches, races or votes, whatever its key names."""
    return any(header.says("contest_header") for header in frame.headers)


def _varies(frame: Frame, column: int) -> bool:
    """Tell whether an entity's several rows mostly differ in a column, as no attribute's would."""
    values: dict[str, list[str]] = defaultdict(list)
    for record in frame.records:
        if shape(record.cells[column].text) != "empty":
            values[record.cells[frame.key or 0].text].append(record.cells[column].text)
    differing = sum(len(found) for found in values.values() if len(set(found)) > 1)
    return differing * 4 > len(frame.records)


def _is_usual(scene: Scene, name: str, matched: Match) -> bool:
    """Tell whether the KB gives this property to entities like the rows'."""
    usual = scene.kb.properties.of_concept(matched.concept) if matched.concept else {}
    return any(usual.get(iri, 0.0) >= 0.05 for iri in scene.kb.properties.named(name))


def _mean_width(frame: Frame, column: int) -> float:
    filled = [cell.text for cell in frame.column(column) if shape(cell.text) != "empty"]
    return sum(map(width, filled)) / max(len(filled), 1)
