"""Snapshots: the KB with the accepted facts, each built aside from the last and never changed once published."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, islice
from pathlib import Path
from secrets import token_hex

from pyoxigraph import RdfFormat, Store

from kgaug.errors import WorkspaceError
from kgaug.identity import code_version
from kgaug.kb import read_census
from kgaug.kb.revision import NO_REVISION, Revision, revision
from kgaug.workspace import rdf, removals
from kgaug.workspace.difference import Difference, difference
from kgaug.workspace.facts import read_records
from kgaug.workspace.folder import Folder, built_aside
from kgaug.workspace.fusing import Change
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pool import Pool
from kgaug.workspace.rdf import TripleGroup
from kgaug.workspace.redirects import Redirecting
from kgaug.workspace.runs import read_runs
from kgaug.workspace.state import WorkspaceState

_SPELLED_TOGETHER = 1_000  # facts
_LOADED_TOGETHER = 10_000  # each bulk load adds files to the store
_UNCOMPACTED = 0.025  # the share of the facts that may change before the store is compacted
_BULK = 200_000  # characters of N-Quads from which a bulk load is quicker


def publish(folder: Folder, ledger: Ledger, pool: Pool, changes: Iterator[Change], run: TripleGroup) -> None:
    """Make a snapshot with the changes. It is in force once the ledger commits."""
    state = ledger.state
    kb, source = folder.part("kb", state.kb.name), folder.part("snapshots", state.snapshot)
    overruled, added = removals.overruled(ledger), [run]
    of_kb = _change_to_kb(folder, state)
    if of_kb is None:
        if not (source := kb / "store").exists():
            raise WorkspaceError(f"{folder.path}: the loaded KB is missing; `kgaug augment` loads it again")
        changes, of_kb = _start_anew(ledger, kb, changes), NO_REVISION
        added += [rdf.run_block(each.id, each.started) for each in read_runs(ledger) if each.added]
    elif first := next(changes, None):
        changes = chain([first], changes)
    elif kb.name == state.published_kb and overruled == set(state.hidden):
        return
    with built_aside(folder.part("snapshots", name := token_hex(6))) as scratch:
        Store.read_only(str(source)).backup(scratch)  # hard links, so this costs neither time nor space
        _build(scratch, ledger, of_kb, _differences(pool, rdf.writer_for(state), changes), added)
        removals.hide(scratch, kb / "store", state.hidden, overruled)
    state.snapshot, state.previous_snapshot = name, state.snapshot
    state.published_kb, state.published_code = kb.name, code_version()
    state.hidden = tuple(sorted(overruled))
    state.redirects_published = True


def open_snapshot(folder: Folder, ledger: Ledger) -> Store:
    """Open the snapshot in force. Before the first run, that is empty."""
    path = folder.part("snapshots", ledger.state.snapshot)
    if ledger.state.snapshot and not path.exists():
        raise WorkspaceError(f"{folder.path}: the graph is missing; `kgaug augment` rebuilds it")
    return Store.read_only(str(path)) if ledger.state.snapshot else Store()


def _change_to_kb(folder: Folder, state: WorkspaceState) -> Revision | None:
    """Return what the last snapshot lacks of the present KB, or None if it cannot be built upon.

    Other code may spell a fact in other triples, and so could not take the old ones out.
    """
    if not state.snapshot or not folder.part("snapshots", state.snapshot).exists():
        return None
    if state.published_code != code_version():
        return None
    if state.published_kb == state.kb.name:
        return NO_REVISION
    return revision(folder.part("kb", state.published_kb), folder.part("kb", state.kb.name))


def _start_anew(ledger: Ledger, kb: Path, changes: Iterator[Change]) -> Iterator[Change]:
    """Forget the last snapshot, and return the changes that lead from the bare KB to the present graph."""
    state, profile = ledger.state, read_census(kb).profile
    state.label_property, state.type_property = profile.labels[0], profile.types[0]
    state.redirects_published, state.uncompacted = False, 0
    ledger.execute("DELETE FROM shared")
    if not state.snapshot:
        return changes
    for _ in changes:
        pass
    return ((None, record) for record in read_records(ledger, ["accepted"]))


def _differences(pool: Pool, writer: rdf.TripleWriter, changes: Iterator[Change]) -> Iterator[Difference]:
    """Have the workers spell the changes, and gather those that the store takes in at once."""
    batches = iter(lambda: list(islice(changes, _SPELLED_TOGETHER)), [])
    gathered = Difference()
    for found in pool.map_batches(partial(difference, writer), batches):
        gathered.add(found)
        if gathered.facts >= _LOADED_TOGETHER:
            yield gathered
            gathered = Difference()
    yield gathered


def _build(
    target: Path, ledger: Ledger, of_kb: Revision, differences: Iterator[Difference], added: list[TripleGroup]
) -> None:
    store = Store(target)
    for quad in of_kb.gone:
        store.remove(quad)
    store.extend(of_kb.come)
    redirecting = Redirecting(ledger)
    with ThreadPoolExecutor(1) as thread:  # the store takes in one batch while the next is fused
        applied = thread.submit(_apply, store, [], [])
        for found in differences:
            gone, come = _counted(ledger, found)
            redirecting.note(gone + come)
            ledger.state.uncompacted += found.facts
            applied.result()
            applied = thread.submit(_apply, store, gone, come)
        applied.result()
    for quad in redirecting.outdated(store):
        store.remove(quad)
    _apply(store, [], list(map(rdf.lines, chain(added, redirecting.due(store)))))
    store.flush()
    _compact_if_due(store, ledger)
    for log in target.glob("LOG.old*"):
        log.unlink()


def _compact_if_due(store: Store, ledger: Ledger) -> None:
    """Merge the files that large changes have left. Otherwise the next small change, such as a verdict, waits for that.

    The store merges new files among themselves only while they are under a twentieth of the rest.
    """
    state, facts = ledger.state, ledger.value("SELECT coalesce(max(number), 0) FROM facts")
    if state.uncompacted >= max(_LOADED_TOGETHER, _UNCOMPACTED * facts):
        store.optimize()
        state.uncompacted = 0


def _counted(ledger: Ledger, found: Difference) -> tuple[list[str], list[str]]:
    """Return what leaves the store and what enters it. A shared line stays while any fact needs it."""
    gone = [text for text, step in found.own.items() if step < 0]
    come = [text for text, step in found.own.items() if step > 0]
    keys = sorted(key for key, step in found.shared.items() if step)
    query = "SELECT shared.key, count FROM json_each(?) CROSS JOIN shared ON shared.key = value"
    before = dict(ledger.execute(query, [str(keys)]))
    now = [(key, before.get(key, 0) + found.shared[key]) for key in keys]
    come += [found.lines[key] for key in keys if key not in before]
    gone += [found.lines[key] for key, count in now if not count]
    ledger.executemany("INSERT OR REPLACE INTO shared VALUES (?, ?)", [row for row in now if row[1]])
    ledger.executemany("DELETE FROM shared WHERE key = ?", [row[:1] for row in now if not row[1]])
    return gone, come


def _apply(store: Store, gone: list[str], come: list[str]) -> None:
    for quad in rdf.quads("".join(gone)):
        store.remove(quad)
    text = "".join(come)
    if len(text) > _BULK:
        store.bulk_load(text, RdfFormat.N_QUADS, lenient=True)
    else:
        store.extend(rdf.quads(text))
