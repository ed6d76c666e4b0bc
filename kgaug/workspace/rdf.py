"""Facts as RDF, in the vocabulary of `ontology/kgaug.ttl`. Triples are N-Triples lines without their final dot."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, Quad, RdfFormat
from pyoxigraph import parse as parse_rdf
from w3lib.url import safe_url_string

from kgaug.corpus import Node
from kgaug.extract import Datum
from kgaug.fuse import Fact, Source
from kgaug.identity import digest, segment
from kgaug.values import HAN, Number, parse, simplified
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


class TripleGroup(NamedTuple):
    """Triples that enter and leave a graph together."""

    graph: str
    triples: tuple[str, ...]
    shared: bool = True  # other facts may need the same


class TripleWriter:
    """Spells facts for one KB, which has its own properties for labels and types."""

    def __init__(self, label: str, kind: str) -> None:
        self._label, self._type = f"<{label}>", f"<{kind}>"

    def blocks(self, fact: Fact) -> Iterator[TripleGroup]:
        yield from self.plain(fact)
        yield from self.provenance(fact)

    def plain(self, fact: Fact, qualified_too: bool = True) -> Iterator[TripleGroup]:
        """Yield the plain triple if it holds alone, and what describes the terms that kgaug minted."""
        if fact.holds_alone:
            yield TripleGroup(FACTS, (f"<{fact.subject.iri}> <{fact.predicate.iri}> {spell(fact.object)}",))
        if not fact.holds_alone and not qualified_too:
            return
        roles = [role.value for role in fact.roles] if qualified_too else []
        for node in (fact.subject, fact.object, *roles):
            if isinstance(node, Node) and node.new:
                yield from self._entity(node)
        if fact.predicate.new:
            yield from self._property(fact)

    def _entity(self, node: Node) -> Iterator[TripleGroup]:
        yield _stated(node, self._label, _name(node.label))
        for alias in dict.fromkeys((simplified(node.label), *node.aliases)):
            if alias != node.label:
                yield _stated(node, _term("skos:altLabel"), _name(alias))
        if node.concept:
            yield _stated(node, self._type, f"<{node.concept}>")

    def _property(self, fact: Fact) -> Iterator[TripleGroup]:
        """Say what a new property joins. Several `rdfs:domain`s would claim that its subjects are of them all."""
        node = fact.predicate
        yield _stated(node, self._label, _name(node.label))
        if node.concept:
            yield _stated(node, _term("rdfs:subPropertyOf"), f"<{node.concept}>")
        if node.inverse and isinstance(fact.object, Node):
            yield _stated(node, _term("owl:inverseOf"), f"<{node.inverse}>")
        for end, term in (("domainIncludes", fact.subject), ("rangeIncludes", fact.object)):
            if isinstance(term, Datum):
                yield _stated(node, _term(f"schema:{end}"), _term(f"xsd:{term.datatype or 'string'}"))
            elif term.entity_class:
                yield _stated(node, _term(f"schema:{end}"), _term(f"schema:{term.entity_class}"))

    def provenance(self, fact: Fact) -> Iterator[TripleGroup]:
        said = [
            ("rdf:type", _term("rdf:Statement")),
            ("rdf:subject", spell(fact.subject)),
            ("rdf:predicate", spell(fact.predicate)),
            ("rdf:object", spell(fact.object)),
            ("kgaug:confidence", _typed(f"{fact.confidence:g}", "decimal")),
            ("prov:wasGeneratedBy", f"<urn:kgaug:run:{fact.run}>"),
            *((f"qualifier:{segment(name)}", str(Literal(text))) for name, text in fact.qualifiers.items()),
            *(
                (name, _typed(day, "date"))
                for name, day in (("kgaug:start", fact.start), ("kgaug:end", fact.end))
                if day
            ),
            *dict.fromkeys((f"kgaug:{role.name}", spell(role.value)) for role in fact.roles),
            *(
                [("kgaug:wording", str(Literal(fact.wording)))]
                if fact.wording not in ("", fact.predicate.label)
                else []
            ),
            *(("prov:wasDerivedFrom", _cell(source)) for source in fact.sources),
            *_quantity(fact.object),
            *([] if fact.status == "accepted" else [("kgaug:status", str(Literal(fact.status)))]),
        ]
        yield _about(f"<urn:kgaug:fact:{fact.id}>", said, shared=False)
        for source in fact.sources:
            yield _about(
                _cell(source), [("prov:value", str(Literal(source.text))), ("dcterms:isPartOf", _table(source))]
            )
            yield from _table_blocks(source.page, source.file, source.url, source.table, source.position)


def writer_for(state: WorkspaceState) -> TripleWriter:
    return TripleWriter(state.label_property, state.type_property)


def run_block(run: int, started: str) -> TripleGroup:
    return _about(
        f"<urn:kgaug:run:{run}>",
        [("rdf:type", _term("prov:Activity")), ("prov:startedAtTime", _typed(started, "dateTime"))],
    )


def redirect_block(old: str, new: str) -> TripleGroup:
    return _about(f"<{old}>", [("dcterms:isReplacedBy", f"<{new}>")])


def lines(block: TripleGroup, named: bool = True) -> str:
    """Return a block as N-Quads, or without its graph's name as N-Triples."""
    end = f" <{block.graph}> .\n" if named else " .\n"
    return end.join(block.triples) + end


