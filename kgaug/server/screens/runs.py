"""The runs, what each of them changed, and taking one back."""

from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from kgaug.messages import message, phrase
from kgaug.server.notices import Button
from kgaug.server.responses import done, page
from kgaug.server.state import SharedState
from kgaug.views.glance import Glance, run_groups
from kgaug.workspace.changes import Only, changed_facts
from kgaug.workspace.runs import find_run, read_runs

router = APIRouter(prefix="/runs")

_ROWS_A_PAGE = 50

_Offset = Annotated[int, Query(ge=0, le=2**62)]  # which SQLite can take
_PageKey = Annotated[str, Query(alias="page")]


@router.get("")
def runs(request: Request, state: SharedState, skip: _Offset = 0) -> Response:
    with state.workspace.folder.reading() as ledger:
        return page(request, "runs.html", run_groups=run_groups(read_runs(ledger)), skip=skip, step=_ROWS_A_PAGE)


@router.get("/{number}")
def run(request: Request, state: SharedState, number: str, skip: _Offset = 0) -> Response:
    with state.workspace.folder.reading() as ledger:
        shown = find_run(ledger, number)
        night = Glance(shown, state.changes(ledger, shown))
    return page(request, "run.html", night=night, skip=skip, step=_ROWS_A_PAGE)


@router.get("/{number}/facts")
def facts(
    request: Request, state: SharedState, number: str, key: _PageKey = "", only: Only = "", after: _Offset = 0
) -> Response:
    with state.workspace.folder.reading() as ledger:
        shown = find_run(ledger, number)
        pages = {changed.key: changed for changed in state.changes(ledger, shown)}
        changes = []
        if not key or key in pages:
            changes = list(islice(changed_facts(ledger, shown.id, pages.get(key), after, only), _ROWS_A_PAGE + 1))
    return page(
        request,
        "changes.html",
        run=shown,
        page=pages.get(key),
        only=only,
        changes=changes[:_ROWS_A_PAGE],
        has_more=len(changes) > _ROWS_A_PAGE,
    )


@router.post("/{number}/undo")
def undo(request: Request, state: SharedState, number: int) -> Response:
    undoing = state.workspace.undo(number)
    outcome = message(
        "Run {number} is undone. Facts taken out: {removed:,}. Put back: {added:,}.",
        number=number,
        removed=undoing.removed,
        added=undoing.added,
    )
    redo = Button(phrase("Undo"), f"/runs/{undoing.id}/undo")
    return done(request, f"/runs/{undoing.id}", outcome, command=["undo", number], undo=redo)
