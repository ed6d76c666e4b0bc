"""Reading bytes within the stated limits."""

import gzip
import io
from pathlib import PurePath
from typing import IO, Any, Literal, cast

from xopen import xopen

from kgaug import limits

_Compression = Literal["gz", "bz2", "xz", "zst"]
_COMPRESSIONS = ("gz", "bz2", "xz", "zst")


def file_type(name: str) -> str:
    """Return a file's extension in lower case, looking through compression: `nt` for `KB.NT.GZ`."""
    path = PurePath(name.lower())
    return (path.with_suffix("") if path.suffix[1:] in _COMPRESSIONS else path).suffix[1:]


def decompressed(stream: IO[bytes], name: str) -> IO[bytes]:
    """Return the content of a stream whose name may say that it is compressed."""
    suffix = PurePath(name.lower()).suffix[1:]
    if suffix not in _COMPRESSIONS:
        return stream
    if name.lower().endswith(".warc.gz"):  # xopen reads ahead, and would lose the last records before a cut
        return cast(IO[bytes], gzip.GzipFile(fileobj=stream))
    return xopen(stream, "rb", threads=0, format=cast(_Compression, suffix))


def read_page(stream: IO[bytes]) -> bytes:
    chunks: list[bytes] = []
    size = 0
    while chunk := stream.read(2**20):
        size += len(chunk)
        limits.require(size, limits.PAGE_BYTES, "bytes in a page")
        chunks.append(chunk)
    return b"".join(chunks)


class Allowance:
    """How much any stream unpacked from one file may yield."""

    def __init__(self, packed_size: int) -> None:
        self._limit = max(limits.UNPACKED_BYTES, packed_size * limits.UNPACKED_RATIO)
        self.spent = False

    def expect(self, size: int) -> None:
        self.spent = size > self._limit
        limits.require(size, self._limit, "unpacked bytes")

    def meter(self, stream: IO[bytes]) -> IO[bytes]:
        """Return the stream, made to fail once it has given more than is allowed."""
        return io.BufferedReader(_Metered(stream, self), 2**16)


class _Metered(io.RawIOBase):
    def __init__(self, stream: IO[bytes], allowance: Allowance) -> None:
        # Unlike `read`, `read1` gives what has been unpacked so far before it fails on a file that is cut short.
        self._read = getattr(stream, "read1", stream.read)
        self._allowance, self._count = allowance, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:  # noqa: ANN401
        data = self._read(len(buffer))
        self._count += len(data)
        self._allowance.expect(self._count)
        buffer[: len(data)] = data
        return len(data)
