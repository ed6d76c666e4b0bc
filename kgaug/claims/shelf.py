"""The tables at hand, and which of them a statement is about."""

import math
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from itertools import chain, pairwise

from msgspec import Struct

from kgaug import limits
from kgaug.claims.sheet import Sheet, sheets
from kgaug.claims.tokens import keys
from kgaug.interpret import Knowledge
from kgaug.tables import Article, Table

CELLS = 200_000  # in a table that statements are checked against
_CANDIDATES = 4


class Source(Struct, frozen=True, cache_hash=True):
    """A table, and the page that it is on."""

    id: str
    file: str
    subject: str
    table: Table


class Shelf:
    def __init__(self, sources: Iterable[Source]) -> None:
        self.sources = list(sources)
        self._named: dict[str, list[int]] = {}
        for number, source in enumerate(self.sources):
            for name in {source.id, source.file}:
                self._named.setdefault(name, []).append(number)

    def has(self, name: str) -> bool:
        return name in self._named

    def about(self, text: str, name: str | None = None) -> tuple[Source, ...]:
        """Return the tables that share the most telling words with a text, of those that have a name or file."""
        among = range(len(self.sources)) if name is None else self._named.get(name, [])
        if len(among) > _CANDIDATES:
            scores: dict[int, float] = {}
            for term in dict.fromkeys(_terms(text)):
                for number in (holders := self._holders.get(term, ())):
                    scores[number] = scores.get(number, 0.0) + math.log(1 + len(self.sources) / len(holders))
            among = sorted((n for n in among if n in scores), key=lambda n: -scores[n])[:_CANDIDATES]
        return tuple(self.sources[number] for number in among)

    @cached_property
    def _holders(self) -> dict[tuple[str, ...], list[int]]:
        found: dict[tuple[str, ...], list[int]] = {}
        for number, source in enumerate(self.sources):
            table = source.table
            texts = {source.subject, table.caption, *table.headings, *chain.from_iterable(table.texts)}
            for term in {term for text in texts for term in _terms(text)}:
                found.setdefault(term, []).append(number)
        return found


def sources_of(file: str, article: Article) -> Iterator[Source]:
    """Name each table of a page: by its own id, or as `page.html#3`."""
    for table in article.tables:
        if table.role != "furniture" and table.grid:
            place = table.role or "module" if table.index is None else table.index
            yield Source(table.id or f"{file}#{place}", file, article.subject.name, table)


@lru_cache(maxsize=64)
def sheets_of(source: Source) -> list[Sheet]:
    limits.require(sum(map(len, source.table.grid)), CELLS, "cells in a table that statements are checked against")
    return sheets(source.table, source.subject, _knowledge())


def _terms(text: str) -> Iterator[tuple[str, ...]]:
    """Yield tokens and their pairs, since one Chinese character says little."""
    words = keys(text)
    yield from ((word,) for word in words if len(word) > 1)
    yield from pairwise(words)


_knowledge = cache(Knowledge)
