"""The user's mappings, as SSSOM/TSV.

They are held as *overrides*: one dictionary, whose keys are the match key of a header or the IRI of a new property.
Such a key alone gives the property to use, or "" for none of the KB's. `refusal` and `link` make the other keys.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, Literal, NamedTuple
from urllib.parse import quote, unquote
from uuid import NAMESPACE_URL, uuid5

from pyoxigraph import NamedNode
from w3lib.encoding import html_to_unicode

from kgaug.errors import InputError
from kgaug.kb.terms import title_of
from kgaug.values import fold, read_header

NO_TERM = "https://w3id.org/sssom/NoTermFound"

Effect = Literal["same", "different", "broader", "inverse", "none"]

_PREDICATES: dict[Effect, tuple[str, ...]] = {  # the first of each is the one that is written
    "same": ("skos:exactMatch", "skos:closeMatch", "owl:equivalentProperty", "owl:sameAs"),
    "different": ("owl:differentFrom", "owl:propertyDisjointWith"),
    "broader": ("skos:broadMatch", "rdfs:subPropertyOf"),
    "inverse": ("owl:inverseOf",),
    "none": ("skos:relatedMatch", "skos:narrowMatch", "rdfs:seeAlso", "oboInOwl:hasDbXref"),
}
_JUSTIFICATIONS = {
    "values": "InstanceBasedMatching",
    "header": "LexicalMatching",
    "cluster": "CompositeMatching",
    "user": "ManualMappingCuration",
}
_HEADER_COLUMNS = (
    *("subject_label", "subject_type", "predicate_id", "object_id"),
    *("mapping_justification", "confidence", "object_label"),
)
_VOCABULARY_COLUMNS = (
    *("subject_label", "object_label", "predicate_id", "predicate_modifier", "object_id"),
    *("subject_id", "subject_type", "mapping_justification", "comment"),
)
_BUILT_IN = {
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "sssom": "https://w3id.org/sssom/",
}
_DECLARATION = re.compile(r"""#\s{2,}([\w.-]+):\s*["']?(\S+?)["']?\s*""")
# SSSOM's tools take only ASCII CURIEs. The escapes of a KB's own IRIs are in upper case, so ours are in lower case.
_OUR_ESCAPES = re.compile(r"(?:%[c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3})+")


class HeaderMapping(NamedTuple):
    header: str  # or the name of a new property
    iri: str
    by: str
    confidence: float
    effect: Effect = "same"
    new_property: str = ""  # its IRI, where the mapping is of that
    label: str = ""  # of `iri`
    comment: str = ""


def refusal(key: str, iri: str) -> str:
    """Return the key under which overrides say that a header is not a property."""
    return f"{key} {iri}"


def link(key: str, effect: Effect) -> str:
    """Return the key under which overrides give a new property's `broader` or `inverse` one."""
    return f"{key} {effect}"


def read_overrides(path: Path) -> dict[str, str]:
    lines = html_to_unicode(None, path.read_bytes())[1].splitlines()
    rows = [[cell.strip() for cell in row] for row in csv.reader(lines, delimiter="\t") if "".join(row).strip()]
    declarations = (_DECLARATION.fullmatch(row[0]) for row in rows)
    prefixes = _BUILT_IN | {declared[1]: declared[2] for declared in declarations if declared}
    body = [row for row in rows if not row[0].startswith("#")]
    columns = [name.lower() for name in body[0]] if body else []
    if not {"subject_label", "object_id"} <= set(columns):
        raise InputError(f"{path}: SSSOM needs the tab-separated columns subject_label and object_id")
    overrides: dict[str, str] = {}
    for row in body[1:]:
        fields = dict(zip(columns, row, strict=False))
        try:
            overrides |= _overrides(fields, prefixes)
        except ValueError as error:
            raise InputError(f"{path}: in the row of {fields.get('subject_label')}, {error}") from None
    return overrides


def mappings_in(overrides: dict[str, str]) -> Iterator[HeaderMapping]:
    """Yield mappings that give the same overrides when they are read."""
    said: list[tuple[str, Effect, str]] = []
    for entry, iri in overrides.items():
        key, _, rest = entry.partition(" ")
        if rest in ("broader", "inverse"):
            said.append((key, "broader" if rest == "broader" else "inverse", iri))
        else:
            said.append((key, "different", rest) if rest else (key, "same", iri or NO_TERM))
    implied = {(fold(title_of(key)), effect, iri) for key, effect, iri in said if ":" in key and key != iri}
    for key, effect, iri in said:
        if ":" in key:
            yield HeaderMapping(title_of(key), iri, "user", 1.0, effect, key)
        elif (key, effect, iri) not in implied:
            yield HeaderMapping(key, iri, "user", 1.0, effect)


def write_mappings(mappings: Iterable[HeaderMapping], out: IO[bytes]) -> None:
    """Write the best mapping of each header, so that the file can be edited and given back."""
    rising = sorted(mappings, key=lambda mapping: mapping.confidence)
    best = {mapping.header: mapping for mapping in rising if mapping.header}
    _write(sorted(best.values()), _HEADER_COLUMNS, out)


