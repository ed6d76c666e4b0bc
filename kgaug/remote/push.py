"""Accepted facts and their provenance, kept in step with two named graphs of a live KB.

The snapshot that was last pushed is kept, as hard links. A push sends the difference to the current one.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct
from pyoxigraph import NamedNode, Quad, Store

from kgaug.errors import RemoteError, WorkspaceError
from kgaug.identity import digest
from kgaug.progress import Progress
from kgaug.remote.endpoint import Endpoint
from kgaug.workspace.folder import Folder, built_aside, remove
from kgaug.workspace.query import published
from kgaug.workspace.rdf import FACTS, PROVENANCE

_GRAPHS = (FACTS, PROVENANCE)
_BATCH = 500


class Pushed(Struct):
    """How many triples a push sent, or in a dry run would send."""

    added: int = 0
    removed: int = 0


def push(folder: Folder, url: str, query_url: str, replace: bool, dry_run: bool, progress: Progress) -> Pushed:
    current = published(folder)
    endpoint = Endpoint(query_url or (url.removesuffix("/update") + "/query" if url.endswith("/update") else url), url)
    place = folder.part("pushed", digest(url))
    place.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(place / "lock", timeout=0), progress.stage("Pushing") as advance:
            return _push(endpoint, current, place, replace, dry_run, advance)
    except Timeout:
        raise WorkspaceError(f"another push to {endpoint.name} is running") from None


def _push(
    endpoint: Endpoint, current: Path, place: Path, replace: bool, dry_run: bool, advance: Callable[[int], None]
) -> Pushed:
    done, pending, sent = place / "done", place / "pending", Pushed()
    remote = _remote_sizes(endpoint)
    afresh = replace or not any(remote)
    if not afresh and not pending.exists() and remote != _sizes(done):
        raise RemoteError(
            f"{endpoint.name}: {FACTS} holds triples that this workspace did not push; --replace overwrites it"
        )

    def send(old: Path | None, new: Path) -> None:
        for added, graph, quads in _difference(old, new):
            if not dry_run:
                triples = " .\n".join(str(quad.triple) for quad in quads)
                endpoint.update(f"{'INSERT' if added else 'DELETE'} DATA {{ GRAPH <{graph}> {{\n{triples} .\n}} }}")
            sent.added, sent.removed = sent.added + added * len(quads), sent.removed + (not added) * len(quads)
            advance(len(quads))

    if dry_run:
        send(None if afresh else done, current)
        sent.removed += sum(remote) * afresh
        return sent
    if afresh:
        remove(done)
        remove(pending)
        for graph in (graph for graph, size in zip(_GRAPHS, remote, strict=True) if size):
            endpoint.update(f"CLEAR SILENT GRAPH <{graph}>")
        sent.removed += sum(remote)
    # A push that was cut off is finished first, so that the endpoint is in a known state.
    for source in (None, current) if pending.exists() else (current,):
        if source:
            with built_aside(pending) as scratch:
                Store.read_only(str(source)).backup(scratch)
        send(done, pending)
        with built_aside(done) as scratch:
            Store.read_only(str(pending)).backup(scratch)
        remove(pending)
    if _remote_sizes(endpoint) != _sizes(done):
        raise RemoteError(
            f"{endpoint.name}: its graphs do not hold as many triples as were pushed; --replace writes them anew"
        )
    return sent


def _difference(old: Path | None, new: Path) -> Iterator[tuple[bool, str, list[Quad]]]:
    before, after = _opened(old), _opened(new)
    for added, (having, lacking) in ((False, (before, after)), (True, (after, before))):
        for graph in _GRAPHS:
            quads = (
                quad for quad in having.quads_for_pattern(None, None, None, NamedNode(graph)) if quad not in lacking
            )
            while batch := list(islice(quads, _BATCH)):
                yield added, graph, batch


def _opened(path: Path | None) -> Store:
    return Store.read_only(str(path)) if path and path.exists() else Store()


def _sizes(path: Path) -> list[int]:
    store = _opened(path)
    return [sum(1 for _ in store.quads_for_pattern(None, None, None, NamedNode(graph))) for graph in _GRAPHS]


def _remote_sizes(endpoint: Endpoint) -> list[int]:
    return [endpoint.count(f"GRAPH <{graph}> {{ ?s ?p ?o }}") for graph in _GRAPHS]
