"""One SPARQL 1.1 endpoint. An answer is whole, or it is an error."""

import base64
import http.client
import os
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from importlib.metadata import version
from typing import Literal, TypeVar
from urllib.parse import urlsplit

import msgspec
from SPARQLWrapper import JSON, POST, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import EndPointInternalError, SPARQLWrapperException, Unauthorized

from kgaug.errors import RemoteError, UsageError, one_line

TIMEOUT = 300
PAUSES = (1, 4, 15, 60)  # seconds between tries

Purpose = Literal["KB", "PUSH"]
_Result = TypeVar("_Result")


class Term(msgspec.Struct, frozen=True):
    type: str
    value: str
    datatype: str = ""
    language: str = msgspec.field(default="", name="xml:lang")


class _Results(msgspec.Struct):
    bindings: list[dict[str, Term]]


class _Answer(msgspec.Struct):
    results: _Results


class _PartialAnswerError(Exception):
    pass


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def checked(url: str, purpose: Purpose = "KB") -> str:
    """Refuse a URL that would put a password into the workspace and its logs."""
    if not is_url(url):
        raise UsageError(f"{url}: an endpoint's address starts with http:// or https://")
    if "@" in urlsplit(url).netloc:
        raise UsageError(f"leave the user and password out of the URL; {_advice(purpose)}")
    return url


def authorization(purpose: Purpose) -> str:
    """Return the credentials for a purpose. Each has its own, so that a public KB never sees those of a push."""
    if token := os.environ.get(f"KGAUG_{purpose}_TOKEN", "").strip():
        return f"Bearer {token}"
    user, password = (os.environ.get(f"KGAUG_{purpose}_{name}", "") for name in ("USER", "PASSWORD"))
    return f"Basic {base64.b64encode(f'{user}:{password}'.encode()).decode()}" if user else ""


def _advice(purpose: Purpose) -> str:
    return f"set KGAUG_{purpose}_USER and KGAUG_{purpose}_PASSWORD, or KGAUG_{purpose}_TOKEN"


class _Client(SPARQLWrapper):
    authorization = ""

    def _createRequest(self) -> urllib.request.Request:  # noqa: N802
        """Add the credentials so that they do not follow a redirect to another host, as SPARQLWrapper's own would."""
        request = super()._createRequest()
        if self.authorization:
            request.add_unredirected_header("Authorization", self.authorization)
        return request

    def _cleanComments(self, query: str) -> str:  # noqa: N802
        return query[:20]  # only the first word is needed, to tell a query from an update


class Endpoint:
    def __init__(self, url: str, update_url: str = "") -> None:
        self._purpose: Purpose = "PUSH" if update_url else "KB"
        self.name = (update_url or url).partition("?")[0]  # its parameters may hold a key
        self._client = _Client(*(checked(each, self._purpose) for each in (url, update_url or url)))
        self._client.agent, self._client.authorization = f"kgaug/{version('kgaug')}", authorization(self._purpose)
        self._client.setReturnFormat(JSON)
        self._client.setMethod(POST)
        self._client.setTimeout(TIMEOUT)
        self._client.setOnlyConneg(True)

    def select(self, query: str) -> list[dict[str, Term]]:
        """Return a query's rows. A server may cap their number without a sign, so callers count."""
        return self._tried(lambda: msgspec.json.decode(self._send(query), type=_Answer).results.bindings)

    def count(self, pattern: str) -> int:
        rows = self.select(f"SELECT (COUNT(*) AS ?n) WHERE {{ {pattern} }}")
        if len(rows) != 1 or "n" not in rows[0] or not rows[0]["n"].value.isdigit():
            raise RemoteError(f"{self.name}: it gave no count")
        return int(rows[0]["n"].value)

    def update(self, text: str) -> None:
        """Run an update that may safely be run twice."""
        self._tried(lambda: self._send(text))

    def _send(self, text: str) -> bytes:
        self._client.setQuery(text)
        with self._client.query().response as response:
            if response.status == 206 or response.headers.get("X-SQL-State"):  # Virtuoso ran out of time
                raise _PartialAnswerError("it gave a partial answer")
            if response.url not in (self._client.endpoint, self._client.updateEndpoint):
                raise RemoteError(f"{self.name}: it redirects to {response.url.partition('?')[0]}")
            return response.read()

    def _tried(self, request: Callable[[], _Result]) -> _Result:
        for pause in (*PAUSES, None):
            try:
                return request()
            except Unauthorized:
                raise RemoteError(f"{self.name}: access is refused; {_advice(self._purpose)}") from None
            except (
                SPARQLWrapperException,
                OSError,
                http.client.HTTPException,
                msgspec.DecodeError,
                _PartialAnswerError,
            ) as error:
                if pause is None or not _may_pass(error):
                    cause = (
                        f"its answer is not whole SPARQL results in JSON ({error})"
                        if isinstance(error, msgspec.DecodeError)
                        else one_line(error)
                    )
                    raise RemoteError(f"{self.name}: {_without_secrets(cause, self._purpose)}") from None
                time.sleep(pause)
        raise AssertionError


def _may_pass(error: Exception) -> bool:
    if isinstance(error, urllib.error.HTTPError):
        return error.code == 429 or error.code >= 500
    return isinstance(error, EndPointInternalError) or not isinstance(error, SPARQLWrapperException)


def _without_secrets(text: str, purpose: Purpose) -> str:
    for secret in filter(None, map(os.environ.get, (f"KGAUG_{purpose}_TOKEN", f"KGAUG_{purpose}_PASSWORD"))):
        text = text.replace(secret, "…")
    return text
