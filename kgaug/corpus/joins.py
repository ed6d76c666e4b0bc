"""New entities on several pages that are one, because they share a name and a fact that identifies them."""

import sqlite3
from collections.abc import Iterator
from itertools import groupby

from kgaug.corpus.pages import PageView
from kgaug.identity import number_of
from kgaug.tables import Frame
from kgaug.tables.items import items
from kgaug.values import Date, Text, fold, synonyms

Mark = tuple[str, int]  # a name's match key, and one of its identifying facts

SCHEMA = """
CREATE TEMP TABLE marks (name TEXT, mark INTEGER, page TEXT, title TEXT);
CREATE TABLE joins (page TEXT, name TEXT, home TEXT, title TEXT, PRIMARY KEY (page, name)) WITHOUT ROWID;
"""


def marks_of(page: PageView) -> tuple[Mark, ...]:
    frames = (frame for each in page.readings if each.kind == "relational" for frame in each.frames)
    return tuple(sorted({mark for frame in frames if frame.key is not None for mark in _marks(frame, frame.key)}))


def join(db: sqlite3.Connection) -> None:
    """Give the pages that share a marked name one home, whose entity stands for all."""
    rows = db.execute("SELECT name, mark, page, title FROM marks ORDER BY name, mark, page")
    for name, found in groupby(rows, lambda row: row[0]):
        homes: dict[tuple[str, str], tuple[str, str]] = {}
        for _, sharing in groupby(found, lambda row: row[1]):
            roots = {_root(homes, row[2:]) for row in sharing}
            homes |= dict.fromkeys(roots - {home := min(roots)}, home)
        db.executemany(
            "INSERT INTO joins VALUES (?, ?, ?, ?)", [(each[0], name, *_root(homes, each)) for each in homes]
        )


def _root(homes: dict[tuple[str, str], tuple[str, str]], page: tuple[str, str]) -> tuple[str, str]:
    while page in homes:
        page = homes[page]
    return page


def _marks(frame: Frame, key: int) -> Iterator[Mark]:
    """A whole date identifies, and so does a value such as an author or an address. A type or a year does not."""
    for column, header in enumerate(frame.headers):
        if column == key or header.says("pair_header") or not header.says("own_header"):
            continue
        telling, topic = header.says("identifying_header"), min(synonyms(header.name))
        for record in frame.records:
            values = (each.value for each in items(record.cells[column], header))
            facts = [
                each for each in values if (isinstance(each, Date) and each.day) or (telling and isinstance(each, Text))
            ]
            for item in items(record.cells[key], frame.headers[key]) if facts else ():
                if item.name and not item.target:
                    yield from ((fold(item.name), number_of(topic, fact)) for fact in facts)
