"""Verdicts on single facts, and the end of a conflict."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace
from pyoxigraph import BlankNode, DefaultGraph, NamedNode, Quad

from kgaug.errors import UsageError
from kgaug.fuse import Claim, Fact
from kgaug.fuse.duplicates import stated
from kgaug.fuse.facts import contradict
from kgaug.messages import message
from kgaug.review.context import ReviewContext, in_words
from kgaug.workspace import browse
from kgaug.workspace.decisions import Decision
from kgaug.workspace.removals import overruled_by

Judgement = Literal["accept", "reject"]
Keep = Literal["this", "kb", "both"]


class KbValue(Struct, frozen=True):
    triple: str  # as N-Triples, without the dot
    label: str
    is_overruled: bool


class Conflict(Struct, frozen=True):
    """A fact whose property has one value, and the other values that there are for it."""

    fact: Fact
    in_kb: tuple[KbValue, ...]
    rivals: tuple[Fact, ...]  # from other cells
    allies: tuple[Fact, ...]  # in the same conflict with the same value, under other qualifiers

    @property
    def other_values(self) -> list[Fact]:
        """One rival for each value."""
        by_value: dict[str, Fact] = {}
        for rival in self.rivals:
            by_value.setdefault(rival.object_label, rival)
        return list(by_value.values())


def conflict_of(context: ReviewContext, fact: Fact) -> Conflict | None:
    claims = [claim for claim in claims_of(context, fact) if claim.sole]
    if not claims or fact.status == "known":
        return None
    against_kb = next((claim for claim in claims if claim.standing == "conflict"), None)
    in_kb = _kb_values(context, against_kb) if against_kb else ()
    others = [
        other
        for other in browse.on_same_topic(context.ledger, fact)
        if other.status != "known" and any(claim.sole for claim in claims_of(context, other))
    ]
    rivals = tuple(other for other in others if contradict(fact, other))
    allies = tuple(other for other in others if other.status == "conflict" and not contradict(fact, other))
    is_disputed = any(other.status != "held" for other in rivals)
    return Conflict(fact, in_kb, rivals, allies) if in_kb or is_disputed else None


def conflicts_among(context: ReviewContext, numbered: Iterable[tuple[int, Fact]]) -> Iterator[tuple[int, Conflict]]:
    """Yield the conflict of each fact with that fact's number, but none twice."""
    seen: set[str] = set()
    for number, fact in numbered:
        if fact.id not in seen and (conflict := conflict_of(context, fact)):
            seen.update(other.id for other in (*conflict.rivals, *conflict.allies))
            yield number, conflict


def judge(context: ReviewContext, judgement: Judgement, facts: Sequence[Fact]) -> list[Decision]:
    """An accepted value is its property's one value: it overrules the KB's, and its rivals are rejected.

    Rivals that are accepted together both hold.
    """
    made, judged = [], {fact.id for fact in facts}
    for fact in {fact.id: fact for fact in facts}.values():
        conflict = conflict_of(context, fact) if judgement == "accept" else None
        if not conflict:
            made.append(_verdict(context, judgement, fact))
            continue
        overrules = {value.triple: value.label for value in conflict.in_kb}
        made.append(replace(_verdict(context, "accept", fact), overrules=overrules))
        following: list[tuple[Judgement, Fact]] = [("accept", ally) for ally in conflict.allies]
        following += [("reject", rival) for rival in conflict.rivals if rival.status != "rejected"]
        made += [_verdict(context, verdict, other) for verdict, other in following if other.id not in judged]
        judged.update(other.id for _, other in following)
    return made


def resolve(context: ReviewContext, fact: Fact, keep: Keep) -> list[Decision]:
    conflict = conflict_of(context, fact)
    if not conflict:
        raise UsageError(message("no other value stands against {fact}", fact=in_words(fact)))
    if keep == "this":
        return judge(context, "accept", [fact])
    if keep == "both":
        holding = [
            fact,
            *conflict.allies,
            *(rival for rival in conflict.rivals if rival.status in ("conflict", "accepted")),
        ]
        return [replace(_verdict(context, "accept", kept), shares=True) for kept in holding]
    if not conflict.in_kb:
        raise UsageError(message("the KB has no value that stands against {fact}", fact=in_words(fact)))
    rivals = (rival for rival in conflict.rivals if rival.status != "rejected")
    return judge(context, "reject", [fact, *conflict.allies, *rivals])


def claims_of(context: ReviewContext, fact: Fact) -> list[Claim]:
    return [claim for source in fact.sources if (claim := context.supports.claim(fact, source))]


def _verdict(context: ReviewContext, judgement: Judgement, fact: Fact) -> Decision:
    if judgement == "accept" and fact.status == "retracted":
        raise UsageError(message("no page says {fact} any more, so it cannot be accepted", fact=in_words(fact)))
    confidence = max((claim.confidence for claim in claims_of(context, fact)), default=fact.confidence)
    locators = context.supports.locators(fact)
    return Decision(judgement, context.author, fact.id, in_words(fact), confidence=confidence, cells=locators)


def _kb_values(context: ReviewContext, claim: Claim) -> tuple[KbValue, ...]:
    kb, overruled = context.kb, overruled_by(context.standing)
    subject = NamedNode(claim.candidate.subject.iri)
    quads: list[Quad] = []
    for predicate in stated(claim.candidate, kb):
        quads += kb.store.quads_for_pattern(subject, NamedNode(predicate), None, DefaultGraph())
    values = []
    for quad in quads:
        term, triple = quad.object, str(quad.triple)
        if not isinstance(term, BlankNode):  # which has another name after each load
            label = kb.label(term.value) if isinstance(term, NamedNode) else str(getattr(term, "value", term))
            values.append(KbValue(triple, label, triple in overruled))
    return tuple(values)
