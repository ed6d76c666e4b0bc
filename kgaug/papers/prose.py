"""A paper's running text, searched by BM25."""

import heapq
import math
import re
from collections import Counter, defaultdict
from functools import cache

from kgaug.papers.model import CITATION, Paper
from kgaug.papers.numerals import Numeral
from kgaug.papers.wording import pattern, pieces, telling

MASK = "▯"
_NUMBER = re.compile(r"(?<!\d)\d{1,9}(?:\.\d{1,9})?")
_FOUND_PASSAGES = 6  # for one label
_QUERY_PIECES = 12  # a longer label is a sentence, and its start is enough
_NEAR = 6  # pieces around a word
_NEAR_CHARACTERS = 60  # enough to hold a name
_NAME_PIECES = 3  # that are taken for the name after a phrase
_SATURATION, _LENGTH_NORM = 1.2, 0.75  # BM25's usual k1 and b


class Prose:
    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.text = "\n".join(passage.text for passage in paper.passages)
        self.captions = "\n".join(table.caption for table in paper.tables)
        self.in_title, self.in_abstract = set(pieces(paper.title)), set(pieces(paper.abstract))
        self.in_captions = set(pieces(self.captions))
        self.introduced = self._counted_after("introducing")  # as by `we propose`
        self.tested_on = self._counted_after("testing")
        self.cited: Counter[str] = Counter()
        for before in self.text.split(CITATION)[:-1]:
            self.cited.update(pieces(before[-_NEAR_CHARACTERS:])[-2:])
        self._pieces = [pieces(passage.text) for passage in paper.passages]
        self._mean_length = sum(map(len, self._pieces)) / max(len(self._pieces), 1)
        self._postings: dict[str, dict[int, int]] = defaultdict(dict)  # a piece, and its count in each passage
        self._numbers = set(map(float, _NUMBER.findall(self.text)))
        self._numbers_in_abstract = set(map(float, _NUMBER.findall(paper.abstract)))
        self._referring: dict[int, list[str]] = defaultdict(list)
        for number, passage in enumerate(paper.passages):
            for piece, count in Counter(self._pieces[number]).items():
                self._postings[piece][number] = count
            for table in passage.tables:
                self._referring[table].append(passage.text)
        self.masked_words = cache(self._masked_words)

    def about(self, table: int) -> str:
        """Return the passages that refer to a table."""
        return " ".join(self._referring[table])

    def quotes(self, numeral: Numeral) -> bool:
        """Tell whether the text gives a numeral, unless that is so short that it may do so by chance."""
        return numeral.is_telling and float(numeral.number) in self._numbers

    def is_in_abstract(self, numeral: Numeral) -> bool:
        return numeral.is_telling and float(numeral.number) in self._numbers_in_abstract

    def frequency(self, piece: str) -> int:
        return len(self._postings[piece])

    def _masked_words(self, label: str) -> list[str]:
        """Return the words around a label in the passages found for it. Its own are masked, so no name is learned."""
        query = telling(label)[:_QUERY_PIECES]
        words = []
        for number in self._search(query):
            masked = [MASK if piece in query else piece for piece in self._pieces[number]]
            for place, piece in enumerate(masked):
                if piece == MASK:
                    words += masked[max(place - _NEAR, 0) : place + _NEAR + 1]
                    words += (" ".join(masked[start : start + 2]) for start in (max(place - 1, 0), place))
        return words

    def _search(self, query: list[str]) -> list[int]:
        scores: dict[int, float] = defaultdict(float)
        for piece in dict.fromkeys(query):
            postings = self._postings[piece]
            rarity = math.log(1 + (len(self._pieces) - len(postings) + 0.5) / (len(postings) + 0.5))
            for number, count in postings.items():
                norm = 1 - _LENGTH_NORM + _LENGTH_NORM * len(self._pieces[number]) / self._mean_length
                scores[number] += rarity * count * (_SATURATION + 1) / (count + _SATURATION * norm)
        return heapq.nlargest(_FOUND_PASSAGES, scores, key=scores.__getitem__)

    def _counted_after(self, cue: str) -> Counter[str]:
        counts: Counter[str] = Counter()
        for match in pattern(cue).finditer(self.text):
            counts.update(pieces(self.text[match.end() : match.end() + _NEAR_CHARACTERS])[:_NAME_PIECES])
        return counts
