"""One of our graphs compared with its copy at an endpoint. Stores respell literals, so values are compared."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice

from pyoxigraph import Literal, NamedNode, RdfFormat, Store, Triple, parse

from kgaug.kb.terms import XSD
from kgaug.remote.parts import PAGE
from kgaug.remote.stores import RemoteStore
from kgaug.remote.virtuoso import DOUBLE_DIGITS
from kgaug.workspace.rdf import FACTS, PREFIXES

_INTEGERS = ("integer", "long", "int")
_DATES = ("gYear", "gYearMonth", "date", "dateTime")
_NO_TIME_SHIFT = re.compile(r"(\.0+)?(Z|[+-]00:00)?$")
_STATEMENT = NamedNode(PREFIXES["rdf"] + "Statement")


class GraphComparison:
    """What a graph's copy lacks, and what it has too much. It holds a hash for each triple, not the triple."""

    def __init__(self, remote: RemoteStore, ours: Store, graph: str) -> None:
        self.graph = graph
        self._remote, self._ours = remote, ours
        self._missing = {self._key(triple) for triple in self._triples(ours)}
        self._surplus: set[int] = set()
        self.facts_held = self.facts_surplus = 0
        self.example = ""  # of a surplus triple
        self._read_copy()

    @property
    def is_equal(self) -> bool:
        return not self._missing and not self._surplus

    @property
    def missing_count(self) -> int:
        return len(self._missing)

    @property
    def surplus_count(self) -> int:
        return len(self._surplus)

    def missing(self) -> Iterator[Triple]:
        if self._missing:
            yield from (triple for triple in self._triples(self._ours) if self._key(triple) in self._missing)

    def surplus(self, pushed: list[Store]) -> Iterator[Triple]:
        """Yield the surplus triples that earlier pushes sent, spelled as they were sent."""
        unexplained = set(self._surplus)
        for store in pushed:
            if not unexplained:
                return
            for triple in self._triples(store):
                if (key := self._key(triple)) in unexplained:
                    unexplained.remove(key)
                    yield triple

    def _read_copy(self) -> None:
        held: set[int] = set()
        values: set[int] = set()
        for triple in self._copy():
            key = self._key(triple)
            is_fact = self.graph == FACTS or triple.object == _STATEMENT
            if is_fact:
                self.facts_held += 1
            if key in self._missing:
                held.add(key)
                if self._remote.merges_equal_values and (value := _value_key(triple)):
                    values.add(value)
            else:
                self._surplus.add(key)
                if is_fact:
                    self.facts_surplus += 1
                self.example = self.example or str(triple)
        self._missing -= held
        if values:
            self._missing -= {self._key(triple) for triple in self.missing() if _value_key(triple) in values}

    def _copy(self) -> Iterator[Triple]:
        for part in self._remote.plan(self._remote.pattern([self.graph])):
            lines = self._remote.lines(part)
            while text := "".join(islice(lines, PAGE)):
                yield from (quad.triple for quad in parse(text, RdfFormat.N_TRIPLES, lenient=True))

    def _triples(self, store: Store) -> Iterator[Triple]:
        for quad in store.quads_for_pattern(None, None, None, NamedNode(self.graph)):
            yield self._remote.storable(quad.triple)

    def _key(self, triple: Triple) -> int:
        """Return a hash that is the same however the store spells the triple's object."""
        value = triple.object
        if not isinstance(value, Literal):
            return hash((triple.subject, triple.predicate, value))
        kind = value.datatype.value.removeprefix(XSD)
        if kind in _INTEGERS:
            kind = "decimal" if self._remote.merges_equal_values else "integer"
        return hash((triple.subject, triple.predicate, value.language or kind, _canonical(value.value, kind)))


def _canonical(text: str, kind: str) -> str:
    with suppress(ArithmeticError, ValueError):  # a literal that is not of its type is compared as text
        if kind in ("integer", "decimal"):
            return str(Decimal(text).as_integer_ratio())
        if kind == "double":
            return f"{float(text):.{DOUBLE_DIGITS}g}"
        if kind == "float":
            return struct.pack("f", float(text)).hex()
    return _NO_TIME_SHIFT.sub("", text) if kind in _DATES else text


def _value_key(triple: Triple) -> int | None:
    """Return a hash that equal numbers of any type share, as do dates that begin on one day."""
    value = triple.object
    if not isinstance(value, Literal):
        return None
    kind = value.datatype.value.removeprefix(XSD)
    if kind in _DATES:
        start = re.sub(r"(-01){1,2}$", "", _NO_TIME_SHIFT.sub("", value.value).removesuffix("T00:00:00"))
        return hash((triple.subject, triple.predicate, "date", start))
    if kind in (*_INTEGERS, "decimal", "double", "float"):
        with suppress(ValueError):
            return hash((triple.subject, triple.predicate, "number", repr(float(value.value))))
    return None
