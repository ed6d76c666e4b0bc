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
from kgaug.interpret.classes import class_of, column_case
from kgaug.interpret.kb_classes import NAMED_CLASSES
from kgaug.interpret.patterns import RowIdentity
from kgaug.interpret.region import sampled_values
from kgaug.match.annotate import as_rows
from kgaug.sources import Target
from kgaug.tables import Frame, Record
from kgaug.tables.fields import spread
from kgaug.tables.items import Item, items
from kgaug.values import Date, Header, Text, fold, simplified, synonyms

_MOST_NEIGHBOURS = 30  # in one row
_LONGEST_DATED = 60  # a year in a longer cell is part of a story
_YEAR = re.compile(r"(?<![\d.,])(?:1[89]|20)\d\d(?![\d,])")
_TELLING_CLASSES = ("Person", "CreativeWork")  # a place or a publisher stands beside too many things
_NO_ROLES: frozenset[str] = frozenset()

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
    naming_roles: frozenset[str] = frozenset()  # those of its roles in which no two things share a name


class _NamedColumn(NamedTuple):
    number: int
    entity_class: EntityClass
    role: str
    identity: RowIdentity


def mentions_of(page: PageView, knowledge: Knowledge) -> tuple[tuple[Mention, ...], dict[int, EntityClass]]:
    """Return one mention for each name on a page and one for its subject, and the classes decided on the way."""
    finder = _Finder(page, knowledge)
    by_name: dict[str, list[Mention]] = defaultdict(list)
    own_years: set[int] = set()
    for reading in page.readings:
        is_box = reading.kind == "key-value"
        for frame, meaning in zip(reading.frames, reading.interpretations, strict=True):
            rows = as_rows(reading, frame) if is_box else spread(frame, page.info.language)
            for mention in finder.in_region(rows, meaning, is_box):
                by_name[fold(mention.name)].append(mention)
            if is_box and reading.table is page.info.own_box:
                own_years |= _years(rows, rows.records[0], page.info.entity_class, is_described=True)
    by_name.pop(fold(page.subject.name), None)
    mentions = [_combined(uses) for uses in by_name.values() if not _has_several_targets(uses)]
    if page.entity:
        telling = (mention.name for mention in mentions if _is_telling(mention.name, mention.entity_class))
        marks, years = frozenset(number_of(fold(name)) for name in telling), frozenset(own_years)
        mentions.append(
            Mention(page.subject.name, page.info.entity_class, marks=marks, years=years, entity=page.entity)
        )
    return tuple(mentions), finder.classes


class _Finder:
    def __init__(self, page: PageView, knowledge: Knowledge) -> None:
        self._page, self._knowledge = page, knowledge
        self.classes: dict[int, EntityClass] = {}  # by the key of each case

    def in_region(self, frame: Frame, meaning: Interpretation, is_box: bool) -> Iterator[Mention]:
        if frame.key is None and not (is_box and meaning.about != "none"):
            return
        columns = list(self._named_columns(frame, meaning))
        subject = self._page.subject.name
        is_related = meaning.about == "page" and _is_telling(subject, self._page.info.entity_class)
        for record in frame.records:
            named = list(_names_in(record, columns, frame))
            neighbours = [subject] if is_related else []
            if not is_box:  # the values of a box have only its subject in common
                telling = [item.name for column, item in named if _is_telling(item.name, column.entity_class)]
                neighbours += telling[:_MOST_NEIGHBOURS]
            row_marks = {number_of(fold(name)) for name in neighbours}
            for column, item in named:
                is_key = column.number == frame.key
                marks = row_marks - {number_of(fold(item.name))}
                if is_key:
                    marks.update(_identifying(frame, record))
                years = set() if is_box else _years(frame, record, column.entity_class, is_described=is_key)
                roles = _shared(frozenset([column.role] if column.role else []))
                yield Mention(
                    item.name,
                    column.entity_class,
                    roles,
                    _shared(frozenset(marks)),
                    _shared(frozenset(years)),
                    column.identity == "local",
                    item.target,
                    naming_roles=roles if column.identity == "name" else _NO_ROLES,
                )

    def _named_columns(self, frame: Frame, meaning: Interpretation) -> Iterator[_NamedColumn]:
        for number, header in enumerate(frame.headers):
            role = _role(header)
            identity: RowIdentity = "name" if role == "country" else ""
            if number == frame.key:
                if pattern := self._knowledge.patterns.get(meaning.pattern):
                    role, identity = meaning.pattern, pattern.identity
                if meaning.row_class != "Text" and identity != "part":
                    yield _NamedColumn(number, meaning.row_class, role, identity)
            elif role and not header.says("description_header") and not header.says("alias_header"):
                entity_class = self._class_of(sampled_values(frame, number), header)
                if entity_class in NAMED_CLASSES:
                    yield _NamedColumn(number, entity_class, role, identity)

    def _class_of(self, values: Sequence[Item], header: Header) -> EntityClass:
        case = column_case(values, header, self._knowledge, self._page.info.language)
        entity_class = class_of(case)
        if case.values:
            self.classes[case.key] = entity_class
        return entity_class


def _role(header: Header) -> str:
    """Return one name for the property that a header names, whichever synonym it uses."""
    if header.says("country_header"):
        return "country"
    return min(synonyms(header.name)) if header.name and not header.says("name_header") else ""


def _names_in(record: Record, columns: Sequence[_NamedColumn], frame: Frame) -> Iterator[tuple[_NamedColumn, Item]]:
    for column in columns:
        for item in items(record.cells[column.number], frame.headers[column.number]):
            if item.name:
                yield column, item


def _has_several_targets(uses: Sequence[Mention]) -> bool:
    return len({use.target for use in uses if use.target}) > 1


@lru_cache(maxsize=2**10)
def _shared(members: frozenset[_Member]) -> frozenset[_Member]:
    """Keep one copy of sets that are equal. Even an empty one takes 200 bytes, and a long table has a million."""
    return members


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
    entity_class = Counter(use.entity_class for use in uses).most_common(1)[0][0]
    uses = [use for use in uses if use.entity_class == entity_class]
    return Mention(
        uses[0].name,
        entity_class,
        frozenset(role for use in uses for role in use.roles),
        frozenset(mark for use in uses for mark in use.marks),
        frozenset(year for use in uses for year in use.years),
        any(use.is_local for use in uses),
        next((use.target for use in uses if use.target), None),
        naming_roles=frozenset(role for use in uses for role in use.naming_roles),
    )
