"""Review: decisions about facts, tables, entities and properties, and putting them in force."""

import getpass
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Literal, Protocol

from kgaug.api.arguments import one_of
from kgaug.corpus.corrections import Describes, Ruling
from kgaug.errors import BusyError, UsageError
from kgaug.interpret.model import ColumnRole, EntityClass, Holds
from kgaug.messages import message
from kgaug.pipeline import reviewing
from kgaug.pipeline.job import Job
from kgaug.review import columns, entities, linking, properties, table_changes, tables, verdicts
from kgaug.review.context import ReviewContext
from kgaug.review.effects import Effect, effect_of
from kgaug.review.table_changes import ReadAs, TableChanges
from kgaug.review.verdicts import Conflict, Judgement, Keep
from kgaug.workspace import browse
from kgaug.workspace.decisions import Decision, undoing
from kgaug.workspace.folder import Folder
from kgaug.workspace.queue import QueuedSignature, queue
from kgaug.workspace.runs import Run
from kgaug.workspace.search_keys import column_key


class JobOpener(Protocol):
    """Holds the workspace for one run."""

    def __call__(self, action: str, *, brief: bool = False) -> AbstractContextManager[Job]: ...


class Review:
    """A decision is recorded at once, even during a refresh. `apply`, or the next run, puts it in force.

    A fact is given by its id. With `everywhere`, a decision holds for all tables of its table's signature.
    """

    def __init__(self, folder: Folder, open_job: JobOpener, author: str = "", dry_run: bool = False) -> None:
        self._folder = folder
        self._open_job = open_job
        self.author = author or _login_name()
        self.dry_run = dry_run

    # What there is to review

    def queue(self) -> list[QueuedSignature]:
        """Return the signatures that no person has reviewed, those whose review settles the most doubt first."""
        with self.context() as context:
            context.require_model()
            return queue(context.pages.yields())

    def table(self, table: str) -> tables.ReviewedTable:
        """Return a table as it is read, with its facts. Name it as `PAGE#POSITION`, by its signature, or by a fact."""
        with self.context() as context:
            return tables.reviewed_table(context, tables.find_table(context, table))

    def conflicts(self) -> list[Conflict]:
        """Return each conflict once, with the values that stand against one another."""
        with self.context() as context:
            facts = browse.listed(context.ledger, browse.Filter(status="conflict"), None)
            return [conflict for _, conflict in verdicts.conflicts_among(context, facts)]

    def search(self, text: str, most: int = 20) -> list[entities.EntityHit]:
        """Find entities, the KB's and new ones, by any part of a name."""
        with self.context() as context:
            return entities.search(context, text, most)

    def entity(self, iri: str) -> entities.EntityDescription:
        """Return what the KB and the pages say of an entity."""
        with self.context() as context:
            return entities.describe_entity(context, iri)

    # Deciding

    def accept(self, *facts: str, column: bool = False, everywhere: bool = False) -> list[Decision]:
        """Accept facts, or with `column` all that their columns give, now and later.

        Accepting one value of a property that has one is the same as `resolve`.
        """
        return self._judge("accept", facts, column, everywhere)

    def reject(self, *facts: str, column: bool = False, everywhere: bool = False) -> list[Decision]:
        return self._judge("reject", facts, column, everywhere)

    def resolve(self, fact: str, keep: Keep = "this") -> list[Decision]:
        """End a conflict in `this` fact's value or in the `kb`'s, or say that `both` hold."""
        keep = one_of(keep, Keep, "value to keep")
        with self.context() as context:
            return self._record(*verdicts.resolve(context, context.live_fact(fact), keep))

    def correct_column(
        self, fact: str, *, property: str = "", describes: Describes = "", header: str = "", everywhere: bool = False
    ) -> Decision:
        """Correct the column that a fact's object came from, or another `header` of its table.

        Give its `property` as a name or an IRI, or say that it `describes` the `pair` of page and row, or the `row`.
        """
        describes = one_of(describes, Describes, "thing that a column describes")
        with self.context() as context:
            live = context.live_fact(fact)
            made = columns.correct_column(context, live, property.strip(), describes, header, everywhere)
        return self._record(made)[0]

    def correct_table(
        self,
        table: str,
        *,
        read_as: ReadAs | Literal[""] = "",
        subject: str = "",
        key: str | int = "",
        row_class: EntityClass | Literal[""] = "",
        pattern: str = "",
        relation: str = "",
        measure: str = "",
        roles: Mapping[str, ColumnRole] | Mapping[int, ColumnRole] | None = None,
        holds: Holds | Literal[""] = "",
        region: int | None = None,
        confirm: bool = False,
        everywhere: bool = False,
    ) -> Decision:
        """Say how a table is read. kgaug decides what is not given, unless you `confirm` that as it then stands.

        A column is given by its header or its number. The `subject` is `page`, `none` or a name. The `key` and the
        `relation` may be `none`.
        """
        changes = TableChanges(
            read_as=read_as and one_of(read_as, ReadAs, "way to read a table"),
            region=region,
            subject=subject.strip(),
            key=_column(key),
            row_class=row_class and one_of(row_class, EntityClass, "class"),
            pattern=pattern,
            relation=relation.strip(),
            measure=measure.strip(),
            roles={_column(name): one_of(role, ColumnRole, "role") for name, role in (roles or {}).items()},
            holds=holds and one_of(holds, Holds, "time for which facts hold"),
            confirm=confirm,
        )
        with self.context() as context:
            made = table_changes.correct_table(context, tables.find_table(context, table), changes, everywhere)
        return self._record(made)[0]

    def relink(self, fact: str, name: str, entity: str = "") -> Decision:
        """Point a name of a fact at any entity, or without one at a new entity, throughout its page."""
        with self.context() as context:
            return self._record(linking.link(context, context.live_fact(fact), name, entity))[0]

    def merge(self, first: str, second: str) -> Decision:
        """Join two entities. The first stays, unless only the second is the KB's."""
        with self.context() as context:
            return self._record(linking.merge(context, first, second))[0]

    def split(self, entity: str, *pages: str) -> list[Decision]:
        """Give what some pages say of an entity to a new one. Without pages, take back the merges that it is in."""
        with self.context() as context:
            if pages:
                return self._record(linking.split(context, entity, pages))
            if merges := linking.merges_of(context, properties.bare_iri(entity)):
                return self._record(*undoing(merges, self.author))
        raise UsageError(message("no merge of {iri} is in force; name the pages on which it is another", iri=entity))

    def rule_property(self, name: str, *, to: str = "", ruling: Ruling = "") -> Decision:
        """Map a new property `to` another, or say that it is `approved` or `forbidden`."""
        with self.context() as context:
            return self._record(properties.rule_property(context, name, to, one_of(ruling, Ruling, "ruling")))[0]

    def undo(
        self, number: int | None = None, *, action: bool = False, everything: bool = False, of: str = ""
    ) -> list[Decision]:
        """Take back the last action of this author, or `of` another, or `everything` of theirs.

        With a number, take back that decision, or the whole `action` that made it.
        """
        standing, author = self.decisions(), of or self.author
        if number:
            chosen = [decision for decision in standing if decision.id == number]
            if not chosen:
                raise UsageError(message("there is no decision {number} in force", number=number))
        else:
            chosen = [decision for decision in standing if decision.author == author]
            if not chosen:
                raise UsageError(message("there is no decision by {author} to undo", author=author))
        if action or not (number or everything):
            last_batch = chosen[-1].batch
            chosen = [decision for decision in standing if decision.batch == last_batch]
        return self._record(*undoing(chosen, self.author))

    # Decisions, and the graph

    def decisions(self) -> list[Decision]:
        """Return the decisions in force."""
        with self._folder.decisions() as decisions:
            return decisions.standing()

    def effect(self, decisions: Decision | Sequence[Decision]) -> Effect:
        """Count the facts and pages that the decisions of a dry run would change."""
        with self.context() as context:
            return effect_of(context, [decisions] if isinstance(decisions, Decision) else decisions)

    @property
    def pending(self) -> bool:
        """Whether some decision is not yet in force."""
        with self._folder.decisions() as decisions:
            return decisions.last > self._folder.state().decisions_applied

    def apply(self) -> Run | None:
        """Put the decisions in force. This returns None if that is left to a run that is going on or is due."""
        try:
            with self._open_job("review", brief=True) as job:
                return reviewing.apply_decisions(job)
        except BusyError:
            return None

    def recalibrate(self) -> Run:
        """Bend all confidences to fit the verdicts so far."""
        with self._open_job("recalibrate") as job:
            return reviewing.recalibrate(job)

    @contextmanager
    def context(self) -> Iterator[ReviewContext]:
        """Open the workspace for the functions of `kgaug.review`."""
        with self._folder.decisions() as decisions, self._folder.reading() as ledger:
            yield ReviewContext(self._folder, ledger, decisions.since(0), self.author)

    def _judge(self, judgement: Judgement, names: Sequence[str], column: bool, everywhere: bool) -> list[Decision]:
        with self.context() as context:
            facts = [context.live_fact(name) for name in names]
            if not column and not everywhere:
                return self._record(*verdicts.judge(context, judgement, facts))
            one_a_column = {column_key(fact): fact for fact in facts}.values()
            return self._record(*(columns.judge_column(context, judgement, fact, everywhere) for fact in one_a_column))

    def _record(self, *made: Decision) -> list[Decision]:
        if self.dry_run:
            return list(made)
        with self._folder.decisions() as decisions:
            return decisions.add(*made)


def _column(name: str | int) -> str:
    return f"#{name}" if isinstance(name, int) else name.strip()


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
