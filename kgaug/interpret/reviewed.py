"""Pins from review. Each is carried from the table that it was made on to its later forms, and to others like it."""

from collections.abc import Callable, Sequence

from msgspec import UNSET, Struct
from msgspec.structs import asdict, replace

from kgaug.interpret.model import Pin, Reading, RegionPin
from kgaug.structure import Structure
from kgaug.structure.model import RECORD_SHAPES
from kgaug.tables import Frame
from kgaug.values import fold


class Outline(Struct, frozen=True, omit_defaults=True):
    """A region as it stood when a pin was made. It tells what the pin's numbers meant."""

    start: tuple[int, int]
    group: str = ""  # the label of its first section
    headers: dict[int, str] = {}  # by the number that an interpretation gives each column
    titles: str = ""  # for a model's answer: a key of what was written over the table
    layout: str = ""  # and one of its rows


class ReviewedPin(Struct, frozen=True):
    pin: Pin
    outlines: tuple[Outline, ...] = ()  # without them, its numbers are taken as they are
    by_model: bool = False
    is_own: bool = True  # it was made on this table, and not on another of the signature

    def regions_of(self, reading: Reading) -> list[RegionPin]:
        """Return what it says of each region of a table, in that table's numbers."""
        regions = []
        for outline in outlines_of(reading):
            if not self.outlines:
                said = self.pin.of_region(outline.start)
            elif counterpart := self._counterpart(outline, reading):
                said = _renumbered(self.pin.of_region(counterpart.start), counterpart, outline)
            else:
                said = self._of_all_regions(reading)
            if not self.is_own and said.subject:  # another table is about another thing
                said = replace(said, about=UNSET, subject="")
            regions.append(replace(said, start=outline.start))
        return regions

    def _counterpart(self, outline: Outline, reading: Reading) -> Outline | None:
        """Find what a region was: the one with its label in a box or a list, and else with most of its headers."""
        if reading.structure.shape not in RECORD_SHAPES:
            names = outline.group, *outline.headers.values()
            return next((each for each in self.outlines if (each.group, *each.headers.values()) == names), None)
        best = max(self.outlines, key=lambda each: _shared_headers(each, outline))
        fewer_headers = min(len(best.headers), len(outline.headers))
        return best if _shared_headers(best, outline) > fewer_headers / 2 else None

    def _of_all_regions(self, reading: Reading) -> RegionPin:
        """What is said once for a whole box or list holds for its other sections too."""
        is_for_all = len(self.pin.interpretations) == 1 and reading.structure.shape not in RECORD_SHAPES
        return self.pin.of_region(self.outlines[0].start) if is_for_all else RegionPin()


def outlines_of(reading: Reading) -> tuple[Outline, ...]:
    return tuple(map(_outline, reading.frames))


def reviewed(
    reading: Reading, given: Pin, pins: Sequence[ReviewedPin], read_as: Callable[[Pin], Reading]
) -> tuple[Reading, Pin]:
    """Lay pins over the one that is `given`, each outranking those before it.

    `read_as` decides the table's structure anew. The table keeps its signature, by which the pins find it.
    """
    structure, has_columns = given.structure, False
    for each in pins:
        is_overturned = structure and (structure.shape == "none" or each.pin.records)
        structure = each.pin.structure or (None if is_overturned else structure)
        has_columns = each.pin.has_columns or (has_columns and not each.pin.structure)
    if structure:
        needs_reading = differs(structure, reading.structure)
    else:
        needs_reading = bool(given.structure) or (has_columns and reading.structure.shape not in RECORD_SHAPES)
    if needs_reading:
        reading = replace(read_as(Pin(structure, records=has_columns)), signature=reading.signature)
    regions = [given.of_region(frame.start) for frame in reading.frames]
    for each in pins:
        regions = list(map(overlaid, regions, each.regions_of(reading)))
    if not pins[-1].by_model:  # a person has seen its shape
        reading = replace(reading, structure=replace(reading.structure, probability=1.0))
    return reading, replace(pins[-1].pin, structure=structure, interpretations=tuple(regions), confidence=_trust(pins))


def differs(given: Structure, own: Structure) -> bool:
    """Notes and sections stand in other rows from table to table, so they are no reason to impose a structure."""
    return (given.shape, given.headers, given.cuts, given.cells) != (own.shape, own.headers, own.cuts, own.cells)


def overlaid(under: RegionPin, over: RegionPin) -> RegionPin:
    """Return what two pins say of a region. Where they disagree, the upper one counts."""
    if over.about is not UNSET or over.subject:
        under = replace(under, about=UNSET, subject="")
    if over.pattern is not UNSET or over.relation is not UNSET:
        under = replace(under, pattern=UNSET, relation=UNSET, other_wordings=UNSET)
    if under.key in over.columns:
        under = replace(under, key=UNSET)
    if over.key is not UNSET and over.key != under.key:
        under = replace(under, row_class=UNSET)
    said = {name: value for name, value in asdict(over).items() if value is not UNSET}
    said["subject"] = over.subject or under.subject
    said["columns"] = under.columns | over.columns
    return replace(under, **said)


def _trust(pins: Sequence[ReviewedPin]) -> float:
    """A model's answer stays in doubt under a person's pin, unless that says what the table is about as well."""
    regions = [region for each in pins if not each.by_model for region in each.pin.interpretations]
    is_confirmed = any(region.about is not UNSET for region in regions)
    return 1.0 if is_confirmed else min(each.pin.confidence for each in pins)


def _outline(frame: Frame) -> Outline:
    group = frame.records[0].group
    headers = {place: fold(header.name) for place, header in zip(frame.places, frame.headers, strict=False)}
    return Outline(frame.start, fold(group.text) if group else "", headers)


def _shared_headers(a: Outline, b: Outline) -> int:
    return len(_moved(a, b, by_name_only=True))


def _moved(old: Outline, new: Outline, by_name_only: bool = False) -> dict[int, int]:
    """Return the number that each column has now. One whose header was reworded is known by its unchanged place."""
    free, moved = dict(new.headers), {}
    for place, name in old.headers.items():
        now = next((each for each, other in free.items() if other == name), None)
        if now is not None:
            moved[place] = now
            del free[now]
    if not by_name_only and old.headers.keys() == new.headers.keys():
        moved |= {place: place for place in old.headers if place not in moved and place in free}
    return moved


def _renumbered(pin: RegionPin, old: Outline, new: Outline) -> RegionPin:
    moved = _moved(old, new)
    columns = {moved[place]: role for place, role in pin.columns.items() if place in moved}
    key = moved.get(pin.key, UNSET) if isinstance(pin.key, int) else pin.key
    return replace(pin, key=key, columns=columns)
