"""Generated Chinese tables of places and people with namesakes, for a KB that lacks a third of them.

Each table has some context and no links. Names are split by hash into a part to train on and a part to score.
"""

import argparse
import random
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from pyoxigraph import NamedNode, RdfFormat, serialize

from kgaug.identity import digest
from kgaug.interpret import Knowledge, Pin, RegionPin, read
from kgaug.kb import Entity, KnowledgeBase
from kgaug.kb.load import load
from kgaug.match import MatchContext
from kgaug.tables import Table
from kgaug.tables.grid import grid_of
from kgaug.values import Text, is_name
from kgaug.words import unspaced_letters
from training.gold import GoldTable

_PLACES, _PEOPLE = ("镇", "乡", "街道"), ("人物", "演员")  # the labels of their concepts
_TABLES = 60  # of each sort
_ROWS = 10
_FEWEST_TOWNSHIPS = 5  # of a county that gets a table
_AREAS = range(5, 200)
_LETTERS_OF_PERSON, _LETTERS_OF_VALUE = range(2, 4), range(2, 12)

Part = Literal["train", "test"]
Row = tuple[Entity, str]  # with its other cell


def is_removed(iri: str) -> bool:
    return int(digest("removed", iri), 16) % 3 == 0


def thinned(args: argparse.Namespace, whole: KnowledgeBase) -> KnowledgeBase:
    """Return the KB without a third of its townships and people."""
    folder = args.scratch / f"thinned-{whole.folder.name}"
    if not (folder / "census.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
        gone = {NamedNode(entity.iri) for entity in _instances(whole, _PLACES + _PEOPLE) if is_removed(entity.iri)}
        kept = (quad.triple for quad in whole.store if quad.subject not in gone and quad.object not in gone)
        file = args.scratch / "thinned.nt"
        serialize(kept, file, RdfFormat.N_TRIPLES)
        load([file], folder)
    return KnowledgeBase(folder)


def tables(whole: KnowledgeBase, part: Part) -> Iterator[GoldTable]:
    chance = random.Random(part)
    places = [place for place in _instances(whole, _PLACES) if _part_of(place) == part and place.links]
    people = [person for person in _instances(whole, _PEOPLE) if _part_of(person) == part and _is_personal(person)]
    yield from _counties(places, whole, chance)
    yield from _scattered_places(places, whole, chance)
    yield from _people(people, whole, chance)


def _counties(places: Sequence[Entity], kb: KnowledgeBase, chance: random.Random) -> Iterator[GoldTable]:
    """Only the page tells these townships from their namesakes."""
    townships = defaultdict(list)
    for place in places:
        townships[_county_of(place)].append(place)
    counties = sorted(county for county, own in townships.items() if len(own) >= _FEWEST_TOWNSHIPS)
    for county in chance.sample(counties, _TABLES):
        rows = [(place, str(chance.choice(_AREAS))) for place in townships[county]]
        name = kb.label(county)
        yield _table(["名称", "面积"], rows, MatchContext(county, name, f"{name} 行政区划"))


def _scattered_places(places: Sequence[Entity], kb: KnowledgeBase, chance: random.Random) -> Iterator[GoldTable]:
    """Only the row tells these from their namesakes."""
    ambiguous = [place for place in places if _has_namesake(place, kb)]
    for _ in range(_TABLES):
        rows = [(place, kb.label(_county_of(place))) for place in chance.sample(ambiguous, _ROWS)]
        yield _table(["名称", "所属地区"], rows, MatchContext(text="全国重点镇"))


def _people(people: Sequence[Entity], kb: KnowledgeBase, chance: random.Random) -> Iterator[GoldTable]:
    """At least half of these have namesakes, and each row has one value that the KB gives its person."""
    described = [person for person in people if _telling(person, kb)]
    ambiguous = [person for person in described if _has_namesake(person, kb)]
    for _ in range(_TABLES):
        chosen = chance.sample(ambiguous, _ROWS // 2) + chance.sample(described, _ROWS // 2)
        rows = [(person, chance.choice(_telling(person, kb))) for person in chosen]
        yield _table(["姓名", "相关人物或作品"], rows, MatchContext(text="人物"))


def _instances(kb: KnowledgeBase, labels: Sequence[str]) -> list[Entity]:
    is_a, iris = NamedNode(kb.profile.types[0]), set()
    for concept in kb.census.concepts:
        if kb.label(concept) in labels:
            iris |= {quad.subject.value for quad in kb.store.quads_for_pattern(None, is_a, NamedNode(concept))}
    return [kb.entity(iri) for iri in sorted(iris)]


def _part_of(entity: Entity) -> Part:
    return "train" if int(digest("part", entity.labels[0]), 16) % 2 else "test"


def _county_of(place: Entity) -> str:
    return next(iter(place.links))


def _has_namesake(entity: Entity, kb: KnowledgeBase) -> bool:
    return len({hit.iri for hit in kb.names.exact(entity.labels[0])}) > 1


def _is_personal(person: Entity) -> bool:
    name = person.labels[0]
    return len(name) in _LETTERS_OF_PERSON and len(unspaced_letters(name)) == len(name)


def _telling(person: Entity, kb: KnowledgeBase) -> list[str]:
    """List the values of a person that the thinned KB keeps."""
    gone = {kb.label(iri) for iri in person.links if is_removed(iri)}
    texts = {value.text for values in person.values.values() for value in values if isinstance(value, Text)}
    return sorted(text for text in texts - gone - {*person.labels} if is_name(text) and len(text) in _LETTERS_OF_VALUE)


def _table(headers: list[str], rows: Sequence[Row], context: MatchContext) -> GoldTable:
    grid = [headers, *([entity.labels[0], other] for entity, other in rows)]
    table = Table(0, grid_of(grid), plain=True, id=digest(grid))
    reading = read(table, Knowledge(), Pin(interpretations=(RegionPin(key=0),)))
    cells = [[row, 0, entity.iri] for row, (entity, _) in enumerate(rows, 1)]
    return GoldTable("namesakes", table.id, reading, context, {"cells": cells})
