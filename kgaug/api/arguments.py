"""What callers may pass, checked and brought to one form."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, Union, get_args

from kgaug.api import dataframes
from kgaug.errors import InputError, UsageError
from kgaug.sources import Input

if TYPE_CHECKING:
    import rdflib

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]
Inputs = Paths | Any  # or tables in memory, whose types are those of libraries that may be absent
KbSource = Union[Paths, "rdflib.Graph"]

_Choice = TypeVar("_Choice")


def paths_of(given: Paths) -> tuple[str, ...]:
    paths = []
    for path in _one_or_several(given):
        if not isinstance(path, str | os.PathLike):
            raise UsageError(f"expected a file or a folder, but got {type(path).__name__}")
        paths.append(os.fspath(path))
    return tuple(paths)


def inputs_of(given: Inputs, subject: str, urls_too: bool = False) -> list[Input]:
    """Take files, folders, tables in memory, and dictionaries of such tables by name."""
    inputs = []
    for item in _one_or_several(given):
        if isinstance(item, str | os.PathLike):
            path = os.fspath(item)
            is_allowed_url = urls_too and "://" in path
            if not is_allowed_url and not Path(path).exists():
                raise InputError(f"{path}: no such file or folder")
            inputs.append(Input(path, subject))
        elif dataframes.is_table(item):
            inputs.append(dataframes.saved(item, subject))
        elif isinstance(item, Mapping) and all(map(dataframes.is_table, item.values())):
            inputs += [dataframes.saved(table, subject, str(name)) for name, table in item.items()]
        else:
            advice = "give files, folders, DataFrames, a list of rows or of records, or such tables in a dict by name"
            raise UsageError(f"this {type(item).__name__} is no input; {advice}")
    return inputs


def _one_or_several(given: object) -> Iterable[Any]:
    is_one = isinstance(given, str | bytes | os.PathLike | Mapping) or dataframes.is_table(given)
    return given if isinstance(given, Iterable) and not is_one else [given]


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
