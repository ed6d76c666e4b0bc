"""Wikidata and other Wikibases, by the Wikibase RDF dump format.

`wd:P36` is a property's own entity, which has its labels. `wdt:P36` joins an item to its best values, and is the one
that kgaug reads and writes. `p:P36` and `ps:P36` lead to all of its values by way of a statement.
"""

import re
from collections.abc import Iterable, Iterator

from pyoxigraph import NamedNode, Quad, Store

ONTOLOGY = "http://wikiba.se/ontology#"
ABOUT = NamedNode("http://schema.org/about")  # from a wiki's page to its item
DIRECT_CLAIM = NamedNode(ONTOLOGY + "directClaim")

_DIRECT = re.compile(r"(.*/)prop/direct/(P\d+)")
_OTHER_FORM = re.compile(r".*/prop/(?!direct/P)(?:[a-z-]+/)*P\d+")
_SINGLE_VALUE = [NamedNode(f"http://www.wikidata.org/entity/{item}") for item in ("Q19474404", "Q52060874")]
_CONSTRAINT = NamedNode("http://www.wikidata.org/prop/direct/P2302")
_BOOKKEEPING = (
    "http://www.w3.org/ns/prov#wasDerivedFrom",
    "http://creativecommons.org/ns#license",
    *(f"http://schema.org/{name}" for name in ("about", "version", "softwareVersion", "dateModified")),
    *(f"http://schema.org/{name}" for name in ("inLanguage", "isPartOf")),
)


def direct_claims(store: Store, used: Iterable[str]) -> dict[str, str]:
    """Return the entity of each direct property. An extract may lack `wikibase:directClaim`, but keeps the IRIs."""
    entities = {iri: entity for iri in used if (entity := _entity_by_iri(iri))}
    for quad in store.quads_for_pattern(None, DIRECT_CLAIM, None):
        if isinstance(quad.subject, NamedNode) and isinstance(quad.object, NamedNode):
            entities[quad.object.value] = quad.subject.value
    return entities


def entity_of(store: Store, direct: str) -> str:
    """Return `wd:P36` for `wdt:P36`, and nothing for what is no direct property."""
    for quad in store.quads_for_pattern(None, DIRECT_CLAIM, NamedNode(direct)):
        if isinstance(quad.subject, NamedNode):
            return quad.subject.value
    return _entity_by_iri(direct)


def _entity_by_iri(direct: str) -> str:
    parts = _DIRECT.fullmatch(direct)
    return f"{parts[1]}entity/{parts[2]}" if parts else ""


def is_bookkeeping(iri: str) -> bool:
    """Tell whether a predicate belongs to statements, qualifiers, references, pages or the dump itself."""
    return iri.startswith(ONTOLOGY) or iri in _BOOKKEEPING or _OTHER_FORM.fullmatch(iri) is not None


def property_type(store: Store, entity: str) -> str:
    """Return a property's data type, such as `WikibaseItem` or `Quantity`, if the KB has it."""
    for quad in store.quads_for_pattern(NamedNode(entity), NamedNode(ONTOLOGY + "propertyType"), None):
        if isinstance(quad.object, NamedNode):
            return quad.object.value.removeprefix(ONTOLOGY)
    return ""


def has_single_value(store: Store, entity: str) -> bool:
    """Tell whether Wikidata constrains a property to one value, or to one best value."""
    return any(Quad(NamedNode(entity), _CONSTRAINT, constraint) in store for constraint in _SINGLE_VALUE)


def statement_values(store: Store, item: NamedNode, direct: str) -> Iterator[Quad]:
    """Yield an item's values of every rank, as if the direct property held them."""
    parts = _DIRECT.fullmatch(direct)
    if not parts:
        return
    to_statement, to_value = (NamedNode(f"{parts[1]}prop/{form}{parts[2]}") for form in ("", "statement/"))
    for claim in store.quads_for_pattern(item, to_statement, None):
        if isinstance(claim.object, NamedNode):
            for value in store.quads_for_pattern(claim.object, to_value, None):
                yield Quad(item, NamedNode(direct), value.object)
