"""Patterns: the few dozen relations that most tables state, kept as data."""

import re
import tomllib
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Literal

import msgspec

from kgaug.errors import InputError, one_line
from kgaug.interpret.model import EntityClass, Holds
from kgaug.words import any_of

REVERSED = "^"  # before a property's name: it runs from the row to the subject

RowIdentity = Literal["", "part", "local", "name", "honour"]


class Pattern(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """`patterns.toml` explains each field."""

    row: tuple[EntityClass, ...]
    properties: tuple[str, ...]
    subject: tuple[EntityClass, ...] = ()
    titles: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    holds: Holds = "always"
    begins: bool = False
    named_by_page: bool = False
    date: tuple[str, ...] = ()
    concepts: tuple[str, ...] = ()
    succeeds: bool = False
    identity: RowIdentity = ""

    def __post_init__(self) -> None:
        if not self.properties:
            raise ValueError("a pattern needs at least one name under properties")
        try:
            _ = self.title_words, self.key_words, self.header_words
        except re.error as error:
            raise ValueError(f"{error.pattern!r} is no regular expression: {error}") from None

    @cached_property
    def title_words(self) -> re.Pattern[str]:
        return any_of(self.titles)

    @cached_property
    def key_words(self) -> re.Pattern[str]:
        return any_of(self.keys)

    @cached_property
    def header_words(self) -> re.Pattern[str]:
        return any_of(self.headers)


Patterns = dict[str, Pattern]


@cache
def built_in_patterns() -> Patterns:
    return parse_patterns(files(__package__).joinpath("patterns.toml").read_text("utf-8"))


def parse_patterns(text: str) -> Patterns:
    return msgspec.convert(tomllib.loads(text), Patterns)


def read_patterns(path: Path) -> Patterns:
    """Read a user's patterns. One with the name of a built-in pattern takes its place."""
    try:
        return parse_patterns(path.read_text("utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {one_line(error)}") from None
