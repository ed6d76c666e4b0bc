"""The public data sets that training and benchmarks read. Each script takes their folder as its argument."""

import argparse
import csv
import json
import lzma
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kgaug import Workspace
from kgaug.kb import KnowledgeBase
from kgaug.sources import Page
from kgaug.tables import Article, Cell, Table, parse_page
from kgaug.tables.grid import clean

ROOT = Path(__file__).resolve().parent.parent
ZH_KB = "zh/kb/cndbpedia.nt.xz"
ZH_KBS = (ZH_KB, "zh/kb-more/more.nt.xz")
EXAMPLE_KB = str(ROOT / "examples/cndbpedia.nt")
EN_KB = ("en/dbpedia-2014-kb/core", "en/dbpedia-2014-kb/ontology.nt.xz")


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--scratch", type=Path, default=ROOT / "build/scratch", help="keeps loaded KBs between runs")
    return parser


def workspace(args: argparse.Namespace, *kb: str) -> Workspace:
    """Return the workspace that the scripts keep for a KB of the data sets."""
    found = Workspace(args.scratch / "-".join(Path(path).parent.name for path in kb))
    found.load([args.data / path for path in kb])
    return found


def knowledge_base(args: argparse.Namespace, *kb: str) -> KnowledgeBase:
    return workspace(args, *kb).loaded_kb()


def unpacked(args: argparse.Namespace, name: str) -> Path:
    """Return a folder with the pages of a set. Of WikiTableQuestions, these are its articles and every fourth table."""
    folder, source = args.scratch / "pages" / Path(name).name, args.data / name
    if not folder.exists():
        folder.mkdir(parents=True)
        if (source / "pages.tar.xz").exists():
            with tarfile.open(source / "pages.tar.xz") as archive:
                archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
                archive.extractall(folder)
        else:
            bodies = {page["id"]: page["html"] for page in json_lines(source / "pages.jsonl.xz")}
            for number, each in enumerate(json_lines(source / "tables.jsonl.xz")):
                if each["id"] in bodies or number % 4 == 0:
                    url = "https://en.wikipedia.org/wiki/" + quote(each["page_title"].replace(" ", "_"))
                    page = f'<link rel="canonical" href="{url}">{bodies.get(each["id"], each["html"])}'
                    (folder / f"{each['id']}.html").write_text(page, "utf-8")
    return folder


def text(path: Path) -> str:
    return (lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()).decode()


def json_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in text(path).split("\n") if line.strip()]


def own_labels(name: str) -> list[dict[str, str]]:
    """Read one of the model-labelled files in `labels`."""
    with (ROOT / "labels" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def im_tqa(data: Path, file: str) -> Iterator[tuple[str, Table, set[int]]]:
    """Yield each table of IM-TQA with its type, and the origins of the cells that people marked as headers."""
    for each in json.loads(text(data / "zh/gold-im-tqa" / file)):
        texts, rows = each["chinese_cell_value_list"], enumerate(each["cell_ID_matrix"])
        grid = tuple(
            tuple(Cell(row, column, clean(texts[cell]), cell) for column, cell in enumerate(ids)) for row, ids in rows
        )
        marked = {
            cell for part in ("column_attribute", "row_attribute", "column_index", "row_index") for cell in each[part]
        }
        headers = {cell.origin for row in grid for cell in row if cell.origin in marked and cell.text}
        yield each["table_type"], Table(0, grid, plain=True, id=each["table_id"]), headers


def articles(folder: Path) -> Iterator[tuple[str, Article]]:
    """Parse each page of a set, and yield it with its file's name."""
    with tarfile.open(folder / "pages.tar.xz") as archive:
        for member in archive:
            if content := archive.extractfile(member):
                yield Path(member.name).name, parse_page(Page(member.name, member.name, "html", content.read()))
