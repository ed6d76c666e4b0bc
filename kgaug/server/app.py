"""The application, and running it."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import uvicorn
from fastapi import FastAPI, Request, Response

from kgaug.api import Workspace
from kgaug.errors import KgaugError, LimitError, UsageError, WorkspaceError
from kgaug.server import pages, reconcile, sparql
from kgaug.server.guard import Access, Guard, is_loopback
from kgaug.server.state import State

_SHORTEST_TOKEN = 16


def serve(workspace: Workspace, host: str, port: int, access: Access, seconds: float, author: str) -> None:
    if (access.token or not is_loopback(host)) and len(access.token) < _SHORTEST_TOKEN:
        raise UsageError(
            f"set KGAUG_SERVE_TOKEN to a secret of {_SHORTEST_TOKEN} characters or more to serve on {host}"
        )
    for origin in access.origins:
        if not origin.startswith(("http://", "https://")) or origin.count("/") != 2 or "*" in origin:
            raise UsageError(f"{origin}: name an origin in full and without a path, as in http://127.0.0.1:3333")
    workspace.loaded_kb()
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise KgaugError(
            f"cannot listen on {host}, port {port}: {error.strerror.partition(' (')[0] if error.strerror else error}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    workspace.progress.say(f"Review at {address}/, SPARQL at {address}/sparql, reconciliation at {address}/reconcile")
    app = Guard(application(State(workspace, seconds, author)), access)
    # No access log: a URL may hold the token.
    config = uvicorn.Config(
        app, log_level="warning", access_log=False, server_header=False, proxy_headers=True, ws="none"
    )
    uvicorn.Server(config).run([listener])


def application(state: State) -> FastAPI:
    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        with state.running():
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None, exception_handlers={KgaugError: _problem})
    app.state.kgaug = state
    for module in (sparql, reconcile, pages):
        app.include_router(module.router)
    return app


async def _problem(request: Request, error: Exception) -> Response:
    status = 413 if isinstance(error, LimitError) else 503 if isinstance(error, WorkspaceError) else 400
    if request.url.path.startswith(("/sparql", "/reconcile")):
        return Response(str(error), status, media_type="text/plain")
    return pages.page(request, "problem.html", status, problem=str(error))
