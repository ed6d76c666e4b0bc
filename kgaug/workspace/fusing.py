"""A batch of topics, fused into rows for the ledger. This reads and writes nothing, so any worker can do it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.fuse import Claim, Fact, Policy, ReviewVerdict, Source, fuse
from kgaug.fuse.facts import REFUSED, Sourced
from kgaug.identity import number_of
from kgaug.messages import phrase
from kgaug.workspace.browse import column_key, name_key
from kgaug.workspace.ledger import decode, encode

Change = tuple[bytes | None, bytes | None]  # the record of a fact in the graph, before and after
Origin = tuple[str, str, str]  # a page's key, file and URL
Said = tuple[Origin, bytes, ReviewVerdict | None]  # an encoded claim, with the verdict on its cell


class Batch(Struct, frozen=True):
    """Some topics, with all that the ledger holds about them."""

    run: int
    claims: dict[int, list[Said]]  # by topic
    stored: dict[str, tuple[int, bytes]]  # the topic and the record of each fact, by its id
    policy: Policy  # with the verdicts on those facts
    kept_in: frozenset[str]  # those of them whose removal was undone


class Fused(Struct):
    """What a batch changes."""

    topics: list[int]
    said: list[str] = []  # the ids of the facts that its claims give
    new: list[str] = []  # those of them that were not among the stored ones
    unsaid: list[tuple[str, int]] = []  # the stored facts that no claim gives, with their topics
    rows: list[tuple[object, ...]] = []  # of the table `facts`
    history: list[tuple[bool | None, bytes | None, str]] = []  # of the table `changes`, each with its fact's id
    changes: list[Change] = []
    minted: dict[int, bool] = {}  # a key for each new term in the facts that enter the graph: is it a property?


def fused(batch: Batch) -> Fused:
    """Give each topic the facts that its claims now make."""
    revision = _Revision(batch)
    for topic, claims in batch.claims.items():
        facts = {fact.id: fact for fact in fuse(map(_sourced, claims), batch.policy)}
        for fact in facts.values():
            revision.put(topic, fact)
    found, said = revision.result, set(revision.result.said)
    found.unsaid = [
        (key, topic) for key, (topic, _) in batch.stored.items() if key not in said and topic in batch.claims
    ]
    return found


def retracted(batch: Batch) -> Fused:
    """Retract all of a batch's stored facts."""
    revision = _Revision(batch)
    for topic, record in batch.stored.values():
        fact = decode(record, Fact)
        revision.put(topic, replace(fact, status="retracted", why=phrase("no source supports it any more")))
    return revision.result


class _Revision:
    def __init__(self, batch: Batch) -> None:
        self._batch, self._stored = batch, dict(batch.stored)
        self.result = Fused(list(batch.claims))

    def put(self, topic: int, new: Fact) -> None:
        """Note a fact as it is now."""
        self.result.said.append(new.id)
        if self._is_kept_in(new):
            new = replace(new, status="accepted", why=phrase("the run that removed it was undone"))
        old_topic, old_record = self._stored.get(new.id, (None, None))
        old = decode(old_record, Fact) if old_record else None
        new = replace(new, run=old.run if old and old.status == new.status else self._batch.run)
        if (topic, new) == (old_topic, old):
            return
        if not old:
            self.result.new.append(new.id)
        record = encode(new)
        self._stored[new.id] = topic, record
        self.result.rows.append(_row(topic, new, record))
        was, now = _in_graph(old), _in_graph(new)
        before, after = old_record if was else None, record if now else None
        if was != now:
            self.result.changes.append((before, after))
        if _triples(was) != _triples(now):
            is_added = None if was and now else was is None
            self.result.history.append((is_added, before, new.id))
        if now and not was:
            self.result.minted.update(_minted(now))

    def _is_kept_in(self, fact: Fact) -> bool:
        if fact.id not in self._batch.kept_in or fact.status in ("known", "accepted") or fact.why == REFUSED:
            return False
        verdict = self._batch.policy.verdicts.get(fact.id)
        return verdict is None or verdict.accepted


def _sourced(said: Said) -> Sourced:
    origin, encoded, verdict = said
    claim = decode(encoded, Claim)
    at = claim.candidate.place
    source = Source(*origin, at.table, at.position, at.row, at.column, at.text)
    return replace(claim, verdict=verdict) if verdict else claim, source


def _in_graph(fact: Fact | None) -> Fact | None:
    return fact if fact and fact.status == "accepted" else None


def _row(topic: int, fact: Fact, record: bytes) -> tuple[object, ...]:
    tail = name_key(fact.object.label) if isinstance(fact.object, Node) else None
    keys = name_key(fact.subject.label), name_key(fact.predicate.label), tail, column_key(fact)
    return fact.id, topic, fact.status, fact.confidence, *keys, record


def _triples(fact: Fact | None) -> object:
    return fact and (fact.subject, fact.predicate, fact.object, fact.holds_alone)


def _minted(fact: Fact) -> Iterator[tuple[int, bool]]:
    for term in (fact.subject, fact.predicate, fact.object):
        if isinstance(term, Node) and term.new:
            yield number_of(term.iri), term is fact.predicate
