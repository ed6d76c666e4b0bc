"""Facts written out: as records, as RDF, or in CN-DBpedia's own layout."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any, Literal

import msgspec
import pyoxigraph as ox

from kgaug.corpus import Node
from kgaug.corpus.entities import known_entity
from kgaug.fuse import Fact
from kgaug.kb import KnowledgeBase
from kgaug.kb.literals import as_written
from kgaug.workspace import rdf
from kgaug.workspace.latest import flattened
from kgaug.workspace.ledger import first_times
from kgaug.workspace.removals import in_store

_COLUMNS = (
    "id",
    "status",
    "confidence",
    "asserted",
    "subject_label",
    "predicate_label",
    "object_label",
    "qualifiers",
    "subject",
    "predicate",
    "object",
)
_SOURCE_FIELDS = ("file", "url", "table", "row", "column", "text")
_LAST_COLUMNS = ("wording", "start", "end")  # after the source, where they move no column that programs count on
_PARSED_TOGETHER = 1_000  # groups of triples
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")


def record(fact: Fact) -> dict[str, Any]:
    """Return a fact as one line of `export --format jsonl`."""
    tail = fact.object
    return {
        "id": fact.id,
        "status": fact.status,
        "confidence": fact.confidence,
        "asserted": fact.asserted,
        "subject": fact.subject.iri,
        "subject_label": fact.subject.label,
        "predicate": fact.predicate.iri,
        "predicate_label": fact.predicate.label,
        "object": tail.iri if isinstance(tail, Node) else tail.lexical,
        "object_type": "entity" if isinstance(tail, Node) else tail.datatype or "string",
        "object_label": fact.object_label,
        "wording": fact.wording or fact.predicate.label,
        "qualifiers": fact.qualifiers,
        "start": fact.start or None,
        "end": fact.end or None,
        "subject_class": fact.subject.entity_class or None,
        "object_class": (tail.entity_class or None) if isinstance(tail, Node) else None,
        "sources": [{name: getattr(source, name) for name in _SOURCE_FIELDS} for source in fact.sources],
        "run": fact.run,
        "why": str(fact.why),
    }


def write_jsonl(facts: Iterable[Fact], out: IO[bytes]) -> None:
    out.writelines(msgspec.json.encode(record(fact)) + b"\n" for fact in facts)


def write_csv(facts: Iterable[Fact], out: IO[bytes]) -> None:
    def row(fact: Fact) -> list[object]:
        fields = record(fact) | {"qualifiers": "; ".join(f"{name}: {text}" for name, text in fact.qualifiers.items())}
        fields |= {name: getattr(fact.sources[0], name) for name in _SOURCE_FIELDS}
        return [fields[name] for name in columns]

    columns = (*_COLUMNS, *_SOURCE_FIELDS, *_LAST_COLUMNS)
    write_rows(chain([columns], map(row, facts)), out)


def write_rows(rows: Iterable[Iterable[object]], out: IO[bytes], separator: str = ",") -> None:
    """Write CSV in which no text is a formula to a spreadsheet, or a code to a terminal."""
    text = io.TextIOWrapper(out, "utf-8", newline="")
    try:
        csv.writer(text, delimiter=separator).writerows(map(_inert, row) for row in rows)
    finally:
        text.detach()


def write_rdf(
    groups: Iterable[rdf.TripleGroup], base: Iterable[ox.Quad], form: Literal["nt", "nq", "ttl"], out: IO[bytes]
) -> None:
    """Write each triple once, after the `base` KB."""
    with first_times() as is_new:
        text = (rdf.lines(_unwritten(group, is_new), named=form == "nq") for group in groups)
        if form == "ttl":
            ox.serialize(chain(base, _parsed(text)), out, ox.RdfFormat.TURTLE, prefixes=rdf.PREFIXES)
        else:
            ox.serialize(base, out, ox.RdfFormat.N_QUADS)
            out.writelines(map(str.encode, text))


def _unwritten(group: rdf.TripleGroup, is_new: Callable[[str], bool]) -> rdf.TripleGroup:
    return group._replace(triples=list(filter(is_new, group.triples))) if group.shared else group


def write_dump(
    facts: Iterable[Fact], kb: KnowledgeBase | None, out: IO[bytes], overruled: Collection[str] = ()
) -> None:
    """Write `entity<TAB>attribute<TAB>value`, after the lines of a KB. The layout has no place for qualifiers."""
    base = (_dump_line(*row) for row in _dump_rows(kb, overruled)) if kb else ()
    lines = (_fact_line(fact) for fact in facts if fact.holds_alone)
    with first_times() as is_new:
        for line in filter(is_new, chain(base, lines)):
            out.write(line.encode() + b"\n")


def dump_lines(facts: Iterable[Fact]) -> Iterator[str]:
    """Yield each line that some export of the facts may hold."""
    return (_fact_line(fact) for fact in map(flattened, facts) if fact.holds_alone)


def _fact_line(fact: Fact) -> str:
    return _dump_line(fact.subject, fact.predicate.label, _dumped(fact))


def _dump_line(subject: Node, attribute: str, value: Node | str) -> str:
    tail = f"<a>{_title(value)}</a>" if isinstance(value, Node) else re.sub(r"<(/?a\b)", r"＜\1", value)
    return "\t".join(" ".join(field.split()) for field in (_title(subject), attribute, tail))


def write_removals(overruled: Collection[str], kb: KnowledgeBase, out: IO[bytes]) -> None:
    """Write the overruled triples that the KB still has, spelled as its files spell them."""
    removed = ox.Store()
    removed.extend(in_store(overruled, kb.store))
    is_respelled = any("^^" in triple for triple in overruled)  # the store keeps only the value of a typed literal
    subjects = {quad.subject for quad in removed}
    quads: Iterable[ox.Quad] = removed
    if is_respelled:
        quads = (quad for quad in kb_triples(kb) if quad.subject in subjects and quad in removed)
    out.writelines(sorted(f"{quad.triple} .\n".encode() for quad in quads))


def kb_triples(kb: KnowledgeBase, overruled: Collection[str] = ()) -> Iterator[ox.Quad]:
    """Yield each triple of a KB once, spelled as its files spell it, but for those that review has overruled."""
    removed = ox.Store()
    removed.extend(in_store(overruled, kb.store))
    subjects = {quad.subject for quad in removed}
    with first_times() as is_new:
        for quad in as_written(kb.folder, kb.store, is_new):
            if not (subjects and quad.subject in subjects and quad in removed):
                yield quad


def _dump_rows(kb: KnowledgeBase, overruled: Collection[str]) -> Iterator[tuple[Node, str, Node | str]]:
    profile = kb.profile
    for subject, predicate, value, _ in kb_triples(kb, overruled):
        iri = predicate.value
        if not isinstance(subject, ox.NamedNode) or not isinstance(value, ox.NamedNode | ox.Literal):
            continue
        if iri in profile.types:
            yield known_entity(subject.value, kb), "BaiduTAG", kb.label(value.value)
        elif iri in profile.abstracts or iri not in profile.structural:
            tail = known_entity(value.value, kb) if isinstance(value, ox.NamedNode) else value.value
            yield (
                known_entity(subject.value, kb),
                "BaiduCARD" if iri in profile.abstracts else kb.properties.label(iri),
                tail,
            )


def _dumped(fact: Fact) -> Node | str:
    """Return a fact's object as dumps hold it: a date as the page wrote it, a figure with its unit."""
    if isinstance(fact.object, Node):
        return fact.object
    return fact.object_label if fact.object.datatype.startswith(("g", "date")) else fact.object.lexical


def _title(node: Node) -> str:
    return f"{node.label}（{node.sense}）" if node.sense else node.label


def _parsed(text: Iterator[str]) -> Iterator[ox.Quad]:
    while batch := list(islice(text, _PARSED_TOGETHER)):
        yield from ox.parse("".join(batch), ox.RdfFormat.N_TRIPLES)


def _inert(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = _CONTROLS.sub("\ufffd", value)
    is_formula = re.match(r"\s*[=+\-@]|[\t\r]", text) and not re.fullmatch(r"[-+][\d.]+", text)
    return f"'{text}" if is_formula else text
