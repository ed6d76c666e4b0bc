"""Fits a scorer of `kgaug.statements`: a logistic regression on its words, then boosted trees."""

from collections.abc import Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np

from kgaug.models.decisions import ScoredDecision
from kgaug.models.scorer import Scorer
from training.learning import LIGHTGBM, fold_of
from training.table_examples import Example
from training.table_fitting import fit_words, nested

_FOLDS = 3
_SHARED = {"bagging_fraction": 0.8, "bagging_freq": 1, "max_bin": 63, **LIGHTGBM}


def fit_scorer(decision: ScoredDecision[Any, Any], examples: Sequence[Example], settings: Mapping[str, Any]) -> Scorer:
    labels = list(decision.labels)
    # The trees learn how far to trust the words from what those say of tables that they have not seen.
    folds = [fold_of(example.group, _FOLDS) for example in examples]
    word_models = []
    for fold in range(_FOLDS):
        others = [example for example, own in zip(examples, folds, strict=True) if own != fold]
        word_models.append(fit_words(others, labels))
    cases = (example.case for example in examples)
    values = [
        case.values + word_models[fold].probabilities(case.words) for case, fold in zip(cases, folds, strict=True)
    ]
    objective = {"objective": "binary"} if len(labels) == 2 else {"objective": "multiclass", "num_class": len(labels)}
    parameters = {**_SHARED, **objective, **settings}
    truth, weights = [labels.index(example.label) for example in examples], [example.weight for example in examples]
    data = lightgbm.Dataset(np.array(values, float), truth, weight=weights, params=parameters)
    trees = [nested(tree["tree_structure"]) for tree in lightgbm.train(parameters, data).dump_model()["tree_info"]]
    by_label = [[], trees] if len(labels) == 2 else [trees[label :: len(labels)] for label in range(len(labels))]
    return Scorer(labels, list(decision.explanations), fit_words(examples, labels), by_label)
