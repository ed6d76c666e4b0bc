"""Quality on the user's own KB and pages, measured by hiding what is known and seeing what comes back."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace
from pyoxigraph import NamedNode

from kgaug.corpus import Corpus, PageView, view
from kgaug.extract import Candidate, extract
from kgaug.fuse import Fact, Policy, judge
from kgaug.fuse.duplicates import is_known, stated
from kgaug.identity import number_of
from kgaug.kb import Entity, KnowledgeBase
from kgaug.match import Match
from kgaug.match.annotate import as_rows
from kgaug.match.candidates import linked_entity
from kgaug.pipeline.genres import genre_of
from kgaug.tables import Article, Record
from kgaug.tables.items import items
from kgaug.values import Text, fold

_HIDDEN_SHARE = 3  # one in so many of an entity's properties
_BINS = (0.5, 0.8, 0.9, 0.95, 1.01)


class Share(Struct):
    """So many of so many."""

    right: int = 0
    of: int = 0

    def count(self, right: bool) -> None:
        self.right, self.of = self.right + right, self.of + 1

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval."""
        z, n = 1.96, self.of
        if not n:
            return 0.0, 1.0
        middle, spread = self.right + z * z / 2, z * math.sqrt(self.right * (n - self.right) / n + z * z / 4)
        return (middle - spread) / (n + z * z), (middle + spread) / (n + z * z)

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.right / self.of:.1%} of {self.of:,} ({low:.1%} to {high:.1%})" if self.of else "nothing to measure"
        )


class Evaluation(Struct):
    pages: int
    link_precision: Share
    link_recall: Share
    recovered: Share  # of the hidden facts whose value stands in a table of the entity's page
    agreement: Share  # of accepted facts for a hidden single-valued property
    by_confidence: dict[str, Share]
    coverage: Share = field(default_factory=Share)  # of all accepted facts, those of the sort that is measured


class _Forgetful(KnowledgeBase):
    """A KB that has forgotten some properties of each entity."""

    def _entity(self, iri: str) -> Entity:
        quads = self.store.quads_for_pattern(NamedNode(iri), None, None)
        kept = (
            quad
            for quad in quads
            if quad.predicate.value in self.profile.structural or not _is_hidden(iri, quad.predicate.value)
        )
        return Entity(iri, kept, self.profile, self.names_of)


def evaluate(pages: Iterable[tuple[str, Article]], kb: KnowledgeBase, model: Path, policy: Policy) -> Evaluation:
    whole, forgetful = Corpus(kb, model), Corpus(_Forgetful(kb.folder), model)
    found = Evaluation(0, Share(), Share(), Share(), Share(), {f"under {min(top, 1):g}": Share() for top in _BINS})
    for key, article in pages:
        if not genre_of(article).uses_kb:
            continue
        found.pages += 1
        for said, true in _links(view(key, article, whole.knowledge), whole):
            found.link_recall.count(said == true)
            if said:
                found.link_precision.count(said == true)
        page, back = view(key, article, forgetful.knowledge), set()
        for claim in judge(extract(page, forgetful), forgetful.kb):
            said_fact, confidence = claim.candidate, policy.calibration.apply(claim.confidence)
            accepted = claim.standing in ("new", "known") and confidence >= policy.threshold
            agrees = _agrees(said_fact, kb)
            if accepted and agrees:
                back.add(fold(said_fact.object_label))
            if agrees is not None and claim.sole and claim.standing == "new":
                next(
                    share for top, share in zip(_BINS, found.by_confidence.values(), strict=True) if confidence < top
                ).count(agrees)
                if accepted:
                    found.agreement.count(agrees)
        for name in _hidden_names(page, kb):
            found.recovered.count(name in back)
    return found


def coverage(accepted: Iterable[Fact], kb: KnowledgeBase) -> Share:
    """Count the facts of the only sort that a KB can check: its own entity, with its own single-valued property."""
    share = Share()
    for fact in accepted:
        is_in_kb_terms = not fact.subject.new and not fact.predicate.new
        share.count(is_in_kb_terms and fact.holds_alone and kb.properties.usage(fact.predicate.iri).single)
    return share


def _is_hidden(entity: str, predicate: str) -> bool:
    return number_of(entity, predicate) % _HIDDEN_SHARE == 0


def _agrees(candidate: Candidate, kb: KnowledgeBase) -> bool | None:
    """Compare a fact with the hidden values of its property, if there are any."""
    values = {iri: found for iri, found in stated(candidate, kb).items() if _is_hidden(candidate.subject.iri, iri)}
    return is_known(candidate, values, kb.entity(candidate.subject.iri), kb) if values else None


def _hidden_names(page: PageView, kb: KnowledgeBase) -> set[str]:
    if not page.entity or page.entity.new:
        return set()
    hidden = (values for iri, values in kb.entity(page.entity.iri).values.items() if _is_hidden(page.entity.iri, iri))
    cells = {fold(cell.text) for each in page.readings for row in each.table.grid for cell in row}
    return {fold(value.text) for values in hidden for value in values if isinstance(value, Text)} & cells - {""}


def _links(page: PageView, corpus: Corpus) -> Iterator[tuple[str | None, str]]:
    """Match without the editors' links, and yield what is said beside what each link says."""
    for reading in page.readings:
        context = corpus.context(page.subject, page.entity, reading)
        for frame in (as_rows(reading, each) for each in reading.frames):
            bare = tuple(Record(tuple(replace(cell, anchors=()) for cell in each.cells)) for each in frame.records)
            matched = Match(replace(frame, records=bare), corpus.kb, context)
            for number, record in enumerate(frame.records):
                for column, (cell, header) in enumerate(zip(record.cells, frame.headers, strict=True)):
                    for item in items(cell, header):
                        if item.target and (true := linked_entity(item.target, corpus.kb, context)):
                            link = matched.link(number, column, item.name)
                            yield link.iri if link and link.is_sure else None, true
