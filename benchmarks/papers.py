"""Score the results found in papers that nothing was trained or tuned on, with and without their leaderboards."""

import gc
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import msgspec

from kgaug.papers import Leaderboard, ReportedResult, Taxonomy
from kgaug.papers.find import link_scores, read_scores
from training.datasets import arguments, json_lines, own_labels
from training.learning import calibration_error
from training.papers_data import (
    Labelled,
    accepted,
    counts_of,
    f1_of,
    intervals,
    key_of,
    report,
    report_lacking,
    sota_papers,
    test_papers,
)

FEW = 20  # leaderboards in a user's own taxonomy
SOME = 200
READ = 100  # accepted results
SMALL_SET = 60  # papers
LARGEST = 10  # papers, by their labels
ALL_OTHERS = "All others"

ToRead = dict[str, list[tuple[str, ReportedResult]]]  # samples of results, each with its paper


def taxonomy_of(data: Path, label_set: str) -> Taxonomy:
    rows = (row for row in json_lines(data / "papers/taxonomy/leaderboards.jsonl.xz") if label_set in row["sets"])
    return Taxonomy(msgspec.convert(row, Leaderboard) for row in rows)


def lacking(paper: Labelled, taxonomy: Taxonomy) -> Iterator[tuple[str, list[Leaderboard]]]:
    """Yield taxonomies that lack a paper's labelled leaderboards, the furthest from them first."""
    own = {board.names for board in paper.boards}
    tasks, datasets, _ = zip(*own, strict=True)
    others = [board for board in taxonomy.leaderboards if board.names not in own]
    in_field = [board for board in others if board.task in tasks]
    yield f"{SOME} others at random", Random(paper.id).sample(others, SOME)
    yield f"Up to {FEW} others of the paper's tasks", Random(paper.id).sample(in_field, min(FEW, len(in_field)))
    yield "All on other datasets", [board for board in others if board.dataset not in datasets]
    yield ALL_OTHERS, others


def report_results(title: str, papers: Sequence[Labelled], results: list[list[ReportedResult]]) -> None:
    report(f"{len(papers)} {title}", papers, results)
    report("Those that are accepted", papers, list(map(accepted, results)))
    outcomes = []
    for paper, of_paper in zip(papers, results, strict=True):
        outcomes += [(result.confidence, key_of(result) in paper.keys) for result in of_paper]
    print(f"Confidence and precision differ by {calibration_error(outcomes):.3f}")


def report_spread(papers: Sequence[Labelled], results: list[list[ReportedResult]]) -> None:
    counts, boards = counts_of(papers, results), counts_of(papers, results, fields=3)
    f1 = f1_of(counts)
    print(f"Papers with an F1 of 0: {sum(f1 == 0)}, of 1: {sum(f1 == 1)}")
    print(f"Of those with 0, {sum((f1 == 0) & (boards[:, 0] > 0))} have a right leaderboard")
    print(f"The {LARGEST} largest hold {sum(sorted(counts[:, 2])[-LARGEST:])} of {counts[:, 2].sum()} labels")
    for name, of_papers in (("results", counts), ("leaderboards", boards)):
        micro, mean = intervals(of_papers, SMALL_SET)
        print(f"{SMALL_SET} of the papers give, for {name}, a micro F1 of {micro} and a mean of {mean}")


def accepted_of(papers: Sequence[Labelled], results: list[list[ReportedResult]]) -> list[tuple[str, ReportedResult]]:
    pairs = zip(papers, results, strict=True)
    return [(paper.id, result) for paper, of_paper in pairs for result in accepted(of_paper)]


def measure_test_papers(data: Path) -> ToRead:
    papers, taxonomy = test_papers(data), taxonomy_of(data, "pwc-leaderboards")
    gc.freeze()  # a run holds one paper at a time, and does not search all of them for garbage
    results, by_bayes, without_own, seconds = [], [], defaultdict(list), 0.0
    for paper in papers:
        start = time.process_time()
        tables = read_scores(paper.paper)
        results.append(link_scores(tables, taxonomy))
        seconds += time.process_time() - start
        by_bayes.append(link_scores(tables, taxonomy, method="axcell"))
        for title, boards in lacking(paper, taxonomy):
            without_own[title].append(link_scores(tables, Taxonomy(boards)))
    title = f"test papers, {len(taxonomy.boards)} leaderboards, {seconds / len(papers):.2f} CPU s a paper"
    report_results(title, papers, results)
    report_spread(papers, results)
    report("With --method axcell", papers, by_bayes)
    for title, of_papers in without_own.items():
        report_lacking(title, of_papers)
    sample = Random("to read").sample(accepted_of(papers, results), READ)
    return {"Accepted results": sample, ALL_OTHERS: accepted_of(papers, without_own[ALL_OTHERS])}


def measure_set_aside(data: Path) -> None:
    papers, taxonomy = sota_papers(data, set_aside=True), taxonomy_of(data, "sota")
    gc.freeze()
    results = [link_scores(read_scores(paper.paper), taxonomy) for paper in papers]
    report_results(f"SOTA papers, {len(taxonomy.boards)} leaderboards", papers, results)


def report_verdicts(samples: ToRead) -> None:
    """Count the verdicts on each sample. A result without one is printed, to be read."""
    fields = ("paper", "task", "dataset", "metric", "value")
    verdicts = {tuple(row[field] for field in fields): row["verdict"] for row in own_labels("paper_results.tsv")}
    for title, sample in samples.items():
        counts, with_wrong = Counter[str](), set()
        for paper, result in sample:
            key = (paper, result.task, result.dataset, result.metric, result.value)
            counts[verdicts.get(key, "unread")] += 1
            if key not in verdicts:
                print(*key, sep="\t")
            elif verdicts[key] != "right":
                with_wrong.add(paper)
        print(f"{title}, read: {dict(counts)}; {len(with_wrong)} papers have a wrong one")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--recount", action="store_true", help="only count the verdicts on the last run's results")
    args = parser.parse_args()
    to_read = args.scratch / "paper_results.json"
    if not args.recount:
        args.scratch.mkdir(parents=True, exist_ok=True)
        to_read.write_bytes(msgspec.json.encode(measure_test_papers(args.data)))
        measure_set_aside(args.data)
    report_verdicts(msgspec.json.decode(to_read.read_bytes(), type=ToRead))


if __name__ == "__main__":
    main()
