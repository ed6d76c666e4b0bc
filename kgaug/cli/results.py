"""`results`, which reads the results out of machine-learning papers."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option

from kgaug.cli import options

if TYPE_CHECKING:
    from kgaug.api.results import PaperResult


def results(
    papers: Annotated[list[str], Argument(metavar="PAPER...", help="A .tex file, a folder or an arXiv archive each.")],
    taxonomy: Annotated[
        Path | None, Option(metavar="FILE", help="The leaderboards to link to, as JSON Lines. The KB's if not given.")
    ] = None,
    kb: options.Kb = None,
    everything: Annotated[bool, Option("--all", help="Keep every linked score, those of cited models too.")] = False,
    method: Annotated[str, Option(metavar="NAME", help="default, or axcell for the published linker.")] = "default",
    threshold: Annotated[float, Option(metavar="P", help="The least confidence of an accepted result.")] = 0.5,
    folder: options.Folder = options.DEFAULT_FOLDER,
    dry_run: options.DryRun = False,
    workers: options.Workers = None,
    json: options.Json = False,
) -> None:
    """Read (task, dataset, metric, value, model) out of the LaTeX of papers, into the workspace."""
    from kgaug.cli.console import count_of, print_json, say

    run, found = options.workspace(folder, workers).results(
        papers,
        taxonomy,
        kb or (),
        everything=everything,
        method=cast(Any, method),
        threshold=threshold,
        dry_run=dry_run,
    )
    for problem in run.problems:
        say(f"Skipped {problem.file}: {problem.reason}")
    if json:
        for result in found:
            print_json(result)
    else:
        for paper, its in groupby(found, lambda result: result.paper):
            _print_results(paper, list(its))
    held = sum(result.status == "held" for result in found)
    say(count_of(len(found), "results") + f"; {held:,} held for review, being under the threshold" * bool(held))
    raise Exit(1 if run.skipped >= len(papers) else 3 if run.skipped * 5 > len(papers) else 0)


def _print_results(paper: str, found: "list[PaperResult]") -> None:
    from kgaug.cli import console

    note = "" if found[0].linked else ": unlinked, in the paper's own words"
    console.console().print(console.printable(paper + note), style="bold")
    rows = (
        (r.task, r.dataset, r.metric, r.value, r.model + ("" if r.own else " (cited)"), f"{r.confidence:.2f}", r.status)
        for r in found
    )
    console.print_table(["task", "dataset", "metric", "value", "model", "confidence", "status"], rows)
    print()
