"""The Reconciliation Service API 0.2: its manifest and its routes."""

from collections.abc import Iterable
from importlib.metadata import version
from itertools import islice
from typing import Any, Literal, TypeVar
from urllib.parse import unquote, urlencode

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from kgaug.errors import UsageError
from kgaug.kb import KnowledgeBase
from kgaug.server.reconcile import extension, matching, preview
from kgaug.server.responses import language_of
from kgaug.server.state import Fields, ServerState, SharedState
from kgaug.values import fold
from kgaug.views.render import url
from kgaug.views.translation import Translator

router = APIRouter(prefix="/reconcile")

_SUGGESTIONS = 10
_PROPOSALS = 50
_FURTHEST_CURSOR = 1000

Json = dict[str, Any]
_Request = TypeVar("_Request")


@router.api_route("", methods=["GET", "POST"])
def reconcile(request: Request, fields: Fields, state: SharedState) -> Json:
    kb = state.workspace.loaded_kb()
    if "queries" in fields:
        return matching.answer_batch(_decoded(fields, "queries", dict[str, matching.NameQuery]), kb)
    if "extend" in fields:
        return extension.extend(_decoded(fields, "extend", extension.ExtensionQuery), state.graph())
    return _manifest(request, kb)


@router.get("/suggest/{kind}")
def suggest(kind: Literal["entity", "type", "property"], state: SharedState, prefix: str = "", cursor: int = 0) -> Json:
    kb = state.workspace.loaded_kb()
    suggestions: Iterable[Json]
    if kind == "entity":
        iris = [prefix] if matching.is_entity(prefix, kb) else [hit.iri for hit in kb.names.starting(prefix)]
        entities = (matching.described(kb.entity(iri), kb) for iri in dict.fromkeys(iris))
        suggestions = (entity | {"notable": entity["type"]} for entity in entities)
    else:
        terms = _concepts_starting(prefix, kb) if kind == "type" else state.properties_starting(prefix)
        suggestions = ({"id": iri, "name": name} for iri, name in terms)
    start = max(min(cursor, _FURTHEST_CURSOR), 0)
    return {"result": list(islice(suggestions, start, start + _SUGGESTIONS))}


@router.get("/properties")
def propose_properties(fields: Fields, state: SharedState, limit: int = _PROPOSALS) -> Json:
    # OpenRefine appends `?type=` even to an address that has a query, as one with a token has.
    concept = fields.get("type") or fields.get("?type", "")
    return {"type": concept, "limit": limit, "properties": _proposals(concept, max(limit, 0), state)}


@router.get("/preview")
def show_preview(request: Request, state: SharedState) -> Response:
    return preview.response(_named_entity(request), state.graph(), language_of(request))


@router.get("/view")
def view(request: Request, state: SharedState) -> Response:
    """Lead to an entity's screen. The preview of an unknown one tries again with what follows a `#`."""
    iri, graph = _named_entity(request), state.graph()
    if graph.values(iri):
        return RedirectResponse(url("/entity", iri=iri), 303)
    return preview.response(iri, graph, language_of(request))


def _named_entity(request: Request) -> str:
    """The IRI is all that follows `id=`, since OpenRefine 3.6 leaves `&` and `+` in it as they are."""
    return unquote(request.url.query.partition("id=")[2])


def _decoded(fields: Fields, name: str, shape: type[_Request]) -> _Request:
    try:
        return msgspec.json.decode(fields[name], type=shape, strict=False)
    except msgspec.DecodeError as error:
        raise UsageError(f"{name}: {error}") from None


def _manifest(request: Request, kb: KnowledgeBase) -> Json:
    base, token = str(request.base_url).rstrip("/"), request.query_params.get("token")
    login = urlencode({"token": token}) + "&" if token else ""

    def service(path: str) -> Json:
        return {"service_url": base, "service_path": f"/reconcile/{path}?{login}".removesuffix("?")}

    commonest = islice(_concepts_starting("", kb), _SUGGESTIONS)
    return {
        "versions": ["0.2"],
        "name": "kgaug",
        "serviceVersion": version("kgaug"),
        "identifierSpace": "http://www.w3.org/2000/01/rdf-schema#Resource",
        "schemaSpace": "http://www.w3.org/2000/01/rdf-schema#Class",
        "defaultTypes": [{"id": iri, "name": name} for iri, name in commonest],
        "view": {"url": base + "/reconcile/view?id={{id}}"},
        "preview": {
            "url": base + "/reconcile/preview?" + login + "id={{id}}",
            "width": preview.WIDTH,
            "height": preview.HEIGHT,
        },
        "suggest": {kind: service(f"suggest/{kind}") for kind in ("entity", "type", "property")},
        "extend": {
            "propose_properties": service("properties"),
            "property_settings": extension.settings(Translator(language_of(request))),
        },
    }


def _concepts_starting(prefix: str, kb: KnowledgeBase) -> Iterable[tuple[str, str]]:
    """Yield the IRIs and names of concepts, the largest first."""
    sizes, start = kb.census.concepts, fold(prefix)
    for iri in sorted(sizes, key=lambda iri: -sizes[iri]):
        if iri == prefix or fold(kb.label(iri)).startswith(start):
            yield iri, kb.label(iri)


def _proposals(concept: str, most: int, state: ServerState) -> list[Json]:
    """Return what a concept's instances have, or for a column without a concept, the most used properties."""
    graph = state.graph()
    iris = graph.properties_of(concept) or [iri for iri, _ in state.properties_starting("")]
    return [extension.described(iri, graph) for iri in iris[:most]]
