"""Stable keys, and IRIs made from any text."""

import hashlib
import re
from urllib.parse import quote

# ASCII that means nothing in an IRI, and the letters of the RFC 3987 `ucschar` ranges.
_UNSAFE = re.compile(r"[^A-Za-z0-9_.~()\-\u00a1-\u1fff\u3001-\ud7ff\uf900-\ufdcf\uff01-\uffef\U00020000-\U0002fffd]")


def digest(*parts: object) -> str:
    """Return a 96-bit key that depends on the parts alone."""
    text = "\x1f".join(map(str, parts))
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=12).hexdigest()


def number_of(*parts: object) -> int:
    """Return a 60-bit key, which SQLite stores and compares faster than text."""
    return int(digest(*parts)[:15], 16)


def segment(name: str) -> str:
    """Spell a name as the last part of an IRI, leaving Chinese readable."""
    return _UNSAFE.sub(lambda found: quote(found[0], safe="", errors="replace"), name)
