"""`query` and `export`."""

import signal
import sys
from pathlib import Path
from typing import Annotated, Any, cast, get_args

from typer import Argument, Option

from kgaug.cli import options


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
    print_answer(options.workspace(folder).query(sparql), form.lower())


def export(
    form: Annotated[str, Option("--format", metavar="FORMAT", help="jsonl, nt, nq, ttl, csv or cndbpedia.")] = "nt",
    status: Annotated[
        list[str] | None, Option(metavar="STATUS", help="accepted unless given; all for all. May be repeated.")
    ] = None,
    provenance: Annotated[bool, Option("--provenance", help="In RDF, add qualifiers, confidence and sources.")] = False,
    whole: Annotated[bool, Option("--whole", help="Write the KB too.")] = False,
    out: Annotated[Path | None, Option(metavar="FILE", help="Write here and not to standard output.")] = None,
    folder: options.Folder = options.DEFAULT_FOLDER,
) -> None:
    """Write facts out."""
    from kgaug.cli.console import output
    from kgaug.fuse import Status

    statuses = get_args(Status) if "all" in (status or ()) else status or ()
    with output(out) as file:
        options.workspace(folder).export(
            file, cast(Any, form.lower()), *cast(Any, statuses), provenance=provenance, whole=whole
        )
