"""The query screen. A query is in its page's address, so Back, bookmarks and the other language keep it."""

import codecs
import shlex
import time

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from kgaug.errors import QueryError
from kgaug.messages import Message, phrase
from kgaug.server.query_process import QueryRequest
from kgaug.server.responses import language_of, page
from kgaug.server.state import Fields, ServerState, SharedState
from kgaug.values import fold
from kgaug.views.render import asset
from kgaug.views.translation import Translator
from kgaug.workspace.rdf import PREFIXES

router = APIRouter(prefix="/query")

_EXAMPLES = {
    phrase("New facts"): "new-facts.rq",
    phrase("The least certain"): "least-certain.rq",
    phrase("Facts by page"): "facts-by-page.rq",
    phrase("Qualifiers"): "qualifiers.rq",
}
_DOWNLOADS = {
    "csv": "text/csv",
    "json": "application/sparql-results+json",
    "ttl": "text/turtle",
    "nt": "application/n-triples",
}
_OFFERED_PROPERTIES = 4
_OFFERED_ENTITIES = 8


@router.get("")
async def screen(request: Request, fields: Fields, state: SharedState) -> Response:
    """The page's script asks for the answer, so that it can stop waiting. Without scripts, the form sends `wait`."""
    examples = {name: asset("queries", file).strip() for name, file in _EXAMPLES.items()}
    sparql = fields.get("query", "")
    answer = await _answer(request, sparql, state) if "wait" in fields else {"reply": None}
    return page(
        request,
        "query.html",
        examples=examples,
        prefixes=PREFIXES,
        typed=sparql or next(iter(examples.values())),
        is_due=bool(sparql) and "draft" not in fields and "wait" not in fields,
        **answer,
    )


@router.post("/answer")
async def answer(request: Request, fields: Fields, state: SharedState) -> Response:
    return page(request, "answer.html", **await _answer(request, fields.get("query", ""), state))


@router.post("/download")
async def download(request: Request, fields: Fields, state: SharedState) -> Response:
    extension = fields["format"] if fields.get("format") in _DOWNLOADS else "csv"
    reply = await state.ask(QueryRequest(fields.get("query", ""), _DOWNLOADS[extension]), request)
    if reply.problem:
        raise QueryError(reply.problem)
    body = codecs.BOM_UTF8 + reply.body if extension == "csv" else reply.body  # by which Excel knows UTF-8
    disposition = f'attachment; filename="answer.{extension}"'
    return Response(body, media_type=reply.media_type, headers={"Content-Disposition": disposition})


@router.get("/terms")
def terms(request: Request, state: SharedState, name: str = "") -> list[dict[str, str]]:
    """Offer the properties and entities that go by a name, since nobody knows their IRIs by heart."""
    if not fold(name):
        return []
    kb, translator = state.workspace.loaded_kb(), Translator(language_of(request))
    offered = []
    for iri, label in state.properties_starting(name)[:_OFFERED_PROPERTIES]:
        note = phrase("property of the KB") if iri in kb.census.properties else phrase("new property")
        offered.append({"iri": iri, "label": label, "note": translator.text(note)})
    for hit in state.workspace.review().search(name, _OFFERED_ENTITIES):
        node = hit.node
        hints = node.sense or " · ".join(hit.hints)
        note = translator.text(phrase("new entity")) if node.new else hints
        offered.append({"iri": node.iri, "label": node.label, "note": note})
    return sorted(offered, key=lambda term: fold(term["label"]) != fold(name))


async def _answer(request: Request, sparql: str, state: ServerState) -> dict[str, object]:
    """Return what `answer.html` shows."""
    kb = await run_in_threadpool(state.workspace.loaded_kb)
    started = time.monotonic()
    reply = await state.ask(QueryRequest(sparql, for_screen=True, labelling=tuple(kb.profile.labels)), request)
    return {
        "reply": reply,
        "sparql": sparql,
        "seconds": time.monotonic() - started,
        "place": reply.problem.values if isinstance(reply.problem, Message) else {},
        "command": shlex.join(["kgaug", "query", sparql.replace("\r\n", "\n")]),
        "prefixed": _prefixed,
    }


def _prefixed(iri: str) -> str:
    for prefix, namespace in PREFIXES.items():
        if iri.startswith(namespace):
            return f"{prefix}:{iri.removeprefix(namespace)}"
    return iri
