"""Tables that a program holds in memory, saved as files so that they are read as any other input is.

pandas and Polars are known by their methods, and neither is imported.
"""

import tempfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from decimal import Decimal
from functools import cache
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from kgaug.errors import UsageError
from kgaug.identity import digest, segment
from kgaug.sources import Input

_FOLDER = "dataframes"
_MISSING = ("nan", "NaN", "NaT", "<NA>", "None")  # as they print
_SURE_DIGITS = 15  # of a float; past them, 0.1 + 0.2 shows its binary error
_DIGEST_LETTERS = 12  # in the name of a table that has none
_LONGEST_NAME = 60  # a character may take four of the 255 bytes that a file's name has

Rows = list[list[str]]


def is_table(given: object) -> bool:
    """Tell whether something is a DataFrame, or a list of rows or of records."""
    if _is_dataframe(given):
        return True
    if not isinstance(given, list | tuple) or not given:
        return False
    if all(isinstance(row, Mapping) for row in given):
        return not any(_is_dataframe(value) for value in given[0].values())
    return all(isinstance(row, list | tuple) for row in given) and not any(map(_is_nested, given[0]))


def saved(table: Any, subject: str, name: str = "") -> Input:  # noqa: ANN401
    """Write a table to a file that lasts as long as the process. One without a name is known by its content."""
    rows = _rows(table)
    if len(name) > _LONGEST_NAME:
        raise UsageError(f"{name}: a table's name has at most {_LONGEST_NAME} characters")
    name = name or digest(subject, msgspec.json.encode(rows))[:_DIGEST_LETTERS]
    file = Path(_scratch().name, f"table-{segment(name).replace('/', '%2F')}.jsonl")
    file.write_bytes(msgspec.json.encode({"id": name, "rows": rows}) + b"\n")
    return Input(str(file), subject, name=f"{_FOLDER}/{file.name}")


def kept_in(workspace: Path, inputs: Iterable[Input]) -> list[Input]:
    """Move the saved tables among some inputs into a workspace, where later runs find them."""
    kept = []
    for given in inputs:
        if not given.name.startswith(f"{_FOLDER}/"):
            kept.append(given)
            continue
        file, content = workspace / given.name, Path(given.path).read_bytes()
        if not file.exists() or file.read_bytes() != content:
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(content)
        kept.append(replace(given, path=str(file)))
    return kept


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="kgaug-")


def _is_dataframe(given: object) -> bool:
    return hasattr(given, "itertuples") or hasattr(given, "iter_rows")


def _is_nested(cell: object) -> bool:
    return isinstance(cell, list | tuple | Mapping) or _is_dataframe(cell)


def _rows(table: Any) -> Rows:  # noqa: ANN401
    rows: Sequence[Sequence[object]]
    if hasattr(table, "itertuples"):
        rows = _pandas_rows(table)
    elif hasattr(table, "iter_rows"):
        rows = [table.columns, *table.iter_rows()]
    elif isinstance(table[0], Mapping):
        names = list(dict.fromkeys(name for record in table for name in record))
        rows = [names, *([record.get(name) for name in names] for record in table)]
    else:
        rows = table
    return [[_text(cell) for cell in row] for row in rows]


def _pandas_rows(frame: Any) -> list[Sequence[object]]:  # noqa: ANN401
    """The index is a column too, unless it only numbers the rows. So are the columns' names a header."""
    levels = frame.columns.nlevels
    headers: list[tuple[object, ...]] = []
    columns = []
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        only_numbers_rows = name is None and labels.dtype.kind in ("i", "u")
        if not only_numbers_rows:
            headers.append((name,) * levels)
            columns.append(labels.array)
    for number, name in enumerate(frame.columns):
        parts = name if levels > 1 else (name,)
        headers.append(tuple("" if str(part).startswith("Unnamed: ") else part for part in parts))
        columns.append(frame.iloc[:, number].array)
    body: list[Sequence[object]] = list(zip(*columns, strict=True))
    has_header = list(frame.columns) != list(range(len(frame.columns)))
    return [*zip(*headers, strict=True), *body] if has_header else body


def _text(cell: object) -> str:
    """Write a value as a person would. A column of years with a gap holds floats, and 1986.0 is still 1986."""
    if isinstance(cell, str):
        return cell
    if str(cell) in _MISSING:
        return ""
    if isinstance(cell, list | tuple) or getattr(cell, "ndim", None) == 1:
        return "\n".join(map(_text, cell))  # type: ignore[call-overload]
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    if isinstance(cell, Real) and not isinstance(cell, Integral):
        shortest = float(str(cell)) if hasattr(cell, "dtype") else float(cell)  # a float32 has fewer digits
        return f"{Decimal(f'{shortest:.{_SURE_DIGITS}g}'):f}"
    return str(cell)
