"""The names in a column, each with the entities that it might mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from urllib.parse import quote

from kgaug.kb import Entity, KnowledgeBase
from kgaug.match.model import MatchContext
from kgaug.match.search import Finding, Query, Route, search_column
from kgaug.sources import Target
from kgaug.tables import Frame
from kgaug.tables.items import Item, items
from kgaug.values import Text, fold, is_name, is_placeholder, name_similarity, simplified, split_bracket, unquoted

# A name that is part of a longer one is this similar to it at least, and more so by the share that it covers.
_LEAST_FOR_PART, _FOR_COVER = 0.7, 0.25
_LEAST_FOR_NEAR = 0.75  # a slip in a name that is too short to compare counts as the least that a search accepts


class Relation(NamedTuple):
    """How the entities of one column may stand to another column."""

    column: int  # the other one
    property: str
    is_forward: bool  # they are the property's subjects


@dataclass(slots=True, eq=False)
class CandidateEntity:
    """One entity that a name might mean, and how it stands against its rivals."""

    entity: Entity
    route: Route
    spelling: str  # of the name under which it was found
    similarity: float  # of that to the name in the cell
    is_pointed: bool = False  # an editor's link leads to it
    agreements: dict[Relation, float] = field(default_factory=dict)  # how nearly its row bears each out
    # These three are set by each round of the T2K loop.
    worth: float = 0.0  # the log odds of it against no entity at all
    weight: float = 0.0  # its share of the name's vote
    margin: float = 0.0  # its worth less that of its best rival


@dataclass(slots=True, eq=False)
class CellName:
    record: int
    text: str
    note: str  # what the cell adds in brackets
    candidates: list[CandidateEntity]  # once they are weighed, the weightiest first


def names_in(frame: Frame, column: int, kb: KnowledgeBase, context: MatchContext) -> list[CellName]:
    """Return the names in a column. Those that an editor has linked have that one candidate."""
    header = frame.headers[column]
    if header.expect == "date":
        return []
    named_items = [
        (record, item, Query(name, item.note))
        for record, cell in enumerate(frame.column(column))
        for item in _whole_or_parts(cell.text, items(cell, header), kb)
        if (name := item.name)
    ]
    if not named_items:
        return []
    findings = search_column([query for _, _, query in named_items], frame, column, kb)
    names = []
    for record, item, query in named_items:
        pointed = linked_entity(item.target, kb, context) if item.target else None
        if pointed:
            candidates = [CandidateEntity(kb.entity(pointed), "address", query.name, 1.0, is_pointed=True)]
        else:
            candidates = [
                CandidateEntity(kb.entity(iri), finding.route, finding.spelling, _similarity(query.name, finding))
                for iri, finding in findings[query].items()
            ]
        names.append(CellName(record, query.name, query.note, candidates))
    return names


def keep_within(names: Sequence[CellName], concepts: Sequence[str], kb: KnowledgeBase) -> None:
    """Drop the candidates that are under none of some concepts."""
    for name in names:
        name.candidates = [
            candidate
            for candidate in name.candidates
            if not kb.concepts.closure(candidate.entity.concepts).isdisjoint(concepts)
        ]


def linked_entity(target: Target, kb: KnowledgeBase, context: MatchContext) -> str | None:
    """Return the entity of an editor's link: by the page itself, its address, a redirect, or its whole title."""
    if iri := context.resolve(target):
        return iri
    addresses = (
        [target.id, f"{target.site}/{target.id}"] if target.id else [f"{target.site}/wiki/{quote(target.title)}"]
    )
    iris = {hit.iri for address in addresses for hit in kb.names.at(address)}
    # A link with an id picks one of several senses, and its title does not say which.
    if not iris and not target.id:
        iris = _titled(target.title, kb)
    return iris.pop() if len(iris) == 1 else None


def _titled(title: str, kb: KnowledgeBase) -> set[str]:
    """Return the entities that have a title, and else the one that has it as an alias."""
    named = kb.names.exact(title)
    hits = [hit for hit in named if hit.via != "short"]
    # 如果·爱 is not 如果“爱”, if the KB has both.
    spelled_so = {hit.iri for hit in named if hit.via != "alias" and _spelling(hit.name) == _spelling(title)}
    if spelled_so:
        hits = [hit for hit in hits if hit.iri in spelled_so]
    has_sense = bool(fold(split_bracket(title)[1]))
    titled = {hit.iri for hit in hits if hit.via != "alias" and (has_sense or not kb.entity(hit.iri).sense)}
    if not titled and len(hits) == 1 and hits[0].via == "alias":
        return {hits[0].iri}
    return titled


def _spelling(name: str) -> str:
    return simplified(unquoted(name)).casefold()


def _similarity(name: str, finding: Finding) -> float:
    if finding.route == "part":
        longer = max(len(split_bracket(finding.spelling)[0]), len(name))
        return _LEAST_FOR_PART + _FOR_COVER * len(name) / longer
    if finding.route == "near":
        return max(name_similarity(name, finding.spelling), _LEAST_FOR_NEAR)
    return 1.0


def _whole_or_parts(text: str, parts: Sequence[Item], kb: KnowledgeBase) -> Sequence[Item]:
    """Keep a cell whole where the KB has that name, as for `Earth, Wind & Fire`."""
    if not parts or not isinstance(parts[0].value, Text):
        return parts
    is_split = len(parts) > 1 and not any(part.target for part in parts)
    is_passed_over = len(parts) == 1 and not parts[0].name
    if not is_split and not is_passed_over:
        return parts
    if "\n" not in text and is_name(text) and not is_placeholder(text) and kb.names.exact(text):
        return [Item(text, Text(text))]
    return parts
