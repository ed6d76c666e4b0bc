"""The SOTA papers as training cases, each with a taxonomy such as a user might bring."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from learning import fold_of
from papers_data import Key, key, names, number, training_papers
from papers_fitting import FOLDS

from kgaug.papers import Leaderboard, Paper, Taxonomy, parse_paper
from kgaug.papers.headline import Scored, describe_scores
from kgaug.papers.prose import Prose

PARTS = 3  # a large taxonomy has the leaderboards of a third of the papers, some two thousand
SMALL_PARTS = 48
# A foreign taxonomy is made of other papers, so the right answer is mostly to find nothing.
SETTINGS = (*["large"] * 8, "small", "large foreign", "small foreign")


@dataclass
class Case:
    id: str
    paper: Paper
    setting: str
    taxonomy: Taxonomy
    values: set[float | None]  # of all its labelled results
    gold: dict[int, set[float | None]]  # the values on each leaderboard that the taxonomy has
    headlines: list[float] = field(default_factory=list)  # for each score, by a model that never saw the paper

    @property
    def fold(self) -> int:
        return fold_of(self.id, FOLDS)

    @property
    def keys(self) -> set[Key]:
        boards = self.taxonomy.leaderboards
        return {(*key(self.id, boards[n].names, "")[:4], value) for n, each in self.gold.items() for value in each}

    def scores(self, prose: Prose) -> list[Scored]:
        """Describe the scores afresh: those of all papers would not fit in memory."""
        return [Scored(*each, p) for each, p in zip(describe_scores(prose), self.headlines, strict=True)]

    def reports(self, score: Scored) -> bool:
        return number(score.entry.score.value) in self.values

    def boards(self, score: Scored) -> list[int]:
        """Return the leaderboards on which the paper is labelled with this score's value."""
        value = number(score.entry.score.value)
        return [board for board, values in self.gold.items() if value in values]


def taxonomies(papers: list[Any], count: int) -> list[Taxonomy]:
    parts: list[list[Leaderboard]] = [[] for _ in range(count)]
    for paper in papers:
        parts[fold_of("taxonomy" + paper["id"], count)] += (Leaderboard(*names(each)) for each in paper["results"])
    return list(map(Taxonomy, parts))


def read_cases(data: Path) -> Iterator[Case]:
    papers = training_papers(data, "sota")
    large, small = taxonomies(papers, PARTS), taxonomies(papers, SMALL_PARTS)
    for paper in papers:
        setting = SETTINGS[fold_of("setting" + paper["id"], len(SETTINGS))]
        choices = small if "small" in setting else large
        taxonomy = choices[fold_of("taxonomy" + paper["id"], len(choices)) - ("foreign" in setting)]
        numbers = {board.names: n for n, board in enumerate(taxonomy.leaderboards)}
        gold: dict[int, set[float | None]] = {}
        for record in paper["results"]:
            if names(record) in numbers:
                gold.setdefault(numbers[names(record)], set()).add(number(record["score"]))
        values = {number(record["score"]) for record in paper["results"]}
        yield Case(paper["id"], parse_paper(paper["latex"]), setting, taxonomy, values, gold)
