"""The schema library: names that are known to be properties. It grows on the tables that it recognises."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from msgspec import Struct

from kgaug import models, words
from kgaug.values import HAN, fold, is_property_name, read_header

_HEADER_PATTERNS = ("name_header", "generic_header", "ordinal_header", "idle_header", "remark_header", "time_header")
_ROUNDS = 10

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
        return bool(names) and (count / len(names) if self.on_share else count) > self.threshold


class Stumps(Struct, frozen=True):
    relational: Stump
    key_value: Stump

    def recognise(self, schema: Schema, known: set[str]) -> tuple[str, Names]:
        """Return a table's kind and its property names, or nothing."""
        tests = (("relational", self.relational, schema.row), ("key-value", self.key_value, schema.keys))
        fired = [(kind, names) for kind, stump, names in tests if stump.fires(names, known)]
        return max(fired, key=lambda pair: sum(name in known for name in pair[1]), default=("", ()))


class Library:
    """Built-in property names, and any others that are given, as match keys."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self.keys = {*_built_in(), *keys}
        self.familiarity = lru_cache(maxsize=2**16)(self._familiarity)

    def is_built_in(self, text: str) -> bool:
        """Tell whether a text is one of the commonest headers, which are seldom anything's name."""
        return fold(text) in _built_in()

    def _familiarity(self, text: str) -> float:
        """Return 1 for a known name, less for one with a known head word such as 主要河流, and else 0."""
        header = read_header(text) if len(text) < 80 else None
        if not header or not header.name:
            return 0.0
        if fold(header.name) in self.keys or header.says("ordinal_header") or header.says("generic_header"):
            return 1.0
        if not is_property_name(header.name):
            return 0.0
        if header.unit or any(map(header.says, _HEADER_PATTERNS)):
            return 0.8
        name = header.name
        heads = (name[-2:], name[-3:], name[-4:]) if HAN.search(name) else name.replace("_", " ").split()[-1:]
        return 0.5 if any(fold(head) in self.keys for head in heads) else 0.0


def names_of(texts: Iterable[str]) -> Names:
    """Return the match keys of headers. A text that cannot name a property gives an empty key."""
    names = (read_header(text).name if len(text) < 80 else "" for text in texts)
    return tuple(fold(name) if is_property_name(name) else "" for name in names)


def grow(library: Library, schemas: Sequence[Schema], stumps: Stumps | None = None) -> set[str]:
    """Return the names that join the library, round by round, from the tables that it recognises."""
    stumps = stumps or models.load("stumps", Stumps)
    known = set(library.keys)
    for _ in range(_ROUNDS):
        found = {name for schema in schemas for name in stumps.recognise(schema, known)[1] if name} - known
        if not found:
            break
        known |= found
    return known - library.keys


@cache
def _built_in() -> frozenset[str]:
    return frozenset(map(fold, words.property_names()))
