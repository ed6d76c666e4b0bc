"""Zstandard, which Python has from version 3.14."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZstdFile = zstd.ZstdFile
decompress = zstd.decompress

# Higher levels gain under 3% on records, and take a third longer. Threads take turns at it.
_COMPRESSOR = zstd.ZstdCompressor(level=1)


def compress(content: bytes) -> bytes:
    return _COMPRESSOR.compress(content, zstd.ZstdCompressor.FLUSH_FRAME)
