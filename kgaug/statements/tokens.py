"""A text to tokens, each with its stem and a coarse part of speech, and the known phrases among them.

In a script without spaces each letter is a token, so that a name links however a dictionary cuts the text around it.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from kgaug import words
from kgaug.values import fold, simplified
from kgaug.values.dates import in_digits
from kgaug.values.names import half_width
from kgaug.words import UNSPACED_LETTER, is_unspaced, script_of

Tag = Literal["number", "ordinal", "function", "word", "verb", "adjective", "name"]
Keys = tuple[str, ...]

_DIGITS = r"\d+(?:[:：]\d\d)+(?:\.\d+)?|\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?"
_JIEBA_TAGS: dict[Tag, tuple[str, ...]] = {"name": ("nr", "ns", "nt", "nz"), "verb": ("v",), "adjective": ("a", "i")}
_JIEBA_GRAMMAR = ("c", "d", "e", "p", "u", "y")  # conjunctions, adverbs, prepositions and particles
_LONGEST_PHRASE = 6  # tokens


class Token(Struct, frozen=True):
    key: str  # under which its spellings and inflections meet
    tag: Tag
    start: int
    end: int
    gap: str  # the punctuation before it
    inner: bool = False  # it is a letter that continues a word

    @property
    def numeric(self) -> bool:
        return self.tag in ("number", "ordinal")

    @property
    def after_comma(self) -> bool:
        return any(mark in self.gap for mark in "，,；;")


class Phrase(NamedTuple):
    """Known words, from the token `start` to the one before `end`."""

    start: int
    end: int
    meaning: str


def tokenize(text: str) -> list[Token]:
    tokens, end = [], 0
    for match in _token_pattern().finditer(simplified(text)):
        if match["score"]:
            continue
        if number := match["digits"] or match["numeral"]:
            key = _number_key(number)
            tag: Tag = "ordinal" if match["prefix"] or match["suffix"] else "number"
        else:
            key, tag = _word(match[0])
        tokens.append(Token(key, tag, match.start(), match.end(), text[end : match.start()].strip()))
        end = match.end()
    return tokens


@lru_cache(maxsize=2**16)
def keys(text: str) -> Keys:
    return tuple(token.key for token in tokenize(text))


@lru_cache(maxsize=2**8)
def tagged(sentence: str) -> tuple[Token, ...]:
    """Tokenize a sentence, and mark its names and the words that its single letters make."""
    letters = _letter_tags(simplified(sentence)) if script_of(sentence).dictionary else {}
    tokens: list[Token] = []
    for token in tokenize(sentence):
        if token.start in letters and not token.numeric:
            tag, inner = letters[token.start]
            token = replace(token, tag=tag, inner=inner and not (tokens and tokens[-1].numeric))
        elif token.tag == "word" and token.start and sentence[token.start].isupper():
            token = replace(token, tag="name")
        tokens.append(token)
        if sentence[token.start : token.end] in listed("times"):  # `twice` is `2 times`
            tokens.append(replace(token, key=_stem("time"), tag="function", gap=""))
    return tuple(tokens)


@cache
def listed(name: str) -> frozenset[str]:
    """Return one of the lists of grammatical words."""
    return frozenset(words.groups("grammar")[name])


@cache
def lexicon(*groups: str) -> dict[Keys, list[str]]:
    """Return the meanings of each spelling in some groups of words."""
    meanings: dict[Keys, list[str]] = {}
    for group in groups:
        for meaning, spellings in words.groups(group).items():
            for spelling in dict.fromkeys(map(keys, spellings)):
                meanings.setdefault(spelling, []).append(meaning)
    return meanings


@lru_cache(maxsize=2**8)
def lexicon_of(wanted: frozenset[str], *groups: str) -> dict[Keys, list[str]]:
    """Return the part of a lexicon that has some meanings."""
    return {spelling: meanings for spelling, meanings in lexicon(*groups).items() if not wanted.isdisjoint(meanings)}


def phrases(tokens: Sequence[Token], known: dict[Keys, list[str]], barred: Collection[int] = ()) -> Iterator[Phrase]:
    """Yield the longest known phrases from left to right, with each of their meanings."""
    usable = tuple("" if place in barred else token.key for place, token in enumerate(tokens))
    start = 0
    while start < len(usable):
        end = min(start + _LONGEST_PHRASE, len(usable))
        while end > start and usable[start:end] not in known:
            end -= 1
        if end > start + 1 or (end > start and not _is_buried(tokens, start, barred)):
            yield from (Phrase(start, end, meaning) for meaning in known[usable[start:end]])
        start = max(end, start + 1)


def word_at(tokens: Sequence[Token], place: int) -> range:
    """Return the places of the word that a token is part of."""
    start = next((n for n in range(place, 0, -1) if not tokens[n].inner), 0)
    return range(start, next((n for n in range(place + 1, len(tokens)) if not tokens[n].inner), len(tokens)))


def cuts_a_word(tokens: Sequence[Token], start: int, end: int) -> bool:
    return tokens[start].inner or (end < len(tokens) and tokens[end].inner)


def respell(text: str, rules: str) -> str:
    """Apply a group of regular expressions, each with its replacement."""
    for pattern, (replacement,) in words.groups(rules).items():
        text = re.sub(pattern, replacement, text)
    return text


def _is_buried(tokens: Sequence[Token], place: int, barred: Collection[int]) -> bool:
    """Tell whether a letter is part of a longer word that is still unexplained, as 大 is of 大连."""
    joins_last = tokens[place].inner and place - 1 not in barred
    joins_next = place + 1 < len(tokens) and tokens[place + 1].inner and place + 1 not in barred
    return joins_last or joins_next


@cache
def _token_pattern() -> re.Pattern[str]:
    numeral, prefix, score = (words.pattern(name).pattern for name in ("numeral", "ordinal_mark", "score_mark"))
    number = rf"(?P<prefix>{prefix})?(?:(?P<digits>{_DIGITS})(?P<suffix>(?:st|nd|rd|th)\b)?|(?P<numeral>{numeral}))"
    word = rf"{UNSPACED_LETTER}|(?:(?!{UNSPACED_LETTER})[^\W\d_])+"
    return re.compile(rf"{number}|(?P<score>{score})|{word}", re.IGNORECASE)


def _letter_tags(sentence: str) -> dict[int, tuple[Tag, bool]]:
    """Give each unspaced letter its word's part of speech, and tell whether it continues that word."""
    script = script_of(sentence)
    parts = [part for word, part in script.tagged(sentence) for _ in word]
    tags: dict[int, tuple[Tag, bool]] = {}
    place = 0
    # Only the dictionary's words bind letters: its guesses join a rare one to whatever stands beside it.
    for whole in script.words(sentence, guessing=False):
        for word in _without_particles(whole, after_number=sentence[:place][-1:].isdigit()):
            for offset, letter in enumerate(word):
                if is_unspaced(letter):
                    tags[place] = _tag(word, parts[place]), offset > 0
                place += 1
    return tags


