"""Snapshots: the KB with the accepted facts, each built aside from the last and never changed once published."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path
from secrets import token_hex

from pyoxigraph import NamedNode, RdfFormat, Store

from kgaug.errors import WorkspaceError
from kgaug.identity import code_version, number_of
from kgaug.kb import read_census
from kgaug.workspace import rdf
from kgaug.workspace.facts import Change, read_facts
from kgaug.workspace.folder import Folder, built_aside
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.rdf import Block
from kgaug.workspace.runs import read_runs

_BATCH = 10_000
_BULK = 200_000  # characters of N-Quads from which a bulk load is quicker
_REPLACED_BY = NamedNode(rdf.PREFIXES["dcterms"] + "isReplacedBy")


def publish(folder: Folder, ledger: Ledger, changes: Iterator[Change], run: Block) -> None:
    """Make a snapshot with the changes. It is in force once the ledger commits."""
    state = ledger.state
    kb, last = state.kb.name, state.snapshot
    source = folder.part("snapshots", last)
    changes = (change for change in changes if any(change))
    added = [run]
    # Other code may spell a fact in other triples, and so could not take the old ones out.
    if (kb, code_version()) != (state.published_kb, state.published_code) or not last or not source.exists():
        if not (source := folder.part("kb", kb) / "store").exists():
            raise WorkspaceError(f"{folder.path}: the loaded KB is missing; `kgaug augment` loads it again")
        if last:  # the facts of earlier runs go in too
            for _ in changes:
                pass
            changes = ((None, fact) for fact in read_facts(ledger, ["accepted"]))
        profile = read_census(folder.part("kb", kb)).profile
        state.label_property, state.type_property = profile.labels[0], profile.types[0]
        ledger.execute("DELETE FROM shared")
        added += [rdf.run_block(each.id, each.started) for each in read_runs(ledger) if each.added]
    elif first := next(changes, None):
        changes = chain([first], changes)
    else:
        return
    with built_aside(folder.part("snapshots", name := token_hex(6))) as scratch:
        _build(source, scratch, ledger, rdf.writer_for(state), changes, added)
    state.snapshot, state.previous_snapshot = name, last
    state.published_kb, state.published_code = kb, code_version()


def redirects(ledger: Ledger, store: Store) -> Iterator[Block]:
    """Yield the redirects of the minted entities that no fact in a store uses. One that is used has its label there."""
    for old, new in ledger.execute("SELECT old, new FROM redirects ORDER BY old"):
        if not any(store.quads_for_pattern(NamedNode(old), None, None, NamedNode(rdf.FACTS))):
            yield rdf.redirect_block(old, new)


def open_snapshot(folder: Folder, ledger: Ledger) -> Store:
    """Open the snapshot in force. Before the first run, that is empty."""
    path = folder.part("snapshots", ledger.state.snapshot)
    if ledger.state.snapshot and not path.exists():
        raise WorkspaceError(f"{folder.path}: the graph is missing; `kgaug augment` rebuilds it")
    return Store.read_only(str(path)) if ledger.state.snapshot else Store()


def _build(
    source: Path, target: Path, ledger: Ledger, writer: rdf.Writer, changes: Iterator[Change], added: list[Block]
) -> None:
    Store.read_only(str(source)).backup(target)  # hard links, so this costs neither time nor space
    store = Store(target)
    with ThreadPoolExecutor(1) as thread:  # the store takes in one batch while the next is fused
        applied = thread.submit(_apply, store, [], [])
        while batch := list(islice(changes, _BATCH)):
            difference = _difference(ledger, writer, batch)
            applied.result()
            applied = thread.submit(_apply, store, *difference)
        applied.result()
    for quad in list(store.quads_for_pattern(None, _REPLACED_BY, None, NamedNode(rdf.PROVENANCE))):
        store.remove(quad)
    _apply(store, [], list(map(rdf.lines, chain(added, redirects(ledger, store)))))
    store.flush()
    for log in target.glob("LOG.old*"):
        log.unlink()


def _difference(ledger: Ledger, writer: rdf.Writer, changes: list[Change]) -> tuple[list[str], list[str]]:
    """Return what leaves the store and what enters it. A shared block stays while any fact needs it."""
    steps = Counter(block for _, new in changes if new for block in writer.blocks(new))
    steps.subtract(block for old, _ in changes if old for block in writer.blocks(old))
    # Two versions of a block, such as a cell before and after an edit, may have triples in common.
    triples: dict[tuple[str, str], int] = defaultdict(int)
    gone: list[str] = []
    come: list[str] = []
    for block, step in steps.items():
        if step and block.shared:
            for triple in block.triples:
                triples[block.graph, triple] += step
        elif step > 0:
            come.append(rdf.lines(block))
        elif step < 0:
            gone.append(rdf.lines(block))
    keyed = sorted((number_of(triple), step, graph, triple) for (graph, triple), step in triples.items() if step)
    query = "SELECT shared.key, count FROM json_each(?) JOIN shared ON shared.key = value"
    counts = dict(ledger.execute(query, [str([each[0] for each in keyed])]))
    for key, step, graph, triple in keyed:
        if key not in counts:
            come.append(f"{triple} <{graph}> .\n")
        elif counts[key] + step == 0:
            gone.append(f"{triple} <{graph}> .\n")
    now = [(key, counts.get(key, 0) + step) for key, step, _, _ in keyed]
    ledger.executemany("INSERT OR REPLACE INTO shared VALUES (?, ?)", (row for row in now if row[1]))
    ledger.executemany("DELETE FROM shared WHERE key = ?", (row[:1] for row in now if not row[1]))
    return gone, come


def _apply(store: Store, gone: list[str], come: list[str]) -> None:
    for quad in rdf.quads("".join(gone)):
        store.remove(quad)
    text = "".join(come)
    if len(text) > _BULK:
        store.bulk_load(text, RdfFormat.N_QUADS, lenient=True)
    else:
        store.extend(rdf.quads(text))
