"""The concept that a column's entities have in common."""

from collections import Counter
from collections.abc import Collection, Sequence

from kgaug.kb.concepts import Concepts

_STRAY = 3.0  # the log odds against a row that fits nothing
_BEHIND_WIDEST = 3  # the walk may start at a concept with so many times fewer rows than the one that has the most
_WIDER = 50  # how many times larger a concept may be than the one below it, to take in more rows
_WIDEST = 0.75  # the share of the KB that it may then have

_FEW_ROWS = 10
_SHARE_OF_FEW, _SHARE_OF_MANY = 0.8, 0.6  # that a column's concept must cover


def common_hypernym(rows: Sequence[Collection[str]], concepts: Concepts) -> str | None:
    """Return the most specific concept above a candidate of nearly every row.

    `rows` holds the concepts of each row's candidates; rows without any count for nothing. The walk starts at
    the concept under which the rows are least of a coincidence, so a root that covers everything never wins.
    It then climbs while that takes in more rows and the concept stays specific.
    """
    covered, typed_rows = _coverage(rows, concepts)
    if not covered:
        return None

    def surprise(concept: str) -> tuple[float, int, str]:
        strays = typed_rows - covered[concept]
        return covered[concept] * concepts.rarity(concept) - strays * _STRAY, len(concepts.above(concept)), concept

    most = max(covered.values())
    start = max((concept for concept, count in covered.items() if count * _BEHIND_WIDEST >= most), key=surprise)
    limit = min(_WIDER * concepts.size(start), _WIDEST * concepts.total)
    wider = [iri for iri in concepts.above(start) if covered[iri] > covered[start] and concepts.size(iri) <= limit]
    return max(wider, key=lambda concept: (covered[concept], surprise(concept)), default=start)


def most_frequent(rows: Sequence[Collection[str]]) -> str | None:
    """Return the concept that most candidates have directly, as plain T2K does."""
    counts = Counter(concept for row in rows for concept in row)
    return max(sorted(counts), key=counts.__getitem__, default=None)


def column_concept(rows: Sequence[Collection[str]], concepts: Concepts) -> str | None:
    """Return the most specific concept of most of a column's linked entities; of nearly all, where they are few."""
    covered, typed_rows = _coverage(rows, concepts)
    least = typed_rows * (_SHARE_OF_FEW if typed_rows < _FEW_ROWS else _SHARE_OF_MANY)
    fitting = (concept for concept, count in covered.items() if count >= least and not concepts.is_root(concept))
    return min(fitting, key=lambda iri: (concepts.size(iri), -len(concepts.above(iri)), iri), default=None)


def _coverage(rows: Sequence[Collection[str]], concepts: Concepts) -> tuple[Counter[str], int]:
    """Count the rows under each concept, and those under any."""
    closures = [concepts.closure(row) for row in rows if row]
    return Counter(concept for closure in closures for concept in closure), len(closures)
