"""Runs over labelled pages with corrections, each table read by the scorers of the fold that did not see it."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmarks import probes
from kgaug.corpus.corrections import Corrections, Everywhere
from kgaug.fuse import THRESHOLD
from kgaug.interpret.reviewed import ReviewedPin
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import Chooser
from kgaug.workspace.decisions import Decision
from kgaug.workspace.pages import TableYield
from training.table_folds import FoldedRun, Folds, PageResult, fused
from training.table_labels import LabelledPage

Place = tuple[str, int]  # a page's name, and a table's position on it


class TableDecision(NamedTuple):
    position: int  # of the table that it was made on
    decision: Decision


class CorrectedRun(FoldedRun):
    """It extracts from a page once for each set of decisions that bear on that page."""

    def __init__(
        self, pages: Sequence[LabelledPage], kb: KnowledgeBase, folds: Folds, choosers: Sequence[Chooser] = ()
    ) -> None:
        super().__init__(pages, kb, folds, choosers)
        self.pages = {page.name: page for page in pages}
        self._results: dict[tuple[str, str], PageResult] = {}

    def result(self, page: LabelledPage, made: Sequence[TableDecision] = ()) -> PageResult:
        bearing = [placed for placed in made if self._bears_on(placed.decision, page)]
        key = page.name, repr(bearing)
        if key not in self._results:
            self._results[key] = self.extract(page, corrections_of(page, bearing))
        return self._results[key]

    def outcomes(
        self, wanted: Sequence[probes.Probe], made: Sequence[TableDecision] = (), threshold: float = THRESHOLD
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


def corrections_of(page: LabelledPage, made: Sequence[TableDecision]) -> Corrections:
    corrections = Corrections(everywhere=Everywhere())
    for position, decision in made:
        if decision.page == page.name:
            corrections.pins.setdefault(position, []).append(
                ReviewedPin(decision.pin, decision.outlines, decision.by_model)
            )
        if decision.everywhere:
            carried = ReviewedPin(decision.carried or decision.pin, decision.outlines, decision.by_model, is_own=False)
            corrections.everywhere.pins.setdefault(decision.signature, []).append(carried)
    return corrections
