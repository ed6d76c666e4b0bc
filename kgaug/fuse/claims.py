"""One page's candidates, each with its confidence and its standing against the KB."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus import Node
from kgaug.corpus.corrections import NO_CORRECTIONS, Corrections
from kgaug.extract import Candidate
from kgaug.fuse.amending import amended
from kgaug.fuse.duplicates import is_known, stated
from kgaug.fuse.evidence import shipped_confidence
from kgaug.identity import number_of
from kgaug.kb import KnowledgeBase
from kgaug.messages import Translatable, message, phrase
from kgaug.values import synonyms

Standing = Literal["new", "known", "conflict", "unplaced"]

_QUOTED_VALUES = 5
OF_ONE_VALUE = ("value", "name", "link")  # the evidence that no review of a whole table settles


class ReviewVerdict(Struct, frozen=True, order=True):
    """What a person has said of a fact. The later verdict wins."""

    decision: int  # its number in the log of review
    accepted: bool
    on_column: bool = False  # it gives way to any verdict on a single fact, and settles no conflict


UNDONE = ReviewVerdict(0, False)  # on what an undone run added. Any review overrides it


class Claim(Struct, frozen=True, array_like=True):
    candidate: Candidate
    confidence: float
    standing: Standing
    why: Translatable = ""
    sole: bool = False  # its property allows one value
    threshold: float | None = None  # of its own, as a paper's result has
    verdict: ReviewVerdict | None = None  # on its column, or on its cell, which the workspace adds before fusing


@lru_cache(maxsize=2**12)
def topic_of(subject: Node, predicate: Node) -> int:
    """Return a key shared by all claims that could repeat or contradict one another."""
    return number_of(subject.iri, min(synonyms(predicate.label)))


def judge(candidates: Iterable[Candidate], kb: KnowledgeBase, corrections: Corrections = NO_CORRECTIONS) -> list[Claim]:
    candidates = amended(list(candidates), corrections, kb)
    values: dict[tuple[int, str, str], set[str]] = defaultdict(set)
    for candidate in candidates:
        values[_slot(candidate)].add(candidate.object_label)
    claims = [_claim(candidate, len(values[_slot(candidate)]) == 1, kb) for candidate in candidates]
    return _with_column_verdicts(claims, corrections)


def as_reviewed(claims: list[Claim], corrections: Corrections, kb: KnowledgeBase) -> list[Claim]:
    """Apply review to claims of literals that were not made by `judge`, such as a paper's results."""
    candidates = amended([claim.candidate for claim in claims], corrections, kb)
    claims = [replace(claim, candidate=candidate) for claim, candidate in zip(claims, candidates, strict=True)]
    return _with_column_verdicts(claims, corrections)


def _with_column_verdicts(claims: list[Claim], corrections: Corrections) -> list[Claim]:
    """Give each claim the verdict on its column, if there is one."""
    if not corrections.columns:
        return claims
    judged = []
    for claim in claims:
        candidate = claim.candidate
        verdict = corrections.column(
            candidate.place.position, candidate.place.header, candidate.wording, candidate.predicate.iri
        ).verdict
        judged.append(replace(claim, verdict=ReviewVerdict(*verdict, on_column=True)) if verdict else claim)
    return judged


def table_doubt(claims: Iterable[Claim]) -> float:
    """Return how many of a table's claims are expected to be wrong because the table is misread."""
    doubt = 0.0
    for claim in claims:
        if claim.standing != "known" and not claim.verdict:
            evidence = claim.candidate.evidence
            doubt += 1 - math.prod(evidence[name] for name in evidence if name not in OF_ONE_VALUE)
    return round(doubt, 2)


def confidence(candidate: Candidate) -> float:
    return shipped_confidence().of(candidate.evidence)


def _slot(candidate: Candidate) -> tuple[int, str, str]:
    """Return what the values have in common that one table gives one subject under one property."""
    return candidate.place.position, candidate.subject.iri, candidate.predicate.iri


def _claim(candidate: Candidate, alone: bool, kb: KnowledgeBase) -> Claim:
    score, predicate = confidence(candidate), candidate.predicate
    name, values = predicate.label, stated(candidate, kb)
    if not candidate.subject.new and is_known(candidate, values, kb.entity(candidate.subject.iri), kb):
        return Claim(candidate, score, "known", phrase("the KB already says it"))
    if predicate.ruling == "forbidden":
        return Claim(candidate, score, "unplaced", message("your mappings forbid the property {name}", name=name))
    if predicate.new and kb.profile.schema == "closed" and predicate.ruling != "approved":
        return Claim(
            candidate, score, "unplaced", message("the KB's schema is closed, and has no property {name}", name=name)
        )
    if candidate.misfit:
        return Claim(candidate, score, "unplaced", candidate.misfit)
    if not kb.profile.permits(predicate.iri, predicate.label):
        return Claim(candidate, score, "unplaced", message("the profile does not allow the property {name}", name=name))
    sole = candidate.asserted and not predicate.new and _has_one_value(candidate, alone, kb)
    if sole and values:
        others = ", ".join(kb.written(candidate.subject.iri, next(iter(values)))[:_QUOTED_VALUES])
        why = message("{property} has one value, and the KB's is {value}", property=name, value=others)
        return Claim(candidate, score, "conflict", why, sole)
    return Claim(candidate, score, "new", sole=sole)


def _has_one_value(candidate: Candidate, alone: bool, kb: KnowledgeBase) -> bool:
    """A declaration always holds. What the KB's facts only suggest gives way to a table that lists several values."""
    subject, predicate = candidate.subject, candidate.predicate.iri
    if kb.ontology.is_functional(predicate):
        return True
    if restricted := kb.ontology.single_for(predicate):
        own = filter(None, [subject.concept]) if subject.new else kb.entity(subject.iri).concepts
        if not restricted.isdisjoint(kb.concepts.closure(own)):
            return True
    return alone and kb.properties.usage(predicate).single
