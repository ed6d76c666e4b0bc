"""The words of one language or of several, looked up by name."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from kgaug.words.folders import WordLists, read_folder

_SLOT = re.compile(r"\$\{(\w+)\}")


class Lexicon:
    """The word lists of some folders as one. They are read when they are first asked for."""

    def __init__(self, *folders: Path) -> None:
        self._folders = folders
        self.pattern = cache(self._pattern)
        self.regex = cache(self._regex)
        self._apart = cache(self._compiled_apart)
        self.table = cache(self._table)
        self.groups = cache(self._groups)

    @cached_property
    def lists(self) -> list[WordLists]:
        return [read_folder(folder) for folder in self._folders]

    def _pattern(self, name: str) -> re.Pattern[str]:
        """Return all the regular expressions under a name as one."""
        return any_of(self._expressions(name))

    def _regex(self, grammar: str) -> re.Pattern[str]:
        """Compile a regular expression in which `${name}` stands for a pattern. Here case matters."""
        return re.compile(_SLOT.sub(lambda slot: f"(?:{'|'.join(self._expressions(slot[1]))})", grammar))

    def parts(self, name: str, text: str) -> dict[str, str] | None:
        """Return the named groups of the first expression under a name that matches a whole text."""
        for expression in self._apart(name):
            if match := expression.fullmatch(text):
                return match.groupdict(default="")
        return None

    def _compiled_apart(self, name: str) -> list[re.Pattern[str]]:
        return [re.compile(expression, re.ASCII | re.IGNORECASE) for expression in self._expressions(name)]

    def _expressions(self, name: str) -> list[str]:
        expressions = [expression for lists in self.lists for expression in lists.patterns.get(name, ())]
        if not expressions:
            raise KeyError(name)
        return expressions

    def _table(self, name: str) -> dict[str, Any]:
        """Return a table, with an entry for each spelling."""
        rows = [row for lists in self.lists for row in lists.tables.get(name, {}).items()]
        return {spelling: meaning for spellings, meaning in rows for spelling in spellings.split("|")}

    def _groups(self, name: str) -> dict[str, list[str]]:
        """Return the spellings of each meaning."""
        spellings_of: dict[str, list[str]] = {}
        for lists in self.lists:
            for meaning, spellings in lists.groups.get(name, {}).items():
                spellings_of.setdefault(meaning, []).extend(re.split(r"[|\n]", spellings.strip()))
        return spellings_of

    def synonym_groups(self) -> list[list[str]]:
        return [group.split("|") for lists in self.lists for group in lists.synonyms]

    def property_names(self) -> list[str]:
        listed = [name for lists in self.lists for name in re.split(r"\s*[|\n]\s*", lists.properties.strip()) if name]
        return listed + [name for group in self.synonym_groups() for name in group]


def any_of(choices: Sequence[str]) -> re.Pattern[str]:
    """Join regular expressions into one. Without any, it matches nothing."""
    return re.compile("|".join(f"(?:{choice})" for choice in choices) or "(?!)", re.IGNORECASE)
