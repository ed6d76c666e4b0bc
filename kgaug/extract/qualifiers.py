"""The qualifier columns of a region, read as the circumstances of each record."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from kgaug.corpus import Node
from kgaug.extract import terms
from kgaug.extract.circumstances import Circumstances, day, is_range, is_time_column, period_in, title_time
from kgaug.extract.context import RegionContext
from kgaug.extract.model import Datum, Role
from kgaug.interpret.kb_classes import NAMED_CLASSES
from kgaug.match import Match
from kgaug.tables import Frame, Record
from kgaug.tables.items import Item, items
from kgaug.tables.shapes import shape
from kgaug.values import Header

_SAMPLED_RECORDS = 24
_ROLES_BY_HEADER = ("character", "work", "result", "rank", "position", "number")
_COUNTING_ROLES = ("rank", "number")
_ROLE_OF_CLASS = {
    "Person": "person",
    "Place": "place",
    "Organization": "organization",
    "CreativeWork": "work",
    "Product": "product",
    "Event": "event",
}


class _Column(NamedTuple):
    number: int
    header: Header
    time: str  # start, end or span; empty if it holds no times
    role: str
    sort: terms.EntityType


class QualifierColumns:
    def __init__(self, context: RegionContext, frame: Frame, numbers: list[int], matched: Match) -> None:
        self._context, self._frame, self._matched = context, frame, matched
        self._columns = [self._column(number) for number in numbers]
        self._title_time = title_time(context) if context.meaning.holds != "always" else ""

    @property
    def has_times(self) -> bool:
        return any(column.time for column in self._columns)

    def of(self, number: int) -> Circumstances:
        """Return the circumstances of the record with a number."""
        context, record = self._context, self._frame.records[number]
        found = Circumstances()
        for column in self._columns:
            text = record.cells[column.number].text
            found.add(context, column.header.text, text)
            for item in items(record.cells[column.number], column.header) if column.role else ():
                if value := self._role_value(column, number, item):
                    found.roles.append(Role(column.role, value))
        self._add_times(found, record)
        self._end_at_successor(found)
        if record.group:
            label = record.group.text.partition("\n")[0]
            found.add(context, context.language.term("group"), label)
            if not found.is_timed and period_in(label):
                found.tie_to(period_in(label))
        for column in self._columns:
            text = record.cells[column.number].text
            if column.role == "work" and not found.is_timed and (period := period_in(text.partition("《")[0])):
                found.tie_to(period)  # 1983年电视剧《…》
        if self._title_time and not found.is_timed:
            found.add_remark(context, self._title_time)
        marks = [record.cells[column.number].text for column in self._columns]
        if self._is_checklist and not any(context.says("tick", mark) for mark in marks):
            found.is_denied = True
        return found

    def _column(self, number: int) -> _Column:
        context, header = self._context, self._frame.headers[number]
        cells = [record.cells[number] for record in self._frame.records[:_SAMPLED_RECORDS]]
        if is_time_column(header, [cell.text for cell in cells]):
            time = next((each for each in ("start", "end") if context.says(f"role_{each}", header.name)), "span")
            return _Column(number, header, time, "", terms.EntityType("Text"))
        role = next((each for each in _ROLES_BY_HEADER if context.says(f"role_{each}", header.name)), "")
        sort = terms.type_of_values(context, [item for cell in cells for item in items(cell, header)], header)
        return _Column(number, header, "", role or _ROLE_OF_CLASS.get(sort.entity_class, ""), sort)

    def _role_value(self, column: _Column, record: int, item: Item) -> Node | Datum | None:
        if column.role in _COUNTING_ROLES:
            count = re.fullmatch(r"\D{0,3}([0-9]{1,9})\D{0,2}", item.text)  # 第3名, 3rd
            return Datum(str(int(count[1])), "integer") if count else None
        if column.role in ("result", "position"):
            return Datum(item.text)
        if not item.name or column.sort.entity_class not in NAMED_CLASSES:
            return None
        link = self._matched.links.get((record, column.number, item.name))
        return terms.value(self._context, item, column.header, link, column.sort, _ANY_PROPERTY).node

    def _add_times(self, found: Circumstances, record: Record) -> None:
        """A column of beginnings and one of ends come first. Else the first time is the fact's."""
        texts = {column.time: record.cells[column.number].text for column in reversed(self._columns) if column.time}
        found.is_timed = bool(texts)
        opening, closing = texts.get("start", ""), texts.get("end", "")
        first, last = period_in(opening), period_in(closing)
        if first or last:
            found.start = day(first.start) if first else ""
            found.end = day(last.end) if last else day(first.end) if first and is_range(opening) else ""
            is_open = "end" in texts and (shape(closing) == "empty" or self._context.says("ongoing", closing))
            found.is_running = not found.end and (is_open or bool(first and first.ongoing))
        elif span := period_in(texts.get("span", "")):
            found.tie_to(span)
            if self._context.pattern and self._context.pattern.begins and not is_range(texts["span"]):
                found.end = ""

    def _end_at_successor(self, found: Circumstances) -> None:
        """A stay at a club ends with the next transfer, whenever its contract was to end."""
        later = bisect_right(self._beginnings, found.start)
        if found.start and later < len(self._beginnings):
            found.end = min(filter(None, (found.end, self._beginnings[later])))
            found.is_running = False

    @cached_property
    def _beginnings(self) -> list[str]:
        """The first day of each row, in order, if each row succeeds the one before."""
        if not self._context.pattern or not self._context.pattern.succeeds:
            return []
        days = set()
        for record in self._frame.records:
            found = Circumstances()
            self._add_times(found, record)
            days.add(found.start)
        return sorted(days - {""})

    @cached_property
    def _is_checklist(self) -> bool:
        """Whether the qualifiers are nothing but ticks and crosses, which say where each row applies."""
        texts = {record.cells[each.number].text for record in self._frame.records for each in self._columns} - {""}
        ticks = {text for text in texts if self._context.says("tick", text)}
        return bool(ticks) and all(self._context.says("cross", text) for text in texts - ticks)


_ANY_PROPERTY = Node("", "", new=True)
