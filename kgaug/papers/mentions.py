"""The phrases that point to each task, dataset and metric, and finding them in a text."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from kgaug.papers import words

KINDS = ("task", "dataset", "metric")
_PHRASE_TOKENS = 5
_NAME_TOKENS = 24
_STEM = 6
_BRACKETED = re.compile(r"\(([^()]*)\)")
_SHORT_FORM = re.compile(r"\(([A-Za-z][\w-]{1,11})(?:[,;][^()]{0,40})?\)")

Aliases = Mapping[str, Sequence[str]]  # a phrase, and the phrases that the paper says it stands for


class Entity:
    """A task, dataset or metric. A set of its name's tokens is a bit mask."""

    def __init__(self, kind: str, name: str) -> None:
        self.kind, self.name = kind, name
        self.tokens = words.tokens(name)[:_NAME_TOKENS]
        self.weights: list[float] = []  # a token weighs less the more entities share it
        self.boards: list[int] = []
        self.mentions: dict[str, int] = {}  # each phrase that points to it, and the tokens that it covers
        self._shares = {0: 0.0}

    def share(self, mask: int) -> float:
        """Return how much of the name some of its tokens are."""
        if (found := self._shares.get(mask)) is None:
            covered = sum(weight for place, weight in enumerate(self.weights) if mask >> place & 1)
            found = self._shares[mask] = covered / sum(self.weights)
        return found


class Sighting:
    """What one text mentions."""

    def __init__(self) -> None:
        self.phrases: Counter[str] = Counter()  # those that point to an entity
        self.named: dict[int, int] = {}  # for each entity, the tokens of its name that the text has
        self.used: dict[int, int] = {}  # for each entity, the tokens of a short text that point to it
        self.telling = 0  # the tokens of a short text that are not empty words
        self.tokens: list[str] = []  # of a short text
        self._frequencies: dict[Entity, float] = {}

    def counts(self, entity: Entity) -> list[int]:
        """Count each token of an entity's name, under its commonest spelling."""
        counts = [0] * len(entity.tokens)
        for phrase, mask in entity.mentions.items():
            if count := self.phrases.get(phrase):
                counts = [max(old, count) if mask >> place & 1 else old for place, old in enumerate(counts)]
        return counts

    def frequency(self, entity: Entity) -> float:
        """Return the mean logarithm of those counts."""
        if entity not in self._frequencies:
            pairs = zip(self.counts(entity), entity.weights, strict=True)
            total = sum(math.log10(1 + count) * weight for count, weight in pairs)
            self._frequencies[entity] = total and total / sum(entity.weights)
        return self._frequencies[entity]

    def unexplained(self, *entities: int) -> int:
        """Count the tokens of a label that point to none of the entities."""
        left = self.telling
        for entity in entities:
            left &= ~self.used.get(entity, 0)
        return left.bit_count()

    def explained(self, *entities: int) -> float:
        return 1 - self.unexplained(*entities) / self.telling.bit_count() if self.telling else -1

    def abbreviates(self, entity: Entity) -> int:
        """Return the tokens of a name that a label shortens or spells out: `Sp` for `Span`, `cross view` for `CV`."""
        own, theirs = ("".join(token[0] for token in tokens) for tokens in (self.tokens, entity.tokens))
        mask = sum(1 << place for place, token in enumerate(entity.tokens) if len(token) > 1 and token in own)
        for word in filter(str.isalpha, self.tokens):
            if len(word) > 1 and word in theirs:
                mask |= ((1 << len(word)) - 1) << theirs.index(word)
            mask |= sum(
                1 << n for n, token in enumerate(entity.tokens) if token.startswith(word) or word.startswith(token)
            )
        return mask


def covered(entity: int, *sightings: Sighting) -> int:
    """Return the tokens of an entity's name that any of the texts has."""
    mask = 0
    for sighting in sightings:
        mask |= sighting.named.get(entity, 0)
    return mask


