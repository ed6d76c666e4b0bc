"""Keys beside values: (the subject, key, value)."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from kgaug import words
from kgaug.corpus import Node
from kgaug.extract import properties, terms
from kgaug.extract.candidates import candidate, values_in
from kgaug.extract.circumstances import Circumstances
from kgaug.extract.context import RegionContext
from kgaug.extract.model import Candidate
from kgaug.extract.properties import NamedProperty
from kgaug.extract.terms import Term
from kgaug.interpret.model import Holds
from kgaug.match.annotate import as_rows
from kgaug.tables import Record
from kgaug.tables.items import Item, items
from kgaug.values import Header, fold, is_property_name, is_time, read_header, simplified

_COORDINATES = re.compile(r"[\d.°′″ ]+[NS],? [\d.°′″ ]+[EW]")


def facts(context: RegionContext) -> Iterator[Candidate]:
    subject = terms.subject_of(context)
    if not subject:
        return
    subject = _with_aliases(context, subject)
    matched = context.match(as_rows(context.reading, context.frame))
    sections = _sections_by_key(context)
    evidence = {name: context.meaning.probability(name) for name in ("subject", "holds")}
    for number, record in enumerate(context.frame.records):
        key, cell = record.cells[:2]
        header, circumstances, holds = _read_key(context, record, is_repeated=sections[key.text] > 1)
        if key.text == cell.text or context.says("idle_header", header.name):
            continue
        values = values_in(context, record, cell, header)
        cell_items = [cell_value.item for cell_value in values]
        last_date = max((place for place, item in enumerate(cell_items) if is_time(item.value)), default=-1)
        types: dict[Header, terms.EntityType] = {}
        for place, cell_value in enumerate(values):
            item = cell_value.item
            if _is_no_value(context, header, item, subject):
                continue
            own_header = _header_for(context, header, item, is_before_date=place < last_date)
            for named in _properties(context, own_header):
                if own_header not in types:
                    types[own_header] = terms.type_of_values(context, cell_items, own_header)
                find_link = partial(matched.link, 0, number, item.name)
                value = terms.value(context, item, cell_value.header, types[own_header], named.node, find_link)
                if not value.is_same(subject):
                    yield candidate(context, subject, named, value, cell_value, circumstances, holds, evidence)


def _sections_by_key(context: RegionContext) -> Counter[str]:
    """Count the sections in which each key stands."""
    records = (record for frame in context.reading.frames for record in frame.records)
    return Counter(key for key, _ in {(record.cells[0].text, record.group and record.group.text) for record in records})


def _with_aliases(context: RegionContext, subject: Term) -> Term:
    if not isinstance(subject.node, Node) or not subject.node.new:
        return subject
    aliases = []
    for record in context.frame.records:
        header = read_header(record.cells[0].text)
        if context.says("alias_header", header.name):
            aliases += [item.name for item in items(record.cells[1], header) if item.name]
    return replace(subject, node=replace(subject.node, aliases=tuple(aliases)))


def _is_no_value(context: RegionContext, header: Header, item: Item, subject: Term) -> bool:
    is_link_text = context.says("website_header", header.name) and "." not in item.text
    names_the_box = context.meaning.about == "named" and fold(item.name) == fold(subject.written)
    return is_link_text or names_the_box


def _read_key(context: RegionContext, record: Record, is_repeated: bool) -> tuple[Header, Circumstances, Holds]:
    """Read a key with what stands over it and beside it."""
    header, (keys, values, remarks) = read_header(record.cells[0].text), context.frame.headers
    circumstances, holds, language = Circumstances(), context.meaning.holds, context.language
    circumstances.add(context, remarks.text, record.cells[2].text)
    group = record.group.text.partition("\n")[0] if record.group else ""
    if basis := language.pattern("per_amount").search(" ".join((keys.text, values.text, group, *context.titles))):
        circumstances.add(context, language.term("basis"), basis[0])
        holds = "never"
    elif holds != "always":  # of what or of when, only the title or the header says
        circumstances.add(context, language.term("topic"), " ".join([*context.titles[:1], values.name]).strip())
    section = read_header(group)
    is_general = context.says("section_title", section.name)
    if context.says("relative_key", header.name) and is_property_name(section.name) and not is_general:
        if header.name[:4].isdigit():
            header = replace(section, note=header.name, unit=header.unit)
        else:
            separator = "" if words.is_unspaced(section.name) else " "
            header = replace(header, name=section.name + separator + header.name)
        circumstances.add_remark(context, section.note)
    elif section.name and (is_repeated or context.says("succession_key", header.name)):
        circumstances.add(context, language.term("group"), section.text)
        holds = holds if is_general and not is_repeated else "never"
    circumstances.add_remark(context, header.note)
    return replace(header, unit=header.unit or values.unit), circumstances, holds


def _header_for(context: RegionContext, header: Header, item: Item, is_before_date: bool) -> Header:
    """Some keys hold several properties: 出生 is 出生日期, then 出生地. A name before the date is neither."""
    if _COORDINATES.match(item.text):
        return replace(header, name=context.language.term("coordinates"))
    both = words.table("time_and_place").get(simplified(header.name).casefold())
    if not both:
        return header
    if is_time(item.value):
        return replace(header, name=both[0])
    is_place = item.name and not is_before_date and not re.search(r"\d{3}", item.text)
    return replace(header, name=both[1]) if is_place else Header()


def _properties(context: RegionContext, header: Header) -> list[NamedProperty]:
    """A key such as 导演、编剧 names several."""
    is_whole = "、" not in header.name or context.knowledge.library.familiarity(header.name) == 1
    if not is_whole:
        return properties.named_in_cell(context, header.name)
    if not is_property_name(header.name) or context.says("relative_key_alone", header.name):
        return []
    return [properties.of_header(context, header)]
