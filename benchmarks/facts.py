"""Score the facts from `baike-sample` against its probes. Run `train_tables` first.

The pages that were set aside are read by the shipped scorers, and the rest out of fold.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import msgspec

from benchmarks import audit, probes
from kgaug import Fact
from kgaug.fuse import THRESHOLD
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import SHIPPED
from kgaug.tables.shapes import share
from kgaug.workspace.export import record
from training import datasets, table_folds, table_labels
from training.table_labels import LabelledPage

_THRESHOLDS = [step / 50 for step in range(10, 49)]  # of the plot: from 0.2 to 0.96


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--labels", action="store_true", help="also score the labels themselves, through extraction")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw precision against recall")
    args = parser.parse_args()
    kb = datasets.knowledge_base(args, *datasets.ZH_KBS)
    pages = table_labels.all_pages(args, "baike-sample")
    facts = table_folds.fused(table_folds.out_of_fold(pages, kb, table_folds.Folds.load(args)))
    (args.scratch / "facts.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(map(record, facts)))
    aside, rest = (probes.Scorecard(part, facts) for part in split_probes(args))
    report("set aside", aside)
    report("the rest, out of fold", rest)
    report_terms(facts)
    audit.report("baike-sample", pages, facts, args.scratch)
    if args.labels:
        report("the labels", labels_scorecard(args, pages, kb), threshold=0)
    if args.plot:
        plot({"pages set aside": aside, "the rest, out of fold": rest}, args.plot)


def split_probes(args: argparse.Namespace) -> tuple[list[probes.Probe], list[probes.Probe]]:
    """Return the probes of the pages set aside, and those of the rest."""
    aside, rest = [], []
    for probe in datasets.json_lines(args.data / "zh/baike-sample/probes.jsonl"):
        if table_labels.is_set_aside(probe["page"]):
            aside.append(probe)
        else:
            rest.append(probe)
    return aside, rest


def labels_scorecard(args: argparse.Namespace, pages: Sequence[LabelledPage], kb: KnowledgeBase) -> probes.Scorecard:
    claims = table_folds.as_labelled([page for page in pages if page.pins], kb, SHIPPED)
    return probes.Scorecard(split_probes(args)[1], table_folds.fused(claims))


def report(name: str, scorecard: probes.Scorecard, threshold: float = THRESHOLD) -> None:
    outcomes = scorecard.outcomes(threshold)
    intervals = probes.intervals(outcomes)
    with_facts = [outcome for outcome in outcomes if outcome.precision is not None]
    print(f"{name}: {len(outcomes)} cells, of which {len(with_facts)} gave new facts")
    for figure, value in probes.figures(outcomes).items():
        print(f"  {figure:15} {value:.2f} ({intervals[figure][0]:.2f} to {intervals[figure][1]:.2f})")


def report_terms(facts: Sequence[Fact]) -> None:
    used = [fact.predicate for fact in facts if fact.status == "accepted" and fact.sources[0].table is not None]
    in_kb, new = share(not predicate.new for predicate in used), {predicate.iri for predicate in used if predicate.new}
    print(
        f"all pages: {len(used):,} facts from tables, {in_kb:.2f} of them in the KB's terms, {len(new)} new properties"
    )


def plot(scorecards: dict[str, probes.Scorecard], file: Path) -> None:
    from matplotlib import pyplot

    pyplot.rcParams["svg.hashsalt"] = "kgaug"
    figure, axes = pyplot.subplots(figsize=(5.5, 3.6), layout="constrained")
    for name, scorecard in scorecards.items():
        points = {threshold: probes.figures(scorecard.outcomes(threshold)) for threshold in _THRESHOLDS}
        recalls = [point["recall"] for point in points.values()]
        precisions = [point["precision"] for point in points.values()]
        (line,) = axes.plot(recalls, precisions, label=name)
        axes.plot(points[THRESHOLD]["recall"], points[THRESHOLD]["precision"], "o", color=line.get_color())
    axes.set(
        xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0.7, 1.01), title="The dots are the default threshold"
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(file, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
