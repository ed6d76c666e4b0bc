"""Accepted facts and their provenance, kept equal to two named graphs of a live KB.

A push reads the two graphs back, sends the difference, and reads them once more. The snapshots that it has sent are
kept as hard links until one has arrived whole, so that it removes only triples that it has put there itself.
"""

from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct
from pyoxigraph import NamedNode, Store, Triple

from kgaug.errors import RemoteError, WorkspaceError
from kgaug.identity import digest, public_url
from kgaug.progress import Progress, counted
from kgaug.remote.comparison import GraphComparison
from kgaug.remote.endpoint import Endpoint
from kgaug.remote.stores import OUR_GRAPHS, RemoteStore
from kgaug.remote.updates import Verb, operations
from kgaug.remote.virtuoso import store_at
from kgaug.workspace.folder import Folder, built_aside, remove
from kgaug.workspace.query import published
from kgaug.workspace.rdf import FACTS

LARGE_SHARE = 0.25  # of a graph's facts; a night's edits remove far fewer
FEW_FACTS = 10  # the removal of so few is never large, or a small copy would wait at every edit


class Pushed(Struct):
    """How many triples a push sent, or in a dry run would send."""

    added: int = 0
    removed: int = 0
    needs_acceptance: bool = False  # in a dry run: the push would stop at a large removal


class LargeRemovalError(RemoteError):
    """A push would remove a large share of what was pushed before, and waits for a person."""


def push(
    folder: Folder,
    url: str,
    query_url: str,
    replace: bool,
    dry_run: bool,
    progress: Progress,
    accept_losses: bool = False,
) -> Pushed:
    """Make our two graphs at an endpoint equal to the workspace's."""
    current = published(folder)
    with Endpoint(query_url or _query_url(url), url) as endpoint:
        place = folder.part("pushed", digest(public_url(url)))
        place.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(place / "lock", timeout=0):
                graphs = _PushedGraphs(store_at(endpoint), current, place, progress)
                sent = graphs.replace(dry_run) if replace else graphs.update(dry_run, accept_losses)
                if not dry_run:
                    graphs.forget_earlier_pushes()
                return sent
        except Timeout:
            raise WorkspaceError(f"another push to {endpoint.name} is running") from None


def _query_url(url: str) -> str:
    """Return `/query` beside `/update`, as Oxigraph and Fuseki have it, or else the same URL."""
    address, mark, parameters = url.partition("?")
    if address.endswith("/update"):
        return address.removesuffix("/update") + "/query" + mark + parameters
    return url


class _PushedGraphs:
    """Our two graphs at one endpoint, and the folder of the snapshots that were sent there."""

    def __init__(self, remote: RemoteStore, current: Path, place: Path, progress: Progress) -> None:
        self._remote, self._endpoint, self._progress = remote, remote.endpoint, progress
        self._ours = Store.read_only(str(current))
        self._kept = place / digest(current.parent.name, current.name)
        self._earlier = [path for path in sorted(place.iterdir()) if path.is_dir() and not path.suffix]

    def update(self, dry_run: bool, accept_losses: bool) -> Pushed:
        comparisons = self._compare()
        pushed = [Store.read_only(str(path)) for path in self._earlier]
        for comparison in comparisons:
            self._require_only_ours(comparison, pushed)
        large = None if accept_losses else next(filter(_is_large_removal, comparisons), None)
        sent = Pushed(
            added=sum(comparison.missing_count for comparison in comparisons),
            removed=sum(comparison.surplus_count for comparison in comparisons),
            needs_acceptance=large is not None,
        )
        if dry_run:
            return sent
        if large:
            counted_as = "triples" if large.graph == FACTS else "statements"
            raise LargeRemovalError(
                f"{self._endpoint.name}: this push would remove {large.facts_surplus:,} of the {large.facts_held:,} "
                f"{counted_as} in {large.graph}, so nothing was sent; see `kgaug runs`, and give --accept-losses "
                "to go on"
            )
        self._send(comparisons, pushed)
        return sent

    def replace(self, dry_run: bool) -> Pushed:
        sizes = {graph: self._endpoint.count(self._remote.pattern([graph])) for graph in OUR_GRAPHS}
        if dry_run:
            return Pushed(sum(map(self._size, OUR_GRAPHS)), sum(sizes.values()))
        for graph, size in sizes.items():
            if size:
                self._endpoint.update(f"CLEAR SILENT GRAPH <{graph}>")
        comparisons = self._compare()
        self._send(comparisons, [])
        return Pushed(sum(comparison.missing_count for comparison in comparisons), sum(sizes.values()))

    def forget_earlier_pushes(self) -> None:
        for path in list(self._kept.parent.iterdir()):
            if path.is_dir() and path != self._kept:
                remove(path)

    def _compare(self) -> list[GraphComparison]:
        with self._progress.stage("Reading the pushed graphs"):
            return [GraphComparison(self._remote, self._ours, graph) for graph in OUR_GRAPHS]

    def _require_only_ours(self, comparison: GraphComparison, pushed: list[Store]) -> None:
        foreign = comparison.surplus_count - sum(1 for _ in comparison.surplus(pushed))
        if foreign:
            raise RemoteError(
                f"{self._endpoint.name}: {comparison.graph} holds triples that this workspace did not push "
                f"({foreign:,} of them); --replace overwrites it"
            )

    def _send(self, comparisons: list[GraphComparison], pushed: list[Store]) -> None:
        """Remove before adding, since a store that merges equal values would take a new triple for the old one."""
        if not self._kept.exists():
            with built_aside(self._kept) as scratch:
                self._ours.backup(scratch)
        total = sum(comparison.missing_count + comparison.surplus_count for comparison in comparisons)
        if not total:
            return
        with self._progress.stage("Pushing", total) as advance:
            for comparison in comparisons:
                self._run("DELETE", comparison.graph, counted(comparison.surplus(pushed), advance))
                self._run("INSERT", comparison.graph, counted(comparison.missing(), advance))
        for comparison in self._compare():
            self._require_equal(comparison)

    def _run(self, verb: Verb, graph: str, triples: Iterable[Triple]) -> None:
        for operation in operations(verb, graph, map(str, triples)):
            self._endpoint.update(operation)

    def _require_equal(self, comparison: GraphComparison) -> None:
        if not comparison.is_equal:
            example = comparison.example or next(comparison.missing())
            raise RemoteError(
                f"{self._endpoint.name}: after the push, {comparison.graph} lacks {comparison.missing_count:,} of our "
                f"triples and has {comparison.surplus_count:,} others; one that differs is {example}"
            )

    def _size(self, graph: str) -> int:
        return sum(1 for _ in self._ours.quads_for_pattern(None, None, None, NamedNode(graph)))


def _is_large_removal(comparison: GraphComparison) -> bool:
    """Count facts and not their provenance, most of which changes when confidences are worked out anew."""
    return comparison.facts_surplus > max(FEW_FACTS, LARGE_SHARE * comparison.facts_held)
