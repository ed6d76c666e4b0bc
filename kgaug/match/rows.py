"""Where the rest of a row agrees with what the KB says of a candidate."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.kb import Entity
from kgaug.match.candidates import Mention, Option
from kgaug.tables import Frame
from kgaug.tables.items import Item, items
from kgaug.values import Date, Number, Range, Text, fold, same

_WIDEST = 30  # columns compared with one another
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_YEAR = re.compile(r"(?<![\d.,])[12]\d{3}(?![\d,])|(?<=\d\.)[12]\d{3}$")
_AMOUNT = re.compile(r"\D{0,4}(\d[\d,]*(?:\.\d+)?)")
_IMPERIAL = (0.0, *map(math.log10, (0.3048, 1.609344, 2.589988)))  # none, then feet, miles and square miles
RESCALED = 0.6  # how far an amount agrees when its unit has to be guessed


class Comparable(NamedTuple):
    """A cell as the matcher sees it. Unlike a fact, it may rest on a guess at the cell's spelling."""

    keys: Sequence[str] = ()
    amounts: Sequence[float] = ()
    dates: Sequence[Date] = ()


def compare_rows(frame: Frame, columns: Sequence[list[Mention]]) -> None:
    """Note each option's agreements: its own values in other cells, and their entities' links to it."""
    by_record: dict[int, list[tuple[int, Option]]] = {}
    for column, found in enumerate(columns[:_WIDEST]):
        for mention in (mention for mention in found if mention.options):
            by_record.setdefault(mention.record, []).extend((column, option) for option in mention.options)
    for record, options in by_record.items():
        if not any(option.entity.size for _, option in options):
            continue
        cells = zip(frame.records[record].cells[:_WIDEST], frame.headers, strict=False)
        row = [(n, comparable(cell.text, items(cell, header))) for n, (cell, header) in enumerate(cells) if cell.text]
        others: dict[str, list[tuple[int, Option]]] = {}
        for column, option in options:
            others.setdefault(option.entity.iri, []).append((column, option))
        for column, option in options:
            for other, cell in row if option.entity.size else ():
                for iri, score in agreements(option.entity, cell) if other != column else ():
                    key = other, iri, True
                    option.agreements[key] = max(score, option.agreements.get(key, 0.0))
            _note_links(column, option, others)


def comparable(text: str, found: Sequence[Item]) -> Comparable:
    if not found or len(text) > 300:
        return Comparable([fold(item.text) for item in found if item.name])
    values = [item.value.start if isinstance(item.value, Range) else item.value for item in found[:5]]
    amounts = [
        float(each) for value in values if isinstance(value, Number) for each in {value.amount, value.written} if each
    ]
    dates = [value for value in values if isinstance(value, Date)]
    if not dates and (day := _ISO_DATE.match(text)):
        dates = [Date(*map(int, day.groups()))]
    dates = dates or [Date(int(year)) for year in _YEAR.findall(text)[:2]]
    if not amounts and not dates and (amount := _AMOUNT.match(text)):
        amounts = [float(amount[1].replace(",", ""))]
    names = (text, *(item.text for item in found if isinstance(item.value, Text)), *re.split(", |/", text)[:4])
    return Comparable(list(dict.fromkeys(map(fold, names))), amounts, dates)


def agreements(entity: Entity, cell: Comparable) -> Iterator[tuple[str, float]]:
    """Yield the properties of an entity that hold a cell's name or figure, and how nearly."""
    for key in cell.keys:
        for iri in entity.texts.get(key, ()):
            yield iri, 1.0
    for date in cell.dates:
        for iri, other in entity.dates.get(date.year, ()):
            yield iri, 1.0 if same(date, other) else 0.6
    for amount in cell.amounts:
        for iri, number in entity.numbers:
            if score := _closeness(amount, number):
                yield iri, score


def _closeness(a: float, b: float) -> float:
    """Allow for rounding, for an older figure, and for a unit that the table does not give."""
    if a * b <= 0:
        return 0.0
    gap = math.log10(b / a)
    if abs(gap) < 0.05:
        return 1.0 if abs(gap) < 0.001 else 0.9 - 5 * abs(gap)
    precise = a >= 100 or a != round(a)
    return RESCALED if precise and any(abs((gap - unit + 0.5) % 1 - 0.5) < 0.003 for unit in _IMPERIAL) else 0.0


def _note_links(column: int, option: Option, others: dict[str, list[tuple[int, Option]]]) -> None:
    links = option.entity.links
    for target in links.keys() & others.keys():
        for other, tail in others[target]:
            if other != column:
                for iri in links[target]:
                    option.agreements[other, iri, True] = tail.agreements[column, iri, False] = 1.0
