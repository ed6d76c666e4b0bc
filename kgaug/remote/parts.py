"""Triples fetched in parts. Each part's size is known beforehand, so a capped answer is completed or is an error."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pyoxigraph import Literal

from kgaug.errors import RemoteError
from kgaug.identity import digest
from kgaug.remote.endpoint import Endpoint, ResultTerm, Solution

PAGE = 10_000  # rows; the cap that Virtuoso is commonly set to
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')


class GraphPart(NamedTuple):
    pattern: str  # SPARQL that binds ?s, ?p and ?o
    size: int  # how many solutions it has
    indivisible: bool = False  # it has blank nodes whose labels hold for one answer only
    prologue: str = ""  # what each query for it begins with


class ChangedError(RemoteError):
    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(f"{endpoint.name}: its triples changed while they were being read; run again")


def rows_of(endpoint: Endpoint, part: GraphPart, columns: str = "?s ?p ?o") -> Iterator[Solution]:
    """Yield a part's rows: from one answer if the endpoint gives that many, and otherwise page by page."""
    rows = endpoint.select(f"{part.prologue}SELECT {columns} WHERE {{ {part.pattern} }}")
    if len(rows) == part.size:
        yield from rows
    elif len(rows) > part.size or endpoint.count(part.pattern, part.prologue) != part.size:
        raise ChangedError(endpoint)
    elif part.indivisible:
        raise RemoteError(
            f"{endpoint.name}: it gives {len(rows):,} rows at most, and {part.size:,} triples have blank nodes, "
            "which cannot be joined across answers; raise its limit, or give the KB as a dump"
        )
    else:
        yield from _paged(endpoint, part, columns)


def _paged(endpoint: Endpoint, part: GraphPart, columns: str) -> Iterator[Solution]:
    """Yield each distinct row once. The offset follows the rows that came, whatever the endpoint's cap."""
    distinct = f"SELECT DISTINCT ?s ?p ?o WHERE {{ {part.pattern} }}"
    expected = endpoint.count(f"{{ {distinct} }}", part.prologue)
    seen: set[int] = set()
    while (offset := len(seen)) < expected:
        rows = list(endpoint.select(part.prologue + page(columns, f"{distinct} ORDER BY ?s ?p ?o", offset)))
        seen.update(hash(frozenset(row.items())) for row in rows)
        if not rows or len(seen) != offset + len(rows) or len(seen) > expected:
            raise RemoteError(f"{endpoint.name}: it gave {len(seen):,} distinct triples of {expected:,}")
        yield from rows


def counts_by(endpoint: Endpoint, variable: str, pattern: str, total: int) -> list[tuple[str, int]]:
    """Return how many of a pattern's `total` solutions have each value of a variable."""
    grouped = f"SELECT ?{variable} (COUNT(*) AS ?n) WHERE {{ {pattern} }} GROUP BY ?{variable} ORDER BY ?{variable}"
    counts: list[tuple[str, int]] = []
    while sum(count for _, count in counts) < total:
        rows = endpoint.select(page(f"?{variable} ?n", grouped, len(counts)))
        if not rows:
            break
        counts += [(row[variable].value, int(row["n"].value)) for row in rows]
    if sum(dict(counts).values()) != total:
        raise ChangedError(endpoint)
    return counts


def batches(counts: list[tuple[str, int]], most_values: int) -> Iterator[tuple[list[str], int]]:
    """Join values that have few triples, up to a page of them. Yield each batch with the number of its triples."""
    values: list[str] = []
    size = 0
    for value, count in counts:
        if values and (len(values) == most_values or size + count > PAGE):
            yield values, size
            values, size = [], 0
        values.append(value)
        size += count
    if values:
        yield values, size


def page(columns: str, ordered: str, offset: int) -> str:
    """Page outside the sorted query, since Virtuoso refuses to sort with an offset past its cap."""
    return f"SELECT {columns} WHERE {{ {{ {ordered} }} }} OFFSET {offset} LIMIT {PAGE}"


def line(row: Solution) -> str:
    """Return a row as a line of N-Triples. A term that is not valid stays so, and is set aside when it is loaded."""
    return f"{_spelled(row['s'])} {_spelled(row['p'])} {_spelled(row['o'])} .\n"


def _spelled(term: ResultTerm) -> str:
    if term.type == "uri":
        return iri(term.value)
    if term.type == "bnode":
        return f"_:b{digest(term.value)}"
    text = str(Literal(term.value))
    if term.language:
        return f"{text}@{''.join(term.language.split())}"
    return f"{text}^^{iri(term.datatype)}" if term.datatype else text


def iri(text: str) -> str:
    return "<" + _NOT_IN_IRI.sub(lambda character: f"\\u{ord(character[0]):04X}", text) + ">"
