"""SPARQL over a snapshot."""

import re
from collections.abc import Sequence
from pathlib import Path

from pyoxigraph import DefaultGraph, Literal, NamedNode, QueryBoolean, QuerySolutions, QueryTriples, Store

from kgaug.errors import QueryError, WorkspaceError, one_line
from kgaug.workspace.folder import Folder
from kgaug.workspace.rdf import FACTS, PREFIXES

Answer = QuerySolutions | QueryBoolean | QueryTriples

_NOT_KEYWORDS = re.compile(
    r'''"""(?:[^\\]|\\.)*?"""|\'\'\'(?:[^\\]|\\.)*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|<[^<>"{}\s]*>|\#[^\n]*'''
    r"|[?$]\w+|[\w.-]*:[\w.%-]*",
    re.DOTALL,
)


def published(folder: Folder) -> Path:
    """Return the store that queries read now."""
    with folder.reading() as ledger:
        snapshot, kb = ledger.state.snapshot, ledger.state.kb.name
    if not kb:
        raise WorkspaceError(f"{folder.path}: no KB has been loaded; run `kgaug augment` with --kb")
    path = folder.part("snapshots", snapshot) if snapshot else folder.part("kb", kb) / "store"
    if not path.exists():
        raise WorkspaceError(f"{folder.path}: the graph is missing; `kgaug augment` rebuilds it")
    return path


def plain_text(term: object) -> str:
    """Return a term of an answer as a table shows it."""
    return term.value if isinstance(term, Literal | NamedNode) else "" if term is None else str(term)


def run_query(store: Store, sparql: str, default: Sequence[str] = (), named: Sequence[str] = ()) -> Answer:
    """Run a query. With no dataset, of its own or given, it sees the KB and the accepted facts as one graph."""
    try:
        if default or named:
            graphs = [list(map(NamedNode, iris)) for iris in (default, named)]
            return store.query(sparql, prefixes=PREFIXES, default_graph=graphs[0], named_graphs=graphs[1])  # type: ignore[arg-type]
        if re.search(r"\bFROM(?:\b|NAMED)", _NOT_KEYWORDS.sub(" ", sparql), re.IGNORECASE):
            return store.query(sparql, prefixes=PREFIXES)
        return store.query(sparql, prefixes=PREFIXES, default_graph=[DefaultGraph(), NamedNode(FACTS)])
    except SyntaxError as error:
        place = re.match(r"error at (\d+):(\d+): (.*)", error.msg, re.DOTALL)
        cause = f"line {place[1]}, column {place[2]}: {place[3]}" if place else error.msg
        raise QueryError(f"the query cannot be read: {one_line(ValueError(cause))}") from None
    except (OSError, RuntimeError, ValueError) as error:
        raise QueryError(f"the query failed: {one_line(error)}") from None
