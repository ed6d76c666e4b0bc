"""A language model's answer: its schema, and the checks that it must pass to become a pin."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from kgaug.errors import KgaugError, one_line
from kgaug.interpret import EntityClass, Pin, Reading, RegionPin
from kgaug.interpret.answered import stands_by
from kgaug.interpret.decide import OWN_GROUP, OWN_HEADER
from kgaug.interpret.model import About, ColumnRole, Holds
from kgaug.interpret.patterns import Patterns
from kgaug.structure import Shape, Structure
from kgaug.structure.model import RECORD_SHAPES
from kgaug.tables import Table
from kgaug.values import is_property_name, simplified

Certainty = Literal["sure", "likely", "unsure"]

_Letters = Annotated[str, Meta(pattern="^[KVUGFQX]*$")]
_Place = Annotated[tuple[int, ...], Meta(min_length=2, max_length=2)]  # llama.cpp refuses the schema of a fixed tuple
_LONGEST_SUBJECT = 100


class BadAnswerError(KgaugError):
    """An answer does not fit the schema or the table. The message says how."""


class AnsweredStructure(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    shape: Shape
    titles: tuple[int, ...] = ()
    headers: tuple[int, ...] = ()
    groups: tuple[int, ...] = ()
    notes: tuple[int, ...] = ()
    cuts: tuple[int, ...] = ()
    stub: int = 1
    cells: _Letters = ""
    cells_by_row: dict[int, _Letters] = {}


class AnsweredRegion(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True, kw_only=True):
    about: About
    start: _Place = (0, 0)
    subject: str = ""
    holds: Holds | UnsetType = UNSET
    key: int | None = None
    row_class: EntityClass | UnsetType = UNSET
    pattern: str = ""
    relation: str = ""
    columns: dict[int, ColumnRole] = {}
    measure: str = ""


class ModelAnswer(Struct, frozen=True, omit_defaults=True, kw_only=True):
    gist: str = ""  # it only lets the model think before it answers, and is not kept
    structure: AnsweredStructure
    interpretations: tuple[AnsweredRegion, ...] = ()
    certainty: Certainty = "likely"


def schema() -> dict[str, Any]:
    """Return the JSON Schema of an answer, for servers that can hold a model to one."""
    _, parts = msgspec.json.schema_components([ModelAnswer])
    whole: dict[str, Any] = parts.pop(ModelAnswer.__name__)
    # A grammar writes the required fields first, and the gist is of use only before the rest.
    return whole | {"required": list(whole["properties"]), "additionalProperties": False, "$defs": parts}


def parse(text: str) -> ModelAnswer:
    """Read the JSON object in a reply, which may stand after the model's thoughts or in a code fence."""
    text = text.rpartition("</think>")[2]
    start, end = text.find("{"), text.rfind("}")
    try:
        fields = msgspec.json.decode(text[start : end + 1])
        return msgspec.convert(_without_nulls(fields), ModelAnswer, str_keys=True)
    except msgspec.ValidationError as error:
        raise BadAnswerError(f"it does not fit the schema ({one_line(error)})") from None
    except (ValueError, RecursionError):
        raise BadAnswerError("it is not JSON") from None


def pin_of(answer: ModelAnswer, table: Table, patterns: Patterns) -> Pin:
    """Return what an answer settles. Its numbers must be the table's, and its words the page's."""
    structure = _structure(answer.structure, table)
    if structure.shape == "none":
        return Pin(structure)
    if not answer.interpretations:
        raise BadAnswerError("it has no interpretation")
    for region in answer.interpretations:
        _check_numbers(region, structure.shape, table)
        _check_words(region, table, patterns)
    return Pin(structure, tuple(_region_pin(region, structure.shape) for region in answer.interpretations))


