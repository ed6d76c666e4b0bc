"""Writing the name index: a document for each name of each entity."""

import os
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy
from pyoxigraph import Literal, NamedNode, QuerySolutions, Store

from kgaug.kb import wikibase
from kgaug.kb.census import in_use
from kgaug.kb.name_keys import GRAM_SIZES, NameHit, address_key, is_fuzzy, padded, spaced_words, squeezed, unpacked
from kgaug.kb.profile import Profile
from kgaug.kb.terms import full_title, title_of, without_sense
from kgaug.values import fold
from kgaug.words import script_of

_LONGEST = 200  # letters of a name
_HEAP = 2**28  # bytes that the writer may fill before it starts another segment


def build_index(folder: Path, store: Store, profile: Profile, schema_terms: set[str]) -> int:
    """Index the names of a store's entities, and count their labels. `schema_terms` are no entities."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("key", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("words", tokenizer_name="whitespace", index_option="freq")
    builder.add_bytes_field("hit", stored=True)
    for field in GRAM_SIZES:
        builder.add_text_field(field, tokenizer_name=field, index_option="freq")
    folder.mkdir()
    labels = 0
    with _writing(tantivy.Index(builder.build(), str(folder)), folder) as writer:
        for hit, key in _entries(store, profile, schema_terms):
            writer.add_document(_document(hit, key))
            if hit.via == "label":
                labels += 1
    return labels


def amend_index(
    old: Path, folder: Path, profile: Profile, before: Store, after: Store, old_terms: set[str], new_terms: set[str]
) -> int:
    """Make an index from an older one, and return how many more labels it has.

    `before` and `after` hold all the triples of the subjects that have changed, and each has its schema terms.
    """
    had, has = Counter(_entries(before, profile, old_terms)), Counter(_entries(after, profile, new_terms))
    _share_segments(old, folder)
    index = tantivy.Index.open(str(folder))
    index.config_reader(reload_policy="manual")
    # A document can only be deleted with all that share its key, so the others are added again.
    gone, come = had - has, has - had
    keys = sorted({key for _, key in gone})
    kept = Counter((hit, _key_of(hit)) for hit in _hits_under(keys, index)) - gone
    with _writing(index, folder) as writer:
        for key in keys:
            writer.delete_documents_by_term("key", key)
        for hit, key in sorted((kept + come).elements()):
            writer.add_document(_document(hit, key))
    return _count_labels(come) - _count_labels(gone)


def _share_segments(old: Path, folder: Path) -> None:
    """A segment never changes, so two indexes can have it in common. Only the lists of them are rewritten."""
    folder.mkdir()
    for file in old.iterdir():
        if file.suffix == ".json":
            shutil.copyfile(file, folder / file.name)
        elif file.suffix != ".lock":
            try:
                os.link(file, folder / file.name)
            except OSError:  # some file systems have no hard links
                shutil.copyfile(file, folder / file.name)


def _hits_under(keys: list[str], index: tantivy.Index) -> list[NameHit]:
    searcher = index.searcher()
    most = sum(searcher.doc_freq("key", key) for key in keys)
    if not most:
        return []
    scored = searcher.search(tantivy.Query.term_set_query(index.schema, "key", keys), most).hits
    return [unpacked(searcher.doc(address)["hit"][0]) for _, address in scored]


def _count_labels(entries: Counter[tuple[NameHit, str]]) -> int:
    return sum(count for (hit, _), count in entries.items() if hit.via == "label")


@contextmanager
def _writing(index: tantivy.Index, folder: Path) -> Iterator[tantivy.IndexWriter]:
    for field, size in GRAM_SIZES.items():
        index.register_tokenizer(field, tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.ngram(size, size, False)).build())
    writer = index.writer(heap_size=_HEAP, num_threads=1)
    yield writer
    writer.commit()
    writer.wait_merging_threads()
    for file in folder.glob("*.json"):  # tantivy writes these for their owner alone, and workers may be other users
        file.chmod(folder.stat().st_mode & 0o666)


def _document(hit: NameHit, key: str) -> tantivy.Document:
    document = tantivy.Document()
    document.add_text("key", key)
    if hit.via != "address" and (without_doubles := squeezed(key)) != key:
        document.add_text("key", without_doubles)
    if hit.via == "label" and " " in hit.name:
        document.add_text("words", " ".join(spaced_words(hit.name)))
    document.add_bytes("hit", hit.packed())
    if hit.via in ("label", "short") and is_fuzzy(key):
        document.add_text(script_of(key).name, padded(key))
    return document


def _key_of(hit: NameHit) -> str:
    # Past the cache, which millions of names would only churn.
    return address_key(hit.name) if hit.via == "address" else fold.__wrapped__(hit.name)


def _entries(store: Store, profile: Profile, schema_terms: set[str]) -> Iterator[tuple[NameHit, str]]:
    """Yield the names that are indexed, each with its key."""
    for hit in _names(store, profile):
        is_too_long = len(hit.name) > _LONGEST and hit.via != "address"
        if hit.iri not in schema_terms and not is_too_long and (key := _key_of(hit)):
            yield hit, key


def _names(store: Store, profile: Profile) -> Iterator[NameHit]:
    redirects = in_use(store, profile.redirects)
    for iri, label in _labels(store, profile):
        if redirects and any(any(store.quads_for_pattern(NamedNode(iri), to, None)) for to in redirects):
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
    for subject, label in _select(store, f"SELECT DISTINCT ?s (STR(?label) AS ?o) {{ {pattern} }}"):
        yield subject.value, label.value


def _pairs(store: Store, predicates: Iterable[str]) -> Iterator[tuple[str, str]]:
    for predicate in predicates:
        for subject, value in _select(store, f"SELECT ?s ?o {{ ?s <{predicate}> ?o }}"):
            if isinstance(subject, NamedNode) and isinstance(value, Literal | NamedNode):
                yield subject.value, value.value


def _select(store: Store, query: str) -> QuerySolutions:
    solutions = store.query(query)
    assert isinstance(solutions, QuerySolutions)
    return solutions
