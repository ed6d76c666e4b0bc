"""RDF files as chunks of valid N-Triples."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO

from pyoxigraph import BlankNode, Quad, RdfFormat, Triple, parse, serialize

from kgaug import limits
from kgaug.errors import InputError, one_line
from kgaug.kb.rejects import Rejects

_BOM = b"\xef\xbb\xbf"
_CHUNK = 2**18


def syntax_of(extension: str) -> RdfFormat | None:
    return RdfFormat.from_extension({"owl": "rdf", "rdfs": "rdf", "ntriples": "nt"}.get(extension, extension))


def rdf_chunks(file: Path, stream: IO[bytes], syntax: RdfFormat, scope: str, rejects: Rejects) -> Iterator[bytes]:
    """Yield a file's triples, from whichever graph. Its blank nodes get the prefix `scope`."""
    if syntax in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS):
        yield from _by_line(file, stream, syntax, scope, rejects)
        return
    if stream.peek(3)[:3] == _BOM:  # type: ignore[attr-defined]
        stream.read(3)
    quads = parse(stream, syntax, base_iri="urn:kgaug:kb/")
    try:
        while batch := list(islice(quads, 10_000)):
            yield _written(batch, scope)
    except SyntaxError as error:  # these syntaxes cannot be resumed after an error
        raise InputError(f"{file}: {one_line((error.msg and SyntaxError(error.msg)) or error)}") from None


def _by_line(file: Path, stream: IO[bytes], syntax: RdfFormat, scope: str, rejects: Rejects) -> Iterator[bytes]:
    number = good = 0
    while chunk := stream.read(_CHUNK):
        rest = stream.readline(limits.DUMP_LINE + 1)
        limits.require(len(rest), limits.DUMP_LINE, "bytes in a line")
        chunk = (chunk if number else chunk.removeprefix(_BOM)) + rest
        try:
            quads = list(parse(chunk, syntax))
            as_it_is = syntax == RdfFormat.N_TRIPLES and b"_:" not in chunk
        except SyntaxError:
            quads, as_it_is = list(_salvaged(file, chunk, number, syntax, rejects)), False
        number, good = number + chunk.count(b"\n"), good + len(quads)
        rejects.require_mostly_good(file, good, finished=False)
        yield chunk + b"\n" if as_it_is else _written(quads, scope)
    rejects.require_mostly_good(file, good, finished=True)


def _salvaged(file: Path, chunk: bytes, before: int, syntax: RdfFormat, rejects: Rejects) -> Iterator[Quad]:
    """Parse each line alone: a parser that resumes after an error can invent or swallow a triple."""
    for number, line in enumerate(chunk.splitlines(), before + 1):
        try:
            yield from list(parse(line.removeprefix(_BOM), syntax))
        except SyntaxError as error:
            cause = re.sub(r"^Parser error [^:]*: ", "", error.msg)
            cause = "N-Triples must be UTF-8" if "UTF-8" in cause or b"\0" in line else " ".join(cause.split())
            rejects.add(file, number, line.decode(errors="replace"), cause)


def _written(quads: Iterable[Quad], scope: str) -> bytes:
    def scoped(quad: Quad) -> Triple:
        ends = (BlankNode(scope + end.value) if isinstance(end, BlankNode) else end for end in (quad[0], quad[2]))
        return Triple(next(ends), quad.predicate, next(ends))

    return serialize(map(scoped, quads), format=RdfFormat.N_TRIPLES) or b""
