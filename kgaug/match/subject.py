"""The KB's entity for a page."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgaug.kb import Entity, KnowledgeBase
from kgaug.match.model import Link
from kgaug.match.rows import agreements, comparable
from kgaug.messages import phrase
from kgaug.sources import Subject
from kgaug.tables import Frame
from kgaug.tables.items import Item, items
from kgaug.values import fold, is_time, read_header

# An entity's support counts the fields of the infobox that agree with it. The rest is in the same unit.
_FITTING_SENSE = 2.0
_DIFFERING_DATE = 1.5  # namesakes share a country or a trade, but seldom a birthday
_CONTRADICTED = -1.0  # the support at which even an entity with the page's title is refused
_CONVINCING = 2.0  # the support, or the lead over the entity with the title, that a namesake needs
_CLEAR_LEAD = 1.0  # over all other namesakes

# The probability that a link is right, by what it rests on.
_BY_ADDRESS, _BY_TITLE_AND_SENSE, _BY_SUPPORTED_TITLE, _BY_SUPPORT, _BY_TITLE, _BY_ALIAS = (
    1.0,
    0.99,
    0.98,
    0.97,
    0.95,
    0.9,
)

# A shorter text is found inside another by chance.
_SHORTEST_WORD, _SHORTEST_SENSE = 2, 4


class _BoxValue(NamedTuple):
    key: str
    item: Item


def link_subject(subject: Subject, box: Sequence[Frame], kb: KnowledgeBase) -> Link | None:
    """Link a page by its address or its whole title, and else only where its infobox or its sense bears that out."""
    addresses = (subject.url, subject.target.id if subject.target else "")
    addressed = {hit.iri for address in addresses if address for hit in kb.names.at(address)}
    if len(addressed) == 1:
        return Link(addressed.pop(), _BY_ADDRESS, (phrase("the page's address"),))
    hits = kb.names.exact(subject.name) + kb.names.exact(subject.title)
    entities = [kb.entity(iri) for iri in dict.fromkeys(hit.iri for hit in hits)]
    if not entities:
        return None
    labelled = {hit.iri for hit in hits if hit.via != "alias"}
    titled = _only_titled(subject, [entity for entity in entities if entity.iri in labelled])
    if titled and subject.sense:
        return Link(titled, _BY_TITLE_AND_SENSE, (phrase("the title with its sense"),))
    values = list(_values(box, subject))
    support = {entity.iri: _support(entity, values, subject, kb) for entity in entities}
    best, *others = sorted(support, key=lambda iri: (-support[iri], iri))
    if titled and support[titled] > _CONTRADICTED and support[best] < support[titled] + _CONVINCING:
        return Link(titled, _BY_SUPPORTED_TITLE if support[titled] > 0 else _BY_TITLE, (phrase("the title"),))
    if support[best] >= _CONVINCING and all(support[best] >= support[iri] + _CLEAR_LEAD for iri in others):
        return Link(best, _BY_SUPPORT, (phrase("the name"), phrase("the infobox or the sense")))
    if not others and not subject.sense and not entities[0].sense and support[best] >= 0:
        return Link(best, _BY_ALIAS, (phrase("an alias"),))
    return None


def _only_titled(subject: Subject, labelled: Sequence[Entity]) -> str | None:
    """Return the one entity that has the page's sense, or lacks one as it does. The same spelling breaks a tie."""
    titled = [entity for entity in labelled if fold(entity.sense) == fold(subject.sense)]
    titled = [entity for entity in titled if subject.name in entity.labels] or titled
    return titled[0].iri if len(titled) == 1 else None


def _values(box: Sequence[Frame], subject: Subject) -> Iterator[_BoxValue]:
    for frame in box:
        for record in frame.records:
            header = read_header(record.cells[0].text)
            for item in items(record.cells[1], header):
                if item.name != subject.name:
                    yield _BoxValue(header.name, item)


def _support(entity: Entity, values: Sequence[_BoxValue], subject: Subject, kb: KnowledgeBase) -> float:
    """Count what a page and an entity agree on, less the dates on which they differ."""
    agreeing, differing = set(), set()
    for key, item in values:
        if any(score == 1 for _, score in agreements(entity, comparable(item.text, [item]))):
            agreeing.add(key)
        elif is_time(item.value) and _has_time(entity, key, kb):
            differing.add(key)
    support = len(agreeing) - _DIFFERING_DATE * len(differing - agreeing)
    return support + _FITTING_SENSE if _fits_sense(entity, fold(subject.sense), kb) else support


def _has_time(entity: Entity, key: str, kb: KnowledgeBase) -> bool:
    return any(is_time(value) for iri in kb.properties.named(key) for value in entity.values.get(iri, ()))


def _fits_sense(entity: Entity, sense: str, kb: KnowledgeBase) -> bool:
    """Tell whether a page's sense holds the entity's sense or concept, or is part of one."""
    if not sense:
        return False
    for key in map(fold, (entity.sense, *map(kb.label, entity.concepts))):
        if len(key) >= _SHORTEST_WORD and key in sense:
            return True
        if len(sense) >= _SHORTEST_SENSE and sense in key:
            return True
    return False
