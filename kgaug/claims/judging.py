"""From a statement's programs to a probability and a verdict."""

from typing import NamedTuple

from kgaug import models
from kgaug.claims.doubts import doubts
from kgaug.claims.features import Describer
from kgaug.claims.programs import Step
from kgaug.claims.ranking import Ranker, evidence, outline, rate, shares, stray_words
from kgaug.claims.search import Found
from kgaug.claims.statement import Statement
from kgaug.claims.verdicts import Method, Outcome
from kgaug.values import HAN

SURE = 0.8  # the probability, either way, that a verdict needs

_Ranked = list[tuple[float, Step]]  # each program after its share, the likeliest first


class Judgement(NamedTuple):
    statement: Statement
    probability: float
    ranked: _Ranked
    doubt: str  # why there is no verdict, if there is none

    @property
    def program(self) -> Step | None:
        return self.ranked[0][1] if self.ranked else None

    @property
    def outcome(self) -> Outcome:
        return "unknown" if self.doubt else "supported" if self.probability > 0.5 else "refuted"


def judge(statement: Statement, found: Found, method: Method) -> Judgement:
    if not found.programs:
        doubt = "no program fits it" if statement.linked else "nothing in it links to the table"
        return Judgement(statement, 0.5, [], found.gap or doubt)
    ranker = models.load("claims_zh" if HAN.search(statement.text) else "claims_en", Ranker)
    if method == "voting":
        probability, ranked = _by_voting(statement, found.programs)
    else:
        probability, ranked = _by_ranking(statement, found.programs, ranker)
    best = ranked[0][1]
    unsure = max(probability, 1 - probability) < SURE or best.value != (probability > 0.5)
    doubt = next(doubts(statement, best, ranker.ordinary), "its programs disagree, or fit it badly" if unsure else "")
    return Judgement(statement, probability, ranked, found.gap or doubt)


def _by_ranking(statement: Statement, programs: list[Step], ranker: Ranker) -> tuple[float, _Ranked]:
    describer = Describer(statement)
    described = [*map(describer.describe, programs), describer.nothing()]
    scores = [sum(ranker.weights.get(feature, 0.0) for feature in group) for group in describer.groups]
    weighed = shares([sum(scores[group] for group in groups) for groups in described])
    ranked = sorted(zip(weighed, programs, strict=False), key=lambda each: -each[0])
    rated = [(share, rate(program, describer)) for share, program in ranked]
    features = evidence(rated, stray_words(statement), ranker.ordinary) | outline(statement)
    return ranker.judge.predict(features)["True"], ranked


def _by_voting(statement: Statement, programs: list[Step]) -> tuple[float, _Ranked]:
    """The published baseline: each program that uses all the values has one vote. Failing that, the most values."""
    firm = sum(1 << n for n, slot in enumerate(statement.slots) if not slot.also)
    most = max((program.used & firm).bit_count() for program in programs)
    voters = [program for program in programs if (program.used & firm).bit_count() == most]
    probability = sum(program.value for program in voters) / len(voters)
    voters.sort(key=lambda program: program.value != (probability > 0.5))
    return probability, [(1 / len(voters), program) for program in voters]
