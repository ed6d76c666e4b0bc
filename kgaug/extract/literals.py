"""Values as RDF literals."""

from kgaug.extract.model import Datum
from kgaug.tables.items import Item
from kgaug.values import HAN, Date, Header, Number, Range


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
