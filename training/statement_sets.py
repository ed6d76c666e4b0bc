"""The labelled statements that `kgaug verify` is trained and measured on."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kgaug.sources import Page, Subject
from kgaug.statements import SourceTable, TableIndex, source_tables
from kgaug.statements.verdicts import Outcome
from kgaug.tables import Article, parse_page
from kgaug.tables.sheets import JsonTable
from training import datasets, table_labels
from training.learning import fold_of

_INFOTABS_LABELS: dict[str, Outcome] = {"entailed": "supported", "refuted": "refuted", "neutral": "unknown"}


class Labelled(NamedTuple):
    text: str
    label: Outcome
    sources: tuple[SourceTable, ...]
    group: str  # its table or page, which stays on one side of any split
    sort: str = ""
    endings: tuple[str, ...] = ()  # how the shape of its program starts, where that is known


def is_set_aside(table: dict[str, Any]) -> bool:
    """Tell the tables of TabFact's training split that the design is tuned on, and that no model learns from."""
    return fold_of(table["table_id"], 10) == 0


def source_of(table: dict[str, Any], subject: str = "") -> SourceTable:
    given = JsonTable(table["table_id"], [table["header"], *table["rows"]], caption=table["caption"])
    return next(source_tables("", Article(Subject(name=subject), (given.table,))))


def tabfact_tables(data: Path, split: str) -> list[dict[str, Any]]:
    """Return the tables of `train`, `tuning` or `validation`, each with its statements."""
    folder, published = data / "claims/tabfact", "train" if split == "tuning" else split
    tables = {table["table_id"]: table for table in datasets.json_lines(folder / f"{published}.tables.jsonl.xz")}
    for kind in ("statements", "programs"):
        for row in datasets.json_lines(folder / f"{published}.{kind}.jsonl.xz"):
            tables[row["table_id"]].setdefault(kind, []).append(row)
    return [table for table in tables.values() if split == "validation" or is_set_aside(table) == (split == "tuning")]


def tabfact(table: dict[str, Any]) -> Iterator[Labelled]:
    sources = (source_of(table),)
    for row in table.get("statements", ()):
        text, label = row.get("statement", row["lemmatized"]), "supported" if row["label"] else "refuted"
        yield Labelled(text, label, sources, table["table_id"], row["channel"])


def infotabs(data: Path, split: str) -> Iterator[Labelled]:
    """Yield the statements of XInfoTabS, each with its infobox as one row."""
    for box in datasets.json_lines(data / f"claims/xinfotabs-zh/{split}.jsonl.xz"):
        values = ["\n".join(lines) for lines in box["table"].values()]
        table = {"table_id": box["table_id"], "header": list(box["table"]), "rows": [values], "caption": ""}
        sources = (source_of(table, subject=values[0].strip("“”")),)
        for row in box["statements"]:
            yield Labelled(row["statement"], _INFOTABS_LABELS[row["label"]], sources, box["table_id"], "infobox")


def baike_sample(args: argparse.Namespace) -> Iterator[Labelled]:
    """Yield the statements that come with the sample of Baike pages. Their writer did not know kgaug's word lists."""
    statements = datasets.json_lines(datasets.required(args.data / "zh/baike-sample/statements.jsonl"))
    rows = [{"set": "baike-sample", "statement": row["text"], **row} for row in statements]
    for labelled in baike(args, rows):
        yield labelled._replace(sort="set aside" if table_labels.is_set_aside(labelled.group) else "tuned on")


def baike(args: argparse.Namespace, rows: list[dict[str, str]]) -> Iterator[Labelled]:
    """Yield statements about Baike pages, each with the tables of its page that are likeliest to settle it."""
    indexes: dict[str, TableIndex] = {}
    for row in rows:
        if (name := row["page"]) not in indexes:
            file = next(path for path in datasets.unpacked(args, f"zh/{row['set']}").rglob("*") if path.name == name)
            indexes[name] = TableIndex(
                source_tables(name, parse_page(Page(name, str(file), "html", file.read_bytes())))
            )
        yield Labelled(
            row["statement"], row["label"], indexes[name].about(row["statement"]), name, row.get("writer", "")
        )
