"""A small page about an entity, which a client shows in a frame beside a candidate."""

import base64
import hashlib

from fastapi.responses import HTMLResponse
from msgspec import Struct
from pyoxigraph import NamedNode

from kgaug.views.render import asset, render
from kgaug.workspace.graph import Graph, GraphValue

WIDTH, HEIGHT = 420, 240

_SHOWN_PROPERTIES = 12
_SHOWN_VALUES = 6


class _Row(Struct, frozen=True):
    name: str
    values: list[tuple[str, bool]]  # each with whether kgaug added it
    more: int


def response(iri: str, graph: Graph, language: str) -> HTMLResponse:
    values, kb = graph.values(iri), graph.kb
    shown = [predicate for predicate in values if predicate not in kb.profile.structural]
    shown.sort(key=lambda predicate: (-kb.properties.uses(predicate), predicate))
    concepts = [value for predicate in kb.profile.types for value in values.get(predicate, ())]
    style, script = asset("static", "preview.css"), asset("static", "preview.js")
    html = render(
        "preview.html",
        language,
        style=style,
        script=script,
        name=graph.label(iri),
        entity=kb.entity(iri) if values else None,
        concepts=[_text(concept, graph) for concept in concepts[:_SHOWN_VALUES]],
        rows=[_row(predicate, values[predicate], graph) for predicate in shown[:_SHOWN_PROPERTIES]],
    )
    # The page is whole in itself, since a frame in another site could not log in to fetch its parts.
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; base-uri 'none'"
    return HTMLResponse(html, 200 if values else 404, {"Content-Security-Policy": policy})


def _row(predicate: str, values: list[GraphValue], graph: Graph) -> _Row:
    shown = [(_text(value, graph), value.is_added) for value in values[:_SHOWN_VALUES]]
    return _Row(graph.label(predicate), shown, len(values) - len(shown))


def _text(value: GraphValue, graph: Graph) -> str:
    return graph.label(value.term.value) if isinstance(value.term, NamedNode) else value.term.value


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
