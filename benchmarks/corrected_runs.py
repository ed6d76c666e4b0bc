"""Runs over labelled pages with corrections, each table read by the scorers of the fold that did not see it."""

from collections.abc import Sequence

from benchmarks import probes
from kgaug.corpus.corrections import Corrections
from kgaug.fuse import THRESHOLD
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import Chooser
from kgaug.workspace.decision_index import CorrectionIndex
from kgaug.workspace.decisions import Decision
from kgaug.workspace.pages import TableYield
from training.table_folds import FoldedRun, Folds, PageResult, fused
from training.table_labels import LabelledPage

Place = tuple[str, int]  # a page's name, and a table's position on it


class CorrectedRun(FoldedRun):
    """It extracts from a page once for each set of decisions that bear on that page."""

    def __init__(
        self, pages: Sequence[LabelledPage], kb: KnowledgeBase, folds: Folds, choosers: Sequence[Chooser] = ()
    ) -> None:
        super().__init__(pages, kb, folds, choosers)
        self.pages = {page.name: page for page in pages}
        self._results: dict[tuple[str, str], PageResult] = {}

    def result(self, page: LabelledPage, made: Sequence[Decision] = ()) -> PageResult:
        bearing = [decision for decision in made if self._bears_on(decision, page)]
        key = page.name, repr(bearing)
        if key not in self._results:
            self._results[key] = self.extract(page, corrections_of(page, bearing))
        return self._results[key]

    def outcomes(
        self, wanted: Sequence[probes.Probe], made: Sequence[Decision] = (), threshold: float = THRESHOLD
    ) -> list[probes.Outcome]:
        """Return what becomes of some probes."""
        pages = [self.pages[name] for name in sorted({probe["page"] for probe in wanted})]
        facts = fused((page, self.result(page, made).claims) for page in pages)
        return probes.Scorecard(wanted, facts).outcomes(threshold)

    def yields(self) -> list[tuple[str, int, TableYield]]:
        """Return what became of each table without corrections, as a workspace has it."""
        tables = []
        for name, page in self.pages.items():
            tables += [(name, position, table) for position, table in enumerate(self.result(page).tables)]
        return tables

    def _bears_on(self, decision: Decision, page: LabelledPage) -> bool:
        signatures = {reading.signature for reading in self.result(page).view.readings}
        return decision.page == page.name or decision.signature in signatures


def corrections_of(page: LabelledPage, made: Sequence[Decision]) -> Corrections:
    return CorrectionIndex(made).placed(page.name, lambda: page.article)
