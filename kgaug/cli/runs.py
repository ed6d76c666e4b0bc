"""`runs` and `report`: what the runs did."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from kgaug.cli import options
from kgaug.cli.console import count_of, listed, output, print_json, print_long_table, print_table, printable
from kgaug.cli.options import SHORT_ID
from kgaug.errors import UsageError

if TYPE_CHECKING:
    from kgaug.views.glance import Glance
    from kgaug.views.overview import Overview
    from kgaug.workspace.changes import ChangedFact
    from kgaug.workspace.runs import Run
    from kgaug.workspace.silent_tables import SilentTable

Language = Annotated[str, Option(metavar="en|zh", help="The report's language. That of the locale if not given.")]

_SHOWN = 10  # problems, or pages
_PROPERTIES_A_PAGE = 3
_WIDEST_TEXT = 40


def runs(
    name: Annotated[
        str, Argument(metavar="[RUN]", help="Show this run at a glance: its number, or last for the last refresh.")
    ] = "",
    facts: Annotated[bool, Option("--facts", help="List the facts that the run added and removed.")] = False,
    silent: Annotated[bool, Option("--silent", help="List the tables that give nothing now, but for layout.")] = False,
    folder: options.Folder = options.DEFAULT_FOLDER,
    json: options.Json = False,
) -> None:
    """List the runs, or show what one changed and what needs a look."""
    from kgaug.views.glance import glance
    from kgaug.views.overview import overview
    from kgaug.workspace.changes import changed_facts
    from kgaug.workspace.runs import find_run, read_runs
    from kgaug.workspace.silent_tables import silent_tables

    if silent and (name or facts):
        raise UsageError("--silent is about the workspace as it is now, and takes neither a run nor --facts")
    with options.workspace(folder).folder.reading() as ledger:
        if silent:
            _print_silent(silent_tables(ledger), json)
        elif facts:
            _print_facts(changed_facts(ledger, find_run(ledger, name or "last").id), json)
        elif name:
            _print_glance(glance(ledger, find_run(ledger, name)), overview(ledger), json)
        else:
            _print_runs(read_runs(ledger), json)


def report(
    out: Annotated[Path | None, Option(metavar="FILE", help="Write here and not to standard output.")] = None,
    language: Language = "",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Write one HTML page about the last refresh and the workspace."""
    workspace = options.workspace(folder)
    html = workspace.report(report_language(language))
    with output(out, workspace) as stream:
        stream.write(html.encode())


def report_language(given: str) -> str:
    from kgaug.views.translation import LANGUAGES, language_for

    if not given:
        return language_for(os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", ""))
    if not given.lower().startswith(tuple(LANGUAGES)):
        raise UsageError(f"there is no report in {given}; give {' or '.join(LANGUAGES)}")
    return language_for(given)


def _print_runs(runs: "Iterable[Run]", json: bool) -> None:
    if json:
        for run in runs:
            print_json(run)
        return
    rows = []
    for run in runs:
        action = f"{run.action} (undone)" if run.undone else run.action
        problems = f"{run.problem_count} (needs a look)" if run.needs_attention else run.problem_count
        rows.append((run.id, run.started, action, run.pages_read, run.added, run.removed, problems))
    print_table(["run", "started", "action", "pages read", "added", "removed", "problems"], rows)


def _print_glance(glance: "Glance", now: "Overview", json: bool) -> None:
    from kgaug.views.glance import action_of
    from kgaug.views.render import local_time

    run = glance.run
    if json:
        pages = [
            {"title": page.title, "file": page.file, "url": page.url, "added": page.added, "removed": page.removed}
            for page in glance.pages
        ]
        silent = {cause.why: cause.tables for cause in now.causes}
        print_json({"run": run, "needs_attention": run.needs_attention, "pages": pages, "silent_tables": silent})
        return
    sentences = [f"Run {run.id}: {action_of(run)}, {local_time(run.started)}."]
    if run.undone:
        sentences.append("It is undone.")
    if run.needs_attention:
        sentences.append("It needs a look.")
    print(*sentences)
    figures = {
        "pages read": run.pages_read,
        "facts added": run.added,
        "facts removed": run.removed,
        "new entities": run.new_entities,
        "new properties": run.new_properties,
    }
    print(listed(figures) or "Nothing changed.")
    _print_trouble(glance)
    _print_pages(glance)
    _print_standing(now)


def _print_trouble(glance: "Glance") -> None:
    run = glance.run
    if run.problems or glance.advice:
        print("\nTrouble in this run")
    for problem in run.problems[:_SHOWN]:
        title = f" ({problem.title})" if problem.title else ""
        print(printable(f"  {problem.page or problem.file}{title}: {problem.reason}"))
    if run.problem_count > _SHOWN:
        print(f"  … and {run.problem_count - _SHOWN:,} more; --json lists them")
    for advice in glance.advice:
        print(printable(f"  {advice.text} {advice.command}".rstrip()))


def _print_pages(glance: "Glance") -> None:
    if not glance.pages:
        return
    print(f"\nWhat changed, on {count_of(len(glance.pages), 'pages')} (kgaug runs {glance.run.id} --facts)")
    rows = []
    for page in glance.pages[:_SHOWN]:
        properties = ", ".join(name for name, _ in page.properties.most_common(_PROPERTIES_A_PAGE))
        rows.append((page.title, page.added, page.removed, properties))
    print_table(["page", "added", "removed", "properties"], rows)
    if len(glance.pages) > _SHOWN:
        print(f"… and {len(glance.pages) - _SHOWN:,} more; --json lists them")


def _print_standing(now: "Overview") -> None:
    waiting = [
        (now.statuses.get("conflict", 0), "facts in conflict", "kgaug export --format csv --status conflict"),
        (now.statuses.get("held", 0), "facts held", "kgaug export --format csv --status held"),
        (now.doubted_kinds, "kinds of table that may be misread", "kgaug review queue"),
    ]
    if any(count for count, _, _ in waiting):
        print("\nWaiting for you now")
    for count, things, command in waiting:
        if count:
            print(f"  {count_of(count, things)} ({command})")
    if now.causes:
        print("\nTables that give nothing now (kgaug runs --silent)")
    for cause in now.causes:
        print(f"  {cause.tables:>6,}  {cause.why}")


def _print_facts(changes: "Iterable[ChangedFact]", json: bool) -> None:
    from kgaug.workspace.export import record

    def row(change: "ChangedFact") -> list[str]:
        fact = change.fact
        said = [fact.subject.label, fact.predicate.label, fact.object_label[:_WIDEST_TEXT]]
        return ["+" if change.is_added else "-", *said, fact.status, fact.sources[0].file, fact.id[:SHORT_ID]]

    if json:
        for change in changes:
            print_json({"change": "added" if change.is_added else "removed"} | record(change.fact))
    else:
        print_long_table(["", "subject", "property", "object", "status now", "file", "fact"], map(row, changes))


def _print_silent(tables: "Iterable[SilentTable]", json: bool) -> None:

    def row(table: "SilentTable") -> list[str]:
        start = " | ".join(table.start)[:_WIDEST_TEXT].replace("\n", " ")
        return [table.file, str(table.position), " › ".join(table.headings), start, table.why]

    if json:
        for table in tables:
            print_json(table)
    else:
        print_long_table(["file", "position", "headings", "starts with", "why"], map(row, tables))
