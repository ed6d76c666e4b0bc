"""The Python API. `kgaug` itself offers these names."""

import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from kgaug.api.arguments import Inputs, KbSource, PathLike, Paths
from kgaug.api.records import FactRecord, flat_record
from kgaug.api.workspace import DEFAULT_WORKSPACE, Workspace
from kgaug.fuse import Fact, Status
from kgaug.workspace.diagnosis import remarks_on
from kgaug.workspace.runs import Run

if TYPE_CHECKING:
    import rdflib

__all__ = ["Result", "Workspace", "augment"]


class Result:
    """A finished run, and the workspace that it left."""

    def __init__(self, run: Run, workspace: Workspace) -> None:
        self.run = run
        self.workspace = workspace

    def __repr__(self) -> str:
        counts = ", ".join(f"{count:,} {status}" for status, count in sorted(self.run.facts.items()))
        return f"<Result of run {self.run.id}: {counts or 'no facts'}>"

    def facts(self, *statuses: Status) -> Sequence[Fact]:
        """Return the accepted facts, or those of other statuses. `pandas.DataFrame` takes them as they are."""
        return [FactRecord.of(fact) for fact in self.workspace.facts(*statuses)]

    def records(self, *statuses: Status) -> list[dict[str, Any]]:
        """Return the same facts as dictionaries of plain values."""
        return [flat_record(fact) for fact in self.workspace.facts(*statuses)]

    def graph(self, *, provenance: bool = False, whole: bool = False) -> "rdflib.Graph":
        """Return the new triples; if asked, with their `provenance`, or with the `whole` KB."""
        return self.workspace.graph(provenance=provenance, whole=whole)


def augment(
    inputs: Inputs = (),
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

    `inputs` are files, folders or DataFrames.
    `kb` is a file, a folder, an endpoint's URL, several of those, or an `rdflib.Graph`.
    `Workspace.augment` has more options.
    """
    opened = Workspace(workspace, workers=workers)
    run = opened.augment(inputs, kb, profile=profile, graphs=graphs, subject=subject, threshold=threshold)
    if remarks := remarks_on(run):
        logging.getLogger("kgaug").warning("\n".join(remarks))  # which a notebook shows under the cell
    return Result(run, opened)
