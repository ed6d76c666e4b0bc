"""Virtuoso's ways: it caps answers, keeps graphs of its own, and stores numbers and dates by their value."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property

from msgspec.structs import replace
from pyoxigraph import Literal, NamedNode, Triple

from kgaug.kb.terms import XSD
from kgaug.remote.endpoint import Endpoint, RejectedError, ResultTerm
from kgaug.remote.parts import PAGE, GraphPart, batches, counts_by, iri, line, rows_of
from kgaug.remote.stores import DEFAULT_GRAPH, OUR_GRAPHS, RemoteStore

_SYSTEM_GRAPHS = (
    "http://www.openlinksw.com/schemas/virtrdf#",
    "http://www.w3.org/2002/07/owl#",
    "http://www.w3.org/ns/ldp#",
    "urn:activitystreams-owl:map",
    "urn:core:services:sparql",
)
# Two more are named after the host: the endpoint's description of itself, and the list of WebDAV folders.
_HOST_GRAPHS = """SELECT DISTINCT ?g WHERE {
  { GRAPH ?g { ?g a <http://www.w3.org/ns/sparql-service-description#Service> } FILTER (STRENDS(STR(?g), "/sparql")) }
  UNION { GRAPH ?g { ?s <http://www.openlinksw.com/schemas/DAV#ownerUser> ?o }
    FILTER (STRENDS(STR(?g), "/DAV/")) } }"""

_BLOCK_BITS = 8  # so a block has 256 numbers, and most blocks' triples fit in a page
_BLOCKS = 200  # in one request
_OFFSETS = " ".join(map(str, range(2**_BLOCK_BITS)))
# Left to itself, it may take a new graph for a small one, and go through all of that for each number.
_NUMBERS_FIRST = 'DEFINE sql:select-option "order, loop" '

_PROBED_DOUBLE = "1.2345678901"
_FLOATING = (XSD + "double", XSD + "float")
_DATED = tuple(XSD + name for name in ("gYear", "gYearMonth", "date", "dateTime"))
_SHORT_NEGATIVE_YEAR = re.compile(r"-\d{1,3}(?!\d)")

# What its integers and decimals hold without an error or rounding.
_INTEGER_DIGITS = 18
_DECIMAL_DIGITS = 40
_DECIMAL_PLACES = 15
DOUBLE_DIGITS = 15  # that survive any trip through a double


def store_at(endpoint: Endpoint) -> RemoteStore:
    """Tell Virtuoso from other stores by a built-in function, since a proxy may hide the server's name."""
    try:
        rows = list(endpoint.select(f"SELECT (<bif:bit_shift>(8, -1) AS ?n) ({_PROBED_DOUBLE}e0 AS ?x) WHERE {{}}"))
    except RejectedError:
        rows = []
    if rows and "n" in rows[0] and rows[0]["n"].value == "4":
        return Virtuoso(endpoint, shortens_doubles=float(rows[0]["x"].value) != float(_PROBED_DOUBLE))
    return RemoteStore(endpoint)


class Virtuoso(RemoteStore):
    merges_equal_values = True

    def __init__(self, endpoint: Endpoint, shortens_doubles: bool) -> None:
        super().__init__(endpoint)
        # Older versions give six digits of a double, but all of them through `STR`.
        self._columns = '?s ?p ?o (IF(isNumeric(?o), STR(?o), "") AS ?digits)' if shortens_doubles else "?s ?p ?o"

    def pattern(self, graphs: Sequence[str]) -> str:
        if not graphs or DEFAULT_GRAPH in graphs:  # its default graph is the union of the others
            return self._named_graphs()
        return f"GRAPH ?g {{ ?s ?p ?o }} FILTER (?g IN ({', '.join(map(iri, graphs))}))"

    def plan(self, pattern: str) -> list[GraphPart]:
        """Cut a pattern's triples into parts by the numbers that Virtuoso gives its IRIs and blank nodes.

        It looks up a subject by its number at once, whereas each page of a sorted or filtered query costs a pass over
        all the others. Its labels of blank nodes are those numbers, so they hold across answers.
        """
        total = self.endpoint.count(pattern)
        if total <= PAGE:
            return [GraphPart(pattern, total)] if total else []
        numbered = f"{pattern} BIND (<bif:bit_shift>(<LONG::bif:iri_id_num>(?s), -{_BLOCK_BITS}) AS ?block)"
        parts = []
        for blocks, size in batches(counts_by(self.endpoint, "block", numbered, total), _BLOCKS):
            starts = " ".join(str(int(block) << _BLOCK_BITS) for block in blocks)
            numbers = f"VALUES ?offset {{ {_OFFSETS} }} VALUES ?start {{ {starts} }}"
            subjects = f"{numbers} BIND (<bif:iri_id_from_num>(?start + ?offset) AS ?s)"
            parts.append(GraphPart(f"{subjects} {pattern}", size, prologue=_NUMBERS_FIRST))
        return parts

    def lines(self, part: GraphPart) -> Iterator[str]:
        for row in rows_of(self.endpoint, part, self._columns):
            if row["o"].datatype:
                row["o"] = replace(row["o"], value=_lexical_form(row["o"], row.get("digits")))
            yield line(row)

    def storable(self, triple: Triple) -> Triple:
        return storable(triple)

    def _left_out(self) -> Sequence[str]:
        return (*OUR_GRAPHS, *_SYSTEM_GRAPHS, *self._host_graphs)

    @cached_property
    def _host_graphs(self) -> list[str]:
        return sorted(row["g"].value for row in self.endpoint.select(_HOST_GRAPHS))


def storable(triple: Triple) -> Triple:
    """Give a number that Virtuoso would refuse or round to zero a type that holds it: a decimal, or else a double."""
    value = triple.object
    if not isinstance(value, Literal) or value.datatype.value not in (XSD + "integer", XSD + "decimal"):
        return triple
    whole, _, fraction = value.value.lstrip("+-").partition(".")
    if len(fraction) > _DECIMAL_PLACES or len(whole + fraction) > _DECIMAL_DIGITS:
        value = Literal(f"{Decimal(value.value):.{DOUBLE_DIGITS - 1}e}", datatype=NamedNode(XSD + "double"))
    elif len(whole) > _INTEGER_DIGITS:
        value = Literal(value.value, datatype=NamedNode(XSD + "decimal"))
    return Triple(triple.subject, triple.predicate, value)


def _lexical_form(term: ResultTerm, digits: ResultTerm | None) -> str:
    """Spell a value as XML Schema does, where Virtuoso does not."""
    if term.datatype in _FLOATING and digits and digits.value:
        return digits.value
    if term.datatype in _DATED and (year := _SHORT_NEGATIVE_YEAR.match(term.value)):
        return year[0].zfill(len("-0044")) + term.value[year.end() :]
    if term.datatype.lower().endswith("duration") and re.fullmatch(r"-?\d+(\.\d+)?", term.value):
        sign = "-" if term.value.startswith("-") else ""
        amount = term.value.lstrip("-")
        return f"{sign}PT{amount}S" if "." in amount else f"{sign}P{amount}M"  # seconds, or else months
    return term.value
