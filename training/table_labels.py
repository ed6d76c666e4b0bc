"""The labelled tables, on their pages. All labels in `labels` are model-labelled."""

import argparse
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from kgaug.interpret import EntityClass, Pin, language_of
from kgaug.sources import Page, Subject
from kgaug.structure import Structure
from kgaug.tables import Article, Cell, Table, parse_page
from kgaug.tables.shapes import distinct
from training import datasets

SETS = {
    "baike-sample": "zh",
    "baidu-baike-pages": "zh",
    "zhwiki-pages": "zh",
    "zhwiki-infoboxes": "zh",
    "wikivoyage-pages": "zh",
    "wikipedia-articles": "en",
    "wikitablequestions": "en",
}
LABELS = datasets.ROOT / "labels"


@dataclass
class LabelledPage:
    source: str
    name: str
    language: str
    article: Article
    pins: dict[int, Pin] = field(default_factory=dict)  # by the table's position on the page
    entity_class: EntityClass | None = None


def is_set_aside(name: str) -> bool:
    """Tell whether a page is of the fifth that nothing is trained or tuned on."""
    return int(hashlib.sha256(name.encode()).hexdigest(), 16) % 5 == 0


def labels_hash() -> str:
    files = (LABELS / name for name in ("tables.jsonl", "invented.jsonl", "pages.tsv", "values.tsv"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


def real_pages(args: argparse.Namespace, sets: Iterable[str] = SETS) -> Iterator[LabelledPage]:
    """Yield the pages that have a label. One for a table that has since changed its size is an error."""
    tables: dict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    for label in datasets.json_lines(LABELS / "tables.jsonl"):
        tables[label["set"], label["page"]].append(label)
    classes = {(row["set"], row["page"]): row["class"] for row in datasets.own_labels("pages.tsv")}
    for source, name in sorted({*tables, *classes}):
        if source not in sets:
            continue
        page = page_of(args, source, name)
        page.entity_class = classes.get((source, name))
        for label in tables[source, name]:
            page.pins[_position(page, label)] = _pin(label)
        yield page


def all_pages(args: argparse.Namespace, source: str) -> list[LabelledPage]:
    """Return every page of a set, with its labels if it has any."""
    labelled = {page.name: page for page in real_pages(args, [source])}
    names = files_in(datasets.unpacked(args, f"{SETS[source]}/{source}"))
    return [labelled.get(name) or page_of(args, source, name) for name in names]


def page_of(args: argparse.Namespace, source: str, name: str) -> LabelledPage:
    file = files_in(datasets.unpacked(args, f"{SETS[source]}/{source}"))[name]
    return LabelledPage(source, name, SETS[source], parse_page(Page(name, name, "html", file.read_bytes())))


@cache
def files_in(folder: Path) -> dict[str, Path]:
    return {file.name: file for file in sorted(folder.rglob("*.html"))}


def invented_pages() -> Iterator[LabelledPage]:
    """Yield tables of the kinds that real pages have too few of. In a row, `*` marks a header, `<` and `^` merge."""
    for number, label in enumerate(datasets.json_lines(LABELS / "invented.jsonl")):
        grid: list[list[Cell]] = []
        for row, line in enumerate(label["rows"]):
            grid.append([])
            for column, text in enumerate(line.split("|")):
                if text in ("<", "^"):
                    cell = grid[row][column - 1] if text == "<" else grid[row - 1][column]
                else:
                    cell = Cell(0, 0, text.removeprefix("*"), row * 100 + column, header=text.startswith("*"))
                grid[row].append(msgspec.structs.replace(cell, row=row, column=column))
        table = Table(
            0,
            tuple(map(tuple, grid)),
            label.get("caption", ""),
            tuple(label.get("headings", ())),
            "infobox" if label.get("infobox") else "",
            plain=label.get("plain", False),
            lead=label.get("lead", ""),
        )
        language = language_of(table, title=label.get("title", "")).code
        article = Article(Subject(label.get("title", "")), (table,))
        yield LabelledPage("invented", str(number), language, article, {0: _pin(label)}, label.get("page_class"))


def im_tqa_pages(args: argparse.Namespace) -> Iterator[LabelledPage]:
    """Yield those training tables of IM-TQA that we have labelled, or whose structure follows from people's marks."""
    own = {label["page"]: label for label in datasets.json_lines(LABELS / "tables.jsonl") if label["set"] not in SETS}
    for layout, table, marked in datasets.im_tqa(args.data, "train_tables.json.xz"):
        if table.id in own:
            yield LabelledPage("im-tqa", table.id, "zh", Article(Subject(), (table,)), {0: _pin(own[table.id])})
            continue
        headed = [all(cell.origin in marked for cell in distinct(row)) for row in table.grid]
        wide = [len(distinct(row)) > 1 for row in table.grid]
        depth = headed.index(False) if False in headed else 0
        if layout in ("vertical", "hierarchical") and depth and wide[0]:
            headers = tuple(row for row in range(depth) if wide[row])
            groups = tuple(row for row, is_headed in enumerate(headed) if is_headed and not wide[row])
            structure = Structure("rows", headers=headers, groups=groups)
        elif layout == "horizontal" and not any(headed):
            structure = Structure("pairs", cells="KV") if len(table.grid[0]) == 2 else Structure("columns")
        else:
            continue
        yield LabelledPage("im-tqa", table.id, "zh", Article(Subject(), (table,)), {0: Pin(structure)})


def _position(page: LabelledPage, label: dict[str, Any]) -> int:
    """Find a table by its index. A module has none, and is known by its size."""
    for position, table in enumerate(page.article.tables):
        size = [len(table.grid), len(table.grid[0]) if table.grid else 0]
        if table.index == label["table"] and size == label["size"] and position not in page.pins:
            return position
    raise SystemExit(f"{page.name} no longer has the table {label['table']} of size {label['size']}; label it again")


def _pin(label: dict[str, Any]) -> Pin:
    return msgspec.json.decode(json.dumps(label), type=Pin)
