"""A column's cells as numbers and times, and the columns that can be worked out from others."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from statistics import median
from typing import Literal, NamedTuple

from kgaug import words
from kgaug.statements.numerals import (
    FIRST_LIKELY_YEAR,
    FOREVER,
    Day,
    DaySpan,
    NumberSpan,
    numerals,
    time_of,
    whole_year,
    yearless,
)
from kgaug.statements.tokens import Keys, keys, lexicon, listed, tokenize
from kgaug.tables import Cell
from kgaug.tables.shapes import share
from kgaug.values import Header, Number, is_placeholder, parse, simplified, split_list, split_note
from kgaug.values.dates import last_day
from kgaug.words import is_unspaced

# `mixed` is text with a number in it, `term` a time that lasts for years, and `flag` ticks and crosses.
# `score` is two numbers, as in 3-1. The kinds after it are worked out.
Kind = Literal[
    "text", "flag", "number", "mixed", "year", "date", "term", "score",
    "order", "second", "both", "margin", "outcome", "length",
]  # fmt: skip

_SCORE = re.compile(r"(?<![\d.])(\d{1,3}) ?[-–:：] ?(\d{1,3})(?![\d.])")
_MONTH_AND_DAY = re.compile(r"[01]\d-[0-3]\d\b")
_SEASON = re.compile(r"([12]\d{3})[-/–]\d")  # as 2009/10, which runs from summer to summer
_DAYS_BEFORE = (0, 0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)  # each month
_LIKELY_YEARS = range(1000, 2100)
_MOSTLY = 0.5
_SAMPLED = 20  # cells, which tell what sort of names a column holds
_SHORTEST_TERM = 2  # years; a season is shorter
_TERMS = 0.2  # the share of long times that makes a column one of terms


@dataclass(frozen=True, eq=False)
class TypedColumn:
    name: str
    kind: Kind
    cells: Sequence[Cell]
    numbers: Sequence[float | None]  # in the base unit; for times, in years
    times: Sequence[DaySpan | None] = ()
    units: frozenset[str] = frozenset()  # base units
    scale: float = 1.0  # what a number as written is worth in the base unit
    source: "TypedColumn | None" = field(default=None, repr=False)  # the column of scores that it is worked out from
    topic: str = ""  # that it has whatever its name is

    @property
    def numeric(self) -> bool:
        return self.kind not in ("text", "flag", "outcome")

    @property
    def timely(self) -> bool:
        return bool(self.times)

    @property
    def is_of_a_term(self) -> bool:
        """Whether it is the start, the end or the length of the terms in another column."""
        return self.topic in ("start", "end", "duration")

    @cached_property
    def keys(self) -> Keys:
        return self.source.keys if self.source else keys(self.name)

    @cached_property
    def topics(self) -> list[str]:
        return sorted({*topics_of(self.keys), self.topic} - {""})

    @cached_property
    def values(self) -> list[Keys]:
        """Each cell's text, in the form under which equal ones meet."""
        return [keys(cell.text) for cell in self.cells]

    @cached_property
    def typical(self) -> float:
        return median([abs(number) for number in self.numbers if number] or [1.0])

    @cached_property
    def suffixes(self) -> set[str]:
        """What follows its numbers, such as the V of 220V: a unit, though `kgaug.values` may not know it."""
        if self.kind not in ("number", "mixed"):
            return set()
        return {value[1] for value in self.values if len(value) > 1 and value[0][0].isdigit() and value[1].isalpha()}

    @cached_property
    def sorts(self) -> set[str]:
        """The sorts of the names in it, such as countries."""
        if self.kind == "outcome":
            return {"win", "lose", "draw"}
        texts = [split_note(cell.text)[0] for cell in self.cells[:_SAMPLED]]
        return {sort for text in texts for name in split_list(text) for sort in _sorts_of(keys(name))}

    @cached_property
    def has_ambiguous_dates(self) -> bool:
        """Whether a cell is such as 01/02/2024, of which only the year is known."""
        in_cells = (numeral for cell in self.cells for numeral in _numerals(cell.text))
        return any(numeral.form == "compound" and numeral.time for numeral in in_cells)

    @cached_property
    def has_several_numbers(self) -> bool:
        """Whether a cell has a range or a list of numbers, of which only the first is read."""
        by_cell = [_numerals(split_note(cell.text)[0]) for cell in self.cells]
        return any(len(held) > 1 or held[0].form == "compound" for held in by_cell if held)

    @cached_property
    def holds_people(self) -> bool:
        if any(word in self.name for word in listed("personal_headers")) and not self.numeric:
            return True
        names = [split_note(name)[0] for cell in self.cells[:_SAMPLED] for name in split_list(cell.text)[:1]]
        return share(words.has("personal_name", simplified(name)) for name in names) > _MOSTLY

    def is_like(self, other: "TypedColumn") -> bool:
        """Tell whether a value of one column could as well stand in the other."""
        if self.numeric or other.numeric:
            return self.numeric == other.numeric and self.timely == other.timely
        return (self.holds_people and other.holds_people) or not set(self.topics).isdisjoint(other.topics)

    def worth(self, numeral: NumberSpan) -> tuple[float, float]:
        """Return a statement's number, and the worth of its last digit, in this column's unit."""
        written, quantity = (numeral.amount * self.scale, numeral.step * self.scale), numeral.quantity
        if not quantity or not numeral.amount or not quantity.amount:
            return written
        amount = float(quantity.amount if self.units or not quantity.written else quantity.written)
        converted = -amount if numeral.amount < 0 else amount, float(quantity.step / quantity.amount) * amount
        if quantity.unit and self.units:
            return converted
        # A header may leave out that its numbers are millions, or centimetres.
        options = [converted, written]
        if quantity.unit == "m":
            options.append((converted[0] * 100, converted[1] * 100))
        return min(options, key=lambda pair: max(abs(pair[0]) / self.typical, self.typical / abs(pair[0])))


