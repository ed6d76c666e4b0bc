"""What the training scripts share: the seed, folds, scores, and saving a model for `kgaug.models`."""

from collections.abc import Hashable, Sequence
from typing import Any

import msgspec

from kgaug.identity import digest
from training.datasets import ROOT

SEED = 0
# What every fit with LightGBM needs: the same trees on each run, and scores that are the sum of their leaves alone.
LIGHTGBM = {
    "boost_from_average": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": SEED,
    "verbose": -1,
}


def fold_of(group: str, count: int) -> int:
    return int(digest(SEED, group), 16) % count


def calibration_error(outcomes: Sequence[tuple[float, bool]]) -> float:
    """Return the mean gap between probability and accuracy, over ten bins."""
    gaps = [0.0] * 10
    for probability, right in outcomes:
        gaps[min(int(probability * 10), 9)] += probability - right
    return sum(map(abs, gaps)) / len(outcomes)


def f1(found: set[Any], gold: set[Any]) -> float:
    return 2 * len(found & gold) / max(len(found) + len(gold), 1)


def label_f1(pairs: Sequence[tuple[Hashable, Hashable]], label: Hashable) -> float:
    """Score one label, given pairs of what was said and what is true."""
    said, true = ({n for n, pair in enumerate(pairs) if pair[side] == label} for side in (0, 1))
    return f1(said, true)


def save(name: str, model: object) -> None:
    (ROOT / "kgaug/models" / f"{name}.json").write_bytes(msgspec.json.encode(model) + b"\n")
