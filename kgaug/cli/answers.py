"""The answer to a query, printed."""

import shutil
import tempfile
from itertools import chain

from pyoxigraph import QueryBoolean, QueryResultsFormat, QueryTriples, RdfFormat, serialize

from kgaug.api import Workspace
from kgaug.cli.console import output, print_long_table
from kgaug.errors import QueryError, UsageError, one_line
from kgaug.workspace.export import write_rows
from kgaug.workspace.query import NOT_XML, Answer, is_well_formed, plain_text
from kgaug.workspace.rdf import PREFIXES

_GRAPH_FORMATS = {
    "table": RdfFormat.TURTLE,
    "ttl": RdfFormat.TURTLE,
    "nt": RdfFormat.N_TRIPLES,
    "xml": RdfFormat.RDF_XML,
    "json": RdfFormat.JSON_LD,
}
_RESULT_FORMATS = {"json": QueryResultsFormat.JSON, "xml": QueryResultsFormat.XML, "tsv": QueryResultsFormat.TSV}


def print_answer(answer: Answer, form: str, workspace: Workspace) -> None:
    choices = list(_GRAPH_FORMATS) if isinstance(answer, QueryTriples) else ["table", "csv", *_RESULT_FORMATS]
    if form not in choices:
        raise UsageError(f"this answer cannot be printed as {form}; give {', '.join(choices)}")
    try:
        _print(answer, form, workspace)
    except RuntimeError as error:
        raise QueryError(f"the query failed: {one_line(error)}") from None


def _print(answer: Answer, form: str, workspace: Workspace) -> None:
    if form == "xml":
        _print_xml(answer, workspace)
    elif isinstance(answer, QueryTriples):
        with output(None, workspace) as out:
            serialize(answer, out, _GRAPH_FORMATS[form], prefixes=PREFIXES)
    elif form in _RESULT_FORMATS:
        with output(None, workspace) as out:
            answer.serialize(out, _RESULT_FORMATS[form])
            if form != "tsv":  # which ends its last line itself
                out.write(b"\n")
    elif isinstance(answer, QueryBoolean):
        print("true" if answer else "false")
    else:
        names = [variable.value for variable in answer.variables]
        rows = ([plain_text(term) for term in row] for row in answer)
        if form == "csv":
            with output(None, workspace) as out:
                write_rows(chain([names], rows), out)
        else:
            print_long_table(names, rows)


def _print_xml(answer: Answer, workspace: Workspace) -> None:
    """Print nothing unless all of it can be read back."""
    with tempfile.TemporaryFile() as xml:
        if isinstance(answer, QueryTriples):
            serialize(answer, xml, _GRAPH_FORMATS["xml"], prefixes=PREFIXES)
        else:
            answer.serialize(xml, _RESULT_FORMATS["xml"])
        if not is_well_formed(xml):
            raise QueryError(f"{NOT_XML}; give another --format, such as json")
        xml.seek(0)
        with output(None, workspace) as out:
            shutil.copyfileobj(xml, out)
            out.write(b"\n")
