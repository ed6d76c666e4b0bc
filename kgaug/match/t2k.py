"""The T2K loop: candidates weigh concepts and properties, and those weigh the candidates, until nothing changes."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from kgaug.kb import KnowledgeBase
from kgaug.match import link_features as feature
from kgaug.match.candidates import CandidateEntity, CellName, keep_within
from kgaug.match.evidence import ColumnEvidence
from kgaug.match.hypernym import common_hypernym, most_frequent
from kgaug.match.link_features import LinkCase
from kgaug.match.model import MatchContext, Method
from kgaug.tables import Frame

_ROUNDS = 4  # at most; the leaders seldom change after the second
_NOBODY = 7.5  # what linking to nothing is worth: a little less than an exact name alone
_NO_RIVAL = -3.0  # the worth that a lone candidate's margin is taken from

_Rates = dict[Callable[[LinkCase], float], float]


class _Worths(NamedTuple):
    """What a unit of each feature is worth while the loop runs."""

    fixed: _Rates
    by_consensus: _Rates  # these change from round to round


_PUBLISHED = _Worths({feature.similarity: 8.0}, {feature.agreement: 3.0})
_DEFAULT = _Worths(
    {
        feature.similarity: 8.0,
        feature.by_label: 0.5,
        feature.sense_in_note: 2.0,
        feature.sense_in_row: 1.0,
        feature.sense_around: 0.7,
        feature.concept_named: 0.4,
        feature.page_related: 2.0,
        feature.popularity: 0.25,
        feature.facts: 0.1,
    },
    {
        feature.concept_share: 1.5,
        feature.under_hypernym: 1.0,
        feature.kinship: 1.5,
        feature.agreement: 3.0,
        feature.contradiction: -1.0,
    },
)


def weigh(
    frame: Frame, number: int, names: Sequence[CellName], kb: KnowledgeBase, context: MatchContext, method: Method
) -> ColumnEvidence:
    """Weigh the candidates of one column, whose rows have been compared, and put each name's weightiest first."""
    given = context.prior.concept if number == frame.key else None
    hypernym = given or _hypernym(names, kb, method)
    if method != "default" and hypernym:  # the published methods take it as a filter, and the default as evidence
        keep_within(names, [hypernym], kb)
    column = ColumnEvidence(frame, number, names, hypernym, kb, context)
    worths = _DEFAULT if method == "default" else _PUBLISHED
    cases = [LinkCase(column, name, candidate) for name in column.known_names for candidate in name.candidates]
    fixed_worths = [_total(worths.fixed, case) - _NOBODY for case in cases]
    for case, fixed in zip(cases, fixed_worths, strict=True):
        case.candidate.worth = fixed
    leaders = [_rank(name.candidates) for name in column.known_names]
    for _ in range(_ROUNDS):
        column.vote()
        for case, fixed in zip(cases, fixed_worths, strict=True):
            case.candidate.worth = fixed + _total(worths.by_consensus, case)
        earlier, leaders = leaders, [_rank(name.candidates) for name in column.known_names]
        if leaders == earlier:
            break
    return column


def _hypernym(names: Sequence[CellName], kb: KnowledgeBase, method: Method) -> str | None:
    voters = {}
    for name in names:
        if name.candidates:
            voters[name.text] = _voters(name) if method == "default" else name.candidates
    rows = [[concept for voter in row for concept in voter.entity.concepts] for row in voters.values()]
    return most_frequent(rows) if method in ("t2k", "t2k+m") else common_hypernym(rows, kb.concepts)


def _voters(name: CellName) -> list[CandidateEntity]:
    """If the rest of the row speaks for some candidates, their namesakes have no vote."""
    return [candidate for candidate in name.candidates if 1.0 in candidate.agreements.values()] or name.candidates


def _total(rates: _Rates, case: LinkCase) -> float:
    total = 0.0
    for measure, rate in rates.items():
        total += rate * measure(case)
    return total


def _rank(rivals: list[CandidateEntity]) -> CandidateEntity:
    """Sort one name's candidates, share its vote among them and nobody by softmax, and return the leader."""
    rivals.sort(key=lambda candidate: -candidate.worth)
    leader = rivals[0]
    top = max(leader.worth, 0.0)
    odds = [math.exp(candidate.worth - top) for candidate in rivals]
    total = math.exp(-top) + sum(odds)
    for candidate, own_odds in zip(rivals, odds, strict=True):
        candidate.weight = own_odds / total
        candidate.margin = candidate.worth - leader.worth
    leader.margin = leader.worth - (rivals[1].worth if len(rivals) > 1 else _NO_RIVAL)
    return leader
