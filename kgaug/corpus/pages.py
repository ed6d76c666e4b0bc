"""A page as the later stages see it: its tables read, and its subject tied to an entity."""

from collections.abc import Sequence

from msgspec import Struct

from kgaug import words
from kgaug.corpus.corrections import NO_CORRECTIONS, Corrections
from kgaug.corpus.entities import Node, known_entity, linked_entity, local_entity
from kgaug.kb import KnowledgeBase
from kgaug.match import Link, link_subject
from kgaug.sources import Subject
from kgaug.tables import Article, Library, Reading, read
from kgaug.values import fold, is_name, read_header, simplified, split_bracket, unquoted


class PageView(Struct, frozen=True):
    key: str  # the page's identity
    subject: Subject
    readings: tuple[Reading, ...]
    box: Reading | None  # the infobox that is about the subject
    entity: Node | None
    link: Link | None
    corrections: Corrections = NO_CORRECTIONS


def view(
    key: str, article: Article, kb: KnowledgeBase, library: Library, corrections: Corrections = NO_CORRECTIONS
) -> PageView:
    readings = tuple(read(table, library) for table in article.tables)
    subject, boxes = article.subject, [each for each in readings if each.kind == "key-value"]
    if not subject.name and boxes and (boxes[0].table.role == "infobox" or boxes[0] is readings[0]):
        subject = Subject(*split_bracket(box_name(boxes[0])), subject.url, subject.target)
    box = _own_box(boxes, subject.name)
    if not subject.name:
        return PageView(key, subject, readings, None, None, None, corrections)
    if link := corrected(corrections, subject.name, link_subject(subject, box, kb)):
        entity = known_entity(link.iri, kb, subject.name)
    elif subject.target:
        entity = linked_entity(subject.target, subject.name, kb.profile, subject.sense)
    else:
        entity = local_entity(key + "#subject", subject.name, kb.profile, subject.sense)
    return PageView(key, subject, readings, box, entity, link, corrections)


def corrected(corrections: Corrections, name: str, link: Link | None) -> Link | None:
    """Return the link that a reviewer gave a name, or else the matcher's."""
    iri = corrections.links.get(fold(name)) if corrections.links else None
    return link if iri is None else Link(iri, 1.0, ("a reviewer",)) if iri else None


def box_name(box: Reading) -> str:
    """Return the name of the thing that a key-value table says it is about, if it says so."""
    for title in (box.table.caption, *box.titles[:1]):
        line = next((each for each in title.split("\n") if not words.has("honorific", simplified(each))), "")
        name = unquoted(line.partition(" | ")[0].strip())
        if is_name(split_bracket(name)[0]) and not words.has("section_title", simplified(name)):
            return name
    records = (record.cells for frame in box.frames for record in frame.records[:3])
    names = (cells[1].text for cells in records if read_header(cells[0].text).says("own_name"))
    return unquoted(next(filter(is_name, names), "").partition("\n")[0])


def is_same_name(a: str, b: str) -> bool:
    """Tell whether one name holds the other, as 深圳市 does 深圳."""
    short, long = sorted((fold(a), fold(b)), key=len)
    return bool(short) and short in long


def _own_box(boxes: Sequence[Reading], name: str) -> Reading | None:
    """Take the infobox that bears the page's name. Failing that, the first may bear another of its names."""
    infoboxes = [box for box in boxes if box.table.role == "infobox"]
    named = [box for box in infoboxes or boxes if fold(split_bracket(box_name(box))[0]) == fold(name)]
    return next(iter(named or infoboxes), None)
