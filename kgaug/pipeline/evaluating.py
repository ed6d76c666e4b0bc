"""Quality on the user's own KB and pages, measured by hiding what is known and seeing what comes back."""

import math
from bisect import bisect_right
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
_BINS = (0.5, 0.8, 0.9, 0.95, 1.01)  # of confidence, each by the bound that it stays under


class Share(Struct):
    """So many of so many."""

    right: int = 0
    of: int = 0

    def count(self, right: bool) -> None:
        self.of += 1
        if right:
            self.right += 1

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
    bins = {f"under {min(top, 1):g}": Share() for top in _BINS}
    evaluation = Evaluation(0, Share(), Share(), Share(), Share(), bins)
    for key, article in pages:
        if genre_of(article).uses_kb:
            evaluation.pages += 1
            _count_links(evaluation, view(key, article, whole.knowledge), whole)
            _count_facts(evaluation, view(key, article, forgetful.knowledge), forgetful, kb, policy)
    return evaluation


def _count_links(evaluation: Evaluation, page: PageView, corpus: Corpus) -> None:
    for matched, linked in _links(page, corpus):
        evaluation.link_recall.count(matched == linked)
        if matched:
            evaluation.link_precision.count(matched == linked)


def _count_facts(evaluation: Evaluation, page: PageView, forgetful: Corpus, kb: KnowledgeBase, policy: Policy) -> None:
    """Extract against the forgetful KB, and compare with the whole one."""
    bins, recovered = list(evaluation.by_confidence.values()), set()
    for claim in judge(extract(page, forgetful), forgetful.kb):
        confidence, agrees = policy.calibration.apply(claim.confidence), _agrees(claim.candidate, kb)
        is_accepted = claim.standing in ("new", "known") and confidence >= policy.threshold
        if is_accepted and agrees:
            recovered.add(fold(claim.candidate.object_label))
        if agrees is not None and claim.sole and claim.standing == "new":
            bins[bisect_right(_BINS, confidence)].count(agrees)
            if is_accepted:
                evaluation.agreement.count(agrees)
    for name in _hidden_names(page, kb):
        evaluation.recovered.count(name in recovered)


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
    values = {iri: held for iri, held in stated(candidate, kb).items() if _is_hidden(candidate.subject.iri, iri)}
    return is_known(candidate, values, kb.entity(candidate.subject.iri), kb) if values else None


def _hidden_names(page: PageView, kb: KnowledgeBase) -> set[str]:
    if not page.entity or page.entity.new:
        return set()
    hidden = (values for iri, values in kb.entity(page.entity.iri).values.items() if _is_hidden(page.entity.iri, iri))
    cells = {fold(cell.text) for reading in page.readings for row in reading.table.grid for cell in row}
    return {fold(value.text) for values in hidden for value in values if isinstance(value, Text)} & cells - {""}


def _links(page: PageView, corpus: Corpus) -> Iterator[tuple[str | None, str]]:
    """Match without the editors' links, and yield what is matched beside what each link says."""
    for reading in page.readings:
        context = corpus.context(page.subject, page.entity, reading)
        for frame in (as_rows(reading, region) for region in reading.frames):
            bare = tuple(Record(tuple(replace(cell, anchors=()) for cell in record.cells)) for record in frame.records)
            matched = Match(replace(frame, records=bare), corpus.kb, context)
            for number, record in enumerate(frame.records):
                for column, (cell, header) in enumerate(zip(record.cells, frame.headers, strict=True)):
                    for item in items(cell, header):
                        if item.target and (true := linked_entity(item.target, corpus.kb, context)):
                            link = matched.link(number, column, item.name)
                            yield link.iri if link and link.is_sure else None, true
