"""Review: decisions about facts, columns and links, and putting them in force."""

import getpass
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace
from pyoxigraph import NamedNode

from kgaug.api.arguments import one_of
from kgaug.corpus.corrections import Describes
from kgaug.errors import BusyError, UsageError
from kgaug.fuse import Claim, Fact
from kgaug.pipeline import reviewing
from kgaug.tables import Table
from kgaug.values import is_property_name
from kgaug.workspace import browse
from kgaug.workspace.decisions import Action, Decision
from kgaug.workspace.facts import find_fact
from kgaug.workspace.pages import Pages
from kgaug.workspace.runs import Run
from kgaug.workspace.spots import column_spot
from kgaug.workspace.support import Supports

if TYPE_CHECKING:
    from kgaug.api.workspace import Workspace


class Review:
    """A decision is recorded at once, even during a refresh. `apply`, or the next run, puts it in force."""

    def __init__(self, workspace: "Workspace", author: str = "") -> None:
        self._workspace, self._folder, self.author = workspace, workspace.folder, author or _user()

    def accept(self, *facts: str, column: bool = False) -> list[Decision]:
        """Accept facts by their ids; with `column`, also all that their tables give with the same property."""
        return self._judge("accept", facts, column)

    def reject(self, *facts: str, column: bool = False) -> list[Decision]:
        return self._judge("reject", facts, column)

    def correct_column(self, fact: str, *, property: str = "", describes: Describes = "", header: str = "") -> Decision:
        """Correct the column that a fact's object came from, or another `header` of its table.

        Give its `property` as a name or an IRI, or say that it `describes` the `pair` of page and row, or the `row`.
        """
        if not (property := property.strip()) and not one_of(describes, Describes, "thing that a column describes"):
            raise UsageError("give the column's property, or say whether it describes the pair or the row")
        if property and not is_property_name(property) and not _is_iri(property):
            raise UsageError(f"{property} is neither an IRI nor a short name")
        decision, claim, table = self._correction("column", fact)
        place = claim.candidate.place
        if describes and claim.candidate.kind != "relational":
            raise UsageError("only a column of a relational table describes the pair or the row")
        name = header.partition(" (")[0] or place.header
        column = column_spot(table, place.row, place.column if name == place.header else None, name)
        return self._record(replace(decision, column=column, header=name, property=property, describes=describes))[0]

    def relink(self, fact: str, name: str, entity: str = "") -> Decision:
        """Point a name of a fact at an entity of the KB, or without one at a new entity, throughout its page."""
        decision, claim, _ = self._correction("link", fact)
        said = claim.candidate
        if name not in (said.subject.label, said.object_label):
            raise UsageError(f"the fact names {said.subject.label} and {said.object_label}, not {name}")
        store = self._workspace.loaded_kb().store
        if entity and not (_is_iri(entity) and any(store.quads_for_pattern(NamedNode(entity), None, None))):
            raise UsageError(f"{entity}: the KB has no such entity")
        written = said.written_subject if name == said.subject.label and name != said.object_label else name
        return self._record(replace(decision, name=written, entity=entity))[0]

    def undo(self, number: int | None = None) -> list[Decision]:
        """Take back the decision with a number, or else this author's last action."""
        with self._folder.decisions() as decisions:
            return decisions.undo(number, self.author)

    def decisions(self) -> list[Decision]:
        """Return the decisions in force."""
        with self._folder.decisions() as decisions:
            return decisions.standing()

    @property
    def pending(self) -> bool:
        """Whether some decision is not yet in force."""
        with self._folder.decisions() as decisions:
            return decisions.last > self._folder.state().decisions_applied

    def apply(self) -> Run | None:
        """Put the decisions in force. This returns None if that is left to a run that is going on or is due."""
        try:
            with self._workspace.job("review", brief=True) as job:
                return reviewing.apply_decisions(job)
        except BusyError:
            return None

    def recalibrate(self) -> Run:
        """Bend all confidences to fit the verdicts so far."""
        with self._workspace.job("recalibrate") as job:
            return reviewing.recalibrate(job)

    def _judge(self, action: Action, names: Sequence[str], column: bool) -> list[Decision]:
        with self._folder.reading() as ledger:
            facts = [find_fact(ledger, name) for name in names]
            if column:
                listed = (browse.listed(ledger, browse.Filter(column=browse.column_key(fact)), None) for fact in facts)
                facts = [
                    fact for found in listed for _, fact in found if fact.status not in ("known", "retracted")
                ] or facts
            supports = Supports(ledger)
            made = [replace(self._about(action, fact, supports), spots=supports.spots(fact)) for fact in facts]
        return self._record(*made)

    def _about(self, action: Action, fact: Fact, supports: Supports) -> Decision:
        about = f"{fact.subject.label} · {fact.predicate.label} · {fact.object_label}"
        if action == "accept" and fact.status == "retracted":
            raise UsageError(f"no page says {about} any more, so it cannot be accepted")
        claims = filter(None, (supports.claim(fact, source) for source in fact.sources))
        confidence = max((claim.confidence for claim in claims), default=fact.confidence)
        return Decision(action, self.author, fact.id, about, confidence=confidence)

    def _correction(self, action: Action, name: str) -> tuple[Decision, Claim, Table]:
        """Begin a correction to the first page that says a fact, and return the claim and the table there."""
        with self._folder.reading() as ledger:
            fact, supports = find_fact(ledger, name), Supports(ledger)
            decision = self._about(action, fact, supports)
            for source in fact.sources:
                claim, article = supports.claim(fact, source), Pages(ledger).article(source.page)
                if claim and article:
                    return replace(decision, page=source.page), claim, article.tables[source.position]
        raise UsageError(f"no page says {decision.about} any more")

    def _record(self, *made: Decision) -> list[Decision]:
        with self._folder.decisions() as decisions:
            return decisions.add(*made)


def _is_iri(text: str) -> bool:
    try:
        return bool(NamedNode(text))
    except ValueError:
        return False


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
