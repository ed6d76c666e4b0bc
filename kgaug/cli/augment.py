"""`augment` and `load`."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

from typer import Argument, Exit, Option

from kgaug.cli import options
from kgaug.cli.runs import Language, report_language
from kgaug.errors import UsageError

if TYPE_CHECKING:
    from kgaug.asking.options import Ask
    from kgaug.workspace.runs import Asked, Run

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
    from kgaug.cli.console import output
    from kgaug.workspace.outputs import require_free

    if dry_run and out:
        raise UsageError("a dry run records nothing, so it has nothing to write to --out")
    if out and report and out.resolve() == report.resolve():
        raise UsageError(f"{out} cannot take both the triples and the report")
    language = report_language(language)
    asking = _asking(ask, model, limit=ask_limit, doubt=ask_doubt, timeout=ask_timeout, parallel=ask_parallel)
    workspace = options.workspace(folder, workers, scheduler)
    for file in filter(None, (out, report)):  # before the run, which may take hours
        require_free(
            workspace.folder, file, [*(inputs or ()), str(mappings or ""), str(interpretations or "")], kb or ()
        )
    run = workspace.augment(
        inputs or (), kb or (), profile=profile, graphs=graphs or (), subject=subject, threshold=threshold,
        method=cast(Any, method), mappings=mappings, interpretations=interpretations, patterns=patterns,
        sites=sites or (), relearn=relearn, accept_losses=accept_losses or accepted or (), dry_run=dry_run,
        ask=asking,
    )  # fmt: skip
    if out:
        with output(out, workspace) as stream:
            workspace.export(stream, cast(Any, _FORMATS.get(out.suffix.lower(), "nt")))
    if report and not dry_run:
        with output(report, workspace) as stream:
            stream.write(workspace.report(language).encode())
    summarise(run, folder, json)
    if run.passed_over and not run.pages:
        raise Exit(1)
    raise Exit(0 if not run.needs_attention else 3 if run.pages else 1)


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
    for reason, count in run.asked.reasons.items() if run.asked else ():
        say(f"Asking: {reason}{f' ({count:,} times)' if count > 1 else ''}")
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
    if run.asked:
        print(_asked_line(run.asked, run.dry_run))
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


def _asked_line(asked: "Asked", dry_run: bool) -> str:
    from kgaug.cli.console import listed

    cost = listed({"requests": asked.requests, "tokens (an estimate)" if dry_run else "tokens": asked.tokens})
    outcomes = listed(
        {"answered": asked.answered, "dropped": asked.dropped, "failed": asked.failed, "left for later": asked.waiting}
    )
    said = "; ".join(filter(None, (outcomes, cost) if not dry_run else (cost, outcomes))) or "nothing"
    return f"{'To ask' if dry_run else 'Asked':<8} {asked.model}: {said}"
