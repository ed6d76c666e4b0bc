"""Show how the facts from `baike-sample` improve with the number of labelled tables. Run `train_tables` first.

The scorers are trained anew on a part of the labels, and each table is read out of fold.
"""

import argparse
from collections.abc import Sequence

from benchmarks import probes
from benchmarks.facts import split_probes
from kgaug.fuse import THRESHOLD
from kgaug.kb import KnowledgeBase
from training import datasets, learning, table_folds, table_labels
from training.table_examples import FOLDS, Collection
from training.table_fitting import Fitted
from training.table_folds import Folds
from training.table_labels import LabelledPage, is_set_aside
from training.train_tables import DECISIONS

_PARTS = 16  # into which the labelled tables are dealt
_PARTS_KEPT = (1, 4)


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    kb = datasets.knowledge_base(args, *datasets.ZH_KBS)
    pages = [page for page in table_labels.all_pages(args, "baike-sample") if not is_set_aside(page.name)]
    collection, whole = Collection(args), Folds.load(args)
    print("| real tables | other tables | precision of all facts | precision at the threshold | recall |")
    for kept in (*_PARTS_KEPT, _PARTS):
        sources = [source for (source, _, _), group in collection.groups.items() if is_kept(group, kept)]
        other = sum(source in ("invented", "im-tqa") for source in sources)
        folds = whole if kept == _PARTS else trained(collection, kept, whole)
        print(f"| {len(sources) - other} | {other} | {figures(args, pages, kb, folds)} |", flush=True)


def is_kept(group: str, kept: int) -> bool:
    return learning.fold_of(f"part of {group}", _PARTS) < kept


def trained(collection: Collection, kept: int, whole: Folds) -> Folds:
    folds = Folds([{} for _ in range(FOLDS)], whole.of_tables)
    for decision in DECISIONS:
        examples = [example for example in collection.examples[decision.name] if is_kept(example.group, kept)]
        for scorers, scorer in zip(folds.scorers, Fitted(decision, examples, "").of_folds, strict=True):
            scorers[decision.name] = scorer
    return folds


def figures(args: argparse.Namespace, pages: Sequence[LabelledPage], kb: KnowledgeBase, folds: Folds) -> str:
    facts = table_folds.fused(table_folds.out_of_fold(pages, kb, folds))
    scorecard = probes.Scorecard(split_probes(args)[1], facts)
    of_all, accepted = (probes.figures(scorecard.outcomes(threshold)) for threshold in (0, THRESHOLD))
    return f"{of_all['precision']:.2f} | {accepted['precision']:.2f} | {accepted['recall']:.2f}"


if __name__ == "__main__":
    main()
