"""Step 4 as published: naive Bayes over the mentions in five contexts, each of which may be noise."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct

from kgaug.papers import words
from kgaug.papers.contexts import Contexts
from kgaug.papers.mentions import Lexicon, Sighting

CONTEXTS = ("table", "caption", "passages", "abstract", "paper")


class Noise(Struct, frozen=True):
    rates: dict[str, float]  # P(noise | context)
    kinds: dict[str, float]  # P(task, dataset or metric | noise)


def five_contexts(contexts: Contexts) -> dict[str, Sighting]:
    around = contexts.around
    sightings = (contexts.roles, around.caption, around.passages, around.abstract, around.paper)
    return dict(zip(CONTEXTS, sightings, strict=True))


def pieces(sighting: Sighting, lexicon: Lexicon) -> Iterator[tuple[int, float]]:
    """Yield each entity that a mention points to, with P(mention | entity).

    That is the part of the name that the mention covers, shared among all entities with the same mention.
    """
    for phrase in sighting.phrases:
        if phrase not in words.EMPTY:
            pointed = lexicon.pointers[phrase]
            for number, mask in pointed.items():
                entity = lexicon.entities[number]
                yield number, entity.share(mask) / (len(pointed) * len(entity.tokens))


class Bayes:
    """Scores the leaderboards for the cells of one paper. The prior is uniform."""

    def __init__(self, lexicon: Lexicon, noise: Noise) -> None:
        self._lexicon, self._noise = lexicon, noise
        self._gains: dict[tuple[str, Sighting], dict[int, float]] = {}

    def scores(self, contexts: Contexts, boards: Sequence[int]) -> list[float]:
        """Return the log odds of each leaderboard against one that nothing points to."""
        gains = [self._gain(name, sighting) for name, sighting in five_contexts(contexts).items()]
        return [sum(gain.get(entity, 0.0) for gain in gains for entity in self._lexicon.boards[n]) for n in boards]

    def posterior(self, contexts: Contexts, boards: Sequence[int]) -> list[float]:
        """Return each leaderboard's probability. The rest of the taxonomy counts as if nothing pointed to it."""
        scores = self.scores(contexts, boards)
        top = max(scores, default=0.0)
        odds = [math.exp(score - top) for score in scores]
        total = sum(odds) + (len(self._lexicon.boards) - len(boards)) * math.exp(-top)
        return [each / total for each in odds]

    def _gain(self, context: str, sighting: Sighting) -> dict[int, float]:
        """Sum, for each entity, the log of each piece's factor over what that factor is for other entities."""
        if (gains := self._gains.get((context, sighting))) is None:
            gains = self._gains[context, sighting] = {}
            rate = self._noise.rates[context]
            for entity, likelihood in pieces(sighting, self._lexicon):
                as_noise = rate * self._noise.kinds[self._lexicon.entities[entity].kind]
                gains[entity] = gains.get(entity, 0.0) + math.log1p((1 - rate) * likelihood / as_noise)
        return gains
