"""The schema library: names that are known to be properties. It grows on the tables that it recognises."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from msgspec import Struct

from kgaug import models, words
from kgaug.models.trained import Trained
from kgaug.values import fold, is_property_name, read_header, simplified
from kgaug.words import script_of

_ALWAYS_A_HEADER = "(?i)${ordinal_header}|${generic_header}"
_HEADER_WORDS = "(?i)${name_header}|${idle_header}|${remark_header}|${time_header}"
_ROUNDS = 10  # of growth, at most
_LONGEST_HEADER = 80  # a longer text is prose
_LONGEST_HEAD = 4  # letters of a word in a script without spaces, as in 出生日期
_LIKE_A_HEADER = 0.8  # the familiarity of an unknown name that has a unit, or words such as 名称
_KNOWN_HEAD = 0.5  # that of an unknown name whose last word is known

Names = tuple[str, ...]


class Schema(Struct, frozen=True, order=True):
    """The names that would be a table's properties: its first row if relational, its keys if key-value."""

    row: Names
    keys: Names


class Stump(Struct, frozen=True):
    """One threshold on the share of known names, or on their count."""

    on_share: bool
    threshold: float

    def fires(self, names: Names, known: set[str]) -> bool:
        count = sum(name in known for name in names)
        if not names:
            return False
        measure = count / len(names) if self.on_share else count
        return measure > self.threshold


class Stumps(Trained, frozen=True):
    relational: Stump
    key_value: Stump

    def recognise(self, schema: Schema, known: set[str]) -> tuple[str, Names]:
        """Return a table's kind and its property names, or nothing."""
        tests = (("relational", self.relational, schema.row), ("key-value", self.key_value, schema.keys))
        fired = [(kind, names) for kind, stump, names in tests if stump.fires(names, known)]
        return max(fired, key=lambda pair: sum(name in known for name in pair[1]), default=("", ()))


class _Name(NamedTuple):
    """A text as any library sees it."""

    key: str | None = None  # its match key, unless the library makes no difference to it
    familiarity: float = 0.0  # if the library lacks it
    heads: tuple[str, ...] = ()  # the match keys of its last words, where those could make it familiar


class Library:
    """Built-in property names, and any others that are given, as match keys."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self.keys = {*_built_in(), *keys}

    def is_built_in(self, text: str) -> bool:
        """Tell whether a text is one of the commonest headers, which are seldom anything's name."""
        return fold(text) in _built_in()

    def familiarity(self, text: str) -> float:
        """Return 1 for a known name, less for one with a known head word such as 主要河流, and else 0."""
        name = _name(text)
        if name.key in self.keys:
            return 1.0
        return name.familiarity if self.keys.isdisjoint(name.heads) else _KNOWN_HEAD


class Consultation(Library):
    """A library as one table consults it, with the names of the table's added `language`. It notes what it is asked."""

    def __init__(self, library: Library, language: str = "") -> None:
        self.keys, self._library = library.keys, library
        self._own_keys = _names_in(language) if language else frozenset()
        self._answers: dict[str, float] = {}

    def familiarity(self, text: str) -> float:
        if text not in self._answers:
            is_own = bool(self._own_keys) and _name(text).key in self._own_keys
            self._answers[text] = 1.0 if is_own else self._library.familiarity(text)
        return self._answers[text]

    def lacked(self) -> frozenset[str]:
        """Return the keys that could have changed an answer, had the library had them."""
        names = [_name(text) for text, answer in self._answers.items() if answer < 1]
        keys = [key for name in names if name.key is not None for key in (name.key, *name.heads)]
        return frozenset(keys) - self.keys


@lru_cache(maxsize=2**16)
def _name(text: str) -> _Name:
    header = read_header(text if len(text) < _LONGEST_HEADER else "")
    name = header.name
    if not name:
        return _Name()
    if words.regex(_ALWAYS_A_HEADER).search(simplified(name)):
        return _Name(familiarity=1.0)
    if not is_property_name(name):
        return _Name(fold(name))
    if header.unit or words.regex(_HEADER_WORDS).search(simplified(name)):
        return _Name(fold(name), _LIKE_A_HEADER)
    return _Name(fold(name), heads=tuple(map(fold, _heads(name))))


def _heads(name: str) -> list[str]:
    """Return a name's last word. Without spaces, that may be of any usual length."""
    script = script_of(name)
    if script.spaced:
        return name.replace("_", " ").split()[-1:]
    return [name[-length:] for length in range(script.head_length, _LONGEST_HEAD + 1)]


def names_of(texts: Iterable[str]) -> Names:
    """Return the match keys of headers. A text that cannot name a property gives an empty key."""
    names = (read_header(text).name if len(text) < _LONGEST_HEADER else "" for text in texts)
    return tuple(fold(name) if is_property_name(name) else "" for name in names)


def grow(library: Library, schemas: Sequence[Schema], stumps: Stumps | None = None) -> set[str]:
    """Return the names that join the library, round by round, from the tables that it recognises."""
    stumps = stumps or models.load("stumps", Stumps)
    known = set(library.keys)
    for _ in range(_ROUNDS):
        new = {name for schema in schemas for name in stumps.recognise(schema, known)[1] if name} - known
        if not new:
            break
        known |= new
    return known - library.keys


@cache
def _names_in(language: str) -> frozenset[str]:
    return frozenset(map(fold, words.language_named(language).property_names()))


@cache
def _built_in() -> frozenset[str]:
    return frozenset(map(fold, words.property_names()))
