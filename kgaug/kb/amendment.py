"""A new release of a KB, made from the loaded one by changing only the subjects that differ. The two share files."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, Store

from kgaug.kb.base import read_census
from kgaug.kb.census import Usage
from kgaug.kb.checksums import changed_subjects, lines_about
from kgaug.kb.descriptions import amend_descriptions
from kgaug.kb.indexing import amend_index
from kgaug.kb.profile import Profile
from kgaug.kb.revision import SMALL_SHARE

_NOTES = "amending.json"


class LoadNotes(msgspec.Struct, frozen=True):
    """What a load leaves for the amendment that may follow it."""

    format: int  # of its folder
    uses: dict[str, int]  # of all predicates
    schema_terms: set[str]
    amended: int  # how many subjects have been changed since the last full load

    def write(self, folder: Path) -> None:
        (folder / _NOTES).write_bytes(msgspec.json.encode(self))


def read_notes(folder: Path) -> LoadNotes | None:
    file = folder / _NOTES
    return msgspec.json.decode(file.read_bytes(), type=LoadNotes) if file.is_file() else None


class Amendment:
    """The subjects in which new files differ from an `earlier` KB, with all their triples `before` and `after`."""

    def __init__(self, earlier: Path, notes: LoadNotes, subjects: set[NamedNode], lines: bytes) -> None:
        self._earlier, self._notes, self._subjects = earlier, notes, subjects
        self._census = read_census(earlier)
        self._before, self.after = Store(), Store()
        self._before.extend(_triples_of(subjects, Store.read_only(str(earlier / "store"))))
        self.after.load(lines, RdfFormat.N_TRIPLES, lenient=True)
        self._gone: set[Quad] = set()
        self._come: set[Quad] = set()

    @property
    def amended(self) -> int:
        return self._notes.amended + len(self._subjects)

    @property
    def has_blank_nodes(self) -> bool:
        """A store names those anew at each load, so that the new lines' ones would be cut off from their triples."""
        return not all(isinstance(quad.object, NamedNode | Literal) for quad in (*self._before, *self.after))

    def amend_store(self, path: Path) -> Store:
        before, after = set(self._before), set(self.after)
        self._gone, self._come = before - after, after - before
        Store.read_only(str(self._earlier / "store")).backup(path)  # by hard links
        store = Store(path)
        for quad in self._gone:
            store.remove(quad)
        store.extend(self._come)
        store.flush()
        return store

    def count_uses(self) -> dict[str, int]:
        uses = Counter(self._notes.uses)
        uses.update(quad.predicate.value for quad in self._come)
        uses.subtract(quad.predicate.value for quad in self._gone)
        return {predicate: count for predicate, count in uses.items() if count}

    def keeps(self, profile: Profile) -> bool:
        """Tell whether the earlier KB was indexed under the same profile."""
        return profile == self._census.profile

    def amend_indexes(self, folder: Path, store: Store, schema_terms: set[str]) -> int:
        """Write the descriptions and the name index, and return the number of names."""
        amend_descriptions(self._earlier, folder, store, self._gone | self._come)
        # A term that has become a property or a concept is no longer an entity, though its own triples are the same.
        old_terms = self._notes.schema_terms
        recast = set(map(NamedNode, old_terms ^ schema_terms)) - self._subjects
        for triples in (self._before, self.after):
            triples.extend(_triples_of(recast, store))
        folders, profile = (self._earlier / "names", folder / "names"), self._census.profile
        return self._census.names + amend_index(*folders, profile, self._before, self.after, old_terms, schema_terms)

    def unchanged_usages(self, schema_terms: set[str]) -> dict[str, Usage]:
        """Return the earlier usages that a new sample would only give again. An axiom may bear on any of them."""
        changed, terms = self._gone | self._come, schema_terms | self._notes.schema_terms
        for quad in changed:
            is_about_schema = isinstance(quad.subject, NamedNode) and quad.subject.value in terms
            if is_about_schema and quad.predicate.value not in self._census.profile.labels:
                return {}
        predicates = {quad.predicate.value for quad in changed}
        return {iri: usage for iri, usage in self._census.usages.items() if iri not in predicates}


def find_amendment(earlier: Path, notes: LoadNotes, folder: Path, chunks: Iterable[bytes]) -> Amendment | None:
    """Return how to amend an earlier KB into that of some N-Triples, whose checksums are in a `folder`.

    Once the amendments add up to more than a small share, a full load is due, which leaves no dead entries.
    """
    most = int(SMALL_SHARE * read_census(earlier).names) - notes.amended
    subjects = changed_subjects(earlier, folder, most)
    if subjects is None:
        return None
    amendment = Amendment(earlier, notes, subjects, lines_about(subjects, chunks))
    return None if amendment.has_blank_nodes else amendment


def _triples_of(subjects: Iterable[NamedNode], store: Store) -> list[Quad]:
    return [quad for subject in subjects for quad in store.quads_for_pattern(subject, None, None)]
