"""What the phases of one run share."""

import time

from msgspec import Struct

from kgaug.match import Method
from kgaug.pipeline.workers import Workers
from kgaug.progress import Progress
from kgaug.sources import Skipped
from kgaug.workspace.decisions import Decisions
from kgaug.workspace.folder import Folder
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pages import Pages
from kgaug.workspace.runs import next_run

_SECONDS_A_COMMIT = 2


class Settings(Struct, frozen=True):
    """The user's choices for a run. What is None stays as the workspace remembers it."""

    threshold: float | None = None
    method: Method | None = None
    overrides: dict[str, str] | None = None
    relearn: bool = False
    accept_losses: bool = False


class Job:
    def __init__(
        self, action: str, folder: Folder, ledger: Ledger, decisions: Decisions, workers: Workers, progress: Progress
    ) -> None:
        self.folder, self.ledger, self.workers, self.progress = folder, ledger, workers, progress
        self.pages, self.decisions = Pages(ledger), decisions
        self.run = next_run(ledger, action)
        self.started = self._committed = time.monotonic()
        ledger.execute("CREATE TEMP TABLE IF NOT EXISTS troubled (path TEXT PRIMARY KEY)")

    def take_decisions(self, corrections: bool) -> None:
        """Mark what the verdicts, or the `corrections`, made since they were last taken have put out of date."""
        cursor = "corrections_taken" if corrections else "verdicts_taken"
        for each in self.decisions.since(int(self.ledger.get(cursor) or 0)):
            if corrections:
                self.ledger.execute("UPDATE pages SET version = '' WHERE key = ?", [each.page])
            else:
                self.ledger.execute("INSERT OR IGNORE INTO dirty VALUES (0, ?)", [each.topic])
                for page in each.pages:
                    self.pages.touch(page)
            self.ledger.set(**{cursor: each.id})

    def checkpoint(self) -> None:
        """Commit now and then, between pages, so that a run that is killed resumes near where it was."""
        if time.monotonic() - self._committed > _SECONDS_A_COMMIT:
            self.ledger.commit()
            self._committed = time.monotonic()

    def problem(self, problem: Skipped, origin: str, kept: bool = False) -> None:
        """Report an input that was not taken, and have the next run read its file again."""
        self.run.note(problem, kept)
        self.ledger.execute("INSERT OR IGNORE INTO troubled VALUES (?)", [origin])
        self.ledger.execute("DELETE FROM files WHERE path = ?", [origin])
