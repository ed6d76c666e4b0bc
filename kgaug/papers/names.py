"""The name of a task, dataset or metric, and how much of it a text has."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence, Set
from functools import cached_property

from kgaug.papers.wording import other_spellings, pieces, telling

KINDS = ("task", "dataset", "metric")
_PHRASE_PIECES = 5  # a longer name is found by its parts
_NAME_PIECES = 24  # the rest of a longer name is passed over
_STEM = 6  # letters, so that `segmenting` points to `segmentation`
_YEAR = re.compile(r"(?:19|20)(\d\d)")
_BRACKETED = re.compile(r"\(([^()]*)\)")
_SHORT_FORM = re.compile(r"\(([A-Za-z][\w-]{1,11})(?:[,;][^()]{0,40})?\)")
_LONG_FORM = 120  # characters

Places = int  # some of the pieces of a name or a text, with a bit for each
Aliases = Mapping[str, Sequence[str]]  # a phrase, and the phrases that the paper says it stands for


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
        for inside in _BRACKETED.findall(self.text):  # as in `Word Error Rate (WER)`
            short = "".join(pieces(inside))
            if len(short) > 1 and _long_form(short, pieces(plain)):
                yield short, whole
                yield "".join(telling(plain)), whole


class SearchedText:
    """A text in which names are looked for. Of its phrases it keeps those that are `wanted`."""

    def __init__(self, text: str, aliases: Aliases, wanted: Container[str]) -> None:
        self.text, self.pieces, self._aliases = text, telling(text), aliases
        counts = Counter(piece[:_STEM] + "~" for piece in self.pieces if len(piece) >= _STEM)
        for length in range(1, _PHRASE_PIECES + 1):  # as `_spans` does, but fast enough for a whole paper
            runs = zip(*(self.pieces[start:] for start in range(length)), strict=False)
            counts.update(map("".join, runs))
        for phrase, count in [(phrase, counts[phrase]) for phrase in aliases.keys() & counts.keys()]:
            counts.update(dict.fromkeys(aliases[phrase], count))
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

    def counts(self, name: Name) -> list[int]:
        """Count each piece of a name, under its commonest spelling."""
        counts = [0] * len(name.pieces)
        for phrase in name.phrases.keys() & self.phrases.keys():
            for place, count in enumerate(counts):
                if name.phrases[phrase] >> place & 1:
                    counts[place] = max(count, self.phrases[phrase])
        return counts or [0]

    def strays(self, *names: Name) -> list[str]:
        """Return the pieces of a short text that point to none of the names."""
        explained = 0
        for name in names:
            for phrase in name.phrases.keys() & self._places.keys():
                explained |= self._places[phrase]
        return without(explained, self.pieces)

    @cached_property
    def _places(self) -> dict[str, Places]:
        covered: dict[str, Places] = {}
        for phrase, places in _spans(self.pieces):
            for meant in (phrase, *self._aliases.get(phrase, ())):
                covered[meant] = covered.get(meant, 0) | places
        return covered


def abbreviations(text: str) -> Aliases:
    """Find definitions such as `word error rate (WER)`. Each form stands for the other."""
    aliases: dict[str, list[str]] = {}
    for match in _SHORT_FORM.finditer(text):
        short = "".join(pieces(match[1]))
        before = pieces(text[max(match.start() - _LONG_FORM, 0) : match.start()])
        long = telling(" ".join(_long_form(short, before)))
        if long and not match[1].islower() and short not in aliases:
            aliases[short] = [phrase for phrase, _ in _spans(long)]
            aliases.setdefault("".join(long), []).append(short)
    return aliases


def _long_form(short: str, before: list[str]) -> list[str]:
    """Return the fewest last words that start with a short form's first letter and hold the others in order."""
    for count in range(1, min(len(before), len(short) + 2) + 1):
        long = "".join(before[-count:])
        letters = iter(long)
        if long[0] == short[0] and len(long) > len(short) + 2 and all(letter in letters for letter in short):
            return before[-count:]
    return []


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
