"""Step 4 by default: a shortlist of leaderboards for each score, and what a ranker sees of each."""

import heapq
import math
from collections.abc import Iterator
from functools import cache

from kgaug.papers import words
from kgaug.papers.bayes import Bayes, Noise, five_contexts
from kgaug.papers.contexts import Contexts, Scanner, Surroundings
from kgaug.papers.headline import Scored
from kgaug.papers.mentions import KINDS, Entity, Sighting
from kgaug.papers.prose import Prose
from kgaug.papers.scores import higher_is_better
from kgaug.papers.taxonomy import Taxonomy

_TABLE_SHORTLIST = 200
_SHORTLIST = 12
_CONTESTED = ("cell", "near", "wide", "mentions")
_CUES = ("average", "test", "validation", "cost", "rate")
_OF_SCORE = ("magnitude", "decimals", "rising", "model: scores", "test: dataset", "test: metric")

Described = dict[str, float]


class Linker:
    """Links the scores of one paper."""

    def __init__(self, prose: Prose, taxonomy: Taxonomy, noise: Noise) -> None:
        self.taxonomy, self._lexicon = taxonomy, taxonomy.lexicon
        self._scanner = Scanner(prose, self._lexicon)
        self._bayes = Bayes(self._lexicon, noise)
        self._table_shortlist = cache(self._list_for_table)
        self._table_fit = cache(self._fit_in_table)
        self._table_features = cache(self._features_in_table)
        self._counts: dict[int, Described] = {}

    def contexts(self, score: Scored) -> Contexts:
        return self._scanner.contexts(score.reading, score.entry)

    def posterior(self, score: Scored) -> dict[int, float]:
        """Return the probabilities of naive Bayes alone, over the leaderboards that the table may speak of."""
        contexts = self.contexts(score)
        boards = self._table_shortlist(contexts.around)
        return dict(zip(boards, self._bayes.posterior(contexts, boards), strict=True))

    def reasons(self, score: Scored, board: int) -> Iterator[str]:
        """Name the nearest context that has most of each of a leaderboard's names."""
        contexts = self.contexts(score)
        places: dict[str, tuple[Sighting, ...]] = {"labels": (contexts.test, contexts.model)}
        places |= {name: (each,) for name, each in five_contexts(contexts).items() if name != "table"}
        for number in self._lexicon.boards[board]:
            entity = self._lexicon.entities[number]
            if near := [name for name, each in places.items() if entity.share(_mask(number, *each)) >= 0.5]:
                yield f"{entity.kind} named in the {near[0]}"

    def shortlist(self, contexts: Contexts) -> list[int]:
        """Return the leaderboards whose names the texts around a score cover best."""
        around, boards = contexts.around, self._lexicon.boards
        listed, fits = self._table_shortlist(around), {}
        for number in {number for board in listed for number in boards[board]}:
            entity, cell = self._lexicon.entities[number], _mask(number, contexts.test, contexts.model)
            near = entity.share(cell) + entity.share(cell | _mask(number, around.caption))
            fits[number] = self._table_fit(around, number) + near * (0.3 if entity.kind == "task" else 1)
        return heapq.nlargest(_SHORTLIST, listed, key=lambda n: sum(map(fits.__getitem__, boards[n])))

    def _list_for_table(self, around: Surroundings) -> list[int]:
        entities, boards = self._lexicon.entities, self._lexicon.boards
        seen = around.paper.named.keys() | around.labels.named.keys()
        named = (
            n
            for n in seen
            if entities[n].kind == "dataset" and entities[n].share(_mask(n, around.paper, around.labels)) > 0.3
        )
        listed = sorted(board for number in named for board in entities[number].boards)
        fits = {number: self._table_fit(around, number) for number in {n for board in listed for n in boards[board]}}
        return heapq.nlargest(_TABLE_SHORTLIST, listed, key=lambda n: sum(map(fits.__getitem__, boards[n])))

    def _fit_in_table(self, around: Surroundings, number: int) -> float:
        entity = self._lexicon.entities[number]
        table = _mask(number, around.caption, around.labels)
        wide = table | _mask(number, around.passages, around.headings, around.abstract)
        fit = entity.share(table) + entity.share(wide) + entity.share(wide | _mask(number, around.paper))
        fit += min(self._count(around.paper, number)["mentions"], 2) / 2
        return fit * {"task": 0.7, "dataset": 1.2, "metric": 0.4}[entity.kind]

    def describe(self, score: Scored) -> dict[int, Described]:
        """Describe each shortlisted leaderboard for a score, alone and against the others."""
        contexts = self.contexts(score)
        boards, lexicon = self.shortlist(contexts), self._lexicon
        entities = {
            n: self._entity_features(contexts, n) for n in {n for board in boards for n in lexicon.boards[board]}
        }
        shared = {name: score.features[name] for name in _OF_SCORE}
        shared |= {f"label: {cue}": words.has(cue, score.entry.labels) for cue in _CUES}
        shared["label tokens"] = contexts.test.telling.bit_count()
        found: dict[int, Described] = {}
        for rank, (board, odds) in enumerate(zip(boards, self._bayes.scores(contexts, boards), strict=True)):
            task, dataset, metric = numbers = lexicon.boards[board]
            features = shared | entities[task] | entities[dataset] | entities[metric]
            leaderboard = self.taxonomy.leaderboards[board]
            found[board] = features | {
                "rank": rank,
                "bayes": odds,
                "test explained": _explained(contexts.test, *numbers),
                "model explained": _explained(contexts.model, *numbers),
                "roles explained": _explained(contexts.roles, *numbers),
                "test unexplained": (contexts.test.telling & ~_used(contexts.test, *numbers)).bit_count(),
                "all near": sum(features[f"{kind} near"] for kind in KINDS[1:]) + features["task wide"],
                "pair mentions": min(features["task mentions"], features["dataset mentions"]),
                "metrics of pair": lexicon.metrics[task, dataset],
                "tasks of dataset": lexicon.tasks[dataset],
                "direction agrees": higher_is_better(leaderboard.metric) == (score.features["rising"] > 0),
            }
        _contest(found, lexicon.boards)
        return found

    def _entity_features(self, contexts: Contexts, number: int) -> Described:
        entity, around = self._lexicon.entities[number], contexts.around
        cell = _mask(number, contexts.test, contexts.model)
        near = cell | _mask(number, around.caption)
        wide = near | _mask(number, around.passages, around.headings)
        masks = {"test": _mask(number, contexts.test), "cell": cell, "near": near, "wide": wide}
        features = {name: entity.share(mask) for name, mask in masks.items()}
        features["explains"] = _explained(contexts.test, number)
        features["missing"] = len(entity.tokens) - wide.bit_count()
        features["missing numbers"] = sum(t.isdigit() and not near >> n & 1 for n, t in enumerate(entity.tokens))
        features["in other labels"] = entity.share(_mask(number, around.labels) & ~near)
        return self._table_features(around, number) | _of_kind(entity, features)

    def _features_in_table(self, around: Surroundings, number: int) -> Described:
        entity = self._lexicon.entities[number]
        features = {name: entity.share(_mask(number, getattr(around, name))) for name in around.__struct_fields__}
        features |= {"tokens": len(entity.tokens), "letters": len(entity.name), "boards": len(entity.boards)}
        if entity.kind != "task":
            features |= {f"cue: {cue}": words.has(cue, entity.name) for cue in _CUES}
        features["whole in table"] = any(
            "".join(entity.tokens) in each.phrases for each in (around.caption, around.labels)
        )
        return _of_kind(entity, features | self._count(around.paper, number))

    def _count(self, paper: Sighting, number: int) -> Described:
        """Count how often the paper has an entity's name: whole, and token by token under any of its spellings."""
        if number not in self._counts:
            entity = self._lexicon.entities[number]
            counts = [0] * len(entity.tokens)
            for phrase, mask in entity.mentions.items():
                if count := paper.phrases.get(phrase):
                    counts = [max(old, count) if mask >> place & 1 else old for place, old in enumerate(counts)]
            logs = [math.log10(1 + count) for count in counts]
            self._counts[number] = {
                "whole mentions": paper.phrases.get("".join(entity.tokens), 0),
                "first mentions": counts[0] if counts else 0,
                "fewest mentions": min(counts, default=0),
                "mentions": sum(a * b for a, b in zip(logs, entity.weights, strict=True)) / (sum(entity.weights) or 1),
            }
        return self._counts[number]


