"""From a paper to its results."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from msgspec import Struct

from kgaug.errors import UsageError
from kgaug.models import Features, Forest, load
from kgaug.papers.bayes import Noise
from kgaug.papers.filtering import Thresholds, best_results
from kgaug.papers.headline import Scored, in_tables_of_results, likeliest, read_scored
from kgaug.papers.linking import Linker
from kgaug.papers.links import LEAST_FIT, Link, link_features, strongest
from kgaug.papers.model import Paper, Result
from kgaug.papers.prose import Prose
from kgaug.papers.reporting import result_of
from kgaug.papers.taxonomy import Taxonomy
from kgaug.papers.unlinked import Namer

Method = Literal["default", "axcell"]
_LIKELY = 0.5  # what `everything` asks of the link of a further score
_ON_BOARD = "the paper has a result on this leaderboard"


class Linking(Struct, frozen=True):
    noise: Noise
    ranker: Forest  # does a score belong to a leaderboard?
    judge: Forest  # does the paper have a result on that leaderboard?
    picker: Forest  # if so, is this score that result?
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
    scores = read_scored(prose)
    further = in_tables_of_results(scores) if everything else []
    if taxonomy is None:
        candidates, others = unlinked(scores, further, Namer(prose))
    elif method == "axcell":
        candidates, others = published(scores, further, Linker(prose, taxonomy, model.noise))
    else:
        candidates, others = ranked(scores, further, Linker(prose, taxonomy, model.noise), model)
    thresholds = model.thresholds["unlinked" if taxonomy is None else method]
    results = best_results(candidates, thresholds)
    taken = {each.place for each in results}
    results += [each for each in others if each.confidence >= thresholds.result and each.place not in taken]
    return sorted(results, key=lambda each: (each.place, each.task, each.dataset, each.metric))


# Each way of linking gives the candidates for the paper's own results, and a result for each further score.
_Found = tuple[list[Result], list[Result]]


def ranked(scores: Sequence[Scored], further: Sequence[Scored], linker: Linker, model: Linking) -> _Found:
    """Link by the learned ranker, and weigh each link against the paper's others."""

    def links_of(score: Scored, among: dict[int, float] | None = None) -> Iterator[Link]:
        for board, described in linker.describe(score).items():
            if among is None or board in among:
                yield Link.of(score, board, linker.lexicon, _yes(model.ranker, described), described)

    links = [link for score in likeliest(scores) for link in links_of(score) if link.fit >= LEAST_FIT]
    features = list(link_features(links))
    on_board = {links[n].board: _yes(model.judge, features[n]) for n in strongest(links)}

    def result(link: Link, name: str, probability: float) -> Result:
        return _linked(link.score, link.board, linker, {_ON_BOARD: on_board[link.board], name: probability})

    picks = (_yes(model.picker, each) for each in features)
    likely = ([link for link in links_of(score, on_board) if link.fit >= _LIKELY] for score in further)
    chosen = (max(each, key=lambda link: link.fit * on_board[link.board]) for each in likely if each)
    return (
        [result(link, "this score is that result", pick) for link, pick in zip(links, picks, strict=True)],
        [result(link, "this score belongs to it", link.fit) for link in chosen],
    )


def published(scores: Sequence[Scored], further: Sequence[Scored], linker: Linker) -> _Found:
    """Link by naive Bayes alone, as AxCell does."""

    def linked(scores: Sequence[Scored], least: float) -> Iterator[Result]:
        for score in scores:
            posterior = linker.posterior(score)
            if (top := max(posterior.values(), default=0.0)) > least:
                yield _linked(score, max(posterior, key=posterior.__getitem__), linker, {"naive Bayes": top})

    own = [score for score in scores if score.reading.relevant and score.own]
    return list(linked(own, 0)), list(linked(further, _LIKELY))


def unlinked(scores: Sequence[Scored], further: Sequence[Scored], namer: Namer) -> _Found:
    """Name the scores in the paper's words."""

    def named(scores: Sequence[Scored], name: str, probabilities: Sequence[float]) -> Iterator[Result]:
        for score, probability in zip(scores, probabilities, strict=True):
            if board := namer.leaderboard(score):
                yield result_of(score, board, {name: probability}, linked=False)

    likely = likeliest(scores)
    return (
        list(named(likely, "the paper puts this score forward", [score.headline for score in likely])),
        list(named(further, "the table holds results", [score.reading.relevance for score in further])),
    )


def _linked(score: Scored, board: int, linker: Linker, evidence: dict[str, float]) -> Result:
    return result_of(score, linker.taxonomy.leaderboards[board], evidence, linker.reasons(score, board))


def _yes(forest: Forest, features: Features) -> float:
    return forest.predict(features)["yes"]
