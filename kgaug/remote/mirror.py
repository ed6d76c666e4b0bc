"""An endpoint's triples, copied into an N-Triples file. A copy that is cut off resumes."""

import gzip
import hashlib
import io
import shutil
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote_plus

from pyoxigraph import NamedNode

from kgaug.errors import RemoteError, UsageError
from kgaug.identity import digest, public_url
from kgaug.progress import Progress
from kgaug.remote.endpoint import Endpoint
from kgaug.remote.parts import ChangedError, GraphPart
from kgaug.remote.stores import DEFAULT_GRAPH, OUR_GRAPHS, RemoteStore
from kgaug.remote.virtuoso import store_at
from kgaug.workspace.folder import built_aside, remove

_RESUMABLE_SECONDS = 36 * 3600  # long enough for the next night; an older part may hide edits that kept its size
_GRAPHS_NAMED = 10  # in a message
_GRAPH_PARAMETER = "default-graph-uri="


def mirror_of(root: Path, url: str, graphs: Sequence[str] = ()) -> Path:
    """Return the folder of an endpoint's copy. A new key in the URL does not make it another endpoint."""
    return (root / "mirrors" / digest(public_url(url), *sorted(set(graphs)))).absolute()


def mirror(url: str, target: Path, progress: Progress, graphs: Sequence[str] = ()) -> None:
    """Copy some graphs of an endpoint, or all that are the user's, into a folder.

    The folder keeps its old content until the new is whole, and is left untouched if the triples are the same.
    """
    url, graphs_in_url = _without_graphs(url)
    graphs = sorted(set(map(_checked_graph, graphs or graphs_in_url)))
    scratch = target.with_suffix(".parts")
    with Endpoint(url) as endpoint:
        store = store_at(endpoint)
        _require_triples(store, graphs)
        pattern = store.pattern(graphs)
        parts = store.plan(pattern)
        if not parts:
            raise RemoteError(f"{endpoint.name}: it holds no triples")
        if not graphs and len(store.graph_names(2)) > 1:
            progress.say(f"Copying all graphs of {endpoint.name}: {_listed_graphs(store)}. --graph chooses among them.")
        files = _fetch(store, parts, scratch, progress)
        if store.plan(pattern) != parts:
            raise ChangedError(endpoint)
    _join(files, target)
    remove(scratch)


def _without_graphs(url: str) -> tuple[str, list[str]]:
    """Take the protocol's choice of graphs out of a URL, since stores differ in what `GRAPH` sees beside it."""
    address, _, query = url.partition("?")
    others, graphs = [], []
    for pair in query.split("&"):
        if not pair.startswith(_GRAPH_PARAMETER):
            others.append(pair)
        elif graph := unquote_plus(pair.removeprefix(_GRAPH_PARAMETER)):
            graphs.append(graph)
    return f"{address}?{'&'.join(others)}".removesuffix("?"), graphs


def _checked_graph(graph: str) -> str:
    graph = graph.strip().removeprefix("<").removesuffix(">")
    if graph in OUR_GRAPHS:
        raise UsageError(f"{graph} holds kgaug's own facts, which are never evidence; choose another graph")
    if graph.lower() == DEFAULT_GRAPH:
        return DEFAULT_GRAPH
    try:
        return NamedNode(graph).value
    except ValueError:
        raise UsageError(f"{graph}: name a graph by its whole IRI, or as `{DEFAULT_GRAPH}`") from None


def _require_triples(store: RemoteStore, graphs: Sequence[str]) -> None:
    """Refuse a chosen graph that is empty, since a slip in its name would silently shrink the KB."""
    for graph in graphs:
        if not store.endpoint.select(f"SELECT ?s WHERE {{ {store.pattern([graph])} }} LIMIT 1"):
            others = _listed_graphs(store) or "no named graph"
            raise RemoteError(f"{store.endpoint.name}: the graph {graph} holds no triples; it has {others}")


def _listed_graphs(store: RemoteStore) -> str:
    names = store.graph_names(_GRAPHS_NAMED + 1)
    return ", ".join(names[:_GRAPHS_NAMED]) + (" and more" if len(names) > _GRAPHS_NAMED else "")


def _fetch(store: RemoteStore, parts: list[GraphPart], folder: Path, progress: Progress) -> list[Path]:
    """Save each part in a file, unless a recent try has done so."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [folder / f"{digest(*part)}.gz" for part in parts]
    with progress.stage("Mirroring the endpoint", sum(part.size for part in parts)) as advance:
        for part, file in zip(parts, files, strict=True):
            if not file.exists() or time.time() - file.stat().st_mtime > _RESUMABLE_SECONDS:
                _save(store.lines(part), file)
            advance(part.size)
    return files


def _save(lines: Iterable[str], file: Path) -> None:
    with (
        built_aside(file) as scratch,
        scratch.open("wb") as packed,
        gzip.GzipFile("", "wb", compresslevel=1, fileobj=packed, mtime=0) as unpacked,
        io.TextIOWrapper(unpacked, "utf-8", newline="") as text,
    ):
        text.writelines(lines)


def _join(files: list[Path], target: Path) -> None:
    """Make one file of the parts, since a blank node's label holds within one file."""
    checksum = _checksum(files)
    last = target / "checksum"
    if last.exists() and last.read_text() == checksum:
        return  # so that the loaded KB is reused
    with built_aside(target) as scratch:
        scratch.mkdir()
        (scratch / "checksum").write_text(checksum)
        with (scratch / "kb.nt.gz").open("wb") as joined:
            for file in files:
                with file.open("rb") as part:
                    shutil.copyfileobj(part, joined)


def _checksum(files: list[Path]) -> str:
    """Return a key for the triples, in whatever order the endpoint gave them."""
    total = 0
    for file in files:
        with gzip.open(file) as lines:
            total += sum(int.from_bytes(hashlib.blake2b(line, digest_size=16).digest()) for line in lines)
    return f"{total:x}"
