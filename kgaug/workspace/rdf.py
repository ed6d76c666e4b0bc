"""Facts as RDF, in the vocabulary of `ontology/kgaug.ttl`. Triples are N-Triples lines without their final dot."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat
from pyoxigraph import parse as parse_rdf
from w3lib.url import safe_url_string

from kgaug.corpus import Node
from kgaug.extract import Datum
from kgaug.fuse import Fact, Source
from kgaug.identity import digest, segment
from kgaug.values import Number, parse, simplified
from kgaug.words import script_of
from kgaug.workspace.state import WorkspaceState

FACTS = "urn:kgaug:graph:facts"
PROVENANCE = "urn:kgaug:graph:provenance"
PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "prov": "http://www.w3.org/ns/prov#",
    "dcterms": "http://purl.org/dc/terms/",
    "schema": "https://schema.org/",
    "kgaug": "urn:kgaug:vocabulary:",
    "qualifier": "urn:kgaug:qualifier:",
    "graph": "urn:kgaug:graph:",
}


def _term(name: str) -> str:
    prefix, _, rest = name.partition(":")
    return f"<{PREFIXES[prefix]}{rest}>"


_RDF, _KGAUG, _XSD = PREFIXES["rdf"], PREFIXES["kgaug"], PREFIXES["xsd"]
_TYPE, _PART_OF, _VALUE = _term("rdf:type"), _term("dcterms:isPartOf"), _term("prov:value")
_GENERATED_BY, _DERIVED_FROM = _term("prov:wasGeneratedBy"), _term("prov:wasDerivedFrom")
_PAGE_ID_LENGTH = 16  # hexadecimal digits


class TripleGroup(NamedTuple):
    """Triples of one graph."""

    graph: str
    triples: Sequence[str]
    shared: bool = True  # other facts may need the same


class TripleWriter(Struct, frozen=True):
    """Spells facts for one KB, which has its own properties for labels and types."""

    label_property: str
    type_property: str

    def groups(self, fact: Fact) -> list[TripleGroup]:
        """Return all that the two graphs have of a fact."""
        return [
            TripleGroup(FACTS, self.plain(fact)),
            TripleGroup(PROVENANCE, self.statement(fact), shared=False),
            TripleGroup(PROVENANCE, self.sources(fact)),
        ]

    def plain(self, fact: Fact, qualified_too: bool = True) -> list[str]:
        """Return the plain triple if it holds alone, and what describes the terms that kgaug minted."""
        if not fact.holds_alone and not qualified_too:
            return []
        triples = [f"<{fact.subject.iri}> <{fact.predicate.iri}> {spell(fact.object)}"] if fact.holds_alone else []
        terms = [fact.subject, fact.object]
        if qualified_too:
            terms += [role.value for role in fact.roles]
        for term in terms:
            if isinstance(term, Node) and term.new:
                triples += _entity_triples(term, self.label_property, self.type_property)
        if fact.predicate.new:
            triples += self._property_triples(fact)
        return triples

    def statement(self, fact: Fact) -> list[str]:
        """Return the triples of a fact's own node in the graph of provenance, each once."""
        node = f"<urn:kgaug:fact:{fact.id}>"
        triples = [
            f"{node} {_TYPE} <{_RDF}Statement>",
            f"{node} <{_RDF}subject> <{fact.subject.iri}>",
            f"{node} <{_RDF}predicate> <{fact.predicate.iri}>",
            f"{node} <{_RDF}object> {spell(fact.object)}",
            f'{node} <{_KGAUG}confidence> "{fact.confidence:g}"^^<{_XSD}decimal>',
            f"{node} {_GENERATED_BY} <urn:kgaug:run:{fact.run}>",
        ]
        for name, text in fact.qualifiers.items():
            triples.append(f"{node} {_qualifier(name)} {Literal(text)}")
        if fact.start:
            triples.append(f"{node} <{_KGAUG}start> {_typed(fact.start, 'date')}")
        if fact.end:
            triples.append(f"{node} <{_KGAUG}end> {_typed(fact.end, 'date')}")
        for role in fact.roles:
            triples.append(f"{node} <{_KGAUG}{role.name}> {spell(role.value)}")
        if fact.wording not in ("", fact.predicate.label):
            triples.append(f"{node} <{_KGAUG}wording> {Literal(fact.wording)}")
        for source in fact.sources:
            triples.append(f"{node} {_DERIVED_FROM} {_cell(source)}")
        if quantity := _quantity(fact.object):
            amount = _typed(f"{quantity.amount.normalize():f}", "decimal")
            triples += [f"{node} <{_KGAUG}amount> {amount}", f"{node} <{_KGAUG}unit> {Literal(quantity.unit)}"]
        if fact.status != "accepted":
            triples.append(f"{node} <{_KGAUG}status> {Literal(fact.status)}")
        may_repeat = len(fact.roles) > 1 or len(fact.sources) > 1
        return list(dict.fromkeys(triples)) if may_repeat else triples

    def sources(self, fact: Fact) -> list[str]:
        """Return what the graph of provenance says of a fact's cells, and of their tables and pages."""
        triples = []
        for source in fact.sources:
            cell, table = _cell(source), _table(source.page, source.position)
            triples += [f"{cell} {_VALUE} {Literal(source.text)}", f"{cell} {_PART_OF} {table}"]
            triples += _table_triples(source.page, source.file, source.url, source.table, source.position)
        return triples

    def _property_triples(self, fact: Fact) -> list[str]:
        """Say what a new property joins. Several `rdfs:domain`s would claim that its subjects are of them all."""
        predicate, value = fact.predicate, fact.object
        pairs = [(f"<{self.label_property}>", _name(predicate.label))]
        if predicate.concept:
            pairs.append((_term("rdfs:subPropertyOf"), f"<{predicate.concept}>"))
        if predicate.inverse and isinstance(value, Node):
            pairs.append((_term("owl:inverseOf"), f"<{predicate.inverse}>"))
        if fact.subject.entity_class:
            pairs.append((_term("schema:domainIncludes"), _term(f"schema:{fact.subject.entity_class}")))
        if isinstance(value, Datum):
            pairs.append((_term("schema:rangeIncludes"), f"<{_XSD}{value.datatype or 'string'}>"))
        elif value.entity_class:
            pairs.append((_term("schema:rangeIncludes"), _term(f"schema:{value.entity_class}")))
        return _about(f"<{predicate.iri}>", pairs)


