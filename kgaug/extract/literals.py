"""Values as RDF literals."""

import re

from kgaug import words
from kgaug.extract.model import Datum
from kgaug.kb import Profile
from kgaug.kb.census import Usage
from kgaug.kb.terms import XSD
from kgaug.tables.items import Item
from kgaug.values import Date, Header, Number, Range, Text, is_time, parse
from kgaug.values.units import join_unit, unit_of, without_scale

_DATE_TYPES = ("gYear", "gYearMonth", "date")
_BARE_FIGURES = re.compile(r"[\d\s.,/×x*±~-]*\d")  # such as 40×60


def datum(item: Item, header: Header) -> Datum:
    """Type dates and plain numbers. A quantity stays text, with the header's unit where it has none of its own."""
    value = item.value
    if isinstance(value, Date):
        return Datum(value.iso, _DATE_TYPES[len(value.parts) - 1])
    known_unit = not header.unit or unit_of(header.unit) is not None
    if isinstance(value, Number) and not value.unit and not value.bound and known_unit:
        whole = value.amount == value.amount.to_integral_value()
        return Datum(f"{value.amount.normalize():f}", "integer" if whole else "decimal")
    if header.unit and not is_time(value):
        return Datum(_with_unit(item, header.unit))
    return Datum(item.name or item.text)


def _with_unit(item: Item, unit: str) -> str:
    """Write a value so that it means the same without its header."""
    if isinstance(item.value, Text) or not unit_of(unit):
        return join_unit(item.text, unit) if _BARE_FIGURES.fullmatch(item.text) else item.name or item.text
    if _measures(parse(item.text)) == _measures(item.value):
        return item.text
    ending = words.pattern("after_figure").search(item.text)
    assert ending
    figure = item.text[: ending.start()]
    scale = unit.removesuffix(without_scale(unit)).strip()
    # The figure may have a scale of its own, as 115万 has, or a currency, as $5 has.
    for part in (unit, without_scale(unit), scale):
        written = join_unit(figure, part) + ending[0]
        if _measures(parse(written)) == _measures(item.value):
            return written
    return join_unit(figure, unit) + ending[0]


def _measures(value: object) -> list[object]:
    ends = [value.start, value.end] if isinstance(value, Range) else [value]
    return [(end.amount, end.unit) for end in ends if isinstance(end, Number)]


def typed_as(item: Item, usage: Usage, profile: Profile) -> Datum | None:
    """Return a value as the KB writes those of a property, or nothing if it is of another sort."""
    value, datatype = item.value, usage.datatype.removeprefix(XSD)
    if usage.holds == "time" and isinstance(dated := parse(item.text, "date"), Date):
        return datum(Item(item.text, Date(dated.year) if datatype == "gYear" else dated), Header())
    if usage.holds == "number" and isinstance(value, Number) and datatype in ("integer", "decimal", "double", "float"):
        exact = not value.bound and (datatype != "integer" or value.amount == value.amount.to_integral_value())
        return (
            Datum(f"{value.amount.normalize():f}", datatype) if exact and value.unit in ("", *profile.units) else None
        )
    return Datum(item.name or item.text) if usage.holds == "text" else None
