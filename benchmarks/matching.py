"""Compare the four published methods with the default, in English and on generated Chinese namesakes.

The default's English figures are cross-validated: each table is matched by models that were trained without it.
"""

from collections.abc import Sequence
from typing import get_args
from unittest.mock import patch

from kgaug import models
from kgaug.interpret import Knowledge
from kgaug.kb import KnowledgeBase
from kgaug.match import Method
from kgaug.match.annotate import Annotation, annotate
from kgaug.match.clusters import Clusters, learn_clusters, sample
from training import datasets, gold, learning, namesakes, train_matching
from training.gold import Case

FOLDS = 5


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--methods", nargs="*", default=get_args(Method))
    args = parser.parse_args()
    english, chinese = datasets.knowledge_base(args, *datasets.EN_KB), datasets.knowledge_base(args, datasets.ZH_KB)
    cases = list(gold.cases(args.data, Knowledge(english), gold.SETS[:3]))
    generated, thinned = list(namesakes.cases(chinese, "test")), namesakes.thinned(args, chinese)
    present = gold.typed_entities(args.data)
    print("| method | rows | properties | classes | tough | wikipedia | namesakes, precision | namesakes, recall |")
    for method in args.methods:
        if method == "default":
            answers = cross_validated(
                cases, english, train_matching.link_examples(args), train_matching.column_examples(args)
            )
        else:
            answers = answered(cases, english, method)
        scores = gold.scores(answers, present)
        figures = [scores[task] for task in ("rows", "properties", "classes", *gold.SETS[1:3])]
        figures += precision_and_recall(answered(generated, thinned, method))
        print(f"| {method} | " + " | ".join(f"{figure:.3f}" for figure in figures) + " |", flush=True)


def answered(cases: Sequence[Case], kb: KnowledgeBase, method: Method) -> list[tuple[Case, Annotation]]:
    frames = (frame for case in cases for frame in case.reading.frames if frame.key is not None and "+m" in method)
    clusters = Clusters(learn_clusters([sample(frame, kb) for frame in frames], kb, method))
    return [(case, annotate("", case.reading, kb, case.context, clusters, method)) for case in cases]


def cross_validated(
    cases: Sequence[Case], kb: KnowledgeBase, links: Sequence[learning.Example], columns: Sequence[learning.Example]
) -> list[tuple[Case, Annotation]]:
    answers, outcomes = [], []
    splits = zip(learning.folds(links, FOLDS), learning.folds(columns, FOLDS), strict=True)
    for fold, ((some_links, other_links), (some_columns, _)) in enumerate(splits):
        trained = {"links": train_matching.fit_links(some_links), "columns": train_matching.fit_columns(some_columns)}
        outcomes += [(trained["links"].predict(each.features)["yes"], each.label == "yes") for each in other_links]
        with patch.object(models, "load", lambda name, _, trained=trained: trained[name]):
            answers += answered([case for case in cases if learning.fold_of(case.group, FOLDS) == fold], kb, "default")
    print(f"Calibration error of a link's score: {learning.calibration_error(outcomes):.3f}")
    return answers


def precision_and_recall(answers: Sequence[tuple[Case, Annotation]]) -> list[float]:
    said = {
        (found.id, row, link.iri) for _, found in answers for (row, column), link in found.cells.items() if not column
    }
    true = {
        (found.id, row, iri)
        for case, found in answers
        for row, _, iri in case.gold["cells"]
        if not namesakes.is_removed(iri)
    }
    return [len(said & true) / max(len(said), 1), len(said & true) / len(true)]


if __name__ == "__main__":
    main()