def writer_for(state: WorkspaceState) -> TripleWriter:
    return TripleWriter(state.label_property, state.type_property)


def run_triples(run: int, started: str) -> TripleGroup:
    pairs = [(_TYPE, _term("prov:Activity")), (_term("prov:startedAtTime"), _typed(started, "dateTime"))]
    return TripleGroup(PROVENANCE, _about(f"<urn:kgaug:run:{run}>", pairs))


def redirect_triples(old: str, new: str) -> TripleGroup:
    return TripleGroup(PROVENANCE, [f"<{old}> {_term('dcterms:isReplacedBy')} <{new}>"])


def lines(group: TripleGroup, named: bool = True) -> str:
    """Return a group as N-Quads, or without its graph's name as N-Triples."""
    end = f" <{group.graph}> .\n" if named else " .\n"
    return end.join(group.triples) + end if group.triples else ""


def quads(text: str) -> Iterator[Quad]:
    yield from parse_rdf(text, RdfFormat.N_QUADS)


def spell(term: Node | Datum) -> str:
    if isinstance(term, Node):
        return f"<{term.iri}>"
    return _typed(term.lexical, term.datatype) if term.datatype else str(Literal(term.lexical))


@lru_cache(maxsize=2**10)
def _entity_triples(entity: Node, label_property: str, type_property: str) -> tuple[str, ...]:
    pairs = [(f"<{label_property}>", _name(entity.label))]
    for alias in dict.fromkeys((simplified(entity.label), *entity.aliases)):
        if alias != entity.label:
            pairs.append((_term("skos:altLabel"), _name(alias)))
    if entity.concept:
        pairs.append((f"<{type_property}>", f"<{entity.concept}>"))
    return tuple(_about(f"<{entity.iri}>", pairs))


@lru_cache(maxsize=2**10)
def _table_triples(page: str, file: str, url: str, index: int | None, position: int) -> tuple[str, ...]:
    page_node = f"<urn:kgaug:page:{_page_id(page)}>"
    of_table = [(_TYPE, _term("kgaug:Table")), (_PART_OF, page_node)]
    if index is not None:
        of_table.append((_term("kgaug:index"), _typed(str(index), "integer")))
    of_page = [(_TYPE, _term("kgaug:Page")), (_term("kgaug:file"), str(Literal(file)))]
    if location := _location(url):
        of_page.append((_term("prov:atLocation"), location))
    return *_about(_table(page, position), of_table), *_about(page_node, of_page)


@lru_cache(maxsize=2**10)
def _name(text: str) -> str:
    return str(Literal(text, language=script_of(text).tag))


@lru_cache(maxsize=2**10)
def _qualifier(name: str) -> str:
    return _term(f"qualifier:{segment(name)}")


def _quantity(term: Node | Datum) -> Number | None:
    """Return a quantity in its base unit, so that queries can compare it."""
    if isinstance(term, Node) or term.datatype:
        return None
    value = parse(term.lexical)
    if isinstance(value, Number) and value.unit and value.bound in ("", "~"):
        return value
    return None


def _location(url: str) -> str:
    try:
        return str(NamedNode(safe_url_string(url))) if url else ""
    except ValueError:
        return ""


@lru_cache(maxsize=2**10)
def _page_id(page: str) -> str:
    return digest(page)[:_PAGE_ID_LENGTH]


def _table(page: str, position: int) -> str:
    return f"<urn:kgaug:table:{_page_id(page)}:{position}>"


def _cell(source: Source) -> str:
    return f"<urn:kgaug:cell:{_page_id(source.page)}:{source.position}:{source.row}:{source.column}>"


def _about(subject: str, pairs: list[tuple[str, str]]) -> list[str]:
    return [f"{subject} {predicate} {value}" for predicate, value in pairs]


def _typed(lexical: str, datatype: str) -> str:
    return f'"{lexical}"^^<{_XSD}{datatype}>'
