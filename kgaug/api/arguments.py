"""What callers may pass, checked and brought to one form."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, Union, get_args

from kgaug.errors import InputError, UsageError
from kgaug.sources import Input

if TYPE_CHECKING:
    import rdflib

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
KbSource = Union[Paths, "rdflib.Graph"]

_Choice = TypeVar("_Choice")


def paths_of(given: Paths) -> tuple[str, ...]:
    return tuple(os.fspath(each) for each in ([given] if isinstance(given, str | os.PathLike) else given))


def inputs_of(given: Paths, subject: str, urls_too: bool = False) -> list[Input]:
    for path in (paths := paths_of(given)):
        if not (urls_too and "://" in path) and not Path(path).exists():
            raise InputError(f"{path}: no such file or folder")
    return [Input(path, subject) for path in paths]


def kb_sources(given: KbSource, folder: Path) -> tuple[str, ...]:
    """Name a KB's files. A graph is saved in the workspace's `folder`, and counts as changed only when it is."""
    if not hasattr(given, "triples"):
        return paths_of(given)
    text = b"".join(sorted(given.serialize(format="nt", encoding="utf-8").splitlines(keepends=True)))  # type: ignore[union-attr]
    file = folder / "graph.nt"
    if not file.exists() or file.read_bytes() != text:
        file.write_bytes(text)
    return (str(file),)


def probability(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise UsageError(f"the threshold is a probability, from 0 to 1, and not {threshold}")
    return threshold


def one_of(value: _Choice, choices: object, what: str) -> _Choice:
    """Check a value against a `Literal` type."""
    if value not in get_args(choices):
        raise UsageError(f"{value} is not a {what}; give {', '.join(get_args(choices))}")
    return value
