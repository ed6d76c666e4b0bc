"""Train the models that pick and link a paper's results, on the SOTA papers. Run `train_papers_tables.py` first.

A cell is taken for a labelled result when it has that result's value. Each stage learns from the out-of-fold
predictions of the stage before it, and the thresholds are chosen on such predictions too.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from random import Random

from datasets import arguments
from learning import SEED, calibration_error, save
from papers_cases import Case, read_cases
from papers_data import Key, figures, key, shown
from papers_fitting import Evidence, Rows

from kgaug.models import Forest
from kgaug.papers import Result
from kgaug.papers.bayes import Noise
from kgaug.papers.contexts import Scanner
from kgaug.papers.filtering import Thresholds, best_results
from kgaug.papers.find import Linking, published, unlinked
from kgaug.papers.headline import Scored, describe_scores, likeliest
from kgaug.papers.linking import Linker
from kgaug.papers.links import LEAST_FIT, Link, link_features, strongest
from kgaug.papers.prose import Prose
from kgaug.papers.reporting import result_of
from kgaug.papers.shortlist import Shortlist
from kgaug.papers.unlinked import Namer

KEPT_NEGATIVES = 0.4
NOISE_CELLS = 800
BASELINE_PAPERS = 600  # that the thresholds of the published method and of unlinked results are chosen on
HEADLINE_TREES = {"max_iter": 300, "learning_rate": 0.05, "max_leaf_nodes": 24}
RANKER_TREES = {"max_iter": 300, "learning_rate": 0.05, "max_leaf_nodes": 24}
JUDGE_TREES = {"max_iter": 200, "learning_rate": 0.03, "max_leaf_nodes": 12}
PICKER_TREES = {"max_iter": 200, "learning_rate": 0.03, "max_leaf_nodes": 12}


def damped(count: int) -> float:
    """Return a weight that keeps a paper with many results from outweighing the others."""
    return min(1, (10 / max(count, 1)) ** 0.5)


def sampled(random: Random) -> float:
    """Return a weight that leaves out most wrong examples, which are many and alike."""
    return (random.random() < KEPT_NEGATIVES) / KEPT_NEGATIVES


def train_headline(cases: Sequence[Case]) -> Forest:
    """Fit the model of the scores that a paper puts forward, and give each case its predictions."""
    rows, random = Rows(), Random(SEED)
    for case in cases:
        scores = [Scored(*each, 0) for each in describe_scores(Prose(case.paper))]
        labels = list(map(case.reports, scores))
        copies = Counter(score.entry.score.number for score in scores)
        # Where no label is in a table, the labels are of another version of the paper.
        usable = any(labels) or not case.values
        weights = []
        for score, label in zip((each.entry.score for each in scores), labels, strict=True):
            positive = 1 if score.telling else 1 / copies[score.number]  # a short number matches by chance
            negative = usable * sampled(random)
            weights.append(positive if label else negative)
        scale = damped(sum(labels))
        rows.add((score.features for score in scores), labels, [weight * scale for weight in weights], case.fold)
    forest, predictions = rows.fit(**HEADLINE_TREES)
    for case, found in zip(cases, predictions, strict=True):
        case.headlines = found
    return forest


def train_noise(cases: Sequence[Case]) -> Noise:
    evidence = Evidence()
    for case in Random(SEED).sample(cases, len(cases)):
        prose, lexicon = Prose(case.paper), case.taxonomy.lexicon
        scanner, shortlist = Scanner(prose, lexicon), Shortlist(lexicon)
        for score in list(filter(case.boards, likeliest(case.scores(prose))))[:3]:
            boards, right = shortlist.for_score(contexts := scanner.contexts(score)), case.boards(score)[0]
            if right in boards:
                evidence.add(contexts, lexicon, boards, right)
        if evidence.count >= NOISE_CELLS:
            break
    return evidence.fit()


def train_ranker(cases: Sequence[Case], noise: Noise) -> tuple[Forest, list[list[Link]]]:
    """Fit the ranker on the scores of the models that have labelled results, and link all likely scores."""
    rows, all_pairs, random = Rows(), [], Random(SEED)
    for case in cases:
        linker = Linker(prose := Prose(case.paper), case.taxonomy, noise)
        scores = likeliest(case.scores(prose))
        lines = {score.line for score in scores if case.reports(score)}
        pairs, features, labels, weights = [], [], [], []
        for score in scores:
            right = case.boards(score)
            for board, described in linker.describe(score).items():
                # Another score of the paper's may well belong to a labelled leaderboard: that is not known.
                known = score.line in lines and bool(right or board not in case.gold)
                pairs.append((score, board))
                features.append(described)
                labels.append(board in right)
                weights.append(known * damped(len(case.values)) * (board in right or sampled(random)))
        rows.add(features, labels, weights, case.fold)
        all_pairs.append(pairs)
    forest, fits = rows.fit(**RANKER_TREES)
    return forest, [
        [
            Link.of(score, board, case.taxonomy.lexicon, fit, rows.features(paper, n))
            for n, ((score, board), fit) in enumerate(zip(all_pairs[paper], fits[paper], strict=True))
            if fit >= LEAST_FIT
        ]
        for paper, case in enumerate(cases)
    ]


def train_choice(cases: Sequence[Case], all_links: list[list[Link]]) -> tuple[Forest, Forest, list[list[Result]]]:
    """Fit the judge on each leaderboard's strongest link, and the picker on the links to labelled leaderboards."""
    boards, scores = Rows(), Rows()
    for case, links in zip(cases, all_links, strict=True):
        features, tops, weight = list(link_features(links)), strongest(links), damped(len(case.values))
        labels = [links[n].board in case.gold for n in tops]
        boards.add((features[n] for n in tops), labels, [weight] * len(tops), case.fold)
        labels = [link.board in case.boards(link.score) for link in links]
        scores.add(features, labels, [weight * (link.board in case.gold) for link in links], case.fold)
    (judge, judged), (picker, picked) = boards.fit(**JUDGE_TREES), scores.fit(**PICKER_TREES)
    results = []
    for case, links, on_boards, picks in zip(cases, all_links, judged, picked, strict=True):
        on_board = {links[n].board: p for n, p in zip(strongest(links), on_boards, strict=True)}
        results.append(found := [])
        for link, pick in zip(links, picks, strict=True):
            evidence = {"judge": on_board[link.board], "picker": pick}
            found.append(result_of(link.score, case.taxonomy.leaderboards[link.board], evidence))
    return judge, picker, results


