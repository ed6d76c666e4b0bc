"""Train the decisions that pick and link a paper's results, on the SOTA papers. Run `train_papers_tables` first.

A cell is taken for a labelled result when it has that result's value. Each decision learns from the out-of-fold
predictions of those before it.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from kgaug.models.chooser import YES_NO
from kgaug.papers import Result, Taxonomy
from kgaug.papers.contest import ENTERED, LEAST_ENTERED, RESULT, Rival, contending, grouped, leads_its_board, rivals
from kgaug.papers.contexts import Scanner
from kgaug.papers.filtering import best_results
from kgaug.papers.fit import FIT, Link, links_of
from kgaug.papers.headline import HEADLINE, contenders, likely_scores
from kgaug.papers.prose import Prose
from kgaug.papers.reading import Model, Score, read_tables
from kgaug.papers.reporting import weighed
from training.datasets import arguments
from training.learning import SEED, fold_of, save
from training.papers_data import Labelled, number, report, sota_papers
from training.papers_fitting import Examples, fit_noise

PARTS = 2  # a paper's taxonomy has the leaderboards of half of the papers, some two thousand
FULL_WEIGHT = 10  # results of one paper; more of them count less each


class Setting(NamedTuple):
    """A taxonomy that a user may bring."""

    name: str
    has_own: bool  # the paper's leaderboards
    share: float  # of the other leaderboards
    weight: float


SETTINGS = (
    Setting("large", True, 1.0, 1.0),
    Setting("small", True, 0.05, 0.2),
    Setting("large, without the paper's", False, 1.0, 0.3),
    Setting("small, without the paper's", False, 0.05, 1.0),
)


class Case:
    def __init__(self, labelled: Labelled, taxonomy: Taxonomy) -> None:
        self.id, self.labelled, self.gold = labelled.id, labelled, labelled.boards
        self.scanner = Scanner(Prose(labelled.paper), taxonomy)
        self.tables = read_tables(self.scanner.prose)
        self.values = {value for _, value in labelled.results}
        self.weight = min(1, (FULL_WEIGHT / len(labelled.results)) ** 0.5)
        self.links: list[Link] = []

    def is_labelled(self, score: Score) -> bool:
        return number(score.figure.value) in self.values

    def has_results(self, model: Model) -> bool:
        """Tell whether a model has labelled scores. One short number may be so by chance."""
        labelled = [score for score in model.scores if self.is_labelled(score)]
        return any(score.figure.is_telling for score in labelled) or len(labelled) * 2 > len(model.scores)

    def is_right(self, link: Link) -> bool:
        return (link.board.leaderboard, number(link.score.figure.value)) in self.labelled.results


def read_cases(papers: Sequence[Labelled]) -> list[Case]:
    cases = []
    for part in range(PARTS):
        some = [paper for paper in papers if fold_of("taxonomy" + paper.id, PARTS) == part]
        taxonomy = Taxonomy(board for paper in some for board in paper.boards)
        cases += (Case(paper, taxonomy) for paper in some)
    return cases


def trained(examples: Examples, rounds: int, leaves: int, **options: float) -> Iterator[float]:
    """Save a scorer, and give the probability of each case out of fold."""
    scorer, predicted = examples.fit(rounds, leaves, **options)
    save(f"papers_{examples.decision.name}", scorer)
    return iter(predicted[:, 1].tolist())


def train_headline(cases: Sequence[Case]) -> None:
    examples, models = Examples(HEADLINE), []
    for case in cases:
        found = list(contenders(case.tables))
        examples.add(case.id, ((each, YES_NO[case.has_results(each.model)], case.weight) for each in found))
        models += (each.model for each in found)
    for model, headline in zip(models, trained(examples, rounds=350, leaves=24, extra_trees=True), strict=True):
        model.headline = headline


def fit_examples(case: Case) -> Iterator[tuple[Link, str, float]]:
    """Learn from the models that have labelled scores."""
    for model, scores in grouped(likely_scores(case.tables), lambda score: score.model).items():
        values, has_results = {number(score.figure.value) for score in scores}, case.has_results(model)
        # The model may well have a score for a leaderboard on which another of the paper's models is labelled.
        unknown = case.gold - {board for board, value in case.labelled.results if value in values}
        for link in (link for score in scores for link in links_of(score, case.scanner)):
            case.links.append(link)
            is_known = has_results and (case.is_labelled(link.score) or link.board.leaderboard not in unknown)
            yield link, YES_NO[case.is_right(link)], case.weight * is_known


def train_fit(cases: Sequence[Case]) -> None:
    examples = Examples(FIT)
    for case in cases:
        examples.add(case.id, fit_examples(case))
    fits = trained(examples, rounds=300, leaves=32, learning_rate=0.08)
    for case in cases:
        for link in case.links:
            link.fit = next(fits)
        case.links = contending(case.links)


def noise_cells(cases: Sequence[Case]) -> Iterator[tuple[Scanner, list[Link], Link]]:
    """Yield one labelled score of each paper, with its links and the right one."""
    for case in cases:
        if right := next(filter(case.is_right, case.links), None):
            links = links_of(right.score, case.scanner)
            yield case.scanner, links, next(link for link in links if link.board is right.board)


def contest_in(case: Case, setting: Setting) -> list[Rival]:
    """Weigh a paper's links as if its taxonomy had only some of its leaderboards."""
    random, boards = Random(f"{SEED}{case.id}"), set()
    for board in case.scanner.taxonomy.boards:
        is_kept = setting.has_own if board.leaderboard in case.gold else random.random() < setting.share
        if is_kept:
            boards.add(board)
    return rivals([link for link in case.links if link.board in boards], boards)


