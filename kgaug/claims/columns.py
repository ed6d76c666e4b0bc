"""A column's cells as numbers and dates, and the columns that can be worked out from it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from statistics import median
from typing import Literal

from kgaug.claims import lexicon
from kgaug.claims.figures import Day, Figure, amount, dates
from kgaug.claims.tokens import keys, phrases_of, tokenize
from kgaug.tables import Cell
from kgaug.values import Date, Header, Number, parse

# `mixed` is text with a number in it, and `score` is two numbers, as in 3-1. The last six are worked out.
Kind = Literal[
    "text", "number", "year", "date", "mixed", "score", "order", "second", "both", "margin", "top", "outcome"
]

_SCORE = re.compile(r"(?<![\d.])(\d{1,3}) ?[-–:：] ?(\d{1,3})(?![\d.])")
_MOSTLY = 0.5


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    cells: Sequence[Cell]
    numbers: Sequence[float | None]  # in the base unit; for dates, in days
    days: Sequence[Day | None] = ()
    units: frozenset[str] = frozenset()  # base units
    scale: float = 1.0  # what a number as written is worth in the base unit
    source: "Column | None" = field(default=None, repr=False)  # that this one is worked out from

    @property
    def numeric(self) -> bool:
        return self.kind not in ("text", "outcome")

    @property
    def timely(self) -> bool:
        """Whether it holds dates, years or seasons such as 1985-86."""
        return self.kind in ("date", "year") or (self.kind == "mixed" and 1000 < self.typical < 2100)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return self.source.keys if self.source else keys(self.name)

    @cached_property
    def topics(self) -> list[str]:
        spans = (self.keys[start : start + size] for start in range(len(self.keys)) for size in (1, 2, 3))
        return sorted({topic for span in spans for topic in phrases_of("topics").get(span, ())})

    @cached_property
    def values(self) -> list[tuple[str, ...]]:
        """Each cell's text, in the form under which equal ones meet."""
        return [keys(cell.text) for cell in self.cells]

    @cached_property
    def typical(self) -> float:
        return median([abs(number) for number in self.numbers if number] or [1.0])

    def can_hold(self, figure: Figure) -> bool:
        """Tell whether a number could be one of this column's: a weight is no length."""
        return not (figure.unit and self.units) or figure.unit in self.units

    def worth(self, figure: Figure) -> tuple[float, float]:
        """Return a statement's number, and the worth of its last digit, in this column's unit."""
        written, quantity = (figure.amount * self.scale, figure.step * self.scale), figure.quantity
        if not quantity or not figure.amount:
            return written
        converted = float(quantity.amount) * (-1 if figure.amount < 0 else 1), float(quantity.step)
        if quantity.unit and self.units:
            return converted
        if quantity.unit:
            return written
        # A header may leave out that its numbers are millions.
        return min(converted, written, key=lambda each: max(abs(each[0]) / self.typical, self.typical / abs(each[0])))


def read_column(header: Header, cells: Sequence[Cell]) -> Column:
    read = [_read(cell.text, header) for cell in cells]
    enough = max(1.0, _MOSTLY * sum(bool(keys(cell.text)) for cell in cells))
    if sum(isinstance(each, tuple) and each[1] > 0 for each in read) >= enough:
        days = _with_years([each if isinstance(each, tuple) else None for each in read])
        return Column(header.text, "date", cells, [day and day[0] * 365.25 + _in_year(day) for day in days], days)
    numbers = [_number(each) for each in read]
    known = [number for number in numbers if number is not None]
    quantities = [each for each in read if isinstance(each, Number)]
    kind: Kind = "mixed"
    if len(known) < enough:
        kind = "text"
    elif all(1000 < number < 2100 and number.is_integer() for number in known) and (
        header.expect == "date" or min(known) > 1700
    ):
        kind = "year"
    elif sum(bool(_SCORE.search(cell.text)) for cell in cells) >= enough:
        kind = "score"
    elif sum(len(keys(cell.text)) == 1 for cell in cells) >= enough or len(quantities) >= enough:
        kind = "number"
    one = parse("1", unit=header.unit)
    measured = next((each for each in quantities if each.written), None)
    scale = measured.amount / measured.written if measured and measured.written else getattr(one, "amount", 1)
    units = frozenset(each.unit for each in quantities if each.unit)
    return Column(header.text, kind, cells, numbers, units=units, scale=float(scale))


def row_order(cells: Sequence[Cell]) -> Column:
    return Column("row number", "order", cells, [float(n + 1) for n in range(len(cells))])


def from_score(column: Column, outcomes: bool) -> Iterator[Column]:
    """Yield what a column of scores implies: the other side's points, both sides', the margin and who won."""
    found = (_SCORE.search(cell.text) for cell in column.cells)
    scores = [each and (float(each[1]), float(each[2])) for each in found]
    parts: dict[Kind, list[float | None]] = {
        "second": [score and score[1] for score in scores],
        "both": [score and score[0] + score[1] for score in scores],
        "margin": [score and abs(score[0] - score[1]) for score in scores],
        "top": [score and max(score) for score in scores],
    }
    for kind, numbers in parts.items():
        yield Column(f"{column.name} [{kind}]", kind, column.cells, numbers, source=column)
    if outcomes:
        terms = dict(lexicon.entries("terms"))
        texts = (terms["win" if s[0] > s[1] else "lose" if s[0] < s[1] else "draw"] if s else "" for s in scores)
        cells = [Cell(cell.row, cell.column, text) for cell, text in zip(column.cells, texts, strict=True)]
        yield Column(f"{column.name} [outcome]", "outcome", cells, [None] * len(cells), source=column)


@lru_cache(maxsize=2**16)
def _read(text: str, header: Header) -> Number | Day | float | None:
    value = parse(text, "date" if header.expect == "date" else "any", header.unit)
    if isinstance(value, Number):
        return value
    if isinstance(value, Date):
        return value.year, value.month or 0, value.day or 0
    tokens = tokenize(text)
    if date := min(dates(text, tokens), key=lambda figure: figure.start, default=None):
        return date.day
    places = [n for n, token in enumerate(tokens) if token.numeric]
    # In 70+68=138 the result is what counts.
    place = next((n for n in places if "=" in tokens[n].gap), places[0] if places else None)
    return None if place is None else amount(tokens, place)


def _number(read: Number | Day | float | None) -> float | None:
    if isinstance(read, tuple):
        return float(read[0]) or None
    return float(read.amount) if isinstance(read, Number) else read


def _with_years(days: list[Day | None]) -> list[Day | None]:
    """Number the years of dates that give none from 1, so that a season's January follows its December."""
    found: list[Day | None] = []
    year, month = 1, 0
    for day in days:
        if day and not day[0]:
            year, month = year + (month - day[1] > 6), day[1]
        found.append(day and (day[0] or year, day[1], day[2]))
    return found


def _in_year(day: Day) -> int:
    return (0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)[day[1]] + day[2]
