"""Puts N-Quads into a store in as few loads as can be.

Oxigraph writes each million quads of a load as one compressed file for each index. Several small loads would make it
merge their files again and again, and a merged index of under 512 MB is not compressed.
"""

import tempfile
from pathlib import Path
from typing import IO, Self, cast

from pyoxigraph import RdfFormat, Store, parse

from kgaug.workspace.compression import ZstdFile, compress

QUADS_A_FILE = 1_000_000  # Oxigraph's own batch, which cannot be set
_FEWEST_IN_BULK = 1_500  # quads. Fewer are quicker in a transaction
_MOST_WAITING = 16_000_000  # quads, which take about 300 MB on disk while they wait


class QuadLoader:
    """Removes quads at once, and lets those that are added wait in a temporary file until `load`."""

    def __init__(self, store: Store, scratch: Path) -> None:
        self._store = store
        self._spool = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115 (closed by `__exit__`)
        self._waiting = 0
        self._withdrawn: set[bytes] = set()  # lines that were removed while they waited
        self.loaded = 0  # quads

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()
        del self._store  # which closes it

    def remove(self, lines: bytes) -> None:
        for line, quad in zip(lines.splitlines(), parse(lines, RdfFormat.N_QUADS, lenient=True), strict=True):
            if quad in self._store:
                self._store.remove(quad)
            else:
                self._withdrawn.add(line)

    def add(self, lines: bytes) -> None:
        if self._withdrawn:
            self._withdrawn.difference_update(lines.splitlines())
        self._spool.write(compress(lines))
        self._waiting += lines.count(b"\n")
        if self._waiting >= _MOST_WAITING:
            self.load()

    def load(self) -> None:
        """Bring the store up to date with all that was added and removed."""
        self._spool.seek(0)
        if self._waiting:
            load = self._store.bulk_load if self._waiting >= _FEWEST_IN_BULK else self._store.load
            with ZstdFile(self._spool) as lines:
                load(cast(IO[bytes], lines), RdfFormat.N_QUADS, lenient=True)
        for quad in parse(b"\n".join(self._withdrawn), RdfFormat.N_QUADS, lenient=True):
            self._store.remove(quad)
        self._spool.seek(0)
        self._spool.truncate()
        self._withdrawn.clear()
        self.loaded += self._waiting
        self._waiting = 0
