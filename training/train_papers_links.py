"""Train the decisions that pick and link a paper's results, on the SOTA papers. Run `train_papers_tables` first.

A cell is taken for a labelled result when it has that result's value. Each decision learns from the out-of-fold
predictions of those before it.
"""

import gc
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from kgaug.models.chooser import YES_NO
from kgaug.models.trained import Trained
from kgaug.papers import ReportedResult, Taxonomy
from kgaug.papers.contest import ENTERED, RESULT, Rival, contending, likeliest_value, rivals
from kgaug.papers.contexts import Scanner, ScoreLink
from kgaug.papers.filtering import best_results
from kgaug.papers.fit import FIT, possible_links
from kgaug.papers.grouping import grouped
from kgaug.papers.headline import HEADLINE, contenders, likely_scores
from kgaug.papers.reporting import own_result
from kgaug.papers.scores import Model, PaperTable, Score, read_tables
from kgaug.papers.taxonomy import Board
from training.datasets import arguments
from training.learning import SEED, fold_of, save
from training.papers_data import (
    Labelled,
    accepted,
    counts_of,
    f1_of,
    hash_of,
    number,
    report,
    report_lacking,
    sota_papers,
)
from training.papers_fitting import Choices, Examples, fit_noise

PARTS = 2  # a paper's taxonomy has the leaderboards of half of the papers, some two thousand
FULL_WEIGHT = 10  # results of one paper; more of them count less each
TRIED = {"least": (0.05, 0.1, 0.15, 0.2, 0.25), "shared": (0, 0.7, 1)}  # for `best_results`


class TaxonomyKind(NamedTuple):
    """A taxonomy that a user may bring."""

    name: str
    has_own: bool  # the paper's leaderboards
    share: float  # of the other leaderboards
    weight: float


LARGE = TaxonomyKind("large", True, 1.0, 1.0)
TAXONOMY_KINDS = (
    LARGE,
    TaxonomyKind("small", True, 0.05, 0.3),
    TaxonomyKind("large, without the paper's", False, 1.0, 0.3),  # more weight costs the true results of small ones
    TaxonomyKind("small, without the paper's", False, 0.05, 1.0),
)


class Case:
    """A labelled paper, as far as it has been read."""

    def __init__(self, labelled: Labelled, tables: list[PaperTable], taxonomy: Taxonomy) -> None:
        self.id, self.labelled, self.gold, self.tables = labelled.id, labelled, labelled.boards, tables
        self.scanner = Scanner(tables[0].prose, taxonomy)
        self.values = {value for _, value in labelled.results}
        self.weight = min(1, (FULL_WEIGHT / len(labelled.results)) ** 0.5)
        self.links: list[ScoreLink] = []
        self._results = set(labelled.results)

    def is_labelled(self, score: Score) -> bool:
        return number(score.numeral.value) in self.values

    def has_results(self, model: Model) -> bool:
        """Tell whether a model has labelled scores. One short number may be so by chance."""
        labelled = [score for score in model.scores if self.is_labelled(score)]
        return any(score.numeral.is_telling for score in labelled) or len(labelled) * 2 > len(model.scores)

    def is_right(self, link: ScoreLink) -> bool:
        return (link.board.leaderboard, number(link.score.numeral.value)) in self._results


def read_cases(papers: Sequence[Labelled]) -> list[Case]:
    cases = []
    for some in grouped(papers, lambda paper: fold_of("taxonomy" + paper.id, PARTS)).values():
        taxonomy = Taxonomy(board for paper in some for board in paper.boards)
        cases += (Case(paper, tables, taxonomy) for paper in some if (tables := read_tables(paper.paper)))
    return cases


def trained(examples: Examples, rounds: int, leaves: int, **options: float) -> Iterator[float]:
    """Save a scorer, and give the probability of each case out of fold."""
    return iter(examples.train(rounds, leaves, **options)[:, 1].tolist())


def train_headline(cases: Sequence[Case], origin: Trained) -> None:
    examples, models = Examples(HEADLINE, origin), []
    for case in cases:
        for contender in contenders(case.tables):
            examples.add(case.id, [(contender, YES_NO[case.has_results(contender.model)], case.weight)])
            models.append(contender.model)
    for model, headline in zip(models, trained(examples, rounds=400, leaves=24, extra_trees=True), strict=True):
        model.headline = headline


def fit_examples(case: Case) -> Iterator[tuple[ScoreLink, str, float]]:
    """Learn from the models that have labelled scores."""
    for model, scores in grouped(likely_scores(case.tables), lambda score: score.model).items():
        values, has_results = {number(score.numeral.value) for score in scores}, case.has_results(model)
        # The model may well have a score for a leaderboard on which another of the paper's models is labelled.
        unknown = case.gold - {board for board, value in case.labelled.results if value in values}
        for link in (link for score in scores for link in possible_links(score, case.scanner)):
            case.links.append(link)
            is_known = has_results and (case.is_labelled(link.score) or link.board.leaderboard not in unknown)
            yield link, YES_NO[case.is_right(link)], case.weight if is_known else 0


