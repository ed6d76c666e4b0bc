"""The record of each run."""

from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

from kgaug.fuse import Status
from kgaug.sources import Skipped
from kgaug.tables import Kind
from kgaug.workspace.ledger import Ledger

_LISTED = 1000


class Run(msgspec.Struct):
    """What one run did. Counts of tables and facts are those of the whole workspace after it."""

    id: int
    started: str
    action: str = "augment"
    seconds: float = 0.0
    dry_run: bool = False
    pages: int = 0
    pages_read: int = 0  # new or changed
    pages_missing: int = 0  # their files are gone; their facts stay
    skipped: int = 0  # inputs that could not be read
    kept: int = 0  # pages whose new capture was not believed; their facts stay
    problems: list[Skipped] = []  # the first thousand of those skipped or kept
    tables: dict[Kind, int] = {}
    facts: dict[Status, int] = {}
    added: int = 0
    removed: int = 0
    new_entities: int = 0  # in the facts that it added
    new_properties: int = 0
    undone: bool = False

    @property
    def needs_attention(self) -> bool:
        """Whether a person should look: a guard held pages back, or many inputs were skipped."""
        return self.kept > 0 or self.skipped * 5 > max(self.pages, self.pages_read) + self.skipped

    def note(self, problem: Skipped, kept: bool = False) -> None:
        self.kept, self.skipped = self.kept + kept, self.skipped + (not kept)
        if len(self.problems) < _LISTED:
            self.problems.append(problem)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def next_run(ledger: Ledger, action: str) -> Run:
    number = ledger.value("SELECT coalesce(max(id), 0) + 1 FROM runs")
    return Run(number, now(), action, dry_run=ledger.rehearsal)


def save_run(ledger: Ledger, run: Run) -> None:
    ledger.execute("INSERT OR REPLACE INTO runs VALUES (?, ?)", [run.id, msgspec.json.encode(run)])


def read_runs(ledger: Ledger) -> Iterator[Run]:
    rows = ledger.execute("SELECT summary FROM runs ORDER BY id")
    return (msgspec.json.decode(summary, type=Run) for (summary,) in rows)