def write_vocabulary(mappings: Iterable[HeaderMapping], out: IO[bytes]) -> None:
    _write(mappings, _VOCABULARY_COLUMNS, out)


def _overrides(fields: dict[str, str], prefixes: dict[str, str]) -> dict[str, str]:
    """Return what one row says."""
    effect = _effect(fields.get("predicate_id", ""))
    if fields.get("predicate_modifier", "").lower() == "not":
        effect = "different" if effect == "same" else "none"
    if effect == "none":
        return {}
    iri = _expanded(fields.get("object_id", ""), prefixes)
    subject_id = fields.get("subject_id", "")
    subject = _expanded(subject_id, prefixes) if _has_known_prefix(subject_id, prefixes) else ""
    # To approve or forbid a new property says nothing of the columns that have its name and another property.
    header = "" if subject == iri else fold(read_header(fields.get("subject_label", "")).name)
    keys = [key for key in (header, subject) if key]
    if iri == NO_TERM:
        return dict.fromkeys(keys, "") if effect == "same" else {}
    if effect == "different":
        return {refusal(key, iri): "" for key in keys}
    return {key if effect == "same" else link(key, effect): iri for key in keys}


def _effect(predicate: str) -> Effect:
    name = _local_part(predicate).lower()
    for effect, predicates in _PREDICATES.items():
        if not name or any(_local_part(known).lower() == name for known in predicates):
            return effect
    usual = ", ".join(predicates[0] for predicates in _PREDICATES.values())
    raise ValueError(f"{predicate} is no predicate_id that kgaug knows; give one of {usual}")


def _has_known_prefix(curie: str, prefixes: dict[str, str]) -> bool:
    return curie.partition(":")[0] in (*prefixes, "http", "https", "urn")


def _expanded(curie: str, prefixes: dict[str, str]) -> str:
    if not _has_known_prefix(curie, prefixes):
        raise ValueError(f"the prefix of {curie or 'an empty object_id'} is not in the curie_map")
    prefix, _, local = curie.partition(":")
    iri = _OUR_ESCAPES.sub(lambda escapes: unquote(escapes[0]), prefixes.get(prefix, prefix + ":") + local)
    try:
        return NamedNode(iri).value
    except ValueError as error:
        raise ValueError(f"{curie} is no IRI: {error}") from None


def _write(mappings: Iterable[HeaderMapping], columns: Sequence[str], out: IO[bytes]) -> None:
    prefixes: dict[str, str] = {}
    body = io.StringIO()
    writer = csv.DictWriter(body, columns, extrasaction="ignore", delimiter="\t", lineterminator="\n")
    writer.writeheader()
    for mapping in mappings:
        is_negated = mapping.effect == "different"
        fields = {
            "subject_label": _inert(mapping.header),
            "subject_type": "rdf property" if mapping.new_property else "rdfs literal",
            "predicate_id": _PREDICATES["same" if is_negated else mapping.effect][0],
            "predicate_modifier": "Not" if is_negated else "",
            "object_id": _curie(mapping.iri, prefixes),
            "object_label": "" if mapping.iri == NO_TERM else _inert(mapping.label or title_of(mapping.iri)),
            "subject_id": _curie(mapping.new_property, prefixes) if mapping.new_property else "",
            "mapping_justification": f"semapv:{_JUSTIFICATIONS[mapping.by]}",
            "confidence": f"{mapping.confidence:.2f}",
            "comment": _inert(mapping.comment),
        }
        writer.writerow(fields)
    head = [
        f"mapping_set_id: https://w3id.org/sssom/mappings/{uuid5(NAMESPACE_URL, body.getvalue())}",
        "license: https://w3id.org/sssom/license/unspecified",
    ]
    if prefixes:
        head += ["curie_map:", *(f'  {prefix}: "{namespace}"' for namespace, prefix in prefixes.items())]
    out.write(("".join(f"#{line}\n" for line in head) + body.getvalue()).encode())


def _curie(iri: str, prefixes: dict[str, str]) -> str:
    """Abbreviate an IRI, adding to the prefixes of the namespaces so far."""
    if iri == NO_TERM:
        return "sssom:NoTermFound"
    escaped = "".join(letter if letter.isascii() else quote(letter).lower() for letter in iri)
    local = _local_part(escaped)
    namespace = escaped.removesuffix(local)
    built_in = next((prefix for prefix, known in _BUILT_IN.items() if known == namespace), None)
    number = sum(not known.endswith("%") for known in prefixes) + 1
    prefix = prefixes.setdefault(namespace, built_in or f"kb{number}")
    if local.startswith("%"):  # sssom-py drops the declaration of a prefix that a sign follows
        prefix = prefixes.setdefault(f"{namespace}%", f"{prefix}.escaped")
    return f"{prefix}:{local.removeprefix('%')}"


def _local_part(iri: str) -> str:
    return re.split("[/#:]", iri)[-1]


def _inert(text: str) -> str:
    """Return text that is no formula, comment or terminal code. Signs do not count in a match."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text).lstrip("=+-@# ")
