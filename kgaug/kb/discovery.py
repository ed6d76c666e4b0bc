"""A profile, completed with the well-known vocabularies that a KB turns out to use."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from msgspec.structs import replace
from pyoxigraph import BlankNode, Literal, NamedNode, QuerySolutions, Store

from kgaug import words
from kgaug.errors import InputError
from kgaug.kb import wikibase
from kgaug.kb.census import SCHEMA_KINDS, Census, in_use, labels_of
from kgaug.kb.profile import Profile, mapping, read_profile
from kgaug.kb.terms import XSD, title_of
from kgaug.values import fold

_SAMPLE = 200  # of a property's triples
_COMMONEST = 50  # properties among which a label property is looked for
_OWN_VOCABULARY = "urn:kgaug:vocabulary:"  # whose leaderboards need no labels


def completed(profile: Profile, store: Store, uses: Mapping[str, int]) -> Profile:
    """Add to each list that a profile leaves at its default. The first label property is the one that is written."""
    if not profile.discover:
        return profile
    default = read_profile("rdfs")
    lists: dict[str, Any] = {}
    for role, known in mapping("vocabularies")["properties"].items():
        spellings = (form for iri in known for form in (iri, iri.replace("https://", "http://")))
        lists[role] = tuple(dict.fromkeys([*getattr(default, role), *(iri for iri in spellings if iri in uses)]))
    if len([iri for iri in lists["labels"] if iri in uses]) > 1:
        lists["labels"] = tuple(sorted(lists["labels"], key=lambda iri: -_entities_named(store, iri)))
    else:
        lists["labels"] = tuple(sorted(lists["labels"], key=lambda iri: iri not in uses))
    if claims := wikibase.direct_claims(store, uses):
        lists |= _of_wikibase(store, uses, claims, default, lists["labels"])
    unset = {role: iris for role, iris in lists.items() if getattr(profile, role) == getattr(default, role)}
    return replace(profile, **unset)


def require_no_facts(store: Store, census: Census, schema_terms: set[str], source: str) -> None:
    """A KB without names may only be an ontology. No table could be joined to its facts, so say what to set."""
    has_facts, texts = False, {}
    for iri in islice(census.properties, _COMMONEST):
        if iri.startswith(_OWN_VOCABULARY):
            continue
        quads = islice(store.quads_for_pattern(None, NamedNode(iri), None), _SAMPLE)
        facts = [quad for quad in quads if not _is_schema(quad.subject, schema_terms)]
        has_facts = has_facts or bool(facts)
        texts[iri] = len({quad.object for quad in facts if _is_text(quad.object)})
    if not has_facts:
        return
    for label in in_use(store, census.profile.labels):
        if any(isinstance(quad.subject, BlankNode) for quad in store.quads_for_pattern(None, label, None)):
            raise InputError(f"{source}: all that the KB names are blank nodes; give them IRIs (`@id` in JSON-LD)")
    likeliest = max(texts, key=lambda iri: (texts[iri] > 0, _sounds_like_a_name(iri), texts[iri]))
    example = likeliest if texts[likeliest] else "IRI"
    raise InputError(
        f"{source}: no entity has a label property that kgaug knows, such as rdfs:label or schema:name;"
        f' write labels = ["{example}"] in a TOML file, and give that as --profile'
    )


def _of_wikibase(
    store: Store, uses: Mapping[str, int], claims: Mapping[str, str], default: Profile, labels: tuple[str, ...]
) -> dict[str, object]:
    labelling = in_use(store, labels)
    names = {direct: {fold(name) for name in labels_of(store, labelling, entity)} for direct, entity in claims.items()}
    known = mapping("vocabularies")["wikibase"]
    types, subclasses = (
        tuple(direct for direct in sorted(claims) if _plays_role(direct, names[direct], known[role]))
        for role in ("types", "subclasses")
    )
    ignored = [iri for iri in sorted(uses) if wikibase.is_bookkeeping(iri) and iri not in claims]
    return {
        "wikibase": True,
        "labels": tuple(sorted(labels, key=lambda iri: iri != default.labels[0] or iri not in uses)),
        "types": types or default.types,
        "subclasses": subclasses or default.subclasses,
        "ignored": (*ignored, *(default.types if types else ())),  # there, rdf:type only says "item" or "statement"
    }


def _plays_role(direct: str, names: set[str], role: Mapping[str, Any]) -> bool:
    has_number = direct.endswith("/" + role["number"])
    if direct.startswith("http://www.wikidata.org/"):
        return has_number
    if not names.isdisjoint(map(fold, role["labels"])):
        return True
    return has_number and (not names or not names.isdisjoint(map(fold, role["with_number"])))


def _entities_named(store: Store, label: str) -> int:
    """Count, up to a sample, the labels that are not those of classes and properties."""
    pattern = f"?s <{label}> ?o FILTER NOT EXISTS {{ ?s a ?kind FILTER (?kind IN ({', '.join(SCHEMA_KINDS)})) }}"
    solutions = store.query(f"SELECT ?nothing {{ {pattern} }} LIMIT {_SAMPLE}")
    assert isinstance(solutions, QuerySolutions)
    return sum(1 for _ in solutions)


def _is_schema(subject: object, schema_terms: set[str]) -> bool:
    return isinstance(subject, NamedNode) and subject.value in schema_terms


def _is_text(term: object) -> bool:
    return isinstance(term, Literal) and (bool(term.language) or term.datatype.value == XSD + "string")


def _sounds_like_a_name(iri: str) -> bool:
    return words.has("naming_property", title_of(iri))
