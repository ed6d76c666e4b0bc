"""The decisions in force, an action at a time."""

from collections import Counter

from fastapi import APIRouter, Request, Response

from kgaug.review import sentences
from kgaug.review.context import ReviewContext
from kgaug.server.screens.review_pages import open_context, review_page, skip_in
from kgaug.server.state import Fields
from kgaug.views.render import url
from kgaug.workspace.decision_index import positions_of
from kgaug.workspace.decisions import Decision

router = APIRouter()

_ROWS_A_PAGE = 50


@router.get("/decisions")
def decisions(request: Request, fields: Fields) -> Response:
    author = fields.get("author", "")
    with open_context(request) as context:
        actions = sentences.by_action(context.standing)[::-1]
        chosen = [action for action in actions if author in ("", action[0].author)]
        skip = skip_in(fields, _ROWS_A_PAGE, len(chosen))
        return review_page(
            request,
            context,
            "decisions.html",
            actions=[(action, _address(context, action[0])) for action in chosen[skip : skip + _ROWS_A_PAGE]],
            total=len(chosen),
            skip=skip,
            size=_ROWS_A_PAGE,
            author=author,
            authors=Counter(action[0].author for action in actions).most_common(),
            applied=context.ledger.state.decisions_applied,
        )


def _address(context: ReviewContext, decision: Decision) -> str:
    """Return the screen of what a decision is about, if that is still there."""
    if decision.fact:
        return url("/facts", fact=decision.fact)
    if decision.node:
        return url("/entity", iri=decision.node.iri)
    if decision.action == "property":
        return url("/facts", iri=decision.property or decision.entity)
    article = context.pages.article(decision.page)
    positions = positions_of(decision, article) if article else []
    return url("/table", page=decision.page, position=positions[0]) if positions else ""
