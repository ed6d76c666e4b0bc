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
from kgaug.interpret.region import SAMPLED_RECORDS, sampled_values
from kgaug.match import Match
from kgaug.tables import Frame, Record
from kgaug.tables.items import Item, items
from kgaug.tables.shapes import shape
from kgaug.values import Header

_ROLES_BY_HEADER = ("character", "work", "result", "rank", "position", "number")
_ANY_PROPERTY = Node("", "", new=True)
_COUNTING_ROLES = ("rank", "number")
_ROLE_OF_CLASS = {
    "Person": "person",
    "Place": "place",
    "Organization": "organization",
    "CreativeWork": "work",
    "Product": "product",
    "Event": "event",
}


class _QualifierColumn(NamedTuple):
    number: int
    header: Header
    time: str  # start, end or span; empty if it holds no times
    role: str
    entity_type: terms.EntityType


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
        circumstances = Circumstances()
        for column in self._columns:
            text = record.cells[column.number].text
            circumstances.add(context, column.header.text, text)
            if not column.role:
                continue
            for item in items(record.cells[column.number], column.header):
                if value := self._role_value(column, number, item):
                    circumstances.roles.append(Role(column.role, value))
        self._add_times(circumstances, record)
        self._end_at_successor(circumstances)
        if record.group:
            label = record.group.text.partition("\n")[0]
            circumstances.add(context, context.language.term("group"), label)
            if not circumstances.is_timed and period_in(label):
                circumstances.tie_to(period_in(label))
        for column in self._columns:
            text = record.cells[column.number].text
            if column.role == "work" and not circumstances.is_timed and (period := period_in(text.partition("《")[0])):
                circumstances.tie_to(period)  # 1983年电视剧《…》
        if self._title_time and not circumstances.is_timed:
            circumstances.add_remark(context, self._title_time)
        marks = [record.cells[column.number].text for column in self._columns]
        if self._is_checklist and not any(context.says("tick", mark) for mark in marks):
            circumstances.is_denied = True
        return circumstances

    def _column(self, number: int) -> _QualifierColumn:
        context, header = self._context, self._frame.headers[number]
        cells = [record.cells[number] for record in self._frame.records[:SAMPLED_RECORDS]]
        if is_time_column(header, [cell.text for cell in cells]):
            time = next((each for each in ("start", "end") if context.says(f"role_{each}", header.name)), "span")
            return _QualifierColumn(number, header, time, "", terms.EntityType("Text"))
        role = next((each for each in _ROLES_BY_HEADER if context.says(f"role_{each}", header.name)), "")
        entity_type = terms.type_of_values(context, sampled_values(self._frame, number), header)
        return _QualifierColumn(
            number, header, "", role or _ROLE_OF_CLASS.get(entity_type.entity_class, ""), entity_type
        )

    def _role_value(self, column: _QualifierColumn, record: int, item: Item) -> Node | Datum | None:
        if column.role in _COUNTING_ROLES:
            count = re.fullmatch(r"\D{0,3}([0-9]{1,9})\D{0,2}", item.text)  # 第3名, 3rd
            return Datum(str(int(count[1])), "integer") if count else None
        if column.role in ("result", "position"):
            return Datum(item.text)
        if not item.name or column.entity_type.entity_class not in NAMED_CLASSES:
            return None
        link = None if self._frame.key is None else self._matched.link(record, column.number, item.name)
        return terms.value(self._context, item, column.header, column.entity_type, _ANY_PROPERTY, lambda: link).node

    def _add_times(self, circumstances: Circumstances, record: Record) -> None:
        """A column of beginnings and one of ends come first. Else the first time is the fact's."""
        texts = {column.time: record.cells[column.number].text for column in reversed(self._columns) if column.time}
        circumstances.is_timed = bool(texts)
        opening, closing = texts.get("start", ""), texts.get("end", "")
        first, last = period_in(opening), period_in(closing)
        if first or last:
            circumstances.start = day(first.start) if first else ""
            if last:
                circumstances.end = day(last.end)
            elif first and is_range(opening):
                circumstances.end = day(first.end)
            is_open = "end" in texts and (shape(closing) == "empty" or self._context.says("ongoing", closing))
            circumstances.is_running = not circumstances.end and (is_open or bool(first and first.ongoing))
        elif span := period_in(texts.get("span", "")):
            circumstances.tie_to(span)
            if self._context.pattern and self._context.pattern.begins and not is_range(texts["span"]):
                circumstances.end = ""

    def _end_at_successor(self, circumstances: Circumstances) -> None:
        """A stay at a club ends with the next transfer, whenever its contract was to end."""
        later = bisect_right(self._beginnings, circumstances.start)
        if circumstances.start and later < len(self._beginnings):
            circumstances.end = min(filter(None, (circumstances.end, self._beginnings[later])))
            circumstances.is_running = False

    @cached_property
    def _beginnings(self) -> list[str]:
        """The first day of each row, in order, if each row succeeds the one before."""
        if not self._context.pattern or not self._context.pattern.succeeds:
            return []
        days = set()
        for record in self._frame.records:
            circumstances = Circumstances()
            self._add_times(circumstances, record)
            days.add(circumstances.start)
        return sorted(days - {""})

    @cached_property
    def _is_checklist(self) -> bool:
        """Whether the qualifiers are nothing but ticks and crosses, which say where each row applies."""
        texts = {record.cells[each.number].text for record in self._frame.records for each in self._columns} - {""}
        ticks = {text for text in texts if self._context.says("tick", text)}
        return bool(ticks) and all(self._context.says("cross", text) for text in texts - ticks)
