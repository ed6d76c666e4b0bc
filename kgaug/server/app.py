"""The application, and running it."""

import re
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from kgaug.api import Workspace
from kgaug.errors import KgaugError, LimitError, UsageError, WorkspaceError
from kgaug.messages import Translatable, message, phrase, text_of
from kgaug.server import reconcile, responses, screens, sparql
from kgaug.server.guard import Access, Guard, is_loopback
from kgaug.server.state import ServerState

_SHORTEST_TOKEN = 16  # characters, which are too many to guess
_ORIGIN = re.compile(r"https?://[^/*]*")


def serve(workspace: Workspace, host: str, port: int, access: Access, seconds: float, author: str) -> None:
    if (access.token or not is_loopback(host)) and len(access.token) < _SHORTEST_TOKEN:
        raise UsageError(
            f"set KGAUG_SERVE_TOKEN to a secret of {_SHORTEST_TOKEN} characters or more to serve on {host}"
        )
    for origin in access.origins:
        if not _ORIGIN.fullmatch(origin):
            raise UsageError(f"{origin}: name an origin in full and without a path, as in http://127.0.0.1:3333")
    workspace.loaded_kb()  # a workspace without one is refused now, and not at the first request
    listener = _listen(host, port)
    name = f"[{host}]" if ":" in host else host
    address = f"http://{name}:{listener.getsockname()[1]}"
    workspace.progress.say(f"Review at {address}/, SPARQL at {address}/sparql, reconciliation at {address}/reconcile")
    server_for(ServerState(workspace, seconds, author), access).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = error.strerror.partition(" (")[0] if error.strerror else error  # the bracket repeats the address
        raise KgaugError(f"cannot listen on {host}, port {port}: {cause}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def server_for(state: ServerState, access: Access) -> uvicorn.Server:
    app = Guard(application(state), access)
    # No access log: a URL may hold the token.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, proxy_headers=True, ws="none"
    )
    return uvicorn.Server(config)


def application(state: ServerState) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with state.running():
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.state.kgaug = state
    for kind in (KgaugError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _problem)
    for router in (sparql.router, reconcile.router, responses.router, *screens.ROUTERS):
        app.include_router(router)
    app.mount("/static", StaticFiles(packages=[("kgaug.views", "static")]))
    return app


def _problem(request: Request, error: Exception) -> Response:
    """Tell a program in a line of English, and a person on a screen."""
    status, cause = _diagnosis(error)
    if request.url.path.startswith(("/sparql", "/reconcile", "/static/")):
        return PlainTextResponse(str(cause), status)
    return responses.problem(request, status, cause)


def _diagnosis(error: Exception) -> tuple[int, Translatable]:
    if isinstance(error, LimitError):
        return 413, text_of(error)
    if isinstance(error, WorkspaceError):
        return 503, text_of(error)
    if isinstance(error, KgaugError):
        return 400, text_of(error)
    if isinstance(error, HTTPException):
        return error.status_code, phrase("there is no such page")
    if isinstance(error, RequestValidationError):
        return 400, message("the parameter {name} is missing or not valid", name=str(error.errors()[0]["loc"][-1]))
    return 500, phrase("kgaug has failed; the terminal that runs the server has the details")
