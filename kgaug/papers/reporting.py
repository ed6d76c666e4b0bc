"""A score to a `Result`, under the taxonomy's names or the paper's."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from kgaug.papers import words
from kgaug.papers.headline import Scored
from kgaug.papers.linking import Linker
from kgaug.papers.model import CITATION, Result
from kgaug.papers.prose import Prose
from kgaug.papers.scores import comparable, higher_is_better
from kgaug.papers.taxonomy import Leaderboard


def linked_result(score: Scored, linker: Linker, board: int, confidence: float) -> Result:
    return _result(score, linker.taxonomy.leaderboards[board], True, confidence, linker.reasons(score, board))


def unlinked_results(scores: Iterable[Scored], prose: Prose, confidence: Callable[[Scored], float]) -> Iterator[Result]:
    """Name each score in the paper's words. One whose dataset or metric the paper does not name is left out."""

    @cache
    def near(kind: str, table: int) -> str:
        paper = prose.paper
        wider = (paper.title, paper.abstract) if kind != "metric" else ()
        return _first_named(kind, (paper.tables[table].caption, prose.about(table), *wider))

    for score in scores:
        table = score.entry.table
        dataset, metric = _labelled(score, "dataset"), _labelled(score, "metric") or near("metric", table)
        if (named := near("dataset", table)) and _only_splits(dataset):
            dataset = f"{named} {dataset}".strip()
        if dataset and metric:
            yield _result(score, Leaderboard(near("task", table), dataset, metric), False, confidence(score), ())


def _labelled(score: Scored, role: str) -> str:
    labels = (*score.entry.above, *score.entry.beside)
    texts = (score.entry.part_of(label) for label in labels if score.reading.role(label) == role)
    return " ".join(" ".join(dict.fromkeys(texts)).replace(CITATION, "").split()).strip("↑↓ ")


def _only_splits(label: str) -> bool:
    """Tell whether a label names no more than a part of a dataset, as `test` does."""
    return all(words.has("split", token) or token.isdigit() for token in words.tokens(label))


def _first_named(kind: str, texts: Iterable[str]) -> str:
    for text in texts:
        if names := Counter(words.pattern(kind).findall(text)):
            return str(names.most_common(1)[0][0])
    return ""


def _result(score: Scored, board: Leaderboard, linked: bool, confidence: float, reasons: Iterable[str]) -> Result:
    reading, entry = score.reading, score.entry
    labels, given = reading.test_text(entry), board.higher_is_better
    peers = (rival.score for rival in reading.rivals(entry))
    return Result(
        *board.names,
        value=entry.score.value,
        number=comparable(entry.score, board.metric, labels, peers),
        higher_is_better=higher_is_better(board.metric, labels) if given is None else given,
        model=reading.model(entry),
        own=score.own,
        linked=linked,
        confidence=round(confidence, 3),
        table=entry.table,
        row=entry.cell.row,
        column=entry.cell.column,
        evidence={
            "table of results": round(1 - reading.type["irrelevant"], 3),
            "the paper's model": round(score.features["own"], 3),
            "a score that it puts forward": round(score.headline, 3),
        },
        reasons=(*_standing(score), *reasons),
    )


def _standing(score: Scored) -> Iterator[str]:
    kind = max(score.reading.type, key=score.reading.type.__getitem__)
    yield f"{kind} table ({score.reading.type[kind]:.2f})"
    yield "the paper's model" if score.own else "a cited model"
    if score.features["better"] == 0 and score.features["rivals"] > 1:
        yield f"best of {score.features['rivals']:.0f}"
    if score.features["score in abstract"]:
        yield "value in the abstract"
