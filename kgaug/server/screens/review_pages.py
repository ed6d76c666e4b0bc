"""What the screens of review share."""

from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta

from fastapi import Request, Response

from kgaug.errors import UsageError
from kgaug.messages import message
from kgaug.review import sentences
from kgaug.review.context import ReviewContext
from kgaug.review.linking import name_with_sense
from kgaug.server.responses import author_of, page
from kgaug.server.state import Fields, state_of
from kgaug.workspace.decisions import Decision, standing

_MOMENT = timedelta(seconds=3)  # in which the server usually applies a verdict, so that it is not worth a warning
_LONGEST_NUMBER = 18  # digits, which SQLite can take


def open_context(request: Request) -> AbstractContextManager[ReviewContext]:
    return state_of(request).workspace.review(author_of(request)).context()


def review_page(request: Request, context: ReviewContext, template: str, /, **values: object) -> Response:
    """Render a screen of review, with a warning if the graph is behind the decisions."""
    naming = {
        "describe_action": sentences.describe_action,
        "name_with_sense": name_with_sense,
        "title_of": context.page_title,
        "table_title": context.table_title,
    }
    return page(request, f"review/{template}", pending=_overdue(context), **naming, **values)


def number_in(fields: Fields, name: str) -> int | None:
    text = fields.get(name, "").strip()
    if text and not (text.isdecimal() and len(text) <= _LONGEST_NUMBER):
        raise UsageError(message("the parameter {name} is missing or not valid", name=name))
    return int(text) if text else None


def skip_in(fields: Fields, step: int, total: int) -> int:
    """Return how many rows of a list to pass over. If decisions have shortened it, its last page is shown."""
    last_page = max(total - 1, 0) // step
    return min(number_in(fields, "skip") or 0, last_page * step)


def _overdue(context: ReviewContext) -> list[list[Decision]]:
    """Return the actions that the graph does not follow yet, but for single verdicts that were given just now."""
    pending = context.pending
    if not pending:
        return []
    is_recent = datetime.now(UTC) - datetime.fromisoformat(pending[0].time) < _MOMENT
    if is_recent and all(map(sentences.is_single_verdict, pending)):
        return []
    undoing = [decision for decision in pending if decision.undoes and decision.undoes < pending[0].id]
    return sentences.by_action(sorted([*standing(pending), *undoing], key=lambda decision: decision.id))
