"""What a piece of text can mean."""

from decimal import Decimal

from msgspec import Struct


class Text(Struct, frozen=True):
    """A name, a code, prose, or anything ambiguous."""

    text: str


class Number(Struct, frozen=True):
    """A number or a quantity, in its base unit."""

    amount: Decimal
    unit: str = ""  # empty for a count or a bare number
    step: Decimal = Decimal(1)  # the worth of the last written digit
    bound: str = ""  # one of ~ < > ≤ ≥ where the amount is not exact
    written: Decimal | None = None  # the amount before its unit was converted


class Date(Struct, frozen=True):
    """A date, as precise as it was written. Years before the common era are negative."""

    year: int
    month: int | None = None
    day: int | None = None

    @property
    def parts(self) -> tuple[int, ...]:
        return tuple(part for part in (self.year, self.month, self.day) if part is not None)

    @property
    def iso(self) -> str:
        """The date as XML Schema writes it, where 1 BC is the year 0000."""
        year = f"{self.year + 1:05}" if self.year < -1 else f"{max(self.year, 0):04}"
        return "-".join([year, *(f"{part:02}" for part in self.parts[1:])])


class Range(Struct, frozen=True):
    """From one date or number to another. An ongoing period has no end."""

    start: Date | Number
    end: Date | Number | None


class Period(Struct, frozen=True):
    """The first and the last day of a time. Either may be unknown."""

    start: Date | None
    end: Date | None
    ongoing: bool = False  # it has no end because it is still running


Value = Text | Number | Date | Range
