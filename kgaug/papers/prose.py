"""A paper's running text, searched by BM25."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from kgaug.papers import words
from kgaug.papers.model import CITATION, Paper

MASK = "▯"
_PASSAGES = 6
_WINDOW = 6
_NEIGHBOURS = 6
_SATURATION, _LENGTH_NORM = 1.2, 0.75  # the usual k1 and b


class Prose:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.text = "\n".join(passage.text for passage in paper.passages)
        self._tokens = [words.tokens(passage.text) for passage in paper.passages]
        self._mean_length = sum(map(len, self._tokens)) / max(len(self._tokens), 1)
        self._postings: dict[str, dict[int, int]] = {}
        for number, tokens in enumerate(self._tokens):
            for token, count in Counter(tokens).items():
                self._postings.setdefault(token, {})[number] = count
        self._referring: dict[int, list[int]] = {}
        self.numbers: dict[float, list[int]] = {}  # the passages that have each number
        for number, passage in enumerate(paper.passages):
            for table in passage.tables:
                self._referring.setdefault(table, []).append(number)
            for value in numbers_in(passage.text):
                self.numbers.setdefault(value, []).append(number)
        self.title, self.abstract = set(words.tokens(paper.title)), set(words.tokens(paper.abstract))
        self.captions = {token for table in paper.tables for token in words.tokens(table.caption)}

    def about(self, table: int) -> str:
        """Return the passages that refer to a table."""
        return self._joined(self._referring.get(table, ()))

    def around(self, table: int) -> str:
        """Return those passages with their neighbours."""
        near = {n for each in self._referring.get(table, ()) for n in range(each - _NEIGHBOURS, each + _NEIGHBOURS)}
        return self._joined(sorted(n for n in near if 0 <= n < len(self._tokens)))

    def quoting(self, value: float) -> str:
        """Return the first passages that give a value."""
        return self._joined(self.numbers.get(value, [])[:_PASSAGES])

    def _joined(self, passages: Iterable[int]) -> str:
        return " ".join(self.paper.passages[number].text for number in passages)

    def frequency(self, token: str) -> int:
        return len(self._postings.get(token, ()))

    def search(self, query: list[str]) -> list[int]:
        """Return the passages that fit a query best."""
        scores: dict[int, float] = {}
        for token in dict.fromkeys(query):
            postings = self._postings.get(token, {})
            rarity = math.log(1 + (len(self._tokens) - len(postings) + 0.5) / (len(postings) + 0.5))
            for number, count in postings.items():
                norm = 1 - _LENGTH_NORM + _LENGTH_NORM * len(self._tokens[number]) / self._mean_length
                scores[number] = scores.get(number, 0) + rarity * count * (_SATURATION + 1) / (
                    count + _SATURATION * norm
                )
        return heapq.nlargest(_PASSAGES, scores, key=scores.__getitem__)

    def masked_words(self, label: str) -> set[str]:
        """Return the words around a label in the passages found for it. Its own are masked, so no name is learned."""
        query, found = query_of(label), set[str]()
        for number in self.search(query):
            masked = [MASK if token in query else token for token in self._tokens[number]]
            for place in (place for place, token in enumerate(masked) if token == MASK):
                found.update(masked[max(place - _WINDOW, 0) : place + _WINDOW + 1])
                found.update(" ".join(masked[start : start + 2]) for start in (max(place - 1, 0), place))
        return found

    @cached_property
    def introduced(self) -> Counter[str]:
        """Count the tokens that closely follow a phrase such as `we propose`."""
        return self._following("introducing")

    @cached_property
    def tested_on(self) -> Counter[str]:
        return self._following("testing")

    def _following(self, pattern: str) -> Counter[str]:
        ends = (found.end() for found in words.pattern(pattern).finditer(self.text))
        return Counter(token for end in ends for token in words.tokens(self.text[end : end + 60])[:3])

    @cached_property
    def cited(self) -> Counter[str]:
        """Count the tokens that stand just before a citation."""
        starts = (found.start() for found in re.finditer(re.escape(CITATION), self.text))
        return Counter(token for start in starts for token in words.tokens(self.text[max(start - 40, 0) : start])[-2:])


def query_of(label: str) -> list[str]:
    return [token for token in words.tokens(label) if token not in words.EMPTY][:12]


def numbers_in(text: str) -> set[float]:
    return set(map(float, re.findall(r"(?<!\d)\d{1,9}(?:\.\d{1,9})?", text)))
