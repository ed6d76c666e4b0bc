"""The name index: from a name, a misspelling or a page's address to entities. `indexing.py` writes it."""

import os
import re
import shutil
import tempfile
import weakref
from functools import lru_cache
from pathlib import Path

import tantivy

from kgaug.kb.lookups import noted
from kgaug.kb.name_keys import (
    ADDRESS_MARK,
    GRAM_SIZES,
    NameHit,
    address_key,
    is_fuzzy,
    padded,
    spaced_words,
    squeezed,
    unpacked,
)
from kgaug.values import fold, name_similarity
from kgaug.words import script_of

_NAMESAKES = 500  # the most hits for one key
_NEAR = 12  # the most hits for a near or a longer name
_RAREST = 7  # grams; they find a name as well as all of its grams do, and several times sooner
_LEAST_SIMILARITY = 0.75
_LONGEST_NEAR = 40  # a longer text is slow to search for, and is seldom a name
_LONGEST_TYPED = 50  # letters of what a user types into a search box
_MOST_LOST = 4  # letters of one name
_LOST_LETTER = re.compile(r"(?<=[a-zA-Z])[?\ufffd](?=[a-z])")


class NameIndex:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder if _may_lock(folder) else self._linked(folder)))
        index.config_reader(reload_policy="manual")
        self._searcher, self._schema = index.searcher(), index.schema
        self._gram_count = lru_cache(maxsize=2**16)(self._searcher.doc_freq)
        # These are the searches that facts follow from.
        self.exact = noted("exact", lru_cache(maxsize=2**15)(self._exact))
        self.near = noted("near", lru_cache(maxsize=2**12)(self._near))
        self.at = noted("at", lru_cache(maxsize=2**12)(self._at))
        self.alike = noted("alike", self._alike)
        self.filling = noted("filling", self._filling)
        self.containing = noted("containing", lru_cache(maxsize=2**12)(self._containing))

    def starting(self, prefix: str) -> list[NameHit]:
        """Find names that start so, the shortest first."""
        key = fold(prefix)[:_LONGEST_TYPED]
        longer = self._matching(f"{_escaped(key)}.+") if key else []
        return self.exact(prefix) + sorted(longer, key=lambda hit: len(hit.name))

    def having(self, part: str) -> list[NameHit]:
        """Find names with a text anywhere in them: those that are or start with it first, then the shortest."""
        key = fold(part)[:_LONGEST_TYPED]
        inside = self._matching(f"[^{ADDRESS_MARK}].*{_escaped(key)}.*") if key else []
        return list(dict.fromkeys([*self.starting(part), *sorted(inside, key=lambda hit: len(hit.name))]))

    def _exact(self, name: str) -> list[NameHit]:
        """Find the entities with a name, whatever its case, script or punctuation."""
        key = fold(name)
        return [hit for hit in self._with_key(key) if hit.via != "address" and fold(hit.name) == key]

    def _alike(self, name: str) -> list[NameHit]:
        """Find names that differ only in which letters are doubled, the commonest slip."""
        return self._with_key(squeezed(fold(name)))

    def _filling(self, name: str) -> list[NameHit]:
        """Find names for one whose accented letters were lost to a wrong encoding, as in `M?laren`."""
        parts = [fold(part) for part in _LOST_LETTER.split(name)]
        lost = len(parts) - 1
        if not 0 < lost <= _MOST_LOST or not all(part.isalnum() or not part for part in parts):
            return []
        return [hit for hit in self._matching(".".join(parts)) if not hit.name.isascii()]

    def _containing(self, name: str) -> list[NameHit]:
        """Find the shortest names that have all the words of one that is written with spaces."""
        return self._with_terms("words", spaced_words(name), tantivy.Occur.Must)

    def _at(self, address: str) -> list[NameHit]:
        """Find the entities whose page has a URL or an id."""
        return self._with_key(address_key(address))

    def _near(self, name: str) -> list[NameHit]:
        """Find names that are a slip or two away. Short names have no such neighbours."""
        key = fold(name)
        if not is_fuzzy(key) or len(key) > _LONGEST_NEAR:
            return []
        field, text = script_of(key).name, padded(key)
        size = GRAM_SIZES[field]
        grams = {text[start : start + size] for start in range(len(text) - size + 1)}
        counted = sorted((self._gram_count(field, gram), gram) for gram in grams)
        rarest = [gram for count, gram in counted if count][:_RAREST]
        hits = self._with_terms(field, rarest, tantivy.Occur.Should)
        return [hit for hit in hits if name_similarity(name, hit.name) >= _LEAST_SIMILARITY]

    def _with_key(self, key: str) -> list[NameHit]:
        if not key or not (count := self._searcher.doc_freq("key", key)):
            return []
        return self._search(tantivy.Query.term_query(self._schema, "key", key, "basic"), min(count, _NAMESAKES))

    def _with_terms(self, field: str, terms: list[str], occur: tantivy.Occur) -> list[NameHit]:
        clauses = [(occur, tantivy.Query.term_query(self._schema, field, term, "freq")) for term in terms]
        return self._search(tantivy.Query.boolean_query(clauses), _NEAR) if clauses else []

    def _matching(self, pattern: str) -> list[NameHit]:
        return self._search(tantivy.Query.regex_query(self._schema, "key", pattern), _NAMESAKES)

    def _search(self, query: tantivy.Query, limit: int) -> list[NameHit]:
        scored = self._searcher.search(query, limit, count=False).hits
        return sorted({unpacked(self._searcher.doc(address)["hit"][0]) for _, address in scored})

    def _linked(self, folder: Path) -> Path:
        """Even a reader of the index writes a lock file. One who may not do so gets a private folder of links."""
        private = Path(tempfile.mkdtemp(prefix="kgaug-"))
        weakref.finalize(self, shutil.rmtree, private, ignore_errors=True)
        for file in folder.iterdir():
            if file.suffix != ".lock":
                (private / file.name).symlink_to(file.absolute())
        return private


def _may_lock(folder: Path) -> bool:
    return all(os.access(path, os.W_OK) for path in (folder, *folder.glob("*.lock")))


def _escaped(key: str) -> str:
    """Spell a key in tantivy's regular expressions."""
    return "".join(letter if letter.isalnum() else f"\\x{{{ord(letter):x}}}" for letter in key)
