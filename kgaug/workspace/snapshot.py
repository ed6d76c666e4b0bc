"""Snapshots: the KB with the accepted facts, each built aside from the last and never changed once published."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from secrets import token_hex

from pyoxigraph import NamedNode, Quad, RdfFormat, Store, parse

from kgaug.identity import number_of
from kgaug.kb import read_census
from kgaug.workspace import rdf
from kgaug.workspace.facts import Change, read_facts
from kgaug.workspace.folder import Folder, built_aside
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.rdf import Block
from kgaug.workspace.runs import read_runs

_BATCH = 20_000
_BULK = 200_000  # characters of N-Quads from which a bulk load is quicker
_REPLACED_BY = NamedNode(rdf.PREFIXES["dcterms"] + "isReplacedBy")


def writer_for(ledger: Ledger) -> rdf.Writer:
    return rdf.Writer(ledger.get("label_property"), ledger.get("type_property"))


def publish(folder: Folder, ledger: Ledger, changes: Iterator[Change], run: Block) -> None:
    """Make a snapshot with the changes. It is in force once the ledger commits."""
    kb, last = ledger.get("kb"), ledger.get("snapshot")
    source = folder.part("snapshots", last)
    changes = (change for change in changes if any(change))
    added = [run]
    if kb != ledger.get("published_kb") or not last or not source.exists():
        for _ in changes:
            pass
        profile = read_census(folder.part("kb", kb)).profile
        ledger.set(label_property=profile.labels[0], type_property=profile.types[0])
        ledger.execute("DELETE FROM shared")
        source, changes = folder.part("kb", kb) / "store", ((None, fact) for fact in read_facts(ledger, ["accepted"]))
        added += [rdf.run_block(each.id, each.started) for each in read_runs(ledger) if each.added]
    elif first := next(changes, None):
        changes = chain([first], changes)
    else:
        return
    with built_aside(folder.part("snapshots", name := token_hex(6))) as scratch:
        _build(source, scratch, ledger, writer_for(ledger), changes, added)
    ledger.set(snapshot=name, previous_snapshot=last, published_kb=kb)


def _build(
    source: Path, target: Path, ledger: Ledger, writer: rdf.Writer, changes: Iterator[Change], added: list[Block]
) -> None:
    Store.read_only(str(source)).backup(target)  # hard links, so this costs neither time nor space
    store = Store(target)
    while batch := list(islice(changes, _BATCH)):
        _apply(store, *_difference(ledger, writer, batch))
    for quad in list(store.quads_for_pattern(None, _REPLACED_BY, None, NamedNode(rdf.PROVENANCE))):
        store.remove(quad)
    _apply(store, [], added + [rdf.redirect_block(*row) for row in ledger.execute("SELECT old, new FROM redirects")])
    store.flush()
    for log in target.glob("LOG.old*"):
        log.unlink()


def _difference(ledger: Ledger, writer: rdf.Writer, changes: Iterable[Change]) -> tuple[list[str], list[Block]]:
    """Return what leaves the store and what enters it. A shared block stays while any fact needs it."""
    steps: Counter[Block] = Counter()
    for old, new in changes:
        steps.update(writer.blocks(new) if new else ())
        if old:
            steps.subtract(writer.blocks(old))
    # Two versions of a block, such as a cell before and after an edit, may have triples in common.
    triples: Counter[tuple[str, str]] = Counter()
    gone: list[str] = []
    come: list[Block] = []
    for block, step in steps.items():
        if step and block.shared:
            triples.update(dict.fromkeys(((block.graph, triple) for triple in block.triples), step))
        elif step > 0:
            come.append(block)
        elif step < 0:
            gone.append(rdf.lines(block))
    for (graph, triple), step in triples.items():
        key = number_of(triple)
        count = ledger.value(
            "INSERT INTO shared VALUES (?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count RETURNING count",
            key,
            step,
        )
        if not count:
            ledger.execute("DELETE FROM shared WHERE key = ?", [key])
            gone.append(rdf.lines(Block(graph, (triple,))))
        elif count == step:
            come.append(Block(graph, (triple,)))
    return gone, come


def _apply(store: Store, gone: list[str], come: list[Block]) -> None:
    for quad in quads("".join(gone)):
        store.remove(quad)
    text = "".join(map(rdf.lines, come))
    if len(text) > _BULK:
        store.bulk_load(text, RdfFormat.N_QUADS, lenient=True)
    else:
        store.extend(quads(text))


def quads(text: str) -> Iterator[Quad]:
    yield from parse(text, RdfFormat.N_QUADS)
