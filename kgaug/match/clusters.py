"""Similar tables, clustered by their concepts and matched as one. Small, sparse tables match badly alone."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct

from kgaug.identity import digest
from kgaug.kb import KnowledgeBase
from kgaug.match.model import MatchContext, Method, Prior
from kgaug.match.t2k import match
from kgaug.tables import Cell, Frame, Record
from kgaug.tables.items import items
from kgaug.values import Header, fold, synonyms

Vector = dict[str, float]

_SIMILAR = 0.8
_ROWS = 40  # of each table
_TABLES = 12  # of each cluster
_COLUMNS = 25


class Sample(Struct, frozen=True):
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
        for concept in list(cluster.vector)[:2]:
            self._by_concept.setdefault(concept, []).append(len(self._all))
        self._all.append(cluster)
        return len(self._all) - 1

    def find(self, vector: Vector) -> int | None:
        """Return the number of the first cluster that a table is similar to."""
        near = sorted({number for concept in list(vector)[:2] for number in self._by_concept.get(concept, ())})
        return next((number for number in near if _cosine(vector, self._all[number].vector) >= _SIMILAR), None)

    def prior(self, frame: Frame, kb: KnowledgeBase) -> Prior:
        number = self.find(sample(frame, kb).vector) if self._all and frame.key is not None else None
        return Prior() if number is None else self._all[number].prior


def sample(frame: Frame, kb: KnowledgeBase) -> Sample:
    """Give a frame a unit vector: for each concept, how many of its key names are names of instances."""
    top, key = Frame(frame.headers, frame.records[:_ROWS], frame.key), frame.key or 0
    names = {item.name for cell in top.column(key) for item in items(cell, frame.headers[key])}
    rows = ({each for hit in kb.names.exact(name)[:20] for each in kb.entity(hit.iri).concepts} for name in names)
    counts = sorted(Counter(concept for row in rows for concept in row).items(), key=lambda pair: (-pair[1], pair))[:8]
    length = math.hypot(*(count for _, count in counts))
    return Sample(top, {concept: count / length for concept, count in counts})


def learn_clusters(samples: Iterable[Sample], kb: KnowledgeBase, method: Method) -> list[Cluster]:
    """Cluster in one pass, the longest tables first, so that the order of the files does not matter."""
    index = Clusters()
    members: dict[int, list[Sample]] = {}
    for each in sorted(samples, key=lambda each: (-len(each.frame.records), digest(each))):
        if each.vector:
            number = index.find(each.vector)
            members.setdefault(index.add(Cluster(each.vector)) if number is None else number, []).append(each)
    return [
        Cluster(found[0].vector, _prior([each.frame for each in found[:_TABLES]], kb, method) if found[1:] else Prior())
        for found in members.values()
    ]


def merge(frames: Sequence[Frame]) -> tuple[Frame, dict[str, int]]:
    """Stack frames on their similar columns. Also return the merged column of each header's match key."""
    columns: list[tuple[Header, set[str]]] = [(Header(), set())]
    places: dict[str, int] = {}
    rows: list[dict[int, Cell]] = []
    for frame in frames:
        placed = {0: frame.key or 0}
        for number, header in enumerate(frame.headers):
            if number != frame.key and (place := _place(header, frame.column(number), columns)) not in placed:
                placed[place] = number
                places.setdefault(fold(header.name), place)
        rows += [{place: record.cells[number] for place, number in placed.items()} for record in frame.records]
    records = (Record(tuple(row.get(n, Cell(0, 0)) for n in range(len(columns)))) for row in rows)
    return Frame(tuple(header for header, _ in columns), tuple(records), key=0), places


def _place(header: Header, cells: Sequence[Cell], columns: list[tuple[Header, set[str]]]) -> int:
    """Find the column with a like header or many of the same names, or add one. 0 means that there is no room."""
    names = {fold(cell.text) for cell in cells if any(map(str.isalpha, cell.text))}
    for place, (other, known) in enumerate(columns[1:], 1):
        if (header.name and fold(other.name) in synonyms(header.name)) or len(names & known) * 2 > max(len(names), 4):
            return place
    if len(columns) == _COLUMNS:
        return 0
    columns.append((header, names))
    return len(columns) - 1


def _prior(frames: Sequence[Frame], kb: KnowledgeBase, method: Method) -> Prior:
    merged, places = merge(frames)
    found = match(merged, kb, MatchContext(), method)
    aligned = {key: found.properties[place].iri for key, place in places.items() if key and place in found.properties}
    return Prior(found.concepts.get(0), aligned)


def _cosine(a: Vector, b: Vector) -> float:
    return sum(weight * b.get(concept, 0.0) for concept, weight in a.items())