def train_fit(cases: Sequence[Case], origin: Trained) -> None:
    examples = Examples(FIT, origin)
    for case in cases:
        examples.add(case.id, fit_examples(case))
    fits = trained(examples, rounds=320, leaves=24, learning_rate=0.07, min_data_in_leaf=100)
    for case in cases:
        for link in case.links:
            link.fit = next(fits)
        case.links = contending(case.links)


def noise_cells(cases: Sequence[Case]) -> Iterator[tuple[Scanner, list[ScoreLink], ScoreLink]]:
    """Yield one labelled score of each paper, with its links and the right one."""
    for case in cases:
        if right := next(filter(case.is_right, case.links), None):
            links = case.scanner.links(right.score)
            yield case.scanner, links, next(link for link in links if link.board is right.board)


def contest_in(case: Case, kind: TaxonomyKind) -> dict[Board, list[Rival]]:
    """Weigh a paper's links as if its taxonomy had only some of its leaderboards."""
    random, boards = Random(f"{SEED}{case.id}"), set()
    datasets = {link.board.dataset for link in case.links}
    for board in case.scanner.taxonomy.boards:
        if board.dataset in datasets:
            is_kept = kind.has_own if board.leaderboard in case.gold else random.random() < kind.share
            if is_kept:
                boards.add(board)
    return rivals([link for link in case.links if link.board in boards], boards)


def is_best(rival: Rival, case: Case) -> bool:
    """Tell whether a link is the best of the values that a paper is labelled with on its leaderboard."""
    if not case.is_right(rival.link):
        return False
    links = rival.groups["board"].links
    direction = links[0].score.test.direction
    merits = {link: direction * (number(link.score.numeral.value) or 0) for link in links if case.is_right(link)}
    return merits[rival.link] == max(merits.values())


def train_contest(cases: Sequence[Case], origin: Trained) -> dict[TaxonomyKind, list[list[ReportedResult]]]:
    """Return each paper's results under each kind of taxonomy, out of fold and before they are filtered."""
    of_boards, of_scores, contests = Examples(ENTERED, origin), Choices(RESULT, origin), []
    for case in cases:
        for kind in TAXONOMY_KINDS:
            by_board = contest_in(case, kind)
            contests.append((kind, [[rival.link for rival in on_board] for on_board in by_board.values()]))
            for board, on_board in by_board.items():
                is_entered, weight = board.leaderboard in case.gold, case.weight * kind.weight
                of_boards.add(case.id, [(on_board[0], YES_NO[is_entered], weight)])
                choice = ((rival, YES_NO[is_best(rival, case)], weight if is_entered else 0) for rival in on_board)
                of_scores.add(case.id, choice)
    entered = trained(of_boards, rounds=450, leaves=6, learning_rate=0.04, feature_fraction=0.1, min_data_in_leaf=100)
    picked = trained(of_scores, rounds=400, leaves=12, learning_rate=0.05, min_data_in_leaf=100, extra_trees=True)
    results: dict[TaxonomyKind, list[list[ReportedResult]]] = {kind: [] for kind in TAXONOMY_KINDS}
    for kind, links_by_board in contests:
        choices = [likeliest_value({link: next(picked) for link in links}) for links in links_by_board]
        results[kind].append([own_result(link, chance, next(entered)) for link, chance in choices])
    return results


def report_thresholds(papers: Sequence[Labelled], candidates: Sequence[list[ReportedResult]]) -> None:
    """Give the F1 under each threshold. A leaderboard gets one result, so several labels on it count as one."""
    boards = [len({board for board, value in paper.results if value is not None}) for paper in papers]
    for name, values in TRIED.items():
        for value in values:
            counts = counts_of(papers, [best_results(results, **{name: value}) for results in candidates])
            counts[:, 2] = boards
            print(f"  {name} {value}: F1 {f1_of(counts.sum(axis=0)):.3f}, by paper {f1_of(counts).mean():.3f}")


def main() -> None:
    gc.disable()  # nearly all that is made stays in use, so looking for garbage only takes time
    papers = sota_papers(arguments(__doc__).parse_args().data, set_aside=False)
    origin = Trained(trained_on=hash_of(papers), script="training.train_papers_links")
    cases = read_cases(papers)
    train_headline(cases, origin)
    train_fit(cases, origin)
    save("papers_noise", fit_noise(noise_cells(cases), origin))
    candidates = train_contest(cases, origin)
    papers = [case.labelled for case in cases]
    for kind in TAXONOMY_KINDS:
        title = f"{len(papers)} papers, out of fold; taxonomy {kind.name}"
        results = [best_results(of_paper) for of_paper in candidates[kind]]
        if kind.has_own:
            report(title, papers, results)
            report("Those that are accepted", papers, list(map(accepted, results)))
        else:
            report_lacking(title, results)
    report_thresholds(papers, candidates[LARGE])


if __name__ == "__main__":
    main()
