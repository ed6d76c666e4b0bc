"""Queries run in child processes, since Oxigraph cannot be interrupted. This module is also their program."""

import faulthandler
import io
import os
import re
import subprocess
import sys
import threading
import time
from functools import lru_cache
from itertools import chain, islice
from typing import IO

import msgspec
from pyoxigraph import QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat, Store

from kgaug import limits
from kgaug.errors import KgaugError, LimitError, QueryError, one_line
from kgaug.workspace.export import write_rows
from kgaug.workspace.query import Answer, plain_text, run_query

_RESULTS = (
    "application/sparql-results+json",
    "application/sparql-results+xml",
    "text/csv",
    "text/tab-separated-values",
    "application/json",
    "application/xml",
)
_GRAPHS = ("text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json")
_PROCESSES = 4
_MEMORY = 4 * 2**30
PREVIEW = "preview"  # rows of text in JSON, for the query box
PREVIEW_ROWS = 500


class Question(msgspec.Struct, frozen=True):
    sparql: str
    accept: str = ""
    default: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    store: str = ""
    seconds: float = 0.0


class Reply(msgspec.Struct, frozen=True):
    status: int
    body: bytes
    media_type: str = "text/plain"


class QueryPool:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._free = seconds, threading.Semaphore(_PROCESSES)
        self._idle: list[subprocess.Popen[bytes]] = []

    def ask(self, question: Question) -> Reply:
        """Return the whole answer or an error, never part of one."""
        if not self._free.acquire(timeout=2 * self._seconds):
            return Reply(503, b"The server is busy with other queries.")
        try:
            process, started = self._process(), time.monotonic()
            assert process.stdin and process.stdout
            _send(process.stdin, msgspec.structs.replace(question, seconds=self._seconds))
            if reply := _receive(process.stdout):
                self._idle.append(process)
                return msgspec.msgpack.decode(reply, type=Reply)
            process.communicate()
            late = time.monotonic() - started >= self._seconds
            cause = f"at the limit of {self._seconds:g} seconds" if late else "for lack of memory"
            return Reply(503, f"The query was stopped {cause}.".encode())
        finally:
            self._free.release()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().communicate()

    def _process(self) -> "subprocess.Popen[bytes]":
        try:
            while (process := self._idle.pop()).poll() is not None:
                process.communicate()
        except IndexError:
            command = [sys.executable, "-P", "-m", __name__]
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
        return process


def refuse_services(sparql: str) -> None:
    """Refuse SERVICE, which would send requests, by asking Oxigraph's own parser.

    A query that still parses with that word misspelt throughout has it only in names and strings.
    """
    unescaped = re.sub(r"\\(?:u|U0000)00([4-7][0-9A-Fa-f])", lambda code: chr(int(code[1], 16)), sparql)
    misspelt, count = re.subn("(servic)e", r"\1q", unescaped, flags=re.IGNORECASE)
    if count:
        try:
            run_query(Store(), misspelt)
        except QueryError as error:
            raise QueryError(f"SERVICE is not allowed; if the query has none, {error}") from None


def negotiate(accept: str, offered: tuple[str, ...]) -> str | None:
    """Choose by quality, taking for each type the most specific range that names it."""
    qualities: dict[str, float] = {}
    for part in (accept or "*/*").lower().split(","):
        found = re.search(r";\s*q=([01](?:\.\d*)?)", part)
        qualities[part.partition(";")[0].strip()] = float(found[1]) if found else 1.0

    def quality(media_type: str) -> float:
        ranges = (media_type, media_type.partition("/")[0] + "/*", "*/*")
        return next((qualities[each] for each in ranges if each in qualities), 0.0)

    return best if quality(best := max(offered, key=quality)) else None


class _Bounded(io.BytesIO):
    def write(self, data: object) -> int:
        limits.require(self.tell(), limits.ANSWER_BYTES, "bytes in an answer")
        return super().write(data)  # type: ignore[arg-type]


def _answer(question: Question) -> Reply:
    try:
        refuse_services(question.sparql)
        answer = run_query(_store(question.store), question.sparql, question.default, question.named)
        if question.accept == PREVIEW:
            return Reply(200, msgspec.json.encode(_preview(answer)))
        offered = _GRAPHS if isinstance(answer, QueryTriples) else _RESULTS
        if not (media_type := negotiate(question.accept, offered)):
            return Reply(406, f"This answer can be given as {', '.join(offered)}.".encode())
        _write(answer, media_type, out := _Bounded())
        return Reply(200, out.getvalue(), media_type)
    except (KgaugError, OSError, RuntimeError) as error:
        return Reply(400 if isinstance(error, QueryError | LimitError) else 500, one_line(error).encode())


def _write(answer: Answer, media_type: str, out: IO[bytes]) -> None:
    if isinstance(answer, QueryTriples):
        answer.serialize(out, RdfFormat.from_media_type(media_type))
    elif media_type == "text/csv" and not isinstance(answer, QueryBoolean):
        write_rows(chain([[each.value for each in answer.variables]], (map(plain_text, row) for row in answer)), out)
    else:
        answer.serialize(out, QueryResultsFormat.from_media_type(media_type))


def _preview(answer: Answer) -> list[list[str]]:
    if isinstance(answer, QueryBoolean):
        return [["true" if answer else "false"]]
    names = (
        ["subject", "predicate", "object"]
        if isinstance(answer, QueryTriples)
        else [each.value for each in answer.variables]
    )
    return [names, *(list(map(plain_text, row)) for row in islice(answer, PREVIEW_ROWS + 1))]


@lru_cache(maxsize=1)
def _store(path: str) -> Store:
    return Store.read_only(path)


def _send(pipe: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> bytes:
    data = pipe.read(size := int.from_bytes(pipe.read(8)))
    return data if len(data) == size else b""


def _serve() -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY, resource.getrlimit(resource.RLIMIT_DATA)[1]))
    nowhere = os.open(os.devnull, os.O_WRONLY)
    while data := _receive(sys.stdin.buffer):
        question = msgspec.msgpack.decode(data, type=Question)
        # This watchdog is a thread in C: it ends the process whatever Oxigraph is doing, and if the server is gone too.
        faulthandler.dump_traceback_later(question.seconds, exit=True, file=nowhere)
        reply = _answer(question)
        faulthandler.cancel_dump_traceback_later()
        _send(sys.stdout.buffer, reply)


if __name__ == "__main__":
    _serve()
