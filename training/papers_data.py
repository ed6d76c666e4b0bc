"""The labelled papers, which of them may be learned from, and how results are compared with their labels."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kgaug.papers import Leaderboard, Paper, Result, parse_paper
from kgaug.values import fold
from training.datasets import json_lines

TEST = "axcell-pwc-leaderboards"
_SET_ASIDE = 8  # one in so many of the SOTA papers
_DRAWS = 2000

Key = tuple[str, str, str, float | None]  # task, dataset, metric, value


class Labelled(NamedTuple):
    id: str
    paper: Paper
    results: list[tuple[Leaderboard, float | None]]

    @property
    def boards(self) -> set[Leaderboard]:
        return {board for board, _ in self.results}

    @property
    def keys(self) -> set[Key]:
        return {(*map(fold, board.names), value) for board, value in self.results}


def rows_of(data: Path, name: str) -> list[Any]:
    return [paper for file in sorted((data / "papers" / name).glob("*.xz")) for paper in json_lines(file)]


def is_set_aside(paper: str) -> bool:
    return int(hashlib.sha256(paper.encode()).hexdigest(), 16) % _SET_ASIDE == 0


def test_papers(data: Path) -> list[Labelled]:
    """Return AxCell's test papers."""
    rows = rows_of(data, TEST)
    return [_labelled(row, [each for table in row["tables"] for each in table["records"]], "value") for row in rows]


def sota_papers(data: Path, set_aside: bool) -> list[Labelled]:
    """Return the SOTA papers with a label that stands in a table. The others' labels are of another version."""
    rows = (row for row in rows_of(data, "sota") if is_set_aside(row["id"]) == set_aside)
    return [_labelled(row, row["results"], "score") for row in rows if any(it["in_table"] for it in row["results"])]


def _labelled(row: dict[str, Any], records: list[Any], field: str) -> Labelled:
    results = [(Leaderboard(each["task"], each["dataset"], each["metric"]), number(each[field])) for each in records]
    return Labelled(row["id"], parse_paper(row["latex"]), results)


def number(value: object) -> float | None:
    """Read a value so that a fraction equals its percentage."""
    if not (found := re.search(r"-?\d*\.?\d+", str(value).replace(",", ""))):
        return None
    return round(float(found[0]) * (100 if abs(float(found[0])) <= 1 else 1), 4)


def keys_of(results: Iterable[Result]) -> set[Key]:
    return {(fold(each.task), fold(each.dataset), fold(each.metric), number(each.value)) for each in results}


def figures(papers: Sequence[tuple[set[Any], set[Any]]]) -> str:
    """Score what was found in each paper against its labels. Intervals hold 95% of draws of as many papers."""
    counts = np.array([(len(found & gold), len(found), len(gold)) for found, gold in papers])
    right, found, gold = counts.sum(axis=0)
    by_paper = 2 * counts[:, 0] / (counts[:, 1] + counts[:, 2])
    draws = np.random.default_rng(0).integers(len(papers), size=(_DRAWS, len(papers)))
    sums = counts[draws].sum(axis=1)
    micro = np.percentile(2 * sums[:, 0] / (sums[:, 1] + sums[:, 2]), (2.5, 97.5))
    mean = np.percentile(by_paper[draws].mean(axis=1), (2.5, 97.5))
    return (
        f"{right} right of {found}, P {right / max(found, 1):.3f} R {right / gold:.3f}"
        f" F1 {2 * right / (found + gold):.3f} ({micro[0]:.2f} to {micro[1]:.2f}),"
        f" by paper {by_paper.mean():.3f} ({mean[0]:.2f} to {mean[1]:.2f})"
    )


def report(title: str, papers: Sequence[Labelled], results: Sequence[list[Result]]) -> None:
    pairs = [(keys_of(found), paper.keys) for paper, found in zip(papers, results, strict=True)]
    boards = [({key[:3] for key in found}, {key[:3] for key in gold}) for found, gold in pairs]
    print(f"{title}\n  results       {figures(pairs)}\n  leaderboards  {figures(boards)}", flush=True)
