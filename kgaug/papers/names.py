"""The name of a task, dataset or metric, and how much of it a text has."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence, Set
from functools import cached_property

from kgaug.papers.wording import other_spellings, pieces, telling

KINDS = ("task", "dataset", "metric")
_PHRASE_PIECES = 5  # a longer name is found by its parts
_NAME_PIECES = 24  # the rest of a longer name is passed over
_STEM = 6  # letters, so that `segmenting` points to `segmentation`
_YEAR = re.compile(r"(?:19|20)(\d\d)")
_BRACKETED = re.compile(r"\(([^()]*)\)")

Places = int  # some of the pieces of a name or a text, with a bit for each


class Name:
    def __init__(self, kind: str, text: str) -> None:
        self.kind, self.text = kind, text
        self.pieces = telling(text)[:_NAME_PIECES]
        self.phrases: dict[str, Places] = {}  # each phrase that points to the name, and the pieces that it covers
        for phrase, places in self._phrases():
            self.phrases[phrase] = self.phrases.get(phrase, 0) | places

    def share(self, places: Places) -> float:
        return places.bit_count() / len(self.pieces) if places else 0.0

    def covered_by(self, phrases: Set[str]) -> Places:
        places = 0
        for phrase in self.phrases.keys() & phrases:
            places |= self.phrases[phrase]
        return places

    def _phrases(self) -> Iterator[tuple[str, Places]]:
        for phrase, places in _spans(self.pieces, with_stems=self.kind != "dataset"):
            yield phrase, places
            for other in other_spellings(self.kind).get(phrase, ()):
                yield other, places
            if year := _YEAR.fullmatch(phrase):
                yield year[1], places
        plain, whole = _BRACKETED.sub(" ", self.text), _between(0, len(self.pieces))
        initials = "".join(piece[0] for piece in pieces(plain) if piece.isalpha())
        if len(initials) > 2 and telling(initials):
            yield initials, whole & _between(0, len(telling(plain)))
        if f"({initials})" in self.text.lower():  # as in `Word Error Rate (WER)`, where either form is enough
            yield initials, whole
            yield "".join(telling(plain)), whole


class SearchedText:
    """A text in which names are looked for. Of its phrases it keeps those that are `wanted`."""

    def __init__(self, text: str, wanted: Container[str]) -> None:
        self.text, self.pieces = text, telling(text)
        counts = Counter(piece[:_STEM] + "~" for piece in self.pieces if len(piece) >= _STEM)
        for length in range(1, _PHRASE_PIECES + 1):  # as `_spans` does, but fast enough for a whole paper
            runs = zip(*(self.pieces[start:] for start in range(length)), strict=False)
            counts.update(map("".join, runs))
        self.phrases = {phrase: count for phrase, count in counts.items() if phrase in wanted}
        self._found: dict[Name, Places] = {}

    def find(self, name: Name) -> Places:
        """Return the pieces of a name that the text has."""
        if name not in self._found:
            self._found[name] = name.covered_by(self.phrases.keys())
        return self._found[name]

    def mentions(self, name: Name) -> int:
        return self.phrases.get("".join(name.pieces), 0)

    def longest_run(self, name: Name) -> float:
        """Return the greatest share of a name that one phrase covers."""
        shared = name.phrases.keys() & self.phrases.keys()
        return max((name.share(name.phrases[phrase]) for phrase in shared), default=0)

    def strays(self, *names: Name) -> list[str]:
        """Return the pieces of a short text that point to none of the names."""
        explained = 0
        for phrase, places in self._runs:
            if any(phrase in name.phrases for name in names):
                explained |= places
        return without(explained, self.pieces)

    @cached_property
    def _runs(self) -> list[tuple[str, Places]]:
        return [(phrase, places) for phrase, places in _spans(self.pieces) if phrase in self.phrases]


def _spans(run: Sequence[str], with_stems: bool = True) -> Iterator[tuple[str, Places]]:
    """Yield each short run of pieces, joined, and the stem of each long piece."""
    for start, piece in enumerate(run):
        for end in range(start + 1, min(start + _PHRASE_PIECES, len(run)) + 1):
            yield "".join(run[start:end]), _between(start, end)
        if with_stems and len(piece) >= _STEM:
            yield piece[:_STEM] + "~", _between(start, start + 1)


def _between(start: int, end: int) -> Places:
    return (1 << end) - (1 << start)


def without(places: Places, run: Sequence[str]) -> list[str]:
    return [piece for place, piece in enumerate(run) if not places >> place & 1]
