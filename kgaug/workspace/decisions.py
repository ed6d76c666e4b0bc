"""Review decisions. They are keyed by what a page says and not by where, so they outlive edits and reloads."""

from collections import defaultdict
from itertools import product
from typing import Literal

import msgspec
from msgspec.structs import replace

from kgaug.corpus.corrections import NO_CORRECTIONS, NO_FIX, ColumnFix, Corrections, Describes, squeezed
from kgaug.errors import UsageError
from kgaug.fuse import Verdict
from kgaug.values import fold
from kgaug.workspace.captures import Capture, Captures
from kgaug.workspace.ledger import Database, Ledger
from kgaug.workspace.pages import Pages
from kgaug.workspace.runs import now
from kgaug.workspace.spots import ColumnSpot, Spot, find_tables

Action = Literal["accept", "reject", "column", "link", "undo"]


class Decision(msgspec.Struct, frozen=True, omit_defaults=True):
    action: Action
    author: str
    fact: str  # the id of the fact that it was made on
    about: str  # that fact, in words
    id: int = 0
    batch: int = 0  # the id of the first decision that the same action made
    time: str = ""
    confidence: float = 0.0  # the model's own, before any recalibration
    spots: tuple[Spot, ...] = ()  # accept, reject: the cells that say it
    page: str = ""  # column, link
    column: ColumnSpot | None = None
    header: str = ""  # column: its name
    property: str = ""  # column
    describes: Describes = ""  # column
    name: str = ""  # link
    entity: str = ""  # link
    undoes: int | None = None


class Decisions:
    """The log of review, or the ledger's copy of what it has taken from that."""

    def __init__(self, log: Database) -> None:
        self._log = log

    def add(self, *decisions: Decision) -> list[Decision]:
        """Record decisions, all or none."""
        with self._log:
            self._log.execute("BEGIN IMMEDIATE")
            first = self.last + 1
            made = [replace(each, id=number, batch=first, time=now()) for number, each in enumerate(decisions, first)]
            self.write(made)
        return made

    def undo(self, number: int | None, author: str) -> list[Decision]:
        """Take back a decision: the one with a number, or else all of the author's last action."""
        found = [each for each in self.standing() if (each.id == number if number else each.author == author)]
        if not found:
            raise UsageError(f"there is no decision {f'{number} in force' if number else f'by {author} to undo'}")
        last = (each for each in found if each.batch == found[-1].batch)
        return self.add(*(replace(each, action="undo", author=author, undoes=each.id) for each in last))

    def restore(self, copy: "Decisions") -> None:
        """Add what a copy has beyond this log's end."""
        if copy.last > self.last:
            with self._log:
                self._log.execute("BEGIN IMMEDIATE")
                self.write(copy.since(self.last))

    def write(self, decisions: list[Decision]) -> None:
        rows = [(each.id, msgspec.json.encode(each)) for each in decisions]
        self._log.executemany("INSERT OR REPLACE INTO decisions VALUES (?, ?)", rows)

    @property
    def last(self) -> int:
        return int(self._log.value("SELECT coalesce(max(id), 0) FROM decisions"))

    def since(self, number: int) -> list[Decision]:
        records = self._log.column("SELECT record FROM decisions WHERE id > ? ORDER BY id", number)
        return [msgspec.json.decode(record, type=Decision) for record in records]

    def standing(self) -> list[Decision]:
        """Return the decisions in force, oldest first."""
        made = self.since(0)
        undone = {each.undoes for each in made}
        return [each for each in made if each.undoes is None and each.id not in undone]


class Rulings:
    """The decisions that the ledger has taken and that stand, by page and by fact."""

    def __init__(self, ledger: Ledger) -> None:
        self._captures = Captures(ledger)
        self._corrections: dict[str, list[Decision]] = defaultdict(list)
        self.by_fact: dict[str, Verdict] = {}
        self.by_page: dict[str, list[tuple[Spot, Verdict]]] = {}  # the oldest first
        for each in Decisions(ledger).standing():
            if each.action in ("column", "link"):
                self._corrections[each.page].append(each)
                continue
            verdict = self.by_fact[each.fact] = Verdict(each.id, each.action == "accept")
            for spot in each.spots:
                self.by_page.setdefault(spot.page, []).append((spot, verdict))

    def corrections(self, key: str, capture: Capture) -> Corrections:
        """Return the corrections to a page, placed on the tables of one of its captures."""
        if key not in self._corrections:
            return NO_CORRECTIONS
        article, found = self._captures.article(capture), Corrections()
        for each in self._corrections[key]:
            if each.action == "link":
                found.links[fold(each.name)] = each.entity
            elif each.column:
                labels = {squeezed(each.header), each.column.label or squeezed(each.header)}
                for column in product(find_tables(article, each.column), labels):
                    old = found.columns.get(column, NO_FIX)
                    found.columns[column] = ColumnFix(each.property or old.property, each.describes or old.describes)
        return found


def take(ledger: Ledger, made: list[Decision]) -> None:
    """Bring the ledger's copy in line with the log, and mark what each difference puts out of date."""
    copy, pages = Decisions(ledger), Pages(ledger)
    taken = {each.id: each for each in copy.since(0)}
    new = [each for each in made if taken.get(each.id) != each]
    overwritten = [taken[each.id] for each in new if each.id in taken]  # by the log of another copy of the workspace
    for each in new + overwritten:
        if each.page:
            pages.mark_corrected(each.page)
        else:
            ledger.execute("INSERT OR IGNORE INTO dirty SELECT 0, topic FROM facts WHERE id = ?", [each.fact])
    for key in {spot.page for each in new + overwritten for spot in each.spots}:
        pages.touch(key)
    copy.write(new)
