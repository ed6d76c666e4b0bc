"""Train the types of tables and the roles of labels on AxCell's segmented tables, and cross-validate them by paper."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from kgaug.identity import digest
from kgaug.models.trained import Trained
from kgaug.papers import parse_paper
from kgaug.papers.layout import Layout
from kgaug.papers.prose import Prose
from kgaug.papers.roles import ROLE, labels_of
from kgaug.papers.table_types import TYPE
from kgaug.tables import Cell
from kgaug.values import fold
from training.datasets import arguments
from training.learning import f1, label_f1
from training.papers_data import segmented_rows
from training.papers_fitting import Examples

ROLE_OF = {"dataset-metric": "metric", "model-competing": "cited"}
ROLE_OF |= dict.fromkeys(("dataset", "dataset-sub", "dataset-paper"), "dataset")
ROLE_OF |= dict.fromkeys(("model-best", "model-paper", "model-ensemble"), "own")
LEAST_OVERLAP = 0.6  # of the cells of two readings of one table


def labelled_tables(paper: dict[str, Any]) -> Iterator[tuple[Layout, dict[str, Any]]]:
    """Pair each labelled table with the one of ours that has its text."""
    prose = Prose(parse_paper(paper["latex"]))
    texts = [{fold(cell) for row in table.texts for cell in row} for table in prose.paper.tables]
    for gold in paper["tables"]:
        wanted = {fold(cell) for row in gold.get("cells", ()) for cell in row}
        overlap, index = max(((f1(cells, wanted), index) for index, cells in enumerate(texts)), default=(0, 0))
        if overlap > LEAST_OVERLAP:
            yield Layout(prose, index), gold


def role_of(cell: Cell, layout: Layout, gold: dict[str, Any]) -> str | None:
    """Find a label's role by its place where the shapes agree, and else by its text."""
    marks = gold["segmentation"]
    if (len(marks), len(marks[0])) == (layout.height, layout.width):
        return ROLE_OF.get(marks[cell.row][cell.column], "other")
    for texts, row in zip(gold["cells"], marks, strict=True):
        for text, mark in zip(texts, row, strict=True):
            if fold(text) == fold(cell.text):
                return ROLE_OF.get(mark, "other")
    return None


def trained(examples: Examples, truth: list[str], rounds: int, leaves: int) -> list[tuple[str, str]]:
    """Save a scorer, and return what is said of each case out of fold, with what is true."""
    predicted = examples.train(rounds, leaves, min_data_in_leaf=8, lambda_l2=3, extra_trees=True)
    labels = examples.decision.labels
    return [(labels[said], true) for said, true in zip(predicted.argmax(axis=1), truth, strict=True)]


def main() -> None:
    papers = segmented_rows(arguments(__doc__).parse_args().data)
    labels_hash = digest(*((paper["id"], paper["tables"]) for paper in papers))
    origin = Trained(trained_on=labels_hash, script="training.train_papers_tables")
    types, roles, true_types, true_roles = Examples(TYPE, origin), Examples(ROLE, origin), [], []
    for paper in papers:
        tables, labels = [], []
        for layout, gold in labelled_tables(paper):
            kind = "leaderboard" if gold["leaderboard"] else "ablation" if gold["ablation"] else "irrelevant"
            tables.append((layout, kind, 1))
            if kind != "irrelevant" and any(map(any, gold["segmentation"])):  # most ablations have no roles marked
                marked = ((label, role_of(label.cell, layout, gold)) for label in labels_of(layout))
                labels += [(label, role, 1) for label, role in marked if role]
        types.add(paper["id"], tables)
        roles.add(paper["id"], labels)
        true_types += (kind for _, kind, _ in tables)
        true_roles += (role for _, role, _ in labels)
    pairs = trained(types, true_types, rounds=120, leaves=6)
    accuracy = np.mean([said == true for said, true in pairs])
    binary = np.mean([(said == "irrelevant") == (true == "irrelevant") for said, true in pairs])
    print(f"{len(papers)} papers, {len(pairs)} tables: type accuracy {accuracy:.3f}, relevant or not {binary:.3f}")
    pairs = trained(roles, true_roles, rounds=150, leaves=12)
    said, true = ({(n, pair[side]) for n, pair in enumerate(pairs) if pair[side] != "other"} for side in (0, 1))
    by_role = ", ".join(f"{role} {label_f1(pairs, role):.3f}" for role in ROLE.labels)
    print(f"{len(pairs)} labels: role micro F1 {f1(said, true):.3f} without `other` ({by_role})")


if __name__ == "__main__":
    main()
