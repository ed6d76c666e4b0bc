"""The concept that a column's entities have in common."""

import math
from collections import Counter
from collections.abc import Collection, Sequence

from kgaug.kb.concepts import Concepts

_STRAY = 3.0  # the log odds against a row that fits nothing
_WIDER = 50  # how many times larger a concept may be than the one below it, to take in more rows


def common_hypernym(rows: Sequence[Collection[str]], concepts: Concepts) -> str | None:
    """Return the most specific concept above a candidate of nearly every row.

    `rows` holds the concepts of each row's candidates; rows without any count for nothing. The walk starts at
    the concept under which the rows are least of a coincidence, so a root that covers everything never wins.
    It then climbs while that takes in more rows and the concept stays specific.
    """
    closures = [concepts.closure(row) for row in rows if row]
    covered = Counter(concept for closure in closures for concept in closure)

    def surprise(concept: str) -> tuple[float, int, str]:
        rarity = math.log(max(concepts.total / concepts.size(concept), 1))
        strays = len(closures) - covered[concept]
        return covered[concept] * rarity - strays * _STRAY, len(concepts.above(concept)), concept

    most = max(covered.values(), default=0)
    best = max((concept for concept, count in covered.items() if count * 3 >= most), key=surprise, default=None)
    if best is None:
        return None
    limit = min(_WIDER * concepts.size(best), concepts.total * 0.75)
    wider = [each for each in concepts.above(best) if covered[each] > covered[best] and concepts.size(each) <= limit]
    return max(wider, key=lambda concept: (covered[concept], surprise(concept)), default=best)


def most_frequent(rows: Sequence[Collection[str]]) -> str | None:
    """Return the concept that most candidates have directly, as plain T2K does."""
    counts = Counter(concept for row in rows for concept in row)
    return max(sorted(counts), key=counts.__getitem__, default=None)


def column_concept(rows: Sequence[Collection[str]], concepts: Concepts) -> str | None:
    """Return the most specific concept of most of a column's linked entities; of all, where they are few."""
    closures = [concepts.closure(row) for row in rows if row]
    covered = Counter(concept for closure in closures for concept in closure)
    least = len(closures) * (0.8 if len(closures) < 10 else 0.6)
    fitting = (concept for concept, count in covered.items() if count >= least and not concepts.is_root(concept))
    return min(fitting, key=lambda each: (concepts.size(each), -len(concepts.above(each)), each), default=None)