class Lexicon:
    def __init__(self, boards: Sequence[tuple[str, str, str]]) -> None:
        numbers: dict[tuple[str, str], int] = {}
        self.boards = [
            [numbers.setdefault(key, len(numbers)) for key in zip(KINDS, names, strict=True)] for names in boards
        ]
        self.entities = [Entity(*key) for key in numbers]
        for board, entities in enumerate(self.boards):
            for number in entities:
                self.entities[number].boards.append(board)
        self.metrics = Counter((task, dataset) for task, dataset, _ in self.boards)
        self.tasks = Counter(dataset for _, dataset in self.metrics)
        sharing = Counter((each.kind, token) for each in self.entities for token in set(each.tokens))
        self.pointers: dict[str, dict[int, int]] = {}  # a phrase, its entities, and the tokens of theirs that it covers
        for number, entity in enumerate(self.entities):
            entity.weights = [_weight(token, sharing[entity.kind, token]) for token in entity.tokens]
            for phrase, mask in _mentions(entity):
                entity.mentions[phrase] = entity.mentions.get(phrase, 0) | mask
                self.pointers.setdefault(phrase, {})[number] = entity.mentions[phrase]

    def scan(self, text: str, aliases: Aliases) -> Sighting:
        """Find the mentions in running text."""
        found = Sighting()
        for phrase, count in _phrase_counts(words.tokens(text)).items():
            for meant in (phrase, *aliases.get(phrase, ())):
                if meant in self.pointers:
                    found.phrases[meant] += count
        for phrase in found.phrases:
            for entity, mask in self.pointers[phrase].items():
                found.named[entity] = found.named.get(entity, 0) | mask
        return found

    def scan_label(self, text: str, aliases: Aliases) -> Sighting:
        """Find the mentions in a table's labels, and which of their tokens each one accounts for."""
        found = Sighting()
        tokens = found.tokens = words.tokens(text)[: 4 * _NAME_TOKENS]
        found.telling = sum(1 << place for place, token in enumerate(tokens) if token not in words.EMPTY)
        for phrase, used in (*_spans(tokens), *_stems(tokens)):
            for meant in filter(self.pointers.__contains__, (phrase, *aliases.get(phrase, ()))):
                found.phrases[meant] += 1
                for entity, mask in self.pointers[meant].items():
                    found.named[entity] = found.named.get(entity, 0) | mask
                    found.used[entity] = found.used.get(entity, 0) | used
        return found


def abbreviations(text: str) -> dict[str, list[str]]:
    """Find definitions such as `word error rate (WER)`. Each form stands for the other."""
    found: dict[str, list[str]] = {}
    for match in _SHORT_FORM.finditer(text):
        short, before = words.joined(match[1]), text[max(match.start() - 120, 0) : match.start()]
        if not match[1].islower() and (long := _long_form(short, words.tokens(before))) and short not in found:
            found[short] = [phrase for phrase, _ in _spans(long)]
            found.setdefault("".join(long), []).append(short)
    return found


def _long_form(short: str, before: list[str]) -> list[str]:
    """Return the fewest last words that start with a short form's first letter and hold the others in order."""
    for count in range(1, min(len(before), len(short) + 2) + 1):
        letters = iter(long := "".join(before[-count:]))
        if long[0] == short[0] and len(long) > len(short) + 2 and all(letter in letters for letter in short):
            return before[-count:]
    return []


def _weight(token: str, sharing: int) -> float:
    return (0.1 if token in words.EMPTY else 1.0) / math.sqrt(math.log2(1 + sharing))


def _mentions(entity: Entity) -> Iterator[tuple[str, int]]:
    """Yield each phrase that points to an entity, with the tokens of the name that it covers."""
    tokens, whole = entity.tokens, (1 << len(entity.tokens)) - 1
    for phrase, mask in _spans(tokens):
        yield phrase, mask
        yield from ((other, mask) for other in sorted(words.synonyms(entity.kind).get(phrase, ())))
        yield words.short_year(phrase), mask
    if entity.kind != "dataset":
        yield from _stems(tokens)
    plain = words.tokens(_BRACKETED.sub(" ", entity.name))
    if len(initials := "".join(token[0] for token in plain if token.isalpha())) >= 3 and initials not in words.EMPTY:
        yield initials, (1 << min(len(plain), len(tokens))) - 1
    for inside in map(words.joined, _BRACKETED.findall(entity.name)):
        if len(inside) > 1 and _long_form(inside, plain):
            yield from ((inside, whole), ("".join(plain), whole))


def _spans(tokens: Sequence[str]) -> Iterator[tuple[str, int]]:
    for start in range(len(tokens)):
        for length in range(1, min(_PHRASE_TOKENS, len(tokens) - start) + 1):
            yield "".join(tokens[start : start + length]), ((1 << length) - 1) << start


def _stems(tokens: Sequence[str]) -> Iterator[tuple[str, int]]:
    return ((token[:_STEM] + "~", 1 << place) for place, token in enumerate(tokens) if len(token) >= _STEM)


def _phrase_counts(tokens: list[str]) -> Counter[str]:
    """Count what `_spans` and `_stems` would yield, fast enough for a whole paper."""
    counts = Counter(token[:_STEM] + "~" for token in tokens if len(token) >= _STEM)
    for length in range(1, _PHRASE_TOKENS + 1):
        counts.update(map("".join, zip(*(tokens[start:] for start in range(length)), strict=False)))
    return counts
