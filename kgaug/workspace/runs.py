"""The record of each run."""

from collections.abc import Iterator
from datetime import UTC, datetime

import msgspec

from kgaug.errors import UsageError
from kgaug.fuse import Status
from kgaug.messages import message
from kgaug.sources import Skipped
from kgaug.tables import Kind
from kgaug.workspace.ledger import Ledger

# Trouble with this many pages, and this share of those at stake, looks like a fault of the site or the crawl.
MANY_PAGES = 3
LARGE_SHARE = 0.1

_SKIPPED_SHARE = 0.2  # of the inputs. Any crawl has some that cannot be read, but not this many
_LISTED = 1000


class BarrenTable(msgspec.Struct, frozen=True):
    """Why a table gave no accepted fact."""

    page: str  # its URL, or else its file
    table: int | None  # its position among the page's tables, or None if the page has none
    reason: str


class Asked(msgspec.Struct):
    """What came of asking a language model. Each question is on a signature, or on a table that has no kind."""

    model: str
    answered: int = 0
    dropped: int = 0  # answers that were cut short, or did not fit the schema or the table
    failed: int = 0  # questions that got no answer. The next run asks them again
    waiting: int = 0  # questions that were left for the next run
    requests: int = 0  # in a dry run, those that it would take
    tokens: int = 0  # as the server counts them; in a dry run, an estimate
    reasons: dict[str, int] = {}  # for what was dropped or failed, the first few, each with its count

    @property
    def was_in_vain(self) -> bool:
        return self.failed > 0 and not self.answered and not self.dropped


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
    newly_kept: int = 0  # those of them that no earlier refresh has reported
    gone: int = 0  # pages that answer 404 or 410, and have been retracted or soon will be
    passed_over: int = 0  # files of a type that is not read
    kb_kept: bool = False  # the KB has shrunk sharply, and the one before stays in force
    problems: list[Skipped] = []  # the first thousand of all these, each with its cause
    tables: dict[Kind, int] = {}
    facts: dict[Status, int] = {}
    added: int = 0
    removed: int = 0
    new_entities: int = 0  # in the facts that it added
    new_properties: int = 0
    undone: bool = False
    barren: list[BarrenTable] = []  # the first hundred tables, if no fact at all is accepted
    misses_kb: bool = False  # no fact names an entity of the KB
    renamed_terms: str = ""  # after an upgrade, the file that leads from the old properties to the new
    asked: Asked | None = None

    @property
    def is_refresh(self) -> bool:
        """Whether it read its inputs, as a nightly run does."""
        return self.action in ("augment", "results")

    @property
    def problem_count(self) -> int:
        return max(self.skipped + self.kept + self.gone + self.kb_kept, len(self.problems))

    @property
    def needs_attention(self) -> bool:
        """Whether a person should look. A few pages that are held back ask for that once, and many each night."""
        many_kept = self.kept >= MANY_PAGES and self.kept >= LARGE_SHARE * self.pages
        many_skipped = self.skipped > _SKIPPED_SHARE * (max(self.pages, self.pages_read) + self.skipped)
        if self.asked and self.asked.was_in_vain:
            return True
        return bool(self.renamed_terms) or self.kb_kept or self.newly_kept > 0 or many_kept or many_skipped

    def skip(self, problem: Skipped) -> None:
        self.skipped += 1
        self.note(problem)

    def note(self, problem: Skipped) -> None:
        if len(self.problems) < _LISTED:
            self.problems.append(problem)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def last_run(ledger: Ledger) -> int:
    return int(ledger.value("SELECT coalesce(max(id), 0) FROM runs"))


def next_run(ledger: Ledger, action: str) -> Run:
    return Run(last_run(ledger) + 1, now(), action, dry_run=ledger.rehearsal)


def save_run(ledger: Ledger, run: Run) -> None:
    ledger.execute("INSERT OR REPLACE INTO runs VALUES (?, ?)", [run.id, msgspec.json.encode(run)])


def read_runs(ledger: Ledger) -> Iterator[Run]:
    rows = ledger.execute("SELECT summary FROM runs ORDER BY id")
    return (msgspec.json.decode(summary, type=Run) for (summary,) in rows)


def last_refresh(ledger: Ledger) -> Run | None:
    rows = ledger.execute("SELECT summary FROM runs ORDER BY id DESC")
    runs = (msgspec.json.decode(summary, type=Run) for (summary,) in rows)
    return next((run for run in runs if run.is_refresh), None)


def find_run(ledger: Ledger, name: str) -> Run:
    """Return the run with a number, or for `last`, the last refresh."""
    if name.lower() == "last" and (run := last_refresh(ledger)):
        return run
    if summary := ledger.value("SELECT summary FROM runs WHERE id = ?", name):
        return msgspec.json.decode(summary, type=Run)
    raise UsageError(message("there is no run {number}; `kgaug runs` lists them", number=name))
