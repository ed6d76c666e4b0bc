"""How a KB spells labels, types and the like, and what may be written to it."""

import tomllib
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

import msgspec
from pyoxigraph import NamedNode

from kgaug.errors import InputError, UsageError, one_line
from kgaug.words import is_unspaced

BUILT_IN = ("cndbpedia", "dbpedia", "rdfs")


class Profile(msgspec.Struct, frozen=True, forbid_unknown_fields=True, dict=True):
    """`mappings/rdfs.toml` explains each field."""

    name: str
    labels: tuple[str, ...]
    aliases: tuple[str, ...]
    types: tuple[str, ...]
    subclasses: tuple[str, ...]
    abstracts: tuple[str, ...]
    urls: tuple[str, ...]
    page_ids: tuple[str, ...]
    redirects: tuple[str, ...]
    entity_namespace: str
    property_namespace: str
    schema: Literal["open", "closed"]
    units: tuple[str, ...]
    allow: tuple[str, ...]
    deny: tuple[str, ...]
    ignored: tuple[str, ...] = ()
    discover: bool = False
    wikibase: bool = False

    def __post_init__(self) -> None:
        if not (self.labels and self.types and self.subclasses):
            raise ValueError("labels, types and subclasses each need a property")
        for iri in (*self.structural, self.entity_namespace, self.property_namespace):
            NamedNode(iri)

    @cached_property
    def structural(self) -> frozenset[str]:
        """The properties that describe the KB's own bookkeeping, and so match no column."""
        naming = (*self.labels, *self.aliases, *self.abstracts, *self.urls, *self.page_ids, *self.redirects)
        return frozenset((*naming, *self.types, *self.subclasses, *self.ignored))

    def permits(self, iri: str, name: str) -> bool:
        """Tell whether facts may be written with a property."""

        def listed(patterns: tuple[str, ...]) -> bool:
            return any(fnmatchcase(iri, pattern) or fnmatchcase(name, pattern) for pattern in patterns)

        return (not self.allow or listed(self.allow)) and not listed(self.deny)


def read_profile(name: str) -> Profile:
    """Return a built-in profile, or the one in a TOML file."""
    if name not in BUILT_IN and not Path(name).is_file():
        raise UsageError(f"{name}: no such profile; give {', '.join(BUILT_IN)} or a TOML file")
    try:
        own = _built_in(name) if name in BUILT_IN else Path(name).read_text("utf-8-sig")
        fields = mapping("rdfs") | {"name": Path(name).stem} | tomllib.loads(own)
        return msgspec.convert(fields, Profile)
    except ValueError as error:
        raise InputError(f"{name}: {one_line(error)}") from None


def detect_profile(uses: Mapping[str, int]) -> Profile:
    """Choose a built-in profile, given how often the KB uses each property."""
    own = {iri: count for iri, count in uses.items() if not iri.startswith("http://www.w3.org/")}
    half = sum(own.values()) / 2
    if sum(count for iri, count in own.items() if "cndbpedia" in iri or is_unspaced(iri)) > half:
        return read_profile("cndbpedia")
    dbpedia = sum(count for iri, count in own.items() if "dbpedia.org/" in iri) > half
    return read_profile("dbpedia" if dbpedia else "rdfs")


def mapping(name: str) -> dict[str, Any]:
    """Return one of the files in `mappings`."""
    return tomllib.loads(_built_in(name))


def _built_in(name: str) -> str:
    return files("kgaug.mappings").joinpath(f"{name}.toml").read_text("utf-8")
