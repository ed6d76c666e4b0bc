"""The verdicts on one page's cells, placed on the claims that are about to be fused."""

from collections import defaultdict
from collections.abc import Set
from functools import cached_property

from kgaug.fuse import UNDONE, ReviewVerdict
from kgaug.workspace.captures import Captures
from kgaug.workspace.decision_index import DecisionIndex
from kgaug.workspace.ledger import Ledger, decode
from kgaug.workspace.locators import CellLocator, LocatedClaims, name_keys_of
from kgaug.workspace.packed_claims import ClaimBundle
from kgaug.workspace.pages import Pages


class CellVerdicts:
    """A verdict is looked for only once a claim with its names comes up, since a long page may have thousands."""

    def __init__(self, ledger: Ledger, decisions: DecisionIndex, key: str) -> None:
        capture = Pages(ledger).capture(key)
        assert capture
        self._ledger, self._key, self._capture = ledger, key, capture
        self._undone_cells = set(ledger.column("SELECT cell FROM undone_cells WHERE page = ?", key))
        self._unplaced: dict[int, list[tuple[CellLocator, ReviewVerdict]]] = defaultdict(list)  # by name key
        for locator, verdict in decisions.by_page.get(key, ()):
            for name_key in name_keys_of(locator.names, capture.parse.name):
                self._unplaced[name_key].append((locator, verdict))
        self._placed: dict[int, ReviewVerdict] = {}  # by the numbers of claims

    def on(self, first: int, encoded_bundle: bytes, topics: Set[int]) -> dict[int, ReviewVerdict]:
        """Return the verdicts on a bundle's claims on some topics, by their places in it. `first` numbers its first."""
        bundle, verdicts = decode(encoded_bundle, ClaimBundle), {}
        for offset, topic in enumerate(bundle.topics):
            if topic in topics:
                self._place(bundle.name_keys[offset])
                if verdict := self._verdict_on(first + offset):
                    verdicts[offset] = verdict
        return verdicts

    def _place(self, name_key: int) -> None:
        for locator, verdict in self._unplaced.pop(name_key, ()):
            for number in self._claims.find(locator, strictly=verdict.accepted):
                self._placed[number] = max(verdict, self._placed.get(number, verdict))

    def _verdict_on(self, number: int) -> ReviewVerdict | None:
        if number in self._placed:
            return self._placed[number]
        if self._undone_cells and self._claims.cell_key(number) in self._undone_cells:
            return UNDONE
        return None

    @cached_property
    def _claims(self) -> LocatedClaims:
        article = Captures(self._ledger).article(self._capture)
        return LocatedClaims(self._key, article, Pages(self._ledger).packed_claims(self._key))
