"""The property that a column holds."""

from kgaug.kb import KnowledgeBase
from kgaug.match import column_features as feature
from kgaug.match.column_features import COLUMN, ColumnCase, KeyLinks, ValueColumn, votes_for
from kgaug.match.model import Alignment, MatchContext
from kgaug.match.sssom import refusal
from kgaug.tables import Frame
from kgaug.values import fold

_LIKELY = 0.25  # low, since the labels that the scorer learned from skip many a right column
_BORNE_OUT = 0.3  # the share of agreeing values from which an alignment is said to rest on them
_LEAST_VOTES = 0.1  # for each linked row, by the published methods

# A column whose header and values both say a property is that property, though the labels often disagree.
_EVIDENT = 0.7
_EVIDENT_SHARE, _EVIDENT_ROWS = 0.4, 2  # that must be exceeded by the values that agree


def align_by_scorer(
    frame: Frame, column: int, links: KeyLinks, kb: KnowledgeBase, context: MatchContext
) -> Alignment | None:
    """Return the likeliest property that the user has not refused."""
    key = fold(frame.headers[column].name)
    if context.overrides.get(key) == "":  # the user says that the KB has no property for it
        return None
    cases = ValueColumn(frame, column, links, kb).cases
    scores = {case: _score(case, context) for case in cases if refusal(key, case.iri) not in context.overrides}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or scores[best] < _LIKELY:
        return None
    is_by_values = feature.agreeing_where_known(best) > _BORNE_OUT
    is_to_scale = feature.agreeing_to_scale(best) > _BORNE_OUT
    return Alignment(best.iri, scores[best], "values" if is_by_values else "header", is_to_scale)


def align_by_values(frame: Frame, column: int, links: KeyLinks, context: MatchContext) -> Alignment | None:
    """Return the property that the table's cluster gives a header, or else the one with the most votes, as T2K does."""
    key = fold(frame.headers[column].name)
    if iri := context.prior.properties.get(key):
        return Alignment(iri, 1.0, "cluster")
    votes = votes_for(column, links)
    best = max(sorted(votes), key=votes.__getitem__, default=None)
    if best is None or votes[best] < _LEAST_VOTES * len(links):
        return None
    return Alignment(best, min(votes[best] / len(links), 1.0), "values")


def _score(case: ColumnCase, context: MatchContext) -> float:
    score = context.chooser.weigh(COLUMN, case)["yes"]
    is_borne_out = feature.agreeing_where_known(case) > _EVIDENT_SHARE and feature.agreeing_rows(case) > _EVIDENT_ROWS
    return max(score, _EVIDENT) if is_borne_out and feature.wording(case) == 1 else score
