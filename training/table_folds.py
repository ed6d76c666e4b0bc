"""Facts from labelled pages, each table read by the scorers of the fold that did not see it."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
from msgspec.structs import replace

from kgaug.corpus import Corpus, PageView, learn, view
from kgaug.corpus.learn import survey_of
from kgaug.corpus.model import CorpusSummary
from kgaug.extract import Candidate, extract
from kgaug.fuse import Claim, Fact, Policy, Source, fuse, judge
from kgaug.fuse.claims import topic_of
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import SHIPPED, Chooser
from kgaug.models.scorer import Scorer
from training import learning
from training.table_examples import FOLDS, labelled_view
from training.table_labels import LabelledPage, is_set_aside


class Folds(msgspec.Struct):
    """What `training/train_tables.py` keeps for the benchmarks."""

    scorers: list[dict[str, Scorer]]
    of_tables: dict[str, int]  # by set, page and position

    def save(self, args: argparse.Namespace) -> None:
        (args.scratch / "folds.json").write_bytes(msgspec.json.encode(self))

    @staticmethod
    def load(args: argparse.Namespace) -> "Folds":
        file = args.scratch / "folds.json"
        if not file.exists():
            raise SystemExit("run training/train_tables.py first")
        return msgspec.json.decode(file.read_bytes(), type=Folds)

    def fold_of(self, page: LabelledPage, position: int = -1) -> int:
        """Return the fold of a page or one of its tables. The pages set aside come last, with the shipped scorers."""
        if is_set_aside(page.name) and not page.pins:
            return FOLDS
        return self.of_tables.get(f"{page.source}/{page.name}/{position}", learning.fold_of(page.name, FOLDS))


def out_of_fold(
    pages: Sequence[LabelledPage], kb: KnowledgeBase, folds: Folds
) -> Iterator[tuple[LabelledPage, list[Candidate]]]:
    """Do as a run does: survey the pages, learn from that, and extract."""
    choosers = [Chooser(scorers) for scorers in folds.scorers] + [SHIPPED]
    with tempfile.TemporaryDirectory() as scratch:
        first = [Corpus(kb, None, chooser) for chooser in choosers]
        surveys = (survey_of(_view(page, first, folds), first[folds.fold_of(page)], "default") for page in pages)
        learn(surveys, first[0], CorpusSummary(), model := Path(scratch, "corpus"))
        corpora = [Corpus(kb, model, chooser) for chooser in choosers]
        for page in pages:
            yield page, list(extract(_view(page, corpora, folds), corpora[folds.fold_of(page)]))


def as_labelled(
    pages: Iterable[LabelledPage], kb: KnowledgeBase, chooser: Chooser
) -> Iterator[tuple[LabelledPage, list[Candidate]]]:
    corpus = Corpus(kb, None, chooser)
    for page in pages:
        yield page, list(extract(labelled_view(page, corpus.knowledge), corpus))


def _view(page: LabelledPage, corpora: Sequence[Corpus], folds: Folds) -> PageView:
    views: dict[int, PageView] = {}

    def by(fold: int) -> PageView:
        if fold not in views:
            views[fold] = view(page.name, page.article, corpora[fold].knowledge)
        return views[fold]

    own = by(folds.fold_of(page))
    readings = tuple(by(folds.fold_of(page, position)).readings[position] for position in range(len(own.readings)))
    return replace(own, readings=readings)


def fused(found: Iterable[tuple[LabelledPage, list[Candidate]]], kb: KnowledgeBase) -> list[Fact]:
    """Judge and fuse the candidates of all pages, under the default threshold."""
    topics: dict[int, list[tuple[Claim, Source]]] = defaultdict(list)
    for page, candidates in found:
        for claim in judge(candidates, kb):
            at = claim.candidate.place
            source = Source(page.name, page.name, "", at.table, at.position, at.row, at.column, at.text)
            topics[topic_of(claim.candidate.subject, claim.candidate.predicate)].append((claim, source))
    return [fact for claims in topics.values() for fact in fuse(claims, Policy())]
