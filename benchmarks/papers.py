"""Score the results found in papers that nothing was trained or tuned on, with and without their leaderboards."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

from kgaug.papers import Leaderboard, Result, Taxonomy, find_results
from kgaug.pipeline.papers import PaperOptions
from training.datasets import arguments, json_lines, own_labels
from training.learning import SEED, calibration_error
from training.papers_data import Labelled, keys_of, report, sota_papers, test_papers

ACCEPTED = PaperOptions().threshold
FEW = 20  # leaderboards in a user's own taxonomy
SOME = 200
READ = 100


def accepted(results: list[Result]) -> list[Result]:
    return [each for each in results if each.confidence >= ACCEPTED]


def measure(title: str, papers: Sequence[Labelled], taxonomy: Taxonomy) -> list[list[Result]]:
    start = time.process_time()
    found = [find_results(each.paper, taxonomy) for each in papers]
    seconds = (time.process_time() - start) / len(papers)
    report(f"{len(papers)} {title}, {len(taxonomy.boards)} leaderboards, {seconds:.2f} CPU s a paper", papers, found)
    report("Those that are accepted", papers, list(map(accepted, found)))
    pairs = zip(papers, found, strict=True)
    outcomes = [(each.confidence, keys_of([each]) <= paper.keys) for paper, results in pairs for each in results]
    print(f"Confidence and precision differ by {calibration_error(outcomes):.3f}")
    return found


def lacking(papers: Sequence[Labelled], taxonomy: Taxonomy) -> None:
    """Count the results under taxonomies that lack each paper's labelled leaderboards."""

    def count(title: str, is_kept: Callable[[Labelled, Leaderboard], bool], most: int | None = None) -> None:
        found = []
        for paper in papers:
            own = {board.names for board in paper.boards}
            others = [board for board in taxonomy.leaderboards if board.names not in own and is_kept(paper, board)]
            chosen = Random(paper.id).sample(others, min(most or len(others), len(others)))
            found.append(find_results(paper.paper, Taxonomy(chosen)))
        given, sure = sum(map(len, found)), list(map(accepted, found))
        print(f"{title}: {given} results, {sum(map(len, sure))} accepted, in {sum(map(bool, sure))} papers", flush=True)

    def on_other_data(paper: Labelled, board: Leaderboard) -> bool:
        return all(board.dataset != own.dataset for own, _ in paper.results)

    def in_field(paper: Labelled, board: Leaderboard) -> bool:
        return any(board.task == own.task for own, _ in paper.results)

    count(f"{FEW} others at random", lambda *_: True, FEW)
    count(f"{SOME} others at random", lambda *_: True, SOME)
    count(f"{FEW} others of the paper's tasks", in_field, FEW)
    count("All on other datasets", on_other_data)
    count("All others", lambda *_: True)


def verdicts(papers: Sequence[Labelled], found: list[list[Result]]) -> None:
    """Draw accepted results, and count the verdicts on them. One without a verdict is printed, to be read."""
    known = {tuple(row.values())[:5]: row["verdict"] for row in own_labels("paper_results.tsv")}
    results = [(paper.id, each) for paper, its in zip(papers, found, strict=True) for each in accepted(its)]
    counts: Counter[str] = Counter()
    for paper, result in Random(SEED).sample(results, READ):
        key = (paper, result.task, result.dataset, result.metric, result.value)
        counts[known.get(key, "unread")] += 1
        if key not in known:
            print(*key, result.model, sep="\t")
    print(f"Verdicts on {READ} accepted results: {dict(counts)}")


def main() -> None:
    data = arguments(__doc__).parse_args().data
    rows = json_lines(data / "papers/taxonomy/leaderboards.jsonl.xz")
    directed = [(Leaderboard(row["task"], row["dataset"], row["metric"], row["higher_is_better"]), row) for row in rows]
    taxonomy = Taxonomy(board for board, row in directed if "pwc-leaderboards" in row["sets"])
    papers = test_papers(data)
    verdicts(papers, measure("test papers", papers, taxonomy))
    report("With --method axcell", papers, [find_results(each.paper, taxonomy, method="axcell") for each in papers])
    lacking(papers, taxonomy)
    set_aside = sota_papers(data, set_aside=True)
    measure("SOTA papers", set_aside, Taxonomy(board for board, row in directed if "sota" in row["sets"]))


if __name__ == "__main__":
    main()
