"""The last word on each name, once its candidate entities are weighed, and the reasons that users see."""

from collections.abc import Iterator

from kgaug.match import link_features as feature
from kgaug.match.candidates import CellName
from kgaug.match.evidence import ColumnEvidence
from kgaug.match.link_features import LINK, LinkCase
from kgaug.match.model import BY_ROW, BY_SENSE, Link
from kgaug.match.search import Route
from kgaug.match.senses import ScoredCase, fitting_sense, is_variant, without_doubles
from kgaug.messages import phrase

_FINALISTS = 3  # of one name, that the scorer is asked about
_LEAST_MARGIN = -2.0  # a candidate further behind the leader is none of them
_LIKELY = 0.45  # a link that is less likely is not made
_POINTED = 0.99  # the score of an editor's link
_TIE = 0.05  # two candidates this close in worth cannot be told apart
_LEAST_SIMILARITY = 0.85  # for a link by the published methods

_CORNERED = 0.9  # the least score of a name's only candidate under a concept that covers its column
_UNCOVERED = 0.1  # the share of a column's names that such a concept may lack
_SPECIFIC = 1.0  # its least rarity: it has about a third of the KB's entities at most
_FEWEST_NAMES = 3  # that are no coincidence, however common their concept

# From these values on, a feature is given as a reason.
_SOME_AGREEMENT = 0.1
_HALF = 0.5
_SOME_TYPED = 0.3
_FAME = 2.5  # a dozen facts point to it
_ROUTES: dict[Route, str] = {
    "alias": phrase("an alias"),
    "near": phrase("a near spelling"),
    "part": phrase("part of the name"),
    "completed": phrase("the name with its header"),
    "variant": phrase("another form of the name"),
}


def choose_by_scorer(column: ColumnEvidence) -> list[ScoredCase]:
    """Return the candidate that each name means, where the scorer finds one likely and no rule forbids it."""
    chosen = []
    for name in column.known_names:
        scored = [ScoredCase(case, _score(case)) for case in finalists(column, name) if not _is_other_model(case)]
        if not scored:
            continue
        best, score = max(scored, key=lambda rival: rival.score)
        if score < _CORNERED and _is_cornered(best):
            score = _CORNERED
        if score < _LIKELY:
            continue
        fitting = fitting_sense(best)
        if fitting.candidate is not best.candidate or not _is_tied(best):
            chosen.append(ScoredCase(fitting, score))
    return without_doubles(chosen, column)


def choose_by_similarity(column: ColumnEvidence) -> list[ScoredCase]:
    """Return each name's weightiest candidate, as T2K does."""
    leaders = [LinkCase(column, name, name.candidates[0]) for name in column.known_names]
    similar = [case for case in leaders if case.candidate.similarity >= _LEAST_SIMILARITY]
    return [ScoredCase(case, case.candidate.weight) for case in similar]


def finalists(column: ColumnEvidence, name: CellName) -> list[LinkCase]:
    """Return the candidates that are worth the scorer's time."""
    cases = [LinkCase(column, name, candidate) for candidate in name.candidates[:_FINALISTS]]
    return [case for case in cases if case.candidate.margin > _LEAST_MARGIN and not _is_guess(case)]


def probability(case: LinkCase) -> float:
    return case.column.context.chooser.weigh(LINK, case)["yes"]


def as_link(case: LinkCase, score: float) -> Link:
    return Link(case.candidate.entity.iri, score, tuple(_reasons(case)))


def _reasons(case: LinkCase) -> Iterator[str]:
    """Say in words what speaks for a link."""
    if case.candidate.is_pointed:
        yield phrase("an editor's link")
    else:
        yield _ROUTES.get(case.candidate.route, phrase("the name"))
    if feature.agreement(case) > _SOME_AGREEMENT:
        yield BY_ROW
    if feature.page_related(case):
        yield phrase("a relation to the page")
    if max(feature.sense_in_note(case), feature.sense_in_row(case), feature.sense_around(case)) >= _HALF:
        yield BY_SENSE
    if feature.concept_share(case) >= _HALF or (
        feature.under_hypernym(case) and feature.typed_share(case) > _SOME_TYPED
    ):
        yield phrase("the column's concept")
    if feature.concept_named(case) or feature.head_word(case):
        yield phrase("a word that names its concept")
    if feature.popularity(case) > _FAME:
        yield phrase("its fame")


def _score(case: LinkCase) -> float:
    return _POINTED if case.candidate.is_pointed else probability(case)


def _is_cornered(case: LinkCase) -> bool:
    """Tell whether a specific concept covers a column's names, and only this candidate of the name.

    One name, or a few among many, may be uncovered, so that a row which the KB lacks does not unlink the others.
    """
    column, name, candidate = case
    if candidate.route != "label" or feature.has_sense(case) or feature.contradiction(case):
        return False
    if [rival for rival in name.candidates if column.hypernym in column.kinds[rival.entity]] != [candidate]:
        return False
    count = len(column.distinct_texts)
    uncovered = count - column.covered
    if column.covered > 1 and uncovered <= max(1, _UNCOVERED * count) and column.hypernym_rarity > _SPECIFIC:
        return True
    # In a KB of one sort of thing, no concept is specific.
    return not uncovered and count >= _FEWEST_NAMES and column.hypernym in candidate.entity.concepts


def _is_guess(case: LinkCase) -> bool:
    """Without spaces, a letter changes the meaning, as from 体育馆 to 体育场. So a near name needs its row."""
    return case.candidate.route == "near" and bool(feature.unspaced(case)) and not feature.agreeing_columns(case)


def _is_other_model(case: LinkCase) -> bool:
    return case.candidate.route in ("near", "part") and is_variant(case.name.text, case.candidate.spelling)


def _is_tied(case: LinkCase) -> bool:
    rivals = (rival for rival in case.name.candidates if rival is not case.candidate)
    return any(abs(rival.worth - case.candidate.worth) < _TIE for rival in rivals)
