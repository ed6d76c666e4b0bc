"""What a score measures in the paper's own words, where there is no taxonomy."""

from collections import Counter
from functools import lru_cache

from kgaug.papers.model import CITATION
from kgaug.papers.scores import PaperTable, Score
from kgaug.papers.taxonomy import Leaderboard
from kgaug.papers.wording import pattern, pieces, says


def own_names(score: Score) -> Leaderboard | None:
    """Return a score's names, if the paper gives its dataset and metric. The task may be empty."""
    dataset = _labelled(score, "dataset")
    metric = _labelled(score, "metric") or _named_near(score.table, "metric")
    if all(says("split", piece) or piece.isdigit() for piece in pieces(dataset)):  # `test` is only a part of one
        whole = _named_near(score.table, "dataset")
        dataset = f"{whole} {dataset}".strip() if whole else ""
    return Leaderboard(_named_near(score.table, "task"), dataset, metric) if dataset and metric else None


def _labelled(score: Score, role: str) -> str:
    return " ".join(score.labelled(role).replace(CITATION, "").split()).strip("↑↓ ")


@lru_cache(maxsize=4)
def _named_near(table: PaperTable, kind: str) -> str:
    """Return the commonest name of a kind in the nearest text that has one."""
    texts = [table.caption, table.prose.about(table.index)]
    if kind != "metric":
        texts += table.prose.paper.title, table.prose.paper.abstract
    for text in texts:
        if names := Counter(pattern(kind).findall(text)):
            return str(names.most_common(1)[0][0])
    return ""
