"""What the scorers would have said of the cases that a pin settles."""

import copy
from collections import Counter
from collections.abc import Container
from typing import Any, NamedTuple

from kgaug.interpret.knowledge import Knowledge
from kgaug.models.chooser import Chooser
from kgaug.models.decisions import ScoredDecision
from kgaug.models.scorer import Scorer

_MOST_CASES = 48  # of one decision in one table. Further rows and cells only repeat them


class RecordedCase(NamedTuple):
    decision: ScoredDecision[Any, Any]
    words: tuple[str, ...]
    probabilities: tuple[float, ...]  # that the scorer gives the labels
    label: str  # as it was settled

    @property
    def number(self) -> int:
        """The place of its label among the decision's."""
        return self.decision.labels.index(self.label)


class CaseRecorder(Chooser):
    """Notes the settled cases of all decisions, or of those with some `names`. Read one table with its `knowledge`."""

    def __init__(self, knowledge: Knowledge, names: Container[str] | None = None) -> None:
        super().__init__()
        self.recorded: list[RecordedCase] = []
        self.knowledge = copy.copy(knowledge)
        self.knowledge.chooser = self
        self._chooser, self._names = knowledge.chooser, names
        self._counts: Counter[str] = Counter()

    def scorer(self, decision: ScoredDecision[Any, Any]) -> Scorer:
        return self._chooser.scorer(decision)

    def learn(self, decision: ScoredDecision[Any, Any], case: object, label: str) -> None:
        self._counts[decision.name] += 1
        if self._counts[decision.name] <= _MOST_CASES and (self._names is None or decision.name in self._names):
            described = decision.describe(case)
            probabilities = self.scorer(decision).probabilities(described)
            self.recorded.append(RecordedCase(decision, tuple(described.words), tuple(probabilities), label))
