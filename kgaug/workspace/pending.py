"""The pages whose captures have changed, until each has followed or for as long as a guard holds it back."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from kgaug.workspace.captures import Capture, Captures
from kgaug.workspace.ledger import Ledger, decode

NIGHTS_GONE = 3  # on which a page has to answer 404 or 410 before it is believed


class Trouble(StrEnum):
    """Why an update is held back. The ledger stores the values."""

    UNEXAMINED = ""  # no guard has seen it yet
    FAILURE = "failure"  # of extraction
    ANOTHER_PAGE = "another page"  # has taken its place
    IN_ANOTHERS_PLACE = "in another's place"
    ANOTHER_TITLE = "another title"
    DAMAGED_FILE = "damaged file"
    CUT_SHORT = "cut short"
    NO_FACTS = "no facts"
    MASS_LOSS = "mass loss"


class Update(Struct, frozen=True):
    """A page as it is in force, and as its files now have it."""

    name: str
    key: str  # empty for a page that was never in force
    old: Capture | None
    new: Capture | None
    trouble: Trouble  # in the last run
    is_gone: bool  # its URL no longer answers, and so it has no new capture


class Pending:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._captures = ledger, Captures(ledger)

    def __len__(self) -> int:
        return int(self._ledger.value("SELECT count(*) FROM pending"))

    def __iter__(self) -> Iterator[Update]:
        """Yield the updates by name. They may be settled meanwhile."""
        last = ""
        while names := self._ledger.column("SELECT name FROM pending WHERE name > ? ORDER BY name LIMIT 64", last):
            yield from map(self._update, names)
            last = names[-1]

    def _update(self, name: str) -> Update:
        query = "SELECT key, capture FROM keys LEFT JOIN pages USING (key) WHERE name = ?"
        key, blob = self._ledger.execute(query, [name]).fetchone() or ("", None)
        trouble = Trouble(self._ledger.value("SELECT trouble FROM pending WHERE name = ?", name) or Trouble.UNEXAMINED)
        new = self._captures.newest(name)
        is_gone = bool(new and new.nights_gone >= NIGHTS_GONE)
        return Update(name, key, decode(blob, Capture) if blob else None, None if is_gone else new, trouble, is_gone)

    @property
    def unexamined(self) -> bool:
        """Whether a run that was cut off has left updates that no guard has seen."""
        return bool(self._ledger.value("SELECT 1 FROM pending WHERE trouble = ?", Trouble.UNEXAMINED))

    def settle(self, name: str) -> None:
        self._ledger.execute("DELETE FROM pending WHERE name = ?", [name])

    def hold(self, name: str, trouble: Trouble) -> bool:
        """Keep an update for later runs. Tell whether that is news to the user."""
        self._ledger.execute(
            "UPDATE pending SET reported = reported AND trouble = ?1, trouble = ?1 WHERE name = ?2", [trouble, name]
        )
        return not self._ledger.value("SELECT reported FROM pending WHERE name = ?", name)

    def mark_reported(self) -> None:
        self._ledger.execute("UPDATE pending SET reported = 1")
