"""The names on a page, each with what the page says that could tell it from a namesake."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from msgspec import Struct

from kgaug import words
from kgaug.corpus.entities import Node
from kgaug.corpus.pages import PageView
from kgaug.identity import number_of
from kgaug.interpret import EntityClass, Interpretation, Knowledge
from kgaug.interpret.classes import CLASS, ClassCase, sampled
from kgaug.interpret.kb_classes import NAMED_CLASSES
from kgaug.match.annotate import as_rows
from kgaug.models.chooser import likeliest
from kgaug.sources import Target
from kgaug.tables import Frame, Record
from kgaug.tables.fields import spread
from kgaug.tables.items import Item, items
from kgaug.values import Date, Header, Text, fold, simplified, synonyms
from kgaug.words import Language

_SURE_CLASS = 0.5  # the probability from which a column's names have a class
_SAMPLED_RECORDS = 24
_MOST_NEIGHBOURS = 30  # in one row
_LONGEST_DATED = 60  # a year in a longer cell is part of a story
_YEAR = re.compile(r"(?<![\d.,])(?:1[89]|20)\d\d(?![\d,])")
_TELLING_CLASSES = ("Person", "CreativeWork")  # a place or a publisher stands beside too many things
# The rows of these patterns are parts of their page's subject, so no other page has them.
_PARTS = ("episodes", "chapters", "skills")
# The rows of these are named within their page's subject, as every university has its 文学院.
_NAMED_WITHIN = ("departments", "subdivisions", "schools", "hospitals", "stations", "attractions", "characters")

_Member = TypeVar("_Member")


class Mention(Struct, frozen=True, array_like=True):
    """A name as one page uses it."""

    name: str
    entity_class: EntityClass
    roles: frozenset[str] = frozenset()  # the patterns and properties that it stands under
    marks: frozenset[int] = frozenset()  # the people and works beside it, and the facts that identify it
    years: frozenset[int] = frozenset()  # of a work's release, or of a birth or a founding
    is_local: bool = False  # it is named within its page's subject
    target: Target | None = None  # where an editor linked it
    entity: Node | None = None  # if it is the page's subject


class _Column(NamedTuple):
    number: int
    entity_class: EntityClass
    role: str


def class_of(values: Sequence[Item], header: Header, knowledge: Knowledge, language: Language) -> EntityClass:
    """Decide what the values under one header name."""
    names = sampled(values)
    if not names:
        return "Text"
    if knowledge.kb:  # so that the page's look-ups are noted, also where the cache has the answer
        for item in names:
            knowledge.kb.names.exact(item.name)
    return _class_of(ClassCase(tuple(names), simplified(header.name), knowledge, language))


@lru_cache(maxsize=2**14)
def _class_of(case: ClassCase) -> EntityClass:
    found, probability = likeliest(case.knowledge.chooser.weigh(CLASS, case))
    return found if probability >= _SURE_CLASS else "Thing"


def mentions_of(page: PageView, knowledge: Knowledge) -> tuple[Mention, ...]:
    """Return one mention for each name on a page, and one for its subject."""
    by_name: dict[str, list[Mention]] = defaultdict(list)
    own_years: set[int] = set()
    for reading in page.readings:
        for frame, meaning in zip(reading.frames, reading.interpretations, strict=True):
            is_box = reading.kind == "key-value"
            rows = as_rows(reading, frame) if is_box else spread(frame, page.info.language)
            for mention in _in_region(page, rows, meaning, is_box, knowledge):
                by_name[fold(mention.name)].append(mention)
            if is_box and reading.table is page.info.own_box:
                own_years |= _years(rows, rows.records[0], page.info.entity_class, is_described=True)
    by_name.pop(fold(page.subject.name), None)
    found = [_combined(uses) for uses in by_name.values() if len({each.target for each in uses} - {None}) < 2]
    if page.entity:
        marks = frozenset(number_of(fold(each.name)) for each in found if _is_telling(each.name, each.entity_class))
        years = frozenset(own_years)
        found.append(Mention(page.subject.name, page.info.entity_class, marks=marks, years=years, entity=page.entity))
    return tuple(found)


def _in_region(
    page: PageView, frame: Frame, meaning: Interpretation, is_box: bool, knowledge: Knowledge
) -> Iterator[Mention]:
    columns = list(_named_columns(frame, meaning, is_box, knowledge, page.info.language))
    is_related = meaning.about == "page" and _is_telling(page.subject.name, page.info.entity_class)
    for record in frame.records:
        named = [
            (column, item)
            for column in columns
            for item in items(record.cells[column.number], frame.headers[column.number])
            if item.name
        ]
        # The values of a box have only its subject in common.
        neighbours = [] if is_box else [item.name for each, item in named if _is_telling(item.name, each.entity_class)]
        neighbours = neighbours[:_MOST_NEIGHBOURS] + ([page.subject.name] if is_related else [])
        row_marks = {number_of(fold(name)) for name in neighbours}
        for column, item in named:
            is_key = column.number == frame.key
            marks = row_marks - {number_of(fold(item.name))}
            if is_key:
                marks.update(_identifying(frame, record))
            years = set() if is_box else _years(frame, record, column.entity_class, is_described=is_key)
            yield Mention(
                item.name,
                column.entity_class,
                _shared(frozenset([column.role] if column.role else [])),
                _shared(frozenset(marks)),
                _shared(frozenset(years)),
                is_key and meaning.pattern in _NAMED_WITHIN,
                item.target,
            )


@lru_cache(maxsize=2**10)
def _shared(members: frozenset[_Member]) -> frozenset[_Member]:
    """Keep one copy of sets that are equal. Even an empty one takes 200 bytes, and a long table has a million."""
    return members


def _named_columns(
    frame: Frame, meaning: Interpretation, is_box: bool, knowledge: Knowledge, language: Language
) -> Iterator[_Column]:
    if frame.key is None and not (is_box and meaning.about != "none"):
        return
    for number, header in enumerate(frame.headers):
        role = min(synonyms(header.name)) if header.name and not header.says("name_header") else ""
        if header.says("country_header"):
            role = "country"
        if number == frame.key:
            if meaning.row_class != "Text" and meaning.pattern not in _PARTS:
                yield _Column(number, meaning.row_class, meaning.pattern or role)
        elif role and not header.says("description_header") and not header.says("alias_header"):
            values = [
                item for record in frame.records[:_SAMPLED_RECORDS] for item in items(record.cells[number], header)
            ]
            entity_class = class_of(values, header, knowledge, language)
            if entity_class in NAMED_CLASSES:
                yield _Column(number, entity_class, role)


def _is_telling(name: str, entity_class: EntityClass) -> bool:
    return entity_class in _TELLING_CLASSES and not words.has("nobody", simplified(name))


def _own_values(frame: Frame, record: Record) -> Iterator[tuple[Header, Item]]:
    """Yield what a record says of its entity wherever that is listed."""
    for number, header in enumerate(frame.headers):
        if number != frame.key and header.says("own_header") and not header.says("pair_header"):
            yield from ((header, item) for item in items(record.cells[number], header))


def _identifying(frame: Frame, record: Record) -> Iterator[int]:
    """A whole date identifies, and so does a value such as an author or an address. A type or a year does not."""
    for header, item in _own_values(frame, record):
        is_day = isinstance(item.value, Date) and item.value.day
        is_telling = header.says("identifying_header") and isinstance(item.value, Text)
        if is_day or (is_telling and not words.has("nobody", simplified(item.text))):
            yield number_of(min(synonyms(header.name)), item.value)


def _years(frame: Frame, record: Record, entity_class: EntityClass, is_described: bool) -> set[int]:
    """Return the year in which a thing began. For a work, any year in its row is about that."""
    if is_described:
        years = [item.value.year for _, item in _own_values(frame, record) if isinstance(item.value, Date)]
        if years:
            return {min(years)}
    if entity_class == "CreativeWork" and frame.key is not None:
        for cell in (*record.cells, *filter(None, [record.group])):
            if len(cell.text) <= _LONGEST_DATED and (year := _YEAR.search(cell.text)):
                return {int(year[0])}
    return set()


def _combined(uses: Sequence[Mention]) -> Mention:
    """Sum up the uses of a name in the class that it mostly has."""
    if len(uses) == 1:
        return uses[0]
    entity_class = Counter(each.entity_class for each in uses).most_common(1)[0][0]
    uses = [each for each in uses if each.entity_class == entity_class]
    return Mention(
        uses[0].name,
        entity_class,
        frozenset(role for each in uses for role in each.roles),
        frozenset(mark for each in uses for mark in each.marks),
        frozenset(year for each in uses for year in each.years),
        any(each.is_local for each in uses),
        next((each.target for each in uses if each.target), None),
    )
