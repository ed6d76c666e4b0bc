"""Review's changes to a page's candidates: other entities, and other names for qualifiers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.corpus.corrections import Corrections, Move, is_iri
from kgaug.extract import Candidate, Role
from kgaug.kb import KnowledgeBase
from kgaug.values import fold


def amended(candidates: list[Candidate], corrections: Corrections, kb: KnowledgeBase) -> list[Candidate]:
    if corrections.moves or corrections.everywhere.merges:
        mover = _Mover(candidates, corrections)
        candidates = [moved for candidate in candidates if (moved := mover.moved(candidate))]
    if corrections.columns:
        candidates = [_with_renamed_qualifiers(candidate, corrections, kb) for candidate in candidates]
    return candidates


def named_entities(candidate: Candidate) -> Iterator[tuple[str, Node]]:
    """Yield each entity of a candidate, under the name that its page writes."""
    yield candidate.written_subject, candidate.subject
    if isinstance(candidate.object, Node):
        yield candidate.object_label, candidate.object
    for role in candidate.roles:
        if isinstance(role.value, Node):
            yield role.value.label, role.value


class _Mover:
    """Follows links, merges and splits in the order in which they were made."""

    def __init__(self, candidates: Sequence[Candidate], corrections: Corrections) -> None:
        self._corrections = corrections
        self._iris_by_name: dict[str, set[str]] = defaultdict(set)
        for candidate in candidates:
            for name, node in named_entities(candidate):
                self._iris_by_name[fold(name)].add(node.iri)

    def moved(self, candidate: Candidate) -> Candidate | None:
        """Return a candidate with its entities replaced, or None if that would join one to itself."""
        subject = self._entity(candidate.written_subject, candidate.subject)
        value = (
            self._entity(candidate.object_label, candidate.object)
            if isinstance(candidate.object, Node)
            else candidate.object
        )
        if isinstance(value, Node) and value.iri == subject.iri:
            return None
        roles = [
            Role(role.name, self._entity(role.value.label, role.value)) if isinstance(role.value, Node) else role
            for role in candidate.roles
        ]
        return replace(candidate, subject=subject, object=value, roles=tuple(roles))

    def _entity(self, written: str, node: Node) -> Node:
        name = fold(written)
        earliest = self._corrections.linked_at.get(name, 0)
        while move := self._next_move(name, node, earliest):
            node = _succeeded(node, move.node)
            earliest = move.decision + 1
        return node

    def _next_move(self, name: str, node: Node, earliest: int) -> Move | None:
        has_namesakes = len(self._iris_by_name[name]) > 1
        moves = [
            move
            for move in self._corrections.moves
            if move.iri == node.iri or (name and move.name == name and not (move.iri and has_namesakes))
        ]
        if merge := self._corrections.everywhere.merges.get(node.iri):
            moves.append(merge)
        return min((move for move in moves if move.decision >= earliest), key=lambda move: move.decision, default=None)


def _succeeded(old: Node, heir: Node) -> Node:
    """A new entity is still found by the names of the one that it replaces."""
    if old.iri == heir.iri:
        return old
    heir = replace(heir, entity_class=heir.entity_class or old.entity_class)
    if not heir.new:
        return heir
    aliases = dict.fromkeys((*heir.aliases, old.label, *old.aliases))
    return replace(heir, aliases=tuple(name for name in aliases if name != heir.label))


def _with_renamed_qualifiers(candidate: Candidate, corrections: Corrections, kb: KnowledgeBase) -> Candidate:
    """A qualifier is named by its header, with the unit or note of that in brackets."""
    qualifiers = {}
    for header, text in candidate.qualifiers.items():
        name, opening, bracket = header.partition(" (")
        chosen = corrections.column(candidate.place.position, name).property
        renamed = (kb.properties.label(chosen) if is_iri(chosen) else chosen) + opening + bracket
        is_free = renamed not in qualifiers and renamed not in candidate.qualifiers
        qualifiers[renamed if chosen and is_free else header] = text
    return replace(candidate, qualifiers=qualifiers)
