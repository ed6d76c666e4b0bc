"""Records and lists: how the subject stands to each row, and what the columns say of the row or of the subject."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial

from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.corpus.corrections import ROLE_OF_DESCRIBED
from kgaug.corpus.pages import is_same_name
from kgaug.extract import properties, terms
from kgaug.extract.candidates import CellValue, candidate, known_concepts, values_in
from kgaug.extract.circumstances import Circumstances, is_time_column, period_in, title_time
from kgaug.extract.context import RegionContext
from kgaug.extract.literals import datum
from kgaug.extract.model import Candidate
from kgaug.extract.properties import NamedProperty
from kgaug.extract.qualifiers import QualifierColumns
from kgaug.extract.terms import Term
from kgaug.interpret.model import ColumnRole
from kgaug.interpret.region import SAMPLED_RECORDS, sampled_values
from kgaug.tables import Record
from kgaug.tables.fields import spread
from kgaug.tables.items import Item, items
from kgaug.tables.shapes import shape
from kgaug.values import Header, Number, Text, fold, is_property_name

_STEADY_UNITS = ("m", "m²", "m³", "kg", "s")  # a figure in one of these does not go out of date
_DIFFERING_COLUMNS = 0.5  # the share of their attributes in which two rows of one name differ, if they are two things
_SURE_ATTRIBUTE = 0.75  # under this, a column's facts are often under the default threshold


def facts(context: RegionContext) -> Iterator[Candidate]:
    meaning = context.meaning
    if meaning.key is None and not {"measure", "series"} & set(meaning.columns.values()):
        return
    region = _Records(context)
    for number, record in enumerate(region.frame.records):
        circumstances = region.qualifiers.of(number)
        for cell_value, row in region.rows(number, record):
            yield from region.relations(cell_value, row, circumstances)
            if isinstance(row.node, Node):
                yield from region.attributes(number, cell_value, row, circumstances)
                yield from region.series(record, row, circumstances)
        if region.subject:
            yield from region.measures(number, record, region.subject, circumstances)
            if region.frame.key is None:
                yield from region.series(record, region.subject, circumstances)


class _Records:
    def __init__(self, context: RegionContext) -> None:
        self.context, self.meaning = context, context.meaning
        self.frame = spread(context.frame, context.language)
        self.subject = terms.subject_of(context)
        self.matched = context.match(self.frame)
        self.columns: dict[ColumnRole, list[int]] = defaultdict(list)
        for number in range(len(self.frame.headers)):
            if number != self.frame.key:
                self.columns[self._role(number)].append(number)
        self.qualifiers = QualifierColumns(context, self.frame, self.columns["qualifier"], self.matched)
        self.relation = properties.relation(context)
        self._types: dict[int, terms.EntityType] = {}

    def rows(self, number: int, record: Record) -> Iterator[tuple[CellValue, Term]]:
        """Yield what a record's key names."""
        key = self.frame.key
        is_legend = len(record.cells) > 2 and record.cells[0].origin == record.cells[-1].origin
        if key is None or is_legend:
            return
        for cell_value in values_in(self.context, record, record.cells[key], self.frame.headers[key], is_key=True):
            item = cell_value.item
            if not item.name:
                continue
            if self.meaning.row_class == "Text" and not self.columns["attribute"] and not self.columns["series"]:
                yield cell_value, Term(datum(item, cell_value.header), item.name)
                continue
            link = self.matched.link(number, key, item.name)
            distinction = self._distinctions.get((fold(item.name), number), "")
            if distinction and link and not link.fits_row:
                link = None
            row = terms.entity(self.context, item, link, self._type_of_row(record), distinction)
            yield cell_value, self._with_aliases(row, record)

    def relations(self, cell_value: CellValue, row: Term, circumstances: Circumstances) -> Iterator[Candidate]:
        context, subject = self.context, self.subject
        if not subject or row.is_same(subject):
            return
        named: list[NamedProperty] = []
        for number in self.columns["relation"]:
            cell = cell_value.record.cells[number]
            if cell.origin != cell_value.cell.origin:  # the names may spill over the column of their relation
                named += properties.named_in_cell(context, cell.text, self._certainty(number))
        if not named and self.relation and (isinstance(row.node, Node) or not self.relation.reversed):
            named = [self.relation]
        circumstances = self._of_pair(cell_value.record, circumstances)
        evidence = {name: self.meaning.probability(name) for name in ("subject", "key", "holds")}
        evidence |= context.of_shape("rows", "list")  # either has the same members
        for relation in named:
            yield candidate(context, subject, relation, row, cell_value, circumstances, self.meaning.holds, evidence)

    def attributes(self, number: int, key: CellValue, row: Term, of_row: Circumstances) -> Iterator[Candidate]:
        context, record = self.context, key.record
        for column in self.columns["attribute"]:
            header = self.frame.headers[column]
            header = header if header.name else Header(context.language.term("description"))
            named = properties.of_attribute(context, header, self.matched, column)
            if not named:
                continue
            evidence = {
                "key": self.meaning.probability("key"),
                "pattern_column" if context.pattern else "column": self._certainty(column),
                "name": key.soundness,
            }
            if not self.meaning.relates and self._is_declared_for(row, named):
                evidence.pop("column", None)
            for cell_value in self._values(record, column, header):
                find_link = partial(self.matched.link, number, column, cell_value.item.name)
                value = terms.value(
                    context, cell_value.item, cell_value.header, self._type_of_column(column), named.node, find_link
                )
                if not value.is_same(row):
                    circumstances = self._of_attribute(cell_value, of_row)
                    is_to_scale = isinstance(cell_value.item.value, Number) and self.matched.is_to_scale(column)
                    yield candidate(
                        context, row, named, value, cell_value, circumstances, "always", evidence, is_to_scale
                    )

    def measures(self, number: int, record: Record, subject: Term, of_row: Circumstances) -> Iterator[Candidate]:
        context, key = self.context, self.frame.key
        for column in self.columns["measure"]:
            header = self.frame.headers[column]
            if not is_property_name(header.name):
                continue
            circumstances = of_row.copy()
            if key is not None:
                circumstances.add(context, self.frame.headers[key].text, record.cells[key].text)
            circumstances.add_remark(context, header.note)
            if self.meaning.holds != "always" and context.titles and context.titles[0] not in header.name:
                circumstances.add(context, context.language.term("topic"), context.titles[0])
            named = properties.of_header(context, header)
            evidence = {name: self.meaning.probability(name) for name in ("subject", "holds")}
            evidence["column"] = self._certainty(column)
            for cell_value in self._values(record, column, header):
                value = terms.value(
                    context, cell_value.item, cell_value.header, self._type_of_column(column), named.node
                )
                if not value.is_same(subject):
                    yield candidate(
                        context, subject, named, value, cell_value, circumstances, self.meaning.holds, evidence
                    )

    def series(self, record: Record, owner: Term, of_row: Circumstances) -> Iterator[Candidate]:
        context, measure = self.context, self.meaning.measure
        if not measure:
            return
        for column in self.columns["series"]:
            node = context.corpus.vocabulary.of_wording(measure, context.language)
            named = NamedProperty(node, measure, properties.BY_PAGE, self.meaning.probability("measure"))
            heading = self.frame.headers[column]
            header = Header(measure, heading.unit)
            circumstances = of_row.copy()
            circumstances.add_remark(context, heading.name)
            whose = "subject" if self.frame.key is None else "key"
            evidence = {whose: self.meaning.probability(whose), "column": self._certainty(column)}
            for cell_value in values_in(context, record, record.cells[column], header):
                value = terms.value(context, cell_value.item, cell_value.header, self._type_of_column(column), node)
                yield candidate(context, owner, named, value, cell_value, circumstances, "never", evidence)

    def _role(self, number: int) -> ColumnRole:
        """A field that was spread from the key's cells describes the row."""
        reviewed = ROLE_OF_DESCRIBED.get(self.context.fix(self.frame.headers[number]).describes)
        return reviewed or self.meaning.columns.get(self.frame.places[number], "attribute")

    def _is_declared_for(self, row: Term, named: NamedProperty) -> bool:
        """Tell whether the KB itself says that things of the row's concept have a property."""
        domains = self.context.corpus.vocabulary.domains(named.node.iri)
        if not domains or not isinstance(row.node, Node):
            return False
        return not domains.isdisjoint(known_concepts(self.context, row.node))

    def _certainty(self, number: int) -> float:
        is_reviewed = self.context.fix(self.frame.headers[number]).describes
        return 1.0 if is_reviewed else self.meaning.probability(self.frame.places[number])

    def _values(self, record: Record, column: int, header: Header) -> list[CellValue]:
        cell = record.cells[column]
        if self.context.says("description_header", header.name) and shape(cell.text) != "empty":
            return [CellValue(record, cell, header, Item(cell.text, Text(cell.text)))]  # prose is not cut
        return values_in(self.context, record, cell, header)

    def _type_of_column(self, column: int) -> terms.EntityType:
        if column not in self._types:
            header = self.frame.headers[column]
            is_prose = not header.name or self.context.says("description_header", header.name)
            self._types[column] = (
                terms.EntityType("Text")
                if is_prose
                else terms.type_of_values(self.context, sampled_values(self.frame, column), header)
            )
        return self._types[column]

    def _type_of_row(self, record: Record) -> terms.EntityType:
        """Where only the rows' class is known, a column such as 体裁 may name each one's concept."""
        of_rows, classes = self._type_of_rows, self.context.knowledge.classes
        assert classes
        for column in self._category_columns:
            concept = classes.concept_named(record.cells[column].text)
            if concept and of_rows.entity_class in classes.of_concept(concept):
                return of_rows._replace(concept=concept)
        return of_rows

    @cached_property
    def _category_columns(self) -> list[int]:
        is_exact = self._type_of_rows != terms.type_of_class(self.context, self._type_of_rows.entity_class)
        return [] if is_exact else self._attributes_headed("group_header")

    def _attributes_headed(self, words: str) -> list[int]:
        headers = self.frame.headers
        return [number for number in self.columns["attribute"] if self.context.says(words, headers[number].name)]

    @cached_property
    def _type_of_rows(self) -> terms.EntityType:
        """A new row has the concept of nearly all the linked rows, and else its pattern's or its class's."""
        pattern, row_class = self.context.pattern, self.meaning.row_class
        if self.matched.is_uniform and self.matched.concept:
            classes = self.context.knowledge.classes
            shared = classes.of_concept(self.matched.concept) if classes else frozenset()
            if not shared or row_class in shared:
                return terms.EntityType(row_class, self.matched.concept)
        return terms.type_of_class(
            self.context, row_class, pattern.concepts if pattern and row_class in pattern.row else ()
        )

    @cached_property
    def _distinctions(self) -> dict[tuple[str, int], str]:
        """Tell apart the rows that share a name and differ in their attributes, as remakes and namesakes do."""
        key = self.frame.key
        if key is None or (self.qualifiers.has_times and not self.meaning.relates):  # one thing, year by year
            return {}
        rows: dict[str, dict[int, tuple[str, ...]]] = defaultdict(dict)
        for number, record in enumerate(self.frame.records):
            texts = tuple(record.cells[column].text for column in self.columns["attribute"])
            for item in items(record.cells[key], self.frame.headers[key]):
                rows[fold(item.name)][number] = texts
        distinctions = {}
        for name, described in rows.items():
            columns = list(zip(*described.values(), strict=True))
            differing = [place for place, texts in enumerate(columns) if _has_several_values(texts)]
            if differing and len(differing) >= _DIFFERING_COLUMNS * len(columns):
                for number, texts in described.items():
                    distinctions[name, number] = texts[differing[0]]
        return distinctions

    def _with_aliases(self, row: Term, record: Record) -> Term:
        if not isinstance(row.node, Node) or not row.node.new:
            return row
        aliases = []
        for column in self._attributes_headed("alias_header"):
            aliases += [item.name for item in items(record.cells[column], self.frame.headers[column]) if item.name]
        return replace(row, node=replace(row.node, aliases=tuple(aliases))) if aliases else row

    def _of_pair(self, record: Record, of_row: Circumstances) -> Circumstances:
        """The statement that joins the subject to a work carries the work's date too."""
        circumstances = of_row.copy()
        if self._date_column is not None and not of_row.is_timed:
            text = record.cells[self._date_column].text
            circumstances.add(self.context, self.frame.headers[self._date_column].text, text)
            circumstances.tie_to(period_in(text))
        for number in self._doubtful_attributes:
            if number != self._date_column and shape(record.cells[number].text) != "prose":
                circumstances.add(self.context, self.frame.headers[number].text, record.cells[number].text)
        if any(not is_same_name(record.cells[n].text, self.context.page.subject.name) for n in self._winner_columns):
            circumstances.is_denied = True
        return circumstances

    def _of_attribute(self, cell_value: CellValue, of_row: Circumstances) -> Circumstances:
        """Where no pair is there to be qualified, the row's qualifiers limit its attributes."""
        is_limited = not self.meaning.relates and bool(self.columns["qualifier"])
        circumstances = of_row.copy() if is_limited else Circumstances()
        circumstances.add_remark(self.context, cell_value.header.note)
        value = cell_value.item.value
        if isinstance(value, Number) and value.unit not in _STEADY_UNITS and not circumstances.is_timed:
            circumstances.add_remark(self.context, self._title_time)
        return circumstances

    @cached_property
    def _doubtful_attributes(self) -> list[int]:
        """The columns whose facts may be held. They qualify the pair too, which is never false."""
        return [number for number in self.columns["attribute"] if self._certainty(number) < _SURE_ATTRIBUTE]

    @cached_property
    def _title_time(self) -> str:
        return title_time(self.context)

    @cached_property
    def _date_column(self) -> int | None:
        if self.meaning.row_class not in ("CreativeWork", "Event"):
            return None
        for number in self.columns["attribute"]:
            texts = [record.cells[number].text for record in self.frame.records[:SAMPLED_RECORDS]]
            if is_time_column(self.frame.headers[number], texts):
                return number
        return None

    @cached_property
    def _winner_columns(self) -> list[int]:
        """The columns that say who won an award, where that is the page's subject in some rows only."""
        columns = []
        for number in self.columns["qualifier"]:
            if not self.context.says("winner_header", self.frame.headers[number].name):
                continue
            names = (record.cells[number].text for record in self.frame.records)
            if any(is_same_name(name, self.context.page.subject.name) for name in names):
                columns.append(number)
        return columns


def _has_several_values(texts: tuple[str, ...]) -> bool:
    return len({text for text in texts if shape(text) != "empty"}) > 1
