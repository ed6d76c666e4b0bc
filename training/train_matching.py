"""Train the scorers of links and of columns."""

from collections.abc import Sequence
from typing import Any

import lightgbm
import numpy as np

from kgaug.identity import digest
from kgaug.match.column_features import COLUMN
from kgaug.match.link_features import LINK
from kgaug.models.decisions import ScoredDecision
from kgaug.models.scorer import Scorer, WordModel
from training import datasets, learning, matching_examples
from training.matching_examples import LabelledCase
from training.table_fitting import nested

_NO_WORDS = WordModel([0.0, 0.0], {})  # words would tie the scorers to the KB that they were trained on
_COMMON = {
    "objective": "binary",
    "num_leaves": 63,
    "extra_trees": True,  # one random threshold for a feature at each split, which does better out of fold
    **learning.LIGHTGBM,
}
# These were chosen by their log loss out of fold. Columns have few right cases, and so need smaller leaves.
_OF_DECISION: dict[str, dict[str, float]] = {
    LINK.name: {
        "num_iterations": 200,
        "learning_rate": 0.08,
        "min_data_in_leaf": 15,
        "feature_fraction": 0.3,
        "bagging_fraction": 0.8,
        "bagging_freq": 1,
        "lambda_l2": 3,
        "max_bin": 63,
    },
    COLUMN.name: {"num_iterations": 150, "learning_rate": 0.07, "min_data_in_leaf": 2, "feature_fraction": 0.25},
}


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    learning.save(f"matching_{LINK.name}", fit(LINK, matching_examples.link_examples(args)))
    learning.save(f"matching_{COLUMN.name}", fit(COLUMN, matching_examples.column_examples(args)))


def fit(decision: ScoredDecision[Any, Any], cases: Sequence[LabelledCase]) -> Scorer:
    settings = _COMMON | _OF_DECISION[decision.name]
    values = np.array([case.values for case in cases], dtype=float)
    truth, weights = [int(case.is_right) for case in cases], [case.weight for case in cases]
    booster = lightgbm.train(settings, lightgbm.Dataset(values, truth, weight=weights, params=settings))
    trees = [nested(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    return Scorer(
        list(decision.labels),
        list(decision.explanations),
        _NO_WORDS,
        [[], trees],
        trained_on=digest(*((case.group, case.is_right) for case in cases)),
        script="training.train_matching",
    )


if __name__ == "__main__":
    main()
