"""What changes to facts do to the quads of a snapshot. This reads and writes nothing, so any worker can spell it."""

from collections import Counter
from collections.abc import Callable, Sequence

from msgspec import Struct

from kgaug.fuse import Fact
from kgaug.identity import number_of_bytes
from kgaug.workspace import rdf
from kgaug.workspace.records import facts_in


class QuadChanges(Struct):
    """Lines of N-Quads. Those of a statement are one fact's own, while several facts may need a shared line."""

    facts: int = 0  # that have changed
    statements_removed: bytes = b""
    statements_added: bytes = b""
    shared_lines: dict[int, bytes] = {}  # by their keys
    shared_steps: dict[int, int] = {}  # how many more facts need each of those than did before


def quad_changes(writer: rdf.TripleWriter, removed: Sequence[Fact], added: Sequence[Fact]) -> QuadChanges:
    """Spell the facts that leave the graph and those that enter it. One that only changes does both."""
    statements = _steps(writer.statement, removed, added)
    changes = QuadChanges(
        facts=len({fact.id for fact in (*removed, *added)}),
        statements_removed=_provenance([triple for triple, step in statements.items() if step < 0]),
        statements_added=_provenance([triple for triple, step in statements.items() if step > 0]),
    )
    for graph, spell in ((rdf.FACTS, writer.plain), (rdf.PROVENANCE, writer.sources)):
        for triple, step in _steps(spell, removed, added).items():
            if step:
                line = f"{triple} <{graph}> .\n".encode()
                key = number_of_bytes(line)
                changes.shared_lines[key], changes.shared_steps[key] = line, step
    return changes


def quads_of_accepted(writer: rdf.TripleWriter, packed_blocks: list[bytes]) -> QuadChanges:
    """Spell the accepted facts among some stored records, for a snapshot that has none of them."""
    accepted = [fact for block in packed_blocks for fact in facts_in(block) if fact.status == "accepted"]
    return quad_changes(writer, [], accepted)


def _steps(spell: Callable[[Fact], list[str]], removed: Sequence[Fact], added: Sequence[Fact]) -> Counter[str]:
    steps = Counter([triple for fact in added for triple in spell(fact)])
    steps.subtract([triple for fact in removed for triple in spell(fact)])
    return steps


def _provenance(triples: list[str]) -> bytes:
    return rdf.lines(rdf.TripleGroup(rdf.PROVENANCE, triples)).encode()
