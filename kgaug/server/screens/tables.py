"""Review by table: the queue of signatures, and a table with its interpretation drawn on it."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse
from msgspec.structs import asdict, replace

from kgaug.api.reviewing import Review
from kgaug.errors import UsageError
from kgaug.interpret.patterns import REVERSED, Patterns
from kgaug.messages import text_of
from kgaug.review import sentences
from kgaug.review.context import ReviewContext
from kgaug.review.effects import effect_of
from kgaug.review.table_changes import correct_table
from kgaug.review.tables import TableAt, caption_of, reviewed_table, table_at
from kgaug.server.responses import language_of
from kgaug.server.screens.actions import Command, carry_out
from kgaug.server.screens.review_pages import number_in, open_context, review_page, skip_in
from kgaug.server.screens.table_form import TableForm
from kgaug.server.state import Fields, SharedState
from kgaug.views.drawing import drawn
from kgaug.views.render import url
from kgaug.words import script_of
from kgaug.workspace.decisions import Decision
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pages import Pages
from kgaug.workspace.queue import QueuedSignature, queue

router = APIRouter()

_ROWS_A_PAGE = 40
_LINKED_ALIKE = 8  # tables of the same kind that are linked to


@router.get("/tables")
def kinds_in_doubt(request: Request, fields: Fields, state: SharedState) -> Response:
    with open_context(request) as context:
        context.require_model()
        kinds = state.counted(_queue, context.ledger)
        skip = skip_in(fields, _ROWS_A_PAGE, len(kinds))
        listed = [
            (kind, _address(kind, place), *caption_of(context, kind.page, kind.position))
            for place, kind in enumerate(kinds[skip : skip + _ROWS_A_PAGE], skip)
        ]
        return review_page(
            request,
            context,
            "queue.html",
            kinds=listed,
            total=len(kinds),
            skip=skip,
            size=_ROWS_A_PAGE,
            doubt=round(sum(kind.doubt for kind in kinds)),
            most=kinds[0].doubt if kinds else 1,
        )


@router.get("/table")
def table(request: Request, fields: Fields, state: SharedState) -> Response:
    form, made, problem = TableForm.of(fields), [], None
    with open_context(request) as context:
        at = _table_in(context, fields)
        if fields.get("preview") or fields.get("nothing"):
            try:
                made = [correct_table(context, at, form.changes(), form.everywhere)]
            except UsageError as error:
                problem = text_of(error)
        shown = reviewed_table(context, at, made)
        if (form.region or 0) >= len(shown.reading.frames):
            form = replace(form, region=None)
        effect = effect_of(context, made) if made else None
        return review_page(
            request,
            context,
            "table.html",
            table=shown,
            form=form,
            values=form.values(shown.reading),
            drawing=drawn(shown.reading, form.region or 0, is_whole=bool(fields.get("whole"))),
            problem=problem,
            made=made,
            effect=effect,
            effect_sentences=sentences.describe_effect(effect) if effect else [],
            words=sentences,
            patterns=_pattern_names(context.corpus.knowledge.patterns, language_of(request)),
            alike=shown.alike[1 : _LINKED_ALIKE + 1],
            place=number_in(fields, "place"),
            **_neighbours(state.counted(_queue, context.ledger), shown.reading.signature, number_in(fields, "place")),
        )


@router.post("/table")
def apply(request: Request, fields: Fields) -> Response:
    form = TableForm.of(fields)
    if not form.is_as_shown:  # the reviewer has yet to see what the last edits change
        return RedirectResponse(url("/table", **{name: fields.getlist(name) for name in fields}, preview=1), 303)
    with open_context(request) as context:
        at = _table_in(context, fields)
        name = f"{context.page_label(at.page)}#{at.position}"

    def act(review: Review) -> tuple[list[Decision], Command]:
        return [review.correct_table(name, **asdict(form.changes()), everywhere=form.everywhere)], form.command(name)

    kept = {field: fields.get(field) for field in ("everywhere", "place")}
    return carry_out(request, act, url("/table", page=at.page, position=at.position, region=form.region, **kept))


def _queue(ledger: Ledger) -> list[QueuedSignature]:
    return queue(Pages(ledger).yields())


def _table_in(context: ReviewContext, fields: Fields) -> TableAt:
    return table_at(context, context.page_key(fields.get("page", "")), number_in(fields, "position") or 0)


def _address(kind: QueuedSignature, place: int) -> str:
    return url("/table", page=kind.page, position=kind.position, everywhere=1, place=place)


def _neighbours(kinds: list[QueuedSignature], signature: str, place: int | None) -> dict[str, str]:
    """Return the addresses before and after a kind in the queue. If it has left that, the next has its place."""
    own = next((number for number, kind in enumerate(kinds) if kind.signature == signature), None)
    if own is None:
        after = place or 0
        before = after - 1
    else:
        before, after = own - 1, own + 1
    return {
        "previous": _address(kinds[before], before) if 0 <= before < len(kinds) else "",
        "following": _address(kinds[after], after) if after < len(kinds) else "",
    }


def _pattern_names(patterns: Patterns, language: str) -> dict[str, str]:
    """Name each pattern by a property that runs from the subject to the rows, in the reader's script."""
    names = {}
    for pattern, described in patterns.items():
        forward = [name for name in described.properties if not name.startswith(REVERSED)]
        own = next((name for name in forward if script_of(name).tag == language), "")
        names[pattern] = f"{own} ({pattern})" if own else pattern.replace("_", " ")
    return names
