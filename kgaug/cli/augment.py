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
    graphs: options.Graphs = None,
    method: Annotated[str | None, Option(metavar="NAME", help=f"The matcher: {options.METHODS}")] = None,
    mappings: options.Mappings = None,
    interpretations: options.Interpretations = None,
    patterns: options.Patterns = None,
    sites: options.Sites = None,
    relearn: Annotated[bool, Option("--relearn", help="Learn the corpus model again.")] = False,
    accept_losses: Annotated[bool, Option("--accept-losses", help="Believe all that a guard holds back.")] = False,
    accepted: Annotated[
        list[str] | None,
        Option("--accept-loss", metavar="PAGE", help="Believe one page, by its URL, title or file. May be repeated."),
    ] = None,
    dry_run: options.DryRun = False,
    workers: options.Workers = None,
    scheduler: Annotated[str, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = "",
    json: options.Json = False,
) -> None:
    """Find the facts that tables add to a KB, and write them back."""
    from kgaug.cli.console import output
    from kgaug.workspace.own import require_free

    if dry_run and out:
        raise UsageError("a dry run records nothing, so it has nothing to write to --out")
    if out and report and out.resolve() == report.resolve():
        raise UsageError(f"{out} cannot take both the triples and the report")
    workspace = options.workspace(folder, workers, scheduler)
    for file in filter(None, (out, report)):  # before the run, which may take hours
        require_free(
            workspace.folder, file, [*(inputs or ()), str(mappings or ""), str(interpretations or "")], kb or ()
        )
    run = workspace.augment(
        inputs or (), kb or (), profile=profile, graphs=graphs or (), subject=subject, threshold=threshold,
        method=cast(Any, method), mappings=mappings, interpretations=interpretations, patterns=patterns,
        sites=sites or (), relearn=relearn, accept_losses=accept_losses or accepted or (), dry_run=dry_run,
    )  # fmt: skip
    if out:
        with output(out, workspace) as stream:
            workspace.export(stream, cast(Any, _FORMATS.get(out.suffix.lower(), "nt")))
    if report and not dry_run:
        with output(report, workspace) as stream:
            stream.write(workspace.report(os.environ.get("LANG", "")).encode())
    summarise(run, folder, json)
    if run.passed_over and not run.pages:
        raise Exit(1)
    raise Exit(0 if not run.needs_attention else 3 if run.pages else 1)


def load(
    kb: options.Kb = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
    profile: options.Profile = "",
    graphs: options.Graphs = None,
    replace: Annotated[
        bool, Option("--replace", help="Take the KB though it is another one, or has shrunk sharply.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Load and index a KB, and nothing else."""
    from kgaug.cli.console import listed, print_json

    census = options.workspace(folder).load(kb or (), profile=profile, graphs=graphs or (), replace=replace)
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
    from kgaug.workspace.diagnosis import remarks_on

    for problem in run.problems[:_SHOWN]:
        if problem.page:
            say(f"Page {problem.page}{f' ({problem.title})' if problem.title else ''}: {problem.reason}")
        else:
            say(f"Skipped {problem.file}: {problem.reason}")
    if (more := run.skipped + run.kept + run.gone + run.kb_kept - _SHOWN) > 0:
        say(f"… and {more:,} more; --json lists them")
    if run.kept:
        say("If a page's loss is real, run `kgaug augment --accept-loss PAGE`; --accept-losses takes them all.")
    for remark in remarks_on(run):
        say(remark)
    if json:
        print_json(run)
        return
    pages = {
        "new or changed": run.pages_read,
        "skipped": run.skipped,
        "kept as before": run.kept,
        "missing, and kept": run.pages_missing,
        "gone from their site": run.gone,
        "files of other types passed over": run.passed_over,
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