class _CellReading(NamedTuple):
    number: float | None = None
    time: DaySpan | None = None
    quantity: Number | None = None
    plain: bool = False  # the cell is nothing but its number


def topics_of(name: Keys) -> set[str]:
    """Return the topics that a header or a title has a word of. One unspaced letter counts only at its end."""
    spans = [name[start : start + size] for start in range(len(name) - 1) for size in (2, 3, 4)]
    spans += [(key,) for key in name if not is_unspaced(key)] + [name[-1:]]
    return {topic for span in spans for topic in lexicon("topics").get(span, ())}


def _sorts_of(name: Keys) -> set[str]:
    """Return the sorts of a name: those that list it, and its last letter where that tells one, as 科 does."""
    letters = list(filter(is_unspaced, name))  # a Latin name may follow
    endings = listed("sort_endings").intersection(letters[-1:]) if len(letters) > 1 else ()
    return {*lexicon("sorts").get(name, ()), *endings}


def read_column(header: Header, cells: Sequence[Cell]) -> TypedColumn:
    readings = [_read(cell.text, header) for cell in cells]
    filled = [cell.text for cell in cells if not is_placeholder(cell.text)]
    enough = max(1.0, _MOSTLY * len(filled))
    if sum(reading.time is not None for reading in readings) >= enough and not _are_amounts(header, readings):
        return _of_times(header.text, cells, [reading.time for reading in readings])
    numbers = [reading.number for reading in readings]
    kind: Kind = "mixed"
    if len(numbers) - numbers.count(None) < enough:
        kind = "flag" if _are_marks([cell.text for cell in cells if cell.text]) else "text"
    elif sum(bool(_SCORE.search(text)) for text in filled) >= enough:
        kind = "score"
    elif sum(reading.plain for reading in readings) >= enough:
        kind = "number"
    quantities = [reading.quantity for reading in readings if reading.quantity]
    scales = (quantity.amount / quantity.written for quantity in quantities if quantity.written)
    stated = parse("1", unit=header.unit)
    scale = next(scales, None) or (stated.amount if isinstance(stated, Number) else 1)
    units = frozenset(quantity.unit for quantity in quantities if quantity.unit)
    topic = "amount" if not header.name or header.says("value_header") else ""
    return TypedColumn(header.text, kind, cells, numbers, (), units, float(scale), topic=topic)


