"""Search, an entity's page, and choosing an entity to link to or to merge with."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from kgaug.fuse.amending import named_entities
from kgaug.review import entities, linking
from kgaug.review.columns import origin_of
from kgaug.server.responses import local_address
from kgaug.server.screens.review_pages import open_context, review_page
from kgaug.server.state import Fields
from kgaug.views.render import url
from kgaug.workspace import browse

router = APIRouter()

_SHOWN_ENTITIES = 25
_SHOWN_PAGES = 12
_SHOWN_FACTS = 12


@router.get("/search")
def search(request: Request, q: str = "") -> Response:
    text = q.strip()
    with open_context(request) as context:
        facts = browse.listed(context.ledger, browse.Filter(entity=text), _SHOWN_FACTS + 1) if text else []
        return review_page(
            request,
            context,
            "search.html",
            text=text,
            hits=entities.search(context, text, _SHOWN_ENTITIES + 1),
            most=_SHOWN_ENTITIES,
            pages=browse.pages_having(context.ledger, text)[:_SHOWN_PAGES],
            facts=[fact for _, fact in facts[:_SHOWN_FACTS]],
            has_more=len(facts) > _SHOWN_FACTS,
        )


@router.get("/entity")
def entity(request: Request, iri: str) -> Response:
    """A query's answer leads here from any IRI, so that of a property is passed on to its facts."""
    with open_context(request) as context:
        profile = context.kb.profile
        is_minted_property = iri.startswith(profile.property_namespace) and not iri.startswith(profile.entity_namespace)
        if is_minted_property or iri in context.kb.census.properties:
            return RedirectResponse(url("/facts", iri=iri), 303)
        description = entities.describe_entity(context, iri)
        merges = linking.merges_of(context, description.node.iri)
        return review_page(request, context, "entity.html", entity=description, asked=iri, merges=merges)


@router.get("/entity/merge")
def choose_duplicate(request: Request, iri: str, q: str = "") -> Response:
    with open_context(request) as context:
        node = entities.entity_at(context, entities.current_iri(context, iri))
        text = q.strip() or node.label
        hits = [hit for hit in entities.search(context, text, _SHOWN_ENTITIES) if hit.node.iri != node.iri]
        return review_page(request, context, "merge.html", node=node, text=text, hits=hits)


@router.get("/link")
def choose_entity(request: Request, fields: Fields) -> Response:
    name = fields.get("name", "")
    text = fields.get("q", "").strip() or name
    with open_context(request) as context:
        origin = origin_of(context, context.live_fact(fields.get("fact", "")))
        uses = named_entities(origin.claim.candidate)
        current = next((node for written, node in uses if name in (written, node.label)), None)
        hits = entities.search(context, text, _SHOWN_ENTITIES)
        return review_page(
            request,
            context,
            "link.html",
            origin=origin,
            name=name,
            text=text,
            current=current,
            hits=hits,
            back=local_address(fields.get("back") or f"/facts?fact={origin.fact.id}"),
        )
