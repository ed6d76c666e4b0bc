"""A batch of topics, fused into rows for the ledger and quads for the snapshot.

This reads and writes nothing, so any worker can do it.
"""

from collections import Counter
from typing import NamedTuple

from msgspec import Raw, Struct, field
from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.fuse import Claim, Fact, Policy, ReviewVerdict, Status, fuse, source_of
from kgaug.fuse.facts import REFUSED, Sourced
from kgaug.identity import number_of
from kgaug.messages import phrase
from kgaug.workspace.ledger import decode, encode, unpack
from kgaug.workspace.packed_claims import ClaimBundle
from kgaug.workspace.quad_changes import QuadChanges, quad_changes
from kgaug.workspace.rdf import TripleWriter
from kgaug.workspace.search_keys import column_key, name_key


class SourcedBundle(NamedTuple):
    page: str  # its key
    file: str
    url: str
    encoded: bytes  # a `ClaimBundle`
    verdicts: dict[int, ReviewVerdict]  # on the cells of its claims, by their places in it


class StoredFact(NamedTuple):
    number: int
    topic: int
    record: bytes


class TopicBatch(Struct, frozen=True):
    """Some topics, with all that the ledger holds about them."""

    run: int
    topics: list[int]
    bundles: list[SourcedBundle]  # which have claims on other topics too
    stored: dict[str, StoredFact]  # by id
    policy: Policy  # with the verdicts on those facts
    kept_in: frozenset[str]  # those of them whose removal was undone
    writer: TripleWriter | None  # unless no quads are wanted


class FusedBatch(Struct):
    """What a batch changes. Facts go by their ids, since only the writer can number the new ones."""

    topics: list[int]
    claimed: list[str] = []  # the facts that its claims give
    unclaimed: list[tuple[str, int]] = []  # the stored facts that no claim gives, with their topics
    new: list[str] = []  # the changed facts that were not among the stored ones
    numbers: dict[str, int] = {}  # of those that were
    records: dict[str, bytes] = {}  # of both
    columns: dict[str, tuple[object, ...]] = {}  # of both in the table `facts`, after the number and the id
    history: list[tuple[str, bool | None, bytes | None]] = []  # rows of the table `changes`, without the run
    status_steps: Counter[Status] = field(default_factory=Counter)  # how many more facts have each status
    added: int = 0  # to the graph
    removed: int = 0
    minted: dict[int, bool] = {}  # a key for each new term in the facts that enter the graph: is it a property?
    quads: QuadChanges = field(default_factory=QuadChanges)


def fuse_batch(batch: TopicBatch) -> FusedBatch:
    """Give each topic the facts that its claims now make."""
    comparison, claims_by_topic = _Comparison(batch), _claims_by_topic(batch)
    for topic, claims in claims_by_topic.items():
        facts = {fact.id: fact for fact in fuse(claims, batch.policy)}
        for fact in facts.values():
            comparison.put(topic, fact)
    fused = comparison.finish()
    claimed = set(fused.claimed)
    for fact_id, stored in batch.stored.items():
        if fact_id not in claimed and stored.topic in claims_by_topic:
            fused.unclaimed.append((fact_id, stored.topic))
    return fused


def retract_batch(batch: TopicBatch) -> FusedBatch:
    """Retract all of a batch's stored facts."""
    comparison = _Comparison(batch)
    for stored in batch.stored.values():
        fact = decode(stored.record, Fact)
        comparison.put(stored.topic, replace(fact, status="retracted", why=phrase("no source supports it any more")))
    return comparison.finish()


def _claims_by_topic(batch: TopicBatch) -> dict[int, list[Sourced]]:
    claims: dict[int, list[Sourced]] = {topic: [] for topic in batch.topics}
    for page, file, url, encoded, verdicts in batch.bundles:
        bundle = decode(encoded, ClaimBundle)
        records = unpack(bundle.packed, list[Raw])
        for offset, topic in enumerate(bundle.topics):
            if topic not in claims:
                continue
            claim = decode(records[offset], Claim)
            if offset in verdicts:
                claim = replace(claim, verdict=verdicts[offset])
            claims[topic].append((claim, source_of(claim, page, file, url)))
    return claims


class _Comparison:
    """Compares facts as they are now with the stored ones, and gathers what differs."""

    def __init__(self, batch: TopicBatch) -> None:
        self._batch, self._fused = batch, FusedBatch(batch.topics)
        self._latest = {
            fact_id: (stored.topic, decode(stored.record, Fact)) for fact_id, stored in batch.stored.items()
        }
        self._leaving: list[Fact] = []  # the graph
        self._entering: list[Fact] = []
        self._minted: dict[str, bool] = {}

    def put(self, topic: int, new: Fact) -> None:
        self._fused.claimed.append(new.id)
        if self._is_kept_in(new):
            new = replace(new, status="accepted", why=phrase("the run that removed it was undone"))
        old_topic, old = self._latest.get(new.id, (None, None))
        new = replace(new, run=old.run if old and old.status == new.status else self._batch.run)
        if topic == old_topic and new == old:
            return
        self._latest[new.id] = topic, new
        self._note_row(topic, old, new)
        self._note_graph(new.id, _if_accepted(old), _if_accepted(new))

    def finish(self) -> FusedBatch:
        self._fused.minted = {number_of(iri): is_property for iri, is_property in self._minted.items()}
        if self._batch.writer:
            self._fused.quads = quad_changes(self._batch.writer, self._leaving, self._entering)
        return self._fused

    def _note_row(self, topic: int, old: Fact | None, new: Fact) -> None:
        fused = self._fused
        if stored := self._batch.stored.get(new.id):
            fused.numbers[new.id] = stored.number
        if old:
            fused.status_steps[old.status] -= 1
        else:
            fused.new.append(new.id)
        fused.status_steps[new.status] += 1
        fused.records[new.id] = encode(new)
        object_key = name_key(new.object.label) if isinstance(new.object, Node) else None
        keys = name_key(new.subject.label), name_key(new.predicate.label), object_key, column_key(new)
        fused.columns[new.id] = topic, new.status, new.confidence, *keys

    def _note_graph(self, fact_id: str, before: Fact | None, after: Fact | None) -> None:
        """Note a change to a fact as the graph has it, which is not at all unless it is accepted."""
        fused = self._fused
        if before:
            self._leaving.append(before)
        if after:
            self._entering.append(after)
        if before and after:
            if _plain_parts(before) != _plain_parts(after):
                fused.history.append((fact_id, None, encode(before)))
        elif before:
            fused.removed += 1
            fused.history.append((fact_id, False, encode(before)))
        elif after:
            fused.added += 1
            fused.history.append((fact_id, True, None))
            for term in (after.subject, after.predicate, after.object):
                if isinstance(term, Node) and term.new:
                    self._minted[term.iri] = term is after.predicate

    def _is_kept_in(self, fact: Fact) -> bool:
        if fact.id not in self._batch.kept_in or fact.status in ("known", "accepted") or fact.why == REFUSED:
            return False
        verdict = self._batch.policy.verdicts.get(fact.id)
        return verdict is None or verdict.accepted


def _if_accepted(fact: Fact | None) -> Fact | None:
    return fact if fact and fact.status == "accepted" else None


def _plain_parts(fact: Fact) -> tuple[object, ...]:
    """Return what a fact's triples in the graph of facts follow from."""
    return fact.subject, fact.predicate, fact.object, fact.holds_alone
