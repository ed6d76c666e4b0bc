"""The SPARQL 1.1 query protocol."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from kgaug.errors import UsageError
from kgaug.server.query_process import QueryRequest
from kgaug.server.state import Fields, SharedState

router = APIRouter()


@router.api_route("/sparql", methods=["GET", "POST"])
async def sparql(request: Request, fields: Fields, state: SharedState) -> Response:
    if "update" in fields:
        return Response("This endpoint is read-only.", 403, media_type="text/plain")
    if len(fields.getlist("query")) != 1:
        raise UsageError("give one query: as the parameter query, or posted as application/sparql-query")
    default = tuple(filter(None, fields.getlist("default-graph-uri")))
    named = tuple(filter(None, fields.getlist("named-graph-uri")))
    reply = await state.ask(QueryRequest(fields["query"], request.headers.get("accept", ""), default, named), request)
    if reply.problem:
        return PlainTextResponse(str(reply.problem), reply.status)
    return Response(reply.body, media_type=reply.media_type)
