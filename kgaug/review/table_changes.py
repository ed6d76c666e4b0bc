"""From what a reviewer changes about a table to the pin that says so."""

from itertools import cycle, islice
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from kgaug.corpus.corrections import label_key
from kgaug.errors import UsageError
from kgaug.extract.properties import SURE_WORDING
from kgaug.interpret import EntityClass, Interpretation, Pin, Reading, RegionPin
from kgaug.interpret.model import ColumnRole, Holds
from kgaug.interpret.reviewed import overlaid
from kgaug.messages import message, phrase
from kgaug.review.context import ReviewContext
from kgaug.review.effects import Simulation
from kgaug.review.tables import TableAt, as_extracted
from kgaug.structure import Structure
from kgaug.structure.model import RECORD_SHAPES
from kgaug.tables import Frame, Table
from kgaug.values import is_property_name
from kgaug.workspace.decisions import Decision
from kgaug.workspace.table_decisions import table_decision

ReadAs = Literal["records", "pairs", "list", "nothing"]
NONE = "none"  # as a subject, a key or a relation
PAGE = "page"  # as a subject


class TableChanges(Struct, frozen=True, kw_only=True):
    """What is left empty is for kgaug to decide. A column is given by its header, or by its number in the grid."""

    read_as: ReadAs | Literal[""] = ""
    region: int | None = None  # by default the first region of records, and all regions of a box or a list
    subject: str = ""  # `page`, `none`, or a name
    key: str = ""  # a column, or `none`
    row_class: EntityClass | Literal[""] = ""
    pattern: str = ""
    relation: str = ""  # the words for it, or `none`
    measure: str = ""
    roles: dict[str, ColumnRole] = {}
    holds: Holds | Literal[""] = ""
    confirm: bool = False  # all else is right as it is then read


def correct_table(context: ReviewContext, at: TableAt, changes: TableChanges, everywhere: bool) -> Decision:
    if replace(changes, region=None) == TableChanges():
        raise UsageError(phrase("say what to change about the table, or confirm it as it is read"))
    article = context.pages.article(at.page)
    assert article

    def decision(reading: Reading, pin: Pin) -> Decision:
        return table_decision(context.author, at.page, article, at.position, reading, pin, everywhere=everywhere)

    def read_under(*made: Decision) -> Reading:
        return as_extracted(Simulation(context, made).view(at.page), at.position)

    reading = read_under()
    pin = _shape_pin(changes.read_as, reading.table)
    confirms_nothing = changes == TableChanges(confirm=True) and not reading.frames
    if changes.read_as == "nothing" or confirms_nothing:
        return decision(reading, _shape_pin("nothing", reading.table))
    if changes.read_as:
        reading = read_under(decision(reading, pin))
    pin = replace(pin, interpretations=_region_pins(context, reading, changes))

    def with_shape(new_pin: Pin) -> Decision:
        """The pin's numbers are those of the table in its new shape, which it has to keep asking for."""
        return replace(decision(reading, new_pin), pin=new_pin)

    if not changes.confirm:
        return with_shape(pin)
    reading = read_under(with_shape(pin))
    carried = _confirmed(pin, reading, is_own=False) if everywhere else None
    return replace(with_shape(_confirmed(pin, reading, is_own=True)), carried=carried, changes=pin)


def _shape_pin(read_as: str, table: Table) -> Pin:
    width = len(table.grid[0])
    match read_as:
        case "nothing":
            return Pin(Structure("none"))
        case "pairs":
            return Pin(Structure("pairs", cells="".join(islice(cycle("KV"), width))))
        case "list":
            return Pin(Structure("list", cells="V" * width))
    return Pin(records=read_as == "records")


def _region_pins(context: ReviewContext, reading: Reading, changes: TableChanges) -> tuple[RegionPin, ...]:
    if replace(changes, read_as="", region=None, confirm=False) == TableChanges():
        return ()
    frames, number = reading.frames, changes.region or 0
    if not frames:
        raise UsageError(phrase("the table is read as holding nothing; say first what it is to be read as"))
    if not 0 <= number < len(frames):
        raise UsageError(message("the table's regions are numbered from 0 to {last}", last=len(frames) - 1))
    region_pin = RegionPin(
        row_class=changes.row_class or UNSET, measure=changes.measure or UNSET, holds=changes.holds or UNSET
    )
    region_pin = _with_subject(region_pin, changes.subject)
    region_pin = _with_relation(context, region_pin, reading, changes)
    region_pin = _with_columns(region_pin, reading, number, changes)
    if len(frames) == 1 or (changes.region is None and reading.structure.shape not in RECORD_SHAPES):
        return (region_pin,)
    pins = [RegionPin(start=frame.start) for frame in frames]
    pins[number] = replace(region_pin, start=frames[number].start)
    return tuple(pins)


