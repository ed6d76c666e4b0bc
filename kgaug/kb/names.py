"""The name index: from a name, a misspelling or a page's address to entities."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, cast
from urllib.parse import unquote

import tantivy
from pyoxigraph import Literal as RdfLiteral
from pyoxigraph import NamedNode, Store

from kgaug.kb import wikibase
from kgaug.kb.census import in_use
from kgaug.kb.lookups import noted
from kgaug.kb.profile import Profile
from kgaug.kb.terms import full_title, title_of, without_sense
from kgaug.values import HAN, fold, name_similarity, width

Via = Literal["label", "short", "alias", "title", "address"]

_NAMESAKES = 500
_NEAR = 12
_RAREST = 7
_LONGEST = 200
_LONGEST_NEAR = 40  # a longer text is slow to search for, and is seldom a name
_DOUBLED = re.compile(r"([a-z])(?=\1)")
_LOST_LETTER = re.compile(r"(?<=[a-zA-Z])[?\ufffd](?=[a-z])")
_WORD = re.compile(r"[^\W_]+")
_GRAMS = {"han": 2, "latin": 3}


class NameHit(NamedTuple):
    iri: str
    name: str  # as the KB spells it
    via: Via  # `short` is a label without its sense; `title` is one with the sense that its IRI holds


class NameIndex:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder if _may_lock(folder) else self._linked(folder)))
        index.config_reader(reload_policy="manual")
        self._searcher, self._schema = index.searcher(), index.schema
        # These are the searches that facts follow from.
        self.exact = noted("exact", lru_cache(maxsize=2**15)(self._exact))
        self.near = noted("near", lru_cache(maxsize=2**12)(self._near))
        self.at = noted("at", lru_cache(maxsize=2**12)(self._at))
        self.alike = noted("alike", self._alike)
        self.filling = noted("filling", self._filling)
        self.containing = noted("containing", self._containing)

    def _linked(self, folder: Path) -> Path:
        """Even a reader of the index writes a lock file. One who may not do so gets a private folder of links."""
        private = Path(tempfile.mkdtemp(prefix="kgaug-"))
        weakref.finalize(self, shutil.rmtree, private, ignore_errors=True)
        for file in folder.iterdir():
            if file.suffix != ".lock":
                (private / file.name).symlink_to(file.absolute())
        return private

    def _exact(self, name: str) -> list[NameHit]:
        """Find the entities with a name, whatever its case, script or punctuation."""
        key = fold(name)
        return [hit for hit in self._with_key(key) if hit.via != "address" and fold(hit.name) == key]

    def _alike(self, name: str) -> list[NameHit]:
        """Find names that differ only in which letters are doubled, the commonest slip."""
        return self._with_key(_squeezed(fold(name)))

    def _filling(self, name: str) -> list[NameHit]:
        """Find names for one whose accented letters were lost to a wrong encoding, as in `M?laren`."""
        parts = [fold(part) for part in _LOST_LETTER.split(name)]
        if not 1 < len(parts) < 6 or not all(part.isalnum() or not part for part in parts):
            return []
        hits = self._search(tantivy.Query.regex_query(self._schema, "key", ".".join(parts)), _NAMESAKES)
        return [hit for hit in hits if not hit.name.isascii()]

    def _containing(self, name: str) -> list[NameHit]:
        """Find the shortest names that have all the words of one in Latin letters."""
        terms = [tantivy.Query.term_query(self._schema, "words", word, "freq") for word in _words(name).split()]
        return (
            self._search(tantivy.Query.boolean_query([(tantivy.Occur.Must, term) for term in terms]), _NEAR)
            if terms
            else []
        )

    def starting(self, prefix: str) -> list[NameHit]:
        """Find names that start so, the shortest first."""
        key = fold(prefix)[:50].replace("+", r"\+").replace("#", "[#]")
        longer = self._search(tantivy.Query.regex_query(self._schema, "key", key + ".+"), _NAMESAKES) if key else []
        return self.exact(prefix) + sorted(longer, key=lambda hit: len(hit.name))

    def having(self, part: str) -> list[NameHit]:
        """Find names with a text anywhere in them: those that are or start with it first, then the shortest."""
        key = fold(part)[:50]
        pattern = "".join(letter if letter.isalnum() else f"\\x{{{ord(letter):x}}}" for letter in key)
        query = tantivy.Query.regex_query(self._schema, "key", f"[^@].*{pattern}.*")
        inside = sorted(self._search(query, _NAMESAKES), key=lambda hit: len(hit.name)) if key else []
        return list(dict.fromkeys([*self.starting(part), *inside]))

    def _at(self, address: str) -> list[NameHit]:
        """Find the entities whose page has a URL or an id."""
        return self._with_key(_address_key(address))

    def _near(self, name: str) -> list[NameHit]:
        """Find names that are a slip or two away. Short Chinese names have no such neighbours."""
        key = fold(name)
        if not _is_fuzzy(key) or len(key) > _LONGEST_NEAR:
            return []
        field, padded = _gram_field(key), f"^{key}$"
        grams = {padded[n : n + _GRAMS[field]] for n in range(len(padded) - _GRAMS[field] + 1)}
        # The rarest grams find a name as well as all of them do, and several times sooner.
        counted = sorted((self._searcher.doc_freq(field, gram), gram) for gram in grams)
        rarest = [gram for count, gram in counted if count][:_RAREST]
        terms = [tantivy.Query.term_query(self._schema, field, gram, "freq") for gram in rarest]
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, term) for term in terms])
        return [hit for hit in self._search(query, _NEAR) if name_similarity(name, hit.name) >= 0.75]

    def _with_key(self, key: str) -> list[NameHit]:
        if not key or not (count := self._searcher.doc_freq("key", key)):
            return []
        return self._search(tantivy.Query.term_query(self._schema, "key", key, "basic"), min(count, _NAMESAKES))

    def _search(self, query: tantivy.Query, limit: int) -> list[NameHit]:
        found = self._searcher.search(query, limit, count=False).hits
        fields = (self._searcher.doc(address)["hit"][0].decode().split("\t", 2) for _, address in found)
        return sorted({NameHit(iri, name, cast(Via, via)) for iri, via, name in fields})


def build_index(folder: Path, store: Store, profile: Profile, schema_terms: set[str]) -> int:
    """Index the names of a store's entities, and count them. `schema_terms` are no entities."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("words", tokenizer_name="whitespace", index_option="freq")
    builder.add_bytes_field("hit", stored=True)
    for field in _GRAMS:
        builder.add_text_field(field, tokenizer_name=field, index_option="freq")
    folder.mkdir()
    index = tantivy.Index(builder.build(), str(folder))
    for field, size in _GRAMS.items():
        index.register_tokenizer(field, tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(size, size, False)).build())
    writer, count = index.writer(heap_size=2**28, num_threads=1), 0
    for iri, name, via in _names(store, profile):
        key = _address_key(name) if via == "address" else fold.__wrapped__(name)
        if not key or iri in schema_terms or (len(name) > _LONGEST and via != "address"):
            continue
        document = tantivy.Document()
        document.add_text("key", key)
        if via != "address" and (squeezed := _squeezed(key)) != key:
            document.add_text("key", squeezed)
        if via == "label" and " " in name:
            document.add_text("words", _words(name))
        document.add_bytes("hit", f"{iri}\t{via}\t{name}".encode())
        if via in ("label", "short") and _is_fuzzy(key):
            document.add_text(_gram_field(key), f"^{key}$")
        writer.add_document(document)
        count += via == "label"
    writer.commit()
    writer.wait_merging_threads()
    for file in folder.glob("*.json"):  # tantivy writes these for their owner alone, and workers may be other users
        file.chmod(folder.stat().st_mode & 0o666)
    return count


