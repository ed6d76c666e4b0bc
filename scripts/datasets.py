"""The public data sets that training and benchmarks read. Each script takes their folder as its argument."""

import argparse
import csv
import json
import lzma
import shutil
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgaug.kb import KnowledgeBase
from kgaug.kb.load import fingerprint, kb_files, load
from kgaug.sources import Page
from kgaug.tables import Article, parse_page

ROOT = Path(__file__).resolve().parent.parent
ZH_KB = "zh/kb/cndbpedia.nt.xz"
EN_KB = ("en/dbpedia-2014-kb/core", "en/dbpedia-2014-kb/ontology.nt.xz")


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of data sets")
    parser.add_argument("--scratch", type=Path, default=ROOT / "build/scratch", help="keeps loaded KBs between runs")
    return parser


def knowledge_base(args: argparse.Namespace, *paths: str) -> KnowledgeBase:
    """Open a KB of the data sets, loading it if it has not been."""
    files = kb_files(args.data / path for path in paths)
    folder = args.scratch / fingerprint(files, None)
    if not (folder / "census.json").exists():
        shutil.rmtree(folder, ignore_errors=True)
        load(files, folder)
    return KnowledgeBase(folder)


def text(path: Path) -> str:
    return (lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()).decode()


def json_lines(path: Path) -> list[Any]:
    return [json.loads(line) for line in text(path).split("\n") if line.strip()]


def own_labels(name: str) -> list[dict[str, str]]:
    """Read one of the model-labelled files in `scripts/labels`."""
    with (ROOT / "scripts/labels" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def articles(folder: Path) -> Iterator[tuple[str, Article]]:
    """Parse each page of a set, and yield it with its file's name."""
    with tarfile.open(folder / "pages.tar.xz") as archive:
        for member in archive:
            if content := archive.extractfile(member):
                yield Path(member.name).name, parse_page(Page(member.name, member.name, "html", content.read()))
