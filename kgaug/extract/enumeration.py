"""Enumerations: (the page's entity, the relation, each member)."""

from collections.abc import Iterator, Sequence

from kgaug.corpus import Node
from kgaug.extract import naming
from kgaug.extract.model import Candidate, Qualifiers
from kgaug.extract.naming import Name
from kgaug.extract.scene import Scene, Thing, qualify
from kgaug.match import Match
from kgaug.tables import Frame, Record
from kgaug.tables.items import Item, items
from kgaug.values import Header, Text, read_header

Member = tuple[Record, Item, Thing]


def extract(scene: Scene, frame: Frame) -> Iterator[Candidate]:
    found = members(scene, frame, scene.match(frame))
    name = relation(scene, frame.headers[0], found)
    for record, item, member in found if scene.subject else ():
        group = read_header(record.group.text.partition("\n")[0]).name if record.group else ""
        labelled = naming.name_from(group, "group label", scene.page.subject.name, scene.library)
        own = labelled if labelled and (not name or name.fitness <= 0.1) else name
        qualifiers: Qualifiers = {}
        if own and scene.subject:
            for label in (
                "" if frame.grouping.says("group_header") else group,
                *_subtitles(scene, frame.headers[0], own),
            ):
                qualify(qualifiers, scene.word("group"), "" if label == own.text else label)
            source = record.cells[0], frame.headers[0], item
            yield scene.candidate(scene.subject, own, member, source, qualifiers, not scene.says("past_title"))
        if record.group and frame.grouping.says("group_header") and group:
            value = Item(group, Text(group))
            source = record.group, frame.grouping, value
            yield scene.candidate(
                member, scene.header_name(frame.grouping), scene.value(value, frame.grouping), source, {}, attribute=1
            )


def members(scene: Scene, frame: Frame, matched: Match) -> list[Member]:
    """Return the entities that a frame's key column names."""
    key = frame.key or 0
    concept = matched.concept or "" if matched.is_uniform else ""
    return [
        (record, item, scene.entity(item, matched.links.get((number, key, item.name)), concept))
        for number, record in enumerate(frame.records)
        for item in items(record.cells[key], frame.headers[key])
        if item.name and not (len(record.cells) > 2 and record.cells[0].origin == record.cells[-1].origin)  # a legend
    ]


def relation(scene: Scene, header: Header, found: Sequence[Member]) -> Name | None:
    """Name how the page stands to the members. The KB's vote wins where it is broad, or the page says little."""
    named = naming.relation(scene.titles, header, scene.page.subject.name, scene.library)
    nodes = [thing.term for _, _, thing in found if isinstance(thing.term, Node)]
    page = scene.subject.term if scene.subject else None
    voted = naming.vote(page, nodes, scene.kb) if isinstance(page, Node) else None
    if voted and (voted.fitness >= 0.7 or (voted.fitness >= 0.2 and (not named or named.fitness <= 0.1))):
        return Name(voted.text, voted.source, 1.0, voted.iri)
    return named


def _subtitles(scene: Scene, header: Header, name: Name) -> list[str]:
    """Return the labels over the members that the relation's name leaves out."""
    nearest = [each.text for each in scene.titles[:1] if each.source != "heading" and each.text not in name.text]
    return nearest + (
        [header.name]
        if name.text not in header.name and not header.says("generic_header") and name.source != "key's header"
        else []
    )
