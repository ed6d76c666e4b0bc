"""Score header detection against IM-TQA, and grids against WikiTableQuestions and pandas' test cases."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from kgaug.interpret import Knowledge, read
from kgaug.tables import Table
from kgaug.tables.html import parse_html
from training import datasets
from training.learning import f1


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--split", default="dev_tables.json", help="IM-TQA's file")
    args = parser.parse_args()
    knowledge = Knowledge(datasets.knowledge_base(args, *datasets.ZH_KBS))
    headers(datasets.im_tqa(args.data, args.split), knowledge)
    grids(args.data)


def headers(labelled: Iterable[tuple[str, Table, set[int]]], knowledge: Knowledge) -> None:
    """Compare the cells that kgaug takes for headers, keys or group labels with those that people marked."""
    scores: dict[str, tuple[set[Any], set[Any]]] = {}
    for kind, table, gold in labelled:
        said = header_cells(table, knowledge) & {cell.origin for row in table.grid for cell in row if cell.text}
        for name in (kind, "all"):
            for side, cells in zip(scores.setdefault(name, (set(), set())), (said, gold), strict=True):
                side.update((table.id, cell) for cell in cells)
    print("IM-TQA, header cells, F1:", ", ".join(f"{name} {f1(*pair):.2f}" for name, pair in sorted(scores.items())))


def header_cells(table: Table, knowledge: Knowledge) -> set[int]:
    """Return the cells that are no values. In a matrix, the cells that name the rows are none either."""
    reading, values = read(table, knowledge), set()
    for frame, meaning in zip(reading.frames, reading.interpretations, strict=True):
        roles = [meaning.columns.get(place) for place in frame.places]
        figures = [number for number, role in enumerate(roles) if role in ("measure", "series")]
        stub = 1 if reading.kind == "key-value" else min(figures, default=0)
        values |= {cell.origin for record in frame.records for cell in record.cells[stub:]}
    notes = {cell.origin for row in reading.structure.notes for cell in table.grid[row][1:]}
    return {cell.origin for row in table.grid for cell in row} - values - notes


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
