"""The words of papers, from `en.toml`, and the tokens by which names are compared."""

import re
import tomllib
import unicodedata
from functools import cache
from importlib.resources import files

_WORDS = tomllib.loads(files(__package__).joinpath("en.toml").read_text("utf-8"))
_TOKEN = re.compile(r"[^\W\d_]+|\d+")
_YEAR = re.compile(r"(?:19|20)\d\d")

EMPTY = frozenset(_WORDS["empty"].split())


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(_WORDS["patterns"][name], re.IGNORECASE)


def has(name: str, text: str) -> bool:
    return pattern(name).search(text) is not None


def tokens(text: str) -> list[str]:
    """Split into runs of letters and runs of digits, so that `CIFAR10` and `Cifar-10` are alike."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).casefold().replace("×", "x"))


def joined(text: str) -> str:
    return "".join(tokens(text))


def short_year(token: str) -> str:
    """Return `14` for `2014`, and any other token as it is."""
    return token[2:] if _YEAR.fullmatch(token) else token


@cache
def synonyms(kind: str) -> dict[str, set[str]]:
    """Return the other names of each name of a task, dataset or metric. All are joined."""
    found: dict[str, set[str]] = {}
    for line in _WORDS["synonyms"][kind]:
        names = set(map(joined, line.split("|")))
        for name in names:
            found.setdefault(name, set()).update(names - {name})
    return found
