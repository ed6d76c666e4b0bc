"""Data extension: the values that entities have in the KB and in the accepted facts."""

import math
from contextlib import suppress
from typing import Annotated, Any, Literal

import msgspec
import pyoxigraph

from kgaug import limits
from kgaug.kb.terms import XSD
from kgaug.messages import phrase
from kgaug.views.translation import Translator
from kgaug.workspace.graph import Graph, GraphValue

_ORIGINS = {
    "all": phrase("The KB and the accepted facts"),
    "kb": phrase("The KB alone"),
    "added": phrase("The accepted facts alone"),
}
_LARGEST_INTEGER = 2**53  # that JavaScript holds exactly

_Count = Annotated[int, msgspec.Meta(ge=0)]
_TypedCount = Annotated[str, msgspec.Meta(pattern="^[0-9]{0,9}$")]  # as a form sends it


class _Settings(msgspec.Struct, frozen=True):
    limit: _Count | _TypedCount = 0
    origin: Literal["all", "kb", "added"] = "all"


class _Property(msgspec.Struct):
    id: str
    settings: _Settings | None = None


class ExtensionQuery(msgspec.Struct):
    ids: list[str]
    properties: list[_Property]


def settings(translator: Translator) -> list[dict[str, Any]]:
    """Describe what a user may choose for each property."""
    return [
        {
            "name": "limit",
            "type": "number",
            "default": 0,
            "label": translator.text(phrase("Limit")),
            "help_text": translator.text(phrase("The most values for a row, or 0 for all")),
        },
        {
            "name": "origin",
            "type": "select",
            "default": "all",
            "label": translator.text(phrase("Origin")),
            "help_text": translator.text(phrase("Where the values come from")),
            "choices": [{"value": value, "name": translator.text(name)} for value, name in _ORIGINS.items()],
        },
    ]


def extend(query: ExtensionQuery, graph: Graph) -> dict[str, Any]:
    limits.require(len(query.ids) * len(query.properties), limits.EXTENDED_CELLS, "cells in a request to extend")
    rows = {iri: {wanted.id: _cell(iri, wanted, graph) for wanted in query.properties} for iri in query.ids}
    return {"meta": [described(wanted.id, graph) for wanted in query.properties], "rows": rows}


def described(predicate: str, graph: Graph) -> dict[str, Any]:
    """OpenRefine 3.6 takes a property's name for HTML, and the name may come from any page."""
    return {"id": predicate, "name": graph.label(predicate).replace("<", "＜")}


def _cell(iri: str, wanted: _Property, graph: Graph) -> list[dict[str, Any]]:
    chosen = wanted.settings or _Settings()
    values = graph.values(iri, wanted.id).get(wanted.id, [])
    if chosen.origin != "all":
        values = [value for value in values if value.is_added == (chosen.origin == "added")]
    if limit := int(chosen.limit or 0):
        values = values[:limit]
    return [_spelled(value, graph) for value in values]


def _spelled(value: GraphValue, graph: Graph) -> dict[str, Any]:
    """A date stays text, since the API's dates need a time of day."""
    term = value.term
    if isinstance(term, pyoxigraph.NamedNode):
        return {"id": term.value, "name": graph.label(term.value)}
    datatype = term.datatype.value.removeprefix(XSD)
    with suppress(ValueError):  # a literal need not be what its datatype says
        if datatype == "integer" and abs(int(term.value)) <= _LARGEST_INTEGER:
            return {"int": int(term.value)}
        if datatype in ("decimal", "double", "float") and math.isfinite(float(term.value)):
            return {"float": float(term.value)}
    return {"str": term.value}
