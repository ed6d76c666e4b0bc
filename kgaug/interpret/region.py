"""A region and its columns, as the decisions on its meaning see them."""

import math
import re
from collections import Counter
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from kgaug.interpret.knowledge import Knowledge, PageInfo, Siblings
from kgaug.interpret.model import EntityClass, Reading
from kgaug.kb import Entity
from kgaug.structure.sketch import SAMPLED_TEXT
from kgaug.structure.traits import Traits, profile
from kgaug.tables import Cell, Frame
from kgaug.tables.fields import lead_of
from kgaug.tables.items import Item, items
from kgaug.tables.shapes import share
from kgaug.values import fold, simplified

SAMPLED_RECORDS = 24  # enough to judge a column by
SAMPLED_COLUMNS = 12  # the key and the telling headers stand among the first
_LOOKED_UP = 6  # names of a column that are sought in the KB
NAMESAKES = 3  # of each that are looked at
_LONGEST_LEAD = 16  # a longer text before the table is a sentence, and no title
_LONGEST_TITLE = 120
_OUTERMOST = 3  # of the headings over a table, counted from the nearest
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")


class Title(NamedTuple):
    text: str
    source: str  # title row, caption, lead, heading, or outer heading


class Region:
    def __init__(
        self, reading: Reading, frame: Frame, page: PageInfo, knowledge: Knowledge, siblings: Siblings
    ) -> None:
        self.reading, self.frame, self.page, self.knowledge, self.siblings = reading, frame, page, knowledge, siblings
        self.table, self.shape = reading.table, reading.structure.shape
        self.records = frame.records[:SAMPLED_RECORDS]
        self.columns = [RegionColumn(self, number) for number in range(len(frame.headers))]

    @cached_property
    def titles(self) -> list[Title]:
        return titles_of(self.reading)

    @cached_property
    def nearest_title(self) -> str:
        """The caption and title rows, with the last heading, in simplified script."""
        return simplified(" ".join(title.text for title in self.titles if title.source != "outer heading"))

    @cached_property
    def titled_patterns(self) -> frozenset[str]:
        """The patterns that any title suggests."""
        return frozenset().union(*(self.knowledge.titled(simplified(title.text)) for title in self.titles))

    @cached_property
    def group(self) -> str:
        """The label of the section or the group that all its records stand in."""
        labels = {record.group.text if record.group else "" for record in self.records}
        return labels.pop().partition("\n")[0] if len(labels) == 1 else ""

    @property
    def is_dated(self) -> bool:
        return bool(_YEAR.search(self.nearest_title))

    def says(self, words: str, text: str) -> bool:
        return self.page.language.has(words, simplified(text))


class RegionColumn:
    """One column of a region."""

    def __init__(self, region: Region, number: int) -> None:
        self.region, self.number = region, number
        self.header = region.frame.headers[number]
        self.name = simplified(self.header.name)
        self.cells: list[Cell] = [record.cells[number] for record in region.records]

    @property
    def place(self) -> int:
        return self.region.frame.places[self.number]

    def says(self, words: str) -> bool:
        return self.region.page.language.has(words, self.name)

    @cached_property
    def profile(self) -> Traits:
        return profile(self.cells, self.region.knowledge.library)

    @cached_property
    def names(self) -> dict[int, str]:
        """The first name in each of its cells that has one, by record."""
        names = {}
        for record, cell in enumerate(self.cells):
            lead = lead_of(cell.text)
            name = lead[0] if lead else next((item.name for item in items(cell, self.header)), "")
            if name:
                names[record] = name
        return names

    @cached_property
    def entities(self) -> dict[int, list[Entity]]:
        """The KB's entities for a few of its names, by record."""
        kb = self.region.knowledge.kb
        if not kb or self.header.expect == "date":
            return {}
        first_records: dict[str, int] = {}
        for record, name in self.names.items():
            first_records.setdefault(name, record)
        entities = {}
        for name, record in islice(first_records.items(), _LOOKED_UP):
            entities[record] = [kb.entity(hit.iri) for hit in kb.names.exact(name)[:NAMESAKES]]
        return entities

    @cached_property
    def known_share(self) -> float:
        """The share of those names that the KB has, or -1 without a KB."""
        if not self.region.knowledge.kb:
            return -1
        return sum(map(bool, self.entities.values())) / max(len(self.entities), 1)

    @cached_property
    def kb_classes(self) -> dict[EntityClass, float]:
        """The share of those names that may be of each class, as the KB has them."""
        classes = self.region.knowledge.classes
        if not classes:
            return {}
        counts: Counter[EntityClass] = Counter()
        for namesakes in self.entities.values():
            counts.update(classes.of_any(entity.iri for entity in namesakes))
        return {entity_class: count / len(self.entities) for entity_class, count in counts.items()}

    @cached_property
    def page_joins(self) -> Counter[str]:
        """For each property, how many of its names the KB already gives the page's entity."""
        kb, iri = self.region.knowledge.kb, self.region.page.entity
        joins: Counter[str] = Counter()
        if kb and iri:
            for name in dict.fromkeys(self.names.values()):
                joins.update(kb.entity(iri).texts.get(fold(name), ()))
        return joins

    @cached_property
    def naming_the_page(self) -> float:
        """The share of its cells that have the page's name, or -1 if the page has none."""
        page = fold(self.region.page.name)
        return share(page in fold(cell.text[:SAMPLED_TEXT]) for cell in self.cells) if page else -1

    @property
    def header_uses(self) -> float:
        """How much the KB uses its header as a property, on a log scale."""
        uses = self.region.knowledge.uses(self.header.name) if self.header.name else 0
        return math.log1p(uses) if uses >= 0 else -1


def sampled_values(frame: Frame, number: int) -> list[Item]:
    """Return the values in the first cells of a column."""
    header = frame.headers[number]
    return [item for record in frame.records[:SAMPLED_RECORDS] for item in items(record.cells[number], header)]


def titles_of(reading: Reading) -> list[Title]:
    """List what is written over a table, the nearest first."""
    table = reading.table
    titles = [Title(text, "title row") for text in reversed(reading.titles)]
    titles.append(Title(table.caption, "caption"))
    if len(table.lead) <= _LONGEST_LEAD and not table.lead.endswith(("。", ".")):
        titles.append(Title(table.lead, "lead"))
    for depth, heading in enumerate(reversed(table.headings[-_OUTERMOST:])):
        titles.append(Title(heading, "outer heading" if depth else "heading"))
    return [Title(text.partition("\n")[0][:_LONGEST_TITLE], source) for text, source in titles if text]
