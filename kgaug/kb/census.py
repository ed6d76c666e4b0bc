"""What is counted once, when a KB is loaded: its properties and its concepts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct
from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from kgaug import words
from kgaug.kb import wikibase
from kgaug.kb.profile import Profile, mapping
from kgaug.kb.terms import spaced, title_of
from kgaug.values import read_header

_PROPERTIES = 100_000  # the most used; CN-DBpedia has a long tail of keys that occur once
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_SCHEMA_ORG = ("https://schema.org/", "http://schema.org/")
_PROPERTY_KINDS = [f"<{_RDF}Property>"] + [
    f"<{_OWL}{kind}Property>" for kind in ("Object", "Datatype", "Functional", "InverseFunctional", "Symmetric")
]
_CLASS_KINDS = [f"<{_RDFS}Class>", f"<{_OWL}Class>"]
_HEADER_KINDS = [f"<{_OWL}Ontology>", f"<{_OWL}AnnotationProperty>", f"<{wikibase.ONTOLOGY}Property>"]
SCHEMA_KINDS = [*_PROPERTY_KINDS, *_CLASS_KINDS, *_HEADER_KINDS]
_SIGNATURE = [f"{_RDFS}domain", f"{_RDFS}range"] + [
    f"{namespace}{end}Includes" for namespace in _SCHEMA_ORG for end in ("domain", "range")
]
_KINSHIP = [f"{_RDFS}subPropertyOf", f"{_OWL}inverseOf", f"{_OWL}equivalentProperty"]
# These describe the ontology, so a column called Range is never rdfs:range.
_AXIOMS = {*_SIGNATURE, *_KINSHIP, f"{_RDFS}isDefinedBy", f"{_RDF}first", f"{_RDF}rest"}
_ENGLISH_PREFIX = re.compile(r"^has ")


class Usage(Struct, frozen=True, array_like=True):
    """How a property is used, by a sample."""

    holds: str  # mostly: entity, time, number or text; empty where that is unknown
    single: bool  # an entity has one value at most
    datatype: str = ""  # that of its literals, where they are typed


class PropertyEntry(Struct, frozen=True, array_like=True):
    labels: tuple[str, ...]
    uses: int
    aliases: tuple[str, ...] = ()


class Census(Struct, frozen=True):
    profile: Profile
    triples: int
    rejected: int
    properties: dict[str, PropertyEntry]
    concepts: dict[str, int]  # how many direct instances each has
    names: int = 0
    usages: dict[str, Usage] = {}  # of the commonest properties


def count_uses(store: Store) -> dict[str, int]:
    return dict(_counts(store, "?s ?x ?o"))


def take_census(store: Store, profile: Profile, uses: Mapping[str, int], rejected: int) -> Census:
    concepts: Counter[str] = Counter()
    for predicate in profile.types:
        concepts.update(dict(_counts(store, f"?s <{predicate}> ?x")))
    for predicate in (iri for iri in profile.subclasses if "/skos/" not in iri):  # SKOS concepts are entities too
        concepts.update(
            {iri: 0 for iri, _ in _counts(store, f"{{ ?s <{predicate}> ?x }} UNION {{ ?x <{predicate}> ?o }}")}
        )
    if not profile.wikibase:  # where owl:Class stands for "no value"
        concepts.update(dict.fromkeys(_instances(store, _CLASS_KINDS), 0))
    properties = _properties(store, profile, uses, concepts)
    return Census(profile, sum(uses.values()), rejected, properties, dict(sorted(concepts.items())))


def schema_terms(store: Store, census: Census, uses: Mapping[str, int]) -> set[str]:
    """Return the terms that are no entities. In a Wikibase, a class is an item like any other."""
    terms = {*uses, *census.properties, *_instances(store, _HEADER_KINDS)}
    if census.profile.wikibase:
        return terms | set(wikibase.direct_claims(store, uses).values())
    return terms | set(census.concepts)


def _properties(
    store: Store, profile: Profile, uses: Mapping[str, int], concepts: Mapping[str, int]
) -> dict[str, PropertyEntry]:
    """Name the properties that the KB uses or declares, the most used first."""
    claims = wikibase.direct_claims(store, uses) if profile.wikibase else {}
    signed = (iri for predicate in (*_SIGNATURE, *_KINSHIP) for iri, _ in _counts(store, f"?x <{predicate}> ?o"))
    declared = {*_instances(store, _PROPERTY_KINDS), *signed, *claims}
    of_schema_org: dict[str, list[str]] = {}
    if profile.discover and not profile.wikibase:
        terms = {*declared, *uses, *concepts} - profile.structural - _AXIOMS
        of_schema_org = _schema_org_names(uses, terms)
    counted = dict.fromkeys([*declared, *of_schema_org], 0) | dict(uses)
    own = [iri for iri in counted if iri not in profile.structural and iri not in _AXIOMS and not iri.startswith(_OWL)]
    if profile.wikibase:
        own = [iri for iri in own if iri in claims or not wikibase.is_bookkeeping(iri)]
    labelling, aliasing = in_use(store, profile.labels), in_use(store, profile.aliases)
    properties = {}
    for iri in sorted(own, key=lambda iri: (-counted[iri], iri))[:_PROPERTIES]:
        described, local_name = claims.get(iri, iri), spaced(title_of(iri))
        labels = labels_of(store, labelling, iri) or labels_of(store, labelling, described) or (local_name,)
        aliases = [*labels_of(store, aliasing, described), *of_schema_org.get(iri, ())]
        if iri in declared and profile.discover:
            aliases += map(_bare_name, labels if iri in claims else (*labels, local_name))
        properties[iri] = PropertyEntry(labels, counted[iri], tuple(alias for alias in aliases if alias not in labels))
    return properties


def _bare_name(label: str) -> str:
    """Return 重量 for `重量（千克）`, and `author` for `has author`."""
    header = read_header(label)
    return _ENGLISH_PREFIX.sub("", header.name if header.unit else label)


def _schema_org_names(uses: Mapping[str, int], terms: set[str]) -> dict[str, list[str]]:
    """Return tables' words for schema.org's properties: for those in use, and for all if most `terms` are its own."""
    total = sum(not iri.startswith("http://www.w3.org/") for iri in terms)
    counts = {start: sum(iri.startswith(start) for iri in terms) for start in _SCHEMA_ORG}
    usual = max(counts, key=lambda start: counts[start])
    is_mostly = sum(counts.values()) * 2 > total
    names = {}
    for name, wordings in mapping("schemaorg").items():
        spellings = [start + name for start in _SCHEMA_ORG if start + name in uses]
        if spellings or is_mostly:
            names[max(spellings, key=lambda iri: uses[iri], default=usual + name)] = wordings
    return names


def _instances(store: Store, kinds: Iterable[str]) -> list[str]:
    return [iri for kind in kinds for iri, _ in _counts(store, f"?x a {kind}")]


def in_use(store: Store, properties: Iterable[str]) -> list[NamedNode]:
    return [node for node in map(NamedNode, properties) if any(store.quads_for_pattern(None, node, None))]


def labels_of(store: Store, labelling: Iterable[NamedNode], iri: str) -> tuple[str, ...]:
    """Return a term's labels, Chinese and English ones first."""
    node = NamedNode(iri)
    terms = [quad.object for label in labelling for quad in store.quads_for_pattern(node, label, None)]
    return ranked_labels([label for label in terms if isinstance(label, Literal)])


def ranked_labels(labels: list[Literal]) -> tuple[str, ...]:
    def rank(label: Literal) -> tuple[int, str]:
        return words.label_rank(label.language), label.value

    return tuple(dict.fromkeys(label.value for label in (sorted(labels, key=rank) if labels[1:] else labels)))


def _counts(store: Store, pattern: str) -> Iterator[tuple[str, int]]:
    solutions = store.query(f"SELECT ?x (COUNT(*) AS ?n) {{ {pattern} }} GROUP BY ?x")
    assert isinstance(solutions, QuerySolutions)
    return ((row["x"].value, int(row["n"].value)) for row in solutions if isinstance(row["x"], NamedNode))
