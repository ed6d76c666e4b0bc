"""Score header detection against IM-TQA, and grids against WikiTableQuestions and pandas' test cases."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import datasets
from learning import f1

from kgaug.tables import Library, Table, read
from kgaug.tables.headers import header_depth
from kgaug.tables.html import parse_html
from kgaug.tables.outline import outline
from kgaug.tables.shapes import columns_of


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--split", default="dev_tables.json", help="IM-TQA's file")
    args = parser.parse_args()
    library = Library(datasets.knowledge_base(args, datasets.ZH_KB).properties.by_key)
    headers(datasets.im_tqa(args.data, args.split), library)
    grids(args.data)


def headers(labelled: Iterable[tuple[str, Table, set[int]]], library: Library) -> None:
    """Compare the cells that kgaug takes for headers, keys or group labels with those that people marked."""
    scores: dict[str, tuple[set[Any], set[Any]]] = {}
    for kind, table, gold in labelled:
        said = header_cells(table, library) & {cell.origin for row in table.grid for cell in row if cell.text}
        for name in (kind, "all"):
            for side, cells in zip(scores.setdefault(name, (set(), set())), (said, gold), strict=True):
                side.update((table.id, cell) for cell in cells)
    print("IM-TQA, header cells, F1:", ", ".join(f"{name} {f1(*pair):.2f}" for name, pair in sorted(scores.items())))


def header_cells(table: Table, library: Library) -> set[int]:
    shaped, reading = outline(table), read(table, library)
    values = set()
    for frame in reading.frames:
        stub = (frame.key or 0) + 1 if reading.kind in ("matrix", "key-value") else 0
        if reading.kind == "relational":
            stub = header_depth(columns_of([record.cells for record in frame.records]), library)
        values |= {cell.origin for record in frame.records for cell in record.cells[stub:]}
    depth = header_depth(shaped.rows, library, expected=True)
    keys = {
        cell.origin
        for frame in reading.frames
        for record in frame.records
        for cell in (*record.cells, record.group)
        if cell
    }
    edge = {cell.origin for row in shaped.rows[:depth] for cell in row} | {
        row[0].origin for row in shaped.rows if row[0].origin not in keys
    }
    return (keys | edge) - values


def grids(data: Path) -> None:
    """Compare each reference row with the grid's rows, by letters and digits. References merge headers."""
    tables = whole = rows = agreeing = 0
    for each in datasets.json_lines(data / "en/wikitablequestions/tables.jsonl.xz"):
        own = set(map(spelling, parse_html(each["html"], each["url"]).tables[0].texts))
        found = [spelling(row) in own for row in each["grid"][1:]]
        tables, whole, rows, agreeing = tables + 1, whole + all(found), rows + len(found), agreeing + sum(found)
    print(f"WikiTableQuestions: {agreeing / rows:.3f} of body rows, and {whole / tables:.3f} of {tables} tables, agree")
    cases = datasets.json_lines(data / "en/html-table-cases/pandas-read-html.jsonl")
    differing = [each["id"] for each in cases if not agrees_with_pandas(each)]
    print(f"pandas' cases: {len(cases) - len(differing)} of {len(cases)} agree. Not: {', '.join(differing)}")


def agrees_with_pandas(case: dict[str, Any]) -> bool:
    def filled(rows: Sequence[Sequence[str]]) -> list[list[str]]:
        return [kept for row in rows if (kept := [letters(text) for text in row if letters(text)])]

    own = [filled(table.texts) for table in parse_html(case["html"]).tables if table.role != "furniture"]
    theirs = [filled(table["head"] + table["body"] + table["foot"]) for table in case["tables"]]
    return list(filter(None, own)) == list(filter(None, theirs))


def spelling(row: Sequence[str]) -> tuple[str, ...]:
    """Spell a row's filled cells, each run of equal ones once."""
    return tuple(text for text, _ in groupby(filter(None, map(letters, row))))


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"\[\w{1,3}\]", "", unicodedata.normalize("NFKC", text)))


if __name__ == "__main__":
    main()
