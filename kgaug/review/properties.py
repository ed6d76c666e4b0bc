"""Properties as a reviewer names them, and decisions on those that kgaug has minted."""

from kgaug.corpus import Node
from kgaug.corpus.corrections import Ruling, is_iri
from kgaug.corpus.entities import new_property
from kgaug.errors import UsageError
from kgaug.messages import message, phrase
from kgaug.review.context import ReviewContext
from kgaug.values import is_property_name
from kgaug.workspace import browse, graph
from kgaug.workspace.decision_index import expanded
from kgaug.workspace.decisions import Decision
from kgaug.workspace.rdf import PREFIXES

_SCHEMES = ("http:", "https:", "urn:", "tag:")  # any other word before a colon is taken for a prefix


def checked_property(context: ReviewContext, given: str) -> str:
    """Return a property's short name or its whole IRI."""
    name = expanded(bare_iri(given))
    if not is_iri(name):
        if not is_property_name(name):
            raise UsageError(message("{name} is neither an IRI nor a short name", name=given))
        return name
    if not name.startswith(_SCHEMES) and name not in context.kb.census.properties:
        known = ", ".join(PREFIXES)
        raise UsageError(
            message("{name}: give the whole IRI, or use one of the prefixes {known}", name=name, known=known)
        )
    if not graph.is_iri(name):
        raise UsageError(message("{name} is neither an IRI nor a short name", name=given))
    return name


def rule_property(context: ReviewContext, name: str, target: str, ruling: Ruling) -> Decision:
    if bool(target) == bool(ruling):
        raise UsageError(phrase("either map the property to another, or approve it, or forbid it"))
    node = _minted_property(context, bare_iri(name))
    iri = _iri_of(context, checked_property(context, target)) if target else ""
    if iri == node.iri:
        raise UsageError(message("{name} is that property already", name=node.label))
    label = context.kb.properties.label(iri) if iri else ""
    return Decision(
        "property",
        context.author,
        fact="",
        about=node.label,
        header=node.label,
        entity=node.iri,
        property=iri,
        name=label,
        ruling=ruling,
    )


def bare_iri(text: str) -> str:
    """Return an IRI without the brackets that a query's answer has around it."""
    return text.strip().removeprefix("<").removesuffix(">")


def _minted_property(context: ReviewContext, name: str) -> Node:
    if is_iri(name):
        predicates = (fact.predicate for fact in browse.with_iri(context.ledger, name))
        node = next((predicate for predicate in predicates if predicate.iri == name), None)
    else:
        node = browse.property_named(context.ledger, name)
    if not node or not node.new:
        raise UsageError(message("{name} is no new property; `kgaug vocabulary` lists them", name=name))
    return node


def _iri_of(context: ReviewContext, name: str) -> str:
    """A name stands for the KB's property, or else for the new one that facts have, or else for a further one."""
    if is_iri(name):
        return name
    minted = browse.property_named(context.ledger, name) or new_property(name, context.kb.profile)
    return next(iter(context.kb.properties.named(name)), minted.iri)
