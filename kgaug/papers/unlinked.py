"""What a score measures in the paper's own words, where there is no taxonomy."""

from collections import Counter
from functools import cache

from kgaug.papers import words
from kgaug.papers.headline import Scored
from kgaug.papers.model import CITATION
from kgaug.papers.prose import Prose
from kgaug.papers.taxonomy import Leaderboard


class Namer:
    """Names the scores of one paper."""

    def __init__(self, prose: Prose) -> None:
        self._prose = prose
        self._near = cache(self._named_near)

    def leaderboard(self, score: Scored) -> Leaderboard | None:
        """Return a score's names, if the paper gives its dataset and metric. The task may be empty."""
        table = score.entry.table
        dataset, metric = _labelled(score, "dataset"), _labelled(score, "metric") or self._near("metric", table)
        if _only_splits(dataset):
            dataset = self._near("dataset", table) and f"{self._near('dataset', table)} {dataset}".strip()
        return Leaderboard(self._near("task", table), dataset, metric) if dataset and metric else None

    def _named_near(self, kind: str, table: int) -> str:
        """Return the commonest name of a kind in the nearest text that has one."""
        paper = self._prose.paper
        wider = (paper.title, paper.abstract) if kind != "metric" else ()
        for text in (paper.tables[table].caption, self._prose.about(table), *wider):
            if names := Counter(words.pattern(kind).findall(text)):
                return str(names.most_common(1)[0][0])
        return ""


def _labelled(score: Scored, role: str) -> str:
    labels = (*score.entry.above, *score.entry.beside)
    texts = (score.entry.part_of(label) for label in labels if score.reading.role(label) == role)
    return " ".join(" ".join(dict.fromkeys(texts)).replace(CITATION, "").split()).strip("↑↓ ")


def _only_splits(label: str) -> bool:
    """Tell whether a label names no more than a part of a dataset, as `test` does."""
    return all(words.has("split", token) or token.isdigit() for token in words.tokens(label))