def divided(header: Header, column: TypedColumn) -> list[TypedColumn]:
    """Make a column of each figure under a header such as `length/width`."""
    names, parts = header.name.split("/"), [cell.text.split("/") for cell in column.cells]
    are_alike = all(len(texts) == len(names) or is_placeholder(texts[0]) for texts in parts)
    if len(names) == 1 or not are_alike or not column.numeric or column.timely:
        return [column]
    columns = []
    for place, name in enumerate(names):
        texts = [texts[min(place, len(texts) - 1)].strip() for texts in parts]
        cells = [Cell(cell.row, cell.column, text) for cell, text in zip(column.cells, texts, strict=True)]
        columns.append(read_column(Header(name.strip(), unit=header.unit), cells))
    return columns


def from_score(column: TypedColumn, with_outcomes: bool) -> Iterator[TypedColumn]:
    """Yield what a column of scores implies: the other side's points, both sides', the margin and who won."""
    matches = (_SCORE.search(cell.text) for cell in column.cells)
    scores = [match and (float(match[1]), float(match[2])) for match in matches]
    parts: dict[Kind, list[float | None]] = {
        "second": [score and score[1] for score in scores],
        "both": [score and score[0] + score[1] for score in scores],
        "margin": [score and abs(score[0] - score[1]) for score in scores],
    }
    for kind, numbers in parts.items():
        yield TypedColumn(f"{column.name} [{kind}]", kind, column.cells, numbers, source=column)
    if with_outcomes:
        outcomes = [_outcome(*score) if score else "" for score in scores]
        cells = [Cell(cell.row, cell.column, text) for cell, text in zip(column.cells, outcomes, strict=True)]
        yield TypedColumn(f"{column.name} [outcome]", "outcome", cells, [None] * len(cells), source=column)


def with_terms(columns: list[TypedColumn]) -> list[TypedColumn]:
    """Give a table of terms a column for the whole term, its start, its end and its length, whichever it lacks."""
    term = next((column for column in columns if column.kind == "term"), None)
    start = next((column for column in columns if column.timely and _says("start", column)), None)
    end = next((column for column in columns if column is not start and _says("end", column)), None)
    if term:
        bounds = [
            _of_times(f"[{side}]", term.cells, [time and _bound(time, side) for time in term.times], side)
            for side in ("start", "end")
        ]
    elif start and end and end.timely:
        term = _joined(start, end)
        bounds = [replace(start, topic="start"), replace(end, topic="end"), term]
        columns = [column for column in columns if column not in (start, end)]
    else:
        return columns
    lengths = [_years(time.last) - _years(time.first) if time and time.last < FOREVER else None for time in term.times]
    return [*columns, *bounds, TypedColumn("[length]", "length", term.cells, lengths, topic="duration")]


