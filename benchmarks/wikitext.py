"""What share of the cells of wikitext articles is lost to templates that kgaug does not know.

A cell is lost if all of it is left out, and cut if some of its lines are. Infobox values count as cells.
"""

import argparse
import tarfile
from collections import Counter
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser as Tree

from kgaug.sources.sites import read_site, site_of
from kgaug.tables.cells import UNKNOWN, CellReader
from kgaug.tables.wikitext import to_html


def count_cells(html: str) -> Counter[str]:
    tree = Tree(html)
    reader = CellReader(tree, site_of(tree))
    counts: Counter[str] = Counter()
    for cell in tree.css("td, table:not(.infobox) th"):
        if cell.css_first("table"):
            continue
        shown, unknown = bool(reader.read(cell).text), UNKNOWN in cell.text()
        if unknown:
            counts["cut" if shown else "lost"] += 1
        elif shown:
            counts["whole"] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--site", type=Path, action="append", default=[], help="a site file with more templates")
    arguments = parser.parse_args()
    sites = [read_site(path) for path in arguments.site]
    counts: Counter[str] = Counter()
    with tarfile.open(arguments.data / "zh/wikitext-pages/pages.tar.xz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                counts += count_cells(to_html(file.read().decode(), Path(member.name).stem, sites=sites))
    print(f"{counts.total():,} cells")
    for outcome in ("lost", "cut"):
        print(f"{outcome}: {counts[outcome]:,} ({counts[outcome] / counts.total():.2%})")


if __name__ == "__main__":
    main()
