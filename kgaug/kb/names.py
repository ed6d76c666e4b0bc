"""The name index: from a name, a misspelling or a page's address to entities."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple, cast
from urllib.parse import unquote

import tantivy
from pyoxigraph import Literal as RdfLiteral
from pyoxigraph import NamedNode, Store

from kgaug.kb.profile import Profile
from kgaug.kb.terms import title_of
from kgaug.values import HAN, fold, name_similarity, split_bracket, width

Via = Literal["label", "short", "alias", "title", "address"]

_NAMESAKES = 500
_NEAR = 12
_LONGEST = 200
_GRAMS = {"han": 2, "latin": 3}


class Hit(NamedTuple):
    iri: str
    name: str  # as the KB spells it
    via: Via  # `short` is a label without its sense; `title` is one with the sense that its IRI holds


class NameIndex:
    def __init__(self, folder: Path) -> None:
        index = tantivy.Index.open(str(folder))
        index.config_reader(reload_policy="manual")
        self._searcher, self._schema = index.searcher(), index.schema

    def exact(self, name: str) -> list[Hit]:
        """Find the entities with a name, whatever its case, script or punctuation."""
        return self._with_key(fold(name))

    def at(self, address: str) -> list[Hit]:
        """Find the entities whose page has a URL or an id."""
        return self._with_key(_address_key(address))

    def near(self, name: str) -> list[Hit]:
        """Find names that are a slip or two away. Short Chinese names have no such neighbours."""
        key = fold(name)
        if not _is_fuzzy(key):
            return []
        field, padded = _gram_field(key), f"^{key}$"
        grams = {padded[n : n + _GRAMS[field]] for n in range(len(padded) - _GRAMS[field] + 1)}
        terms = [tantivy.Query.term_query(self._schema, field, gram, "freq") for gram in sorted(grams)]
        query = tantivy.Query.boolean_query([(tantivy.Occur.Should, term) for term in terms])
        return [hit for hit in self._search(query, _NEAR) if name_similarity(name, hit.name) >= 0.75]

    def _with_key(self, key: str) -> list[Hit]:
        if not key or not (count := self._searcher.doc_freq("key", key)):
            return []
        return self._search(tantivy.Query.term_query(self._schema, "key", key, "basic"), min(count, _NAMESAKES))

    def _search(self, query: tantivy.Query, limit: int) -> list[Hit]:
        found = self._searcher.search(query, limit, count=False).hits
        fields = (self._searcher.doc(address)["hit"][0].decode().split("\t", 2) for _, address in found)
        return sorted(Hit(iri, name, cast(Via, via)) for iri, via, name in fields)


def build_index(folder: Path, store: Store, profile: Profile, schema_terms: set[str]) -> int:
    """Index the names of a store's entities, and count them. `schema_terms` are no entities."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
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
        document.add_bytes("hit", f"{iri}\t{via}\t{name}".encode())
        if via in ("label", "short") and _is_fuzzy(key):
            document.add_text(_gram_field(key), f"^{key}$")
        writer.add_document(document)
        count += via == "label"
    writer.commit()
    writer.wait_merging_threads()
    return count


def _names(store: Store, profile: Profile) -> Iterator[Hit]:
    redirects = [
        NamedNode(iri) for iri in profile.redirects if any(store.quads_for_pattern(None, NamedNode(iri), None))
    ]
    for iri, label in _pairs(store, profile.labels):
        if redirects and any(any(store.quads_for_pattern(NamedNode(iri), each, None)) for each in redirects):
            continue
        yield Hit(iri, label, "label")
        name, sense = split_bracket(label)
        if (short := name.partition(", ")[0]) != label:
            yield Hit(iri, short, "short")
        if not sense and iri.endswith(("）", ")", "%89", "%29", "%5D")) and (title := title_of(iri)) != label:
            yield Hit(iri, title, "title")
    yield from (Hit(iri, alias, "alias") for iri, alias in _pairs(store, profile.aliases))
    yield from (Hit(target, title_of(iri), "alias") for iri, target in _pairs(store, profile.redirects))
    yield from (Hit(iri, address, "address") for iri, address in _pairs(store, profile.urls + profile.page_ids))


def _pairs(store: Store, predicates: Iterable[str]) -> Iterator[tuple[str, str]]:
    for predicate in predicates:
        for subject, value in store.query(f"SELECT ?s ?o {{ ?s <{predicate}> ?o }}"):  # type: ignore[union-attr, misc]
            if isinstance(subject, NamedNode) and isinstance(value, RdfLiteral | NamedNode):
                yield subject.value, value.value


def _address_key(address: str) -> str:
    """Spell a URL as all its forms do. That of a Baike lemma is its id, since its title may change."""
    bare = re.sub(r"^\w+://(?:www\.)?|#.*|/$", "", unquote(address)).replace(".m.", ".").replace(" ", "_")
    return "@" + re.sub(r"^baike\.baidu\.com/item/[^/]+/(\d+)\b.*", r"\1", bare)[:1000]


def _gram_field(key: str) -> str:
    return "han" if HAN.search(key) else "latin"


def _is_fuzzy(key: str) -> bool:
    return width(key) >= (4 if key.isascii() else 8)
