"""The Reconciliation Service API 0.2. A batch is matched as one table, since its names come from one column."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

import msgspec
from fastapi import APIRouter, Request

from kgaug import limits
from kgaug.errors import UsageError
from kgaug.kb import Entity, KnowledgeBase
from kgaug.kb.terms import title_of
from kgaug.match import Context
from kgaug.match.t2k import rank
from kgaug.server.state import Fields, Shared
from kgaug.tables import Cell, Frame, Record
from kgaug.values import Header, fold

router = APIRouter(prefix="/reconcile")

_SUGGESTIONS = 10
Json = dict[str, Any]


class _Reference(msgspec.Struct):
    id: str
    name: str = ""


_Value = str | int | float | bool | _Reference | None


class _Property(msgspec.Struct):
    pid: str
    v: _Value | list[_Value]


class _Query(msgspec.Struct):
    query: str = ""
    type: str | list[str] | None = None
    type_strict: Literal["any", "should", "all"] = "any"
    limit: Annotated[int, msgspec.Meta(ge=0)] = 10
    properties: list[_Property] = []

    @property
    def types(self) -> tuple[str, ...]:
        return (self.type,) if isinstance(self.type, str) else tuple(self.type or ())


@router.api_route("", methods=["GET", "POST"])
def reconcile(request: Request, fields: Fields, state: Shared) -> Json:
    kb = state.workspace.loaded_kb()
    if "queries" not in fields:
        return _manifest(request, kb)
    try:
        queries = msgspec.json.decode(fields["queries"], type=dict[str, _Query])
    except msgspec.DecodeError as error:
        raise UsageError(f"queries: {error}") from None
    limits.require(len(queries), limits.QUERIES, "queries in a batch")
    answers: Json = {}
    for types in dict.fromkeys(query.types for query in queries.values()):
        answers |= _answers({key: query for key, query in queries.items() if query.types == types}, types, kb)
    return answers


@router.get("/suggest/{kind}")
def suggest(kind: Literal["entity", "type", "property"], state: Shared, prefix: str = "", cursor: int = 0) -> Json:
    kb, start = state.workspace.loaded_kb(), max(min(cursor, 1000), 0)
    found: Iterable[Json]
    if kind == "entity":
        found = (_described(kb.entity(iri), kb) for iri in dict.fromkeys(hit.iri for hit in kb.names.starting(prefix)))
    else:
        terms, label = (kb.census.concepts, kb.label) if kind == "type" else (kb.census.properties, kb.properties.label)
        found = ({"id": iri, "name": label(iri)} for iri in terms if fold(label(iri)).startswith(fold(prefix)))
    return {"result": list(islice(found, start, start + _SUGGESTIONS))}


def _manifest(request: Request, kb: KnowledgeBase) -> Json:
    base, token = str(request.base_url).rstrip("/"), request.query_params.get("token")
    suffix = f"?{urlencode({'token': token})}" if token else ""
    common = sorted(kb.census.concepts, key=lambda iri: -kb.census.concepts[iri])[:_SUGGESTIONS]
    return {
        "versions": ["0.2"],
        "name": "kgaug",
        "identifierSpace": "http://www.w3.org/2000/01/rdf-schema#Resource",
        "schemaSpace": "http://www.w3.org/2000/01/rdf-schema#Class",
        "defaultTypes": [{"id": iri, "name": kb.label(iri)} for iri in common],
        "view": {"url": base + "/facts?entity={{id}}"},
        "suggest": {
            kind: {"service_url": base, "service_path": f"/reconcile/suggest/{kind}{suffix}"}
            for kind in ("entity", "type", "property")
        },
    }


def _answers(queries: Mapping[str, _Query], types: tuple[str, ...], kb: KnowledgeBase) -> Json:
    pids = list(dict.fromkeys(each.pid for query in queries.values() for each in query.properties))
    limits.require(len(pids), limits.COLUMNS, "properties in a batch")
    rows = ([query.query, *(_text(query, pid) for pid in pids)] for query in queries.values())
    records = tuple(
        Record(tuple(Cell(row, column, text.strip()) for column, text in enumerate(texts)))
        for row, texts in enumerate(rows)
    )
    frame = Frame((Header(), *(Header(kb.properties.label(pid)) for pid in pids)), records, key=0)
    ranked = rank(frame, kb, Context(required=types))
    answers = {}
    for record, (key, query) in enumerate(queries.items()):
        found = [
            _described(kb.entity(link.iri), kb)
            | {"score": round(100 * link.score, 1), "match": chosen and link.is_sure}
            for link, chosen in ranked.get(record, ())
            if query.type_strict != "all" or kb.concepts.closure(kb.entity(link.iri).concepts) >= set(types)
        ]
        answers[key] = {"result": found[: query.limit]}
    return answers


def _text(query: _Query, pid: str) -> str:
    values = (
        value
        for each in query.properties
        if each.pid == pid
        for value in (each.v if isinstance(each.v, list) else [each.v])
    )
    return "\n".join(
        value.name or title_of(value.id) if isinstance(value, _Reference) else str(value)
        for value in values
        if value is not None
    )


def _described(entity: Entity, kb: KnowledgeBase) -> Json:
    types = [{"id": iri, "name": kb.label(iri)} for iri in entity.concepts]
    return {
        "id": entity.iri,
        "name": entity.labels[0],
        "description": entity.sense or entity.abstract[:100],
        "type": types,
    }
