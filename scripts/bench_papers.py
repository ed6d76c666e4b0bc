"""Score the results found in AxCell's test papers, which no model is trained on, against that set's leaderboards."""

import time
from typing import get_args

from datasets import arguments, json_lines
from learning import calibration_error
from papers_data import TEST, figures, key, names, papers, shown

from kgaug.errors import InputError
from kgaug.papers import Leaderboard, Method, Taxonomy, find_results, parse_paper


def main() -> None:
    data = arguments(__doc__).parse_args().data
    rows = [
        row for row in json_lines(data / "papers/taxonomy/leaderboards.jsonl.xz") if "pwc-leaderboards" in row["sets"]
    ]
    taxonomy, test = Taxonomy(Leaderboard(*names(row), row["higher_is_better"]) for row in rows), papers(data, TEST)
    gold = {key(p["id"], names(r), r["value"]) for p in test for table in p["tables"] for r in table["records"]}
    print(f"{len(test)} papers, {len(gold)} results, {len(taxonomy.leaderboards)} leaderboards")
    for method in get_args(Method):
        found, start = {}, time.process_time()
        for paper in test:
            try:
                for each in find_results(parse_paper(paper["latex"]), taxonomy, method=method):
                    found[key(paper["id"], (each.task, each.dataset, each.metric), each.value)] = each.confidence
            except InputError as error:
                print(f"Skipped {paper['id']}: {error}")
        seconds = (time.process_time() - start) / len(test)
        error = calibration_error([(confidence, each in gold) for each, confidence in found.items()])
        print(f"{method}: {shown(figures(set(found), gold))}; calibration {error:.3f}; {seconds:.2f} CPU s a paper")
        for least in (0.3, 0.5):
            sure = {each for each, confidence in found.items() if confidence >= least}
            print(f"  {len(sure)} of {len(found)} at {least} or more: {shown(figures(sure, gold))}")


if __name__ == "__main__":
    main()
