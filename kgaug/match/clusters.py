"""Similar tables, clustered by their concepts and matched as one. Small, sparse tables match badly alone."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec import Struct

from kgaug.identity import digest
from kgaug.kb import KnowledgeBase
from kgaug.match.matcher import Match
from kgaug.match.model import MatchContext, Method, Prior
from kgaug.tables import Cell, Frame, Record
from kgaug.tables.items import items
from kgaug.values import Header, fold, synonyms

Vector = dict[str, float]  # by concept, the strongest first

_SIMILAR = 0.8  # the cosine from which a table joins a cluster
_INDEXED = 2  # concepts of a vector; similar vectors share one of their strongest
_CONCEPTS = 8  # of a vector
_NAMESAKES = 20  # of a name, whose concepts count
# A merged table is kept to this size, since more rows tell nothing new.
_ROWS_OF_A_TABLE, _TABLES, _COLUMNS = 40, 12, 25
_FEWEST_SHARED = 3  # names, for two columns with different headers to be one
_KEY = 0  # the key's column in a merged table


class TableSample(Struct, frozen=True):
    """The top of a relational frame, and its concept vector."""

    frame: Frame
    vector: Vector


class Cluster(Struct, frozen=True):
    vector: Vector  # of its first table
    prior: Prior = Prior()


class Clusters:
    """Clusters, indexed by their strongest concepts so that a table is compared with few."""

    def __init__(self, clusters: Iterable[Cluster] = ()) -> None:
        self._all: list[Cluster] = []
        self._by_concept: dict[str, list[int]] = {}
        for cluster in clusters:
            self.add(cluster)

    def add(self, cluster: Cluster) -> int:
        """Return the cluster's number."""
        number = len(self._all)
        self._all.append(cluster)
        for concept in islice(cluster.vector, _INDEXED):
            self._by_concept.setdefault(concept, []).append(number)
        return number

    def find(self, vector: Vector) -> int | None:
        """Return the number of the first cluster that a table is similar to."""
        near = {number for concept in islice(vector, _INDEXED) for number in self._by_concept.get(concept, ())}
        return next((number for number in sorted(near) if _cosine(vector, self._all[number].vector) >= _SIMILAR), None)

    def prior(self, frame: Frame, kb: KnowledgeBase) -> Prior:
        if not self._all or frame.key is None:
            return Prior()
        number = self.find(sample(frame, kb).vector)
        return Prior() if number is None else self._all[number].prior


class _MergedColumn(NamedTuple):
    header: Header  # of the first column that went into it
    names: set[str]  # the match keys of that one's cells


def sample(frame: Frame, kb: KnowledgeBase) -> TableSample:
    """Give a frame a unit vector: for each concept, how many of its key names are names of instances."""
    top, key = Frame(frame.headers, frame.records[:_ROWS_OF_A_TABLE], frame.key), frame.key or 0
    counts: Counter[str] = Counter()
    for name in {item.name for cell in top.column(key) for item in items(cell, frame.headers[key])}:
        hits = kb.names.exact(name)[:_NAMESAKES]
        counts.update({concept for hit in hits for concept in kb.entity(hit.iri).concepts})
    strongest = sorted(counts, key=lambda concept: (-counts[concept], concept))[:_CONCEPTS]
    length = math.hypot(*(counts[concept] for concept in strongest))
    return TableSample(top, {concept: counts[concept] / length for concept in strongest})


def learn_clusters(samples: Iterable[TableSample], kb: KnowledgeBase, method: Method) -> list[Cluster]:
    """Cluster in one pass, the longest tables first, so that the order of the files does not matter."""
    index = Clusters()
    members: dict[int, list[TableSample]] = {}
    for table in sorted(samples, key=lambda table: (-len(table.frame.records), digest(table))):
        if not table.vector:
            continue
        number = index.find(table.vector)
        if number is None:
            number = index.add(Cluster(table.vector))
        members.setdefault(number, []).append(table)
    return [Cluster(tables[0].vector, _prior(tables, kb, method)) for tables in members.values()]


def _prior(tables: Sequence[TableSample], kb: KnowledgeBase, method: Method) -> Prior:
    if len(tables) == 1:
        return Prior()
    merged, places = _merge([table.frame for table in tables[:_TABLES]])
    matched = Match(merged, kb, MatchContext(), method)
    properties = {}
    for header_key, place in places.items():
        if header_key and (alignment := matched.alignment(place)):
            properties[header_key] = alignment.iri
    return Prior(matched.concept_of(_KEY), properties)


def _merge(frames: Sequence[Frame]) -> tuple[Frame, dict[str, int]]:
    """Stack frames on their similar columns. Also return the merged column of each header's match key."""
    columns = [_MergedColumn(Header(), set())]
    places: dict[str, int] = {}
    rows: list[dict[int, Cell]] = []
    for frame in frames:
        numbers = {_KEY: frame.key or 0}  # of the frame's own columns, by their merged ones
        for number, header in enumerate(frame.headers):
            place = None if number == frame.key else _place(header, frame.column(number), columns)
            if place is not None and place not in numbers:
                numbers[place] = number
                places.setdefault(fold(header.name), place)
        rows += [{place: record.cells[number] for place, number in numbers.items()} for record in frame.records]
    records = (Record(tuple(row.get(place, Cell(0, 0)) for place in range(len(columns)))) for row in rows)
    return Frame(tuple(column.header for column in columns), tuple(records), key=_KEY), places


def _place(header: Header, cells: Sequence[Cell], columns: list[_MergedColumn]) -> int | None:
    """Find the column with a like header or most of the same names, or add one if there is room."""
    names = {fold(cell.text) for cell in cells if any(map(str.isalpha, cell.text))}
    for place, column in enumerate(columns):
        if place == _KEY:
            continue
        shared = len(names & column.names)
        has_like_header = header.name and fold(column.header.name) in synonyms(header.name)
        if has_like_header or (shared >= _FEWEST_SHARED and shared > len(names) / 2):
            return place
    if len(columns) == _COLUMNS:
        return None
    columns.append(_MergedColumn(header, names))
    return len(columns) - 1


def _cosine(vector: Vector, other: Vector) -> float:
    return sum(weight * other.get(concept, 0.0) for concept, weight in vector.items())
