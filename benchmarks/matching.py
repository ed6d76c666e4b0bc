"""Compare the four published methods with the default, in English and on generated Chinese namesakes.

The default's English figures are cross-validated: each table is matched by scorers that were trained without it.
The first row scores the answers that T2K Match itself gave on T2Dv2.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from kgaug.interpret import Knowledge
from kgaug.kb import KnowledgeBase
from kgaug.match import Alignment, Link, Method
from kgaug.match.annotate import Annotation, annotate
from kgaug.match.clusters import Clusters, learn_clusters, sample
from kgaug.match.column_features import COLUMN
from kgaug.match.link_features import LINK
from kgaug.match.model import SHIPPED
from kgaug.models.chooser import Chooser
from kgaug.models.decisions import Described
from training import datasets, gold, learning, matching_examples, namesakes
from training.gold import GoldTable
from training.train_matching import fit

FOLDS = 5
SETS = ("t2dv2", "toughtables-dbpedia", "250wt")
TASKS = ("rows", "properties", "classes", "toughtables-dbpedia", "250wt")

Answers = list[tuple[GoldTable, Annotation]]


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--methods", nargs="*", default=get_args(Method))
    args = parser.parse_args()
    english, chinese = datasets.knowledge_base(args, *datasets.EN_KB), datasets.knowledge_base(args, datasets.ZH_KB)
    tables = list(gold.tables(args.data, Knowledge(english), SETS))
    generated, thinned = list(namesakes.tables(chinese, "test")), namesakes.thinned(args, chinese)
    present = gold.typed_entities(args.data)
    print(f"| method | {' | '.join(TASKS)} | namesakes, precision | namesakes, recall |")
    print_row("T2K Match", f1_scores(answers_of_t2k_match(tables, args.data), present))
    for method in args.methods:
        answers = cross_validated(tables, english, args) if method == "default" else answered(tables, english, method)
        print_row(method, f1_scores(answers, present) + precision_and_recall(answered(generated, thinned, method)))


def print_row(method: str, figures: Sequence[float]) -> None:
    print(f"| {method} | " + " | ".join(f"{figure:.3f}" for figure in figures) + " |", flush=True)


def f1_scores(answers: Answers, present: set[str]) -> list[float]:
    tasks = gold.compared(answers, present)
    return [learning.f1(tasks[task].said, tasks[task].true) for task in TASKS if task in tasks]


def answers_of_t2k_match(tables: Sequence[GoldTable], data: Path) -> Answers:
    """It links rows, not cells, and names a class even where it links none. That counts as no match."""
    stored = {line["id"]: line for line in datasets.json_lines(data / "en/t2dv2/t2kmatch_predictions.jsonl.xz")}
    answers = []
    for table in tables:
        if table.source != "t2dv2":
            continue
        name = table.labels["id"]
        said = stored.get(name, {"rows": {}, "properties": {}})
        cells = {(int(row), 0): Link(iri, 1.0) for row, iri in said["rows"].items()}
        properties = {
            int(column): Alignment(iri, 1.0, "values")
            for column, iri in said["properties"].items()
            if iri != gold.RDFS_LABEL
        }
        concept = said["class"] if cells else None
        answers.append((table, Annotation(name, "", None, concept, 0, cells, {}, properties, {})))
    return answers


def answered(tables: Sequence[GoldTable], kb: KnowledgeBase, method: Method, chooser: Chooser = SHIPPED) -> Answers:
    clusters = Clusters()
    if "+m" in method:
        frames = [frame for table in tables for frame in table.reading.frames if frame.key is not None]
        clusters = Clusters(learn_clusters([sample(frame, kb) for frame in frames], kb, method))
    return [
        (table, annotate("", table.reading, kb, replace(table.context, chooser=chooser), clusters, method))
        for table in tables
    ]


def cross_validated(tables: Sequence[GoldTable], kb: KnowledgeBase, args: argparse.Namespace) -> Answers:
    links, columns = matching_examples.link_examples(args), matching_examples.column_examples(args)
    folds = {case.group: learning.fold_of(case.group, FOLDS) for case in (*links, *columns, *tables)}
    answers, outcomes = [], []
    for fold in range(FOLDS):
        link_scorer = fit(LINK, [case for case in links if folds[case.group] != fold])
        column_scorer = fit(COLUMN, [case for case in columns if folds[case.group] != fold])
        chooser = Chooser({LINK.name: link_scorer, COLUMN.name: column_scorer})
        answers += answered([table for table in tables if folds[table.group] == fold], kb, "default", chooser)
        for case in links:
            if folds[case.group] == fold:
                _, probability = link_scorer.probabilities(Described(case.values, []))
                outcomes.append((probability, case.is_right))
    print(f"Calibration error of a link's score: {learning.calibration_error(outcomes):.3f}")
    return answers


def precision_and_recall(answers: Answers) -> list[float]:
    """Score the links of the first column, against the entities that the thinned KB still has."""
    said, true = set(), set()
    for table, answer in answers:
        said |= {(answer.id, row, link.iri) for (row, column), link in answer.cells.items() if column == 0}
        true |= {(answer.id, row, iri) for row, _, iri in table.labels["cells"] if not namesakes.is_removed(iri)}
    return [len(said & true) / max(len(said), 1), len(said & true) / len(true)]


if __name__ == "__main__":
    main()
