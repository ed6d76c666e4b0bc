"""The words of a statement that call for an operation, or hint at a column."""

from collections.abc import Iterable, Iterator, Sequence

from kgaug.claims.figures import Figure
from kgaug.claims.sheet import Sheet
from kgaug.claims.statement import Cue, Mention
from kgaug.claims.tokens import Token, phrases_of
from kgaug.values import HAN

_LONGEST_PHRASE = 5


def cue_words() -> dict[tuple[str, ...], list[str]]:
    return phrases_of("cues")


def triggers(tokens: Sequence[Token], linked: set[int], barred: set[int]) -> Iterator[Cue]:
    of_age = any(_phrases(tokens, phrases_of("ages"), set()))
    for start, end, kind in _phrases(tokens, cue_words(), barred):
        # `1` has the key of `first`, and so has the article 一.
        if end > start + 1 or not tokens[start].key.isdigit() or tokens[start].tag == "ordinal":
            yield Cue(kind, start, end, start in linked, of_age)


def hinted(tokens: Sequence[Token], sheet: Sheet, mentions: list[Mention], barred: set[int]) -> Iterator[Mention]:
    """Yield the columns that a related word points to, as `crowd` does to attendance."""
    named = {mention.column for mention in mentions}
    exact = {mention.start for mention in mentions if mention.fit == "full"}
    for start, end, topic in _phrases(tokens, phrases_of("topics"), barred | exact):
        for column in sheet.columns:
            if column not in named and not column.source and topic in column.topics:
                yield Mention(column, "hint", start, end)


def hinted_by_units(numbers: Iterable[Figure], sheet: Sheet) -> Iterator[Mention]:
    """Yield the columns that are measured in the unit of a number."""
    for figure in numbers:
        alike = (column for column in sheet.columns if figure.unit in column.units)
        yield from (Mention(column, "hint", figure.end, figure.end + figure.tail) for column in alike)


def hinted_by_characters(tokens: Sequence[Token], sheet: Sheet, strays: Iterable[int]) -> Iterator[Mention]:
    """Yield the columns whose name shares a character with a short Chinese word, as 演员 does with 出演."""
    for start in strays:
        end = next((n for n in range(start + 1, len(tokens)) if not tokens[n].inner), len(tokens))
        if end - start <= 2 and tokens[start].tag == "word" and HAN.match(tokens[start].key):
            characters = {token.key for token in tokens[start:end]}
            alike = (column for column in sheet.columns if not column.source and characters.intersection(column.keys))
            yield from (Mention(column, "hint", start, end) for column in alike)


def _phrases(
    tokens: Sequence[Token], known: dict[tuple[str, ...], list[str]], barred: set[int]
) -> Iterator[tuple[int, int, str]]:
    """Yield the longest known phrases from left to right, with each of their meanings."""
    words = tuple("" if n in barred else token.key for n, token in enumerate(tokens))
    start = 0
    while start < len(words):
        ends = range(min(start + _LONGEST_PHRASE, len(words)), start, -1)
        end = next((end for end in ends if words[start:end] in known), None)
        if end and (end - start > 1 or not _is_buried(tokens, start, barred)):
            yield from ((start, end, meaning) for meaning in known[words[start:end]])
        start = end or start + 1


def _is_buried(tokens: Sequence[Token], place: int, barred: set[int]) -> bool:
    """Tell whether a Chinese character is part of an unlinked name, as 大 is of 大连."""
    joins_last = tokens[place].inner and place - 1 not in barred
    joins_next = place + 1 < len(tokens) and tokens[place + 1].inner and place + 1 not in barred
    return tokens[place].tag == "name" and (joins_last or joins_next)
