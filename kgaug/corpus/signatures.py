"""What the tables of one signature show together, that none shows alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from msgspec import Struct

from kgaug.identity import number_of
from kgaug.interpret import Interpretation, Reading, Siblings
from kgaug.interpret.decide import NO_KEY
from kgaug.interpret.model import ColumnRole
from kgaug.tables import Frame
from kgaug.tables.shapes import shape, share
from kgaug.values import fold

_SAMPLED_RECORDS = 16
_SAMPLED_COLUMNS = 12

_Label = TypeVar("_Label")


class TableSurvey(Struct, frozen=True):
    """How one table was read by itself, and a sample of its values."""

    signature: str
    page: str
    meaning: Interpretation
    values: tuple[tuple[int, int, int], ...]  # a column, and hashes of a key's name and of its value there


def survey_table(page: str, reading: Reading) -> TableSurvey | None:
    if reading.structure.shape not in ("rows", "columns") or not reading.frames:
        return None
    frame = reading.frames[0]
    if not any(header.name for header in frame.headers):
        return None
    return TableSurvey(reading.signature, page, reading.interpretations[0], tuple(_hashed_values(frame)))


def _hashed_values(frame: Frame) -> Iterator[tuple[int, int, int]]:
    if frame.key is None:
        return
    for record in frame.records[:_SAMPLED_RECORDS]:
        name = fold(record.cells[frame.key].text)
        for number, cell in enumerate(record.cells[:_SAMPLED_COLUMNS]):
            if name and number != frame.key and shape(cell.text) != "empty":
                yield frame.places[number], number_of(name), number_of(fold(cell.text))


def learn_signatures(surveys: Iterable[TableSurvey]) -> dict[str, Siblings]:
    """Return what is known of each signature that several pages have."""
    by_signature: dict[str, list[TableSurvey]] = defaultdict(list)
    for table in sorted(surveys, key=lambda table: table.page):
        by_signature[table.signature].append(table)
    siblings = {}
    for signature, tables in sorted(by_signature.items()):
        pages = len({table.page for table in tables})
        if pages > 1:
            siblings[signature] = _siblings(tables, pages)
    return siblings


def _siblings(tables: list[TableSurvey], pages: int) -> Siblings:
    keys = _means([(_key(table), table.meaning.probability("key")) for table in tables])
    usual_key = max(keys, key=keys.__getitem__)
    chosen: dict[int, list[tuple[ColumnRole, float]]] = defaultdict(list)
    for table in tables:
        if _key(table) == usual_key:
            for column, role in table.meaning.columns.items():
                chosen[column].append((role, table.meaning.probability(column)))
    varying = {key: _varying([table for table in tables if _key(table) == key]) for key in keys}
    return Siblings(pages, varying, keys, {column: _means(roles) for column, roles in chosen.items()})


def _key(table: TableSurvey) -> int:
    return NO_KEY if table.meaning.key is None else table.meaning.key


def _means(choices: list[tuple[_Label, float]]) -> dict[_Label, float]:
    means: dict[_Label, float] = defaultdict(float)
    for label, probability in choices:
        means[label] += probability / len(choices)
    return {label: round(mean, 3) for label, mean in means.items()}


def _varying(tables: list[TableSurvey]) -> dict[int, float]:
    """For each column, return the share of the names on several pages that have different values there."""
    values: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    for table in tables:
        for column, name, value in table.values:
            values[column, name].setdefault(table.page, value)
    differs: dict[int, list[bool]] = defaultdict(list)
    for (column, _), by_page in values.items():
        if len(by_page) > 1:
            differs[column].append(len(set(by_page.values())) > 1)
    return {column: round(share(of_names), 3) for column, of_names in differs.items()}
