"""`augment` and `load`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option

from kgaug.cli import exits, options
from kgaug.cli.console import listed, output, print_json
from kgaug.cli.runs import Language, report_language
from kgaug.cli.summary import print_summary
from kgaug.errors import UsageError

if TYPE_CHECKING:
    from kgaug.asking.options import Ask
    from kgaug.workspace.runs import Run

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
    language: Language = "",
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
    ask: Annotated[
        str | None, Option(metavar="URL", help="Ask a language model at this OpenAI-style API about tables in doubt.")
    ] = None,
    model: Annotated[str, Option(metavar="NAME", help="The model to ask.")] = "",
    ask_limit: Annotated[int | None, Option(metavar="N", help="The most requests in this run: 1000.")] = None,
    ask_doubt: Annotated[
        float | None, Option(metavar="SHARE", help="Ask where this share of a table's facts is in doubt: 0.5.")
    ] = None,
    ask_timeout: Annotated[float | None, Option(metavar="SECONDS", help="The wait for one answer: 300.")] = None,
    ask_parallel: Annotated[int | None, Option(metavar="N", help="How many requests at a time: 4.")] = None,
    dry_run: options.DryRun = False,
    workers: options.Workers = None,
    scheduler: Annotated[str, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = "",
    json: options.Json = False,
) -> None:
    """Find the facts that tables add to a KB, and write them back."""
    from kgaug.workspace.outputs import require_free

    if dry_run and out:
        raise UsageError("a dry run records nothing, so it has nothing to write to --out")
    if out and report and out.resolve() == report.resolve():
        raise UsageError(f"{out} cannot take both the triples and the report")
    language = report_language(language)
    asking = _asking(ask, model, limit=ask_limit, doubt=ask_doubt, timeout=ask_timeout, parallel=ask_parallel)
    workspace = options.workspace(folder, workers, scheduler)
    sources = [*(inputs or ()), str(mappings or ""), str(interpretations or "")]
    for file in filter(None, (out, report)):  # before the run, which may take hours
        require_free(workspace.folder, file, sources, kb or ())
    run = workspace.augment(
        inputs or (),
        kb or (),
        profile=profile,
        graphs=graphs or (),
        subject=subject,
        threshold=threshold,
        method=cast(Any, method),
        mappings=mappings,
        interpretations=interpretations,
        patterns=patterns,
        sites=sites or (),
        relearn=relearn,
        accept_losses=accept_losses or accepted or (),
        dry_run=dry_run,
        ask=asking,
    )
    if out:
        with output(out, workspace) as stream:
            workspace.export(stream, cast(Any, _FORMATS.get(out.suffix.lower(), "nt")))
    if report and not dry_run:
        with output(report, workspace) as stream:
            stream.write(workspace.report(language).encode())
    print_summary(run, folder, json)
    raise Exit(_exit_status(run))


def _exit_status(run: "Run") -> int:
    if not run.pages and (run.passed_over or run.needs_attention):
        return exits.FAILED
    return exits.NEEDS_A_LOOK if run.needs_attention else exits.DONE


def _asking(url: str | None, model: str, **limits: float | None) -> "Ask | None":
    """An empty URL turns off the asking that `kgaug.toml` sets up."""
    from kgaug.asking.options import Ask

    given: dict[str, Any] = {name: value for name, value in limits.items() if value is not None}
    if url is None and (model or given):
        raise UsageError("--model and the --ask options need --ask, the URL of the model's server")
    return Ask(url, model, **given) if url else None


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
