"""Redirects: from each minted entity that no fact uses any more to the one in its place."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
from pyoxigraph import NamedNode, Quad, Store

from kgaug.corpus import Node
from kgaug.fuse import Claim
from kgaug.fuse.amending import named_entities
from kgaug.workspace import rdf
from kgaug.workspace.ledger import Ledger

_REPLACED_BY = NamedNode(rdf.PREFIXES["dcterms"] + "isReplacedBy")


def note_redirects(ledger: Ledger, old_claims: Iterable[Claim], new_claims: Iterable[Claim]) -> None:
    """Point each minted entity that a page no longer uses at the one that now bears its name there."""
    before, now = _entities_by_name(old_claims), _entities_by_name(new_claims)
    used = {node.iri for nodes in now.values() for node in nodes}
    changes = ledger.total_changes
    ledger.executemany("DELETE FROM redirects WHERE old = ?", [(iri,) for iri in used])
    for name, nodes in before.items():
        dropped = [node for node in nodes if node.new and node.iri not in used]
        bearers = {node.iri for node in now.get(name, ())}
        heirs = bearers - {node.iri for node in nodes} or bearers
        if dropped and len(heirs) == 1:  # among namesakes, nothing says which it became
            ledger.executemany(
                "INSERT OR REPLACE INTO redirects VALUES (?, ?)", [(node.iri, *heirs) for node in dropped]
            )
    if ledger.total_changes != changes:
        ledger.state.redirects_published = False


def redirects(ledger: Ledger, store: Store) -> Iterator[rdf.TripleGroup]:
    """Yield all the redirects that a store should have."""
    return _unused(store, ledger.execute("SELECT old, new FROM redirects ORDER BY old"))


class RedirectUpdate:
    """Follows a snapshot in the making. Unless the redirects themselves have changed, only a few need a new look."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._renews_all = not ledger.state.redirects_published
        self._affected: dict[str, str] = {}  # their entities may have gained their first fact, or lost their last

    def note(self, lines: list[bytes]) -> None:
        """Be told of N-Quads that enter or leave the snapshot."""
        if not self._renews_all:
            subjects = {line[1 : line.index(b">")].decode() for line in lines}
            query = "SELECT old, new FROM json_each(?) CROSS JOIN redirects ON old = value"
            self._affected.update(self._ledger.execute(query, [msgspec.json.encode(subjects).decode()]))

    def outdated(self, store: Store) -> list[Quad]:
        subjects = [None] if self._renews_all else list(map(NamedNode, self._affected))
        graph = NamedNode(rdf.PROVENANCE)
        return [quad for old in subjects for quad in store.quads_for_pattern(old, _REPLACED_BY, None, graph)]

    def due(self, store: Store) -> Iterator[rdf.TripleGroup]:
        """Yield the redirects that take the place of the outdated ones."""
        return redirects(self._ledger, store) if self._renews_all else _unused(store, self._affected.items())


def _entities_by_name(claims: Iterable[Claim]) -> dict[str, set[Node]]:
    """Return the entities that each name stands for, as the page writes it."""
    entities: dict[str, set[Node]] = defaultdict(set)
    for claim in claims:
        for name, node in named_entities(claim.candidate):
            entities[name].add(node)
    return entities


def _unused(store: Store, pairs: Iterable[tuple[str, str]]) -> Iterator[rdf.TripleGroup]:
    """An entity that is used has its label in the store."""
    for old, new in pairs:
        if not any(store.quads_for_pattern(NamedNode(old), None, None, NamedNode(rdf.FACTS))):
            yield rdf.redirect_triples(old, new)
