"""The names in a frame, and the entities that each might mean."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from kgaug import words
from kgaug.kb import Entity, KnowledgeBase, NameHit
from kgaug.match.model import MatchContext
from kgaug.sources import Target
from kgaug.tables import Frame
from kgaug.tables.items import Item, items
from kgaug.values import (
    HAN,
    Text,
    fold,
    is_name,
    is_placeholder,
    name_similarity,
    simplified,
    split_bracket,
    tokens,
    unquoted,
)

_MOST = 120  # candidates for one name
_PROBES = 4
_TRIES = 6  # searches for near names that each find pays for
_RANKS = {
    "address": 0,
    "title": 1,
    "label": 2,
    "short": 3,
    "alias": 4,
    "completed": 5,
    "variant": 6,
    "part": 7,
    "near": 8,
}

_Hits = dict[tuple[str, str], dict[str, tuple[str, str]]]  # for a name and its note: how each entity was found


@dataclass(slots=True, eq=False)
class Option:
    """One entity that a name might mean, and the evidence so far."""

    entity: Entity
    via: str  # one of `_RANKS`
    similarity: float
    spelling: str
    pointed: bool = False  # an editor's link leads to it
    agreements: dict[tuple[int, str, bool], float] = field(default_factory=dict)  # by column, property and direction
    features: dict[str, float] = field(default_factory=dict)
    weight: float = 0.0
    is_instance: bool = False  # of the column's concept itself, and not just of one below it


@dataclass(slots=True)
class Mention:
    record: int
    item: Item
    name: str
    options: list[Option]


def mentions(frame: Frame, column: int, kb: KnowledgeBase, context: MatchContext) -> list[Mention]:
    """Find the candidates for each name in a column."""
    header = frame.headers[column]
    if header.expect == "date":
        return []
    found: list[Mention] = []
    hits: _Hits = {}
    for record, cell in enumerate(frame.column(column)):
        for item in _whole_or_parts(cell.text, items(cell, header), kb):
            if name := item.name:
                if (name, item.note) not in hits:
                    hits[name, item.note] = _look_up(name, item.note, kb)
                found.append(Mention(record, item, name, []))
    if len(frame.records) > 1:  # in an infobox, no other row could bear a guess out
        _complete(hits, header.name, kb)
        _search_further(hits, kb, has_neighbours=len(frame.headers) > 1, is_key=column == frame.key)
    for mention in found:
        named = hits[mention.name, mention.item.note]
        pointed = linked_entity(mention.item.target, kb, context) if mention.item.target else None
        for iri, (via, spelling) in ({pointed: ("address", mention.name)} if pointed else named).items():
            similarity = _similarity(mention.name, spelling, via)
            mention.options.append(Option(kb.entity(iri), via, similarity, spelling, pointed=bool(pointed)))
    return found


def linked_entity(target: Target, kb: KnowledgeBase, context: MatchContext) -> str | None:
    """Return the entity of an editor's link: by the page itself, its address, a redirect, or its whole title."""
    if iri := context.resolve(target):
        return iri
    addresses = (
        (target.id, f"{target.site}/{target.id}") if target.id else (f"{target.site}/wiki/{quote(target.title)}",)
    )
    found = {hit.iri for address in addresses for hit in kb.names.at(address)}
    # A link with an id picks one of several senses, and its title does not say which.
    if not found and not target.id:
        sense = fold(split_bracket(target.title)[1])
        named = kb.names.exact(target.title)
        # 如果·爱 is not 如果“爱”, if the KB has both.
        spelled = {hit.iri for hit in named if _spelling(hit.name) == _spelling(target.title) and hit.via != "alias"}
        hits = [hit for hit in named if hit.via != "short" and (not spelled or hit.iri in spelled)]
        titled = {hit.iri for hit in hits if hit.via != "alias" and (sense or not kb.entity(hit.iri).sense)}
        found = titled or {hit.iri for hit in hits if hit.via == "alias" and len(hits) == 1}
    return found.pop() if len(found) == 1 else None


def _spelling(name: str) -> str:
    return simplified(unquoted(name)).casefold()


def _similarity(name: str, spelling: str, via: str) -> float:
    if via == "part":
        return 0.7 + 0.25 * len(name) / max(len(split_bracket(spelling)[0]), len(name))
    return max(name_similarity(name, spelling), 0.75) if via == "near" else 1.0


