"""Train the scorers that decide a table's structure and its interpretation, and print their figures out of fold."""

from msgspec.structs import replace

from kgaug.extract.soundness import VALUE
from kgaug.interpret.classes import CLASS, PAGE_CLASS
from kgaug.interpret.key import KEY
from kgaug.interpret.relation import PATTERN
from kgaug.interpret.roles import HOLDS, ROLE
from kgaug.interpret.subject import SUBJECT
from kgaug.interpret.wording import WORDING
from kgaug.structure.cells import CELL
from kgaug.structure.cuts import CUT
from kgaug.structure.rows import ROW
from kgaug.structure.shape import SHAPE
from training import datasets, learning, table_labels
from training.table_examples import FOLDS, Collection
from training.table_fitting import Fitted
from training.table_folds import Folds

DECISIONS = (SHAPE, ROW, CELL, CUT, PAGE_CLASS, SUBJECT, KEY, CLASS, PATTERN, WORDING, ROLE, HOLDS, VALUE)


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--only", nargs="*", default=[], metavar="DECISION", help="keep the other scorers as they are")
    args = parser.parse_args()
    collection = Collection(args)
    folds = Folds.load(args) if args.only else Folds([{} for _ in range(FOLDS)], {})
    folds.of_tables = {
        "/".join(map(str, table)): learning.fold_of(group, FOLDS) for table, group in collection.groups.items()
    }
    for decision in DECISIONS:
        if args.only and decision.name not in args.only:
            continue
        fitted = Fitted(decision, collection.examples[decision.name], table_labels.labels_hash())
        print(f"{decision.name:12}{fitted.summary()}", flush=True)
        learning.save(f"tables_{decision.name}", replace(fitted.whole, script="training.train_tables"))
        for scorers, scorer in zip(folds.scorers, fitted.of_folds, strict=True):
            scorers[decision.name] = scorer
    folds.save(args)


if __name__ == "__main__":
    main()
