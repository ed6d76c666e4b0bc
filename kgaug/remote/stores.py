"""The triples of chosen graphs at an endpoint, by standard SPARQL alone. `virtuoso.py` adapts this to one store."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from pyoxigraph import Triple

from kgaug.remote.endpoint import Endpoint, RejectedError
from kgaug.remote.parts import GraphPart, batches, counts_by, iri, line, rows_of
from kgaug.workspace.rdf import FACTS, PROVENANCE

DEFAULT_GRAPH = "default"  # its name in a choice of graphs
OUR_GRAPHS = (FACTS, PROVENANCE)
_PROPERTIES_A_REQUEST = 200
_HAS_BLANK = "isBlank(?s) || isBlank(?o)"


class RemoteStore:
    merges_equal_values = False  # whether it keeps one triple for 1 and 1.0, or for a year and its first day

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint

    def pattern(self, graphs: Sequence[str]) -> str:
        """Return SPARQL that matches the triples of some graphs or, if none is chosen, of all that are the user's."""
        if not graphs:
            return self._everything()
        named = [f"GRAPH {iri(graph)} {{ ?s ?p ?o }}" for graph in graphs if graph != DEFAULT_GRAPH]
        default = [self._default_graph()] if DEFAULT_GRAPH in graphs else []
        return " UNION ".join(f"{{ {pattern} }}" for pattern in default + named)

    def plan(self, pattern: str) -> list[GraphPart]:
        """Cut a pattern's triples into parts by property, which any store finds by an index.

        Triples with blank nodes are one part, since the standard keeps a node's label only within one answer.
        """
        total = self.endpoint.count(pattern)
        if not total:
            return []
        with_blanks = f"{pattern} FILTER ({_HAS_BLANK})"
        blanks = self.endpoint.count(with_blanks)
        ground = f"{pattern} FILTER (!({_HAS_BLANK}))" if blanks else pattern
        parts = [GraphPart(with_blanks, blanks, indivisible=True)] if blanks else []
        for properties, size in batches(counts_by(self.endpoint, "p", ground, total - blanks), _PROPERTIES_A_REQUEST):
            parts.append(GraphPart(f"VALUES ?p {{ {' '.join(map(iri, properties))} }} {ground}", size))
        return parts

    def lines(self, part: GraphPart) -> Iterator[str]:
        """Yield a part as N-Triples."""
        return map(line, rows_of(self.endpoint, part))

    def storable(self, triple: Triple) -> Triple:
        """Return a triple of ours in a form that this store can hold."""
        return triple

    def graph_names(self, limit: int) -> list[str]:
        """Return some of the named graphs that are the user's."""
        if not self._has_named_graphs:
            return []
        rows = self.endpoint.select(f"SELECT DISTINCT ?g WHERE {{ {self._named_graphs()} }} LIMIT {limit}")
        return sorted(row["g"].value for row in rows)

    def _left_out(self) -> Sequence[str]:
        return OUR_GRAPHS

    def _everything(self) -> str:
        """Some stores take the union of all graphs as the default one, so named triples are left out of that."""
        if not self._has_named_graphs:
            return "?s ?p ?o"
        unnamed = "?s ?p ?o FILTER NOT EXISTS { GRAPH ?any { ?s ?p ?o } }"
        return f"{{ {unnamed} }} UNION {{ {self._named_graphs()} }}"

    def _default_graph(self) -> str:
        if not self._has_named_graphs:
            return "?s ?p ?o"
        filters = [f"FILTER NOT EXISTS {{ GRAPH {iri(graph)} {{ ?s ?p ?o }} }}" for graph in OUR_GRAPHS]
        return " ".join(["?s ?p ?o", *filters])

    def _named_graphs(self) -> str:
        return f"GRAPH ?g {{ ?s ?p ?o }} FILTER (?g NOT IN ({', '.join(map(iri, self._left_out()))}))"

    @cached_property
    def _has_named_graphs(self) -> bool:
        try:
            return bool(self.endpoint.select("SELECT ?g WHERE { GRAPH ?g { ?s ?p ?o } } LIMIT 1"))
        except RejectedError:  # a store of triples, such as Blazegraph in its default mode, refuses `GRAPH`
            return False