def _whole_or_parts(text: str, parts: Sequence[Item], kb: KnowledgeBase) -> Sequence[Item]:
    """Keep a cell whole where the KB has that name, as for `Earth, Wind & Fire` or `1984`."""
    if (len(parts) > 1 and not any(part.target for part in parts)) or (len(parts) == 1 and not parts[0].name):
        named = len(text) < 200 and "\n" not in text and any(map(str.isalpha, text)) and not is_placeholder(text)
        if named and is_name(text) and isinstance(parts[0].value, Text) and kb.names.exact(text):
            return [Item(text, Text(text))]
    return parts


def _look_up(name: str, note: str, kb: KnowledgeBase) -> dict[str, tuple[str, str]]:
    hits = [
        (hit, str(hit.via)) for each in (name, *([f"{name} ({note})"] if note else ())) for hit in kb.names.exact(each)
    ]
    if not hits:
        hits = [(hit, str(hit.via)) for hit in kb.names.filling(name)]
    if not hits:
        hits = [(hit, "variant") for variant in _variants(name, note) for hit in kb.names.exact(variant)]
    if not hits and name.isascii():
        hits = [(hit, "near") for hit in kb.names.alike(name)]
    return _best(hits)


def _complete(hits: _Hits, header: str, kb: KnowledgeBase) -> None:
    """Try the word that a column leaves off: under County, Benton is Benton County; among mounts, Steele is one."""
    if all(HAN.search(name) for name, _ in hits):
        return
    spellings = [{spelling.partition(" (")[0] for _, spelling in found.values()} for found in hits.values()]
    ends = Counter(
        word for found in spellings for word in {each.split()[n] for each in found if " " in each for n in (0, -1)}
    )
    common = [
        word
        for word, count in sorted(ends.items(), key=lambda pair: (-pair[1], pair))[:2]
        if count >= max(3, len(hits) / 20)
    ]
    tried = dict.fromkeys(word.casefold() for word in (*tokens(header)[-1:], *common) if word.isascii())
    for (name, _), found in hits.items():
        for word in tried if not HAN.search(name) else ():
            forms = (f"{name} {word}", f"{word} {name}") if word not in name.casefold() else ()
            for hit in (hit for form in forms for hit in kb.names.exact(form)):
                found.setdefault(hit.iri, ("completed", hit.name))


def _variants(name: str, note: str) -> Iterator[str]:
    """Yield the other ways in which lists write a name."""
    if HAN.search(name):
        if found := re.fullmatch(r"([^a-zA-Z]{3,}?) ?[A-Z][a-z]+ [A-Za-z .]+", name):  # with its original
            yield found[1]
        return
    if len(parts := [part for part in re.split(r" ?[\[\](/*|] ?| [-–] | \?", name) if part]) > 1:
        yield from parts[:2]
    if found := re.fullmatch(r"([^,]+), ?([^,]+)", parts[0] if parts else name):
        yield f"{found[2]} {found[1]}"
    if "," in name:
        yield name.rpartition(",")[0]
        yield name.partition(",")[0]
    yield name[4:] if name.lower().startswith("the ") else f"The {name}"
    for short, long in words.table("abbreviations").items():
        if f" {short} " in f" {name} " or f" {long} " in f" {name} ":
            yield f" {name} ".replace(f" {short} ", f" {long} ")
            yield f" {name} ".replace(f" {long} ", f" {short} ")
    if note[:1].isupper() and " " in note:
        yield note


def _search_further(hits: _Hits, kb: KnowledgeBase, has_neighbours: bool, is_key: bool) -> None:
    """Search for near and longer names, which is slow, where the column's other names or a few tries promise some."""
    missing = [key for key, found in hits.items() if not found]
    probes = missing[:: max(len(missing) // _PROBES, 1)][:_PROBES]
    promising, close = len(missing) <= 0.85 * len(hits), 0
    for tried, key in enumerate(dict.fromkeys(probes + missing)):
        if key not in probes and close < 2 and not promising:
            return
        pays = is_key or tried < _TRIES * (close + 1)
        near = kb.names.near(key[0]) if pays and (has_neighbours or not HAN.search(key[0])) else []
        hits[key] = _best([*((hit, "near") for hit in near), *((hit, "part") for hit in kb.names.containing(key[0]))])
        close += any(name_similarity(key[0], hit.name) >= 0.85 for hit in near)


def _best(hits: Iterable[tuple[NameHit, str]]) -> dict[str, tuple[str, str]]:
    """Keep each entity once, under the closest way in which it was found."""
    found: dict[str, tuple[str, str]] = {}
    for hit, via in sorted(hits, key=lambda pair: (_RANKS[pair[1]], pair[0])):
        if len(found) < _MOST:
            found.setdefault(hit.iri, (via, hit.name))
    return found
