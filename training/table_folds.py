"""Facts from labelled pages, each table read by the scorers of the fold that did not see it."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from kgaug.corpus import Corpus, PageView, learn
from kgaug.corpus.corrections import NO_CORRECTIONS, Corrections
from kgaug.corpus.learn import survey_of
from kgaug.corpus.model import CorpusSummary
from kgaug.fuse import Claim, Fact, Policy, Source, fuse
from kgaug.fuse.claims import topic_of
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import SHIPPED, Chooser
from kgaug.models.scorer import Scorer
from kgaug.pipeline.genres import Encyclopedia
from kgaug.workspace.pages import TableYield
from training import learning
from training.table_examples import FOLDS, labelled_view
from training.table_labels import LabelledPage, is_set_aside

LabelledClaims = tuple[LabelledPage, list[Claim]]


class PageResult(NamedTuple):
    view: PageView
    tables: tuple[TableYield, ...]
    claims: list[Claim]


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
            raise SystemExit(
                f"{file} is missing; run `python -m training.train_tables DATA` first, with the same --scratch"
            )
        return msgspec.json.decode(file.read_bytes(), type=Folds)

    def fold_of(self, page: LabelledPage, position: int = -1) -> int:
        """Return the fold of a page or one of its tables. The pages set aside come last, with the shipped scorers."""
        if is_set_aside(page.name) and not page.pins:
            return FOLDS
        return self.of_tables.get(f"{page.source}/{page.name}/{position}", learning.fold_of(page.name, FOLDS))


class FoldedRun:
    """The steps of a run over labelled pages: survey them, learn the corpus model, then read and extract.

    Each step is the one that `augment` takes, handed the scorers of a fold. The tables of one page may lie in several
    folds, so the page is read under each of those, and each table keeps the reading of its own.
    """

    def __init__(
        self, pages: Sequence[LabelledPage], kb: KnowledgeBase, folds: Folds, choosers: Sequence[Chooser] = ()
    ) -> None:
        """`choosers` has one for each fold, and one for the pages set aside."""
        self._folds = folds
        self._scratch = tempfile.TemporaryDirectory()
        choosers = choosers or [*map(Chooser, folds.scorers), SHIPPED]
        model = Path(self._scratch.name, "corpus")
        self._corpora = [Corpus(kb, None, chooser) for chooser in choosers]
        surveys = (survey_of(self.view(page), self.corpus(page), "default") for page in pages)
        learn(surveys, self._corpora[0], CorpusSummary(), model)
        self._corpora = [Corpus(kb, model, chooser) for chooser in choosers]

    def corpus(self, page: LabelledPage, position: int = -1) -> Corpus:
        """Return the corpus model with the scorers that have not seen a page, or one of its tables."""
        return self._corpora[self._folds.fold_of(page, position)]

    def view(self, page: LabelledPage, corrections: Corrections = NO_CORRECTIONS) -> PageView:
        page_fold = self._folds.fold_of(page)
        table_folds = [self._folds.fold_of(page, position) for position in range(len(page.article.tables))]
        views = {}
        for fold in {page_fold, *table_folds}:
            views[fold] = Encyclopedia().view(page.name, page.article, self._corpora[fold], corrections, page.name)
        readings = tuple(views[fold].readings[position] for position, fold in enumerate(table_folds))
        return replace(views[page_fold], readings=readings)

    def extract(self, page: LabelledPage, corrections: Corrections = NO_CORRECTIONS) -> PageResult:
        view = self.view(page, corrections)
        return PageResult(view, *Encyclopedia().extract_from(view, self.corpus(page)))


def out_of_fold(pages: Sequence[LabelledPage], kb: KnowledgeBase, folds: Folds) -> Iterator[LabelledClaims]:
    run = FoldedRun(pages, kb, folds)
    for page in pages:
        yield page, run.extract(page).claims


def as_labelled(pages: Iterable[LabelledPage], kb: KnowledgeBase, chooser: Chooser) -> Iterator[LabelledClaims]:
    """Yield the claims that follow from the labels, in place of the scorers' readings."""
    corpus = Corpus(kb, None, chooser)
    for page in pages:
        _, claims = Encyclopedia().extract_from(labelled_view(page, corpus.knowledge), corpus)
        yield page, claims


def fused(pages: Iterable[LabelledClaims]) -> list[Fact]:
    """Fuse the claims of all pages, under the default threshold."""
    topics: dict[int, list[tuple[Claim, Source]]] = defaultdict(list)
    for page, claims in pages:
        for claim in claims:
            at = claim.candidate.place
            source = Source(page.name, page.name, "", at.table, at.position, at.row, at.column, at.text)
            topics[topic_of(claim.candidate.subject, claim.candidate.predicate)].append((claim, source))
    return [fact for sourced in topics.values() for fact in fuse(sourced, Policy())]
