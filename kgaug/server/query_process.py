"""The program of a process that answers queries. Oxigraph cannot be interrupted, but a process can be ended."""

import faulthandler
import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import IO

import mimeparse
import msgspec
from pyoxigraph import Literal, NamedNode, QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat, Store

from kgaug import limits
from kgaug.errors import KgaugError, LimitError, QueryError, one_line
from kgaug.kb.census import labels_of
from kgaug.messages import Translatable, message, text_of
from kgaug.workspace.export import write_rows
from kgaug.workspace.query import NOT_XML, Answer, is_well_formed, plain_text, refuse_services, run_query

LENGTH_BYTES = 8  # each record in the pipes follows its length
SHOWN_ROWS = 500

_RESULT_TYPES = (
    "application/sparql-results+json",
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
    "application/json",
    "application/xml",
)
_GRAPH_TYPES = ("text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json")
_MEMORY_BYTES = 4 * 2**30
_COUNTING_SHARE = 0.1  # of the time limit, that may go into counting the rows which are not shown
_LONGEST_SHOWN = 1000  # characters of a value


class QueryRequest(msgspec.Struct, frozen=True):
    sparql: str
    accept: str = ""
    default: tuple[str, ...] = ()  # the graphs of the protocol's `default-graph-uri`
    named: tuple[str, ...] = ()
    for_screen: bool = False  # it is answered with a `ShownAnswer`
    labelling: tuple[str, ...] = ()  # the properties that name the IRIs on the screen
    store: str = ""
    seconds: float = 0.0


class ShownTerm(msgspec.Struct, frozen=True, array_like=True):
    text: str
    is_iri: bool = False
    note: str = ""  # an IRI's label, or a literal's language or datatype


class ShownAnswer(msgspec.Struct, frozen=True):
    """The start of an answer."""

    names: list[str] = []
    rows: list[list[ShownTerm]] = []
    count: int = 0  # of all its rows
    is_counted: bool = True  # or else there are more than that
    is_graph: bool = False
    truth: bool | None = None  # the answer to ASK


class QueryResponse(msgspec.Struct, frozen=True):
    status: int
    body: bytes = b""
    media_type: str = ""
    shown: ShownAnswer | None = None
    problem: Translatable = ""  # for any status but 200


def framed(record: QueryRequest | QueryResponse) -> bytes:
    data = msgspec.msgpack.encode(record)
    return len(data).to_bytes(LENGTH_BYTES) + data


def _respond(query: QueryRequest) -> QueryResponse:
    try:
        refuse_services(query.sparql)
        if query.for_screen:
            return QueryResponse(200, shown=_for_screen(query))
        return _negotiated(query)
    except KgaugError as error:
        return QueryResponse(400 if isinstance(error, QueryError | LimitError) else 500, problem=text_of(error))
    except (OSError, RuntimeError) as error:
        return QueryResponse(500, problem=message("the query failed: {fault}", fault=one_line(error)))


def _run(query: QueryRequest) -> Answer:
    return run_query(_store(query.store), query.sparql, query.default, query.named)


@lru_cache(maxsize=1)
def _store(path: str) -> Store:
    return Store.read_only(path)


# For programs


class _Bounded(io.BytesIO):
    def write(self, data: object) -> int:
        limits.require(self.tell(), limits.ANSWER_BYTES, "bytes in an answer")
        return super().write(data)  # type: ignore[arg-type]


def _negotiated(query: QueryRequest) -> QueryResponse:
    """Answer in the type that the client likes best among those that can hold the answer."""
    answer = _run(query)
    offered = _GRAPH_TYPES if isinstance(answer, QueryTriples) else _RESULT_TYPES
    wanted = _acceptable(offered, query.accept)
    if not wanted:
        return QueryResponse(406, problem=f"This answer can be given as {', '.join(offered)}.")
    media_type, out = wanted[0], _written(answer, wanted[0])
    if media_type.endswith("xml") and not is_well_formed(out):
        others = [other for other in wanted if not other.endswith("xml")]
        if not others:
            return QueryResponse(406, problem=f"{NOT_XML}. Ask for {offered[0]}.")
        media_type, out = others[0], _written(_run(query), others[0])
    return QueryResponse(200, out.getvalue(), media_type)


def _acceptable(offered: tuple[str, ...], accept: str) -> list[str]:
    """Return the types that an `Accept` header allows, the best first."""
    qualities = {}
    with suppress(ValueError):  # a header that cannot be read allows none
        qualities = {
            media_type: mimeparse.quality(media_type, accept.lower().strip(", ") or "*/*") for media_type in offered
        }
    return sorted(
        (media_type for media_type in qualities if qualities[media_type]), key=lambda media_type: -qualities[media_type]
    )


def _written(answer: Answer, media_type: str) -> io.BytesIO:
    out = _Bounded()
    if isinstance(answer, QueryTriples):
        answer.serialize(out, RdfFormat.from_media_type(media_type))
    elif media_type == "text/csv" and not isinstance(answer, QueryBoolean):
        names = [variable.value for variable in answer.variables]
        write_rows(chain([names], (map(plain_text, row) for row in answer)), out)
    else:
        answer.serialize(out, QueryResultsFormat.from_media_type(media_type))
    return out


# For the screen


def _for_screen(query: QueryRequest) -> ShownAnswer:
    answer = _run(query)
    if isinstance(answer, QueryBoolean):
        return ShownAnswer(truth=bool(answer))
    if isinstance(answer, QueryTriples):
        names = ["subject", "predicate", "object"]
    else:
        names = [variable.value for variable in answer.variables]
    store, labelling = _store(query.store), [NamedNode(iri) for iri in query.labelling]
    rows = [[_term(term, store, labelling) for term in row] for row in islice(answer, SHOWN_ROWS)]
    more, is_counted = 0, True
    if len(rows) == SHOWN_ROWS:
        more, is_counted = _count(answer, query.seconds * _COUNTING_SHARE)
    return ShownAnswer(names, rows, len(rows) + more, is_counted, isinstance(answer, QueryTriples))


def _term(term: object, store: Store, labelling: list[NamedNode]) -> ShownTerm:
    if isinstance(term, NamedNode):
        labels = labels_of(store, labelling, term.value)
        return ShownTerm(term.value, True, labels[0] if labels else "")
    text = plain_text(term)
    if len(text) > _LONGEST_SHOWN:
        text = text[:_LONGEST_SHOWN] + "…"
    if isinstance(term, Literal):
        return ShownTerm(text, note=f"@{term.language}" if term.language else term.datatype.value)
    return ShownTerm(text)


def _count(rows: Iterator[object], seconds: float) -> tuple[int, bool]:
    """Count rows for a while, and tell whether that was all of them."""
    deadline, count = time.monotonic() + seconds, 0
    for _ in rows:
        if time.monotonic() > deadline:
            return count, False
        count += 1
    return count, True


# The process


def _requests(pipe: IO[bytes]) -> Iterator[QueryRequest]:
    while data := pipe.read(int.from_bytes(pipe.read(LENGTH_BYTES))):
        yield msgspec.msgpack.decode(data, type=QueryRequest)


def _serve() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, resource.getrlimit(resource.RLIMIT_DATA)[1]))
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for query in _requests(sys.stdin.buffer):
        # This watchdog is a thread in C: it ends the process whatever Oxigraph is doing, and if the server is gone too.
        faulthandler.dump_traceback_later(query.seconds, exit=True, file=nowhere)
        reply = _respond(query)
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.buffer.write(framed(reply))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
