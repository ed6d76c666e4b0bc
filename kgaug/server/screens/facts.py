"""The list of facts, with one of them beside its table."""

import codecs
import io
from typing import get_args

import msgspec
from fastapi import APIRouter, Request, Response
from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.errors import UsageError
from kgaug.fuse import Fact, Status
from kgaug.messages import message
from kgaug.review.context import ReviewContext
from kgaug.review.entities import current_iri
from kgaug.review.properties import bare_iri
from kgaug.review.verdicts import conflict_of
from kgaug.server.screens.review_pages import open_context, review_page
from kgaug.server.state import Fields
from kgaug.values import fold
from kgaug.views.render import url
from kgaug.workspace import browse
from kgaug.workspace.browse import Filter
from kgaug.workspace.decisions import standing
from kgaug.workspace.explain import explain
from kgaug.workspace.export import write_csv
from kgaug.workspace.facts import find_fact
from kgaug.workspace.search_keys import column_key

router = APIRouter()

_ROWS_A_PAGE = 50
_CSV_ROWS = 100_000
_KNOWN_PROPERTIES = 6  # of a subject, that are shown beside a fact
_PARAMETERS = [name for name in Filter.__struct_fields__ if name != "label"]
_STATUS_AFTER = {"accept": "accepted", "reject": "rejected"}


@router.get("/facts")
def facts(request: Request, fields: Fields) -> Response:
    with open_context(request) as context:
        wanted, chosen = _followed(context, _filter(context, fields), fields.get("fact", ""))
        wanted, numbered = _page_with(context, wanted, chosen)
        query = _parameters(wanted)
        shown = [fact for _, fact in numbered[:_ROWS_A_PAGE]]
        chosen = chosen or next(iter(shown), None)
        place = next((n for n, fact in enumerate(shown) if chosen and fact.id == chosen.id), -1)
        more = url("/facts", **query | {"after": numbered[_ROWS_A_PAGE - 1][0]}) if len(numbered) > _ROWS_A_PAGE else ""
        # A verdict shows at once, though the graph follows a moment later.
        waiting = {
            decision.fact: _STATUS_AFTER[decision.action] for decision in standing(context.pending) if decision.cells
        }

        def link(fact: Fact | None) -> str:
            return url("/facts", **query, fact=fact and fact.id)

        is_last = place + 1 >= len(shown)
        onward = (more or link(chosen)) if is_last else link(shown[place + 1])
        detail = _detail(context, chosen) if chosen else {"detail": None}
        return review_page(
            request,
            context,
            "facts.html",
            statuses=get_args(Status),
            wanted=wanted,
            query=query,
            facts=shown,
            place=place,
            more=more,
            link=link,
            onward=onward,
            status_of=lambda fact: waiting.get(fact.id, fact.status),
            **detail,
        )


@router.get("/facts.csv")
def facts_as_csv(request: Request, fields: Fields) -> Response:
    with open_context(request) as context:
        numbered = browse.listed(context.ledger, replace(_filter(context, fields), after=0), _CSV_ROWS + 1)
    if len(numbered) > _CSV_ROWS:
        raise UsageError(
            message(
                "more than {limit:,} facts match; narrow the filter, or run `kgaug export --format csv`",
                limit=_CSV_ROWS,
            )
        )
    out = io.BytesIO()
    write_csv((fact for _, fact in numbered), out)
    headers = {"Content-Disposition": 'attachment; filename="facts.csv"'}
    return Response(codecs.BOM_UTF8 + out.getvalue(), media_type="text/csv", headers=headers)


def _filter(context: ReviewContext, fields: Fields) -> Filter:
    """Read the filter. An entity may also be given by an alias or by its IRI."""
    given = {name: text for name in _PARAMETERS if (text := fields.get(name, "").strip())}
    entity = bare_iri(given.get("entity", ""))
    if entity.startswith(("http://", "https://", "urn:")):
        del given["entity"]
        given["iri"] = entity
    elif len(hits := context.kb.names.exact(entity)) == 1 and hits[0].via == "alias":
        given["label"] = context.kb.label(hits[0].iri)
    for name, text in given.items():
        try:
            msgspec.convert({name: text}, Filter, strict=False)
        except msgspec.ValidationError:
            raise UsageError(message("the parameter {name} is missing or not valid", name=name)) from None
    return msgspec.convert(given, Filter, strict=False)


def _parameters(wanted: Filter) -> dict[str, object]:
    return {name: getattr(wanted, name) for name in _PARAMETERS if getattr(wanted, name) != getattr(Filter(), name)}


def _followed(context: ReviewContext, wanted: Filter, name: str) -> tuple[Filter, Fact | None]:
    """Return the chosen fact. If a correction has replaced that, return its successor, and a filter that lists it."""
    fact = find_fact(context.ledger, name) if name else None
    successor = browse.successor(context.ledger, fact) if fact and wanted.status != "retracted" else None
    if fact and wanted == Filter():  # a bare link to a fact lists it among those of its table
        current = successor or fact
        source = current.sources[0]
        status = "retracted" if current.status == "retracted" else ""
        wanted = Filter(status=status, page=source.page, position=source.position)
    if not fact or not successor:
        return wanted, fact
    if wanted.column == column_key(fact):
        wanted = replace(wanted, column=column_key(successor))
    if wanted.property and fold(wanted.property) not in fold(successor.predicate.label):
        wanted = replace(wanted, property=successor.predicate.label)
    if wanted.iri == fact.predicate.iri:
        wanted = replace(wanted, iri=successor.predicate.iri)
    elif wanted.iri:
        wanted = replace(wanted, iri=current_iri(context, wanted.iri))
    if wanted.status:
        wanted = replace(wanted, status=successor.status)
    return replace(wanted, after=0), successor


def _page_with(context: ReviewContext, wanted: Filter, chosen: Fact | None) -> tuple[Filter, list[tuple[int, Fact]]]:
    """Return a page of the list and one fact more. If the chosen fact comes later, the page starts with it."""
    numbered = browse.listed(context.ledger, wanted, _ROWS_A_PAGE + 1)
    number = browse.number_of_fact(context.ledger, chosen) if chosen else 0
    if len(numbered) <= _ROWS_A_PAGE or number < numbered[-1][0]:
        return wanted, numbered
    wanted = replace(wanted, after=number - 1)
    return wanted, browse.listed(context.ledger, wanted, _ROWS_A_PAGE + 1)


def _detail(context: ReviewContext, fact: Fact) -> dict[str, object]:
    """Gather what is shown beside a fact: its sources, its rivals, its names, and what the KB says."""
    detail, kb, subject = explain(context.ledger, fact), context.kb, fact.subject
    properties = [] if subject.new else sorted(kb.entity(subject.iri).values, key=lambda iri: -kb.properties.uses(iri))
    same = [iri for iri in (fact.predicate.iri, *kb.properties.named(fact.predicate.label)) if iri in properties]
    known = list(dict.fromkeys(same + properties))[:_KNOWN_PROPERTIES]
    names: dict[str, Node | None] = {node.label: node for node in browse.entities_in(fact)}
    if not isinstance(fact.object, Node) and not fact.object.datatype:
        names.setdefault(fact.object_label, None)
    support = next((support for support in detail.supports if support.claim), None)
    return {
        "detail": detail,
        "support": support,
        "column": column_key(fact),
        "conflict": conflict_of(context, fact),
        "known": [(kb.properties.label(iri), kb.written(subject.iri, iri)) for iri in known],
        "names": names,
    }
