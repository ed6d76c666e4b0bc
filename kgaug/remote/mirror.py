"""An endpoint's triples, copied page by page into N-Triples files. A copy that is cut off resumes."""

import gzip
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
from pyoxigraph import Literal

from kgaug.errors import RemoteError
from kgaug.identity import digest
from kgaug.progress import Progress
from kgaug.remote.endpoint import Endpoint, Term
from kgaug.workspace.folder import remove
from kgaug.workspace.rdf import FACTS, PROVENANCE

PAGE = 10_000
_PROPERTIES = 200  # in one request

_OURS = f"(<{FACTS}>, <{PROVENANCE}>)"
# Some stores take the union of all graphs as the default one, so ours are left out of that too.
_TRIPLES = f"""
{{ ?s ?p ?o
  FILTER NOT EXISTS {{ GRAPH <{FACTS}> {{ ?s ?p ?o }} }}
  FILTER NOT EXISTS {{ GRAPH <{PROVENANCE}> {{ ?s ?p ?o }} }} }}
UNION {{ GRAPH ?g {{ ?s ?p ?o }} FILTER (?g NOT IN {_OURS}) }}"""

Plan = list[tuple[str, int]]  # each property, and how many triples it has


def mirror_of(root: Path, url: str) -> Path:
    return (root / "mirrors" / digest(url)).absolute()


def mirror(url: str, target: Path, progress: Progress) -> None:
    """Copy an endpoint into a folder, which keeps its old content until the new is whole."""
    endpoint, scratch = Endpoint(url), target.with_suffix(".part")
    plan = _plan(endpoint)
    # What an earlier try fetched is kept if the endpoint still has the same counts.
    stamp = scratch / f"{digest(*plan)}.plan"
    if not stamp.exists():
        remove(scratch)
        scratch.mkdir(parents=True)
        stamp.write_bytes(msgspec.json.encode(plan))
    with progress.stage("Mirroring the endpoint", sum(count for _, count in plan)) as advance:
        for number, batch in enumerate(_batches(plan)):
            for size in _fetch(endpoint, batch, scratch, number):
                advance(size)
    if _plan(endpoint) != plan:
        raise RemoteError(f"{endpoint.name}: the KB changed while it was being copied; run again")
    if _contents(scratch) == _contents(target):
        remove(scratch)  # so that the loaded KB is reused
    else:
        remove(target)
        scratch.rename(target)


def _plan(endpoint: Endpoint) -> Plan:
    triples = f"{{ SELECT DISTINCT ?s ?p ?o WHERE {{ {_TRIPLES} }} }}"
    total, plan = endpoint.count(triples), Plan()
    counts = f"SELECT ?p (COUNT(*) AS ?n) WHERE {{ {triples} }} GROUP BY ?p ORDER BY ?p"
    while sum(count for _, count in plan) < total and (rows := endpoint.select(_page("?p ?n", counts, len(plan)))):
        plan += [(row["p"].value, int(row["n"].value)) for row in rows]
    if not total or sum(dict(plan).values()) != total:
        raise RemoteError(f"{endpoint.name}: {'its counts do not add up' if total else 'it holds no triples'}")
    return sorted(plan)


def _batches(plan: Plan) -> Iterator[Plan]:
    """Ask for a property at a time, or for several small ones, so that the server never sorts the whole KB."""
    batch: Plan = []
    for entry in plan:
        if batch and (len(batch) == _PROPERTIES or sum(count for _, count in batch) + entry[1] > PAGE):
            yield batch
            batch = []
        batch.append(entry)
    yield batch


def _fetch(endpoint: Endpoint, batch: Plan, folder: Path, number: int) -> Iterator[int]:
    """Save a batch's pages, and yield their sizes. The offset follows the rows that came, whatever the server's cap."""
    values = " ".join(_iri(iri) for iri, _ in batch)
    ordered = f"SELECT DISTINCT ?s ?p ?o WHERE {{ VALUES ?p {{ {values} }} {_TRIPLES} }} ORDER BY ?s ?p ?o"
    expected, seen = sum(count for _, count in batch), set[int]()
    offset = 0
    while offset < expected:
        file = folder / f"{number:06}-{offset:010}.nt.gz"
        if not file.exists():
            rows = endpoint.select(_page("?s ?p ?o", ordered, offset))
            (scratch := folder / ".page").write_bytes(gzip.compress("".join(map(_line, rows)).encode(), 1, mtime=0))
            scratch.rename(file)
        lines = gzip.decompress(file.read_bytes()).split(b"\n")[:-1]
        seen.update(hash((line, offset if b"_:b" in line else 0)) for line in lines)
        offset += len(lines)
        if not lines or len(seen) != offset or offset > expected:
            for stale in folder.glob(f"{number:06}-*"):
                stale.unlink()
            raise RemoteError(
                f"{endpoint.name}: it gave {len(seen):,} distinct triples of {expected:,} for {batch[0][0]}"
            )
        yield len(lines)


def _page(variables: str, ordered: str, offset: int) -> str:
    """Page outside the sorted query, since Virtuoso refuses to sort with an offset past its cap."""
    return f"SELECT {variables} WHERE {{ {{ {ordered} }} }} OFFSET {offset} LIMIT {PAGE}"


def _line(row: dict[str, Term]) -> str:
    return " ".join(_spelled(row[name]) for name in "spo") + " .\n"


def _spelled(term: Term) -> str:
    """Spell a term as it is. One that is not valid is set aside when the file is loaded."""
    if term.type == "uri":
        return _iri(term.value)
    if term.type == "bnode":
        return f"_:b{digest(term.value)}"
    suffix = f"@{term.language}" if term.language else f"^^{_iri(term.datatype)}" if term.datatype else ""
    return f"{Literal(term.value)}{''.join(suffix.split())}"


def _iri(iri: str) -> str:
    return "<" + re.sub(r'[\x00-\x20<>"{}|^`\\]', lambda found: f"\\u{ord(found[0]):04X}", iri) + ">"


def _contents(folder: Path) -> Sequence[tuple[str, str]]:
    return [(file.name, digest(file.read_bytes().hex())) for file in sorted(folder.glob("*.nt.gz"))]
