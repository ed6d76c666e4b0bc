"""Review decisions. They are keyed by what a page says and not by where, so they outlive edits and reloads."""

from collections.abc import Sequence
from typing import Literal

import msgspec
from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.corpus.corrections import Describes, Ruling
from kgaug.interpret import Pin
from kgaug.interpret.reviewed import Outline
from kgaug.workspace.ledger import Database
from kgaug.workspace.locators import CellLocator, ColumnLocator, TableLocator
from kgaug.workspace.runs import now

Action = Literal["accept", "reject", "column", "table", "link", "merge", "split", "property", "undo"]


class NamedOnPage(msgspec.Struct, frozen=True, array_like=True, order=True):
    """An entity as one page names it."""

    page: str
    name: str
    iri: str


class Decision(msgspec.Struct, frozen=True, omit_defaults=True):
    """A comment names the actions that use a field. A *column verdict* is an accept or a reject with a `column`."""

    action: Action
    author: str
    fact: str  # the id of the fact that it was made on, if it was
    about: str  # that fact, table, entity or property, in words
    id: int = 0
    batch: int = 0  # the id of the first decision that the same action made
    time: str = ""
    confidence: float = 0.0  # the model's own, before any recalibration
    cells: tuple[CellLocator, ...] = msgspec.field(default=(), name="spots")  # accept, reject: those that say it
    page: str = ""  # column, column verdict, table, link
    column: ColumnLocator | None = None
    header: str = ""  # column, column verdict: its name
    property: str = ""  # column: a name or an IRI. property: the IRI of the one that it is mapped to
    describes: Describes = ""  # column
    name: str = ""  # link: as the page writes it. column verdict: the page's subject. property: the other's label
    entity: str = ""  # link: the IRI that it leads to. merge, split, property: the one that is replaced
    undoes: int | None = None
    by_model: bool = False  # its author is a language model
    table: TableLocator | None = None  # column, column verdict, table
    signature: str = ""  # of that table
    everywhere: bool = False  # it holds for all tables of the signature
    pin: Pin | None = None  # table
    outlines: tuple[Outline, ...] = ()  # table: the regions that the pin's numbers refer to
    wording: str = ""  # column, column verdict: which relation is meant, if the column gives several
    reversed: bool = False  # column: the property runs from the row to the page
    confidences: tuple[float, ...] = ()  # column, column verdict: the model's own, of the column's facts
    node: Node | None = None  # link, merge, split: the entity from now on
    mentions: tuple[NamedOnPage, ...] = ()  # merge, split: where the entities were named
    overrules: dict[str, str] = {}  # accept: the KB's triples that it replaces, as N-Triples, each with its value
    ruling: Ruling = ""  # property
    title: str = ""  # column, column verdict, link, split: of the table or the pages
    spared: int = 0  # column verdict: the facts that it left as they were, for their own verdict or their conflict
    shares: bool = False  # accept: the fact holds beside another value
    changes: Pin | None = None  # table: what she changed, if `pin` also confirms the rest
    predicates: tuple[str, ...] = ()  # column, accept of a column: the relation that is meant in other tables
    carried: Pin | None = None  # table: what the other tables of the signature take, if that is less than `pin`


class Decisions:
    """The log of review, or the ledger's copy of what it has taken from that."""

    def __init__(self, log: Database) -> None:
        self._log = log

    def add(self, *decisions: Decision) -> list[Decision]:
        """Record decisions, all or none."""
        with self._log:
            self._log.execute("BEGIN IMMEDIATE")
            first = self.last + 1
            made = [
                replace(decision, id=number, batch=first, time=now())
                for number, decision in enumerate(decisions, first)
            ]
            self.write(made)
        return made

    def restore(self, copy: "Decisions") -> None:
        """Add what a copy has beyond this log's end."""
        if copy.last > self.last:
            with self._log:
                self._log.execute("BEGIN IMMEDIATE")
                self.write(copy.since(self.last))

    def write(self, decisions: list[Decision]) -> None:
        rows = [(decision.id, msgspec.json.encode(decision)) for decision in decisions]
        self._log.executemany("INSERT OR REPLACE INTO decisions VALUES (?, ?)", rows)

    @property
    def last(self) -> int:
        return int(self._log.value("SELECT coalesce(max(id), 0) FROM decisions"))

    def since(self, number: int) -> list[Decision]:
        records = self._log.column("SELECT record FROM decisions WHERE id > ? ORDER BY id", number)
        return [msgspec.json.decode(record, type=Decision) for record in records]

    def standing(self) -> list[Decision]:
        """Return the decisions in force, oldest first."""
        return standing(self.since(0))


def standing(made: Sequence[Decision]) -> list[Decision]:
    undone = {decision.undoes for decision in made}
    return [decision for decision in made if decision.undoes is None and decision.id not in undone]


def undoing(decisions: Sequence[Decision], author: str) -> list[Decision]:
    """Return the records that take decisions back."""
    return [replace(decision, action="undo", author=author, undoes=decision.id) for decision in decisions]
