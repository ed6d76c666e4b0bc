"""A text to tokens, each with its stem and a coarse part of speech.

A Chinese character is a token of its own, so that a name links however jieba cuts the sentence around it.
"""

import re
from functools import cache, lru_cache
from itertools import accumulate
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kgaug import words
from kgaug.claims import lexicon
from kgaug.values import HAN, fold, simplified

Tag = Literal["number", "ordinal", "function", "word", "name"]

_DIGITS = r"(?P<digits>\d+(?:[:：]\d\d)+(?:\.\d+)?|\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)"
_NAME_TAGS = ("nr", "ns", "nt", "nz")
_FUNCTION_TAGS = tuple("cdefpruy")


class Token(Struct, frozen=True):
    key: str  # under which its spellings and inflections meet
    tag: Tag
    start: int
    end: int
    gap: str  # the punctuation before it
    inner: bool = False  # continues a Chinese word

    @property
    def numeric(self) -> bool:
        return self.tag in ("number", "ordinal")


@cache
def _grammar() -> re.Pattern[str]:
    numerals = "|".join(lexicon.patterns("numerals")) or "(?!)"
    prefixes = "|".join(sorted(lexicon.listed("ordinal_prefixes"))) or "(?!)"
    number = rf"(?P<prefix>{prefixes})?(?:{_DIGITS}(?P<suffix>(?:st|nd|rd|th)\b)?|(?P<numeral>{numerals}))"
    return re.compile(rf"{number}|{HAN.pattern}|(?:(?!{HAN.pattern})[^\W\d_])+", re.IGNORECASE)


def tokenize(text: str) -> list[Token]:
    tokens, end = [], 0
    for found in _grammar().finditer(text):
        if found["digits"] or found["numeral"]:
            key = _digits(found["digits"]) if found["digits"] else _numeral(found["numeral"])
            tag: Tag = "ordinal" if found["prefix"] or found["suffix"] else "number"
        else:
            key, tag = _word(found[0])
        tokens.append(Token(key, tag, found.start(), found.end(), text[end : found.start()].strip()))
        end = found.end()
    return tokens


@lru_cache(maxsize=2**16)
def keys(text: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokenize(text))


@cache
def phrases_of(table: str) -> dict[tuple[str, ...], list[str]]:
    """Return the meanings of each spelling in a table of the lexicon, by its keys."""
    found: dict[tuple[str, ...], list[str]] = {}
    for spelling, meaning in lexicon.spellings(table):
        if meaning not in (known := found.setdefault(keys(spelling), [])):
            known.append(meaning)
    return found


@lru_cache(maxsize=2**8)
def tagged(sentence: str) -> tuple[Token, ...]:
    """Tokenize a sentence, and mark its names and the words that its Chinese characters make."""
    tags, inner = _chinese_words(sentence) if HAN.search(sentence) else ({}, set())
    counting = any(word in sentence for word in lexicon.listed("counting_words"))
    tokens = []
    for token in tokenize(sentence):
        tag = token.tag
        if _is_one(token, sentence):
            token, tag = replace(token, key="1"), "number"
        elif not counting and sentence[token.start : token.end] in lexicon.listed("articles"):
            tag = "function"
        elif token.start in tags and not token.numeric:
            tag = tags[token.start]
        elif tag == "word" and token.start and sentence[token.start].isupper():
            tag = "name"
        tokens.append(replace(token, tag=tag, inner=token.start in inner and not token.numeric))
        if unit := lexicon.meanings("implied").get(sentence[token.start : token.end].casefold()):
            tokens.append(replace(token, key=_stem(unit), tag="function", gap=""))
    return tuple(tokens)


def _is_one(token: Token, sentence: str) -> bool:
    """Tell the `a` of `a million`."""
    return token.key in lexicon.listed("ones") and sentence[token.end :].lstrip().startswith(
        tuple(words.table("multipliers"))
    )


def _chinese_words(sentence: str) -> tuple[dict[int, Tag], set[int]]:
    """Give each Chinese character its word's part of speech, and tell which of them continue a word."""
    import rjieba  # its dictionary takes a moment to load

    plain, tags = simplified(sentence), []
    for word, part in rjieba.tag(plain):
        idle = part.startswith(_FUNCTION_TAGS) or word in lexicon.listed("function_words")
        tag: Tag = "function" if idle else "name" if part.startswith(_NAME_TAGS) else "word"
        tags += [tag] * len(word)
    # Only the dictionary's words bind characters: jieba's guesses join a rare one to whatever stands beside it.
    starts = set(accumulate(map(len, rjieba.cut(plain, False)), initial=0))
    places = [found.start() for found in HAN.finditer(plain)]
    return {place: tags[place] for place in places}, set(places) - starts


@lru_cache(maxsize=2**16)
def _word(written: str) -> tuple[str, Tag]:
    word = fold(written) or written
    if number := lexicon.meanings("numbers").get(word):
        return number, "number"
    if number := lexicon.meanings("ordinals").get(word):
        return number, "ordinal"
    word = lexicon.meanings("lemmas").get(word, word)
    return (word, "function") if word in lexicon.listed("function_words") else (_stem(word), "word")


def _stem(word: str) -> str:
    """Cut a word so that `score`, `scores`, `scored` and `scoring` meet."""
    for ending, replacement in lexicon.entries("endings"):
        word = re.sub(ending, replacement, word)
    return re.sub(r"(?<=..)([^aeiou])\1$", r"\1", re.sub("(?<=...)e$", "", word))


def _digits(written: str) -> str:
    plain = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), written).replace(",", "").replace("：", ":")
    return re.sub(r"^0+(?=\d)|\.0+$", "", plain)


def _numeral(written: str) -> str:
    """Read a number of several numerals, such as 二十四 or twenty-four."""
    if written.isascii():
        return str(sum(int(lexicon.meanings("numbers")[word]) for word in re.findall(r"\w+", written.lower())))
    total, digit, place = 0, 0, 1
    for value in (int(lexicon.meanings("numerals_worth")[character]) for character in written):
        if value >= 10:
            total, digit, place = total + (digit or 1) * value, 0, value // 10
        else:
            digit, place = value, place if value else 1
    return str(total + digit * place)  # 二百五 is 250, and 二百零五 is 205