def _may_lock(folder: Path) -> bool:
    return all(os.access(each, os.W_OK) for each in (folder, *folder.glob("*.lock")))


def _names(store: Store, profile: Profile) -> Iterator[NameHit]:
    redirects = in_use(store, profile.redirects)
    for iri, label in _labels(store, profile):
        if redirects and any(any(store.quads_for_pattern(NamedNode(iri), each, None)) for each in redirects):
            continue
        yield NameHit(iri, label, "label")
        title = full_title(iri, label)
        if (short := without_sense(title)) != label:
            yield NameHit(iri, short, "short")
        if title != label and fold(title) != fold(label):
            yield NameHit(iri, title, "title")
    yield from (NameHit(iri, alias, "alias") for iri, alias in _pairs(store, profile.aliases))
    yield from (NameHit(target, title_of(iri), "alias") for iri, target in _pairs(store, profile.redirects))
    yield from (NameHit(iri, address, "address") for iri, address in _pairs(store, profile.urls + profile.page_ids))
    if profile.wikibase:
        yield from (NameHit(item, page, "address") for page, item in _pairs(store, [wikibase.ABOUT.value]))


def _labels(store: Store, profile: Profile) -> Iterator[tuple[str, str]]:
    """A Wikibase repeats a label under three properties and in many languages, and names its wikis' pages too."""
    if not profile.wikibase:
        yield from _pairs(store, profile.labels)
        return
    path = "|".join(f"<{iri}>" for iri in profile.labels)
    pattern = f"?s {path} ?label FILTER (isIRI(?s)) FILTER NOT EXISTS {{ ?s {wikibase.ABOUT} ?item }}"
    for subject, label in store.query(f"SELECT DISTINCT ?s (STR(?label) AS ?o) {{ {pattern} }}"):  # type: ignore[union-attr]
        yield subject.value, label.value


def _pairs(store: Store, predicates: Iterable[str]) -> Iterator[tuple[str, str]]:
    for predicate in predicates:
        for subject, value in store.query(f"SELECT ?s ?o {{ ?s <{predicate}> ?o }}"):  # type: ignore[union-attr]
            if isinstance(subject, NamedNode) and isinstance(value, RdfLiteral | NamedNode):
                yield subject.value, value.value


def _address_key(address: str) -> str:
    """Spell a URL as all its forms do. That of a Baike lemma is its id, since its title may change."""
    bare = re.sub(r"^\w+://(?:www\.)?|#.*|/$", "", unquote(address)).replace(".m.", ".").replace(" ", "_")
    return "@" + re.sub(r"^baike\.baidu\.com/item/[^/]+/(\d+)\b.*", r"\1", bare)[:1000]


def _squeezed(key: str) -> str:
    return _DOUBLED.sub("", key)


def _words(name: str) -> str:
    return "" if HAN.search(name) else " ".join(_WORD.findall(name.casefold()))


def _gram_field(key: str) -> str:
    return "han" if HAN.search(key) else "latin"


def _is_fuzzy(key: str) -> bool:
    return width(key) >= (4 if key.isascii() else 8)
