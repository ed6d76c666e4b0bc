"""From a paper to its results."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from msgspec import Struct

from kgaug.errors import UsageError
from kgaug.models import Forest, load
from kgaug.papers.bayes import Noise
from kgaug.papers.choosing import Thresholds, best_results, link_features, links_of
from kgaug.papers.headline import Scored, headline_features, likeliest
from kgaug.papers.linking import Linker
from kgaug.papers.model import Paper, Result
from kgaug.papers.prose import Prose
from kgaug.papers.reading import read_tables
from kgaug.papers.reporting import linked_result, unlinked_results
from kgaug.papers.roles import Classifier
from kgaug.papers.taxonomy import Taxonomy

Method = Literal["default", "axcell"]
_MOST_SCORES = 3_000  # that are linked in one paper
_LEAST_OTHER = 0.5  # the confidence that `everything` asks of a further score


class Linking(Struct, frozen=True):
    noise: Noise
    ranker: Forest  # does a score belong to a leaderboard?
    judge: Forest  # is it the paper's result there, given the paper's other links?
    thresholds: dict[str, Thresholds]  # for each method, and for `unlinked`


def find_results(
    paper: Paper, taxonomy: Taxonomy | None, everything: bool = False, method: Method = "default"
) -> list[Result]:
    """Return the best result of the paper's own model on each leaderboard, in the order of the tables.

    With `everything`, all other scores that can be linked come too, those of cited models among them.
    Without a taxonomy, the names are the paper's own.
    """
    if method not in get_args(Method):
        raise UsageError(f"{method!r} is no method: choose default or axcell")
    prose, model = Prose(paper), load("papers_links", Linking)
    scores = _scores(prose)
    relevant = [score for score in scores if score.reading.relevant][:_MOST_SCORES]
    if taxonomy is None:
        candidates = unlinked_results(likeliest(scores), prose, lambda score: score.headline)
        others = unlinked_results(relevant, prose, lambda score: 1 - score.reading.type["irrelevant"])
    elif method == "axcell":
        linker = Linker(prose, taxonomy, model.noise)
        candidates = by_bayes([score for score in relevant if score.own], linker)
        others = by_bayes(relevant, linker)
    else:
        linker = Linker(prose, taxonomy, model.noise)
        candidates, others = _judged(likeliest(scores), linker, model), _ranked(relevant, linker, model.ranker)
    results = best_results(candidates, model.thresholds["unlinked" if taxonomy is None else method])
    if everything:
        taken = set(map(_place, results))
        results += [each for each in others if each.confidence >= _LEAST_OTHER and _place(each) not in taken]
    return sorted(results, key=lambda each: (_place(each), each.task, each.dataset, each.metric))


def _scores(prose: Prose) -> list[Scored]:
    readings = read_tables(prose, load("papers_types", Classifier), load("papers_roles", Classifier))
    headline = load("papers_headline", Forest)
    return [Scored(*each, headline.predict(each[2])["yes"]) for each in headline_features(readings, prose)]


def _judged(scores: Sequence[Scored], linker: Linker, model: Linking) -> Iterator[Result]:
    links = []
    for score in scores:
        described = linker.describe(score)
        fits = [model.ranker.predict(features)["yes"] for features in described.values()]
        links += links_of(score, described, fits, linker.taxonomy.lexicon)
    for link, features in zip(links, link_features(links), strict=True):
        yield linked_result(link.score, linker, link.board, model.judge.predict(features)["yes"])


def _ranked(scores: Sequence[Scored], linker: Linker, ranker: Forest) -> Iterator[Result]:
    for score in scores:
        if fits := {board: ranker.predict(features)["yes"] for board, features in linker.describe(score).items()}:
            yield linked_result(score, linker, max(fits, key=fits.__getitem__), max(fits.values()))


def by_bayes(scores: Sequence[Scored], linker: Linker) -> Iterator[Result]:
    """Link each score as AxCell does."""
    for score in scores:
        if posterior := linker.posterior(score):
            yield linked_result(score, linker, max(posterior, key=posterior.__getitem__), max(posterior.values()))


def _place(result: Result) -> tuple[int, int, int, str]:
    return result.table, result.row, result.column, result.value
