"""The KB's typed literals as its files spell them. The store keeps only their values: 571 for `"0571"^^xsd:int`."""

import gzip
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pyoxigraph import Literal, Quad, RdfFormat, Store, parse

from kgaug.kb.terms import XSD

_FILE = "literals.nt.gz"


@contextmanager
def keeping_literals(folder: Path) -> Iterator[Callable[[bytes], None]]:
    """Give a function that keeps those lines of a chunk of N-Triples that may have a typed literal."""
    with gzip.open(folder / _FILE, "wb", compresslevel=1) as file:

        def keep(chunk: bytes) -> None:
            if b"^^" in chunk:
                file.write(b"".join([line + b"\n" for line in chunk.splitlines() if b"^^" in line]))

        yield keep


def as_written(folder: Path, store: Store, is_new: Callable[[str], bool]) -> Iterator[Quad]:
    """Yield the triples of a loaded KB. `is_new` tells a triple that its files repeat."""
    if not (folder / _FILE).exists():  # it was loaded in an older format, from files that are gone
        yield from store
        return
    yield from (quad for quad in store if not _is_typed(quad))
    with gzip.open(folder / _FILE) as file:
        for quad in parse(file, RdfFormat.N_TRIPLES):  # type: ignore[arg-type]
            if _is_typed(quad) and quad in store and is_new(str(quad)):
                yield quad


def _is_typed(quad: Quad) -> bool:
    term = quad.object
    return isinstance(term, Literal) and not term.language and term.datatype.value != XSD + "string"
