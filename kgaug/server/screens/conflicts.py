"""The conflicts, each with its values side by side, and the KB's values that were overruled."""

import io
from itertools import islice

from fastapi import APIRouter, Request, Response

from kgaug.review.verdicts import conflicts_among
from kgaug.server.screens.review_pages import number_in, open_context, review_page
from kgaug.server.state import Fields, SharedState
from kgaug.workspace import browse
from kgaug.workspace.removals import overruled

router = APIRouter()

_ROWS_A_PAGE = 20
_RIVALS = 5  # facts that are fetched for each conflict


@router.get("/conflicts")
def conflicts(request: Request, fields: Fields) -> Response:
    with open_context(request) as context:
        wanted = browse.Filter(status="conflict", after=number_in(fields, "after") or 0)
        decided = {decision.fact for decision in context.pending if decision.cells and not decision.undoes}
        numbered = browse.listed(context.ledger, wanted, _ROWS_A_PAGE * _RIVALS + len(decided))
        undecided = ((number, fact) for number, fact in numbered if fact.id not in decided)
        listed = list(islice(conflicts_among(context, undecided), _ROWS_A_PAGE + 1))
        return review_page(
            request,
            context,
            "conflicts.html",
            conflicts=listed[:_ROWS_A_PAGE],
            has_more=len(listed) > _ROWS_A_PAGE,
            after=wanted.after,
            total=browse.count_with_status(context.ledger, "conflict"),
            overruled=len(overruled(context.ledger)),
        )


@router.get("/removals.nt")
def removals(state: SharedState) -> Response:
    out = io.BytesIO()
    state.workspace.export(out, "removals")
    headers = {"Content-Disposition": 'attachment; filename="removals.nt"'}
    return Response(out.getvalue(), media_type="application/n-triples", headers=headers)
