"""Snapshots: the KB with the accepted facts, each built aside from the last and never changed once published."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from secrets import token_hex

from pyoxigraph import Store

from kgaug.errors import WorkspaceError
from kgaug.identity import code_version
from kgaug.kb import read_census
from kgaug.kb.revision import NO_REVISION, Revision, revision
from kgaug.messages import message
from kgaug.workspace import rdf, removals
from kgaug.workspace.fact_update import FactUpdate
from kgaug.workspace.facts import count_facts
from kgaug.workspace.folder import Folder, built_aside
from kgaug.workspace.ledger import Ledger
from kgaug.workspace.pool import Pool
from kgaug.workspace.quad_changes import QuadChanges, quads_of_accepted
from kgaug.workspace.quad_loader import QUADS_A_FILE, QuadLoader
from kgaug.workspace.records import packed_blocks
from kgaug.workspace.redirects import RedirectUpdate
from kgaug.workspace.runs import Run, read_runs
from kgaug.workspace.state import WorkspaceState

_BLOCKS_A_BATCH = 16  # of records, which a worker spells together
# The store merges new files among themselves only while they are under a twentieth of the rest. After that, the next
# small change, such as a verdict, would wait until it has merged them with all the rest.
_MOST_UNCOMPACTED = 0.025  # of the facts
_FEW_FACTS = 10_000  # which are merged too quickly for that to matter


def publish(folder: Folder, ledger: Ledger, pool: Pool, update: FactUpdate, run: Run) -> None:
    """Apply an update to the facts, and make a snapshot with them. It is in force once the ledger commits."""
    state = ledger.state
    kb, source = folder.part("kb", state.kb.name), folder.part("snapshots", state.snapshot)
    kb_revision, runs = _revision_since_snapshot(folder, state), [run]
    overruled = removals.overruled(ledger)
    if kb_revision is None:
        source = kb / "store"
        if not source.exists():
            raise WorkspaceError(
                message("{path}: the loaded KB is missing; `kgaug augment` loads it again", path=str(folder.path))
            )
        changes = _changes_from_bare_kb(ledger, kb, pool, update)
        runs += [earlier for earlier in read_runs(ledger) if earlier.added]
    else:
        changes = update.apply_spelling(rdf.writer_for(state))
        if first := next(changes, None):
            changes = chain([first], changes)
        elif kb.name == state.published_kb and overruled == set(state.hidden):
            return
    name = token_hex(6)
    with built_aside(folder.part("snapshots", name)) as scratch:
        Store.read_only(str(source)).backup(scratch)  # hard links, so this costs neither time nor space
        _build(scratch, ledger, pool, kb_revision, changes, runs)
        removals.hide(scratch, kb / "store", state.hidden, overruled)
    state.snapshot, state.previous_snapshot = name, state.snapshot
    state.published_kb, state.published_code = kb.name, code_version()
    state.hidden = tuple(sorted(overruled))
    state.redirects_published = True


def open_snapshot(folder: Folder, ledger: Ledger) -> Store:
    """Open the snapshot in force. Before the first run, that is empty."""
    if not ledger.state.snapshot:
        return Store()
    path = folder.part("snapshots", ledger.state.snapshot)
    if not path.exists():
        raise WorkspaceError(
            message("{path}: the graph is missing; `kgaug augment` rebuilds it", path=str(folder.path))
        )
    return Store.read_only(str(path))


def _revision_since_snapshot(folder: Folder, state: WorkspaceState) -> Revision | None:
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


def _changes_from_bare_kb(ledger: Ledger, kb: Path, pool: Pool, update: FactUpdate) -> Iterator[QuadChanges]:
    """Forget the last snapshot, and return the changes that lead from the KB alone to the graph after an update."""
    state, profile = ledger.state, read_census(kb).profile
    state.label_property, state.type_property = profile.labels[0], profile.types[0]
    state.redirects_published, state.uncompacted = False, 0
    ledger.execute("DELETE FROM shared")
    if not count_facts(ledger):
        return update.apply_spelling(rdf.writer_for(state))
    update.apply()
    blocks = packed_blocks(ledger)
    batches = iter(lambda: list(islice(blocks, _BLOCKS_A_BATCH)), [])
    return pool.map_batches(partial(quads_of_accepted, rdf.writer_for(state)), batches)


def _build(
    target: Path,
    ledger: Ledger,
    pool: Pool,
    kb_revision: Revision | None,
    changes: Iterator[QuadChanges],
    runs: list[Run],
) -> None:
    """Change a copy of the last snapshot or, without a revision, of the bare KB."""
    store, redirects = Store(target), RedirectUpdate(ledger)
    if kb_revision:
        kb_revision.apply_to(store)
    with QuadLoader(store, target.parent) as loader:
        loader.add(_encoded(rdf.run_triples(run.id, run.started) for run in runs))
        for change in changes:
            unneeded, needed = _count_shared_lines(ledger, change)
            redirects.note(unneeded + needed)
            loader.remove(change.statements_removed + b"".join(unneeded))
            loader.add(change.statements_added + b"".join(needed))
            ledger.state.uncompacted += change.facts
        pool.stop()  # a large load needs the workers' memory
        loaded = loader.load()
        if not kb_revision and loaded <= QUADS_A_FILE:  # which is as compact as it can be
            ledger.state.uncompacted = 0
        for quad in redirects.outdated(store):
            store.remove(quad)
        loader.add(_encoded(redirects.due(store)))
        loader.load()
    store.flush()
    if ledger.state.uncompacted >= max(_FEW_FACTS, _MOST_UNCOMPACTED * count_facts(ledger).get("accepted", 0)):
        store.optimize()
        ledger.state.uncompacted = 0
    for log in target.glob("LOG.old*"):
        log.unlink()


def _count_shared_lines(ledger: Ledger, change: QuadChanges) -> tuple[list[bytes], list[bytes]]:
    """Count the facts that need each shared line. Return the lines that none needs now, and those that none needed."""
    keys = sorted(change.shared_steps)
    query = "SELECT shared.key, count FROM json_each(?) CROSS JOIN shared ON shared.key = value"
    before = dict(ledger.execute(query, [str(keys)]))
    counts = [(key, before.get(key, 0) + change.shared_steps[key]) for key in keys]
    unneeded = [key for key, count in counts if not count]
    ledger.executemany("INSERT OR REPLACE INTO shared VALUES (?, ?)", counts)
    ledger.executemany("DELETE FROM shared WHERE key = ?", [(key,) for key in unneeded])
    lines = change.shared_lines
    return [lines[key] for key in unneeded], [line for key, line in lines.items() if key not in before]


def _encoded(groups: Iterable[rdf.TripleGroup]) -> bytes:
    return "".join(map(rdf.lines, groups)).encode()
