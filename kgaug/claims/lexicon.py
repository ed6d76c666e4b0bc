"""The words that statements are read with, merged from the TOML file of each language beside this one."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def _languages() -> list[dict[str, Any]]:
    found = sorted((file for file in files(__package__).iterdir() if file.name.endswith(".toml")), key=str)
    return [tomllib.loads(file.read_text("utf-8")) for file in found]


def _split(spellings: str) -> list[str]:
    return [spelling for spelling in re.split(r"[|\n]", spellings) if spelling]


@cache
def listed(name: str) -> frozenset[str]:
    return frozenset(word for language in _languages() for word in _split(language.get(name, "")))


def patterns(name: str) -> list[str]:
    return [pattern for language in _languages() for pattern in language.get(name, ())]


@cache
def entries(name: str) -> list[tuple[str, str]]:
    """Return the keys and values of a table, as they are written."""
    return [entry for language in _languages() for entry in language.get(name, {}).items()]


def spellings(name: str) -> list[tuple[str, str]]:
    """Return each spelling of a table with its meaning. A spelling may have several."""
    return [(spelling, meaning) for meaning, written in entries(name) for spelling in _split(written)]


@cache
def meanings(name: str) -> dict[str, str]:
    return dict(spellings(name))
