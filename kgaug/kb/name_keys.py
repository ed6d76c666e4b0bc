"""The keys under which a name is indexed and sought."""

import re
from typing import Literal, NamedTuple
from urllib.parse import unquote

from kgaug.values import width
from kgaug.words import is_unspaced, languages

Via = Literal["label", "short", "alias", "title", "address"]

ADDRESS_MARK = "@"  # starts the key of an address, and no name's
# By script, each of which has a field of its own.
GRAM_SIZES = dict(sorted((language.script.name, language.script.gram_size) for language in languages()))

_LONGEST_ADDRESS = 1_000
_FUZZY_WIDTH_IN_ASCII, _FUZZY_WIDTH = 4, 8  # a shorter name has too many neighbours that are one slip away
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_WORD = re.compile(r"[^\W_]+")


class NameHit(NamedTuple):
    iri: str
    name: str  # as the KB spells it
    via: Via  # `short` is a label without its sense; `title` is one with the sense that its IRI holds

    def packed(self) -> bytes:
        return f"{self.iri}\t{self.via}\t{self.name}".encode()


def unpacked(packed: bytes) -> NameHit:
    iri, via, name = packed.decode().split("\t", 2)
    return NameHit(iri, name, via)  # type: ignore[arg-type]


def address_key(address: str) -> str:
    """Spell a URL as all its forms do. That of a Baike lemma is its id, since its title may change."""
    bare = re.sub(r"^\w+://(?:www\.)?|#.*|/$", "", unquote(address)).replace(".m.", ".").replace(" ", "_")
    return ADDRESS_MARK + re.sub(r"^baike\.baidu\.com/item/[^/]+/(\d+)\b.*", r"\1", bare)[:_LONGEST_ADDRESS]


def squeezed(key: str) -> str:
    """Write each doubled letter once."""
    return _DOUBLED.sub("", key)


def spaced_words(name: str) -> list[str]:
    return [] if is_unspaced(name) else _WORD.findall(name.casefold())


def padded(key: str) -> str:
    """Mark the ends of a key, so that its first and last letters count in as many grams as the others."""
    return f"^{key}$"


def is_fuzzy(key: str) -> bool:
    return width(key) >= (_FUZZY_WIDTH_IN_ASCII if key.isascii() else _FUZZY_WIDTH)
