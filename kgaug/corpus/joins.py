"""Which pages' mentions of a name are one thing. The name alone never says so."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import msgspec

from kgaug.corpus.entities import Node
from kgaug.corpus.mentions import Mention
from kgaug.corpus.names import is_common, is_distinctive
from kgaug.interpret import EntityClass
from kgaug.interpret.kb_classes import NAMED_CLASSES, are_compatible
from kgaug.sources import Target
from kgaug.values import fold

SCHEMA = """
CREATE TEMP TABLE mentions (name TEXT, page TEXT, mention BLOB);
CREATE TEMP TABLE companies (page TEXT PRIMARY KEY, names BLOB) WITHOUT ROWID;
CREATE TABLE joins (page TEXT, name TEXT, identity BLOB, PRIMARY KEY (page, name)) WITHOUT ROWID;
"""
_OF_REPEATED_NAMES = """
SELECT name, page, mention FROM mentions
WHERE name IN (SELECT name FROM mentions GROUP BY name HAVING count(*) > 1) ORDER BY name, page"""

_COMPARED = 24  # earlier mentions that each is compared with, so that time grows with the corpus and not its square
_YEARS_APART = 1  # a film may be shot, shown and awarded in different years; a remake comes later
_LEAST_COMPANY = 2  # other names that two pages must share
_CHANCE = 1e-4  # an ample estimate of how often two unrelated names are equal
_COMPANY_CLASSES = ("Person", "Organization", "CreativeWork", "Event", "Product")


class Identity(msgspec.Struct, frozen=True, array_like=True):
    """The thing that several pages mention. It is a page's entity, or else an editor's target, or else new."""

    entity_class: EntityClass
    entity: Node | None
    target: Target | None
    distinction: str  # from other joined things of its name


class PackedMentions(msgspec.Struct, frozen=True):
    """A page's mentions as they are stored, so that the one process which stores them has nothing to work out."""

    by_name: dict[str, bytes]  # by the match key of each name
    company: bytes  # the match keys of the rare names


NO_MENTIONS = PackedMentions({}, msgspec.msgpack.encode([]))


class _Sighting(NamedTuple):
    page: str
    mention: Mention


@dataclass(eq=False)
class _Group:
    """Mentions that are one thing, and what a further one must not contradict."""

    members: list[_Sighting]
    classes: Counter[EntityClass]
    years: set[int]
    entity: Node | None
    target: Target | None

    @staticmethod
    def of(sighting: _Sighting) -> "_Group":
        mention = sighting.mention
        return _Group([sighting], Counter([mention.entity_class]), set(mention.years), mention.entity, mention.target)

    def may_join(self, other: "_Group") -> bool:
        years = self.years | other.years
        if years and max(years) - min(years) > _YEARS_APART:
            return False
        if self.entity and other.entity and self.entity.iri != other.entity.iri:
            return False
        if self.target and other.target and self.target.key != other.target.key:
            return False
        return all(_are_alike(one, another) for one in self.classes for another in other.classes)

    def take(self, other: "_Group") -> None:
        self.members += other.members
        self.classes += other.classes
        self.years |= other.years
        self.entity = self.entity or other.entity
        self.target = self.target or other.target

    @property
    def entity_class(self) -> EntityClass:
        return max(sorted(self.classes), key=self.classes.__getitem__)

    @property
    def distinction(self) -> str:
        """What its IRI is made of besides its name. No page is part of that, so pages may come and go."""
        is_dated = self.entity_class == "CreativeWork" and self.years
        if is_dated:
            return f"CreativeWork {min(self.years)}"
        return self.entity_class if self.entity_class in ("Person", "CreativeWork") else ""


def packed(mentions: Sequence[Mention]) -> PackedMentions:
    by_name = {fold(mention.name): msgspec.msgpack.encode(mention) for mention in mentions}
    company = [fold(mention.name) for mention in mentions if _is_company(mention)]
    return PackedMentions(by_name, msgspec.msgpack.encode(company))


def note(db: sqlite3.Connection, page: str, mentions: PackedMentions) -> None:
    rows = ((name, page, mention) for name, mention in mentions.by_name.items())
    db.executemany("INSERT INTO mentions VALUES (?, ?, ?)", rows)
    db.execute("INSERT OR REPLACE INTO companies VALUES (?, ?)", [page, mentions.company])


