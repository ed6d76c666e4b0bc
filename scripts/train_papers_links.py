"""Train the models that pick and link a paper's results, on the SOTA papers. Run `train_papers_tables.py` first.

A cell is taken for a labelled result when it has that result's value. Each stage learns from the out-of-fold
predictions of the stage before it, and the thresholds are chosen on such predictions too.
"""

import gc
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from random import Random

from datasets import arguments
from learning import SEED, calibration_error, fold_of, save
from papers_data import Key, figures, key, names, number, shown, training_papers
from papers_fitting import FOLDS, Evidence, Rows

from kgaug.errors import InputError
from kgaug.models import Forest, load
from kgaug.papers import Leaderboard, Result, Taxonomy, parse_paper
from kgaug.papers.bayes import CONTEXTS, Noise
from kgaug.papers.choosing import Thresholds, best_results, link_features, links_of
from kgaug.papers.find import Linking, by_bayes
from kgaug.papers.headline import Scored, headline_features, likeliest
from kgaug.papers.linking import Linker
from kgaug.papers.mentions import KINDS
from kgaug.papers.prose import Prose
from kgaug.papers.reading import read_tables
from kgaug.papers.reporting import linked_result, unlinked_results
from kgaug.papers.roles import Classifier

TAXONOMIES = 3  # the papers are split among so many, each of some thousand leaderboards
KEPT_NEGATIVES = 0.3
NOISE_CELLS = 800
HEADLINE_TREES = {"max_iter": 200, "learning_rate": 0.06, "max_leaf_nodes": 24}
RANKER_TREES = {"max_iter": 250, "learning_rate": 0.06, "max_leaf_nodes": 24}
JUDGE_TREES = {"max_iter": 150, "learning_rate": 0.04, "max_leaf_nodes": 12}


@dataclass
class Case:
    id: str
    prose: Prose
    taxonomy: Taxonomy
    gold: dict[int, set[float | None]]  # the values of each of its leaderboards
    scores: list[Scored] = field(default_factory=list)

    @property
    def fold(self) -> int:
        return fold_of(self.id, FOLDS)

    def boards(self, score: Scored) -> list[int]:
        """Return the leaderboards on which the paper is labelled with this score's value."""
        value = number(score.entry.score.value)
        return [board for board, values in self.gold.items() if value in values]

    def keys(self) -> set[Key]:
        boards = self.taxonomy.leaderboards
        return {(*key(self.id, boards[n].names, "")[:4], value) for n, each in self.gold.items() for value in each}


def read_cases(data: Path) -> Iterator[Case]:
    papers = training_papers(data, "sota")
    for part in range(TAXONOMIES):
        chosen = [paper for paper in papers if fold_of("taxonomy" + paper["id"], TAXONOMIES) == part]
        taxonomy = Taxonomy(Leaderboard(*names(record)) for paper in chosen for record in paper["results"])
        numbers = {board.names: n for n, board in enumerate(taxonomy.leaderboards)}
        for paper in chosen:
            gold: dict[int, set[float | None]] = {}
            for record in paper["results"]:
                gold.setdefault(numbers[names(record)], set()).add(number(record["score"]))
            try:
                yield Case(paper["id"], Prose(parse_paper(paper["latex"])), taxonomy, gold)
            except InputError as error:
                print(f"Skipped {paper['id']}: {error}")


def train_headline(cases: list[Case]) -> Forest:
    """Fit the model of the scores that a paper puts forward, and give each case its scores."""
    rows, random = Rows(), Random(SEED)
    types, roles = load("papers_types", Classifier), load("papers_roles", Classifier)
    for case in cases:
        case.scores = [
            Scored(*each, 0) for each in headline_features(read_tables(case.prose, types, roles), case.prose)
        ]
        labels = [bool(case.boards(score)) for score in case.scores]
        copies = Counter(score.entry.score.number for score in case.scores)
        # A short number matches by chance. Where no label is in a table, the labels are of another version.
        usable = any(labels) or not case.gold
        weights = [
            (1 if score.features["digits"] > 2 else 1 / copies[score.entry.score.number])
            if label
            else usable * (random.random() < KEPT_NEGATIVES) / KEPT_NEGATIVES
            for score, label in zip(case.scores, labels, strict=True)
        ]
        scale = min(1, (10 / max(sum(labels), 1)) ** 0.5)
        rows.add((score.features for score in case.scores), labels, [weight * scale for weight in weights], case.fold)
    forest, predictions = rows.fit(**HEADLINE_TREES)
    for case, found in zip(cases, predictions, strict=True):
        case.scores = [Scored(s.reading, s.entry, s.features, p) for s, p in zip(case.scores, found, strict=True)]
    return forest


def train_noise(cases: list[Case]) -> Noise:
    evidence, unused = Evidence(), Noise(dict.fromkeys(CONTEXTS, 0.5), dict.fromkeys(KINDS, 1 / 3))
    for case in Random(SEED).sample(cases, len(cases)):
        labelled = [score for score in likeliest(case.scores) if case.boards(score)][:3]
        linker = Linker(case.prose, case.taxonomy, unused) if labelled else None
        for score in labelled:
            boards, right = linker.shortlist(contexts := linker.contexts(score)), case.boards(score)[0]
            if right in boards:
                evidence.add(contexts, case.taxonomy.lexicon, boards, right)
        if evidence.count >= NOISE_CELLS:
            break
    return evidence.fit()


