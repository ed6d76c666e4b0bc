"""What the phases of one run share."""

import time
from pathlib import PurePath

from msgspec import Struct

from kgaug.asking.options import Ask
from kgaug.interpret.patterns import Patterns
from kgaug.interpret.pins import UserPin
from kgaug.match import Method
from kgaug.pipeline.workers import Workers
from kgaug.progress import Progress
from kgaug.workspace.captures import Captures
from kgaug.workspace.decision_index import take_over
from kgaug.workspace.decisions import Decisions
from kgaug.workspace.files import Files, real_path
from kgaug.workspace.folder import Folder
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pages import Pages
from kgaug.workspace.pending import Pending
from kgaug.workspace.runs import next_run

_SECONDS_A_COMMIT = 2


class Losses(Struct, frozen=True):
    """The losses that the user has said are real: all, or those of some pages, files or folders."""

    all: bool = False
    names: frozenset[str] = frozenset()
    paths: frozenset[str] = frozenset()

    @classmethod
    def of(cls, names: tuple[str, ...]) -> "Losses":
        return cls(False, frozenset(names), frozenset(real_path(name) for name in names if "://" not in name))

    def cover(self, path: str, *names: str) -> bool:
        """Tell whether they include something in a file that goes by any of these names."""
        return self.all or not self.names.isdisjoint(names) or any(map(PurePath(path).is_relative_to, self.paths))


class Settings(Struct, frozen=True):
    """The user's choices for a run. What is None stays as the workspace remembers it."""

    threshold: float | None = None
    method: Method | None = None
    overrides: dict[str, str] | None = None
    mappings: str = ""  # the file that the overrides came from
    sites: tuple[str, ...] | None = None
    relearn: bool = False
    losses: Losses = Losses()
    pins: tuple[UserPin, ...] | None = None
    patterns: Patterns | None = None
    guides: tuple[str, ...] = ()  # the files that those two came from
    ask: Ask | None = None  # for this run alone


class Job:
    """A run in progress: the workspace that it holds, its workers, and the record of what it has done so far."""

    def __init__(
        self, action: str, folder: Folder, ledger: Ledger, decisions: Decisions, workers: Workers, progress: Progress
    ) -> None:
        self.folder, self.ledger, self.workers, self.progress = folder, ledger, workers, progress
        self.files, self.captures, self.pages = Files(ledger), Captures(ledger), Pages(ledger)
        self.pending, self.decisions = Pending(ledger), decisions
        self.run = next_run(ledger, action)
        self.started = self._committed = time.monotonic()

    def take_decisions(self) -> int:
        """Take over the decisions made so far, and return the number of the last."""
        made = self.decisions.since(0)
        take_over(self.ledger, made)
        return made[-1].id if made else 0

    def checkpoint(self) -> None:
        """Commit now and then, between pages, so that a run that is killed resumes near where it was."""
        if time.monotonic() - self._committed > _SECONDS_A_COMMIT:
            self.ledger.commit()
            self._committed = time.monotonic()
