"""The labelled papers, and how results are compared with their labels."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from datasets import json_lines

from kgaug.papers.words import joined

TEST = "axcell-pwc-leaderboards"
Key = tuple[str, str, str, str, float | None]  # paper, task, dataset, metric, value


def papers(data: Path, name: str) -> list[Any]:
    return [paper for file in sorted((data / "papers" / name).glob("*.xz")) for paper in json_lines(file)]


def training_papers(data: Path, name: str) -> list[Any]:
    """Return the papers of a set, but for those that are also in the test set."""
    held = {paper["id"] for paper in papers(data, TEST)}
    return [paper for paper in papers(data, name) if paper["id"] not in held]


def number(value: object) -> float | None:
    """Read a value so that a fraction equals its percentage."""
    if not (found := re.search(r"-?\d*\.?\d+", str(value).replace(",", ""))):
        return None
    return round(float(found[0]) * (100 if abs(float(found[0])) <= 1 else 1), 4)


def key(paper: str, names: Iterable[str], value: object) -> Key:
    task, dataset, metric = map(joined, names)
    return paper, task, dataset, metric, number(value)


def names(record: dict[str, Any]) -> tuple[str, str, str]:
    return record["task"], record["dataset"], record["metric"]


def figures(found: set[Key], gold: set[Key]) -> dict[str, tuple[float, float, float]]:
    """Return micro precision, recall and F1, with the value and without."""

    def measure(said: set[Any], true: set[Any]) -> tuple[float, float, float]:
        right = len(said & true)
        return right / max(len(said), 1), right / max(len(true), 1), 2 * right / max(len(said) + len(true), 1)

    return {
        "results": measure(found, gold),
        "leaderboards": measure({each[:4] for each in found}, {each[:4] for each in gold}),
    }


def shown(measured: dict[str, tuple[float, float, float]]) -> str:
    return "; ".join(f"{name} P {p:.3f} R {r:.3f} F1 {f:.3f}" for name, (p, r, f) in measured.items())
