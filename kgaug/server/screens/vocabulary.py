"""The properties that kgaug has minted, with one of them beside its facts."""

from fastapi import APIRouter, Request, Response

from kgaug.server.screens.review_pages import number_in, opened, review_page
from kgaug.server.state import Fields, SharedState
from kgaug.values import fold
from kgaug.workspace import browse
from kgaug.workspace.vocabulary import new_properties

router = APIRouter()

_PAGE = 100
_FACTS = 8


@router.get("/vocabulary")
def vocabulary(request: Request, fields: Fields, state: SharedState) -> Response:
    text = fields.get("q", "").strip()
    with opened(request) as context:
        found = state.counted(new_properties, context.ledger, context.kb)
        found = [each for each in found if any(fold(text) in fold(name) for name in (each.label, *each.wordings))]
        # A property that was just mapped has left the list, and the next has taken its place.
        at_place = min(number_in(fields, "place") or 0, len(found) - 1)
        place = next((number for number, each in enumerate(found) if each.iri == fields.get("iri")), at_place)
        chosen = found[place] if found else None
        facts = browse.listed(context.ledger, browse.Filter(iri=chosen.iri), _FACTS) if chosen else []
        return review_page(
            request,
            context,
            "vocabulary.html",
            text=text,
            properties=found,
            start=place - place % _PAGE,
            size=_PAGE,
            place=place,
            chosen=chosen,
            facts=[fact for _, fact in facts],
        )
