"""One SPARQL 1.1 endpoint. An answer is whole, or it is an error."""

import mmap
import re
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.metadata import version
from tempfile import TemporaryFile
from typing import Self, TypeVar
from urllib.parse import urljoin, urlsplit

import msgspec
import requests
from requests.auth import AuthBase

from kgaug.errors import RemoteError, UsageError, one_line
from kgaug.identity import public_url
from kgaug.remote.login import HeaderAuth, Login, Purpose

TIMEOUT = 300  # seconds of silence
PAUSES = (1, 4, 15, 60)  # seconds between tries
_BUSY = (408, 429, 502, 503, 504)
_LONGEST_PAUSE = 300  # whatever `Retry-After` asks
_CHUNK_BYTES = 2**18
_VIRTUOSO_DENIAL = re.compile(r"Virtuoso \w+ Error .*(No permission|access denied|:SECURITY:)", re.IGNORECASE)
_VIRTUOSO_DEADLOCK = "Virtuoso 40001"

_Result = TypeVar("_Result")


class ResultTerm(msgspec.Struct, frozen=True, gc=False):
    type: str
    value: str
    datatype: str = ""
    language: str = msgspec.field(default="", name="xml:lang")


Solution = dict[str, ResultTerm]


class _Results(msgspec.Struct):
    bindings: list[msgspec.Raw]


class _Answer(msgspec.Struct):
    results: _Results


class RejectedError(RemoteError):
    """The endpoint is there and lets us in, but cannot run this request."""


class _TransientError(Exception):
    """A fault that may be gone at the next try."""

    def __init__(self, cause: str, least_pause: int = 0) -> None:
        super().__init__(cause)
        self.least_pause = least_pause


class Solutions:
    """An answer's rows. They lie in a temporary file and are decoded one by one, so an answer can be very large."""

    def __init__(self, rows: list[msgspec.Raw], source: str) -> None:
        self._rows, self._source = rows, source

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[Solution]:
        try:
            yield from map(msgspec.json.Decoder(Solution).decode, self._rows)
        except ValueError as error:
            raise RemoteError(f"{self._source}: it gave a term that is not one of RDF 1.1 ({error})") from None


