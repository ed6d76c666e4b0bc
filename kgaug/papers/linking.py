"""Step 4 by default: what the ranker sees of a score and each leaderboard on its shortlist."""

from collections.abc import Iterator, Sequence
from functools import cache

from kgaug.papers import words
from kgaug.papers.bayes import Bayes, Noise
from kgaug.papers.contexts import Contexts, Scanner, Surroundings
from kgaug.papers.headline import Scored
from kgaug.papers.mentions import KINDS, Entity, covered
from kgaug.papers.prose import Prose
from kgaug.papers.scores import higher_is_better
from kgaug.papers.shortlist import Shortlist
from kgaug.papers.taxonomy import Taxonomy
from kgaug.papers.vetoes import contradicted

_CUES = ("average", "test", "validation", "cost", "rate", "metric")
_OF_SCORE = ("magnitude", "decimals", "rising", "model: scores", "test: dataset", "test: metric", "multiple")
_AGAINST_ALL = (
    *("bayes", "all near", "test explained", "model explained", "pair mentions", "metric loosely", "dataset loosely"),
    *(f"{kind} {where}" for kind in KINDS for where in ("cell", "near", "wide", "mentions")),
)
_AGAINST_SAME_DATASET = (
    *("metric cell", "metric near", "metric explains", "metric loosely"),
    *("task mentions", "task abstract", "task fewest mentions", "task whole mentions"),
)
_AGAINST_OTHER_DATASETS = ("dataset cell", "dataset near", "dataset wide", "dataset loosely", "all near")

Described = dict[str, float]


class Linker:
    """Links the scores of one paper."""

    def __init__(self, prose: Prose, taxonomy: Taxonomy, noise: Noise) -> None:
        self.taxonomy, self.lexicon = taxonomy, (lexicon := taxonomy.lexicon)
        self._contexts = Scanner(prose, lexicon).contexts
        self._shortlist = Shortlist(lexicon)
        self._bayes = Bayes(lexicon, noise)
        self._in_table = cache(self._features_in_table)

    def posterior(self, score: Scored) -> dict[int, float]:
        """Return the probabilities of naive Bayes alone, over the leaderboards that the table may speak of."""
        contexts = self._contexts(score)
        boards = self._shortlist.for_table(contexts.around)
        return dict(zip(boards, self._bayes.posterior(contexts, boards), strict=True))

    def reasons(self, score: Scored, board: int) -> Iterator[str]:
        """Name the nearest context that has most of each of a leaderboard's names."""
        contexts = self._contexts(score)
        places = {
            "table's labels": (contexts.test, contexts.model),
            "caption": (contexts.around.caption,),
            "text about the table": (contexts.around.passages, contexts.around.headings),
            "title or abstract": (contexts.around.abstract,),
            "paper": (contexts.around.paper,),
        }
        for number in self.lexicon.boards[board]:
            entity = self.lexicon.entities[number]
            if near := [name for name, each in places.items() if entity.share(covered(number, *each)) >= 0.5]:
                yield f"the {entity.kind} is named in the {near[0]}"

    def describe(self, score: Scored) -> dict[int, Described]:
        """Describe each shortlisted leaderboard for a score, alone and against the others."""
        contexts, lexicon = self._contexts(score), self.lexicon
        boards = [board for board in self._shortlist.for_score(contexts) if not contradicted(contexts, lexicon, board)]
        named = {number for board in boards for number in lexicon.boards[board]}
        entities = {number: self._entity_features(contexts, number) for number in named}
        shared = {name: score.features[name] for name in _OF_SCORE}
        shared |= {f"label: {cue}": words.has(cue, score.entry.labels) for cue in _CUES}
        shared["label tokens"] = contexts.test.telling.bit_count()
        found: dict[int, Described] = {}
        for rank, (board, odds) in enumerate(zip(boards, self._bayes.scores(contexts, boards), strict=True)):
            task, dataset, metric = numbers = lexicon.boards[board]
            features = shared | entities[task] | entities[dataset] | entities[metric]
            found[board] = features | {
                "rank": rank,
                "bayes": odds,
                "test explained": contexts.test.explained(*numbers),
                "model explained": contexts.model.explained(*numbers),
                "roles explained": contexts.roles.explained(*numbers),
                "test unexplained": contexts.test.unexplained(*numbers),
                "all near": features["task wide"] + features["dataset near"] + features["metric near"],
                "pair mentions": min(features["task mentions"], features["dataset mentions"]),
                "metrics of pair": lexicon.metrics[task, dataset],
                "tasks of dataset": lexicon.tasks[dataset],
                "direction agrees": higher_is_better(lexicon.entities[metric].name) == (score.features["rising"] > 0),
            }
        _contest(list(found.values()), [lexicon.boards[board][1] for board in found])
        return found

    def _entity_features(self, contexts: Contexts, number: int) -> Described:
        entity, around = self.lexicon.entities[number], contexts.around
        test = covered(number, contexts.test)
        cell = test | covered(number, contexts.model)
        near = cell | covered(number, around.caption)
        wide = near | covered(number, around.passages, around.headings)
        masks = {
            "test": test,
            "cell": cell,
            "near": near,
            "wide": wide,
            "loosely": near | contexts.test.abbreviates(entity),
            "quotes": covered(number, contexts.quotes),
            "in other labels": covered(number, around.labels) & ~near,
        }
        features = {name: entity.share(mask) for name, mask in masks.items()} | {
            "explains": contexts.test.explained(number),
            "missing": len(entity.tokens) - wide.bit_count(),
            "missing numbers": sum(token.isdigit() and not near >> n & 1 for n, token in enumerate(entity.tokens)),
        }
        return self._in_table(around, number) | _of_kind(entity, features)

    def _features_in_table(self, around: Surroundings, number: int) -> Described:
        entity = self.lexicon.entities[number]
        whole, counts = "".join(entity.tokens), around.paper.counts(entity) or [0]
        features = {name: entity.share(covered(number, getattr(around, name))) for name in around.__struct_fields__}
        features |= {
            "tokens": len(entity.tokens),
            "letters": len(entity.name),
            "boards": len(entity.boards),
            "whole in table": whole in around.caption.phrases or whole in around.labels.phrases,
            "whole in abstract": whole in around.abstract.phrases,
            "whole mentions": around.paper.phrases[whole],
            "first mentions": counts[0],
            "fewest mentions": min(counts),
            "mentions": around.paper.frequency(entity),
            "mentions in vicinity": around.vicinity.frequency(entity),
        }
        if entity.kind != "task":
            features |= {f"cue: {cue}": words.has(cue, entity.name) for cue in _CUES}
        return _of_kind(entity, features)


def _contest(boards: Sequence[Described], datasets: Sequence[int]) -> None:
    """Add how each leaderboard stands against the best: of all, of those on its dataset, and of the rest."""
    for name in _AGAINST_ALL:
        best = max((features[name] for features in boards), default=0)
        for features in boards:
            features[f"{name}, behind"] = best - features[name]
    for features, dataset in zip(boards, datasets, strict=True):
        for names, same in ((_AGAINST_SAME_DATASET, True), (_AGAINST_OTHER_DATASETS, False)):
            pairs = zip(boards, datasets, strict=True)
            rivals = [rival for rival, other in pairs if (other == dataset) == same and rival is not features]
            for name in names:
                features[f"{name}, lead"] = features[name] - max([rival[name] for rival in rivals], default=-1)


def _of_kind(entity: Entity, features: Described) -> Described:
    return {f"{entity.kind} {name}": value for name, value in features.items()}
