"""The words of papers, which are in `words/en/papers.toml`, and the pieces by which names are compared."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from kgaug import words
from kgaug.values import fold, tokens

ENGLISH = words.language_named("en")
_RUN = re.compile(r"[^\W\d_]+|\d+")


def pattern(cue: str) -> re.Pattern[str]:
    return ENGLISH.pattern(f"paper_{cue}")


def says(cue: str, text: str) -> bool:
    return ENGLISH.has(f"paper_{cue}", text)


def cues_in(text: str, cues: Iterable[str]) -> list[bool]:
    return [says(cue, text) for cue in cues]


def pieces(text: str) -> list[str]:
    """Cut a text into runs of letters and runs of digits, so that `CIFAR10` and `Cifar-10` are alike."""
    return [piece for word in text.split() for piece in _pieces_of_word(word)]


@lru_cache(maxsize=2**16)
def _pieces_of_word(word: str) -> list[str]:
    joined = pattern("joint").sub("", word.replace("×", "x"))
    return [run for token in tokens(joined) for run in _RUN.findall(fold(token))]


def telling(text: str) -> list[str]:
    """Return the pieces of a text that may be part of a name."""
    return [piece for piece in pieces(text) if not ENGLISH.has("paper_empty", piece)]


@cache
def other_spellings(kind: str) -> dict[str, set[str]]:
    """Return the other spellings of the names of tasks, datasets or metrics, each with its pieces joined."""
    others_of: dict[str, set[str]] = {}
    for first, others in words.table(f"paper_{kind}_spellings").items():
        spellings = {"".join(telling(spelling)) for spelling in (first, *others.split("|"))}
        for spelling in spellings:
            others_of.setdefault(spelling, set()).update(spellings - {spelling})
    return others_of
