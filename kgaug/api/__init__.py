"""The Python API. `kgaug` itself offers these names."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from kgaug.api.arguments import KbSource, PathLike, Paths
from kgaug.api.workspace import DEFAULT_WORKSPACE, Workspace
from kgaug.fuse import Fact, Status
from kgaug.workspace.runs import Run

if TYPE_CHECKING:
    import rdflib

__all__ = ["Result", "Workspace", "augment"]


class Result:
    """A finished run, and the workspace that it left."""

    def __init__(self, run: Run, workspace: Workspace) -> None:
        self.run = run
        self.workspace = workspace

    def facts(self, *statuses: Status) -> Sequence[Fact]:
        """Return the accepted facts, or those of other statuses."""
        return list(self.workspace.facts(*statuses))

    def graph(self, *, provenance: bool = False, whole: bool = False) -> "rdflib.Graph":
        """Return the new triples; if asked, with their `provenance`, or with the `whole` KB."""
        return self.workspace.graph(provenance=provenance, whole=whole)


def augment(
    inputs: Paths = (),
    kb: KbSource = (),
    *,
    workspace: PathLike = DEFAULT_WORKSPACE,
    profile: str = "",
    graphs: Paths = (),
    subject: str = "",
    threshold: float | None = None,
    workers: int | None = None,
) -> Result:
    """Find the facts that the tables in `inputs` add to `kb`, and record them in a workspace.

    `kb` is a file, a folder, an endpoint's URL, several of those, or an `rdflib.Graph`.
    `Workspace.augment` has more options.
    """
    place = Workspace(workspace, workers=workers)
    run = place.augment(inputs, kb, profile=profile, graphs=graphs, subject=subject, threshold=threshold)
    return Result(run, place)