def quads(text: str) -> Iterator[Quad]:
    yield from parse_rdf(text, RdfFormat.N_QUADS)


def spell(term: Node | Datum) -> str:
    if isinstance(term, Node):
        return f"<{term.iri}>"
    return _typed(term.lexical, term.datatype) if term.datatype else str(Literal(term.lexical))


def _stated(node: Node, predicate: str, value: str) -> TripleGroup:
    return TripleGroup(FACTS, (f"<{node.iri}> {predicate} {value}",))


def _name(text: str) -> str:
    return str(Literal(text, language="zh" if HAN.search(text) else None))


def _quantity(term: Node | Datum) -> list[tuple[str, str]]:
    """Give a quantity's amount in its base unit too, so that queries can compare it."""
    value = parse(term.lexical) if isinstance(term, Datum) and not term.datatype else None
    if not isinstance(value, Number) or not value.unit or value.bound not in ("", "~"):
        return []
    return [
        ("kgaug:amount", _typed(f"{value.amount.normalize():f}", "decimal")),
        ("kgaug:unit", str(Literal(value.unit))),
    ]


@lru_cache(maxsize=1024)
def _table_blocks(page: str, file: str, url: str, index: int | None, position: int) -> tuple[TripleGroup, TripleGroup]:
    node = f"<urn:kgaug:page:{_page_id(page)}>"
    table = [("rdf:type", _term("kgaug:Table")), ("dcterms:isPartOf", node)]
    table += [] if index is None else [("kgaug:index", _typed(str(index), "integer"))]
    about = [
        ("rdf:type", _term("kgaug:Page")),
        ("kgaug:file", str(Literal(file))),
        *(("prov:atLocation", each) for each in _url(url)),
    ]
    return _about(f"<urn:kgaug:table:{_page_id(page)}:{position}>", table), _about(node, about)


def _url(url: str) -> list[str]:
    try:
        return [str(NamedNode(safe_url_string(url)))] if url else []
    except ValueError:
        return []


@lru_cache(maxsize=1024)
def _page_id(page: str) -> str:
    return digest(page)[:16]


def _table(source: Source) -> str:
    return f"<urn:kgaug:table:{_page_id(source.page)}:{source.position}>"


@lru_cache(maxsize=16)
def _cell(source: Source) -> str:
    return f"<urn:kgaug:cell:{_page_id(source.page)}:{source.position}:{source.row}:{source.column}>"


def _about(subject: str, said: list[tuple[str, str]], shared: bool = True) -> TripleGroup:
    return TripleGroup(
        PROVENANCE, tuple([f"{subject} {_term(predicate)} {value}" for predicate, value in said]), shared
    )


@lru_cache(maxsize=4096)
def _term(name: str) -> str:
    prefix, _, rest = name.partition(":")
    return f"<{PREFIXES[prefix]}{rest}>"


def _typed(lexical: str, datatype: str) -> str:
    return f'"{lexical}"^^{_term("xsd:" + datatype)}'
