"""The names in a frame, and the entities that each might mean."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote

from kgaug.kb import Entity, Hit, KnowledgeBase
from kgaug.match.model import Context
from kgaug.sources import Target
from kgaug.tables import Frame
from kgaug.tables.items import Item, items
from kgaug.values import Text, fold, is_name, is_placeholder, name_similarity, split_bracket

_MOST = 120  # candidates for one name
_PROBES = 4
_RANKS = {"address": 0, "title": 1, "label": 2, "short": 3, "alias": 4, "variant": 5, "near": 6}


@dataclass(slots=True)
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


@dataclass(slots=True)
class Mention:
    record: int
    item: Item
    name: str
    options: list[Option]


def mentions(frame: Frame, column: int, kb: KnowledgeBase, context: Context) -> list[Mention]:
    """Find the candidates for each name in a column."""
    header = frame.headers[column]
    if header.expect == "date":
        return []
    found: list[Mention] = []
    hits: dict[tuple[str, str], dict[str, tuple[str, str]]] = {}
    for record, cell in enumerate(frame.column(column)):
        for item in _whole_or_parts(cell.text, items(cell, header), kb):
            if name := item.name:
                if (name, item.note) not in hits:
                    hits[name, item.note] = _look_up(name, item.note, kb)
                found.append(Mention(record, item, name, []))
    _add_misspellings(hits, kb)
    for mention in found:
        named = hits[mention.name, mention.item.note]
        pointed = linked_entity(mention.item.target, kb, context) if mention.item.target else None
        for iri, (via, spelling) in ({pointed: ("address", mention.name)} if pointed else named).items():
            similarity = name_similarity(mention.name, spelling) if via == "near" else 1.0
            mention.options.append(Option(kb.entity(iri), via, similarity, spelling, pointed=bool(pointed)))
    return found


def linked_entity(target: Target, kb: KnowledgeBase, context: Context) -> str | None:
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
        hits = [hit for hit in kb.names.exact(target.title) if hit.via != "short"]
        titled = {hit.iri for hit in hits if hit.via != "alias" and fold(kb.entity(hit.iri).sense) == sense}
        found = titled or {hit.iri for hit in hits if hit.via == "alias" and len(hits) == 1}
    return found.pop() if len(found) == 1 else None


def _whole_or_parts(text: str, parts: Sequence[Item], kb: KnowledgeBase) -> Sequence[Item]:
    """Keep a cell whole where the KB has that name, as for `Earth, Wind & Fire` or `1984`."""
    if (len(parts) > 1 and not any(part.target for part in parts)) or (len(parts) == 1 and not parts[0].name):
        named = len(text) < 200 and "\n" not in text and any(map(str.isalpha, text)) and not is_placeholder(text)
        if named and is_name(text) and isinstance(parts[0].value, Text) and kb.names.exact(text):
            return [Item(text, Text(text))]
    return parts


def _look_up(name: str, note: str, kb: KnowledgeBase) -> dict[str, tuple[str, str]]:
    hits = kb.names.exact(name) + (kb.names.exact(f"{name} ({note})") if note else [])
    found = _best((hit, hit.via) for hit in hits)
    return found or _best((hit, "variant") for variant in _variants(name) for hit in kb.names.exact(variant))


def _variants(name: str) -> Iterator[str]:
    """Yield the other ways in which lists write a name."""
    if not name.isascii() and not re.search("[A-Za-z]", name):
        return
    if found := re.fullmatch(r"([^,]+), ?([^,]+)", name):
        yield f"{found[2]} {found[1]}"
        yield found[1]
    yield name[4:] if name.lower().startswith("the ") else f"The {name}"
    if "&" in name or " and " in name:
        yield name.replace("&", "and") if "&" in name else name.replace(" and ", " & ")


def _add_misspellings(hits: dict[tuple[str, str], dict[str, tuple[str, str]]], kb: KnowledgeBase) -> None:
    """Search for near names, which is slow, where a few tries show that the column has them."""
    missing = [key for key, found in hits.items() if not found]
    probes = missing[:: max(len(missing) // _PROBES, 1)][:_PROBES]
    close = 0
    for key in dict.fromkeys(probes + missing):
        if key not in probes and close < 2 and len(missing) * 2 > len(hits):
            return
        near = kb.names.near(key[0])
        hits[key] = _best((hit, "near") for hit in near)
        close += any(name_similarity(key[0], hit.name) >= 0.85 for hit in near)


def _best(hits: Iterable[tuple[Hit, str]]) -> dict[str, tuple[str, str]]:
    """Keep each entity once, under the closest way in which it was found."""
    found: dict[str, tuple[str, str]] = {}
    for hit, via in sorted(hits, key=lambda pair: (_RANKS[pair[1]], pair[0])):
        if len(found) < _MOST:
            found.setdefault(hit.iri, (via, hit.name))
    return found
