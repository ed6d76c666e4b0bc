"""The facts that a workspace has published, which are left out of the KB if they come back in it."""

from functools import lru_cache
from pathlib import Path

from pyoxigraph import NamedNode, Store

from kgaug.corpus import Node
from kgaug.fuse import Fact
from kgaug.kb.load import Published
from kgaug.workspace import rdf
from kgaug.workspace.export import dump_lines
from kgaug.workspace.facts import ever_accepted
from kgaug.workspace.latest import flattened
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.outputs import is_signed

# Each node of the provenance graph has one of these properties, and an IRI that starts so.
_PROVENANCE_NODES = {
    "rdf:subject": "urn:kgaug:fact:",
    "prov:value": "urn:kgaug:cell:",
    "dcterms:isPartOf": "urn:kgaug:table:",
    "kgaug:file": "urn:kgaug:page:",
    "prov:startedAtTime": "urn:kgaug:run:",
}


class PublishedFacts(Published):
    """All that a workspace has ever published. If it comes back in a dump, it is still no evidence."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        # Oxigraph asks for a dump's lines from threads of its own, which may not use the ledger.
        self._lines: set[int] = set()

    def gather_lines(self) -> None:
        self._lines = set(map(hash, dump_lines(ever_accepted(self._ledger))))

    def has_line(self, line: str) -> bool:
        return hash(line) in self._lines

    def has_file(self, file: Path) -> bool:
        """An export of the whole KB is taken for a KB, and so only files that are signed as ours count."""
        return is_signed(file)

    def remove_from(self, store: Store) -> None:
        writer = rdf.writer_for(self._ledger.state)

        @lru_cache(maxsize=2**12)
        def is_described(subject: str) -> bool:
            return any(store.quads_for_pattern(NamedNode(subject), None, None))

        for fact in map(flattened, ever_accepted(self._ledger)):
            # Most subjects are minted, and most KBs have none of those.
            if any(is_described(node.iri) for node in _subjects_of(fact)):
                for quad in rdf.quads(rdf.lines(rdf.TripleGroup(rdf.FACTS, writer.plain(fact)), named=False)):
                    if quad in store:
                        store.remove(quad)
        for name, start in _PROVENANCE_NODES.items():
            for node in {quad.subject for quad in store.quads_for_pattern(None, _iri(name), None)}:
                if isinstance(node, NamedNode) and node.value.startswith(start):
                    for quad in list(store.quads_for_pattern(node, None, None)):
                        store.remove(quad)
        redirected = set(self._ledger.column("SELECT old FROM redirects"))
        for quad in list(store.quads_for_pattern(None, _iri("dcterms:isReplacedBy"), None)):
            iri = quad.subject.value if isinstance(quad.subject, NamedNode) else ""
            if iri in redirected or iri.startswith("urn:kgaug:"):
                store.remove(quad)


def _subjects_of(fact: Fact) -> list[Node]:
    """Return the terms that a fact's plain triples say something of."""
    terms = [fact.predicate, fact.object, *(role.value for role in fact.roles)]
    return [fact.subject, *(term for term in terms if isinstance(term, Node) and term.new)]


def _iri(name: str) -> NamedNode:
    prefix, _, rest = name.partition(":")
    return NamedNode(rdf.PREFIXES[prefix] + rest)