def train_ranker(cases: list[Case], noise: Noise) -> tuple[Forest, list[Linker], list[list[float]]]:
    """Fit the ranker on the scores of the models that have labelled results, and predict for all likely scores."""
    rows, linkers = Rows(), []
    for case in cases:
        linkers.append(linker := Linker(case.prose, case.taxonomy, noise))
        scores = likeliest(case.scores)
        lines = {_line(score) for score in scores if case.boards(score)}
        scale = min(1, (10 / max(len(case.gold), 1)) ** 0.5)
        features, labels, weights = [], [], []
        for score in scores:
            right = case.boards(score)
            for board, described in linker.describe(score).items():
                features.append(described)
                labels.append(board in right)
                # Another score of the paper's may well belong to a labelled leaderboard: that is not known.
                known = board in right or (_line(score) in lines and (right or board not in case.gold))
                weights.append(scale * bool(known))
        rows.add(features, labels, weights, case.fold)
    return (forest := rows.fit(**RANKER_TREES))[0], linkers, forest[1]


def _line(score: Scored) -> tuple[int, int]:
    cell = score.entry.cell
    return score.entry.table, cell.row if score.reading.models_in_rows else cell.column


def train_judge(cases: list[Case], linkers: list[Linker], fits: list[list[float]]) -> tuple[Forest, list[list[Result]]]:
    rows, all_links = Rows(), []
    for case, linker, found in zip(cases, linkers, map(iter, fits), strict=True):
        all_links.append(links := [])
        for score in likeliest(case.scores):
            described = linker.describe(score)
            links += links_of(score, described, [next(found) for _ in described], case.taxonomy.lexicon)
        labels = [link.board in case.boards(link.score) for link in links]
        rows.add(link_features(links), labels, [min(1, (10 / max(len(case.gold), 1)) ** 0.5)] * len(links), case.fold)
    forest, predictions = rows.fit(**JUDGE_TREES)
    return forest, [
        [linked_result(link.score, linker, link.board, p) for link, p in zip(links, found, strict=True)]
        for linker, links, found in zip(linkers, all_links, predictions, strict=True)
    ]


def choose_thresholds(method: str, cases: list[Case], candidates: list[list[Result]]) -> Thresholds:
    """Return the thresholds with the best sum of the two F1 scores."""
    gold, measured, confident = {each for case in cases for each in case.keys()}, {}, {}  # noqa: SIM118
    for link, doubt in ((0.05, 0), (0.1, 0), (0.2, 0), (0.4, 0), (0.05, 0.5), (0.05, 0.7), (0.05, 0.85), (0.05, 0.95)):
        best = confident[link, doubt] = {
            key(case.id, (each.task, each.dataset, each.metric), each.value): each.confidence
            for case, results in zip(cases, candidates, strict=True)
            for each in best_results(results, Thresholds(link, doubt, 0))
        }
        for least in (step / 40 for step in range(2, 40)):
            measured[Thresholds(link, doubt, least)] = figures({k for k, p in best.items() if p >= least}, gold)
    chosen = max(measured, key=lambda each: sum(f1 for _, _, f1 in measured[each].values()))
    error = calibration_error([(p, k in gold) for k, p in confident[chosen.link, chosen.doubt].items()])
    print(f"{method}: {chosen}: {shown(measured[chosen])}; calibration error {error:.3f}")
    return chosen


def choose_unlinked(cases: list[Case]) -> Thresholds:
    """Names in the paper's words cannot be scored, so this threshold is chosen on values alone."""
    gold, measured = {(case.id, each[4]) for case in cases for each in case.keys()}, {}  # noqa: SIM118
    candidates = [list(unlinked_results(likeliest(c.scores), c.prose, lambda score: score.headline)) for c in cases]
    for doubt, least in product((0.5, 0.7, 0.85), (0.1, 0.15, 0.2, 0.25, 0.3, 0.4)):
        thresholds, pairs = Thresholds(0.05, doubt, least), zip(cases, candidates, strict=True)
        found = {(case.id, number(each.value)) for case, results in pairs for each in best_results(results, thresholds)}
        measured[thresholds] = figures(found, gold)["results"]
    chosen = max(measured, key=lambda each: measured[each][2])
    print(f"unlinked: {chosen}: {shown({'values': measured[chosen]})}")
    return chosen


def main() -> None:
    gc.disable()  # millions of records stay alive to the end
    cases = list(read_cases(arguments(__doc__).parse_args().data))
    save("papers_headline", train_headline(cases))
    noise = train_noise(cases)
    ranker, linkers, fits = train_ranker(cases, noise)
    judge, judged = train_judge(cases, linkers, fits)
    published = [
        list(by_bayes([score for score in case.scores if score.reading.relevant and score.own], linker))
        for case, linker in zip(cases, linkers, strict=True)
    ]
    thresholds = {
        name: choose_thresholds(name, cases, found) for name, found in (("default", judged), ("axcell", published))
    }
    save("papers_links", Linking(noise, ranker, judge, thresholds | {"unlinked": choose_unlinked(cases)}))
    print(noise)


if __name__ == "__main__":
    main()
