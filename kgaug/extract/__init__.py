"""Readings and their matches to candidate facts, by one module a table kind."""

from collections.abc import Iterator

from kgaug.corpus import Corpus, PageView
from kgaug.extract import enumeration, key_value, matrix, relational
from kgaug.extract.model import Candidate, Datum, Place
from kgaug.extract.scene import Scene

__all__ = ["Candidate", "Datum", "Place", "extract"]

_BY_KIND = {
    "key-value": key_value.extract,
    "relational": relational.extract,
    "enumeration": enumeration.extract,
    "matrix": matrix.extract,
}


def extract(page: PageView, corpus: Corpus) -> Iterator[Candidate]:
    """Yield what the tables of one page say."""
    for position, reading in enumerate(page.readings):
        scene = Scene(page, position, corpus)
        for frame in reading.frames:
            yield from _BY_KIND[reading.kind](scene, frame)
