"""`query` and `export`."""

import signal
import sys
from pathlib import Path
from typing import Annotated, Any, cast, get_args

from typer import Argument, Option

from kgaug.cli import options
from kgaug.cli.console import output
from kgaug.errors import UsageError


def query(
    sparql: Annotated[
        str, Argument(metavar="SPARQL", help="The query, a file that holds it, or - for standard input.")
    ],
    form: Annotated[
        str, Option("--format", metavar="FORMAT", help="table, csv, tsv, json or xml; for graphs, ttl or nt.")
    ] = "table",
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Query the KB and the accepted facts with SPARQL."""
    from kgaug.cli.answers import print_answer

    if sparql == "-":
        sparql = sys.stdin.buffer.read().decode("utf-8-sig", errors="replace")
    elif "{" not in sparql and "<" not in sparql and sparql.lower().endswith((".rq", ".sparql", ".txt")):
        sparql = Path(sparql).read_text("utf-8-sig", errors="replace")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Oxigraph does not return to Python to be interrupted
    workspace = options.workspace(folder)
    print_answer(workspace.query(sparql), form.lower(), workspace)


def export(
    form: Annotated[
        str,
        Option(
            "--format",
            metavar="FORMAT",
            help="nt (the default), nq, ttl, jsonl, csv, cndbpedia, decisions, sssom or removals.",
        ),
    ] = "",
    status: Annotated[
        list[str] | None, Option(metavar="STATUS", help="accepted unless given; all for all. May be repeated.")
    ] = None,
    provenance: Annotated[bool, Option("--provenance", help="In RDF, add qualifiers, confidence and sources.")] = False,
    whole: Annotated[bool, Option("--whole", help="Write the KB too.")] = False,
    latest: Annotated[bool, Option("--latest", help="Give a figure by year its newest value.")] = False,
    since: Annotated[
        int | None, Option(metavar="RUN", help="Write the changes after this run, as update (the default) or patch.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write here and not to standard output.")] = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Write facts out."""
    from kgaug.fuse import Status

    statuses = status or []
    if "all" in statuses:
        statuses = list(get_args(Status))
    if since is not None and (status or provenance or whole or latest):
        raise UsageError("--since writes the changes to the new triples alone, and takes no other choice of facts")
    workspace = options.workspace(folder)
    with output(out, workspace) as file:
        if since is None:
            chosen = cast(Any, form.lower() or "nt")
            workspace.export(file, chosen, *cast(Any, statuses), provenance=provenance, whole=whole, latest=latest)
        else:
            workspace.export_changes(file, since, cast(Any, form.lower() or "update"))
