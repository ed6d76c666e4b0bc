"""Train the table-type and cell-role classifiers on AxCell's segmented tables, and cross-validate them by paper."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from datasets import arguments
from learning import Example, f1, fit_forest, fold_of, label_f1, save
from papers_data import training_papers
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from kgaug.papers.latex.document import parse_paper
from kgaug.papers.layout import Layout
from kgaug.papers.prose import Prose
from kgaug.papers.roles import ROLES, Classifier, Sample, label_samples, table_sample, word_scores
from kgaug.papers.words import joined

FOLDS = 5
ROLE_OF = {"dataset-metric": "metric", "model-competing": "cited"}
ROLE_OF |= dict.fromkeys(("dataset", "dataset-sub", "dataset-paper"), "dataset")
ROLE_OF |= dict.fromkeys(("model-best", "model-paper", "model-ensemble"), "own")
TYPE_TREES = {"n_estimators": 80, "learning_rate": 0.05, "max_features": 0.2}
ROLE_TREES = {"n_estimators": 110, "max_depth": 4, "max_features": 0.1, "min_samples_leaf": 15}


class Labelled(NamedTuple):
    sample: Sample
    label: str
    paper: str


def labelled_tables(paper: dict[str, Any]) -> Iterator[tuple[Layout, Prose, dict[str, Any]]]:
    """Pair each labelled table with the one of ours that has its text."""
    prose = Prose(parsed := parse_paper(paper["latex"]))
    texts = [{joined(cell) for row in table.texts for cell in row} for table in parsed.tables]
    for gold in paper["tables"]:
        wanted = {joined(cell) for row in gold.get("cells", ()) for cell in row}
        overlap, index = max(((f1(each, wanted), n) for n, each in enumerate(texts)), default=(0, 0))
        if overlap > 0.6:
            yield Layout(parsed.tables[index], parsed.rules[index]), prose, gold


def roles_of(layout: Layout, gold: dict[str, Any]) -> list[str | None]:
    """Return each label's role: by its place where the shapes agree, and else by its text."""
    marks = gold["segmentation"]
    if (len(marks), len(marks[0])) == (layout.height, layout.width):
        found = [marks[cell.row][cell.column] for cell in layout.labels]
    else:
        rows = zip(gold["cells"], marks, strict=True)
        by_text = {joined(text): mark for row in rows for text, mark in zip(*row, strict=True)}
        found = [by_text.get(joined(cell.text)) for cell in layout.labels]
    return [None if mark is None else ROLE_OF.get(mark, "other") for mark in found]


def examples(papers: list[Any]) -> tuple[list[Labelled], list[Labelled]]:
    types, roles = [], []
    for paper in papers:
        for layout, prose, gold in labelled_tables(paper):
            kind = "leaderboard" if gold["leaderboard"] else "ablation" if gold["ablation"] else "irrelevant"
            types.append(Labelled(table_sample(layout, prose), kind, paper["id"]))
            if kind != "irrelevant" and any(map(any, gold["segmentation"])):  # most ablations have no roles marked
                pairs = zip(label_samples(layout, prose), roles_of(layout, gold), strict=True)
                roles += [Labelled(sample, role, paper["id"]) for sample, role in pairs if role]
    return types, roles


def fit_words(labelled: Sequence[Labelled]) -> dict[str, list[float]]:
    """Fit a linear model of the words that several papers use."""
    spread = Counter(word for word, _ in {(word, each.paper) for each in labelled for word in each.sample.words})
    bags = [each.sample.words for each in labelled]
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(
        {w: 1 / math.sqrt(len(bag)) for w in sorted(bag) if spread[w] >= 5} for bag in bags
    )
    matrix = csr_matrix((matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)), matrix.shape)
    model = LogisticRegression(C=2, max_iter=300).fit(matrix, [each.label for each in labelled])
    return dict(zip(vectorizer.feature_names_, model.coef_.T.round(2).tolist(), strict=True))


def split(labelled: Sequence[Labelled], salt: str) -> Iterator[tuple[list[Labelled], list[Labelled]]]:
    folds = [fold_of(salt + each.paper, FOLDS) for each in labelled]
    for fold in range(FOLDS):
        yield tuple([each for each, n in zip(labelled, folds, strict=True) if (n == fold) == held] for held in (0, 1))


def fit(labelled: Sequence[Labelled], options: dict[str, float]) -> Classifier:
    """Fit the trees on word scores from other papers, so that they trust those scores no more than they should."""
    labels, stacked = {each.label for each in labelled}, []
    for train, held in split(labelled, "words"):
        weights = fit_words(train)
        for sample, label, paper in held:
            stacked.append(Example(sample.features | word_scores(weights, labels, sample.words), label, paper))
    return Classifier(fit_words(labelled), fit_forest(stacked, list(stacked[0].features), **options))


def cross_validate(labelled: Sequence[Labelled], options: dict[str, float]) -> list[tuple[str, str]]:
    pairs = []
    for train, held in split(labelled, ""):
        model = fit(train, options)
        pairs += [(max(odds := model.predict(each.sample), key=odds.get), each.label) for each in held]
    return pairs


def main() -> None:
    papers = training_papers(arguments(__doc__).parse_args().data, "axcell-segmented-tables")
    types, roles = examples(papers)
    save("papers_types", fit(types, TYPE_TREES))
    save("papers_roles", fit(roles, ROLE_TREES))
    pairs = cross_validate(types, TYPE_TREES)
    accuracy = np.mean([said == true for said, true in pairs])
    binary = np.mean([(said == "irrelevant") == (true == "irrelevant") for said, true in pairs])
    print(f"{len(papers)} papers, {len(types)} tables: type accuracy {accuracy:.3f}, relevant or not {binary:.3f}")
    pairs = cross_validate(roles, ROLE_TREES)
    said, true = ({(n, pair[side]) for n, pair in enumerate(pairs) if pair[side] != "other"} for side in (0, 1))
    each = ", ".join(f"{role} {label_f1(pairs, role):.3f}" for role in ROLES)
    print(f"{len(roles)} labels: role micro F1 {f1(said, true):.3f} without `other` ({each})")


if __name__ == "__main__":
    main()
