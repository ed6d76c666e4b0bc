"""How one release of a KB differs from another, where that is only in a few entities."""

from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import BlankNode, NamedNode, Quad, Store

from kgaug.kb.base import KnowledgeBase, read_census
from kgaug.kb.checksums import changed_subjects, has_checksums

# The share of a KB's names that may change before all that was learned from it is learned again.
SMALL_SHARE = 0.02


class Revision(NamedTuple):
    gone: list[Quad]
    come: list[Quad]
    subjects: int  # how many have changed
    affected: frozenset[str]  # the entities that look different to the matcher

    def apply_to(self, store: Store) -> None:
        for quad in self.gone:
            store.remove(quad)
        store.extend(self.come)


NO_REVISION = Revision([], [], 0, frozenset())


@lru_cache(maxsize=1)
def revision(before: Path, after: Path) -> Revision | None:
    """Compare two loaded KBs. Return None if more than a few entities have changed, or anything of the schema."""
    if not has_checksums(before) or not has_checksums(after):
        return None
    subjects = changed_subjects(before, after, most=int(SMALL_SHARE * read_census(before).names))
    if subjects is None:
        return None
    old, new = KnowledgeBase(before), KnowledgeBase(after)
    if old.profile != new.profile or old.census.concepts.keys() != new.census.concepts.keys():
        return None
    gone, come = set[Quad](), set[Quad]()
    for subject in subjects:
        had, has = (set(kb.store.quads_for_pattern(subject, None, None)) for kb in (old, new))
        gone |= had - has
        come |= has - had
    changed = gone | come
    if any(_is_of_schema(quad, kb) for quad in changed for kb in (old, new)):
        return None
    count = len({quad.subject for quad in changed})
    return Revision(list(gone), list(come), count, frozenset(_affected(changed, old, new)))


def _is_of_schema(quad: Quad, kb: KnowledgeBase) -> bool:
    """An open KB gains properties daily, with nothing but a label. Blank nodes cannot be followed between stores."""
    if not isinstance(quad.subject, NamedNode) or isinstance(quad.object, BlankNode):
        return True
    if quad.subject.value in kb.census.concepts:
        return True
    return quad.subject.value in kb.census.properties and quad.predicate.value not in kb.profile.labels


def _affected(changed: set[Quad], old: KnowledgeBase, new: KnowledgeBase) -> Iterator[str]:
    """An entity is also seen by its fame, and by the names of those that it points to."""
    subjects = {quad.subject.value for quad in changed if isinstance(quad.subject, NamedNode)}
    targets = {quad.object.value for quad in changed if isinstance(quad.object, NamedNode)}
    yield from subjects
    yield from (iri for iri in targets if old.popularity(iri) != new.popularity(iri))
    for iri in subjects:
        is_statement = new.profile.wikibase and "/statement/" in iri
        if is_statement or old.label(iri) != new.label(iri):
            pointing = (quad.subject for quad in new.store.quads_for_pattern(None, None, NamedNode(iri)))
            yield from (subject.value for subject in pointing if isinstance(subject, NamedNode))