def join(db: sqlite3.Connection) -> None:
    """Give the mentions that are one thing the same identity."""

    @lru_cache(maxsize=2**10)
    def company(page: str) -> frozenset[str]:
        (names,) = db.execute("SELECT names FROM companies WHERE page = ?", [page]).fetchone()
        return msgspec.msgpack.decode(names, type=frozenset[str])

    for name, rows in groupby(db.execute(_OF_REPEATED_NAMES), lambda row: row[0]):
        sightings = [_Sighting(page, msgspec.msgpack.decode(stored, type=Mention)) for _, page, stored in rows]
        for group, identity in _identities(_groups(sightings, company)):
            encoded = msgspec.msgpack.encode(identity)
            joined = [(member.page, name, encoded) for member in group.members if not member.mention.entity]
            db.executemany("INSERT OR REPLACE INTO joins VALUES (?, ?, ?)", joined)


def _groups(sightings: Sequence[_Sighting], company: Callable[[str], frozenset[str]]) -> list[_Group]:
    """Join mentions pair by pair, the surest pairs first, unless the two groups contradict each other."""
    groups = {each.page: _Group.of(each) for each in sightings}

    def unite(one: _Sighting, other: _Sighting) -> None:
        large, small = sorted((groups[one.page], groups[other.page]), key=lambda group: -len(group.members))
        if large is not small and large.may_join(small):
            large.take(small)
            groups.update({each.page: large for each in small.members})

    for keys_of in (_links, _marks, _roles):
        for one, other in _sharing(sightings, keys_of):
            unite(one, other)
    for place, one in enumerate(sightings):
        for other in sightings[max(place - _COMPARED, 0) : place]:
            if groups[one.page] is not groups[other.page] and _keep_company(one, other, company):
                unite(other, one)
    return [group for group in dict.fromkeys(groups.values()) if len(group.members) > 1]


def _sharing(
    sightings: Sequence[_Sighting], keys_of: Callable[[Mention], Sequence[str | int]]
) -> Iterator[tuple[_Sighting, _Sighting]]:
    """Yield pairs of mentions that have a key in common."""
    earlier: dict[str | int, list[_Sighting]] = {}
    for sighting in sightings:
        for key in keys_of(sighting.mention):
            others = earlier.setdefault(key, [])
            yield from ((other, sighting) for other in others[-_COMPARED:])
            others.append(sighting)


def _links(mention: Mention) -> list[str]:
    return [mention.target.key] if mention.target else []


def _marks(mention: Mention) -> list[int]:
    return sorted(mention.marks)


def _roles(mention: Mention) -> list[str]:
    """A distinctive name in the same role is the same thing, as one publisher is on the pages of two books."""
    if not mention.is_local and is_distinctive(mention.name, mention.entity_class):
        return sorted(mention.roles)
    return sorted(mention.naming_roles)


def _keep_company(one: _Sighting, other: _Sighting, company: Callable[[str], frozenset[str]]) -> bool:
    """Tell whether two pages share more other names than chance would give them, as two players share opponents.

    Titles are used again and again, so two works must be of one year too.
    """
    if not _is_company(one.mention) or not _is_company(other.mention):
        return False
    if one.mention.entity_class == "CreativeWork" and one.mention.years.isdisjoint(other.mention.years):
        return False
    names, other_names = company(one.page), company(other.page)
    shared = len(names & other_names) - 1
    return shared >= max(_LEAST_COMPANY, _CHANCE * len(names) * len(other_names))


def _is_company(mention: Mention) -> bool:
    is_rare = not mention.is_local and not is_common(mention.name, mention.entity_class)
    return mention.entity_class in _COMPANY_CLASSES and is_rare


def _are_alike(one: EntityClass, other: EntityClass) -> bool:
    """A thing of no known class may be an honour or an event, but is not taken for a person or a work."""
    if (one in NAMED_CLASSES) != (other in NAMED_CLASSES):
        return {one, other}.isdisjoint(("Person", "CreativeWork"))
    return are_compatible(one, other)


def _identities(groups: Sequence[_Group]) -> Iterator[tuple[_Group, Identity]]:
    """Only where two groups would get one IRI does each take its first page into it."""
    alike = Counter(group.distinction for group in groups if not group.entity and not group.target)
    for group in groups:
        distinction = group.distinction
        if alike[distinction] > 1:
            distinction += " " + min(each.page for each in group.members)
        yield group, Identity(group.entity_class, group.entity, group.target, distinction)
