"""What a command prints when its run has ended."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from kgaug.cli import options
from kgaug.cli.console import listed, print_json, say

if TYPE_CHECKING:
    from kgaug.workspace.runs import Asked, Run

_SHOWN_PROBLEMS = 10


def print_summary(run: "Run", folder: Path, json: bool) -> None:
    """Print what a run did, and what to run next."""
    _say_trouble(run)
    if json:
        print_json(run)
        return
    _print_counts(run)
    if run.added and run.action == "augment" and not run.dry_run:
        _say_next_steps(folder)


def _say_trouble(run: "Run") -> None:
    from kgaug.workspace.diagnosis import remarks_on

    for problem in run.problems[:_SHOWN_PROBLEMS]:
        if problem.page:
            title = f" ({problem.title})" if problem.title else ""
            say(f"Page {problem.page}{title}: {problem.reason}")
        else:
            say(f"Skipped {problem.file}: {problem.reason}")
    more = run.skipped + run.kept + run.gone + run.kb_kept - _SHOWN_PROBLEMS
    if more > 0:
        say(f"… and {more:,} more; --json lists them")
    if run.kept:
        say("If a page's loss is real, run `kgaug augment --accept-loss PAGE`; --accept-losses takes them all.")
    if run.asked:
        for reason, count in run.asked.reasons.items():
            times = f" ({count:,} times)" if count > 1 else ""
            say(f"Asking: {reason}{times}")
    for remark in remarks_on(run):
        say(remark)


def _print_counts(run: "Run") -> None:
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
    commonest_first = dict(sorted(run.tables.items(), key=lambda pair: -pair[1]))
    print(f"Pages    {run.pages:,} ({listed(pages) or 'none changed'})")
    print(f"Tables   {listed(commonest_first) or 'none'}")
    if run.asked:
        print(_asked_line(run.asked, run.dry_run))
    print(f"Facts    {listed(dict(sorted(run.facts.items()))) or 'none'}")
    name = "Dry run" if run.dry_run else f"Run {run.id}"
    print(f"{name:<8} {listed(changes) or 'nothing changed'}")


def _asked_line(asked: "Asked", dry_run: bool) -> str:
    outcomes = listed(
        {"answered": asked.answered, "dropped": asked.dropped, "failed": asked.failed, "left for later": asked.waiting}
    )
    if dry_run:
        name, parts = "To ask", [listed({"requests": asked.requests, "tokens (an estimate)": asked.tokens}), outcomes]
    else:
        name, parts = "Asked", [outcomes, listed({"requests": asked.requests, "tokens": asked.tokens})]
    return f"{name:<8} {asked.model}: {'; '.join(filter(None, parts)) or 'nothing'}"


def _say_next_steps(folder: Path) -> None:
    is_default = folder in (options.DEFAULT_FOLDER, Path(os.environ.get("KGAUG_WORKSPACE", "")))
    where = "" if is_default else f" -w {shlex.quote(str(folder))}"
    say(f"\nNext: kgaug export{where} --format csv")
    say(f"      kgaug query{where} 'SELECT * {{ GRAPH graph:facts {{ ?s ?p ?o }} }} LIMIT 10'")
