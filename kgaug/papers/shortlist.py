"""The few leaderboards, of thousands, that are worth weighing for a score."""

import heapq
from collections.abc import Callable, Sequence
from functools import cache

from kgaug.papers.contexts import Contexts, Surroundings
from kgaug.papers.mentions import Lexicon, covered

_FOR_TABLE = 300
_FOR_SCORE = 14
_LEAST_NAMED = 0.3  # of a dataset's name, anywhere in the paper
_TABLE_WEIGHTS = {"task": 0.7, "dataset": 1.2, "metric": 0.4}
_LABEL_WEIGHTS = {"task": 0.3, "dataset": 1.0, "metric": 1.0}


class Shortlist:
    """Lists, for one paper, the leaderboards whose names its texts cover best."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self.for_table = cache(self._for_table)
        self._fit = cache(self._fit_in_table)

    def for_score(self, contexts: Contexts) -> list[int]:
        def fit(number: int) -> float:
            entity, cell = self._lexicon.entities[number], covered(number, contexts.test, contexts.model)
            near = entity.share(cell) + entity.share(cell | covered(number, contexts.around.caption))
            return self._fit(contexts.around, number) + near * _LABEL_WEIGHTS[entity.kind]

        return self._best(self.for_table(contexts.around), fit, _FOR_SCORE)

    def _for_table(self, around: Surroundings) -> list[int]:
        listed: list[int] = []
        for number in around.paper.named.keys() | around.labels.named.keys():
            entity = self._lexicon.entities[number]
            if entity.kind == "dataset" and entity.share(covered(number, around.paper, around.labels)) > _LEAST_NAMED:
                listed += entity.boards
        return self._best(sorted(listed), lambda number: self._fit(around, number), _FOR_TABLE)

    def _fit_in_table(self, around: Surroundings, number: int) -> float:
        entity = self._lexicon.entities[number]
        table = covered(number, around.caption, around.labels)
        wide = table | covered(number, around.passages, around.headings, around.abstract)
        shares = entity.share(table) + entity.share(wide) + entity.share(wide | covered(number, around.paper))
        return (shares + min(around.paper.frequency(entity), 2) / 2) * _TABLE_WEIGHTS[entity.kind]

    def _best(self, boards: Sequence[int], fit: Callable[[int], float], count: int) -> list[int]:
        entities = self._lexicon.boards
        fits = {number: fit(number) for number in {number for board in boards for number in entities[board]}}
        return heapq.nlargest(count, boards, key=lambda board: sum(map(fits.__getitem__, entities[board])))
