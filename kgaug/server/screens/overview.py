"""The first screen: the last refresh at a glance, and how the workspace stands."""

from datetime import UTC, datetime
from itertools import islice
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from kgaug.server.responses import page
from kgaug.server.state import SharedState
from kgaug.views.glance import Glance, run_groups
from kgaug.views.overview import overview
from kgaug.workspace.pending import Pending
from kgaug.workspace.runs import last_refresh, read_runs
from kgaug.workspace.silent_tables import silent_tables

router = APIRouter()

_SHOWN_RUNS = 6
_TABLES_A_PAGE = 50


@router.get("/")
def home(request: Request, state: SharedState) -> Response:
    with state.workspace.folder.reading() as ledger:
        run = last_refresh(ledger)
        return page(
            request,
            "overview.html",
            night=run and Glance(run, state.changes(ledger, run)),
            days_ago=(datetime.now(UTC) - datetime.fromisoformat(run.started)).days if run else 0,
            is_unfinished=Pending(ledger).unexamined,
            overview=state.counted(overview, ledger),
            run_groups=run_groups(read_runs(ledger))[:_SHOWN_RUNS],
        )


@router.get("/silent")
def silent(
    request: Request, state: SharedState, why: str = "", skip: Annotated[int, Query(ge=0, le=2**31)] = 0
) -> Response:
    with state.workspace.folder.reading() as ledger:
        return page(
            request,
            "silent.html",
            causes=state.counted(overview, ledger).causes,
            tables=list(islice(silent_tables(ledger, why, skip), _TABLES_A_PAGE)),
            why=why,
            skip=skip,
            step=_TABLES_A_PAGE,
        )
