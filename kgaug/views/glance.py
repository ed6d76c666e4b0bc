"""A run at a glance, for the screens, the report and the terminal: what it changed, and what needs a person."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from kgaug.messages import Message, Translatable, message, phrase, plural
from kgaug.workspace.changes import PageChanges, changes_by_page
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.runs import Run

_ACTIONS = {
    "augment": phrase("Refresh"),
    "results": phrase("Reading of papers"),
    "review": phrase("Decisions applied"),
    "recalibrate": phrase("Recalibration"),
    "forget": phrase("Sources forgotten"),
}


class Advice(Struct, frozen=True):
    text: Translatable
    command: str = ""


class Glance(Struct, frozen=True):
    run: Run
    pages: list[PageChanges]

    @property
    def advice(self) -> list[Advice]:
        return list(_advice(self.run))


class RunGroup(Struct):
    """One run, or several in a row that applied decisions. Each verdict makes one, and they would bury the nights."""

    first: Run
    last: Run
    added: int
    removed: int


def glance(ledger: Ledger, run: Run) -> Glance:
    return Glance(run, changes_by_page(ledger, run.id))


def run_groups(runs: Iterable[Run]) -> list[RunGroup]:
    """Gather runs that are given in order, and return the latest first."""
    gathered: list[RunGroup] = []
    for run in runs:
        if gathered and run.action == gathered[-1].last.action == "review":
            gathered[-1].last = run
            gathered[-1].added += run.added
            gathered[-1].removed += run.removed
        else:
            gathered.append(RunGroup(run, run, run.added, run.removed))
    return gathered[::-1]


def action_of(run: Run) -> Message:
    verb, _, undone = run.action.partition(" ")
    return message("Undoing of run {number}", number=undone) if verb == "undo" else Message(_ACTIONS.get(verb, verb))


def _advice(run: Run) -> Iterator[Advice]:
    if run.kept:
        held_back = plural(
            "{count:,} page looks damaged, and keeps its old facts. If the loss is real, accept it by the title:",
            "{count:,} pages look damaged, and keep their old facts. Accept a real loss by its title:",
            run.kept,
        )
        yield Advice(held_back, "kgaug augment --accept-loss PAGE")
    if run.pages_missing:
        missing = plural(
            "The file of {count:,} page is gone, and its facts stay. To retract them:",
            "The files of {count:,} pages are gone, and their facts stay. To retract them:",
            run.pages_missing,
        )
        yield Advice(missing, "kgaug forget --missing")
    if run.renamed_terms:
        yield Advice(
            message("Properties were renamed. Check your saved queries against {file}.", file=run.renamed_terms)
        )
    if run.asked and run.asked.failed:
        unanswered = plural(
            "The language model did not answer {count:,} question. The next run asks again. Cause: {cause}",
            "The language model did not answer {count:,} questions. The next run asks again. Cause: {cause}",
            run.asked.failed,
            cause="; ".join(run.asked.reasons),
        )
        yield Advice(unanswered)
    if run.misses_kb:
        yield Advice(phrase("No name of the KB was recognised. Check that it covers these pages, in their language."))
    if run.is_refresh and not run.pages:
        yield Advice(phrase("No page was read. Check the inputs."))
    elif run.barren:
        yield Advice(phrase("No fact was accepted. The held facts and the tables that gave nothing say why."))
