"""Actions: showing what one would change, carrying it out, and saying what it did."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, cast

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from kgaug.api.reviewing import Review
from kgaug.errors import KgaugError, UsageError
from kgaug.messages import Message, message, phrase, text_of
from kgaug.review import sentences
from kgaug.server.notices import Button
from kgaug.server.responses import author_of, done, local_address
from kgaug.server.screens.review_pages import number_in, open_context, review_page
from kgaug.server.state import Fields, state_of
from kgaug.views.render import url
from kgaug.workspace.decisions import Decision
from kgaug.workspace.runs import last_run, read_runs

router = APIRouter()

Command = list[object]  # the arguments of `kgaug review`
Act = Callable[[Review], tuple[list[Decision], Command]]

_FAR_REACHING = ("merge", "split", "property")  # like all that holds everywhere, these are previewed first
_SECONDS_TO_WAIT = 20  # for the graph to follow, before the next screen is shown without that


@router.get("/preview")
def preview(request: Request, fields: Fields) -> Response:
    review = state_of(request).workspace.review(author_of(request), dry_run=True)
    made, _ = _act(fields, review)
    effect = review.effect(made)
    with open_context(request) as context:
        return review_page(
            request,
            context,
            "preview.html",
            sentences=sentences.describe_undoing(made, context.log)
            if made[0].undoes
            else sentences.describe_action(made),
            effect=effect,
            effect_sentences=sentences.describe_effect(effect),
            fields=[(name, value) for name, value in fields.multi_items() if name != "previewed"],
            origin=local_address(fields.get("origin") or fields.get("back", "")),
        )


@router.post("/decide")
def decide(request: Request, fields: Fields) -> Response:
    is_far_reaching = fields.get("everywhere") or fields.get("action") in _FAR_REACHING
    if is_far_reaching and not fields.get("previewed"):
        _act(fields, state_of(request).workspace.review(author_of(request), dry_run=True))  # a refusal leads back
        return RedirectResponse(url("/preview", **{name: fields.getlist(name) for name in fields}), 303)
    is_quick = fields.get("action") in ("accept", "reject")
    return carry_out(
        request, lambda review: _act(fields, review), fields.get("back", ""), fields.get("origin", ""), is_quick
    )


def carry_out(request: Request, act: Act, back: str, origin: str = "", is_quick: bool = False) -> Response:
    """Record an action, and go `back` with a notice. Its button to undo leads to the `origin`.

    The next screen waits for the graph, unless the action `is_quick`. The server applies that in a moment by itself.
    """
    review = state_of(request).workspace.review(author_of(request))
    if not is_quick:
        with suppress(KgaugError):  # a decision that cannot be applied must not bar its own undoing
            _apply(review)  # so that the counts are this action's alone
    with review.context() as context:
        before = last_run(context.ledger)
    made, command = act(review)
    outcome = [] if is_quick else [_outcome(review, before)]
    if made[0].undoes:
        with review.context() as context:
            return done(
                request, back, *sentences.describe_undoing(made, context.log), *outcome, command=["review", *command]
            )
    undo = Button(phrase("Undo"), "/decide", {"action": "undo", "decision": str(made[0].id), "back": origin or back})
    return done(request, back, *sentences.describe_action(made), *outcome, command=["review", *command], undo=undo)


def _act(fields: Fields, review: Review) -> tuple[list[Decision], Command]:
    def given(name: str) -> str:
        return fields.get(name, "").strip()

    fact, everywhere = given("fact"), bool(given("everywhere"))
    scope = ["--everywhere"] if everywhere else []
    match given("action"):
        case "accept":
            return review.accept(fact), ["accept", fact]
        case "reject":
            return review.reject(fact), ["reject", fact]
        case "accept-column":
            return review.accept(fact, column=True, everywhere=everywhere), ["accept", fact, "--column", *scope]
        case "reject-column":
            return review.reject(fact, column=True, everywhere=everywhere), ["reject", fact, "--column", *scope]
        case "resolve":
            return review.resolve(fact, cast(Any, given("keep"))), ["resolve", fact, "--keep", given("keep")]
        case "column":
            name, header = given("property"), given("header")
            made = review.correct_column(fact, property=name, header=header, everywhere=everywhere)
            return [made], ["column", fact, "--property", name, *spell_options(header=header), *scope]
        case "link":
            name, iri = fields.get("name", ""), given("iri")
            return [review.relink(fact, name, iri)], ["link", fact, name, *filter(None, [iri])]
        case "merge":
            return [review.merge(given("iri"), given("other"))], ["merge", given("iri"), given("other")]
        case "split":
            return _split(review, given("iri"), fields.getlist("page"))
        case "property":
            name, target, ruling = given("name"), given("to"), given("ruling")
            flags = {"approved": ["--approve"], "forbidden": ["--forbid"]}.get(ruling, spell_options(to=target))
            return [review.rule_property(name, to=target, ruling=cast(Any, ruling))], ["property", name, *flags]
        case "undo" if given("author"):
            return review.undo(everything=True, of=given("author")), ["undo", "--all", "--author", given("author")]
        case "undo":
            number = number_in(fields, "decision")
            undone = review.undo(number, action=True)
            command: Command = ["undo", number] if number else ["undo"]
            if number and len(undone) > 1:
                command.append("--action")
            return undone, command
    raise UsageError(message("the parameter {name} is missing or not valid", name="action"))


def spell_options(**values: object) -> Command:
    """Spell the options of a command, without those that are empty."""
    command: Command = []
    for name, value in values.items():
        if value not in ("", None):
            command += [f"--{name.replace('_', '-')}", value]
    return command


def _split(review: Review, iri: str, pages: Sequence[str]) -> tuple[list[Decision], Command]:
    if not pages:
        raise UsageError(phrase("tick the pages on which it is another entity"))
    with review.context() as context:
        names = [context.page_label(key) for key in pages]
    return review.split(iri, *pages), ["split", iri, *names]


def _outcome(review: Review, before: int) -> Message:
    """Put the decisions in force, and say what that changed. The server's own thread may have been quicker."""
    try:
        _apply(review)
    except KgaugError as error:
        return message("It is recorded, but could not be applied: {cause}", cause=text_of(error))
    with review.context() as context:
        if context.pending:
            return message("It is recorded, and will be in force when the current or the next run ends.")
        runs = [run for run in read_runs(context.ledger) if run.id > before and run.action == "review"]
    return sentences.describe_outcome(sum(run.added for run in runs), sum(run.removed for run in runs))


def _apply(review: Review) -> None:
    if not review.pending:
        return
    thread = ThreadPoolExecutor(1)
    applied = thread.submit(review.apply)
    thread.shutdown(wait=False)
    if wait([applied], _SECONDS_TO_WAIT).done:
        applied.result()
