"""A page as the later stages see it: its subject tied to an entity, and its tables read."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus.corrections import NO_CORRECTIONS, Corrections
from kgaug.corpus.entities import Node, known_entity, linked_entity, local_entity
from kgaug.interpret import (
    EntityClass,
    Knowledge,
    PageInfo,
    Pin,
    Reading,
    language_of,
    with_meaning,
    with_structure,
)
from kgaug.interpret.answered import with_answer
from kgaug.interpret.classes import PAGE_CLASS, PageClassCase
from kgaug.interpret.pins import NO_PINS, Pins, outranking
from kgaug.interpret.reviewed import reviewed
from kgaug.interpret.subject import own_name, title_name
from kgaug.kb import KnowledgeBase
from kgaug.match import Link, link_subject
from kgaug.messages import phrase
from kgaug.sources import Subject
from kgaug.tables import Article, Table
from kgaug.values import fold, read_header, split_bracket
from kgaug.words import Language

_LIKELY_CLASS = 0.5  # a page whose class is less likely has none
_SURE_CLASS = 0.75  # from which the class speaks against patterns of other classes


class PageView(Struct, frozen=True):
    key: str  # the page's identity
    subject: Subject
    info: PageInfo
    readings: tuple[Reading, ...]
    entity: Node | None
    link: Link | None
    corrections: Corrections = NO_CORRECTIONS


def view(
    key: str,
    article: Article,
    knowledge: Knowledge,
    corrections: Corrections = NO_CORRECTIONS,
    pins: Pins = NO_PINS,
) -> PageView:
    language = language_of(*article.tables, title=article.subject.name)
    site = article.subject.target.site if article.subject.target else ""
    pinned = [
        structured(position, table, language, site, knowledge, pins, corrections)
        for position, table in enumerate(article.tables)
    ]
    readings = [reading for reading, _ in pinned]
    subject = _subject(article.subject, readings, language)
    box = _own_box(readings, subject.name, language)
    info, entity, link = PageInfo(language), None, None
    if subject.name:
        if knowledge.kb:
            link = corrected(corrections, subject.name, link_subject(subject, box.frames if box else (), knowledge.kb))
            entity = _entity(key, subject, link, knowledge.kb)
        entity_class, probability = _page_class(subject, box, article, link, language, knowledge)
        iri, own_box = link.iri if link else "", box.table if box else None
        info = PageInfo(language, subject.name, entity_class, iri, own_box, probability >= _SURE_CLASS)
    interpreted = tuple(with_meaning(reading, info, knowledge, pin) for reading, pin in pinned)
    corrections = corrections.placed([reading.signature for reading in readings])
    return PageView(key, subject, info, interpreted, entity, link, corrections)


def corrected(corrections: Corrections, name: str, link: Link | None) -> Link | None:
    """Return the link that a reviewer gave a name, or else the matcher's."""
    if not corrections.links or fold(name) not in corrections.links:
        return link
    iri = corrections.links[fold(name)]
    return Link(iri, 1.0, (phrase("a reviewer"),)) if iri else None


def is_same_name(a: str, b: str) -> bool:
    """Tell whether one name holds the other, as 深圳市 does 深圳."""
    short, long = sorted((fold(a), fold(b)), key=len)
    return bool(short) and short in long


def structured(
    position: int,
    table: Table,
    language: Language,
    site: str,
    knowledge: Knowledge,
    pins: Pins,
    corrections: Corrections,
) -> tuple[Reading, Pin]:
    """Decide a table's structure, and gather all that is settled about it."""
    read_as = partial(with_structure, table, language, site, knowledge)
    reading, given = pins.structured(position, table, read_as)
    from_review = outranking(corrections.pins_of(position, reading.signature), given)
    reading, from_review = with_answer(reading, from_review, read_as)
    return reviewed(reading, given, from_review, read_as) if from_review else (reading, given)


def _subject(given: Subject, readings: Sequence[Reading], language: Language) -> Subject:
    """A page without a title is about what its first box names."""
    box = next((reading for reading in readings if reading.structure.shape == "pairs"), None)
    if given.name or not box or (box.table.role != "infobox" and box is not readings[0]):
        return given
    name, sense = split_bracket(box_name(box, language))
    return replace(given, name=name, sense=sense)


def box_name(box: Reading, language: Language) -> str:
    for title in (box.table.caption, *box.titles[:1]):
        name = title_name(title, language)
        if name and not language.has("section_title", name):
            return name
    return own_name(box.frames[0], language) if box.frames else ""


def _own_box(readings: Sequence[Reading], name: str, language: Language) -> Reading | None:
    """Take the infobox that bears the page's name. Failing that, the first may bear another of its names."""
    boxes = [reading for reading in readings if reading.structure.shape == "pairs"]
    infoboxes = [box for box in boxes if box.table.role == "infobox"]
    named = [box for box in infoboxes or boxes if fold(split_bracket(box_name(box, language))[0]) == fold(name)]
    return next(iter(named or infoboxes), None)


def _entity(key: str, subject: Subject, link: Link | None, kb: KnowledgeBase) -> Node:
    if link:
        return known_entity(link.iri, kb, subject.name)
    if subject.target:
        return linked_entity(subject.target, subject.name, kb.profile, subject.sense)
    return local_entity(key + "#subject", subject.name, kb.profile, subject.sense)


def _page_class(
    subject: Subject, box: Reading | None, article: Article, link: Link | None, language: Language, knowledge: Knowledge
) -> tuple[EntityClass, float]:
    records = [record for frame in box.frames for record in frame.records] if box else []
    keys = [read_header(record.cells[0].text).name for record in records]
    headings = list(dict.fromkeys(heading for table in article.tables for heading in table.headings))
    in_kb = knowledge.classes.of_entity(link.iri) if link and knowledge.classes else None
    case = PageClassCase(subject.name, subject.sense, keys, headings, in_kb, language)
    entity_class, probability = knowledge.chooser.choose(PAGE_CLASS, case)
    return entity_class if probability >= _LIKELY_CLASS else "Thing", probability
