"""Finding entities, the KB's and the new ones alike, and all that is said of one."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct
from pyoxigraph import Literal, NamedNode

from kgaug.corpus import Node
from kgaug.corpus.entities import known_entity
from kgaug.errors import UsageError
from kgaug.fuse import Fact
from kgaug.messages import message
from kgaug.review.context import ReviewContext
from kgaug.review.properties import bare_iri
from kgaug.values import fold
from kgaug.workspace import browse
from kgaug.workspace.graph import is_iri
from kgaug.workspace.removals import overruled_by

_SEARCHED_FACTS = 5_000  # that have a text, among which new entities are looked for
_HINTS = 3  # of each sort: concepts, the KB's statements, and facts
_LONGEST_HINT = 30
_MOST_STATEMENTS = 500  # of the KB, that are shown of one entity


class EntityHit(Struct, frozen=True):
    """An entity, with what tells it from its namesakes."""

    node: Node
    facts: int  # of the pages, among those that the search came across
    hints: tuple[str, ...]  # a few things that are said of it


class KbStatement(Struct, frozen=True):
    """What the KB says of an entity."""

    property: str
    value: str
    iri: str = ""  # of the value, if that is an entity
    is_overruled: bool = False


class EntityDescription(Struct, frozen=True):
    """All that is said of an entity."""

    node: Node
    aliases: tuple[str, ...]
    concepts: tuple[str, ...]  # their labels
    abstract: str
    in_kb: tuple[KbStatement, ...]
    facts: tuple[Fact, ...]  # from the pages
    pages: dict[str, int]  # by key, how many of those each page gives


def search(context: ReviewContext, text: str, most: int) -> list[EntityHit]:
    """Find entities by any part of a name, or by an IRI. Whole names come first, then those that the pages use."""
    text = bare_iri(text)
    if is_iri(text) and (node := _entity(context, current_iri(context, text))):
        return [_hit(context, node, list(facts_naming(context, node.iri)))]
    nodes, uses = _named_in_facts(context, text)
    names = {iri: node.label for iri, node in nodes.items()}
    for hit in context.kb.names.having(text):
        names.setdefault(hit.iri, hit.name)
    whole = {hit.iri for hit in context.kb.names.exact(text)}

    def rank(iri: str) -> tuple[bool, bool, int, int]:
        is_whole = iri in whole or fold(names[iri]) == fold(text)
        return not is_whole, iri not in uses, len(names[iri]), -len(uses.get(iri, ()))

    hits = []
    for iri in sorted(names, key=rank)[:most]:
        node = nodes.get(iri) or known_entity(iri, context.kb)
        hits.append(_hit(context, node, list(uses.get(iri, {}).values())))
    return hits


def describe_entity(context: ReviewContext, iri: str) -> EntityDescription:
    """Describe an entity, or the one that has replaced it."""
    node = entity_at(context, current_iri(context, bare_iri(iri)))
    facts = tuple(facts_naming(context, node.iri))
    pages = Counter(page for fact in facts for page in {source.page for source in fact.sources})
    uses = [use for fact in facts for use in browse.entities_in(fact) if use.iri == node.iri]
    names = [name for use in uses for name in (use.label, *use.aliases)]
    kb, abstract, statements = context.kb, "", []
    concepts = [use.concept for use in uses if use.concept]
    if not node.new:
        entity = kb.entity(node.iri)
        names += entity.labels
        concepts = list(entity.concepts)
        abstract = entity.abstract
        statements = list(_statements(context, node.iri))
    aliases = tuple(name for name in dict.fromkeys(names) if name != node.label)
    labels = tuple(dict.fromkeys(map(kb.label, concepts)))
    return EntityDescription(node, aliases, labels, abstract, tuple(statements), facts, dict(pages.most_common()))


def entity_at(context: ReviewContext, iri: str) -> Node:
    if node := _entity(context, iri):
        return node
    raise UsageError(message("{iri}: there is no such entity in the KB or in the facts", iri=iri))


def current_iri(context: ReviewContext, iri: str) -> str:
    """Return the entity that stands for one now: itself, unless a merge or a later run has replaced it."""
    for decision in context.standing:
        if decision.action == "merge" and decision.entity == iri and decision.node:
            iri = decision.node.iri
    redirect = browse.redirect_of(context.ledger, iri)
    return redirect if redirect and not _entity(context, iri) else iri


def facts_naming(context: ReviewContext, iri: str) -> Iterator[Fact]:
    for fact in browse.with_iri(context.ledger, iri):
        if fact.status != "retracted" and fact.predicate.iri != iri:
            yield fact


def _named_in_facts(context: ReviewContext, text: str) -> tuple[dict[str, Node], dict[str, dict[str, Fact]]]:
    """Return the entities of facts that have a text in a name, and those facts by their ids. Both go by IRI."""
    nodes: dict[str, Node] = {}
    uses: dict[str, dict[str, Fact]] = {}
    key = fold(text)
    if not key:
        return nodes, uses
    for fact in islice(browse.mentioning(context.ledger, text), _SEARCHED_FACTS):
        for node in browse.entities_in(fact):
            if any(key in fold(name) for name in (node.label, *node.aliases)):
                nodes.setdefault(node.iri, node)
                uses.setdefault(node.iri, {})[fact.id] = fact
    return nodes, uses


def _entity(context: ReviewContext, iri: str) -> Node | None:
    if not is_iri(iri):
        return None
    store, term = context.kb.store, NamedNode(iri)
    if any(store.quads_for_pattern(term, None, None)) or any(store.quads_for_pattern(None, None, term)):
        return known_entity(iri, context.kb)
    nodes = (node for fact in facts_naming(context, iri) for node in browse.entities_in(fact))
    return next((node for node in nodes if node.iri == iri), None)


def _statements(context: ReviewContext, iri: str) -> Iterator[KbStatement]:
    kb, overruled = context.kb, overruled_by(context.standing)
    for quad in islice(kb.store.quads_for_pattern(NamedNode(iri), None, None), _MOST_STATEMENTS):
        term, predicate = quad.object, quad.predicate.value
        if predicate in kb.profile.structural or not isinstance(term, NamedNode | Literal):
            continue
        name, is_overruled = kb.properties.label(predicate), str(quad.triple) in overruled
        if isinstance(term, NamedNode):
            yield KbStatement(name, kb.label(term.value), term.value, is_overruled)
        else:
            yield KbStatement(name, term.value, "", is_overruled)


def _hit(context: ReviewContext, node: Node, facts: list[Fact]) -> EntityHit:
    hints = []
    if not node.new:
        hints.append(", ".join(map(context.kb.label, context.kb.entity(node.iri).concepts[:_HINTS])))
        for statement in islice(_statements(context, node.iri), _HINTS):
            hints.append(f"{statement.property} {statement.value}")
    hints += [_hint(node, fact) for fact in facts[:_HINTS]]
    distinct = [hint[:_LONGEST_HINT] for hint in dict.fromkeys(hints) if hint]
    return EntityHit(node, len(facts), tuple(distinct[: _HINTS + 1]))


def _hint(node: Node, fact: Fact) -> str:
    """Spell a fact about an entity, with a tilde in the entity's own place."""
    ends = (fact.subject, fact.subject.label), (fact.object, fact.object_label)
    subject, value = ("~" if isinstance(term, Node) and term.iri == node.iri else name for term, name in ends)
    qualifier = "" if "~" in (subject, value) else " (~)"
    return f"{subject} {fact.predicate.label} {value}{qualifier}".removeprefix("~ ")
