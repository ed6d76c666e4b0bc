"""The data sets that training and benchmarks read. Each script takes their folder, which `docs/data.md` describes."""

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
from kgaug.workspace.folder import built_aside

ROOT = Path(__file__).resolve().parent.parent
ZH_KB = "zh/kb/cndbpedia.nt.xz"
ZH_KBS = (ZH_KB, "zh/kb-more/more.nt.xz")
EXAMPLE_KB = str(ROOT / "examples/cndbpedia.nt")
EN_KB = ("en/dbpedia-2014-kb/core", "en/dbpedia-2014-kb/ontology.nt.xz")
_EVERY_NTH_TABLE = 4  # of WikiTableQuestions, whose tables would outweigh the rest


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of data sets, as in docs/data.md")
    parser.add_argument("--scratch", type=Path, default=ROOT / "build/scratch", help="keeps loaded KBs between runs")
    return parser


def required(path: Path) -> Path:
    """Return a file or a folder of the data sets, or end the script if it is not there."""
    if not path.exists():
        raise SystemExit(f"{path} is missing. docs/data.md says where each data set comes from, and how it is laid out")
    return path


def workspace(args: argparse.Namespace, *kb: str) -> Workspace:
    """Return the workspace that the scripts keep for a KB of the data sets."""
    sources = [required(args.data / path) for path in kb]
    kept = Workspace(args.scratch / "-".join(Path(path).parent.name for path in kb))
    kept.load(sources)
    return kept


def knowledge_base(args: argparse.Namespace, *kb: str) -> KnowledgeBase:
    return workspace(args, *kb).loaded_kb()


def unpacked(args: argparse.Namespace, name: str) -> Path:
    """Return a folder with the pages of a set. Of WikiTableQuestions, these are its articles and every fourth table."""
    folder = args.scratch / "pages" / Path(name).name
    if not folder.exists():
        source = required(args.data / name)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with built_aside(folder) as unfinished:  # so that a failure leaves no folder that passes for the whole set
            unfinished.mkdir()
            if (source / "tables.jsonl.xz").exists():
                _write_table_pages(source, unfinished)
            else:
                _extract(required(source / "pages.tar.xz"), unfinished)
    return folder


def text(path: Path) -> str:
    content = required(path).read_bytes()
    return (lzma.decompress(content) if path.suffix == ".xz" else content).decode()


def json_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in text(path).split("\n") if line.strip()]


def own_labels(name: str) -> list[dict[str, str]]:
    """Read one of the model-labelled files in `labels`."""
    with (ROOT / "labels" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def im_tqa(data: Path, file: str) -> Iterator[tuple[str, Table, set[int]]]:
    """Yield each table of IM-TQA with its type, and the origins of the cells that people marked as headers."""
    for labelled in json.loads(text(data / "zh/gold-im-tqa" / file)):
        texts, rows = labelled["chinese_cell_value_list"], enumerate(labelled["cell_ID_matrix"])
        grid = tuple(
            tuple(Cell(row, column, clean(texts[cell]), cell) for column, cell in enumerate(ids)) for row, ids in rows
        )
        marked = {
            cell
            for part in ("column_attribute", "row_attribute", "column_index", "row_index")
            for cell in labelled[part]
        }
        headers = {cell.origin for row in grid for cell in row if cell.origin in marked and cell.text}
        yield labelled["table_type"], Table(0, grid, plain=True, id=labelled["table_id"]), headers


def articles(folder: Path) -> Iterator[tuple[str, Article]]:
    """Parse each page of a set, and yield it with its file's name."""
    with tarfile.open(required(folder / "pages.tar.xz")) as archive:
        for member in archive:
            if content := archive.extractfile(member):
                yield Path(member.name).name, parse_page(Page(member.name, member.name, "html", content.read()))


def _extract(file: Path, folder: Path) -> None:
    with tarfile.open(file) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # new in Python 3.11.4
        archive.extractall(folder)


def _write_table_pages(source: Path, folder: Path) -> None:
    bodies = {page["id"]: page["html"] for page in json_lines(source / "pages.jsonl.xz")}
    for number, table in enumerate(json_lines(source / "tables.jsonl.xz")):
        if table["id"] in bodies or number % _EVERY_NTH_TABLE == 0:
            url = "https://en.wikipedia.org/wiki/" + quote(table["page_title"].replace(" ", "_"))
            page = f'<link rel="canonical" href="{url}">{bodies.get(table["id"], table["html"])}'
            (folder / f"{table['id']}.html").write_text(page, "utf-8")