def is_url(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def checked(url: str, purpose: Purpose = "KB") -> str:
    """Refuse a URL that is not an endpoint's, or that would put a password into the workspace and its logs."""
    if "@" in url.partition("//")[2].partition("?")[0].partition("/")[0]:
        raise UsageError(f"leave the user and password out of the URL; set {Login(purpose).variables}")
    try:
        requests.Request("POST", url).prepare()
    except (requests.RequestException, ValueError):
        is_valid = False
    else:
        is_valid = is_url(url)
    if not is_valid:
        shown = url.partition("?")[0].rpartition("@")[2]
        raise UsageError(f"{shown}: give an endpoint's address, such as http://localhost:8890/sparql")
    return url


class Endpoint:
    """Queries go to `url`. With an `update_url` it is the target of a push, and takes a push's credentials."""

    def __init__(self, url: str, update_url: str = "") -> None:
        purpose: Purpose = "PUSH" if update_url else "KB"
        self._query_url = checked(url, purpose)
        self._update_url = checked(update_url or url, purpose)
        self.name = _shown(self._update_url)
        self._login = Login(purpose)
        self._auths: dict[str, AuthBase] = {}
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"kgaug/{version('kgaug')}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def select(self, query: str) -> Solutions:
        """Return a query's rows. A server may cap their number without a sign, so callers count."""
        return self._with_retries(self._query_url, lambda: self._select(query))

    def count(self, pattern: str, prologue: str = "") -> int:
        rows = list(self.select(f"{prologue}SELECT (COUNT(*) AS ?n) WHERE {{ {pattern} }}"))
        if len(rows) != 1 or "n" not in rows[0] or not rows[0]["n"].value.isdigit():
            raise RemoteError(f"{self.name}: it gave no count")
        return int(rows[0]["n"].value)

    def update(self, text: str) -> None:
        """Run an update that may safely be run twice."""
        self._with_retries(self._update_url, lambda: self._update(text))

    def _select(self, query: str) -> Solutions:
        with self._post(self._query_url, {"query": query}) as response, TemporaryFile() as file:
            self._check(self._query_url, response)
            if "html" in response.headers.get("Content-Type", ""):
                raise RemoteError(f"{_shown(self._query_url)}: it answers with a web page; is it a SPARQL endpoint?")
            file.writelines(response.iter_content(_CHUNK_BYTES))
            file.flush()
            try:
                body = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
                answer = msgspec.json.decode(memoryview(body), type=_Answer)
            except ValueError as error:
                raise _TransientError(f"its answer is not whole SPARQL results in JSON ({error})") from None
        return Solutions(answer.results.bindings, self.name)

    def _update(self, text: str) -> None:
        with self._post(self._update_url, {"update": text}, stream=False) as response:
            self._check(self._update_url, response)

    def _post(self, url: str, form: dict[str, str], stream: bool = True) -> requests.Response:
        if url not in self._auths:
            self._auths[url] = self._choose_auth(url)
        return self._send(url, form, self._auths[url], stream)

    def _choose_auth(self, url: str) -> AuthBase:
        if self._login.token:
            return HeaderAuth(f"Bearer {self._login.token}")
        if not self._login.user:
            return HeaderAuth()
        anonymous = self._send(url, {"query": "ASK {}"}, HeaderAuth(), stream=False)
        if anonymous.status_code in _BUSY:
            self._check(url, anonymous)
        return self._login.password_auth(anonymous)

    def _send(self, url: str, form: dict[str, str], auth: AuthBase, stream: bool) -> requests.Response:
        """Follow no redirect, so that credentials reach only the address that the user named."""
        headers = {"Accept": "application/sparql-results+json"}
        if "update" in form:  # whose answer may be of any type
            headers["Accept"] += ", */*;q=0.1"
        return self._session.post(
            url, form, headers=headers, auth=auth, timeout=TIMEOUT, allow_redirects=False, stream=stream
        )

    def _check(self, url: str, response: requests.Response) -> None:
        """Raise the error that an answer's status stands for."""
        status = response.status_code
        if status == 206 or response.headers.get("X-SQL-State"):  # Virtuoso ran out of time
            raise _TransientError("it gave a partial answer; its time limit for a query may be too low")
        if status < 300:
            return
        if status < 400:
            target = _shown(urljoin(url, response.headers.get("Location", "")))
            raise RemoteError(f"{_shown(url)}: it redirects to {target}; give that address if it is the endpoint")
        words = self._error_text(url, response)
        if status in (401, 403) or _VIRTUOSO_DENIAL.search(words):
            raise RemoteError(f"{_shown(url)}: access is refused; {self._advice(url, words)}")
        cause = f"HTTP {status}: {words}" if words else f"HTTP {status}"
        if status in _BUSY or words.startswith(_VIRTUOSO_DEADLOCK):
            asked = response.headers.get("Retry-After", "")
            raise _TransientError(cause, min(int(asked), _LONGEST_PAUSE) if asked.isdecimal() else 0)
        raise RejectedError(f"{_shown(url)}: {cause}")

    def _error_text(self, url: str, response: requests.Response) -> str:
        """Return what an error's body says, unless it is a page. Virtuoso repeats the request after a blank line."""
        if "html" in response.headers.get("Content-Type", ""):
            return ""
        text = next(response.iter_content(_CHUNK_BYTES), b"").decode(errors="replace")
        text = self._login.redacted(text, url).strip().partition("\n\n")[0]
        printable = "".join(letter if letter.isprintable() else " " for letter in text)
        return one_line(ValueError(printable)) if text else ""

    def _advice(self, url: str, words: str) -> str:
        if not _VIRTUOSO_DENIAL.search(words):
            return f"{'check' if self._login.is_given else 'set'} {self._login.variables}"
        if urlsplit(url).path.endswith("-auth"):
            return f"grant this user the role SPARQL_UPDATE and the right to write kgaug's graphs ({words})"
        return f"Virtuoso takes a login at {_shown(urljoin(url, 'sparql-auth'))}, from {self._login.variables}"

    def _with_retries(self, url: str, request: Callable[[], _Result]) -> _Result:
        pauses = iter(PAUSES)
        while True:
            least_pause = 0
            try:
                return request()
            except _TransientError as error:
                cause, least_pause = str(error), error.least_pause
            except (requests.RequestException, UnicodeError) as error:
                root = _root_cause(error)
                cause = one_line(ValueError(self._login.redacted(str(root) or type(root).__name__, url)))
                if not self._is_transient(error):
                    raise RemoteError(f"{_shown(url)}: {cause}") from None
            pause = next(pauses, None)
            if pause is None:
                raise RemoteError(f"{_shown(url)}: {cause}")
            time.sleep(max(pause, least_pause))

    @staticmethod
    def _is_transient(error: Exception) -> bool:
        """Tell a lost connection from a mistake that waiting does not mend, such as a bad certificate or header."""
        return not isinstance(error, ValueError | requests.exceptions.SSLError)


def require_one_host(urls: Sequence[str]) -> None:
    """Refuse to send the KB's credentials to more than one host."""
    if Login("KB").is_given and len({urlsplit(url).netloc for url in urls}) > 1:
        raise UsageError("the KB's credentials would go to several hosts; give the other endpoints as dumps")


def _shown(url: str) -> str:
    """Return an address for a message. Any of its parameters may hold a key, so none is shown."""
    return public_url(url).partition("?")[0]


def _root_cause(error: BaseException) -> BaseException:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error
