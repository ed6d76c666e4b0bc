"""The dumps of CN-DBpedia, OwnThink and NLPCC, with their mention and concept files, as chunks of N-Triples."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from pyoxigraph import Literal

from kgaug import limits, words
from kgaug.errors import InputError
from kgaug.identity import segment
from kgaug.kb.rejects import Rejects
from kgaug.sources.page import encoding_of
from kgaug.sources.streams import decompressed
from kgaug.values import split_bracket

NAMESPACE = "urn:cndbpedia:"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_LABEL, _COMMENT, _SUBCLASS = (f"<{_RDFS}{name}>" for name in ("label", "comment", "subClassOf"))
_TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
_ALIAS = "<http://www.w3.org/2004/02/skos/core#altLabel>"
_SEPARATORS = ("\t", "|||", "->", ",", ";")
_TELLING_BYTES = 2**16
_LINK = re.compile(r"<a(?: [^>]*)?>([^<]*)</a>")
_HEAD = 500

_Rule = Callable[..., Iterator[str]]


def dump_chunks(file: Path, stream: IO[bytes], rejects: Rejects, is_own: Callable[[str], bool]) -> Iterator[bytes]:
    """Yield what a file of triples, mentions or concepts says, apart from kgaug's own lines."""
    text = io.TextIOWrapper(stream, _encoding(file), errors="replace")
    lines = iter(lambda: text.readline(limits.DUMP_LINE + 1), "")
    head = list(islice(lines, _HEAD))
    separator, size, rule = _layout(file, head)
    rows, good = enumerate(_rows(chain(head, lines), separator), 1), 0
    while batch := list(islice(rows, 5000)):
        triples: dict[str, None] = {}
        for number, fields in batch:
            line = separator.join(fields)
            limits.require(len(line), limits.DUMP_LINE, "characters in a line")
            if not any(fields) or (not good and all(words.has("dump_header", field) for field in fields if field)):
                continue
            if size == 3 and len(fields) > 3:
                fields[2:] = [separator.join(fields[2:]).strip(separator)]
            if "\ufffd" in line:
                rejects.add(file, number, line, "a character is not in the file's encoding")
            elif len(fields) != size or not all(fields):
                rejects.add(file, number, line, f"expected {size} fields")
            else:
                good += 1
                if not is_own("\t".join(fields)):
                    triples |= dict.fromkeys(rule(*fields))
        rejects.require_mostly_good(file, good, finished=False)
        yield "".join(triples).encode()
    rejects.require_mostly_good(file, good, finished=True)


def named_as(file: Path) -> tuple[bool, bool]:
    """Tell whether a file's name says that it holds mentions, and whether it says concepts."""
    return words.has("mention_file", file.name), words.has("concept_file", file.name)


def _encoding(file: Path) -> str:
    """Guess from the first lines that are not ASCII, however far into the file they are."""
    telling = b""
    with file.open("rb") as packed:
        stream = io.BufferedReader(decompressed(packed, file.name))  # type: ignore[type-var]
        while len(telling) < _TELLING_BYTES and (block := stream.read(_TELLING_BYTES)):
            block += stream.readline(limits.DUMP_LINE)
            if not block.isascii():
                telling += b"".join(line for line in block.splitlines(keepends=True) if not line.isascii())
    return encoding_of(telling)


def _rows(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    """Split each line alone, so that a stray quotation mark cannot swallow the next."""
    for line in lines:
        fields = line.split(separator)
        if '"' in line and (separator in ",;" or all(re.fullmatch(r'\s*".*"\s*', field) for field in fields)):
            fields = next(csv.reader([line.strip()], delimiter=separator[0], skipinitialspace=True))
        yield [field.strip() for field in fields]


def _layout(file: Path, head: list[str]) -> tuple[str, int, _Rule]:
    lines = [line for line in head if line.strip()]
    separator = next((mark for mark in _SEPARATORS if sum(mark in line for line in lines) * 2 > len(lines)), None)
    if separator is None:
        raise InputError(f"{file}: this is neither RDF nor a dump of entity, attribute and value")
    rows = [[field for field in row if field] for row in _rows(iter(lines), separator)]
    if (usual := Counter(map(len, rows)).most_common(1)[0][0]) > 3:
        raise InputError(f"{file}: its lines have {usual} fields; a dump has entity, attribute and value")
    if Counter(min(len(row), 3) for row in rows).most_common(1)[0][0] == 3:
        return separator, 3, _fact
    if separator == "->":
        return separator, 2, lambda parent, child: _subconcept(child, parent)
    pairs = [row for row in rows if len(row) == 2]
    echoes = sum(mention.casefold() == split_bracket(entity, "）)]")[0].casefold() for mention, entity in pairs)
    named_mentions, named_concepts = named_as(file)
    mentions = named_mentions or (not named_concepts and echoes * 10 > len(pairs))
    return separator, 2, _mention if mentions else _subconcept


def _fact(entity: str, attribute: str, value: str) -> Iterator[str]:
    subject = yield from _term("resource", entity)
    if words.has("type_attribute", attribute):
        yield _triple(subject, _TYPE, (yield from _term("concept", _LINK.sub(r"\1", value))))
        return
    predicate = _COMMENT if words.has("abstract_attribute", attribute) else (yield from _term("property", attribute))
    link = _LINK.fullmatch(value)
    tail = (yield from _term("resource", link[1])) if link and link[1] else str(Literal(_LINK.sub(r"\1", value)))
    yield _triple(subject, predicate, tail)


def _mention(mention: str, entity: str) -> Iterator[str]:
    subject = yield from _term("resource", entity)
    yield _triple(subject, _ALIAS, str(Literal(mention, language="zh")))


def _subconcept(child: str, parent: str) -> Iterator[str]:
    yield _triple((yield from _term("concept", child)), _SUBCLASS, (yield from _term("concept", parent)))


def _term(kind: str, title: str) -> Generator[str, None, str]:
    """Yield a term's label, and return the term. The IRI keeps an entity's sense; the label does not."""
    name, sense = split_bracket(title, "）]") if kind == "resource" else (title, "")
    term = f"<{NAMESPACE}{kind}:{segment(f'{name}（{sense}）' if sense else title)}>"
    yield _triple(term, _LABEL, str(Literal(name, language="zh")))
    return term


def _triple(subject: str, predicate: str, tail: str) -> str:
    return f"{subject} {predicate} {tail} .\n"
