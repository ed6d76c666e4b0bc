"""Headers and their properties, as SSSOM/TSV."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

from pyoxigraph import NamedNode
from w3lib.encoding import html_to_unicode

from kgaug.errors import InputError
from kgaug.values import fold, read_header

_JUSTIFICATIONS = {
    "values": "InstanceBasedMatching",
    "header": "LexicalMatching",
    "cluster": "CompositeMatching",
    "user": "ManualMappingCuration",
}
_COLUMNS = ("subject_label", "subject_type", "predicate_id", "object_id", "mapping_justification", "confidence")
_BUILT_IN = {"rdfs": "http://www.w3.org/2000/01/rdf-schema#", "skos": "http://www.w3.org/2004/02/skos/core#"}


class Mapping(NamedTuple):
    header: str
    iri: str
    by: str
    confidence: float


def refusal(header_key: str, iri: str) -> str:
    """Return the key under which overrides say that a header is not a property."""
    return f"{header_key} {iri}"


def read_overrides(path: Path) -> dict[str, str]:
    """Return the property for each header's match key, and a refusal for each mapping that is negated."""
    lines = html_to_unicode(None, path.read_bytes())[1].splitlines()
    declared = (re.fullmatch(r"""#\s{2,}([\w.-]+):\s*["']?(\S+?)["']?\s*""", line) for line in lines)
    prefixes = _BUILT_IN | {found[1]: found[2] for found in declared if found}
    rows = csv.DictReader((line for line in lines if line.strip() and not line.startswith("#")), delimiter="\t")
    if not {"subject_label", "object_id"} <= set(rows.fieldnames or ()):
        raise InputError(f"{path}: SSSOM needs the tab-separated columns subject_label and object_id")
    overrides = {}
    for row in rows:
        key, (prefix, _, local) = (
            fold(read_header(row["subject_label"] or "").name),
            (row["object_id"] or "").strip().partition(":"),
        )
        if prefix not in prefixes and prefix not in ("http", "https", "urn"):
            raise InputError(
                f"{path}: the prefix of {row['object_id'] or 'an empty object_id'} is not in the curie_map"
            )
        try:
            iri = NamedNode(prefixes.get(prefix, prefix + ":") + local).value
        except ValueError as error:
            raise InputError(f"{path}: {row['object_id']}: {error}") from None
        if row.get("predicate_modifier") == "Not":
            overrides[refusal(key, iri)] = ""
        elif key:
            overrides[key] = iri
    return overrides


def write_mappings(mappings: Iterable[Mapping], out: IO[bytes]) -> None:
    """Write the best mapping of each header, so that the file can be edited and given back."""
    best = {each.header: each for each in sorted(mappings, key=lambda each: each.confidence) if each.header}
    prefixes: dict[str, str] = {}
    writer = csv.writer(body := io.StringIO(), delimiter="\t", lineterminator="\n")
    writer.writerow(_COLUMNS)
    for header, iri, by, confidence in sorted(best.values()):
        local = re.split("[/#:]", iri)[-1]
        prefix = prefixes.setdefault(iri.removesuffix(local), f"kb{len(prefixes) + 1}")
        label = header.lstrip("=+-@# ")  # no formula and no comment; signs do not count in a match
        writer.writerow(
            [
                label,
                "rdfs literal",
                "skos:exactMatch",
                f"{prefix}:{local}",
                f"semapv:{_JUSTIFICATIONS[by]}",
                f"{confidence:.2f}",
            ]
        )
    head = ["curie_map:", *(f'  {prefix}: "{iri}"' for iri, prefix in prefixes.items())] if prefixes else []
    head += ["mapping_set_id: urn:kgaug:mappings", "license: https://w3id.org/sssom/license/unspecified"]
    out.write(("".join(f"#{line}\n" for line in head) + body.getvalue()).encode())
