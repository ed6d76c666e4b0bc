"""Search, an entity's page, and choosing an entity to link to or to merge with."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from kgaug.fuse.amending import named_entities
from kgaug.review import entities, linking
from kgaug.review.columns import origin_of
from kgaug.server.responses import local
from kgaug.server.screens.review_pages import opened, review_page
from kgaug.server.state import Fields
from kgaug.views.render import url
from kgaug.workspace import browse

router = APIRouter()

_ENTITIES = 25
_PAGES = 12
_FACTS = 12


@router.get("/search")
def search(request: Request, q: str = "") -> Response:
    text = q.strip()
    with opened(request) as context:
        facts = browse.listed(context.ledger, browse.Filter(entity=text), _FACTS + 1) if text else []
        return review_page(
            request,
            context,
            "search.html",
            text=text,
            found=entities.search(context, text, _ENTITIES + 1),
            most=_ENTITIES,
            pages=browse.pages_having(context.ledger, text)[:_PAGES],
            facts=[fact for _, fact in facts[:_FACTS]],
            has_more=len(facts) > _FACTS,
        )


@router.get("/entity")
def entity(request: Request, iri: str) -> Response:
    """A query's answer leads here from any IRI, so that of a property is passed on to its facts."""
    with opened(request) as context:
        profile = context.kb.profile
        is_minted_property = iri.startswith(profile.property_namespace) and not iri.startswith(profile.entity_namespace)
        if is_minted_property or iri in context.kb.census.properties:
            return RedirectResponse(url("/facts", iri=iri), 303)
        found = entities.describe_entity(context, iri)
        merges = linking.merges_of(context, found.node.iri)
        return review_page(request, context, "entity.html", entity=found, asked=iri, merges=merges)


@router.get("/entity/merge")
def choose_twin(request: Request, iri: str, q: str = "") -> Response:
    with opened(request) as context:
        node = entities.entity_at(context, entities.current_iri(context, iri))
        text = q.strip() or node.label
        found = [each for each in entities.search(context, text, _ENTITIES) if each.node.iri != node.iri]
        return review_page(request, context, "merge.html", node=node, text=text, found=found)


@router.get("/link")
def choose_entity(request: Request, fields: Fields) -> Response:
    name = fields.get("name", "")
    text = fields.get("q", "").strip() or name
    with opened(request) as context:
        origin = origin_of(context, context.live_fact(fields.get("fact", "")))
        uses = named_entities(origin.claim.candidate)
        current = next((node for written, node in uses if name in (written, node.label)), None)
        found = entities.search(context, text, _ENTITIES)
        return review_page(
            request,
            context,
            "link.html",
            origin=origin,
            name=name,
            text=text,
            current=current,
            found=found,
            back=local(fields.get("back") or f"/facts?fact={origin.fact.id}"),
        )
