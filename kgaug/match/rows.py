"""Where the rest of a row agrees with what the KB says of a candidate entity."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.kb import Entity
from kgaug.match.candidates import CandidateEntity, CellName, Relation
from kgaug.tables import Frame
from kgaug.tables.items import Item, items
from kgaug.values import Date, Number, Range, Text, fold, same

COMPARED_COLUMNS = 30  # the first ones, since each is compared with all the others
ROUGHLY = 0.6  # how far an amount agrees when its unit has to be guessed, or a date when only its year does

_LONGEST = 300  # letters of a cell whose figures count; a longer one is prose
_MOST_VALUES, _MOST_YEARS, _MOST_PIECES = 5, 2, 4  # of one cell
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_YEAR = re.compile(r"(?<![\d.,])[12]\d{3}(?![\d,])|(?<=\d\.)[12]\d{3}$")
_AMOUNT = re.compile(r"\D{0,4}(\d[\d,]*(?:\.\d+)?)")
_PIECES = re.compile(", |/")

# Amounts are compared by the gap between their logarithms, to base 10.
_ROUNDED = 0.001
_OUTDATED = 0.05  # about 12%, as between two censuses
_WHEN_OUTDATED, _LOSS_BY_GAP = 0.9, 5  # the agreement then falls from 0.9 to 0.65
_CONVERTED = 0.003
_UNITS = (0.0, *map(math.log10, (0.3048, 1.609344, 2.589988)))  # the same, then feet, miles and square miles
_FEWEST_TO_CONVERT = 100  # a smaller whole number would fit some unit by chance


class Comparable(NamedTuple):
    """A cell as the matcher sees it. Unlike a fact, it may rest on a guess at the cell's spelling."""

    keys: Sequence[str] = ()
    amounts: Sequence[float] = ()
    dates: Sequence[Date] = ()


class Rows:
    """The rows of a frame, with the candidate entities of all their cells."""

    def __init__(self, frame: Frame, columns: Sequence[Sequence[CellName]]) -> None:
        self._frame = frame
        self._cells: dict[int, list[tuple[int, Comparable]]] = {}
        # By record: the columns in which each entity is a candidate, and how the candidates point to each entity.
        self._columns_of: dict[int, dict[str, list[int]]] = defaultdict(dict)
        self._entities: dict[int, list[tuple[int, Entity]]] = defaultdict(list)
        self._pointing: dict[int, dict[str, list[Relation]]] = {}
        for column, names in enumerate(columns):
            for name in names:
                for candidate in name.candidates:
                    self._columns_of[name.record].setdefault(candidate.entity.iri, []).append(column)
                    self._entities[name.record].append((column, candidate.entity))

    def compare(self, column: int, names: Sequence[CellName]) -> None:
        """Note the agreements of a column's candidates: their values in other cells, and links in both directions."""
        for name in names:
            for candidate in name.candidates:
                if candidate.entity.size:
                    self._note_values(candidate, name.record, column)
                    self._note_links(candidate, name.record, column)
                for relation in self._pointing_to(name.record).get(candidate.entity.iri, ()):
                    if relation.column != column:
                        candidate.agreements[relation] = 1.0

    def _note_values(self, candidate: CandidateEntity, record: int, column: int) -> None:
        for other, cell in self._comparable_cells(record):
            if other == column:
                continue
            for iri, score in agreements(candidate.entity, cell):
                relation = Relation(other, iri, True)
                candidate.agreements[relation] = max(score, candidate.agreements.get(relation, 0.0))

    def _note_links(self, candidate: CandidateEntity, record: int, column: int) -> None:
        links, columns_of = candidate.entity.links, self._columns_of[record]
        for target in links.keys() & columns_of.keys():
            for other in columns_of[target]:
                if other != column:
                    candidate.agreements.update((Relation(other, iri, True), 1.0) for iri in links[target])

    def _pointing_to(self, record: int) -> dict[str, list[Relation]]:
        if record not in self._pointing:
            pointing = self._pointing[record] = {}
            in_row = self._columns_of[record].keys()
            for column, entity in self._entities[record]:
                for target in entity.links.keys() & in_row:
                    pointing.setdefault(target, []).extend(Relation(column, iri, False) for iri in entity.links[target])
        return self._pointing[record]

    def _comparable_cells(self, record: int) -> list[tuple[int, Comparable]]:
        if record not in self._cells:
            headed = zip(self._frame.records[record].cells[:COMPARED_COLUMNS], self._frame.headers, strict=False)
            self._cells[record] = [
                (column, comparable(cell.text, items(cell, header)))
                for column, (cell, header) in enumerate(headed)
                if cell.text
            ]
        return self._cells[record]


def comparable(text: str, parts: Sequence[Item]) -> Comparable:
    if not parts or len(text) > _LONGEST:
        return Comparable([fold(item.text) for item in parts if item.name])
    values = [item.value.start if isinstance(item.value, Range) else item.value for item in parts[:_MOST_VALUES]]
    numbers = [value for value in values if isinstance(value, Number)]
    amounts = [float(amount) for number in numbers for amount in {number.amount, number.written} if amount]
    dates = [value for value in values if isinstance(value, Date)] or _guessed_dates(text)
    if not amounts and not dates and (amount := _AMOUNT.match(text)):
        amounts = [float(amount[1].replace(",", ""))]
    texts = [item.text for item in parts if isinstance(item.value, Text)]
    names = (text, *texts, *_PIECES.split(text)[:_MOST_PIECES])
    return Comparable(list(dict.fromkeys(map(fold, names))), amounts, dates)


def agreements(entity: Entity, cell: Comparable) -> Iterator[tuple[str, float]]:
    """Yield the properties of an entity that hold a cell's name or figure, and how nearly."""
    for key in cell.keys:
        for iri in entity.texts.get(key, ()):
            yield iri, 1.0
    for date in cell.dates:
        for iri, other in entity.dates.get(date.year, ()):
            yield iri, 1.0 if same(date, other) else ROUGHLY
    for amount in cell.amounts:
        for iri, number in entity.numbers:
            if score := _closeness(amount, number):
                yield iri, score


def _guessed_dates(text: str) -> list[Date]:
    if day := _ISO_DATE.match(text):
        return [Date(*map(int, day.groups()))]
    return [Date(int(year)) for year in _YEAR.findall(text)[:_MOST_YEARS]]


def _closeness(in_cell: float, in_kb: float) -> float:
    """Allow for rounding, for an older figure, and for a unit that the table does not give."""
    if in_cell * in_kb <= 0:
        return 0.0
    gap = math.log10(in_kb / in_cell)
    if abs(gap) < _ROUNDED:
        return 1.0
    if abs(gap) < _OUTDATED:
        return _WHEN_OUTDATED - _LOSS_BY_GAP * abs(gap)
    if in_cell >= _FEWEST_TO_CONVERT or not in_cell.is_integer():
        for unit in _UNITS:
            if abs(math.remainder(gap - unit, 1)) < _CONVERTED:  # under any power of ten
                return ROUGHLY
    return 0.0
