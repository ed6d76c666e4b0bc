"""Measure the CPU time of parsing real pages, beside `pandas.read_html`. Each page goes to both in turn."""

import argparse
import contextlib
import io
import time
from pathlib import Path

import pandas

from kgaug.sources import Input, Page, find_pages
from kgaug.tables import parse_page


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="folders of HTML pages")
    for folder in parser.parse_args().folders:
        pages = [page for page in find_pages([Input(str(folder))]) if isinstance(page, Page)]
        own = theirs = 0.0
        for page in pages:
            start = time.process_time()
            parse_page(page)
            middle = time.process_time()
            with contextlib.suppress(ValueError):  # no table
                pandas.read_html(io.BytesIO(page.content), flavor="lxml", encoding="utf-8")
            own, theirs = own + middle - start, theirs + time.process_time() - middle
        print(f"{folder.name}: {len(pages):,} pages, {own:.2f} s; pandas {theirs:.2f} s; ratio {own / theirs:.2f}")


if __name__ == "__main__":
    main()
