"""What is counted once, when a KB is loaded: its properties and its concepts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from kgaug.kb.profile import Profile
from kgaug.kb.terms import spaced, title_of

_PROPERTIES = 100_000  # the most used; CN-DBpedia has a long tail of keys that occur once
_DECLARED = """
VALUES ?kind { <http://www.w3.org/2002/07/owl#ObjectProperty> <http://www.w3.org/2002/07/owl#DatatypeProperty>
               <http://www.w3.org/1999/02/22-rdf-syntax-ns#Property> }
?x a ?kind"""


class Usage(Struct, frozen=True, array_like=True):
    """How a property is used, by a sample."""

    holds: str  # mostly: entity, time, number or text; empty where that is unknown
    single: bool  # an entity has one value at most
    datatype: str = ""  # that of its literals, where they are typed


class Property(Struct, frozen=True, array_like=True):
    labels: tuple[str, ...]
    uses: int


class Census(Struct, frozen=True):
    profile: Profile
    triples: int
    rejected: int
    properties: dict[str, Property]
    concepts: dict[str, int]  # how many direct instances each has
    names: int = 0
    usages: dict[str, Usage] = {}  # of the commonest properties


def count_uses(store: Store) -> dict[str, int]:
    return dict(_counts(store, "?s ?x ?o"))


def take_census(store: Store, profile: Profile, uses: Mapping[str, int], rejected: int) -> Census:
    counted = {iri: 0 for iri, _ in _counts(store, _DECLARED)} | dict(uses)
    own = (iri for iri in counted if iri not in profile.structural and not iri.startswith("http://www.w3.org/2002/"))
    ranked = sorted(own, key=lambda iri: (-counted[iri], iri))[:_PROPERTIES]
    labelling = in_use(store, profile.labels)
    properties = {
        iri: Property(labels_of(store, labelling, iri) or (spaced(title_of(iri)),), counted[iri]) for iri in ranked
    }
    concepts: Counter[str] = Counter()
    for predicate in profile.types:
        concepts.update(dict(_counts(store, f"?s <{predicate}> ?x")))
    for predicate in (iri for iri in profile.subclasses if "/skos/" not in iri):  # SKOS concepts are entities too
        concepts.update(
            {iri: 0 for iri, _ in _counts(store, f"{{ ?s <{predicate}> ?x }} UNION {{ ?x <{predicate}> ?o }}")}
        )
    return Census(profile, sum(uses.values()), rejected, properties, dict(sorted(concepts.items())))


def in_use(store: Store, properties: Iterable[str]) -> list[NamedNode]:
    return [node for node in map(NamedNode, properties) if any(store.quads_for_pattern(None, node, None))]


def labels_of(store: Store, labelling: Iterable[NamedNode], iri: str) -> tuple[str, ...]:
    """Return a term's labels, Chinese and English ones first."""
    node = NamedNode(iri)
    found = [quad.object for label in labelling for quad in store.quads_for_pattern(node, label, None)]
    return ranked_labels([label for label in found if isinstance(label, Literal)])


def ranked_labels(labels: list[Literal]) -> tuple[str, ...]:
    def rank(label: Literal) -> tuple[int, str]:
        return {"zh": 0, "en": 1, "": 2}.get((label.language or "")[:2], 3), label.value

    return tuple(label.value for label in (sorted(labels, key=rank) if labels[1:] else labels))


def _counts(store: Store, pattern: str) -> Iterator[tuple[str, int]]:
    solutions = store.query(f"SELECT ?x (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY ?x")
    assert isinstance(solutions, QuerySolutions)
    return ((row["x"].value, int(row["n"].value)) for row in solutions if isinstance(row["x"], NamedNode))
