"""Links a statement to a table: greedily, the longest runs of tokens that a cell, a header or the caption holds."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

from msgspec.structs import replace
from rapidfuzz.distance import Prefix

from kgaug.claims import lexicon
from kgaug.claims.columns import Column
from kgaug.claims.figures import Figure, figures
from kgaug.claims.sheet import Entry, Sheet, row_set
from kgaug.claims.statement import Cue, Fit, Hit, Mention, Slot, Statement
from kgaug.claims.tokens import Token, keys, phrases_of, tagged, tokenize
from kgaug.claims.triggers import cue_words, hinted, hinted_by_characters, hinted_by_units, triggers
from kgaug.values import name_similarity

Aliases = Callable[[str], Iterable[str]]  # gives the other names of whatever has a name
Span = tuple[int, int]
Quoted = list[tuple[Entry, Fit]]
Quotes = dict[Span, Quoted]

MOST_SLOTS = 8
_LONGEST_ALIAS = 8
_NEAR_SPELLING = 0.82


def link(text: str, sheet: Sheet, aliases: Aliases | None = None) -> Statement:
    written = tagged(text)
    tokens = [_respelled(token, sheet) for token in written]
    quotes = _quotes(tokens, sheet)
    renamed = chain(_adjective_quotes(written, sheet), _alias_quotes(text, tokens, sheet, aliases) if aliases else ())
    quotes |= {span: found for span, found in renamed if found and _is_loose(quotes.get(span, []))}
    numbers = {(figure.start, figure.end): figure for figure in figures(text, written)}
    spans = sorted(_longest(quotes, numbers))
    units = {n for figure in numbers.values() for n in range(figure.end, figure.end + figure.tail)}

    slots, mentions = [], []
    for start, end in spans:
        found = quotes.get((start, end), [])
        named = [Mention(entry.column, fit, start, end) for entry, fit in found if entry.column and not entry.rows]
        also = "header" if named else "caption" if any(not entry.column for entry, _ in found) else ""
        inside = [each for each in numbers.values() if start <= each.start and each.end <= end]
        figure = inside[0] if len(inside) == 1 else None
        words = _words(text, tokens, start, end)
        # A page's subject, or a number's unit, may stand inside many cells without picking them out.
        idle = keys(words) == keys(sheet.subject) or units.issuperset(range(start, end))
        hits = _hits([(entry, fit) for entry, fit in found if fit == "full" or not idle])
        if hits or (start, end) in numbers:
            guessed, form = tuple(tokens[start:end]) != written[start:end], _form(tokens[start:end], figure)
            worded = _measure(text, tokens, figure) if figure and form == "number" else words
            slots.append(Slot(start, end, words, hits, figure, form, also, guessed, worded))
        mentions += named

    linked = units | {n for span in spans for n in range(*span)}
    firm = {n for start, end in spans if end - start > 1 for n in range(start, end)}  # names trigger nothing
    cues = list(triggers(written, linked, firm))
    mentions += [*hinted(written, sheet, mentions, firm), *hinted_by_units(numbers.values(), sheet)]
    mentions += hinted_by_characters(written, sheet, _strays(tokens, linked, cues, mentions))
    kept = sorted(sorted(slots, key=lambda slot: -slot.weight)[:MOST_SLOTS], key=lambda slot: slot.start)
    dropped = [slot.start for slot in slots if slot not in kept and slot.weight > 1]
    return Statement(text, sheet, tokens, kept, mentions, cues, _strays(tokens, linked, cues, mentions) + dropped)


def _strays(tokens: Sequence[Token], linked: set[int], cues: list[Cue], mentions: list[Mention]) -> list[int]:
    spans = [range(cue.start, cue.end) for cue in cues] + [range(each.start, each.end) for each in mentions]
    explained = linked.union(*spans)
    return [n for n, token in enumerate(tokens) if n not in explained and token.tag != "function" and not token.inner]


def _is_loose(found: Quoted) -> bool:
    return all(fit == "part" or not entry.column for entry, fit in found)


def _words(text: str, tokens: Sequence[Token], start: int, end: int) -> str:
    words = text[tokens[start].start : tokens[end - 1].end]
    closer = text[tokens[end - 1].end :][:1]
    return words + closer if closer in ")）" and any(opener in words for opener in "(（") else words


def _measure(text: str, tokens: Sequence[Token], figure: Figure) -> str:
    return "-" * (figure.amount < 0) + _words(text, tokens, figure.start, figure.end + figure.tail)


def _respelled(token: Token, sheet: Sheet) -> Token:
    """Give a word that the table lacks the spelling of a near one there: a slip, or `Brazilian` for `Brazil`."""
    key = token.key
    if key in sheet.index or len(key) < 4 or token.tag not in ("word", "name") or (key,) in cue_words():
        return token

    def likeness(word: str) -> float:
        shared = Prefix.similarity(key, word)
        derived = shared >= 4 and shared >= min(len(key), len(word)) - (shared > 4) and abs(len(key) - len(word)) < 4
        return max(name_similarity(key, word), _NEAR_SPELLING * derived)

    best = max((word for word in sheet.vocabulary if word[0] == key[0]), key=likeness, default="")
    return replace(token, key=best) if best and likeness(best) >= _NEAR_SPELLING else token


def _quotes(tokens: Sequence[Token], sheet: Sheet) -> Quotes:
    """Find every run of tokens that the table holds."""
    found: Quotes = {}
    for start, token in enumerate(tokens):
        places, end = sheet.index.get(token.key, []), start + 1
        while places:
            size = end - start
            fits = ((entry, _fit(entry, place, size)) for entry, place in places)
            whole, loose = _may_be_whole(tokens, start, end), _may_be_part(tokens, start, end)
            if kept := [(entry, fit) for entry, fit in fits if (loose if fit == "part" else whole)]:
                found[start, end] = kept
            following = (tokens[end].key,) if end < len(tokens) else None
            places = [(entry, at) for entry, at in places if entry.keys[at + size : at + size + 1] == following]
            end += 1
    return found


def _fit(entry: Entry, place: int, size: int) -> Fit:
    if size == len(entry.keys):
        return "full"
    edges = _edges(entry.text)
    return "item" if place in edges and place + size in edges else "part"


@lru_cache(maxsize=2**16)
def _edges(text: str) -> frozenset[int]:
    """Return the places in a cell where one of its items starts or ends."""
    tokens = tokenize(text)
    cuts = (n for n, token in enumerate(tokens) if token.gap.strip("-.'’·") or text[token.start - 1] == "\n")
    return frozenset((0, len(tokens), *cuts))


def _cuts_a_word(tokens: Sequence[Token], start: int, end: int) -> bool:
    return tokens[start].inner or (end < len(tokens) and tokens[end].inner)


def _may_be_whole(tokens: Sequence[Token], start: int, end: int) -> bool:
    if end - start > 1:
        return not all(token.key in lexicon.listed("empty_words") for token in tokens[start:end])
    return tokens[start].key not in lexicon.listed("empty_words") and not _cuts_a_word(tokens, start, end)


def _may_be_part(tokens: Sequence[Token], start: int, end: int) -> bool:
    if "function" in (tokens[start].tag, tokens[end - 1].tag) or _cuts_a_word(tokens, start, end):
        return False
    return end - start > 1 or tokens[start].numeric or len(tokens[start].key) > 1


def _adjective_quotes(tokens: Sequence[Token], sheet: Sheet) -> Iterator[tuple[Span, Quoted]]:
    """Link the adjectives that are spelt too unlike their country for `_respelled`."""
    for n, token in enumerate(tokens):
        yield (n, n + 1), _cells_named(phrases_of("adjectives").get((token.key,), ()), sheet)


def _alias_quotes(text: str, tokens: Sequence[Token], sheet: Sheet, aliases: Aliases) -> Iterator[tuple[Span, Quoted]]:
    for start in range(len(tokens)):
        for end in range(start + 1, min(start + _LONGEST_ALIAS, len(tokens)) + 1):
            if _may_be_part(tokens, start, end) and not tokens[start].numeric:
                yield (start, end), _cells_named(aliases(_words(text, tokens, start, end)), sheet)


def _cells_named(names: Iterable[str], sheet: Sheet) -> Quoted:
    spelt = filter(None, map(keys, names))
    found = (entry for name in spelt for entry, _ in sheet.index.get(name[0], ()) if entry.keys == name)
    return [(entry, "full") for entry in found if entry.rows]


def _longest(quotes: Quotes, numbers: dict[Span, Figure]) -> Iterator[Span]:
    """Choose spans that do not overlap: the longest first, and of those, one that is a whole cell or header."""

    def merit(span: Span) -> tuple[float, int]:
        whole = any(fit == "full" and entry.column for entry, fit in quotes.get(span, ()))
        return span[0] - span[1] - 0.5 * whole - 0.25 * (span in numbers), span[0]

    taken: set[int] = set()
    dated = [span for span, figure in numbers.items() if figure.day]
    for start, end in sorted({*quotes, *numbers}, key=merit):
        splits_a_date = any(first < edge < last for first, last in dated for edge in (start, end) if first not in taken)
        if taken.isdisjoint(range(start, end)) and not splits_a_date:
            taken.update(range(start, end))
            yield start, end


def _hits(found: Quoted) -> tuple[Hit, ...]:
    """Gather the rows of each column. A word that is some cell's whole text may still be meant loosely."""
    rows: dict[Column, dict[Fit, list[int]]] = {}
    for entry, fit in found:
        if entry.column and entry.rows:
            rows.setdefault(entry.column, {}).setdefault(fit, []).extend(entry.rows)
    hits = []
    for column, fits in rows.items():
        so_far = 0
        for fit in sorted(fits):
            hits.append(Hit(column, fit, so_far := so_far | row_set(fits[fit])))
    return tuple(hits)


def _form(tokens: Sequence[Token], figure: Figure | None) -> str:
    if figure and len(tokens) <= figure.end - figure.start + figure.tail:
        if figure.day or figure.compound:
            return "date" if figure.day else "compound"
        if tokens[0].tag == "ordinal":
            return "ordinal"
        return "year" if len(tokens[0].key) == 4 and 1700 < figure.amount < 2100 else "number"
    words = sum(not token.inner for token in tokens)
    return "word" if words == 1 and tokens[0].tag != "name" else "name"
