"""The tables at hand, how each is read, and which of them a statement is about."""

import math
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, pairwise

from msgspec import Struct
from msgspec.structs import replace

from kgaug import limits
from kgaug.corpus import view
from kgaug.corpus.corrections import NO_CORRECTIONS, Corrections
from kgaug.interpret import Knowledge, Pin, Reading, read
from kgaug.interpret.patterns import Patterns
from kgaug.interpret.pins import Pins, UserPin
from kgaug.statements.tokens import Keys, keys
from kgaug.statements.typed_tables import TypedTable, typed_tables
from kgaug.structure import Structure
from kgaug.tables import Article, Table

CELLS = 200_000  # in a table that statements are checked against
_CANDIDATES = 5  # tables that a statement is linked to


class ReadingRules(Struct, frozen=True):
    """What a user has said of how tables are read."""

    patterns: Patterns = {}
    pins: tuple[UserPin, ...] = ()
    corrections: Corrections = NO_CORRECTIONS  # by reviewers


_NO_RULES = ReadingRules()
_KNOWLEDGE = Knowledge()


class SourceTable(Struct, frozen=True, eq=False):
    """A table on its page. The page's other tables are emptied, but for the box that tells what it is about."""

    id: str
    file: str
    article: Article
    position: int
    rules: ReadingRules

    @property
    def table(self) -> Table:
        return self.article.tables[self.position]


class TableIndex:
    """Finds tables by their names, and by the words that they share with a statement."""

    def __init__(self, sources: Iterable[SourceTable]) -> None:
        self.sources = list(sources)
        self._named: dict[str, set[int]] = {}
        for number, source in enumerate(self.sources):
            for name in {source.id, source.file}:
                self._named.setdefault(name, set()).add(number)

    def has(self, name: str) -> bool:
        return name in self._named

    def about(self, text: str, name: str | None = None) -> tuple[SourceTable, ...]:
        """Return the tables that share the most telling words with a text, of those that have a name or file."""
        among: Collection[int] = range(len(self.sources)) if name is None else self._named.get(name, set())
        if len(among) > _CANDIDATES:
            scores: dict[int, float] = {}
            for term in dict.fromkeys(_terms(text)):
                holders = [number for number in self._holders.get(term, ()) if number in among]
                for number in holders:
                    scores[number] = scores.get(number, 0.0) + math.log(1 + len(among) / len(holders))
            among = sorted(scores, key=lambda number: -scores[number])[:_CANDIDATES]
        return tuple(self.sources[number] for number in sorted(among))

    @cached_property
    def _holders(self) -> dict[Keys, list[int]]:
        holders: dict[Keys, list[int]] = {}
        for number, source in enumerate(self.sources):
            table = source.table
            texts = {source.article.subject.name, table.caption, *table.headings, *chain.from_iterable(table.texts)}
            for term in {term for text in texts for term in _terms(text)}:
                holders.setdefault(term, []).append(number)
        return holders


def source_tables(file: str, article: Article, rules: ReadingRules = _NO_RULES) -> Iterator[SourceTable]:
    """Name each table of a page: by its own id, or as `page.html#3`."""
    box = next((table for table in article.tables if table.role == "infobox"), None)
    emptied = tuple(table if table is box else replace(table, grid=()) for table in article.tables)
    for position, table in enumerate(article.tables):
        if table.role != "furniture" and table.grid:
            place = table.role or "module" if table.index is None else table.index
            alone = replace(article, tables=(*emptied[:position], table, *emptied[position + 1 :]))
            yield SourceTable(table.id or f"{file}#{place}", file, alone, position, rules)


@lru_cache(maxsize=64)
def typed_tables_of(source: SourceTable) -> list[TypedTable]:
    """Read a table as `kgaug augment` does."""
    table, rules = source.table, source.rules
    limits.require(sum(map(len, table.grid)), CELLS, "cells in a table that statements are checked against")
    knowledge, pins = _KNOWLEDGE.with_patterns(rules.patterns), Pins(rules.pins, source.file)
    page = view(source.file, source.article, knowledge, rules.corrections, pins)
    readings = [page.readings[source.position]]
    is_settled = isinstance(pins.of_table(source.position, table), UserPin) or source.position in rules.corrections.pins
    if table.plain and table.index is not None and not is_settled:
        readings = _with_plain_rows(readings[0], knowledge)
    return [typed for one in readings for typed in typed_tables(one, page.info, page.subject.sense, knowledge.patterns)]


def _with_plain_rows(reading: Reading, knowledge: Knowledge) -> list[Reading]:
    """A spreadsheet may be records under its first row, whatever else it looks like. A line of JSON always is."""
    table, own, texts = reading.table, reading.structure, reading.table.texts
    plain = Structure("rows", headers=tuple(n for n, row in enumerate(texts) if row == texts[0]))
    is_plain = own.row_roles() == plain.row_roles() and not own.cuts
    if own.shape == "rows" and (is_plain or own.titles or not table.id):
        return [reading]
    as_rows = read(table, knowledge, Pin(plain))
    return [as_rows, reading] if own.shape == "pairs" or not table.id else [as_rows]


def _terms(text: str) -> Iterator[Keys]:
    """Yield tokens and their pairs, since one Chinese character says little."""
    words = keys(text)
    yield from ((word,) for word in words if len(word) > 1)
    yield from pairwise(words)
