"""Searches for a column's names: the quick ones for all, and the slow ones only where they promise something."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, get_args

from kgaug import words
from kgaug.kb import KnowledgeBase, NameHit
from kgaug.tables import Frame
from kgaug.values import name_similarity, tokens
from kgaug.words import is_unspaced

# From a name to an entity, the closest first. The first five are the name index's own.
Route = Literal["address", "title", "label", "short", "alias", "completed", "variant", "part", "near"]

_RANKS = {route: rank for rank, route in enumerate(get_args(Route))}
_MOST_CANDIDATES = 120  # for one name

_LEFT_OFF_WORDS = 2  # that are tried, besides the header's
_FEWEST_WITH_WORD = 3  # names whose entities must share a word, for it to be tried on the others
_NAMES_FOR_EACH_WITH_WORD = 20  # in a long column it must also be one in so many

_PROBES = 4  # missing names, spread over the column, that always get the slow searches
_FEWEST_CLOSE = 2  # finds among those, for the others to be searched too
_MOSTLY_MISSING = 0.85  # where a smaller share of the names is missing, they are searched without such finds
_TRIES = 6  # searches for near names that each close find pays for, outside the key column
_CLOSE = 0.85  # the similarity of a close find

_WITH_ORIGINAL = re.compile(r"([^a-zA-Z]{3,}?) ?[A-Z][a-z]+ [A-Za-z .]+")  # a translated name, then its original
_SEPARATOR = re.compile(r" ?[\[\](/*|] ?| [-–] | \?")
_INVERTED = re.compile(r"([^,]+), ?([^,]+)")  # Darwin, Charles


class Query(NamedTuple):
    name: str
    note: str


class Finding(NamedTuple):
    route: Route
    spelling: str  # the KB's


Findings = dict[Query, dict[str, Finding]]  # by the IRI of each entity


def search_column(queries: Sequence[Query], frame: Frame, column: int, kb: KnowledgeBase) -> Findings:
    findings = {query: _look_up(query, kb) for query in dict.fromkeys(queries)}
    if len(frame.records) > 1:  # in an infobox, no other row could bear a guess out
        _complete(findings, frame.headers[column].name, kb)
        _search_further(findings, kb, has_neighbours=len(frame.headers) > 1, is_key=column == frame.key)
    return findings


def _look_up(query: Query, kb: KnowledgeBase) -> dict[str, Finding]:
    """Try the quick searches in turn, until one finds something."""
    name, note = query
    hits = kb.names.exact(name)
    if note:
        hits = hits + kb.names.exact(f"{name} ({note})")
    if hits := hits or kb.names.filling(name):
        return _closest((hit.via, hit) for hit in hits)
    if hits := [hit for variant in _variants(name, note) for hit in kb.names.exact(variant)]:
        return _closest(("variant", hit) for hit in hits)
    if name.isascii():
        return _closest(("near", hit) for hit in kb.names.alike(name))
    return {}


def _variants(name: str, note: str) -> Iterator[str]:
    """Yield the other ways in which lists write a name."""
    if is_unspaced(name):
        if translated := _WITH_ORIGINAL.fullmatch(name):
            yield translated[1]
        return
    parts = [part for part in _SEPARATOR.split(name) if part]
    if len(parts) > 1:
        yield from parts[:2]
    if inverted := _INVERTED.fullmatch(parts[0] if parts else name):
        yield f"{inverted[2]} {inverted[1]}"
    if "," in name:
        yield name.rpartition(",")[0]
        yield name.partition(",")[0]
    yield name[len("the ") :] if name.lower().startswith("the ") else f"The {name}"
    padded = f" {name} "
    for short, long in words.table("abbreviations").items():
        if f" {short} " in padded or f" {long} " in padded:
            yield padded.replace(f" {short} ", f" {long} ")
            yield padded.replace(f" {long} ", f" {short} ")
    if note[:1].isupper() and " " in note:
        yield note


def _complete(findings: Findings, header: str, kb: KnowledgeBase) -> None:
    """Try the word that a column leaves off: under County, Benton is Benton County; among mounts, Steele is one."""
    spaced = [query for query in findings if not is_unspaced(query.name)]
    if not spaced:
        return
    likely_words = (*tokens(header)[-1:], *_common_end_words(findings))
    for word in dict.fromkeys(word.casefold() for word in likely_words if word.isascii()):
        for query in spaced:
            if word in query.name.casefold():
                continue
            for hit in kb.names.exact(f"{query.name} {word}") + kb.names.exact(f"{word} {query.name}"):
                findings[query].setdefault(hit.iri, Finding("completed", hit.name))


def _common_end_words(findings: Findings) -> list[str]:
    """Return the words with which many of the entities found so far begin or end their names."""
    counts: Counter[str] = Counter()
    for by_iri in findings.values():
        spellings = {finding.spelling.partition(" (")[0] for finding in by_iri.values()}
        phrases = [spelling.split() for spelling in spellings if " " in spelling]
        counts.update({word for phrase in phrases for word in (phrase[0], phrase[-1])})
    least = max(_FEWEST_WITH_WORD, len(findings) / _NAMES_FOR_EACH_WITH_WORD)
    commonest = sorted(counts, key=lambda word: (-counts[word], word))[:_LEFT_OFF_WORDS]
    return [word for word in commonest if counts[word] >= least]


def _search_further(findings: Findings, kb: KnowledgeBase, has_neighbours: bool, is_key: bool) -> None:
    """Search for near and longer names, which is slow, where the column's other names or a few tries promise some."""
    missing = [query for query, by_iri in findings.items() if not by_iri]
    step = max(len(missing) // _PROBES, 1)
    probes = missing[::step][:_PROBES]
    is_promising = len(missing) <= _MOSTLY_MISSING * len(findings)
    close_finds = 0
    for tries, query in enumerate(dict.fromkeys(probes + missing)):
        if query not in probes and close_finds < _FEWEST_CLOSE and not is_promising:
            return
        pays = is_key or tries < _TRIES * (close_finds + 1)
        # A near name without spaces is only believed if the rest of its row bears it out.
        may_be_believed = has_neighbours or not is_unspaced(query.name)
        near = kb.names.near(query.name) if pays and may_be_believed else []
        hits: list[tuple[Route, NameHit]] = [("near", hit) for hit in near]
        hits += [("part", hit) for hit in kb.names.containing(query.name)]
        findings[query] = _closest(hits)
        if any(name_similarity(query.name, hit.name) >= _CLOSE for hit in near):
            close_finds += 1


def _closest(hits: Iterable[tuple[Route, NameHit]]) -> dict[str, Finding]:
    """Keep each entity once, under the closest route that leads to it."""
    by_iri: dict[str, Finding] = {}
    for route, hit in sorted(hits, key=lambda pair: (_RANKS[pair[0]], pair[1])):
        by_iri.setdefault(hit.iri, Finding(route, hit.name))
        if len(by_iri) == _MOST_CANDIDATES:
            break
    return by_iri
