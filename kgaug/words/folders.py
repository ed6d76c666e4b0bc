"""A language's folder of TOML files, read as one. `docs/extending.md` explains the keys."""

import os
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from kgaug.errors import InputError, one_line

PACKAGED = Path(__file__).parent
# The words that hold on every page, and in text that has no page, such as a KB's literals. Their scripts tell them
# apart, so they cannot collide. Any other language's words hold only on its own pages.
COMMON = ("en", "zh")
VARIABLE = "KGAUG_LANGUAGES"


class Notation(Struct, frozen=True, forbid_unknown_fields=True):
    """How an added language writes figures and dates."""

    decimal_mark: str = "."
    group_marks: str = ","  # each may stand between groups of three digits
    dates: tuple[str, ...] = ()  # regular expressions with the groups year, month and perhaps day


class WordLists(Struct, frozen=True, forbid_unknown_fields=True):
    """All that one folder holds."""

    script: dict[str, Any] = {}
    notation: Notation = Notation()
    terms: dict[str, str] = {}  # what kgaug calls a qualifier or a class that the page gives no word for
    patterns: dict[str, list[str]] = {}  # regular expressions, matched without regard to case
    forms: dict[str, str] = {}  # how something is written, with {places} for its parts
    tables: dict[str, dict[str, Any]] = {}  # spellings, divided by |, and their meaning
    groups: dict[str, dict[str, str]] = {}  # a meaning and its spellings, where one spelling may have several meanings
    synonyms: list[str] = []  # groups of names for one property
    properties: str = ""  # common names of properties, which need no KB to be known


@cache
def read_folder(folder: Path) -> WordLists:
    merged: dict[str, Any] = {}
    for file in files_in(folder):
        for key, value in read_file(file).items():
            merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
    try:
        return msgspec.convert(merged, WordLists)
    except msgspec.ValidationError as error:
        raise InputError(f"{folder} is not a language's folder: {one_line(error)}") from None


def read_file(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{file}: {one_line(error)}") from None


def files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.glob("*.toml") if not file.name.startswith("."))


def added_folders() -> dict[str, Path]:
    """Return the folder of each added language by its code. A user's takes the place of one in the package."""
    return _packaged_folders() | user_folders()


def user_folders() -> dict[str, Path]:
    """Return the languages in the folder that the environment names."""
    given = os.environ.get(VARIABLE)
    return _folders_in(given) if given else {}


@cache
def _packaged_folders() -> dict[str, Path]:
    return {code: folder for code, folder in _by_code(PACKAGED.iterdir()).items() if code not in COMMON}


@cache
def _folders_in(given: str) -> dict[str, Path]:
    parent = Path(given).expanduser().absolute()
    folders = _by_code(parent.iterdir()) if parent.is_dir() else {}
    if not folders:
        raise InputError(f"{VARIABLE} names {given}, which holds no language's folder, such as de/ with TOML files")
    if built_in := [folders[code] for code in COMMON if code in folders]:
        raise InputError(f"{built_in[0]}: this language is built in, and the models were trained on its words")
    return folders


def _by_code(paths: Iterable[Path]) -> dict[str, Path]:
    return {path.name.lower().replace("_", "-"): path for path in sorted(paths) if path.is_dir() and files_in(path)}