def found_in(cases: Sequence[Case], candidates: list[list[Result]], thresholds: Thresholds) -> dict[Key, float]:
    return {
        key(case.id, (each.task, each.dataset, each.metric), each.value): each.confidence
        for case, results in zip(cases, candidates, strict=True)
        for each in best_results(results, thresholds)
    }


def choose_thresholds(method: str, cases: Sequence[Case], candidates: list[list[Result]]) -> Thresholds:
    """Return the thresholds with the best sum of the two F1 scores. Unlinked results are scored by value alone."""

    def comparable(each: Key) -> Key:
        return (each[0], "", "", "", each[4]) if method == "unlinked" else each

    def scored(found: Iterable[Key], true: set[Key]) -> dict[str, tuple[float, float, float]]:
        measured = figures(set(map(comparable, found)), true)
        return {"values": measured["results"]} if method == "unlinked" else measured

    gold, merit = {comparable(each) for case in cases for each in case.keys}, {}
    for link, doubt in product((0.05, 0.1, 0.2, 0.4), (0, 0.5, 0.7, 0.85, 0.95)):
        best = found_in(cases, candidates, Thresholds(link, doubt, 0))
        for least in (step / 40 for step in range(4, 40)):  # no result is given at less than one in ten
            measured = scored((each for each, p in best.items() if p >= least), gold)
            merit[Thresholds(link, doubt, least)] = sum(f1 for _, _, f1 in measured.values())
    chosen = max(merit, key=merit.__getitem__)
    print(f"{method}: {chosen}")
    for setting in sorted({case.setting for case in cases}):
        part = [n for n, case in enumerate(cases) if case.setting == setting]
        found = found_in([cases[n] for n in part], [candidates[n] for n in part], chosen)
        true = {comparable(each) for n in part for each in cases[n].keys}
        error = calibration_error([(p, comparable(each) in true) for each, p in found.items()] or [(0, False)])
        measured = shown(scored(found, true))
        print(f"  {len(part)} papers, {setting} taxonomy: {len(found)} found; {measured}; calibration {error:.3f}")
    return chosen


def other_thresholds(cases: Sequence[Case], noise: Noise) -> dict[str, Thresholds]:
    cases = [case for case in cases if case.setting == "large"][:BASELINE_PAPERS]
    candidates: dict[str, list[list[Result]]] = {"axcell": [], "unlinked": []}
    for case in cases:
        scores = case.scores(prose := Prose(case.paper))
        candidates["axcell"].append(published(scores, (), Linker(prose, case.taxonomy, noise))[0])
        candidates["unlinked"].append(unlinked(scores, (), Namer(prose))[0])
    return {method: choose_thresholds(method, cases, found) for method, found in candidates.items()}


def main() -> None:
    cases = list(read_cases(arguments(__doc__).parse_args().data))
    headline = train_headline(cases)
    print(noise := train_noise(cases))
    thresholds = other_thresholds(cases, noise)
    ranker, links = train_ranker(cases, noise)
    judge, picker, candidates = train_choice(cases, links)
    thresholds["default"] = choose_thresholds("default", cases, candidates)
    save("papers_headline", headline)
    save("papers_links", Linking(noise, ranker, judge, picker, thresholds))


if __name__ == "__main__":
    main()
