"""The processes that answer queries. One whose client has gone is ended at once, which frees its place."""

import asyncio
import sys
import time
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

import msgspec
from fastapi import Request

from kgaug.messages import message, phrase
from kgaug.server import query_process
from kgaug.server.query_process import LENGTH_BYTES, QueryRequest, QueryResponse, framed

_PROCESSES = 4
_TURNS_WAITED = 2  # a query waits this many time limits for a free process


class QueryPool:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._free = asyncio.Semaphore(_PROCESSES)
        self._idle: list[Process] = []

    async def ask(self, query: QueryRequest, request: Request) -> QueryResponse:
        """Return the whole answer or an error, never part of one. The request's body must have been read."""
        asking = asyncio.create_task(self._in_turn(msgspec.structs.replace(query, seconds=self._seconds)))
        leaving = asyncio.create_task(request.receive())  # type: ignore[var-annotated, arg-type]
        try:
            await asyncio.wait([asking, leaving], return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            asking.cancel()
        await asyncio.wait([asking])
        return QueryResponse(503, problem=phrase("The query was stopped.")) if asking.cancelled() else asking.result()

    async def close(self) -> None:
        while self._idle:
            await _end(self._idle.pop())

    async def _in_turn(self, query: QueryRequest) -> QueryResponse:
        try:
            async with asyncio.timeout(_TURNS_WAITED * self._seconds):
                await self._free.acquire()
        except TimeoutError:
            return QueryResponse(503, problem=phrase("The server is busy with other queries."))
        try:
            return await self._answer(query)
        finally:
            self._free.release()

    async def _answer(self, query: QueryRequest) -> QueryResponse:
        process, started = await self._process(), time.monotonic()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(framed(query))
            length = int.from_bytes(await process.stdout.readexactly(LENGTH_BYTES))
            data = await process.stdout.readexactly(length)
        except asyncio.IncompleteReadError:
            await _end(process)
            if time.monotonic() - started < self._seconds:
                return QueryResponse(503, problem=phrase("The query was stopped for lack of memory."))
            cause = message("The query was stopped at the limit of {seconds:g} seconds.", seconds=self._seconds)
            return QueryResponse(503, problem=cause)
        except asyncio.CancelledError:
            await _end(process)
            raise
        self._idle.append(process)
        return msgspec.msgpack.decode(data, type=QueryResponse)

    async def _process(self) -> Process:
        while self._idle:
            process = self._idle.pop()
            if process.returncode is None:
                return process
        command = [sys.executable, "-P", "-m", query_process.__name__]
        return await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, start_new_session=True)


async def _end(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
    await process.communicate()
