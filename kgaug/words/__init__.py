"""The words that kgaug knows: a folder for each language, whose TOML files are merged.

`[patterns]` hold regular expressions, matched without regard to case. `[tables]` map a spelling to its meaning.
`synonyms` are groups of names for one property. `properties` are common names that need no KB to be known.
"""

import re
import tomllib
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any


@cache
def _languages() -> list[dict[str, Any]]:
    folders = (each for each in files(__name__).iterdir() if each.is_dir() and not each.name.startswith("_"))
    return [_merged(folder) for folder in sorted(folders, key=str)]


def _merged(folder: Traversable) -> dict[str, Any]:
    language: dict[str, Any] = {"code": folder.name}
    for file in sorted(folder.iterdir(), key=str):
        for key, value in tomllib.loads(file.read_text("utf-8")).items():
            language[key] = language.get(key, {}) | value if isinstance(value, dict) else value
    return language


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Return the named pattern of all languages as one."""
    choices = [choice for language in _languages() for choice in language["patterns"].get(name, ())]
    if not choices:
        raise KeyError(name)
    return re.compile("|".join(f"(?:{choice})" for choice in choices), re.IGNORECASE)


def has(name: str, text: str) -> bool:
    """Tell whether the named pattern occurs in the text."""
    return pattern(name).search(text) is not None


@cache
def table(name: str) -> dict[str, Any]:
    """Return the named table of all languages as one, with an entry for each spelling."""
    rows = [row for language in _languages() for row in language["tables"].get(name, {}).items()]
    return {spelling: meaning for spellings, meaning in rows for spelling in spellings.split("|")}


def term(name: str, like: str) -> str:
    """Return kgaug's own word for something, in the language of the text `like`."""
    language = next(language for language in reversed(_languages()) if re.search(language["script"], like))
    return str(language["terms"][name])


def synonym_groups() -> list[list[str]]:
    return [group.split("|") for language in _languages() for group in language["synonyms"]]


def property_names() -> list[str]:
    listed = [name for language in _languages() for name in re.split(r"\s*[|\n]\s*", language["properties"].strip())]
    return listed + [name for group in synonym_groups() for name in group]
