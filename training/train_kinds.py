"""Fit the published method's stumps, and compare that method with kgaug's on the kinds of table.

Run `training/train_tables.py` first. Both are scored out of fold, on the labelled tables of Baike pages.
"""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kgaug.corpus import view
from kgaug.interpret import Knowledge, language_of
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import Chooser
from kgaug.structure import Sketch
from kgaug.tables import Kind, Library, Table
from kgaug.tables.library import Schema, Stump, Stumps, grow, names_of
from kgaug.tables.shapes import distinct
from training import datasets, learning, table_labels
from training.table_examples import FOLDS, Recorder, labelled_view
from training.table_folds import Folds

KINDS = ("relational", "key-value", "enumeration", "matrix", "layout")


class Case(NamedTuple):
    table: Table
    schema: Schema
    true: Kind
    said: Kind  # by kgaug
    fold: int


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    kb, folds = datasets.knowledge_base(args, *datasets.ZH_KBS), Folds.load(args)
    of_folds = [Knowledge(kb, chooser=Chooser(scorers)) for scorers in folds.scorers]
    seed, cases = of_folds[0].library, []
    for page in table_labels.real_pages(args):
        if "baike" not in page.source or not page.pins:
            continue
        true = labelled_view(page, Knowledge(library=seed, chooser=Recorder())).readings
        said = {
            fold: view(page.name, page.article, of_folds[fold]) for fold in {folds.fold_of(page, n) for n in page.pins}
        }
        for position in page.pins:
            table, fold = page.article.tables[position], folds.fold_of(page, position)
            cases.append(
                Case(table, schema_of(table, seed), true[position].kind, said[fold].readings[position].kind, fold)
            )
    stumps = replace(fit_stumps(cases, seed), trained_on=table_labels.labels_hash(), script="training.train_kinds")
    learning.save("stumps", stumps)
    print(f"{len(cases)} tables\n| recogniser | {' | '.join(KINDS)} | mean |")
    for name, pairs in compared(cases, seed, kb).items():
        scores = [learning.label_f1(pairs, kind) for kind in KINDS]
        print(f"| {name} | " + " | ".join(f"{score:.2f}" for score in (*scores, sum(scores) / len(scores))) + " |")


def schema_of(table: Table, library: Library) -> Schema:
    """Return the names in a table's first row, and those in its first column."""
    sketch = Sketch(table, library, language_of(table))
    if len(sketch.filled) < 2 or len(sketch.columns) < 2:
        return Schema((), ())
    side = [row[sketch.columns[0]] for row in sketch.content]
    return Schema(*(names_of(cell.text for cell in distinct(cells)) for cells in (sketch.content[0], side)))


def fit_stumps(cases: Sequence[Case], library: Library) -> Stumps:
    """Choose each kind's best threshold, on the share or on the count of known names."""
    choices = [Stump(True, step / 20) for step in range(20)] + [Stump(False, count + 0.5) for count in range(10)]
    knowledge = [case for case in cases if case.true != "layout"]

    def best(kind: str, part: str) -> Stump:
        def score(stump: Stump) -> float:
            pairs = [(stump.fires(getattr(case.schema, part), library.keys), case.true == kind) for case in knowledge]
            return learning.label_f1(pairs, True)

        return max(choices, key=score)

    return Stumps(best("relational", "row"), best("key-value", "keys"))


def compared(cases: Sequence[Case], seed: Library, kb: KnowledgeBase) -> dict[str, list[tuple[str, str]]]:
    """Return what each recogniser says beside what is true. The stumps get kgaug's filter for layout."""
    pairs: dict[str, list[tuple[str, str]]] = {"stump": [], "stump, growing library": [], "default": []}
    for fold in range(FOLDS):
        stumps = fit_stumps([case for case in cases if case.fold != fold], seed)
        grown = Library(seed.keys | grow(seed, [case.schema for case in cases], stumps))
        for case in cases:
            if case.fold == fold:
                pairs["stump"].append((by_stumps(case, stumps, seed, kb), case.true))
                pairs["stump, growing library"].append((by_stumps(case, stumps, grown, kb), case.true))
                pairs["default"].append((case.said, case.true))
    return pairs


def by_stumps(case: Case, stumps: Stumps, library: Library, kb: KnowledgeBase) -> str:
    """Recognise a table as the published method does. What it cannot place is too complex."""
    if case.said == "layout":
        return "layout"
    is_named = all(kb.names.exact(cell.text) for row in case.table.grid for cell in distinct(row))
    return stumps.recognise(case.schema, library.keys)[0] or ("enumeration" if is_named else "complex")


if __name__ == "__main__":
    main()
