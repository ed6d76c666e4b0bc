"""Triples as SPARQL Update operations."""

from collections.abc import Iterable, Iterator
from typing import Literal

Verb = Literal["INSERT", "DELETE"]

_TRIPLES = 200  # Virtuoso's time to compile an operation grows with the square of its triples
_CHARACTERS = 20_000  # as a form, Chinese takes nine bytes a character, and Jetty takes 200,000 bytes by default


def operations(verb: Verb, graph: str, triples: Iterable[str]) -> Iterator[str]:
    """Yield operations of a size that stores accept. Triples are N-Triples lines without their final dot."""
    batch: list[str] = []
    length = 0
    for triple in triples:
        if batch and (len(batch) == _TRIPLES or length + len(triple) > _CHARACTERS):
            yield _operation(verb, graph, batch)
            batch, length = [], 0
        batch.append(triple)
        length += len(triple)
    if batch:
        yield _operation(verb, graph, batch)


def _operation(verb: Verb, graph: str, triples: list[str]) -> str:
    body = "".join(f"{triple} .\n" for triple in triples)
    return f"{verb} DATA {{ GRAPH <{graph}> {{\n{body}}} }}"
