"""What changes to facts do to the quads of a snapshot. This reads and writes nothing, so any worker can spell it."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from kgaug.fuse import Fact
from kgaug.identity import number_of
from kgaug.workspace import rdf
from kgaug.workspace.fusing import Change
from kgaug.workspace.ledger import decode


class Difference(Struct):
    """How many more facts need each piece of N-Quads than did before."""

    facts: int = 0  # that have changed
    own: dict[str, int] = {}  # by the lines that one fact alone can need
    shared: dict[int, int] = {}  # by the key of a line that several may need
    lines: dict[int, str] = {}  # by the same keys

    def add(self, later: "Difference") -> None:
        self.facts += later.facts
        self.lines |= later.lines
        for text, step in later.own.items():
            self.own[text] = self.own.get(text, 0) + step
        for key, step in later.shared.items():
            self.shared[key] = self.shared.get(key, 0) + step


def difference(writer: rdf.TripleWriter, changes: list[Change]) -> Difference:
    steps = Counter(_blocks(writer, (new for _, new in changes)))
    steps.subtract(_blocks(writer, (old for old, _ in changes)))
    found = Difference(len(changes))
    for block, step in steps.items():
        if step and not block.shared:
            found.own[rdf.lines(block)] = step
        elif step:
            # Two versions of a block, such as a cell before and after an edit, may have triples in common.
            for triple in block.triples:
                key = number_of(triple)
                found.shared[key] = found.shared.get(key, 0) + step
                found.lines[key] = f"{triple} <{block.graph}> .\n"
    return found


def _blocks(writer: rdf.TripleWriter, records: Iterable[bytes | None]) -> list[rdf.TripleGroup]:
    return [block for record in records if record for block in writer.blocks(decode(record, Fact))]
