"""The language of a page."""

from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from kgaug.errors import InputError
from kgaug.words.folders import COMMON, PACKAGED, Notation, added_folders, files_in, user_folders
from kgaug.words.lexicon import Lexicon
from kgaug.words.scripts import SCRIPTS, script_of
from kgaug.words.validation import validate

_SHARED = "en"  # any page may have English headers, and its lists hold the signs that all languages share
_FAIR_SHARE = 0.2  # of a page's texts; an English page may give a few names in their own script
_LONGEST_TAG = 64  # no folder has a longer name, whatever a page declares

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
    code, folders = tag.strip()[:_LONGEST_TAG].lower().replace("_", "-"), added_folders()
    while code and code not in folders:
        code = code.rpartition("-")[0]
    return _checked(code, folders[code]) if code else None


def knows_language(tag: str) -> bool:
    """Tell whether a tag is that of a common language or of an added one."""
    return tag.lower().partition("-")[0] in COMMON or added_language(tag) is not None


def user_language_files() -> list[tuple[str, str]]:
    """Return the code and the text of each file of the user's languages. Refuse a language that could not be used."""
    return [(code, text) for code, folder in user_folders().items() for text in _checked(code, folder).texts]


@cache
def _checked(code: str, folder: Path) -> Language:
    language = Language(code, folder)
    try:
        validate(language.lists[0])
    except ValueError as error:
        raise InputError(f"{folder}: {error}") from None
    return language
