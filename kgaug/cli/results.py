"""`results`, which reads the results out of machine-learning papers."""

from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option

from kgaug.cli import exits, options
from kgaug.cli.console import console, count_of, print_json, print_table, printable, say

if TYPE_CHECKING:
    from kgaug.api.results import PaperResult

_MOST_SKIPPED = 0.2  # of the papers, in a run that counts as a success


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
    run, results = options.workspace(folder, workers).results(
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
        for result in results:
            print_json(result)
    else:
        for paper, of_paper in groupby(results, lambda result: result.paper):
            _print_results(paper, list(of_paper))
    held = sum(result.status == "held" for result in results)
    note = f"; {held:,} held for review, being under the threshold" if held else ""
    say(count_of(len(results), "results") + note)
    if run.skipped >= len(papers):
        raise Exit(exits.FAILED)
    if run.skipped > _MOST_SKIPPED * len(papers):
        raise Exit(exits.NEEDS_A_LOOK)


def _print_results(paper: str, results: "list[PaperResult]") -> None:
    note = "" if results[0].linked else ": unlinked, in the paper's own words"
    console().print(printable(paper + note), style="bold")
    rows = (
        (r.task, r.dataset, r.metric, r.value, r.model + ("" if r.own else " (cited)"), f"{r.confidence:.2f}", r.status)
        for r in results
    )
    print_table(["task", "dataset", "metric", "value", "model", "confidence", "status"], rows)
    print()
