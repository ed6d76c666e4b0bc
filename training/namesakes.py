"""Generated Chinese tables of places and people with namesakes, for a KB that lacks a third of them.

Each table has some context and no links. Names are split by hash into a part to train on and a part to score.
"""

import argparse
import random
import shutil
from collections import defaultdict
from collections.abc import Iterator, Sequence

from pyoxigraph import NamedNode, RdfFormat, serialize

from kgaug.identity import digest
from kgaug.interpret import Knowledge, Pin, RegionPin, read
from kgaug.kb import Entity, KnowledgeBase
from kgaug.kb.load import load
from kgaug.match import MatchContext
from kgaug.tables import Table
from kgaug.tables.grid import grid_of
from kgaug.values import HAN, Text, is_name
from training.gold import Case

_PLACES, _PEOPLE, _WITHIN = ("镇", "乡", "街道"), ("人物", "演员"), "所属地区"
_TABLES = 60  # of each sort

Row = tuple[Entity, list[str]]


def is_removed(iri: str) -> bool:
    return int(digest("removed", iri), 16) % 3 == 0


def thinned(args: argparse.Namespace, whole: KnowledgeBase) -> KnowledgeBase:
    """Return the KB without a third of its townships and people."""
    folder = args.scratch / f"thinned-{whole.folder.name}"
    if not (folder / "census.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
        gone = {NamedNode(each.iri) for each in instances(whole, _PLACES + _PEOPLE) if is_removed(each.iri)}
        kept = (quad.triple for quad in whole.store if quad.subject not in gone and quad.object not in gone)
        serialize(kept, file := args.scratch / "thinned.nt", RdfFormat.N_TRIPLES)
        load([file], folder)
    return KnowledgeBase(folder)


def instances(kb: KnowledgeBase, labels: Sequence[str]) -> list[Entity]:
    concepts = [NamedNode(iri) for iri in kb.census.concepts if kb.label(iri) in labels]
    typed = (
        quad for each in concepts for quad in kb.store.quads_for_pattern(None, NamedNode(kb.profile.types[0]), each)
    )
    return [kb.entity(iri) for iri in sorted({quad.subject.value for quad in typed})]


def cases(whole: KnowledgeBase, part: str) -> Iterator[Case]:
    """Yield the tables of the part `train` or `test`."""
    chance = random.Random(part)

    def mine(name: str) -> bool:
        return (int(digest("part", name), 16) % 2 == 0) == (part == "test")

    def shares_name(entity: Entity) -> bool:
        return len({hit.iri for hit in whole.names.exact(entity.labels[0])}) > 1

    places = [each for each in instances(whole, _PLACES) if mine(each.labels[0]) and each.links]
    counties = defaultdict(list)
    for place in places:
        counties[next(iter(place.links))].append(place)
    for county in chance.sample(sorted(iri for iri, found in counties.items() if len(found) > 4), _TABLES):
        rows = [(place, [str(chance.randrange(5, 200))]) for place in counties[county]]
        name = whole.label(county)
        yield _case(["名称", "面积"], rows, MatchContext(county, name, f"{name} 行政区划"))
    ambiguous = [each for each in places if shares_name(each)]
    for _ in range(_TABLES):
        rows = [(place, [whole.label(next(iter(place.links)))]) for place in chance.sample(ambiguous, 10)]
        yield _case(["名称", _WITHIN], rows, MatchContext(text="全国重点镇"))
    people = [each for each in instances(whole, _PEOPLE) if mine(each.labels[0]) and _is_personal(each.labels[0])]
    namesakes = [each for each in people if shares_name(each) and _telling(each, whole)]
    others = [each for each in people if _telling(each, whole)]
    for _ in range(_TABLES):
        chosen = chance.sample(namesakes, 5) + chance.sample(others, 5)
        rows = [(person, [chance.choice(_telling(person, whole))]) for person in chosen]
        yield _case(["姓名", "相关人物或作品"], rows, MatchContext(text="人物"))


def _is_personal(name: str) -> bool:
    return 2 <= len(name) <= 3 and len(HAN.findall(name)) == len(name)


def _telling(person: Entity, kb: KnowledgeBase) -> list[str]:
    """List the values of a person that the thinned KB keeps."""
    gone = {kb.label(iri) for iri in person.links if is_removed(iri)}
    names = (value.text for values in person.values.values() for value in values if isinstance(value, Text))
    return sorted(
        {name for name in names if is_name(name) and 1 < len(name) < 12 and name not in gone} - {*person.labels}
    )


def _case(headers: list[str], rows: Sequence[Row], context: MatchContext) -> Case:
    grid = [headers, *([entity.labels[0], *rest] for entity, rest in rows)]
    table = Table(0, grid_of(grid), plain=True, id=digest(grid))
    cells = [[row, 0, entity.iri] for row, (entity, _) in enumerate(rows, 1)]
    return Case(
        "namesakes",
        table.id,
        read(table, Knowledge(), Pin(interpretations=(RegionPin(key=0),))),
        context,
        {"cells": cells},
    )