def _without_particles(word: str, after_number: bool) -> list[str]:
    """Cut up a word of the dictionary that is more than one, such as 演过, 含钙 or 化工行业."""
    if len(word) < 2 or word in listed("function"):
        return [word]
    if word[0] in listed("openers") or (after_number and word[0] in listed("excess") | listed("year")):
        return [word[0], *_without_particles(word[1:], False)]
    if word[-1] in listed("particles"):
        return [word[:-1], word[-1]]
    return [word[:-2], word[-2:]] if len(word) > 3 else [word]


def _tag(word: str, part: str) -> Tag:
    if word in listed("function") or (part.startswith(_JIEBA_GRAMMAR) and word not in listed("telling")):
        return "function"
    return next((tag for tag, parts in _JIEBA_TAGS.items() if part.startswith(parts)), "word")


@lru_cache(maxsize=2**16)
def _word(written: str) -> tuple[str, Tag]:
    word = fold(written) or written
    if number := _meanings("numbers").get(word):
        return number, "number"
    if number := _meanings("ordinals").get(word):
        return number, "ordinal"
    word = _meanings("lemmas").get(word, word)
    return (word, "function") if word in listed("function") else (_stem(word), "word")


@cache
def _meanings(group: str) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in words.groups(group).items() for spelling in spellings}


def _stem(word: str) -> str:
    """Cut a word so that `score`, `scores`, `scored` and `scoring` meet."""
    return respell(word, "endings")


def _number_key(number: str) -> str:
    """Respell `1,200.0`, 二十四, `twenty-four` or the `a` of `a million`."""
    if number.isascii() and number[0].isalpha():
        return str(sum(int(_meanings("numbers").get(word, 1)) for word in re.findall(r"\w+", number.lower())))
    digits = number if number.isascii() else in_digits(respell(half_width(number), "spoken_digits"))
    return re.sub(r"^0+(?=\d)|\.0+$", "", digits.replace(",", "").replace("：", ":"))
