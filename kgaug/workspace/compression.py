"""Zstandard, which Python has from version 3.14."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

ZstdFile = zstd.ZstdFile
decompress = zstd.decompress


def compress(content: bytes) -> bytes:
    """Higher levels gain under 3% on records, and take a third longer."""
    return zstd.compress(content, level=1)
