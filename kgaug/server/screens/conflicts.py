"""The conflicts, each with its values side by side, and the KB's values that were overruled."""

import io
from itertools import islice

from fastapi import APIRouter, Request, Response

from kgaug.review.verdicts import conflicts_among
from kgaug.server.screens.review_pages import number_in, opened, review_page
from kgaug.server.state import Fields, SharedState
from kgaug.workspace import browse
from kgaug.workspace.removals import overruled

router = APIRouter()

_PAGE = 20
_RIVALS = 5  # facts in conflict that are fetched for each conflict


@router.get("/conflicts")
def conflicts(request: Request, fields: Fields) -> Response:
    with opened(request) as context:
        wanted = browse.Filter(status="conflict", after=number_in(fields, "after") or 0)
        decided = {each.fact for each in context.pending if each.cells and not each.undoes}
        numbered = browse.listed(context.ledger, wanted, _PAGE * _RIVALS + len(decided))
        found = list(
            islice(conflicts_among(context, (each for each in numbered if each[1].id not in decided)), _PAGE + 1)
        )
        return review_page(
            request,
            context,
            "conflicts.html",
            conflicts=found[:_PAGE],
            has_more=len(found) > _PAGE,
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
