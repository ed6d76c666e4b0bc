"""The texts that may say what a score measures, and the few leaderboards, of thousands, that they point to."""

import heapq
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from kgaug.papers.names import Name, Places, SearchedText, without
from kgaug.papers.prose import Prose
from kgaug.papers.scores import PaperTable, Score
from kgaug.papers.settings import Settings, settings_in
from kgaug.papers.taxonomy import Board, Taxonomy
from kgaug.papers.wording import pattern
from kgaug.tables.shapes import distinct

_FOR_TABLE = 200  # leaderboards
_FOR_SCORE = 10
_MOST_BEHIND = 2.0  # by how much one of those may trail the first, in the weights below
_LEAST_NAMED = 0.3  # of a dataset's name, anywhere in the paper
_PER_PIECE = 0.3  # so that of two names which the labels have, the longer comes first
_OFTEN = 30  # mentions, beyond which more say nothing
# How much each name counts for the shortlist, when it is found around a table and in a score's own labels.
_TABLE_WEIGHTS = {"task": 0.7, "dataset": 1.2, "metric": 0.4}
_LABEL_WEIGHTS = {"task": 0.3, "dataset": 1.0, "metric": 1.0}


class Surroundings(NamedTuple):
    """The contexts that all scores of a table share, the nearest first."""

    caption: SearchedText
    passages: SearchedText  # those that refer to the table, and its section's headings
    labels: SearchedText  # all of the table's, but the names of models
    title: SearchedText
    abstract: SearchedText  # with the title
    paper: SearchedText


class Contexts(NamedTuple):
    """The contexts of one score."""

    test: SearchedText  # its labels across the models' line: usually those of its column
    model: SearchedText  # its labels along that line
    dataset: SearchedText  # what its labels, or else the caption, give as the dataset
    metric: SearchedText  # the same for the metric
    regime: SearchedText  # a way of learning, such as `few-shot`, that the title or the caption names
    settings: Settings  # each as the nearest of labels and caption gives it
    around: Surroundings


@dataclass(eq=False, slots=True)
class ScoreLink:
    """A score, and a leaderboard that it may belong to."""

    score: Score
    board: Board
    contexts: Contexts
    fit: float = 0.0  # the probability that it does

    def in_labels(self, name: Name) -> Places:
        return self.contexts.test.find(name) | self.contexts.model.find(name)

    def near(self, name: Name) -> Places:
        """Return the pieces of a name that the score's labels and its caption have."""
        return self.in_labels(name) | self.contexts.around.caption.find(name)

    def about(self, name: Name) -> Places:
        """Return those, and the pieces in the passages about its table."""
        return self.near(name) | self.contexts.around.passages.find(name)

    def lacking(self, name: Name) -> list[str]:
        return without(self.near(name), name.pieces)


class Scanner:
    """Looks for the names of a taxonomy in one paper, in each text once."""

    def __init__(self, prose: Prose, taxonomy: Taxonomy) -> None:
        self.prose, self.taxonomy = prose, taxonomy
        self._text = cache(lambda text: SearchedText(text, taxonomy.sharing))
        self._paper = self._text("\n".join((prose.paper.title, prose.text, prose.captions)))
        cells = " ".join(cell.text for table in prose.paper.tables for row in table.grid for cell in distinct(row))
        phrases = self._paper.phrases.keys() | self._text(cells).phrases.keys()
        datasets = {board.dataset for board in taxonomy.boards}
        named = {name for name in datasets if name.share(name.covered_by(phrases)) > _LEAST_NAMED}
        self._named = [board for board in taxonomy.boards if board.dataset in named]
        self._for_table = cache(self._long_list)
        self._for_labels = cache(self._shortlist)
        self._surroundings = cache(self._surroundings_of)
        self._nearness = cache(self._nearness_to_table)

    def links(self, score: Score) -> list[ScoreLink]:
        """Link a score to the leaderboards whose names its contexts cover best."""
        # Without the model's own name, the scores of a test mostly share their labels, and so their shortlist.
        beside = (label.text for label in score.model.labels if label is not score.model.naming_label)
        boards = self._for_labels(score.table, " ".join([score.test.text, *beside]))
        contexts = self._contexts(score)
        return [ScoreLink(score, board, contexts) for board in boards]

    def _shortlist(self, table: PaperTable, text: str) -> list[Board]:
        labels, caption = self._text(text), self._surroundings(table).caption

        def nearness(name: Name) -> float:
            places = labels.find(name)
            near = name.share(places) + name.share(places | caption.find(name)) + places.bit_count() * _PER_PIECE
            return self._nearness(table, name) + near * _LABEL_WEIGHTS[name.kind]

        return _nearest(self._for_table(table), nearness, _FOR_SCORE, _MOST_BEHIND)

    def _long_list(self, table: PaperTable) -> list[Board]:
        return _nearest(self._named, lambda name: self._nearness(table, name), _FOR_TABLE)

    def _nearness_to_table(self, table: PaperTable, name: Name) -> float:
        around = self._surroundings(table)
        near = around.caption.find(name) | around.labels.find(name)
        wide = near | around.passages.find(name) | around.abstract.find(name)
        anywhere = wide | around.paper.find(name)
        often = math.sqrt(min(around.paper.mentions(name) / _OFTEN, 1))
        return (name.share(near) + name.share(wide) + name.share(anywhere) + often / 2) * _TABLE_WEIGHTS[name.kind]

    def _contexts(self, score: Score) -> Contexts:
        caption, test, model = score.table.caption, score.test.text, score.model.text
        dataset = score.labelled("dataset") or " ".join(pattern("dataset").findall(caption))
        metric = score.labelled("metric") or " ".join(pattern("metric").findall(caption))
        regime = " ".join(pattern("regime").findall(f"{self.prose.paper.title} {caption}"))
        settings = settings_in(caption) | settings_in(model) | settings_in(test)
        texts = map(self._text, (test, model, dataset, metric, regime))
        return Contexts._make([*texts, settings, self._surroundings(score.table)])

    def _surroundings_of(self, table: PaperTable) -> Surroundings:
        paper = self.prose.paper
        passages = " ".join((*table.layout.table.headings, self.prose.about(table.index)))
        labels = " ".join(cell.text for cell in table.layout.labels if table.role(cell) not in ("own", "cited"))
        texts = (table.caption, passages, labels, paper.title, f"{paper.title} {paper.abstract}")
        return Surroundings._make([*map(self._text, texts), self._paper])


def _nearest(
    boards: Sequence[Board], nearness: Callable[[Name], float], count: int, most_behind: float = math.inf
) -> list[Board]:
    of_name = {name: nearness(name) for name in {name for board in boards for name in board.names}}
    of_board = {board: of_name[board.task] + of_name[board.dataset] + of_name[board.metric] for board in boards}
    nearest = heapq.nlargest(count, boards, key=of_board.__getitem__)
    return [board for board in nearest if of_board[board] >= of_board[nearest[0]] - most_behind]
