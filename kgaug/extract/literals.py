"""Values as RDF literals."""

from kgaug.extract.model import Datum
from kgaug.kb import Profile
from kgaug.kb.census import Usage
from kgaug.kb.terms import XSD
from kgaug.tables.items import Item
from kgaug.values import HAN, Date, Header, Number, Range, parse


def datum(item: Item, header: Header) -> Datum:
    """Type dates and plain numbers. A quantity stays text, with the header's unit where it has none of its own."""
    match item.value:
        case Date(year, month, day):
            parts = [f"{year + 1:05}" if year < -1 else f"{max(year, 0):04}", *(f"{n:02}" for n in (month, day) if n)]
            return Datum("-".join(parts), ("gYear", "gYearMonth", "date")[len(parts) - 1])
        case Number(amount=amount, unit="", bound="") if "/" not in header.unit:
            whole = amount == amount.to_integral_value()
            return Datum(f"{amount.normalize():f}", "integer" if whole else "decimal")
        case Number() | Range() if header.unit and item.text[-1].isdigit():
            return Datum(item.text + ("" if HAN.search(header.unit) or header.unit == "%" else " ") + header.unit)
    return Datum(item.name or item.text)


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
