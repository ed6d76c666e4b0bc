"""Refuses an added language whose words could not be used, or would be passed over in silence."""

import re

from kgaug.words.folders import COMMON, PACKAGED, Notation, WordLists, read_file, read_folder
from kgaug.words.lexicon import any_of

_ONLY_FOR_COMMON = ("script", "forms", "groups", "synonyms")
_MONTHS = range(1, 13)


def validate(lists: WordLists) -> None:
    """Raise a `ValueError` that says what is wrong."""
    for key in _ONLY_FOR_COMMON:
        if getattr(lists, key):
            raise ValueError(f"an added language cannot have `{key}`")
    for key, names in _names_asked_for().items():
        if unknown := getattr(lists, key).keys() - names:
            raise ValueError(f"`{key}` cannot have {min(unknown)!r}; docs/extending.md says what it may have")
    if not all(month in _MONTHS for month in lists.tables.get("months", {}).values()):
        raise ValueError("each of `months` is a number from 1 to 12")
    if not all(isinstance(word, str) for word in lists.tables.get("in_english", {}).values()):
        raise ValueError("each of `in_english` is a text")
    try:
        for expressions in lists.patterns.values():
            any_of(expressions)
        _validate_notation(lists.notation)
    except re.error as error:
        raise ValueError(f"{error.pattern!r} is no regular expression: {error}") from None


def _validate_notation(notation: Notation) -> None:
    if len(notation.decimal_mark) != 1 or notation.decimal_mark in notation.group_marks:
        raise ValueError("`decimal_mark` is one character, and none of the `group_marks`")
    for date in notation.dates:
        if not {"year", "month"} <= any_of([date]).groupindex.keys():
            raise ValueError("each of `dates` needs the groups (?P<year>…) and (?P<month>…)")


def _names_asked_for() -> dict[str, set[str]]:
    """Name what is asked of a page's own language. Values are read with the common words alone."""
    patterns, terms = set[str](), set[str]()
    for code in COMMON:
        common = read_folder(PACKAGED / code)
        patterns.update(read_file(PACKAGED / code / "tables.toml")["patterns"])
        patterns.update(name for name in common.patterns if name.endswith("_header"))
        terms.update(common.terms)
    return {"patterns": patterns, "terms": terms, "tables": {"months", "in_english"}}