@lru_cache(maxsize=2**16)
def _read(text: str, header: Header) -> _CellReading:
    is_dated = header.expect == "date"
    if header.name.lower() in words.table("months") and text.isdigit():  # a column of the days of a month
        return _CellReading(None, yearless(f"{header.name} {text}"))
    if (season := _SEASON.match(text)) and "season" in topics_of(keys(header.name)):
        return _CellReading(None, DaySpan((int(season[1]), 7, 1), (int(season[1]) + 1, 6, 30)))
    value = parse(split_note(text)[0], unit=header.unit)
    if isinstance(value, Number):
        time = time_of(text) if is_dated else None
        if not value.unit and value.amount in _LIKELY_YEARS and text[:4].isdigit():
            time = whole_year(int(value.amount))
        return _CellReading(float(value.amount), time, value, plain=True)
    tokens, held = tokenize(text), _numerals(text)
    if not held:
        return _CellReading()
    time = next((numeral.time for numeral in held if numeral.form == "date"), held[0].time)
    if is_dated or held[0].time:
        time = time_of(text) or time
    if is_dated and not time and (day := _MONTH_AND_DAY.match(text)):
        time = yearless(day[0])
    main = next((numeral for numeral in held if "=" in tokens[numeral.start].gap), held[0])  # of 70+68=138, the result
    if main.form == "date":
        return _CellReading(None, time)
    quantity = main.quantity or parse(tokens[main.start].key, unit=header.unit)
    if not isinstance(quantity, Number):
        return _CellReading(main.amount, time, plain=len(tokens) == 1)
    amount = float(quantity.amount)
    return _CellReading(-amount if main.amount < 0 else amount, time, quantity, plain=len(tokens) == 1)


@lru_cache(maxsize=2**12)
def _numerals(text: str) -> list[NumberSpan]:
    return list(numerals(text, tokenize(text)))


def _are_amounts(header: Header, readings: list[_CellReading]) -> bool:
    """Tell numbers from years, where some of them could be either."""
    times = [reading.time for reading in readings if reading.plain and reading.number is not None]
    earliest = 0 if header.expect == "date" else FIRST_LIKELY_YEAR
    return len(times) > _MOSTLY * len(readings) and any(not time or time.first[0] < earliest for time in times)


def _are_marks(texts: list[str]) -> bool:
    """Tell ticks and crosses. A statement about a column of `yes` and `no` says those words, and so they are text."""
    marks = [words.has("tick", text) or words.has("cross", text) for text in map(simplified, texts)]
    return bool(marks) and all(marks) and not any(text.isascii() for text in texts)


def _of_times(name: str, cells: Sequence[Cell], times: list[DaySpan | None], topic: str = "") -> TypedColumn:
    """Dates that give no year get years from 1 on, so that a season's January follows its December."""
    year, month = 1, 0
    for row, time in enumerate(times):
        if time and not time.first[0]:
            if month - time.first[1] > 6:
                year += 1
            month, times[row] = time.first[1], time.in_year(year)
    known = [time for time in times if time]
    kind: Kind = "date"
    if share(_years(time.last) - _years(time.first) > _SHORTEST_TERM for time in known) > _TERMS and not topic:
        kind = "term"
    elif all(time.first[1:] == (1, 1) and time.last[1:] == (12, 31) for time in known):
        kind = "year"
    return TypedColumn(name, kind, cells, [time and _years(time.first) for time in times], times, topic=topic)


def _says(side: str, column: TypedColumn) -> bool:
    return side in column.topics or words.has(f"role_{side}", simplified(column.name))


def _bound(term: DaySpan, side: str) -> DaySpan | None:
    """Return the start or the end of a term, at the precision that it seems to be given with."""
    day, year_edge = (term.first, (1, 1)) if side == "start" else (term.last, (12, 31))
    year, month, _ = day
    if day == FOREVER:
        return None
    if day[1:] == year_edge:
        return whole_year(year)
    return DaySpan((year, month, 1), (year, month, last_day(year, month))) if term.first[2] == 1 else DaySpan(day, day)


def _joined(start: TypedColumn, end: TypedColumn) -> TypedColumn:
    times: list[DaySpan | None] = []
    for first, last, cell in zip(start.times, end.times, end.cells, strict=True):
        is_open = is_placeholder(cell.text) or words.has("ongoing", simplified(cell.text))
        times.append(DaySpan(first.first, last.last if last else FOREVER) if first and (last or is_open) else None)
    return TypedColumn("[term]", "term", start.cells, start.numbers, times)


def _years(day: Day) -> float:
    return day[0] + (_DAYS_BEFORE[day[1]] + day[2] - 1) / 365.25


def _outcome(own: float, other: float) -> str:
    if own == other:
        return "draw"
    return "win" if own > other else "lose"