def _with_subject(region_pin: RegionPin, subject: str) -> RegionPin:
    if subject in (PAGE, NONE):
        return replace(region_pin, about=subject)
    return replace(region_pin, about="named", subject=subject) if subject else region_pin


def _with_relation(context: ReviewContext, region_pin: RegionPin, reading: Reading, changes: TableChanges) -> RegionPin:
    pattern, words = changes.pattern, changes.relation
    if not pattern and not words:
        return region_pin
    if reading.structure.shape == "pairs":
        raise UsageError(phrase("in a table of keys and values, each key names its own property"))
    if pattern and pattern not in context.corpus.knowledge.patterns:
        raise UsageError(message("there is no pattern {name}", name=pattern))
    if words and not is_property_name(words):
        raise UsageError(message("{name} is too long or too odd for the name of a relation", name=words))
    if words == NONE:
        return replace(region_pin, pattern=pattern, relation="")
    return replace(region_pin, pattern=pattern, relation=words or UNSET)


def _with_columns(region_pin: RegionPin, reading: Reading, region: int, changes: TableChanges) -> RegionPin:
    if not changes.key and not changes.roles:
        return region_pin
    if reading.structure.shape not in RECORD_SHAPES:
        raise UsageError(phrase("only a table of records has a key and roles for its columns"))
    frame = reading.frames[region]
    roles = {_place(frame, name): role for name, role in changes.roles.items()}
    key: int | UnsetType | None = UNSET
    if changes.key:
        key = None if changes.key == NONE else _place(frame, changes.key)
    if key in roles:
        raise UsageError(phrase("the key cannot have another role too"))
    return replace(region_pin, key=key, columns=roles)


def _place(frame: Frame, name: str) -> int:
    """Return a column's number in the grid. A header such as 2019 goes before a number."""
    headers = dict(zip(frame.places, frame.headers, strict=True))
    number = name.removeprefix("#")
    named = [
        place for place, header in headers.items() if label_key(name) in map(label_key, (header.name, header.text))
    ]
    if len(named) == 1 and number == name:
        return named[0]
    if number.isdecimal() and int(number) in headers:
        return int(number)
    columns = ", ".join(f"#{place} {header.text}".strip() for place, header in headers.items())
    raise UsageError(message("{name} names no one column; they are {columns}", name=name, columns=columns))


def _confirmed(pin: Pin, reading: Reading, is_own: bool) -> Pin:
    """Settle all of a reading. What is carried to other tables leaves out whose they are, and their own words."""
    regions = []
    for meaning in reading.interpretations:
        seen = _as_pin(meaning, reading, is_own)
        regions.append(replace(overlaid(seen, pin.of_region(meaning.start)), start=meaning.start))
    alike = [replace(region, start=(0, 0)) for region in regions]
    is_one = bool(alike) and all(region == alike[0] for region in alike)
    return replace(pin, interpretations=tuple(alike[:1] if is_one else regions))


def _as_pin(meaning: Interpretation, reading: Reading, is_own: bool) -> RegionPin:
    region_pin = RegionPin(holds=meaning.holds)
    if is_own:
        region_pin = replace(region_pin, about=meaning.about, subject=meaning.subject)
    if reading.structure.shape in RECORD_SHAPES:
        region_pin = replace(region_pin, key=meaning.key, columns=meaning.columns)
        if is_own and "series" in meaning.columns.values():
            region_pin = replace(region_pin, measure=meaning.measure)
    if reading.structure.shape == "pairs" or meaning.key is None:
        return region_pin
    region_pin = replace(region_pin, row_class=meaning.row_class, pattern=meaning.pattern or UNSET)
    # A doubtful wording only stands beside the pattern, and would replace it if it were pinned.
    if is_own and (not meaning.pattern or meaning.probability("relation") >= SURE_WORDING):
        return replace(region_pin, pattern=meaning.pattern, relation=meaning.relation)
    return region_pin
