"""From a paper to its results."""

from collections.abc import Sequence
from typing import Literal, get_args

from kgaug import models
from kgaug.errors import UsageError
from kgaug.papers.bayes import Bayes, Noise
from kgaug.papers.contest import ENTERED, RESULT, contending, likeliest_value, rivals
from kgaug.papers.contexts import Scanner, ScoreLink
from kgaug.papers.filtering import LEAST_CONFIDENCE, best_results
from kgaug.papers.fit import FIT, possible_links
from kgaug.papers.headline import HEADLINE, contenders, likely_scores
from kgaug.papers.model import Paper, ReportedResult
from kgaug.papers.reporting import ON_BOARD, checked_result, own_result, result_of
from kgaug.papers.scores import CHOOSER, PaperTable, Score, read_tables
from kgaug.papers.taxonomy import Board, Taxonomy
from kgaug.papers.unlinked import own_names

Method = Literal["default", "axcell"]
_LIKELY = 0.5
_NAMES_RIGHT = 0.5  # without a taxonomy, a class or a split is often taken for the dataset


def find_results(
    paper: Paper, taxonomy: Taxonomy | None, everything: bool = False, method: Method = "default"
) -> list[ReportedResult]:
    """Return the best result of the paper's own model on each leaderboard that it entered, which may be none.

    With `everything`, all other scores that can be linked come too, those of cited models among them.
    Without a taxonomy, the names are the paper's own. The results are in the order of the tables.
    """
    if method not in get_args(Method):
        raise UsageError(f"{method!r} is no method: choose default or axcell")
    return link_scores(read_scores(paper), taxonomy, everything, method)


def read_scores(paper: Paper) -> list[PaperTable]:
    """Take the steps that need no taxonomy: types, roles, and which models the paper puts forward."""
    tables = read_tables(paper)
    for contender in contenders(tables):
        contender.model.headline = CHOOSER.weigh(HEADLINE, contender)["yes"]
    return tables


def link_scores(
    tables: Sequence[PaperTable], taxonomy: Taxonomy | None, everything: bool = False, method: Method = "default"
) -> list[ReportedResult]:
    """Take the remaining steps: link the scores, and keep the best on each leaderboard."""
    if not tables:
        return []
    further = [score for table in tables if everything and _holds_results(table) for score in table.scores]
    if taxonomy is None:
        candidates, others = _unlinked(likely_scores(tables), as_own=True), _unlinked(further, as_own=False)
    elif method == "axcell":
        scanner = Scanner(tables[0].prose, taxonomy)
        own = [score for table in tables if table.relevance > _LIKELY for score in table.scores if score.model.is_own]
        candidates, others = _by_bayes(own, scanner, least=0), _by_bayes(further, scanner, least=_LIKELY)
    else:
        scanner = Scanner(tables[0].prose, taxonomy)
        candidates, entered = _by_contest(likely_scores(tables), scanner)
        others = _on_entered(further, scanner, entered)
    results = best_results(candidates)
    taken = {result.place for result in results}
    results += [other for other in others if other.confidence >= LEAST_CONFIDENCE and other.place not in taken]
    return sorted(results, key=lambda result: (result.place, result.task, result.dataset, result.metric))


def _holds_results(table: PaperTable) -> bool:
    """Tell whether a table is a leaderboard or an ablation. A likely result outweighs a doubtful type."""
    return table.relevance > _LIKELY or any(model.headline > _LIKELY for model in table.models)


def _rate_fits(links: Sequence[ScoreLink]) -> None:
    for link in links:
        link.fit = CHOOSER.weigh(FIT, link)["yes"]


def _by_contest(scores: Sequence[Score], scanner: Scanner) -> tuple[list[ReportedResult], dict[Board, float]]:
    """Link scores and weigh the links against each other. Also give the chance that each leaderboard was entered."""
    links = [link for score in scores for link in possible_links(score, scanner)]
    _rate_fits(links)
    results, entered = [], {}
    for board, on_board in rivals(contending(links), scanner.taxonomy.boards).items():
        chance = CHOOSER.weigh(ENTERED, on_board[0])["yes"]
        if chance >= LEAST_CONFIDENCE:
            picks = {rival.link: CHOOSER.weigh(RESULT, rival)["yes"] for rival in on_board}
            results.append(own_result(*likeliest_value(picks), chance))
            entered[board] = chance
    return results, entered


def _on_entered(scores: Sequence[Score], scanner: Scanner, entered: dict[Board, float]) -> list[ReportedResult]:
    """Link each further score to the likeliest of the leaderboards that the paper may have entered."""
    results = []
    for score in scores:
        if links := [link for link in possible_links(score, scanner) if link.board in entered]:
            _rate_fits(links)
            best = max(links, key=lambda link: link.fit * entered[link.board])
            results.append(checked_result(best, {ON_BOARD: entered[best.board], "this score belongs to it": best.fit}))
    return results


def _by_bayes(scores: Sequence[Score], scanner: Scanner, least: float) -> list[ReportedResult]:
    bayes, results = Bayes(scanner, models.load("papers_noise", Noise)), []
    for score in scores:
        posterior = bayes.posterior(score)
        if max(posterior.values(), default=0.0) > least:
            link = max(posterior, key=posterior.__getitem__)
            results.append(result_of(score, link.board.leaderboard, {"naive Bayes": posterior[link]}, link))
    return results


def _unlinked(scores: Sequence[Score], as_own: bool) -> list[ReportedResult]:
    """Name the scores in the paper's words."""
    results = []
    for score in scores:
        evidence = {"the table holds results": score.table.relevance, "the names are right": _NAMES_RIGHT}
        if as_own:
            evidence["the paper puts this model forward"] = score.model.headline
        if leaderboard := own_names(score):
            results.append(result_of(score, leaderboard, evidence))
    return results
