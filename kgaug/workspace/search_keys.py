"""The hashes that the table `facts` is searched by."""

from functools import lru_cache

from kgaug.fuse import Fact
from kgaug.identity import number_of
from kgaug.values import fold

_DROPPED_BITS = 13  # of 60, so that a key takes six bytes in SQLite


@lru_cache(maxsize=2**12)
def name_key(name: str) -> int:
    return number_of(fold(name)) >> _DROPPED_BITS


def column_key(fact: Fact) -> int:
    """Return a key that is shared by the facts which one table gives under one property."""
    source = fact.sources[0]
    return _column_key(source.page, source.position, fact.predicate.iri)


@lru_cache(maxsize=2**8)
def _column_key(page: str, position: int, predicate: str) -> int:
    return number_of(page, position, predicate) >> _DROPPED_BITS
