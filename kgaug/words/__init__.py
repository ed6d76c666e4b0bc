"""All that kgaug knows of languages, as data: a folder of TOML files for each.

A *page* has a `Language`, whose words say what its headers and titles mean. A *text* has a `Script`, which says how
it is cut into words and how wide it is. The functions here look up the *common words*, English and Chinese together,
with which values are read. A page in an added language has its values respelled for that when it is parsed, so that
its words never meet another page's.
"""

from kgaug.words.folders import VARIABLE
from kgaug.words.language import (
    COMMON_WORDS,
    Language,
    added_language,
    knows_language,
    language_named,
    language_of,
    languages,
    user_language_files,
)
from kgaug.words.lexicon import any_of
from kgaug.words.scripts import (
    UNSPACED_LETTER,
    UNSPACED_LETTERS,
    Script,
    is_unspaced,
    script_of,
    unspaced_letters,
    width,
)

__all__ = [
    "UNSPACED_LETTER",
    "UNSPACED_LETTERS",
    "VARIABLE",
    "Language",
    "Script",
    "added_language",
    "any_of",
    "groups",
    "has",
    "is_unspaced",
    "knows_language",
    "label_rank",
    "language_named",
    "language_of",
    "languages",
    "parts",
    "pattern",
    "property_names",
    "regex",
    "script_of",
    "synonym_groups",
    "table",
    "unspaced_letters",
    "user_language_files",
    "width",
]

pattern, regex, parts = COMMON_WORDS.pattern, COMMON_WORDS.regex, COMMON_WORDS.parts
table, groups = COMMON_WORDS.table, COMMON_WORDS.groups
synonym_groups, property_names = COMMON_WORDS.synonym_groups, COMMON_WORDS.property_names


def has(name: str, text: str) -> bool:
    """Tell whether the named pattern occurs in the text."""
    return pattern(name).search(text) is not None


def label_rank(tag: str | None) -> int:
    """Rank the language tag of a KB's label, the best first. A regional tag comes just after its language."""
    ranks: dict[str, int] = table("label_ranks")
    tag = (tag or "").lower()
    if tag in ranks:
        return ranks[tag]
    return ranks.get(tag.partition("-")[0], ranks["*"]) + 1
