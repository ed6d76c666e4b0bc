"""The answer to a query, printed."""

from itertools import chain, islice

from pyoxigraph import QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat

from kgaug.api import Workspace
from kgaug.cli.console import output, print_table
from kgaug.errors import QueryError, UsageError, one_line
from kgaug.workspace.export import write_rows
from kgaug.workspace.query import Answer, plain_text
from kgaug.workspace.rdf import PREFIXES

_GRAPHS = {
    "table": RdfFormat.TURTLE,
    "ttl": RdfFormat.TURTLE,
    "nt": RdfFormat.N_TRIPLES,
    "xml": RdfFormat.RDF_XML,
    "json": RdfFormat.JSON_LD,
}
_RESULTS = {"json": QueryResultsFormat.JSON, "xml": QueryResultsFormat.XML, "tsv": QueryResultsFormat.TSV}
_PAGE = 1000  # rows that are laid out at a time


def print_answer(answer: Answer, form: str, workspace: Workspace) -> None:
    choices = list(_GRAPHS) if isinstance(answer, QueryTriples) else ["table", "csv", *_RESULTS]
    if form not in choices:
        raise UsageError(f"this answer cannot be printed as {form}; give {', '.join(choices)}")
    try:
        _print(answer, form, workspace)
    except RuntimeError as error:
        raise QueryError(f"the query failed: {one_line(error)}") from None


def _print(answer: Answer, form: str, workspace: Workspace) -> None:
    if isinstance(answer, QueryTriples):
        from pyoxigraph import serialize

        with output(None, workspace) as out:
            serialize(answer, out, _GRAPHS[form], prefixes=PREFIXES)
    elif form in _RESULTS:
        with output(None, workspace) as out:
            answer.serialize(out, _RESULTS[form])
            out.write(b"" if form == "tsv" else b"\n")
    elif isinstance(answer, QueryBoolean):
        print("true" if answer else "false")
    else:
        names, rows = [each.value for each in answer.variables], ([plain_text(term) for term in row] for row in answer)
        if form == "csv":
            with output(None, workspace) as out:
                write_rows(chain([names], rows), out)
            return
        print_table(names, islice(rows, _PAGE))
        while page := list(islice(rows, _PAGE)):
            print_table(names, page)
