"""The labelled papers, which of them may be learned from, and how results are compared with their labels."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kgaug.identity import digest
from kgaug.papers import Leaderboard, Paper, ReportedResult, parse_paper
from kgaug.pipeline.papers import PaperOptions
from kgaug.values import fold
from training.datasets import json_lines, required
from training.learning import SEED

_TEST = "axcell-pwc-leaderboards"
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
    return [paper for file in sorted(required(data / "papers" / name).glob("*.xz")) for paper in json_lines(file)]


def is_set_aside(paper: str) -> bool:
    return int(hashlib.sha256(paper.encode()).hexdigest(), 16) % _SET_ASIDE == 0


def segmented_rows(data: Path) -> list[Any]:
    """Return the papers of AxCell's segmented tables that are not test papers."""
    held = {row["id"] for row in rows_of(data, _TEST)}
    return [row for row in rows_of(data, "axcell-segmented-tables") if row["id"] not in held]


def test_papers(data: Path) -> list[Labelled]:
    papers = []
    for row in rows_of(data, _TEST):
        papers.append(_labelled(row, (record for table in row["tables"] for record in table["records"]), "value"))
    return papers


def sota_papers(data: Path, set_aside: bool) -> list[Labelled]:
    """Return the SOTA papers with a label that stands in a table. The others' labels are of another version."""
    rows = (row for row in rows_of(data, "sota") if is_set_aside(row["id"]) == set_aside)
    return [_labelled(row, row["results"], "score") for row in rows if any(map(itemgetter("in_table"), row["results"]))]


def hash_of(papers: Sequence[Labelled]) -> str:
    return digest(*((paper.id, paper.results) for paper in papers))


def _labelled(row: dict[str, Any], records: Iterable[Any], field: str) -> Labelled:
    results = []
    for record in records:
        results.append((Leaderboard(record["task"], record["dataset"], record["metric"]), number(record[field])))
    return Labelled(row["id"], parse_paper(row["latex"]), results)


@lru_cache(maxsize=2**14, typed=True)
def number(value: str | float | None) -> float | None:
    """Read a value so that a fraction equals its percentage."""
    if not (match := re.search(r"-?\d*\.?\d+", str(value).replace(",", ""))):
        return None
    amount = float(match[0])
    return round(amount * 100 if abs(amount) <= 1 else amount, 4)


def key_of(result: ReportedResult) -> Key:
    return fold(result.task), fold(result.dataset), fold(result.metric), number(result.value)


def accepted(results: Iterable[ReportedResult]) -> list[ReportedResult]:
    return [result for result in results if result.confidence >= PaperOptions().threshold]


def counts_of(papers: Sequence[Labelled], results: Sequence[list[ReportedResult]], fields: int = 4) -> np.ndarray:
    """Count each paper's right, given and labelled results. With three `fields`, the value is left out."""
    counts = []
    for paper, of_paper in zip(papers, results, strict=True):
        given = {key_of(result)[:fields] for result in of_paper}
        labelled = {key[:fields] for key in paper.keys}
        counts.append((len(given & labelled), len(given), len(labelled)))
    return np.array(counts)


def f1_of(counts: np.ndarray) -> Any:  # noqa: ANN401
    return 2 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def intervals(counts: np.ndarray, papers: int) -> tuple[str, str]:
    """Give the ranges of micro F1 and of mean F1 that hold 95% of draws of so many papers."""
    draws = counts[np.random.default_rng(SEED).integers(len(counts), size=(_DRAWS, papers))]
    micro, mean = (np.percentile(f1, (2.5, 97.5)) for f1 in (f1_of(draws.sum(axis=1)), f1_of(draws).mean(axis=1)))
    return f"{micro[0]:.2f} to {micro[1]:.2f}", f"{mean[0]:.2f} to {mean[1]:.2f}"


def report(title: str, papers: Sequence[Labelled], results: Sequence[list[ReportedResult]]) -> None:
    print(title)
    for name, fields in (("results", 4), ("leaderboards", 3)):
        counts = counts_of(papers, results, fields)
        right, given, labelled = total = counts.sum(axis=0)
        micro, mean = intervals(counts, len(papers))
        print(f"  {name:13}{right} right of {given}, P {right / max(given, 1):.3f} R {right / labelled:.3f}", end=" ")
        print(f"F1 {f1_of(total):.3f} ({micro}), by paper {f1_of(counts).mean():.3f} ({mean})", flush=True)


def report_lacking(title: str, results: Sequence[list[ReportedResult]]) -> None:
    """Count the results under a taxonomy that lacks each paper's labelled leaderboards."""
    sure = list(map(accepted, results))
    papers = sum(map(bool, sure))
    print(f"{title}: {sum(map(len, results))} results, {sum(map(len, sure))} accepted,", end=" ")
    print(f"in {papers} papers ({100 * papers / len(results):.1f} in 100)", flush=True)
