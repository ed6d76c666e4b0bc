"""What every request must pass: its host, its origin, its token and its size."""

import base64
import binascii
import ipaddress
import secrets
from urllib.parse import urlsplit

from msgspec import Struct
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kgaug import limits

_SHARED_PATHS = ("/sparql", "/reconcile")  # what a named origin may read
_FRAMED_PATH = "/reconcile/preview"  # what it may show in a frame
_LINKED_PATH = "/reconcile/view"  # it only leads to a screen
_NOBODY = "'none'"
_POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src 'self' data:;"
    " form-action 'self'; base-uri 'none'"
)


class Access(Struct, frozen=True):
    token: str = ""
    origins: tuple[str, ...] = ()


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return None
        request = Request(scope, receive)
        origin = request.headers.get("origin", "")
        is_named = origin in self._access.origins and scope["path"].startswith(_SHARED_PATHS)

        async def sending(message: Message) -> None:
            if message["type"] == "http.response.start":
                self._protect(MutableHeaders(scope=message), scope["path"], origin if is_named else "")
            await send(message)

        answer = self._refusal(request, is_named) or await _body(request)
        if isinstance(answer, Response):
            return await answer(scope, receive, sending)
        messages: list[Message] = [{"type": "http.request", "body": answer}]

        async def receiving() -> Message:
            return messages.pop() if messages else await receive()

        return await self._app(scope, receiving, sending)

    def _protect(self, headers: MutableHeaders, path: str, named_origin: str) -> None:
        """Add the headers that tell a browser who may read a response, and what a page may do."""
        framers = " ".join(self._access.origins) if path == _FRAMED_PATH else ""
        policy = headers.get("Content-Security-Policy", _POLICY)
        headers["Content-Security-Policy"] = f"{policy}; frame-ancestors {framers or _NOBODY}"
        headers["Cache-Control"] = "no-cache" if path.startswith("/static/") else "no-store"
        headers["X-Content-Type-Options"] = "nosniff"
        headers["Referrer-Policy"] = "same-origin"
        if named_origin:
            headers["Access-Control-Allow-Origin"] = named_origin
            headers["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
            headers["Vary"] = "Origin"

    def _refusal(self, request: Request, is_named: bool) -> Response | None:
        host = request.headers.get("host", "")
        # Another site can point its own name at this machine. It cannot do so with these names, or know the token.
        if not self._access.token and not is_loopback(_hostname(host)):
            return PlainTextResponse("This server answers only under the name localhost or a loopback address.", 400)
        if _is_from_another_site(request) and not is_named and not _only_shows(request):
            return PlainTextResponse("Pages of other sites are refused. --allow-origin names those that may read.", 403)
        if request.method == "OPTIONS":
            return Response(status_code=204, headers={"Access-Control-Allow-Methods": "GET, POST"})
        if self._access.token and not secrets.compare_digest(_token(request).encode(), self._access.token.encode()):
            return PlainTextResponse(
                "Give the token as the password.", 401, {"WWW-Authenticate": 'Basic realm="kgaug"'}
            )
        return None


def _is_from_another_site(request: Request) -> bool:
    headers = request.headers
    if origin := headers.get("origin"):
        return origin.partition("://")[2] != headers.get("host", "")
    return headers.get("sec-fetch-site") in ("cross-site", "same-site")


def _only_shows(request: Request) -> bool:
    """Tell whether a request follows a link to a screen, or fills a frame whose owner the browser checks."""
    if "origin" in request.headers or request.method != "GET":
        return False
    destination, path = request.headers.get("sec-fetch-dest"), request.scope["path"]
    if path == _FRAMED_PATH:
        return destination == "iframe"
    return destination == "document" and (path == _LINKED_PATH or not path.startswith(_SHARED_PATHS))


def credentials(request: Request) -> tuple[str, str]:
    """Return the user and the password of basic authentication."""
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "basic":
        return "", ""
    try:
        user, _, password = base64.b64decode(value).decode().partition(":")
    except (binascii.Error, ValueError):
        return "", ""
    return user, password


def _token(request: Request) -> str:
    scheme, _, value = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return value
    _, password = credentials(request)
    if not password and request.scope["path"].startswith("/reconcile"):  # OpenRefine can send it in no other way
        return request.query_params.get("token", "")
    return password


def _hostname(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


async def _body(request: Request) -> bytes | Response:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.REQUEST_BYTES:
            return PlainTextResponse(f"The request is past the limit of {limits.REQUEST_BYTES:,} bytes.", 413)
    return bytes(body)
