"""The language of a page."""

import re
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from kgaug.errors import InputError
from kgaug.words.folders import COMMON, PACKAGED, Notation, added_folders, files_in, read_file, user_folders
from kgaug.words.lexicon import Lexicon
from kgaug.words.scripts import SCRIPTS, script_of

_SHARED = "en"  # any page may have English headers, and its lists hold the signs that all languages share
_FAIR_SHARE = 0.2  # of a page's texts; an English page may give a few names in their own script

COMMON_WORDS = Lexicon(*(PACKAGED / code for code in COMMON))


class Language(Lexicon):
    """A language's own words, and then the English ones."""

    def __init__(self, code: str, folder: Path) -> None:
        super().__init__(*dict.fromkeys((folder, PACKAGED / _SHARED)))
        self.code = code
        self.script = SCRIPTS.get(code, SCRIPTS[_SHARED])
        self.has = lru_cache(maxsize=2**17)(self._has)

    def __reduce__(self) -> tuple[Any, ...]:
        """A language is sent to another process by its code."""
        return language_named, (self.code,)

    @cached_property
    def texts(self) -> list[str]:
        """Its own files."""
        return [file.read_text("utf-8-sig") for file in files_in(self._folders[0])]

    @property
    def notation(self) -> Notation:
        return self.lists[0].notation

    def term(self, name: str) -> str:
        """Return kgaug's own word for something."""
        return self.lists[0].terms.get(name) or self.lists[-1].terms[name]

    def form(self, name: str, **parts: object) -> str:
        """Write something as the language does, such as a year before the common era."""
        return (self.lists[0].forms.get(name) or self.lists[-1].forms[name]).format(**parts)

    def writes(self, text: str) -> bool:
        """Tell whether a text may be in this language, by its script."""
        return script_of(text) is self.script

    def _has(self, name: str, text: str) -> bool:
        return self.pattern(name).search(text) is not None

    def _expressions(self, name: str) -> list[str]:
        try:
            return super()._expressions(name)
        except KeyError:
            COMMON_WORDS._expressions(name)  # a name that no language has is a mistake
            return []


_COMMON_LANGUAGES = {code: Language(code, PACKAGED / code) for code in COMMON}


def languages() -> list[Language]:
    """Return the common languages."""
    return list(_COMMON_LANGUAGES.values())


def language_of(*texts: str) -> Language:
    """Return the common language whose script the first text has, or a fair share of all. Failing that, English."""
    scripts = [script_of(text) for text in texts if any(map(str.isalpha, text))]
    for language in languages():
        if scripts and language.script.letters:
            count = sum(script is language.script for script in scripts)
            if scripts[0] is language.script or count >= _FAIR_SHARE * len(scripts):
                return language
    return _COMMON_LANGUAGES[_SHARED]


def language_named(code: str) -> Language:
    """Return the language with a code. English stands in for one that is no longer there."""
    return _COMMON_LANGUAGES.get(code) or added_language(code) or _COMMON_LANGUAGES[_SHARED]


def added_language(tag: str) -> Language | None:
    """Return the added language for a tag such as `de-AT`: that of its region, or else the general one."""
    code, folders = tag.strip().lower().replace("_", "-"), added_folders()
    while code and code not in folders:
        code = code.rpartition("-")[0]
    return _checked(code, folders[code]) if code else None


def knows_language(tag: str) -> bool:
    return tag.lower().partition("-")[0] in COMMON or added_language(tag) is not None


def user_language_files() -> list[tuple[str, str]]:
    """Return the code and the text of each file of the user's languages. Refuse a language that could not be used."""
    return [(code, text) for code, folder in user_folders().items() for text in _checked(code, folder).texts]


@cache
def _checked(code: str, folder: Path) -> Language:
    language = Language(code, folder)
    try:
        _check(language)
    except ValueError as error:
        raise InputError(f"{folder}: {error}") from None
    return language


def _check(language: Language) -> None:
    own = language.lists[0]
    for key in ("script", "forms", "groups", "synonyms"):
        if getattr(own, key):
            raise ValueError(f"an added language cannot have `{key}`")
    known = {
        "patterns": _patterns_of_pages(),
        "terms": set(language.lists[-1].terms),
        "tables": {"months", "in_english"},
    }
    for key, names in known.items():
        if unknown := getattr(own, key).keys() - names:
            raise ValueError(f"`{key}` cannot have {min(unknown)!r}; docs/extending.md says what it may have")
    if not all(month in range(1, 13) for month in own.tables.get("months", {}).values()):
        raise ValueError("each of `months` is a number from 1 to 12")
    if not all(isinstance(word, str) for word in own.tables.get("in_english", {}).values()):
        raise ValueError("each of `in_english` is a text")
    if len(own.notation.decimal_mark) != 1 or own.notation.decimal_mark in own.notation.group_marks:
        raise ValueError("`decimal_mark` is one character, and none of the `group_marks`")
    try:
        for name in own.patterns:
            language.pattern(name)
        dates = [re.compile(date) for date in own.notation.dates]
    except re.error as error:
        raise ValueError(f"{error.pattern!r} is no regular expression: {error}") from None
    if not all({"year", "month"} <= date.groupindex.keys() for date in dates):
        raise ValueError("each of `dates` needs the groups (?P<year>…) and (?P<month>…)")


def _patterns_of_pages() -> set[str]:
    """Name the patterns that are asked of a page's own language. Values are read with the common words alone."""
    of_tables = {name for code in COMMON for name in read_file(PACKAGED / code / "tables.toml")["patterns"]}
    return of_tables | {name for lists in COMMON_WORDS.lists for name in lists.patterns if name.endswith("_header")}
