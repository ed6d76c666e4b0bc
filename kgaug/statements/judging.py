"""From a statement's programs to a probability and a verdict."""

from typing import NamedTuple

from kgaug.statements.accounting import Account, unknown_words
from kgaug.statements.linked import LinkedStatement
from kgaug.statements.objections import OBJECTIONS, RISKS
from kgaug.statements.programs import Step
from kgaug.statements.ranking import Ranked, Ranking, shipped_ranker
from kgaug.statements.scorer_features import CHOOSER, EVERYDAY, RIGHT
from kgaug.statements.search import SearchResult
from kgaug.statements.verdicts import Method, Outcome

# The probability of being right that a verdict needs, so that 95 in 100 are.
SURE = 0.81  # on TabFact's tuning tables
EVERYDAY_SURE = 0.77  # on the everyday statements, out of fold
PLAINLY_FALSE = 0.7  # most false programs that `EVERYDAY` saw were misreadings, so it doubts a plain one too much

_UNSURE = "its programs disagree, or fit it badly"


class Judgement(NamedTuple):
    statement: LinkedStatement
    probability: float  # of being true, given that the table settles it
    ranked: Ranked
    reason: str  # why there is no verdict, if there is none
    risks: tuple[str, ...] = ()
    confidence: float = 0.0  # that the table settles it as the program does

    @property
    def program(self) -> Step | None:
        return self.ranked[0][1] if self.ranked else None

    @property
    def outcome(self) -> Outcome:
        if self.reason:
            return "unknown"
        return "supported" if self.probability > 0.5 else "refuted"


def judge(statement: LinkedStatement, searched: SearchResult, method: Method) -> Judgement:
    if not searched.programs:
        is_linked = statement.mentions or any(slot.matches for slot in statement.slots)
        reason = "no program fits it" if is_linked else "nothing in it links to the table"
        return Judgement(statement, 0.5, [], searched.gap or reason)
    weigh = _by_voting if method == "voting" else _by_ranking
    judgement = weigh(statement, searched.programs)
    return judgement._replace(reason=searched.gap or judgement.reason)


def _by_ranking(statement: LinkedStatement, programs: list[Step]) -> Judgement:
    ranking = Ranking(statement, programs, shipped_ranker())
    risks = tuple(filter(None, map(ranking.objections.__getitem__, RISKS)))
    if statement.unspaced:
        fates = CHOOSER.weigh(EVERYDAY, ranking)
        right, right_if_settled = fates["right"], fates["right"] / (fates["right"] + fates["wrong"])
        decisive, needed = OBJECTIONS, EVERYDAY_SURE
        if ranking.best.is_plainly_false and not risks:  # so the table does settle it
            right, needed = right_if_settled, PLAINLY_FALSE
    else:
        right = right_if_settled = CHOOSER.weigh(RIGHT, ranking)["yes"]
        # `RIGHT` has seen no statement that its table cannot settle, so it cannot weigh unknown words.
        decisive, needed = [unknown_words, *OBJECTIONS], SURE
    reasons = [ranking.objections[objection] for objection in decisive]
    if right < needed:
        reasons += [*risks, _UNSURE]
    probability = right_if_settled if ranking.best.program.value else 1 - right_if_settled
    return Judgement(statement, probability, ranking.ranked, next(filter(None, reasons), ""), risks, right)


def _by_voting(statement: LinkedStatement, programs: list[Step]) -> Judgement:
    """The published baseline: each program that uses all the values has one vote. Failing that, the most values."""
    firm = sum(1 << n for n, slot in enumerate(statement.slots) if not slot.also)
    most = max((program.used & firm).bit_count() for program in programs)
    voters = [program for program in programs if (program.used & firm).bit_count() == most]
    probability = sum(program.value for program in voters) / len(voters)
    voters.sort(key=lambda program: program.value != (probability > 0.5))
    account = Account(statement, voters[0], shipped_ranker().ordinary_words)
    reasons = [reason for objection in (*RISKS, *OBJECTIONS) for reason in objection(account)]
    if max(probability, 1 - probability) < SURE:
        reasons.append(_UNSURE)
    return Judgement(statement, probability, [(1 / len(voters), voter) for voter in voters], next(iter(reasons), ""))
