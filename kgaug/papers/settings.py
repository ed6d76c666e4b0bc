"""What tells close leaderboards apart: a split, a pair of languages, or a number such as the 4 of `×4`."""

import re
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise

from kgaug import words
from kgaug.papers.wording import pattern, pieces, says

SPLIT = "data split"
SPLITS = ("test", "validation")
_NUMBER = re.compile(r"\d{0,9}\.?\d{1,9}")
_NUMBERS = rf"{_NUMBER.pattern}(?:(?:, ?|[,-]? (?:and|or) |/){_NUMBER.pattern}){{0,8}}"
_UNIT = pattern("unit").pattern
_NUMBERED = re.compile(
    rf"(?<![\d.])(?P<before>{_NUMBERS})(?P<unit>{_UNIT})"
    rf"|(?<![a-z])(?P<word>[a-z]+)[-@_' =]{{0,3}}(?P<after>{_NUMBERS})(?!\.?\d|{_UNIT})",
    re.IGNORECASE,
)
_CENTURY = re.compile(r"^(?:19|20)(?=\d\d$)")

Settings = dict[str, set[str]]  # what is set, and the values that it is given


@lru_cache(maxsize=2**14)
def settings_in(text: str) -> Settings:
    """Return the settings of a text. `CIFAR-10 test, 1- or 5-shot` sets `cifar`, `shot` and the split."""
    settings: Settings = defaultdict(set)
    for match in _NUMBERED.finditer(text.replace("×", " x")):
        word = (match["word"] or match["unit"]).strip("- ").lower()
        numbers = _NUMBER.findall(match["before"] or match["after"])
        settings[words.table("paper_settings").get(word, word)].update(map(_plain, numbers))
    for split in SPLITS:
        if says(split, text):
            settings[SPLIT].add(split)
    for source, target in pairwise(map(words.table("paper_languages").get, pieces(text))):
        if source and target:
            settings["language pair"].add(f"{source} {target}")
    return dict(settings)


def _plain(number: str) -> str:
    """Spell a number so that `2014` meets `14`, and `0.5` meets `50`."""
    amount = float(_CENTURY.sub("", number))
    return f"{amount * 100 if amount < 1 else amount:g}"
