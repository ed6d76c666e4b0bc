"""Fusing the topics that have changed. The writer gathers them, and stores what the workers make of them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import groupby, islice
from operator import itemgetter

import msgspec
from msgspec.structs import replace

from kgaug.fuse import UNDONE, ReviewVerdict
from kgaug.workspace.captures import Capture, Captures
from kgaug.workspace.decision_index import DecisionIndex
from kgaug.workspace.facts import policy_of
from kgaug.workspace.fusing import Batch, Change, Fused, Origin, Said, fused, retracted
from kgaug.workspace.ledger import Ledger, decode
from kgaug.workspace.locators import LocatedClaims
from kgaug.workspace.packed_claims import block_at, each_claim
from kgaug.workspace.pool import Pool

_BATCH = 1_000  # topics to fuse, or facts to retract
_OPEN_PAGES = 1_024  # so that those of one batch stay unpacked

_HOLDERS = "SELECT page, value FROM json_each(?) CROSS JOIN topics ON topic = value"
_OF_TOPICS = "SELECT facts.id, topic, record FROM json_each(?) CROSS JOIN facts ON topic = value"
_WITH_IDS = "SELECT facts.id, topic, record FROM json_each(?) CROSS JOIN facts ON facts.id = value"
_STILL_UNSAID = "SELECT id, topic, record FROM unsaid JOIN facts USING (id, topic) WHERE unsaid.rowid BETWEEN ? AND ?"
_PUT = """
INSERT INTO facts VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (id) DO UPDATE
SET topic = ?2, status = ?3, confidence = ?4, subject = ?5, property = ?6, object = ?7, col = ?8, record = ?9"""
_LOG = "INSERT OR REPLACE INTO changes SELECT ?, number, ?, ? FROM facts WHERE id = ?"


class Settlement:
    def __init__(self, ledger: Ledger, run: int) -> None:
        self._ledger, self._run = ledger, run
        decision_index = DecisionIndex(ledger)
        self._page = lru_cache(maxsize=_OPEN_PAGES)(lambda number: _PageClaims(ledger, decision_index, number))
        kept_out = dict.fromkeys(ledger.column("SELECT fact FROM undone WHERE NOT kept"), UNDONE)
        self._verdicts = kept_out | decision_index.by_fact
        self._kept_in = frozenset(ledger.column("SELECT fact FROM undone WHERE kept"))
        self._deserted: set[int] = set()  # the topics that have lost a fact to another in this run
        ledger.execute("CREATE TEMP TABLE minted (key INTEGER PRIMARY KEY, is_property INTEGER)")
        ledger.execute("CREATE TEMP TABLE unsaid (id TEXT, topic INTEGER)")

    def changes(self, pool: Pool) -> Iterator[Change]:
        """Fuse each dirty topic anew, and yield the changes to the graph."""
        for found in pool.map_batches(fused, self._dirty()):
            yield from self._store(self._checked(found))
        self._page.cache_clear()
        # Retractions come last, since new synonyms may have moved a fact to another topic.
        for found in pool.map_batches(retracted, self._unsaid()):
            yield from self._store(found)
        self._ledger.execute("DELETE FROM dirty")

    def count_minted(self) -> tuple[int, int]:
        """Count the new entities, and the new properties, in the facts that have been added."""
        counts = dict(self._ledger.execute("SELECT is_property, count(*) FROM minted GROUP BY 1"))
        return counts.get(0, 0), counts.get(1, 0)

    def _dirty(self) -> Iterator[Batch]:
        topics = self._dirty_topics()
        while some := list(islice(topics, _BATCH)):
            yield self._of_topics(some)

    def _dirty_topics(self) -> Iterator[int]:
        """Go page by page, and through a long page block by block, so that claims are seldom unpacked twice."""
        rows = self._ledger.execute(
            "SELECT page, topic, pages.id NOT NULL FROM dirty LEFT JOIN pages ON pages.id = page ORDER BY page, topic"
        )
        for (page, is_in_force), of_page in groupby(rows, itemgetter(0, 2)):
            topics = map(itemgetter(1), of_page)
            yield from sorted(topics, key=self._page(page).block_of) if is_in_force else topics

    def _unsaid(self) -> Iterator[Batch]:
        for first in range(1, self._ledger.value("SELECT count(*) FROM unsaid") + 1, _BATCH):
            yield self._batch({}, self._ledger.execute(_STILL_UNSAID, [first, first + _BATCH - 1]))

    def _of_topics(self, topics: Sequence[int], ids: Sequence[str] = ()) -> Batch:
        """Gather the claims and the facts of some topics, and what is known of the facts with some `ids`."""
        claims: dict[int, list[Said]] = {topic: [] for topic in topics}
        for page, rows in groupby(sorted(self._rows(_HOLDERS, topics)), itemgetter(0)):
            for topic, said in self._page(page).on(topic for _, topic in rows):
                claims[topic].append(said)
        return self._batch(claims, [*self._rows(_OF_TOPICS, topics), *self._rows(_WITH_IDS, ids)], ids)

    def _batch(
        self, claims: dict[int, list[Said]], facts: Iterable[tuple[str, int, bytes]], ids: Sequence[str] = ()
    ) -> Batch:
        stored = {key: (topic, record) for key, topic, record in facts}
        known = {*stored, *ids}
        verdicts = {key: self._verdicts[key] for key in known if key in self._verdicts}
        policy = replace(policy_of(self._ledger), verdicts=verdicts)
        return Batch(self._run, claims, stored, policy, self._kept_in & known)

    def _checked(self, found: Fused) -> Fused:
        """Fuse a batch again if it lacked something. Its facts' ids were not known when it was gathered.

        A fact that seemed new may stand under another topic, or have a verdict from another copy of the workspace.
        """
        elsewhere = {topic for _, topic, _ in self._rows(_WITH_IDS, found.new)}
        has_verdicts = any(key in self._verdicts or key in self._kept_in for key in found.new)
        if not elsewhere and not has_verdicts and self._deserted.isdisjoint(found.topics):
            return found
        batch = self._of_topics(found.topics, found.said)
        self._deserted.update(topic for topic, _ in batch.stored.values() if topic not in batch.claims)
        return fused(batch)

    def _store(self, found: Fused) -> list[Change]:
        many = self._ledger.executemany
        many(_PUT, found.rows)
        many(_LOG, [(self._run, *row) for row in found.history])
        many("INSERT OR IGNORE INTO minted VALUES (?, ?)", found.minted.items())
        many("INSERT INTO unsaid VALUES (?, ?)", found.unsaid)
        return found.changes

    def _rows(self, query: str, keys: Sequence[int | str]) -> list[tuple]:  # type: ignore[type-arg]
        return self._ledger.execute(query, [msgspec.json.encode(keys).decode()]).fetchall()


class _PageClaims:
    """A page's claims by topic. They stay encoded, unless there are verdicts to be placed on them."""

    def __init__(self, ledger: Ledger, decision_index: DecisionIndex, number: int) -> None:
        query = "SELECT key, capture, topics, claims FROM pages WHERE id = ?"
        key, blob, topics, packed = ledger.execute(query, [number]).fetchone()
        capture = decode(blob, Capture)
        self._origin: Origin = key, capture.file, capture.url
        self._verdicts = _verdicts(ledger, decision_index, key, capture, packed)
        self._numbers: dict[int, list[int]] = defaultdict(list)  # of the claims, by topic
        for place, topic in enumerate(decode(topics, list[int])):
            self._numbers[topic].append(place)
        self._block_at = lru_cache(maxsize=2)(partial(block_at, packed))
        self._offsets, self._firsts = [0], [0]  # of each block and of the end: in the bytes, and among the claims
        while self._offsets[-1] < len(packed):
            claims, end = self._block_at(self._offsets[-1])
            self._offsets.append(end)
            self._firsts.append(self._firsts[-1] + len(claims))

    def block_of(self, topic: int) -> int:
        """Return the block of a topic's first claim, or -1 if the page has none."""
        return bisect_right(self._firsts, self._numbers[topic][0]) - 1 if topic in self._numbers else -1

    def on(self, topics: Iterable[int]) -> Iterator[tuple[int, Said]]:
        """Yield the claims on some topics, in the page's order."""
        wanted = [(number, topic) for topic in topics for number in self._numbers[topic]]
        for number, topic in sorted(wanted):
            block = bisect_right(self._firsts, number) - 1
            claims, _ = self._block_at(self._offsets[block])
            yield topic, (self._origin, bytes(claims[number - self._firsts[block]]), self._verdicts.get(number))


def _verdicts(
    ledger: Ledger, decision_index: DecisionIndex, key: str, capture: Capture, packed: bytes
) -> dict[int, ReviewVerdict]:
    """Return the verdicts on a page's cells, by the numbers of their claims."""
    undone = set(ledger.column("SELECT cell FROM undone_cells WHERE page = ?", key))
    if not undone and key not in decision_index.by_page:
        return {}
    claims = list(each_claim(packed))
    located = LocatedClaims(key, Captures(ledger).article(capture), claims)
    verdicts = {number: UNDONE for number in range(len(claims)) if undone and located.cell_key(number) in undone}
    for locator, verdict in decision_index.by_page.get(key, ()):
        verdicts |= dict.fromkeys(located.find(locator, strictly=verdict.accepted), verdict)
    return verdicts
