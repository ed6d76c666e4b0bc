"""Puts N-Quads into a store in few loads.

Oxigraph writes each million quads of a load as one compressed file for each index. Many small loads would make it
merge their files again and again, and a merged index of under 512 MB is not compressed.
"""

import io
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self, cast

from pyoxigraph import RdfFormat, Store, parse

from kgaug.workspace.compression import ZstdFile, compress

QUADS_A_FILE = 1_000_000  # Oxigraph's own batch, which cannot be set
_QUADS_A_LOAD = 2 * QUADS_A_FILE  # it works on as many batches as it has cores, in half a gigabyte each
_FEWEST_IN_BULK = 1_500  # quads. Fewer are quicker in a transaction


@dataclass
class _Load:
    """A stretch of the temporary file."""

    quads: int = 0
    size: int = 0  # in bytes, compressed


class QuadLoader:
    """Removes quads at once, and lets those that are added wait in a temporary file until `load`."""

    def __init__(self, store: Store, scratch: Path) -> None:
        self._store = store
        self._spool = tempfile.TemporaryFile(dir=scratch)  # noqa: SIM115 (closed by `__exit__`)
        self._waiting: list[_Load] = []
        self._withdrawn: set[bytes] = set()  # lines that were removed while they waited

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def remove(self, lines: bytes) -> None:
        for line, quad in zip(lines.splitlines(), parse(lines, RdfFormat.N_QUADS, lenient=True), strict=True):
            if quad in self._store:
                self._store.remove(quad)
            else:
                self._withdrawn.add(line)

    def add(self, lines: bytes) -> None:
        if not lines:
            return
        if self._withdrawn:
            self._withdrawn.difference_update(lines.splitlines())
        quads = lines.count(b"\n")
        if not self._waiting or self._waiting[-1].quads + quads > _QUADS_A_LOAD:
            self._waiting.append(_Load())
        self._waiting[-1].quads += quads
        self._waiting[-1].size += self._spool.write(compress(lines))

    def load(self) -> int:
        """Bring the store up to date with all that was added and removed. Return how many quads were waiting."""
        self._spool.seek(0)
        for waiting in self._waiting:
            load = self._store.bulk_load if waiting.quads >= _FEWEST_IN_BULK else self._store.load
            with ZstdFile(io.BytesIO(self._spool.read(waiting.size))) as lines:
                load(cast(IO[bytes], lines), RdfFormat.N_QUADS, lenient=True)
        for quad in parse(b"\n".join(self._withdrawn), RdfFormat.N_QUADS, lenient=True):
            self._store.remove(quad)
        loaded = sum(waiting.quads for waiting in self._waiting)
        self._spool.seek(0)
        self._waiting.clear()
        self._withdrawn.clear()
        return loaded
