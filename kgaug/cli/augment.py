"""`augment` and `load`."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option

from kgaug.cli import options
from kgaug.errors import UsageError

if TYPE_CHECKING:
    from kgaug.workspace.runs import Run

_SHOWN = 10
_FORMATS = {".nq": "nq", ".ttl": "ttl", ".jsonl": "jsonl", ".csv": "csv", ".txt": "cndbpedia", ".tsv": "cndbpedia"}


def augment(
    inputs: Annotated[
        list[str] | None, Argument(metavar="[INPUT]...", help="Pages and tables. Those of earlier runs if none.")
    ] = None,
    kb: options.Kb = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the new triples, in the format of its extension.")
    ] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="Also write a report, as one HTML page.")] = None,
    threshold: Annotated[float | None, Option(metavar="P", help="The least confidence of an accepted fact.")] = None,
    subject: options.Subject = "",
    profile: options.Profile = "",
    method: Annotated[str | None, Option(metavar="NAME", help=f"The matcher: {options.METHODS}")] = None,
    mappings: options.Mappings = None,
    relearn: Annotated[bool, Option("--relearn", help="Learn the corpus model again.")] = False,
    accept_losses: Annotated[bool, Option("--accept-losses", help="Believe pages that have lost their facts.")] = False,
    dry_run: options.DryRun = False,
    workers: options.Workers = None,
    scheduler: Annotated[str, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = "",
    json: options.Json = False,
) -> None:
    """Find the facts that tables add to a KB, and write them back."""
    from kgaug.cli.console import output

    if dry_run and out:
        raise UsageError("a dry run records nothing, so it has nothing to write to --out")
    for file in (each for each in (out, report) if each and each.exists()):
        if any(Path(each).exists() and file.samefile(each) for each in (*(kb or ()), *(inputs or ()))):
            raise UsageError(f"{file} is an input, and kgaug never changes those; write to another file")
    workspace = options.workspace(folder, workers, scheduler)
    run = workspace.augment(
        inputs or (), kb or (), profile=profile, subject=subject, threshold=threshold, method=cast(Any, method),
        mappings=mappings, relearn=relearn, accept_losses=accept_losses, dry_run=dry_run,
    )  # fmt: skip
    if out:
        with output(out) as stream:
            workspace.export(stream, cast(Any, _FORMATS.get(out.suffix.lower(), "nt")))
    if report and not dry_run:
        with output(report) as stream:
            stream.write(workspace.report(os.environ.get("LANG", "")).encode())
    summarise(run, folder, json)
    raise Exit(0 if not run.needs_attention else 3 if run.pages else 1)


def load(
    kb: options.Kb = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
    profile: options.Profile = "",
    replace: Annotated[
        bool, Option("--replace", help="Take another KB than the one that the facts were found for.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Load and index a KB, and nothing else."""
    from kgaug.cli.console import listed, print_json

    census = options.workspace(folder).load(kb or (), profile=profile, replace=replace)
    counts = {
        "triples": census.triples,
        "names": census.names,
        "properties": len(census.properties),
        "concepts": len(census.concepts),
    }
    if json:
        print_json(counts | {"rejected_lines": census.rejected, "profile": census.profile.name})
    else:
        print(listed(counts | {"bad lines": census.rejected}))


def summarise(run: "Run", folder: Path, json: bool) -> None:
    """Print what a run did, and what to run next."""
    from kgaug.cli.console import listed, print_json, say

    for problem in run.problems[:_SHOWN]:
        say(f"Skipped {problem.file}: {problem.reason}")
    if (more := run.skipped + run.kept - _SHOWN) > 0:
        say(f"… and {more:,} more; --json lists them")
    if json:
        print_json(run)
        return
    pages = {
        "new or changed": run.pages_read,
        "skipped": run.skipped,
        "kept as before": run.kept,
        "missing, and kept": run.pages_missing,
    }
    changes = {
        "facts added": run.added,
        "removed": run.removed,
        "new entities": run.new_entities,
        "new properties": run.new_properties,
    }
    print(f"Pages    {run.pages:,} ({listed(pages) or 'none changed'})")
    print(f"Tables   {listed(dict(sorted(run.tables.items(), key=lambda pair: -pair[1]))) or 'none'}")
    print(f"Facts    {listed(dict(sorted(run.facts.items()))) or 'none'}")
    print(f"{'Dry run' if run.dry_run else f'Run {run.id}':<8} {listed(changes) or 'nothing changed'}")
    if run.added and run.action == "augment" and not run.dry_run:
        where = (
            ""
            if folder in (options.DEFAULT_FOLDER, Path(os.environ.get("KGAUG_WORKSPACE", "")))
            else f" -w {shlex.quote(str(folder))}"
        )
        say(f"\nNext: kgaug export{where} --format csv")
        say(f"      kgaug query{where} 'SELECT * {{ GRAPH graph:facts {{ ?s ?p ?o }} }} LIMIT 10'")
