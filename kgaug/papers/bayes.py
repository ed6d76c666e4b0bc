"""The published linker: naive Bayes over the mentions in five contexts, each of which may be noise."""

import math
from collections.abc import Iterator
from functools import cache

from kgaug.models.trained import Trained, require_features
from kgaug.papers.contexts import Contexts, Scanner, ScoreLink
from kgaug.papers.names import KINDS, Name, SearchedText
from kgaug.papers.scores import Score
from kgaug.papers.taxonomy import Taxonomy

CONTEXTS = ("table", "caption", "passages", "abstract", "paper")


class Noise(Trained, frozen=True):
    rates: dict[str, float]  # P(noise | context)
    kinds: dict[str, float]  # P(task, dataset or metric | noise)


def five_contexts(contexts: Contexts) -> Iterator[tuple[str, SearchedText]]:
    around = contexts.around
    yield "table", contexts.dataset
    yield "table", contexts.metric
    yield from zip(CONTEXTS[1:], (around.caption, around.passages, around.abstract, around.paper), strict=True)


def likelihoods(name: Name, text: SearchedText, taxonomy: Taxonomy) -> Iterator[float]:
    """Yield P(mention | name) for each mention: the part of the name that it covers, shared among all that have it."""
    for phrase in sorted(name.phrases.keys() & text.phrases.keys()):
        yield name.share(name.phrases[phrase]) / (taxonomy.sharing[phrase] * max(len(name.pieces), 1))


class Bayes:
    """Links the scores of one paper. The prior is uniform."""

    def __init__(self, scanner: Scanner, noise: Noise) -> None:
        require_features("noise", [*noise.rates, *noise.kinds], [*CONTEXTS, *KINDS])
        self._scanner, self._noise = scanner, noise
        self._gain = cache(self._gain_from)

    def posterior(self, score: Score) -> dict[ScoreLink, float]:
        """Return the probability of each shortlisted leaderboard. The rest count as if nothing pointed to them."""
        gains = {}
        for link in self._scanner.links(score):
            contexts = five_contexts(link.contexts)
            gains[link] = sum(self._gain(name, *context) for context in contexts for name in link.board.names)
        top = max(gains.values(), default=0.0)
        odds = {link: math.exp(gain - top) for link, gain in gains.items()}
        total = sum(odds.values()) + (len(self._scanner.taxonomy.boards) - len(odds)) * math.exp(-top)
        return {link: odds[link] / total for link in odds}

    def _gain_from(self, name: Name, context: str, text: SearchedText) -> float:
        """Return the log odds that a text gives a name, against one that it does not mention."""
        rate = self._noise.rates[context]
        as_noise = rate * self._noise.kinds[name.kind]
        mentions = likelihoods(name, text, self._scanner.taxonomy)
        return sum(math.log1p((1 - rate) * likelihood / as_noise) for likelihood in mentions)
