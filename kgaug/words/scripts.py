"""What follows from the letters that a text is written in, whichever page it stands on."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

import msgspec
from msgspec import Struct

from kgaug.words.folders import COMMON, PACKAGED, read_file

if TYPE_CHECKING:
    from opencc import OpenCC

_WORD = re.compile(r"[^\W_]+")


class Script(Struct, frozen=True, forbid_unknown_fields=True):
    """The `script.toml` of a common language."""

    name: str
    letters: str = ""  # as in a regular expression's brackets. The script that has none takes all other texts
    tag: str | None = None  # the language tag of a name in these letters, where they tell its language
    spaced: bool = True  # spaces stand between its words
    letter_width: int = 1  # in Latin letters, which is also about how much a letter says
    gram_size: int = 3  # letters in each of the pieces by which near spellings are found
    head_length: int = 0  # where there are no spaces, the last letters of a phrase that pass for its head word
    dictionary: Literal["", "jieba"] = ""  # what cuts it into words, and knows their parts of speech
    noun_tags: tuple[str, ...] = ()  # the dictionary's tags for common nouns
    to_standard: str = ""  # OpenCC's conversion to the letters that the word lists are written in
    from_standard: str = ""

    def standard(self, text: str) -> str:
        """Return a text in the letters that the word lists use, as 台湾 for 臺灣."""
        return _converted(text, self.to_standard)

    def variants(self, text: str) -> tuple[str, str, str]:
        """Return a text as it is, in the standard letters, and in the others."""
        return text, self.standard(text), _converted(text, self.from_standard)

    def words(self, text: str, guessing: bool = True) -> list[str]:
        """Cut a text into words. A dictionary keeps what is between them too, and may be `guessing` unknown ones."""
        if not self.dictionary:
            return _WORD.findall(text)
        import rjieba  # its dictionary takes a moment to load

        return list(rjieba.cut(text, guessing))

    def tagged(self, text: str) -> list[tuple[str, str]]:
        """Return each word with its part of speech, or nothing where there is no dictionary."""
        if not self.dictionary:
            return []
        import rjieba

        return list(rjieba.tag(text))

    def head(self, phrase: str) -> str:
        """Return the end of a phrase, which says what sort of thing it names."""
        return phrase.rpartition(" ")[2] if self.spaced else phrase[-self.head_length :]


SCRIPTS = {code: msgspec.convert(read_file(PACKAGED / code / "script.toml")["script"], Script) for code in COMMON}
# A regular expression for one letter of the scripts that have no spaces, and the inside of its brackets.
UNSPACED_LETTERS = "".join(script.letters for script in SCRIPTS.values() if not script.spaced)
UNSPACED_LETTER = f"[{UNSPACED_LETTERS}]"

_UNSPACED = re.compile(UNSPACED_LETTER)
_LETTERED = [(re.compile(f"[{script.letters}]+"), script) for script in SCRIPTS.values() if script.letters]
_OTHER = next(script for script in SCRIPTS.values() if not script.letters)


def script_of(text: str) -> Script:
    """Return the script that any letter of a text belongs to. One Chinese character makes a text Chinese."""
    if not text.isascii():
        for letters, script in _LETTERED:
            if letters.search(text):
                return script
    return _OTHER


def is_unspaced(text: str) -> bool:
    """Tell whether a text has letters of a script that is written without spaces."""
    return _UNSPACED.search(text) is not None


def unspaced_letters(text: str) -> list[str]:
    return _UNSPACED.findall(text)


@lru_cache(maxsize=2**16)
def width(text: str) -> int:
    """Return the length in Latin letters, so that one bound serves all scripts."""
    total = len(text)
    if not text.isascii():
        for letters, script in _LETTERED:
            total += (script.letter_width - 1) * sum(map(len, letters.findall(text)))
    return total


def _converted(text: str, conversion: str) -> str:
    return str(_converter(conversion).convert(text)) if conversion else text


@cache
def _converter(conversion: str) -> "OpenCC":
    from opencc import OpenCC

    return OpenCC(conversion)
