"""Whether the KB already says what a candidate does, or says otherwise."""

from pyoxigraph import Literal, NamedNode

from kgaug.corpus import Node
from kgaug.extract import Candidate, Datum
from kgaug.kb import Entity, KnowledgeBase
from kgaug.kb.stated import StatedValues
from kgaug.kb.terms import XSD, value_of_text, values_of
from kgaug.values import Text, Value


def value_of(term: Node | Datum) -> Value:
    if isinstance(term, Node):
        return Text(term.label)
    if not term.datatype:
        return value_of_text(term.lexical)
    return values_of(Literal(term.lexical, datatype=NamedNode(XSD + term.datatype)))[0]


def stated(candidate: Candidate, kb: KnowledgeBase) -> dict[str, StatedValues]:
    """Return what the KB gives the subject under the predicate, its synonyms and the properties that imply it."""
    if candidate.subject.new:
        return {}
    subject, predicate = candidate.subject.iri, candidate.predicate
    properties = [predicate.iri, *kb.properties.named(predicate.label)]
    if not predicate.new:
        properties += kb.ontology.implying(predicate.iri)
    used = kb.entity(subject).values
    return {iri: kb.stated(subject, iri) for iri in properties if iri in used}


def is_known(candidate: Candidate, values: dict[str, StatedValues], subject: Entity, kb: KnowledgeBase) -> bool:
    """Tell whether the object is among the values: as the same entity, or as the same value in any spelling."""
    term = candidate.object
    spellings = [value_of(term), Text(candidate.object_label)] if values else []
    if isinstance(term, Node) and not term.new:
        if any(term.iri in held.entities for held in values.values()):
            return True
        inverses = kb.ontology.inverses(candidate.predicate.iri)
        if any(subject.iri in kb.stated(term.iri, inverse).entities for inverse in inverses):
            return True
        spellings += map(Text, kb.entity(term.iri).labels if values else ())
    return any(held.has(spelling) for held in values.values() for spelling in spellings)