def check_reading(pin: Pin, reading: Reading) -> None:
    """Check a pin against the regions that its own structure gives."""
    if reading.structure.shape != "none" and not reading.frames:
        raise BadAnswerError("its structure leaves no records")
    places = {place for frame in reading.frames for place in frame.places}
    for region in pin.interpretations:
        if isinstance(region.key, int) and region.key not in places:
            raise BadAnswerError(f"its key, {region.key}, has no cells of its own")


def _without_nulls(value: object) -> object:
    """Models write null for a field that does not apply."""
    if isinstance(value, dict):
        return {name: _without_nulls(part) for name, part in value.items() if part is not None}
    return [_without_nulls(part) for part in value] if isinstance(value, list) else value


def _structure(said: AnsweredStructure, table: Table) -> Structure:
    if said.shape == "none":
        return Structure("none")
    height, width = len(table.grid), len(table.grid[0])
    by_role = said.titles, said.headers, said.groups, said.notes
    listed = [row for rows in by_role for row in rows]
    _require_within([*listed, *said.cells_by_row], height, "row")
    if len(set(listed)) < len(listed):
        raise BadAnswerError("it gives a row two roles")
    titles, headers, groups, notes = (tuple(sorted(rows)) for rows in by_role)
    if said.shape == "rows":
        _require_within(list(said.cuts), width, "column")
        return Structure("rows", titles, headers, groups, notes, cuts=tuple(sorted(set(said.cuts) - {0})))
    if said.shape == "columns":
        if not 0 < said.stub < width:
            raise BadAnswerError(f"a stub of {said.stub} does not fit {width} columns")
        return Structure("columns", titles, headers, groups, notes, stub=said.stub)
    if any(len(letters) != width for letters in (said.cells, *said.cells_by_row.values()) if letters):
        raise BadAnswerError(f"it does not give a letter for each of {width} columns")
    return Structure(said.shape, titles, headers, groups, notes, cells=said.cells, cells_by_row=said.cells_by_row)


def _check_numbers(region: AnsweredRegion, shape: Shape, table: Table) -> None:
    height, width = len(table.grid), len(table.grid[0])
    _require_within([region.start[0]], height, "row")
    _require_within([region.start[1]], width, "column")
    if shape not in RECORD_SHAPES:
        return
    fields = [*region.columns] if region.key is None else [*region.columns, region.key]
    if shape == "rows":
        _require_within(fields, width, "column")
    else:
        _require_within(fields, height, "row")


def _require_within(numbers: list[int], count: int, what: str) -> None:
    for number in numbers:
        if not 0 <= number < count:
            raise BadAnswerError(f"the table has no {what} {number}")


def _check_words(region: AnsweredRegion, table: Table, patterns: Patterns) -> None:
    """A subject, a relation and a measure are all the text that passes into facts, so none may be made up."""
    if region.pattern and region.pattern not in patterns:
        raise BadAnswerError("it names a pattern that there is not")
    if region.about == "named" and (len(region.subject) > _LONGEST_SUBJECT or not stands_by(region.subject, table)):
        raise BadAnswerError("its subject is not a name on the page")
    relation = "" if region.relation in (OWN_HEADER, OWN_GROUP) else region.relation
    for words in filter(None, (relation, region.measure)):
        if not is_property_name(words) or not stands_by(words, table):
            raise BadAnswerError("it names a property in other words than the page's")


def _region_pin(region: AnsweredRegion, shape: Shape) -> RegionPin:
    """Keep only what applies to the shape."""
    subject = region.subject if region.about == "named" else ""
    pin = RegionPin((region.start[0], region.start[1]), region.about, subject, holds=region.holds)
    if shape == "pairs":
        return pin
    relation = simplified(region.relation)
    pin = replace(pin, row_class=region.row_class, pattern=region.pattern, relation=relation)
    if shape == "list":
        return pin
    columns = {place: role for place, role in region.columns.items() if place != region.key}
    return replace(pin, key=region.key, columns=columns, measure=simplified(region.measure))
