"""Whether the KB already says what a candidate does, or says otherwise."""

from pyoxigraph import Literal, NamedNode

from kgaug.corpus import Node
from kgaug.extract import Candidate, Datum
from kgaug.kb import Entity, KnowledgeBase
from kgaug.kb.terms import XSD, values_of
from kgaug.values import Text, Value, fold, same


def value_of(term: Node | Datum) -> Value:
    if isinstance(term, Node):
        return Text(term.label)
    return values_of(Literal(term.lexical, datatype=NamedNode(XSD + (term.datatype or "string"))))[0]


def stated(candidate: Candidate, kb: KnowledgeBase) -> dict[str, list[Value]]:
    """Return the values that the KB gives the subject, under the predicate and its synonyms."""
    if candidate.subject.new:
        return {}
    values = kb.entity(candidate.subject.iri).values
    properties = (candidate.predicate.iri, *kb.properties.named(candidate.predicate.label))
    return {iri: values[iri] for iri in properties if iri in values}


def is_known(candidate: Candidate, values: dict[str, list[Value]], entity: Entity, kb: KnowledgeBase) -> bool:
    """Tell whether the object is among the values: as the same entity, or as the same value in any spelling."""
    term = candidate.object
    if isinstance(term, Node) and not values.keys().isdisjoint(entity.links.get(term.iri, ())):
        return True
    own = [value_of(term), Text(candidate.object_label)]
    if isinstance(term, Node) and not term.new:
        own += map(Text, kb.entity(term.iri).labels)
    names = {fold(value.text) for value in own if isinstance(value, Text)}
    return any(
        same(value, other)
        for found in values.values()
        for other in found
        if not isinstance(other, Text) or fold(other.text) in names or not isinstance(own[0], Text)
        for value in own
    )
