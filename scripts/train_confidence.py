"""Train the confidence model, compare it with the published one, and plot its calibration.

It learns from model-labelled facts, and from agreement with single-valued facts of the KB. Chinese infoboxes give
no such agreement: the Chinese KB was partly made from them. All figures are cross-validated by page.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

import audit
import datasets
import learning
import numpy as np
from learning import Example
from matplotlib import pyplot
from scipy.optimize import minimize
from scipy.special import expit

from kgaug.corpus import Node
from kgaug.fuse import THRESHOLD, Claim
from kgaug.fuse.duplicates import stated
from kgaug.fuse.evidence import EVIDENCE
from kgaug.kb import KnowledgeBase
from kgaug.models import Logistic
from kgaug.tables import Kind
from kgaug.workspace.pages import Pages

KINDS = [kind for kind in get_args(Kind) if kind != "layout"]
PUBLISHED = ("kind", "link")
# Shortfalls from certainty are negative, so their weights are positive. The others that may speak for a fact:
_FOR = ("kind", "link", "naming", "column", "linked", "infobox")
_EITHER = ("attribute", "sectioned", "other_subject", "prose", "new_property", "named_by_heading", "headerless")
_AGAINST = 1.5  # what any other sign is expected to cost, until labels show more or less
_SPREAD, _KIND_SPREAD = 1.0, 0.5  # of the prior on a weight, and on how far one kind's may differ
_AGREEMENT_WEIGHT, _AGREEMENTS_A_PAGE = 0.3, 3


def main() -> None:
    found = list(examples(datasets.arguments(__doc__).parse_args()))
    names = sorted(EVIDENCE)
    print(Counter((each.scored, each.label) for each in found))
    print("| features | log loss | calibration error | precision | recall |")
    for title, features in (("the two published", PUBLISHED), ("all", names)):
        outcomes = [
            (model[_kind(each)].predict(each.features), each.label == "yes")
            for train, test in learning.folds(found, 10)
            for model in [fit(train, features)]
            for each in test
        ]
        loss = -np.mean([np.log(score if right else 1 - score) for score, right in outcomes])
        taken = [right for score, right in outcomes if score >= THRESHOLD]
        recall = sum(taken) / sum(right for _, right in outcomes)
        figures = loss, learning.calibration_error(outcomes), sum(taken) / max(len(taken), 1), recall
        print(f"| {title} | " + " | ".join(f"{figure:.3f}" for figure in figures) + " |")
    plot(outcomes, datasets.ROOT / "docs/calibration.svg")
    learning.save("confidence", fit(found, names))


def examples(args: argparse.Namespace) -> Iterator[Example]:
    labels, fresh, lost = audit.labels(), 0, 0
    for name in audit.SETS:
        workspace, folder = audit.augmented(args, name)
        kb = workspace.loaded_kb()
        with workspace.folder.reading() as ledger:
            pages = Pages(ledger)
            for key, capture in pages:
                file = str(Path(capture.file).resolve())
                claims = pages.claims(key) if Path(file).is_relative_to(folder) else []
                fresh += sum(claim.standing == "new" for claim in claims)
                lost += sum(claim.standing == "new" and _is_published_duplicate(claim, kb) for claim in claims)
                if audit.is_training(file):
                    yield from _of_page(file, claims, labels, kb)
    print(f"The published rule for duplicate relations would drop {lost} of {fresh} new claims")


def fit(found: Sequence[Example], names: Sequence[str]) -> dict[str, Logistic]:
    """Fit a regression for each kind. They are drawn toward one another, since some kinds have few labels."""
    x = np.array([[1, *(each.features.get(name, 0.0) for name in names)] for each in found])
    kinds = np.array([KINDS.index(_kind(each)) for each in found])
    y, weights = np.array([each.label == "yes" for each in found]), np.array([each.weight for each in found])

    expected = np.array([2.5, *(0 if name in _EITHER else 1 if name in _FOR else -_AGAINST for name in names)])

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        own = flat.reshape(len(KINDS), -1)
        mean, scores = own.mean(axis=0), (x * own[kinds]).sum(axis=1)
        slope = (own - mean) / _KIND_SPREAD**2 + (mean - expected) / _SPREAD**2 / len(KINDS)
        np.add.at(slope, kinds, x * (weights * (expit(scores) - y))[:, None])
        prior = ((own - mean) ** 2).sum() / _KIND_SPREAD**2 / 2 + ((mean - expected) ** 2).sum() / _SPREAD**2 / 2
        return weights @ (np.logaddexp(0, scores) - y * scores) + prior, slope.ravel()

    signs = [
        (None, None) if name in ("", *_EITHER) else (0, None) if name in _FOR else (None, 0) for name in ("", *names)
    ]
    best = minimize(loss, np.zeros(len(KINDS) * len(signs)), jac=True, bounds=signs * len(KINDS)).x
    return {
        kind: Logistic({name: weight for name, weight in zip(names, rest, strict=True) if weight}, bias)
        for kind, (bias, *rest) in zip(KINDS, best.round(2).reshape(len(KINDS), -1).tolist(), strict=True)
    }


def plot(outcomes: Sequence[tuple[float, bool]], path: Path) -> None:
    """Plot how often facts are right against their confidence, in eight bins of equal size."""
    bins = [each.mean(axis=0) for each in np.array_split(np.array(sorted(outcomes)), 8)]
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "kgaug"})
    _, axes = pyplot.subplots(figsize=(4, 4), layout="tight")
    axes.plot([0, 1], [0, 1], color="lightgrey")
    axes.plot(*zip(*bins, strict=True), marker="o")
    axes.set(xlabel="confidence", ylabel="share that is right", title=f"{len(outcomes)} model-labelled facts")
    pyplot.savefig(path, metadata={"Date": None, "Creator": None})


def _of_page(file: str, claims: Sequence[Claim], labels: dict[audit.Key, bool], kb: KnowledgeBase) -> Iterator[Example]:
    room = _AGREEMENTS_A_PAGE
    for claim in claims:
        said = claim.candidate
        features, right = said.evidence | {said.kind: 1}, labels.pop(audit.key_of(file, said), None)
        independent = kb.profile.schema == "closed" or "infobox" not in said.evidence
        if right is not None:
            yield Example(features, "yes" if right else "no", Path(file).name)
        elif room and independent and stated(said, kb) and kb.properties.usage(said.predicate.iri).single:
            room -= 1
            yield Example(
                features, "yes" if claim.standing == "known" else "no", Path(file).name, _AGREEMENT_WEIGHT, False
            )


def _is_published_duplicate(claim: Claim, kb: KnowledgeBase) -> bool:
    """The published method takes a relation for known if its head has its tail, under whichever property."""
    head, tail = claim.candidate.subject, claim.candidate.object
    return isinstance(tail, Node) and not head.new and tail.iri in kb.entity(head.iri).links


def _kind(example: Example) -> str:
    return next(kind for kind in KINDS if kind in example.features)


if __name__ == "__main__":
    main()