def is_best(rival: Rival, case: Case) -> bool:
    """Tell whether a link is the best of the values that a paper is labelled with on its leaderboard."""
    if not case.is_right(rival.link):
        return False
    links = rival.groups["board"].links
    direction = links[0].score.test.direction
    merits = {link: direction * (number(link.score.figure.value) or 0) for link in links if case.is_right(link)}
    return merits[rival.link] == max(merits.values())


def train_choice(cases: Sequence[Case]) -> dict[str, list[list[Result]]]:
    """Return each paper's results in each setting, out of fold."""
    of_boards, of_scores, contests = Examples(ENTERED), Examples(RESULT), []
    for case, setting in product(cases, SETTINGS):
        contest, weight = contest_in(case, setting), case.weight * setting.weight
        contests.append((setting, contest))
        for rival in contest:
            is_entered = rival.link.board.leaderboard in case.gold
            if leads_its_board(rival):
                of_boards.add(case.id, [(rival, YES_NO[is_entered], weight)])
            of_scores.add(case.id, [(rival, YES_NO[is_best(rival, case)], weight * is_entered)])
    entered, picked = trained(of_boards, rounds=200, leaves=16), trained(of_scores, rounds=200, leaves=16)
    results: dict[str, list[list[Result]]] = {setting.name: [] for setting in SETTINGS}
    for setting, contest in contests:
        chances = {each.link.board: next(entered) for each in contest if leads_its_board(each)}
        picks = {each.link: next(picked) for each in contest}
        entered_links = (link for link in picks if chances[link.board] >= LEAST_ENTERED)
        found = [weighed(link, chances[link.board], picks[link]) for link in entered_links]
        results[setting.name].append(best_results(found))
    return results


def main() -> None:
    cases = read_cases(sota_papers(arguments(__doc__).parse_args().data, set_aside=False))
    train_headline(cases)
    train_fit(cases)
    save("papers_noise", fit_noise(noise_cells(cases)))
    for setting, results in train_choice(cases).items():
        report(f"{len(cases)} papers, out of fold; taxonomy {setting}", [case.labelled for case in cases], results)


if __name__ == "__main__":
    main()
