"""The properties that kgaug has minted, with one of them beside its facts."""

from fastapi import APIRouter, Request, Response

from kgaug.server.screens.review_pages import number_in, open_context, review_page
from kgaug.server.state import Fields, SharedState
from kgaug.values import fold
from kgaug.workspace import browse
from kgaug.workspace.vocabulary import NewProperty, new_properties

router = APIRouter()

_ROWS_A_PAGE = 100
_SHOWN_FACTS = 8


@router.get("/vocabulary")
def vocabulary(request: Request, fields: Fields, state: SharedState) -> Response:
    text = fields.get("q", "").strip()
    with open_context(request) as context:
        properties = [
            minted for minted in state.counted(new_properties, context.ledger, context.kb) if _has_text(minted, text)
        ]
        # A property that was just mapped has left the list, and the next has taken its place.
        at_place = min(number_in(fields, "place") or 0, len(properties) - 1)
        place = next((number for number, minted in enumerate(properties) if minted.iri == fields.get("iri")), at_place)
        chosen = properties[place] if properties else None
        facts = browse.listed(context.ledger, browse.Filter(iri=chosen.iri), _SHOWN_FACTS) if chosen else []
        return review_page(
            request,
            context,
            "vocabulary.html",
            text=text,
            properties=properties,
            start=place - place % _ROWS_A_PAGE,
            size=_ROWS_A_PAGE,
            place=place,
            chosen=chosen,
            facts=[fact for _, fact in facts],
        )


def _has_text(minted: NewProperty, text: str) -> bool:
    return any(fold(text) in fold(name) for name in (minted.label, *minted.wordings))
