"""Finds the runs of a statement's tokens that a cell, a header or the caption holds."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace
from rapidfuzz.distance import Prefix

from kgaug import words
from kgaug.statements.linked import Fit
from kgaug.statements.tokens import Token, cuts_a_word, keys, lexicon, listed, phrases, tokenize, word_at
from kgaug.statements.typed_tables import Quotable, TypedTable
from kgaug.values import name_similarity, simplified

Aliases = Callable[[str], Iterable[str]]  # gives the other names of whatever has a name
Span = tuple[int, int]
Quoted = list[tuple[Quotable, Fit]]

_LONGEST_ALIAS = 8  # tokens
_NO_COINCIDENCE = 4  # letters, which link even if the dictionary cuts the sentence elsewhere
_NEAR_SPELLING = 0.82


def in_plain_words(text: str, table: TypedTable) -> str:
    """Write out colloquial forms such as 俩 or 09赛季, unless the table has them too."""
    for pattern, (replacement,) in words.groups("colloquial").items():
        for match in reversed(list(re.finditer(pattern, simplified(text)))):
            if not table.holders(keys(match[0])):
                text = text[: match.start()] + match.expand(replacement) + text[match.end() :]
    return text


def respelled(token: Token, table: TypedTable) -> Token:
    """Give a word that the table lacks the spelling of a near one there: a slip, or `Brazilian` for `Brazil`."""
    key = token.key
    if key in table.index or len(key) < _NO_COINCIDENCE or token.tag not in ("word", "name"):
        return token
    likeness = {word: _likeness(key, word) for word in table.vocabulary if word[0] == key[0]}
    best = max(likeness, key=likeness.__getitem__, default="")
    is_near = best and likeness[best] >= _NEAR_SPELLING and (key,) not in lexicon("cues")
    return replace(token, key=best) if is_near else token


def quotes(text: str, tokens: Sequence[Token], table: TypedTable, aliases: Aliases | None) -> dict[Span, Quoted]:
    by_span = dict(_verbatim(tokens, table))
    for span, names in _other_names(text, tokens, aliases):
        is_loose = all(fit == "part" or not quotable.column for quotable, fit in by_span.get(span, ()))
        if is_loose and (cells := _cells_named(names, table)):
            by_span[span] = cells
    return dict(_abbreviated(tokens, table)) | by_span


def _likeness(word: str, other: str) -> float:
    shared = Prefix.similarity(word, other)
    needed = max(_NO_COINCIDENCE, min(len(word), len(other), _NO_COINCIDENCE + 1), min(len(word), len(other)) - 1)
    is_derived = shared >= needed and abs(len(word) - len(other)) < _NO_COINCIDENCE
    return max(name_similarity(word, other), _NEAR_SPELLING if is_derived else 0.0)


def _verbatim(tokens: Sequence[Token], table: TypedTable) -> Iterator[tuple[Span, Quoted]]:
    name_size = len(keys(table.page.name))
    for start, token in enumerate(tokens):
        places = [(text, at) for text, at in table.index.get(token.key, ()) if not _is_spoiled(text, at)]
        end = start + 1
        while places:
            size = end - start
            may_be_whole, may_be_part = _may_be_whole(tokens, start, end), _may_be_part(tokens, start, end)
            kept: Quoted = []
            for text, at in places:
                fit = _fit(text, at, size)
                # The caption starts with the page's name, which the dictionary may cut anywhere.
                is_of_the_name = not text.column and size > 1 and at + size <= name_size and not token.key.isascii()
                if (may_be_part or is_of_the_name) if fit == "part" else may_be_whole:
                    kept.append((text, fit))
            if kept:
                yield (start, end), kept
            following = (tokens[end].key,) if end < len(tokens) else None
            places = [(text, at) for text, at in places if text.keys[at + size : at + size + 1] == following]
            end += 1


def _abbreviated(tokens: Sequence[Token], table: TypedTable) -> Iterator[tuple[Span, Quoted]]:
    """Yield the unspaced names that shorten just one cell, as 北大 does 北京大学. No person's name is shortened."""
    for start, token in enumerate(tokens):
        word = word_at(tokens, start)
        if token.tag == "name" and not token.inner and len(word) > 1:
            letters = [tokens[n].key for n in word]
            alike = [text for text, at in table.index.get(token.key, ()) if at == 0 and _shortens(letters, text)]
            if len({text.keys for text in alike}) == 1:
                yield (start, word.stop), [(text, "part") for text in alike]


def _shortens(letters: list[str], text: Quotable) -> bool:
    if not text.column or not text.rows or len(text.keys) > _LONGEST_ALIAS or text.column.holds_people:
        return False
    rest = iter(text.keys)
    return all(letter in rest for letter in letters)


def _is_spoiled(text: Quotable, place: int) -> bool:
    """Tell the 校长 of 副校长."""
    return bool(place and text.rows) and text.keys[place - 1] in listed("spoilers")


def _fit(text: Quotable, place: int, size: int) -> Fit:
    if size == len(text.keys):
        return "full"
    edges = _edges(text.text)
    return "item" if place in edges and place + size in edges else "part"


@lru_cache(maxsize=2**16)
def _edges(text: str) -> frozenset[int]:
    """Return the places in a cell where one of its items starts or ends."""
    tokens = tokenize(text)
    cuts = (n for n, token in enumerate(tokens) if token.gap.strip("-.'’·") or text[token.start - 1] == "\n")
    return frozenset((0, len(tokens), *cuts))


def _may_be_whole(tokens: Sequence[Token], start: int, end: int) -> bool:
    if all(token.key in listed("empty") for token in tokens[start:end]):
        return False
    return end - start > 1 or not cuts_a_word(tokens, start, end)


def _may_be_part(tokens: Sequence[Token], start: int, end: int) -> bool:
    for n in (start, end - 1):
        is_alone = not cuts_a_word(tokens, n, n + 1)
        if is_alone and tokens[n].tag == "function" and (tokens[n].key in listed("empty") or tokens[n].key.isascii()):
            return False
    is_cut = cuts_a_word(tokens, start, end) and end - start < _NO_COINCIDENCE
    if is_cut or all(token.tag == "function" for token in tokens[start:end]):
        return False
    return end - start > 1 or tokens[start].numeric or len(tokens[start].key) > 1


def _other_names(text: str, tokens: Sequence[Token], aliases: Aliases | None) -> Iterator[tuple[Span, Iterable[str]]]:
    """Yield what a table would write for a word such as `Dutch` or 爷爷, and the aliases of a name."""
    for start, end, written in phrases(tokens, lexicon("paraphrases")):
        yield (start, end), written.split("|")
    if not aliases:
        return
    for start, token in enumerate(tokens):
        for end in range(start + 1, min(start + _LONGEST_ALIAS, len(tokens)) + 1):
            if not token.numeric and _may_be_part(tokens, start, end):
                yield (start, end), aliases(text[token.start : tokens[end - 1].end])


def _cells_named(names: Iterable[str], table: TypedTable) -> Quoted:
    """Return the cells and headers that have one of some names, and the caption if one is the subject's."""
    quoted: Quoted = []
    for name in filter(None, map(keys, names)):
        for text, place in table.holders(name):
            if not text.column and name == keys(table.subject):
                quoted.append((text, "full"))
            elif text.column:
                quoted.append((text, _fit(text, place, len(name))))
    return [(text, fit) for text, fit in quoted if fit != "part"]
