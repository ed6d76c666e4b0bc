"""Makes decisions: as someone has settled them, and else by their scorers."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

from kgaug import models
from kgaug.models.decisions import ScoredDecision
from kgaug.models.precedents import Precedents
from kgaug.models.scorer import Scorer
from kgaug.models.trained import require_features

YesNo = Literal["no", "yes"]
YES_NO: tuple[YesNo, YesNo] = ("no", "yes")

_NEARLY_ONE = 0.9999  # keeps odds finite

_Case = TypeVar("_Case")
_Label = TypeVar("_Label", bound=str)
_Answer = TypeVar("_Answer")


class Chooser:
    """Without `scorers` of its own, it uses those that ship with kgaug for a `job`."""

    def __init__(self, scorers: dict[str, Scorer] | None = None, job: str = "tables") -> None:
        self._scorers = scorers or {}
        self._job = job
        self._precedents: Mapping[str, Precedents] = {}

    @property
    def has_shipped_scorers(self) -> bool:
        return self._scorers is SHIPPED._scorers

    def following(self, precedents: Mapping[str, Precedents]) -> "Chooser":
        """Return a chooser that also follows what corrections have taught of each decision, by its name."""
        if not precedents:
            return self
        taught = copy.copy(self)
        taught._precedents = precedents
        return taught

    def weigh(
        self, decision: ScoredDecision[_Case, _Label], case: _Case, settled: _Label | None = None
    ) -> dict[_Label, float]:
        """Return the probability of each label."""
        if settled is not None:
            self.learn(decision, case, settled)
            return {label: float(label == settled) for label in decision.labels}
        described = decision.describe(case)
        probabilities = self.scorer(decision).probabilities(described)
        if precedents := self._precedents.get(decision.name):
            probabilities = precedents.adjusted(described.words, probabilities)
        return dict(zip(decision.labels, probabilities, strict=True))

    def choose(
        self, decision: ScoredDecision[_Case, _Label], case: _Case, settled: _Label | None = None
    ) -> tuple[_Label, float]:
        """Return the likeliest label, and its probability."""
        return likeliest(self.weigh(decision, case, settled))

    def rate(
        self,
        decision: ScoredDecision[_Case, YesNo],
        options: Sequence[_Case],
        is_right: Callable[[_Case], bool] | None = None,
    ) -> list[float]:
        """Return the probability that each option is right. `is_right` tells that, where it is settled."""
        if is_right is None:
            return [self.weigh(decision, option)["yes"] for option in options]
        return [self.weigh(decision, option, YES_NO[is_right(option)])["yes"] for option in options]

    def share_out(self, decision: ScoredDecision[_Case, YesNo], options: Sequence[_Case]) -> list[float]:
        """Return the probability of each of some options, of which exactly one is right."""
        if len(options) == 1:
            return [1.0]
        odds = [score / (1 - min(score, _NEARLY_ONE)) for score in self.rate(decision, options)]
        total = sum(odds)
        return [own / total for own in odds]

    def learn(self, decision: ScoredDecision[_Case, _Label], case: _Case, label: _Label) -> None:
        """Be told of a settled case. Training collects its examples here."""

    def scorer(self, decision: ScoredDecision[Any, Any]) -> Scorer:
        if decision.name not in self._scorers:
            scorer = models.load(f"{self._job}_{decision.name}", Scorer)
            require_features(decision.name, scorer.features + scorer.labels, [*decision.explanations, *decision.labels])
            self._scorers[decision.name] = scorer
        return self._scorers[decision.name]


def likeliest(probabilities: dict[_Answer, float]) -> tuple[_Answer, float]:
    return max(probabilities.items(), key=lambda pair: pair[1])


SHIPPED = Chooser()
