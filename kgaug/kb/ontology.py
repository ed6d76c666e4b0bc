"""What a KB declares of its properties, in RDFS, OWL, schema.org or Wikibase."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from pyoxigraph import NamedNode, QuerySolutions, Store

from kgaug import words
from kgaug.kb import wikibase
from kgaug.kb.census import Census
from kgaug.kb.terms import XSD, title_of
from kgaug.values import read_header
from kgaug.values.units import ONE, Unit, read_unit, unit_of

ANY_LITERAL = "literal"
ADDRESS = "address"  # a URL, written as an IRI

_PREFIXES = """
PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX s: <https://schema.org/> PREFIX s0: <http://schema.org/>
"""
_MEMBERS = "(owl:unionOf/rdf:rest*/rdf:first|owl:onDatatype)*"
_OWL = "http://www.w3.org/2002/07/owl#"
_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_SCHEMA_ORG = re.compile(r"^https?://schema\.org/")
_DATES = ("date", "gYearMonth", "gYear")
_NUMBERS = ("integer", "decimal")
_DATATYPES = {
    _RDFS + "Literal": (ANY_LITERAL,),
    _RDFS + "Resource": (ANY_LITERAL,),
    _RDF + "langString": ("string",),
    _RDF + "PlainLiteral": ("string",),
    _OWL + "real": _NUMBERS,
    _OWL + "rational": _NUMBERS,
    "schema:Boolean": ("boolean",),
    "schema:Integer": ("integer",),
    "schema:Number": _NUMBERS,
    "schema:Float": _NUMBERS,
    "schema:Date": _DATES,
    "schema:DateTime": ("dateTime",),
    # schema.org takes text in place of a structured value, and a quantity is a text such as "7 kg".
    **dict.fromkeys(
        (
            f"schema:{name}"
            for name in re.findall(
                r"\w+",
                "Text URL Time Quantity Distance Duration Energy Mass StructuredValue QuantitativeValue MonetaryAmount"
                " PropertyValue PriceSpecification PostalAddress ContactPoint GeoCoordinates GeoShape",
            )
        ),
        (ANY_LITERAL,),
    ),
}
_WIKIBASE_DATATYPES = {
    "Quantity": ("decimal",),
    "Time": ("dateTime", "gYearMonth", "gYear"),  # a year alone, as a dateTime, would say 1 January
    "String": ("string",),
    "ExternalId": ("string",),
    "Monolingualtext": ("string",),
    "Url": (ADDRESS,),
}
_LAST_WORD = re.compile(r"(?:(?<=[a-z])[A-Z]+[a-z]*|(?<= )[A-Za-z]+)[23]?$")
_UNIT_PHRASE = re.compile(r"\bin ([^.,;()]{1,30})|[(（]([^()（）]{1,30})[)）]")


class PropertyRange(Struct, frozen=True):
    """The values that a property takes. Any one of the choices will do."""

    takes_entities: bool = False
    concepts: tuple[str, ...] = ()  # of those entities; none for any
    datatypes: tuple[str, ...] = ()  # names in XML Schema, `ANY_LITERAL` or `ADDRESS`


class Ontology:
    def __init__(self, store: Store, census: Census) -> None:
        self._store, self._census = store, census
        self.range = lru_cache(maxsize=2**14)(self._range)
        self.unit = lru_cache(maxsize=2**12)(self._unit)
        self.is_functional = lru_cache(maxsize=2**14)(self._is_functional)
        self.single_for = lru_cache(maxsize=2**14)(self._single_for)
        self.implying = lru_cache(maxsize=2**14)(self._implying)
        self.inverses = lru_cache(maxsize=2**14)(self._inverses)

    def close(self) -> None:
        del self._store

    def declared_for(self, concept: str) -> list[str]:
        """Return the properties whose domain is a concept, or includes it."""
        direct = f"?x rdfs:domain|s:domainIncludes|s0:domainIncludes <{concept}>"
        in_union = f"<{concept}> ^rdf:first/(^rdf:rest)*/^owl:unionOf/^rdfs:domain ?x"
        return self._iris(f"{{ {direct} }} UNION {{ {in_union} }}")

    def _range(self, iri: str) -> PropertyRange | None:
        """Return a property's own range, or else one that it inherits."""
        if self._census.profile.wikibase and (entity := wikibase.entity_of(self._store, iri)):
            return self._wikibase_range(iri, entity)
        if not self._is_described(iri):
            return None
        for path in (
            "(rdfs:range|s:rangeIncludes|s0:rangeIncludes)",
            "rdfs:subPropertyOf+/(rdfs:range|s:rangeIncludes|s0:rangeIncludes)",
            "(owl:inverseOf|^owl:inverseOf)/rdfs:domain",
        ):
            if choices := self._iris(f"<{iri}> {path}/{_MEMBERS} ?x"):
                return self._range_of(iri, choices)
        kinds = self._kinds(iri)
        if _OWL + "ObjectProperty" in kinds:
            return PropertyRange(takes_entities=True, datatypes=(ADDRESS,))
        return PropertyRange(datatypes=(ANY_LITERAL,)) if _OWL + "DatatypeProperty" in kinds else None

    def _range_of(self, iri: str, choices: Iterable[str]) -> PropertyRange:
        concepts: list[str] = []
        datatypes: list[str] = []
        for choice in choices:
            if known := _DATATYPES.get(_SCHEMA_ORG.sub("schema:", choice)):
                datatypes += known
            elif choice.startswith(XSD):
                datatypes.append(choice.removeprefix(XSD))
            elif _RDFS + "Datatype" in self._kinds(choice) or _OWL + "DatatypeProperty" in self._kinds(iri):
                datatypes.append(title_of(choice))  # the KB's own, which kgaug cannot write
            else:
                concepts.append(choice)
        takes_any = any(title_of(choice) in ("Thing", "Resource", "Document") for choice in choices)
        if takes_any:
            return PropertyRange(True, (), (*datatypes, ADDRESS))
        return PropertyRange(bool(concepts), tuple(concepts), tuple(datatypes))

    def _wikibase_range(self, iri: str, entity: str) -> PropertyRange | None:
        """A Wikibase property has one data type, so its use shows that where the KB leaves it out."""
        kind = wikibase.property_type(self._store, entity)
        if not kind:
            values = (quad.object for quad in self._store.quads_for_pattern(None, NamedNode(iri), None))
            value = next((term for term in values if "/.well-known/genid/" not in str(term)), None)  # unknown value
            datatype = value.datatype.value.removeprefix(XSD) if hasattr(value, "datatype") else ""  # type: ignore[union-attr]
            if isinstance(value, NamedNode):
                return PropertyRange(takes_entities=True, datatypes=(ADDRESS,))
            if datatype in ("integer", "date"):
                return PropertyRange(datatypes=_NUMBERS if datatype == "integer" else _DATES)
            kind = {"decimal": "Quantity", "dateTime": "Time", "string": "String"}.get(datatype, "")
        if kind == "WikibaseItem":
            return PropertyRange(takes_entities=True)
        return PropertyRange(datatypes=_WIKIBASE_DATATYPES.get(kind, (kind,))) if kind else None

    def _unit(self, iri: str) -> Unit | None:
        """Return the unit of a property's bare numbers, as its label, its description or its IRI states it."""
        profile, described = self._census.profile, iri
        if profile.wikibase:
            described = wikibase.entity_of(self._store, iri) or iri
        texts = self._values(f"<{described}> {'|'.join(f'<{label}>' for label in profile.labels)} ?x")
        spellings = [read_header(text).unit for text in texts]
        for predicate in profile.abstracts:
            for text in self._values(f"<{described}> <{predicate}> ?x"):
                for phrase in (*words.pattern("unit_statement").finditer(text), *_UNIT_PHRASE.finditer(text)):
                    spellings += [group.strip(" .。") for group in phrase.groups() if group]
        # In weightKg, but not in builtIn, nor where one letter may be anything, as in sideA.
        last = _LAST_WORD.search(title_of(iri))
        if last and last[0].lower() != "in" and (len(last[0]) > 1 or last[0].lower() == "m"):
            spellings += [last[0], last[0].lower()]
        units = (unit_of(read_unit(spelling)) for spelling in spellings if read_unit(spelling))
        return next((unit for unit in units if unit and unit != ONE), None)

    def _is_functional(self, iri: str) -> bool:
        """Tell whether a property is declared to have one value at most."""
        if self._census.profile.wikibase and (entity := wikibase.entity_of(self._store, iri)):
            return wikibase.has_single_value(self._store, entity)
        if not self._is_described(iri):
            return False
        own = self._iris(f"<{iri}> rdfs:subPropertyOf*/rdf:type ?x")
        of_inverse = self._iris(f"<{iri}> (owl:inverseOf|^owl:inverseOf)/rdf:type ?x")
        return _OWL + "FunctionalProperty" in own or _OWL + "InverseFunctionalProperty" in of_inverse

    def _single_for(self, iri: str) -> frozenset[str]:
        """Return the concepts whose instances have one value at most, by a restriction."""
        if not any(self._store.quads_for_pattern(None, NamedNode(_OWL + "onProperty"), NamedNode(iri))):
            return frozenset()
        restriction = f"?r owl:onProperty <{iri}> ; owl:maxCardinality|owl:cardinality ?most FILTER (?most = 1)"
        return frozenset(self._iris(f"{restriction} ?x rdfs:subClassOf ?r"))

    def _implying(self, iri: str) -> tuple[str, ...]:
        """Return the other properties whose facts hold for this one too: those below it, and its equivalents."""
        if not self._is_described(iri):
            return ()
        below = self._iris(f"<{iri}> (^rdfs:subPropertyOf|owl:equivalentProperty|^owl:equivalentProperty)+ ?x")
        return tuple(other for other in below if other != iri and other in self._census.properties)

    def _inverses(self, iri: str) -> tuple[str, ...]:
        """Return the properties that say the same from the other end. A symmetric one does so itself."""
        if not self._is_described(iri):
            return ()
        inverse = "owl:inverseOf|s:inverseOf|s0:inverseOf"
        inverses = self._iris(f"<{iri}> ({inverse})|^({inverse}) ?x")
        return (*inverses, iri) if _OWL + "SymmetricProperty" in self._kinds(iri) else tuple(inverses)

    def _is_described(self, iri: str) -> bool:
        """Most properties of an open KB have only a label, and need no query."""
        node, labels = NamedNode(iri), self._census.profile.labels
        if any(quad.predicate.value not in labels for quad in self._store.quads_for_pattern(node, None, None)):
            return True
        return any(self._store.quads_for_pattern(None, None, node))

    def _kinds(self, iri: str) -> set[str]:
        kinds = self._store.quads_for_pattern(NamedNode(iri), NamedNode(_RDF + "type"), None)
        return {quad.object.value for quad in kinds if isinstance(quad.object, NamedNode)}

    def _iris(self, pattern: str) -> list[str]:
        return self._values(f"{pattern} FILTER (isIRI(?x))")

    def _values(self, pattern: str) -> list[str]:
        solutions = self._store.query(f"{_PREFIXES} SELECT DISTINCT ?x {{ {pattern} }}")
        assert isinstance(solutions, QuerySolutions)
        return sorted(row[0].value for row in solutions)
