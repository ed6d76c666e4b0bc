"""Runs over labelled pages with corrections, each table read by the scorers of the fold that did not see it."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks import probes
from kgaug.corpus import Corpus, PageView, Survey, learn, view
from kgaug.corpus.corrections import NO_CORRECTIONS, Corrections, Everywhere
from kgaug.corpus.learn import survey_of
from kgaug.corpus.model import CorpusSummary
from kgaug.extract import Candidate, extract
from kgaug.fuse import THRESHOLD, judge
from kgaug.interpret import Knowledge
from kgaug.interpret.reviewed import ReviewedPin
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import SHIPPED, Chooser
from kgaug.pipeline.genres import yields_of
from kgaug.workspace.decisions import Decision
from kgaug.workspace.pages import TableYield
from training import table_folds
from training.table_folds import Folds
from training.table_labels import LabelledPage

Made = tuple[int, Decision]  # a decision, with the position of the table that it was made on


class Read(NamedTuple):
    view: PageView
    candidates: list[Candidate]


class Run:
    """One corpus model, and the pages as they are read under it."""

    def __init__(
        self, pages: Sequence[LabelledPage], kb: KnowledgeBase, folds: Folds, choosers: Sequence[Chooser] = ()
    ) -> None:
        """`choosers` has one for each fold, and one for the pages set aside."""
        self.pages, self._kb, self._folds = {page.name: page for page in pages}, kb, folds
        choosers = choosers or [*map(Chooser, folds.scorers), SHIPPED]
        self._scratch = tempfile.TemporaryDirectory()
        model = Path(self._scratch.name, "corpus")
        self._corpora = [Corpus(kb, None, chooser) for chooser in choosers]
        learn(map(self._survey, pages), self._corpora[0], CorpusSummary(), model)
        self._corpora = [Corpus(kb, model, chooser) for chooser in choosers]
        self._read: dict[tuple[str, str], Read] = {}

    def knowledge(self, page: LabelledPage, position: int) -> Knowledge:
        return self._corpora[self._folds.fold_of(page, position)].knowledge

    def read(self, page: LabelledPage, made: Sequence[Made] = ()) -> Read:
        """Read a page under those of some decisions that bear on it."""
        signatures = {each.signature for each in self.read(page).view.readings} if made else set()
        bearing = [each for each in made if each[1].page == page.name or each[1].signature in signatures]
        key = page.name, repr(bearing)
        if key not in self._read:
            seen = self._view(page, corrections_of(page, bearing))
            self._read[key] = Read(seen, list(extract(seen, self._corpora[self._folds.fold_of(page)])))
        return self._read[key]

    def outcomes(
        self, wanted: Sequence[probes.Probe], made: Sequence[Made] = (), threshold: float = THRESHOLD
    ) -> list[probes.Outcome]:
        """Return what becomes of some probes."""
        pages = [self.pages[name] for name in sorted({each["page"] for each in wanted})]
        facts = table_folds.fused(((page, self.read(page, made).candidates) for page in pages), self._kb)
        return probes.Scorecard(wanted, facts).outcomes(threshold)

    def yields(self) -> list[tuple[str, int, TableYield]]:
        """Return what became of each table without corrections, as a workspace has it."""
        found = []
        for name, page in self.pages.items():
            read = self.read(page)
            tables = yields_of(read.view, judge(read.candidates, self._kb))
            found += [(name, position, table) for position, table in enumerate(tables)]
        return found

    def _survey(self, page: LabelledPage) -> Survey:
        return survey_of(self._view(page, NO_CORRECTIONS), self._corpora[self._folds.fold_of(page)], "default")

    def _view(self, page: LabelledPage, corrections: Corrections) -> PageView:
        own = self._folds.fold_of(page)
        of_tables = [self._folds.fold_of(page, position) for position in range(len(page.article.tables))]
        views = {
            fold: view(page.name, page.article, self._corpora[fold].knowledge, corrections)
            for fold in {own, *of_tables}
        }
        return replace(views[own], readings=tuple(views[fold].readings[n] for n, fold in enumerate(of_tables)))


def corrections_of(page: LabelledPage, made: Sequence[Made]) -> Corrections:
    corrections = Corrections(everywhere=Everywhere())
    for position, each in made:
        if each.page == page.name:
            corrections.pins.setdefault(position, []).append(ReviewedPin(each.pin, each.outlines, each.by_model))
        if each.everywhere:
            carried = ReviewedPin(each.carried or each.pin, each.outlines, each.by_model, is_own=False)
            corrections.everywhere.pins.setdefault(each.signature, []).append(carried)
    return corrections
