"""The labelled statements that `kgaug verify` is trained and measured on."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from kgaug.sources import Page, Subject
from kgaug.statements import Shelf, Source, sources_of
from kgaug.statements.verdicts import Outcome
from kgaug.tables import Article, parse_page
from kgaug.tables.sheets import JsonTable
from training import datasets
from training.learning import fold_of

_INFOTABS_LABELS: dict[str, Outcome] = {"entailed": "supported", "refuted": "refuted", "neutral": "unknown"}


class Labelled(NamedTuple):
    text: str
    label: Outcome
    sources: tuple[Source, ...]
    group: str  # its table or page, which stays on one side of any split
    sort: str = ""


def is_set_aside(table: dict[str, Any]) -> bool:
    """Tell the tables of TabFact's training split that the design is tuned on, and that no model learns from."""
    return fold_of(table["table_id"], 10) == 0


def source_of(table: dict[str, Any], subject: str = "") -> Source:
    given = JsonTable(table["table_id"], [table["header"], *table["rows"]], caption=table["caption"])
    return next(sources_of("", Article(Subject(name=subject), (given.table,))))


def tabfact_tables(data: Path, split: str) -> list[dict[str, Any]]:
    """Return the tables of `train`, `tuning` or `validation`, each with its statements."""
    folder, published = data / "claims/tabfact", "train" if split == "tuning" else split
    tables = {each["table_id"]: each for each in datasets.json_lines(folder / f"{published}.tables.jsonl.xz")}
    for kind in ("statements", "programs"):
        for row in datasets.json_lines(folder / f"{published}.{kind}.jsonl.xz"):
            tables[row["table_id"]].setdefault(kind, []).append(row)
    return [each for each in tables.values() if split == "validation" or is_set_aside(each) == (split == "tuning")]


def tabfact(table: dict[str, Any]) -> Iterator[Labelled]:
    sources = (source_of(table),)
    for each in table.get("statements", ()):
        text, label = each.get("statement", each["lemmatized"]), "supported" if each["label"] else "refuted"
        yield Labelled(text, label, sources, table["table_id"], each["channel"])


def infotabs(data: Path, split: str) -> Iterator[Labelled]:
    """Yield the statements of XInfoTabS, each with its infobox as one row."""
    for each in datasets.json_lines(data / f"claims/xinfotabs-zh/{split}.jsonl.xz"):
        row = ["\n".join(values) for values in each["table"].values()]
        table = {"table_id": each["table_id"], "header": list(each["table"]), "rows": [row], "caption": ""}
        sources = (source_of(table, subject=row[0].strip("“”")),)
        for one in each["statements"]:
            yield Labelled(one["statement"], _INFOTABS_LABELS[one["label"]], sources, each["table_id"])


def baike(args: argparse.Namespace, rows: list[dict[str, str]]) -> Iterator[Labelled]:
    """Yield statements about Baike pages, each with the tables of its page that are likeliest to settle it."""
    shelves: dict[str, Shelf] = {}
    for row in rows:
        if (name := row["page"]) not in shelves:
            file = next(each for each in datasets.unpacked(args, f"zh/{row['set']}").rglob("*") if each.name == name)
            shelves[name] = Shelf(sources_of(name, parse_page(Page(name, str(file), "html", file.read_bytes()))))
        yield Labelled(row["statement"], row["label"], shelves[name].about(row["statement"]), name)
