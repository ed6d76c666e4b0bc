"""Fusing the topics that have changed. The writer gathers them, and stores what the workers make of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import count, islice

import msgspec
from msgspec.structs import replace

from kgaug.fuse import UNDONE
from kgaug.workspace.captures import Capture
from kgaug.workspace.cell_verdicts import CellVerdicts
from kgaug.workspace.decision_index import DecisionIndex
from kgaug.workspace.facts import count_facts, last_fact_number, policy_of
from kgaug.workspace.ledger import Ledger, decode
from kgaug.workspace.pool import Pool
from kgaug.workspace.quad_changes import QuadChanges
from kgaug.workspace.rdf import TripleWriter
from kgaug.workspace.records import RecordReader, write_records
from kgaug.workspace.runs import Run
from kgaug.workspace.topic_batches import FusedBatch, SourcedBundle, StoredFact, TopicBatch, fuse_batch, retract_batch

_BATCH = 1_000  # topics to fuse, or facts to retract
_OPEN_PAGES = 64  # with verdicts, which stay unpacked from one batch to the next

_BUNDLES = """
SELECT key, capture, first, bundle
FROM (SELECT DISTINCT page, first FROM json_each(?) CROSS JOIN topics ON topic = value)
CROSS JOIN claims USING (page, first) CROSS JOIN pages ON pages.id = page ORDER BY page, first"""
_OF_TOPICS = "SELECT number, facts.id, topic FROM json_each(?) CROSS JOIN facts ON topic = value"
_WITH_IDS = "SELECT number, facts.id, topic FROM json_each(?) CROSS JOIN facts ON facts.id = value"
_STILL_UNCLAIMED = """
SELECT number, id, topic FROM unclaimed JOIN facts USING (id, topic) WHERE unclaimed.rowid BETWEEN ? AND ?"""
_UPDATE = """
UPDATE facts SET topic = ?2, status = ?3, confidence = ?4, subject = ?5, property = ?6, object = ?7, col = ?8
WHERE number = ?1"""

_FactRow = tuple[int, str, int]  # its number, its id and its topic


class FactUpdate:
    """Brings the facts in line with the claims and the decisions, and counts the changes in a run's record."""

    def __init__(self, ledger: Ledger, run: Run, pool: Pool, advance: Callable[[int], None]) -> None:
        self._ledger, self._run, self._pool, self._advance = ledger, run, pool, advance
        decisions = DecisionIndex(ledger)
        kept_out = dict.fromkeys(ledger.column("SELECT fact FROM undone WHERE NOT kept"), UNDONE)
        self._fact_verdicts = kept_out | decisions.by_fact
        self._kept_in = frozenset(ledger.column("SELECT fact FROM undone WHERE kept"))
        self._judged_pages = {*decisions.by_page, *ledger.column("SELECT DISTINCT page FROM undone_cells")}
        self._cell_verdicts = lru_cache(maxsize=_OPEN_PAGES)(partial(CellVerdicts, ledger, decisions))
        self._deserted: set[int] = set()  # the topics that have lost a fact to another in this run
        self._writer: TripleWriter | None = None

    def apply(self) -> None:
        """Fuse each dirty topic anew, and spell no quads."""
        for _ in self._stored_batches():
            pass

    def apply_spelling(self, writer: TripleWriter) -> Iterator[QuadChanges]:
        """Fuse each dirty topic anew, and yield what that changes in the graph."""
        self._writer = writer
        return (fused.quads for fused in self._stored_batches() if fused.quads.facts)

    def _stored_batches(self) -> Iterator[FusedBatch]:
        ledger = self._ledger
        ledger.execute("CREATE TEMP TABLE minted (key INTEGER PRIMARY KEY, is_property INTEGER)")
        ledger.execute("CREATE TEMP TABLE unclaimed (id TEXT, topic INTEGER)")
        for fused in self._pool.map_batches(fuse_batch, self._dirty_batches()):
            yield self._store(self._checked(fused))
        self._cell_verdicts.cache_clear()
        # Retractions come last, since new synonyms may have moved a fact to another topic.
        for fused in self._pool.map_batches(retract_batch, self._unclaimed_batches()):
            yield self._store(fused)
        ledger.execute("DELETE FROM dirty")
        self._run.new_entities = ledger.value("SELECT count(*) FROM minted WHERE NOT is_property")
        self._run.new_properties = ledger.value("SELECT count(*) FROM minted WHERE is_property")

    # Gathering

    def _dirty_batches(self) -> Iterator[TopicBatch]:
        """Topics were marked in the order of their pages' claims, so that a batch needs few bundles."""
        rows = self._ledger.execute("SELECT topic FROM dirty ORDER BY rowid")
        while topics := [topic for (topic,) in islice(rows, _BATCH)]:
            yield self._batch_of(topics)

    def _unclaimed_batches(self) -> Iterator[TopicBatch]:
        for first in range(1, self._ledger.value("SELECT count(*) FROM unclaimed") + 1, _BATCH):
            yield self._batch([], [], self._ledger.execute(_STILL_UNCLAIMED, [first, first + _BATCH - 1]))

    def _batch_of(self, topics: list[int], ids: Sequence[str] = ()) -> TopicBatch:
        """Gather the claims and the facts of some topics, and what is known of the facts with some `ids`."""
        bundles, wanted = [], set(topics)
        for key, encoded_capture, first, bundle in self._rows(_BUNDLES, topics):
            capture = decode(encoded_capture, Capture)
            verdicts = self._cell_verdicts(key).on(first, bundle, wanted) if key in self._judged_pages else {}
            bundles.append(SourcedBundle(key, capture.file, capture.url, bundle, verdicts))
        return self._batch(topics, bundles, [*self._rows(_OF_TOPICS, topics), *self._rows(_WITH_IDS, ids)], ids)

    def _batch(
        self, topics: list[int], bundles: list[SourcedBundle], facts: Iterable[_FactRow], ids: Sequence[str] = ()
    ) -> TopicBatch:
        reader = RecordReader(self._ledger)
        stored = {fact_id: StoredFact(number, topic, reader.record(number)) for number, fact_id, topic in sorted(facts)}
        known_ids = {*stored, *ids}
        verdicts = {fact_id: self._fact_verdicts[fact_id] for fact_id in known_ids if fact_id in self._fact_verdicts}
        policy = replace(policy_of(self._ledger), verdicts=verdicts)
        return TopicBatch(self._run.id, topics, bundles, stored, policy, self._kept_in & known_ids, self._writer)

    def _checked(self, fused: FusedBatch) -> FusedBatch:
        """Fuse a batch again if it lacked something. Its facts' ids were not known when it was gathered.

        A fact that seemed new may stand under another topic, or have a verdict from another copy of the workspace.
        """
        stands_elsewhere = bool(self._rows(_WITH_IDS, fused.new))
        has_verdicts = any(fact_id in self._fact_verdicts or fact_id in self._kept_in for fact_id in fused.new)
        if not stands_elsewhere and not has_verdicts and self._deserted.isdisjoint(fused.topics):
            return fused
        batch = self._batch_of(fused.topics, fused.claimed)
        self._deserted |= {stored.topic for stored in batch.stored.values()}.difference(batch.topics)
        return fuse_batch(batch)

    def _rows(self, query: str, keys: Sequence[int | str]) -> list[tuple]:  # type: ignore[type-arg]
        return self._ledger.execute(query, [msgspec.json.encode(keys).decode()]).fetchall()

    # Storing

    def _store(self, fused: FusedBatch) -> FusedBatch:
        ledger = self._ledger
        counts = Counter(count_facts(ledger))
        counts.update(fused.status_steps)
        ledger.state.fact_counts = counts
        numbers = self._store_facts(fused)
        history = [(self._run.id, numbers[fact_id], added, before) for fact_id, added, before in fused.history]
        ledger.executemany("INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?)", history)
        ledger.executemany("INSERT OR IGNORE INTO minted VALUES (?, ?)", fused.minted.items())
        ledger.executemany("INSERT INTO unclaimed VALUES (?, ?)", fused.unclaimed)
        self._run.added += fused.added
        self._run.removed += fused.removed
        self._advance(len(fused.records))
        return fused

    def _store_facts(self, fused: FusedBatch) -> dict[str, int]:
        """Write the changed facts, and return their numbers."""
        ledger = self._ledger
        new_numbers = dict(zip(fused.new, count(last_fact_number(ledger) + 1)))
        new_rows = [(number, fact_id, *fused.columns[fact_id]) for fact_id, number in new_numbers.items()]
        ledger.executemany("INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", new_rows)
        ledger.executemany(_UPDATE, [(number, *fused.columns[fact_id]) for fact_id, number in fused.numbers.items()])
        numbers = fused.numbers | new_numbers
        write_records(ledger, {numbers[fact_id]: record for fact_id, record in fused.records.items()})
        return numbers
