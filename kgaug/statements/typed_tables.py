"""A table made ready for statements, from its structure and its interpretation."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from kgaug import words
from kgaug.interpret import Interpretation, PageInfo, Reading
from kgaug.interpret.patterns import Pattern, Patterns
from kgaug.statements.tokens import Keys, keys, lexicon_of
from kgaug.statements.typed_columns import TypedColumn, divided, from_score, read_column, topics_of, with_terms
from kgaug.tables import Cell, Frame, Record
from kgaug.tables.fields import split_fields
from kgaug.tables.items import items
from kgaug.tables.shapes import share
from kgaug.tables.units import StatedUnits
from kgaug.values import Header, Number, parse, read_header, simplified, synonyms

Rows = int  # a set of rows, a bit for each

_LONGEST_REMARK = 30  # in a longer text a word such as 提名 may speak of anything
_SERIES = 0.7  # the share of a box's values that must be quantities, for them to be ranked too
_NO_CELL = Cell(-1, -1)


class Quotable(NamedTuple):
    """A text that a statement may quote: a cell's, a header's (no rows) or the caption's (no column)."""

    text: str
    keys: Keys
    column: TypedColumn | None
    rows: list[int]


class TypedTable:
    def __init__(
        self, frame: Frame, page: PageInfo, titles: Sequence[str], meaning: Interpretation, pattern: Pattern | None
    ) -> None:
        self.page, self.meaning, self.pattern = page, meaning, pattern
        self.size = len(frame.records)
        self.subject = meaning.subject or page.name
        self.caption = " | ".join(dict.fromkeys(filter(None, [page.name, self.subject, *titles])))
        own = [read_column(header, frame.column(n)) for n, header in enumerate(frame.headers)]
        self.key = None if frame.key is None else own[frame.key]
        self.roles = {column: meaning.columns.get(n) for column, n in zip(own, frame.places, strict=False)}
        own = [part for pair in zip(frame.headers, own, strict=True) for part in divided(*pair)]
        if any(record.group for record in frame.records):
            own.append(read_column(Header(), [record.group or _NO_CELL for record in frame.records]))
        self.columns = with_terms(own)
        tells_outcomes = any(value[:1] == ("win",) for column in own for value in column.values)
        for scores in [column for column in own if column.kind == "score"][:2]:
            self.columns += from_score(scores, with_outcomes=not tells_outcomes)
        self.order = TypedColumn("row number", "order", frame.column(0), range(1, self.size + 1))
        self.everything: Rows = (1 << self.size) - 1
        self.body: Rows = self.everything & ~rows_saying("total", own[:2]) or self.everything

    @property
    def is_one_thing(self) -> bool:
        """Whether it has one row, as an infobox does."""
        return self.size == 1

    @cached_property
    def timeline(self) -> TypedColumn:
        """The column that puts its rows in order of time."""
        return next((column for column in self.columns if column.timely), self.order)

    @cached_property
    def results(self) -> TypedColumn | None:
        """The column that tells nominations from wins."""
        return next((column for column in reversed(self.columns) if rows_saying("nomination", [column])), None)

    @cached_property
    def denied(self) -> Rows:
        """The rows that a qualifier says are not so, not yet, or no longer."""
        qualifiers = [column for column, role in self.roles.items() if role == "qualifier"]
        return rows_saying("not_so", qualifiers) | rows_saying("nomination", self.columns)

    @cached_property
    def own_words(self) -> dict[Keys, list[str]]:
        """The words that say no more than that a row is in this table: its pattern's verbs, and nouns for its rows."""
        wanted = {self.meaning.pattern, self.meaning.row_class, self.page.entity_class, *topics_of(keys(self.caption))}
        names = [self.meaning.relation, self.meaning.measure, *(self.pattern.properties if self.pattern else ())]
        known = lexicon_of(frozenset({*wanted, "function"}), "verbs", "nouns", "topics", "grammar")
        return known | {keys(name): ["relation"] for name in names if name}

    @cached_property
    def index(self) -> dict[str, list[tuple[Quotable, int]]]:
        """For each token, the texts that hold it, and where."""
        holders: dict[str, list[tuple[Quotable, int]]] = {}
        for quotable in self._quotables():
            for place, key in enumerate(quotable.keys):
                holders.setdefault(key, []).append((quotable, place))
        return holders

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words that are long enough to be recognised when misspelled."""
        return [key for key in self.index if len(key) > 3 and key.isalpha()]

    def holders(self, name: Keys) -> list[tuple[Quotable, int]]:
        """Return the texts that hold some tokens, and where."""
        return [(text, at) for text, at in self.index.get(name[0], ()) if text.keys[at : at + len(name)] == name]

    def _quotables(self) -> Iterator[Quotable]:
        yield Quotable(self.caption, keys(self.caption), None, [])
        for column in self.columns:
            for text, rows in self._texts_of(column):
                yield Quotable(text, keys(text), column, rows)

    def _texts_of(self, column: TypedColumn) -> Iterator[tuple[str, list[int]]]:
        by_text: dict[str, list[int]] = {}
        for row, cell in enumerate(column.cells):
            by_text.setdefault(cell.text, []).append(row)
        outcomes = words.groups("outcomes")
        if column.kind == "outcome":
            yield from ((word, rows) for text, rows in by_text.items() for word in outcomes.get(text, ()))
        if column is self.results:
            nominations = members(rows_saying("nomination", [column]))
            yield from ((word, nominations) for word in outcomes["nominated"])
        if column.source or column.name.startswith("["):
            return
        other_names = () if column.name.isascii() else synonyms(column.name)[1:]
        yield from ((name, []) for name in (column.name, *other_names))
        if column.kind != "flag":
            yield from by_text.items()


def typed_tables(reading: Reading, page: PageInfo, sense: str, patterns: Patterns) -> Iterator[TypedTable]:
    """Make a table of each region of records. The regions of a box, or of a list, make one together."""
    table, units = reading.table, StatedUnits(reading.table)
    titles = [sense, table.owner, *table.headings, table.caption, *reading.titles]
    regions = list(zip(reading.frames, reading.interpretations, strict=True))
    if regions and reading.structure.shape == "pairs":
        titles += [record.group.text for frame in reading.frames for record in frame.records[:1] if record.group]
        regions = [(frame, regions[0][1]) for frame in _from_pairs(reading.frames, units)]
    elif regions and reading.structure.shape == "list":
        regions = [(_from_lists(reading.frames), regions[0][1])]
    else:
        regions = [(_with_units(frame, units), meaning) for frame, meaning in regions]
    for frame, meaning in regions:
        if frame.records and frame.headers:
            yield TypedTable(frame, page, titles, meaning, patterns.get(meaning.pattern))


def _with_units(frame: Frame, units: StatedUnits) -> Frame:
    return replace(frame, headers=tuple(map(units.apply, frame.headers, frame.records[0].cells)))


def _from_pairs(frames: Sequence[Frame], units: StatedUnits) -> Iterator[Frame]:
    """Lay out keys and values as the one row of one thing. A series of quantities also gets a row for each."""
    fields: list[tuple[Header, Cell]] = []
    for record in (record for frame in frames for record in frame.records):
        key, value = read_header(record.cells[0].text), record.cells[1]
        if record.group and key.says("relative_key"):  # such as `Total`
            key = replace(key, name=f"{record.group.text} {key.name}")
        inner = split_fields(value.text)
        if len(inner) > 1:
            fields += [(read_header(name), replace(value, text=text)) for name, text in inner]
        else:
            fields.append((units.apply(key, value), value))
    yield Frame(tuple(key for key, _ in fields), (Record(tuple(value for _, value in fields)),))
    if len(fields) > 2 and share(isinstance(parse(value.text), Number) for _, value in fields) > _SERIES:
        records = []
        for key, value in fields:
            unit = key.unit if value.text[-1:].isdigit() else ""
            records.append(Record((replace(value, text=key.name), replace(value, text=value.text + unit))))
        yield Frame((frames[0].headers[0], frames[0].headers[1]), tuple(records), key=0)


def _from_lists(frames: Sequence[Frame]) -> Frame:
    """Give each member a row, beside the header that it stands under."""
    records = []
    for frame in frames:
        label = replace(_NO_CELL, text=frame.headers[0].text)
        for record in frame.records:
            for item in items(record.cells[0], frame.headers[0]):
                text = f"{item.text} ({item.note})" if item.note else item.text
                records.append(Record((replace(record.cells[0], text=text), label), record.group))
    return Frame((Header(), Header()), tuple(records), key=0)


def rows_saying(pattern: str, columns: Iterable[TypedColumn]) -> Rows:
    """Return the rows in which a short cell, which is no title, has one of the patterns of `kgaug.words`."""
    texts = ((row, cell.text) for column in columns for row, cell in enumerate(column.cells))
    remarks = ((row, text) for row, text in texts if len(text) <= _LONGEST_REMARK and "《" not in text)
    return row_set(row for row, text in remarks if words.has(pattern, simplified(text)))


def row_set(numbers: Iterable[int]) -> Rows:
    rows = 0
    for row in numbers:
        rows |= 1 << row
    return rows


def members(rows: Rows) -> list[int]:
    return [row for row, bit in enumerate(reversed(f"{rows:b}")) if bit == "1"]
