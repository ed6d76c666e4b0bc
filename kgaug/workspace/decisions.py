"""Review decisions. They are keyed by what a page says and not by where, so they outlive edits and reloads."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Literal

import msgspec
from msgspec.structs import replace

from kgaug.corpus.corrections import ColumnFix, Corrections, Describes
from kgaug.errors import UsageError
from kgaug.values import fold
from kgaug.workspace.folder import Folder
from kgaug.workspace.ledger import Ledger, open_ledger
from kgaug.workspace.runs import now

Action = Literal["accept", "reject", "column", "link", "undo"]


class Decision(msgspec.Struct, frozen=True, omit_defaults=True):
    action: Action
    author: str
    fact: str  # the id of the fact that it was made on
    about: str  # that fact, in words
    id: int = 0
    batch: int = 0  # the id of the first decision that the same action made
    time: str = ""
    topic: int = 0
    confidence: float = 0.0  # the model's own, before any recalibration
    claims: tuple[str, ...] = ()  # accept, reject: the keys of the fact's claims
    pages: tuple[str, ...] = ()  # accept, reject: those that say it. Its topic changes if its subject is linked anew
    page: str = ""  # column, link
    signature: str = ""  # column
    header: str = ""  # column
    property: str = ""  # column
    describes: Describes = ""  # column
    name: str = ""  # link
    entity: str = ""  # link
    undoes: int | None = None


class Decisions:
    def __init__(self, log: Ledger) -> None:
        self._log = log

    def add(self, *decisions: Decision) -> list[Decision]:
        """Record decisions, all or none."""
        with self._log:
            self._log.execute("BEGIN IMMEDIATE")
            first = self.last + 1
            made = [replace(each, id=number, batch=first, time=now()) for number, each in enumerate(decisions, first)]
            rows = [(each.id, each.page, each.undoes, msgspec.json.encode(each)) for each in made]
            self._log.executemany("INSERT INTO decisions VALUES (?, ?, ?, ?)", rows)
        return made

    def undo(self, number: int | None, author: str) -> list[Decision]:
        """Take back a decision: the one with a number, or else all of the author's last action."""
        found = [each for each in self.standing() if (each.id == number if number else each.author == author)]
        if not found:
            raise UsageError(f"there is no decision {f'{number} in force' if number else f'by {author} to undo'}")
        last = (each for each in found if each.batch == found[-1].batch)
        return self.add(*(replace(each, action="undo", author=author, undoes=each.id) for each in last))

    @property
    def last(self) -> int:
        return int(self._log.value("SELECT coalesce(max(id), 0) FROM decisions"))

    def since(self, number: int) -> list[Decision]:
        return self._read("id > ?", number)

    def standing(self, page: str | None = None) -> list[Decision]:
        """Return the decisions in force, oldest first: all, or the corrections to one page."""
        standing = "undoes IS NULL AND NOT EXISTS (SELECT 1 FROM decisions later WHERE later.undoes = decisions.id)"
        return self._read(standing) if page is None else self._read(f"page = ? AND {standing}", page)

    def verdicts(self) -> dict[str, bool]:
        """Return whether each fact and claim that was judged is accepted. The later verdict wins."""
        judged = (each for each in self.standing() if each.action in ("accept", "reject"))
        return {key: each.action == "accept" for each in judged for key in (each.fact, *each.claims)}

    def corrections(self, page: str) -> Corrections:
        found = Corrections()
        for each in self.standing(page):
            if each.action == "link":
                found.links[fold(each.name)] = each.entity
            elif each.action == "column":
                old = found.columns.get((each.signature, each.header), ColumnFix())
                found.columns[each.signature, each.header] = ColumnFix(
                    each.property or old.property, each.describes or old.describes
                )
        return found

    def _read(self, where: str, *values: object) -> list[Decision]:
        rows = self._log.execute(f"SELECT record FROM decisions WHERE {where} ORDER BY id", values)
        return [msgspec.json.decode(record, type=Decision) for (record,) in rows]


@contextmanager
def open_decisions(folder: Folder) -> Iterator[Decisions]:
    with closing(open_ledger(folder.path / "decisions.sqlite", "decisions.sql")) as log:
        yield Decisions(log)