def _contest(found: dict[int, Described], boards: list[list[int]]) -> None:
    """Add how far each leaderboard is behind the best: of all, and of those that differ from it in one name."""
    names = ["bayes", "all near", "test explained", "model explained", "pair mentions"]
    for name in (*names, *(f"{kind} {where}" for kind in KINDS for where in _CONTESTED)):
        best = max((features[name] for features in found.values()), default=0)
        for features in found.values():
            features[f"{name}, behind"] = best - features[name]
    for board, features in found.items():
        same_dataset = [
            each for other, each in found.items() if other != board and boards[other][1] == boards[board][1]
        ]
        others = [each for other, each in found.items() if boards[other][1] != boards[board][1]]
        for name, rivals in (
            *(
                (name, same_dataset)
                for name in ("metric cell", "metric near", "metric explains", "task mentions", "task abstract")
            ),
            *((name, others) for name in ("dataset cell", "dataset near", "dataset wide", "all near")),
        ):
            features[f"{name}, lead"] = features[name] - max((rival[name] for rival in rivals), default=-1)


def _of_kind(entity: Entity, features: Described) -> Described:
    return {f"{entity.kind} {name}": value for name, value in features.items()}


def _mask(entity: int, *sightings: Sighting) -> int:
    mask = 0
    for sighting in sightings:
        mask |= sighting.named.get(entity, 0)
    return mask


def _used(label: Sighting, *entities: int) -> int:
    mask = 0
    for entity in entities:
        mask |= label.used.get(entity, 0)
    return mask


def _explained(label: Sighting, *entities: int) -> float:
    """Return the share of a label's tokens that point to any of the entities."""
    return (_used(label, *entities) & label.telling).bit_count() / label.telling.bit_count() if label.telling else -1
