"""What the routes share."""

import threading
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from typing import Annotated, Any, TypeVar, cast
from urllib.parse import parse_qsl

from fastapi import Depends, Request
from msgspec.structs import replace
from pyoxigraph import Store
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams

from kgaug.api import Workspace
from kgaug.errors import KgaugError, UsageError
from kgaug.messages import phrase
from kgaug.server.notices import Notices
from kgaug.server.query_pool import QueryPool
from kgaug.server.query_process import QueryRequest, QueryResponse
from kgaug.values import fold
from kgaug.workspace.changes import PageChanges, changes_by_page
from kgaug.workspace.graph import Graph, minted_properties
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.query import published
from kgaug.workspace.runs import Run, last_refresh, last_run

_POLL_SECONDS = 0.5  # between looks for decisions to apply
_REMEMBERED_COUNTS = 12

_Count = TypeVar("_Count")


class ServerState:
    def __init__(self, workspace: Workspace, seconds: float, author: str) -> None:
        self.workspace = workspace
        self.author = author
        self._pool = QueryPool(seconds)
        self.notices = Notices()
        self._counts: dict[Hashable, Any] = {}
        self._counting = threading.Lock()

    async def ask(self, query: QueryRequest, request: Request) -> QueryResponse:
        """Run a query on the snapshot that is published now, for as long as the client waits."""
        store = await run_in_threadpool(published, self.workspace.folder)
        return await self._pool.ask(replace(query, store=str(store)), request)

    def graph(self) -> Graph:
        return Graph(Store.read_only(str(published(self.workspace.folder))), self.workspace.loaded_kb())

    def counted(self, count: Callable[..., _Count], ledger: Ledger, *arguments: Hashable) -> _Count:
        """Call a function that reads much of the ledger, once until the next run."""
        return self._remembered((count, last_run(ledger), *arguments), lambda: count(ledger, *arguments))

    def changes(self, ledger: Ledger, run: Run) -> list[PageChanges]:
        """Return what a run changed. Verdicts do not alter that, so it is counted once until the next refresh."""
        refresh = last_refresh(ledger) or run
        return self._remembered((run.id, run.started, refresh.id), lambda: changes_by_page(ledger, run.id))

    def properties_starting(self, prefix: str) -> list[tuple[str, str]]:
        """Return the IRIs and names of the KB's properties and the new ones: exact names first, then the most used."""
        kb, start = self.workspace.loaded_kb(), fold(prefix)
        with self.workspace.folder.reading() as ledger:
            minted = self.counted(minted_properties, ledger)
        names = {iri: kb.properties.label(iri) for iri in kb.census.properties} | minted
        fitting = [(iri, name) for iri, name in names.items() if iri == prefix or fold(name).startswith(start)]
        return sorted(fitting, key=lambda pair: (fold(pair[1]) != start, -kb.properties.uses(pair[0])))

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        stop = threading.Event()
        thread = threading.Thread(target=self._apply_decisions, args=[stop], daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()
            await self._pool.close()

    def _remembered(self, key: Hashable, count: Callable[[], _Count]) -> _Count:
        """Keep the counts that were last asked for."""
        with self._counting:
            self._counts[key] = self._counts.pop(key) if key in self._counts else count()
            if len(self._counts) > _REMEMBERED_COUNTS:
                del self._counts[next(iter(self._counts))]
            return cast(_Count, self._counts[key])

    def _apply_decisions(self, stop: threading.Event) -> None:
        review = self.workspace.review(self.author)
        last_error = ""
        while not stop.wait(_POLL_SECONDS):
            try:
                if review.pending:
                    review.apply()
            except KgaugError as error:
                if str(error) != last_error:
                    last_error = str(error)
                    self.workspace.progress.say(f"Decisions are recorded and not yet applied: {error}")


def state_of(request: Request) -> ServerState:
    state: ServerState = request.app.state.kgaug
    return state


async def _fields(request: Request) -> QueryParams:
    """Return the parameters of the URL and of a form. A query that is posted as it is counts as `query`."""
    fields = request.query_params.multi_items()
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        body = (await request.body()).decode()
        if media_type == "application/x-www-form-urlencoded":
            fields += parse_qsl(body, keep_blank_values=True, errors="strict")
        elif media_type == "application/sparql-query":
            fields.append(("query", body))
        elif media_type == "application/sparql-update":
            fields.append(("update", body))
    except UnicodeDecodeError:
        raise UsageError(phrase("the request is not UTF-8")) from None
    return QueryParams(fields)


SharedState = Annotated[ServerState, Depends(state_of)]
Fields = Annotated[QueryParams, Depends(_fields)]
