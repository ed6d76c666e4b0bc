"""Measure `kgaug verify --prose` on a folder of real pages.

planted: the last figure is changed in each supported sentence, which should then be listed as a contradiction.
"""

import argparse
import re
import time
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from kgaug.sources import Page
from kgaug.statements import Checker, TableIndex, Verdict, source_tables
from kgaug.statements.prose import check_prose, sentences
from kgaug.tables import parse_page

_ERROR = 7  # that is added to a figure


def planted(page: Page, index: TableIndex, verdicts: list[Verdict]) -> Iterator[bool]:
    for verdict in verdicts:
        wrong = re.sub(r"\d+(?=\D*$)", lambda digits: str(int(digits[0]) + _ERROR), verdict.text)
        if verdict.verdict != "supported" or wrong == verdict.text:
            continue
        changed = replace(page, content=page.text.replace(verdict.text, wrong).encode())
        if any(wrong in sentence for sentence in sentences(changed)):  # not where markup divides the sentence
            anew = check_prose(changed, index, Checker())
            yield any(new.verdict == "refuted" and (wrong in new.text or new.text in wrong) for new in anew)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take every n-th page")
    args = parser.parse_args()
    files = sorted(args.pages.rglob("*.html"))[:: args.every]
    count, supported, seconds, caught = 0, 0, 0.0, []
    for file in files:
        page = Page(file.name, str(file), "html", file.read_bytes())
        index, started = TableIndex(source_tables(page.file, parse_page(page))), time.process_time()
        verdicts = list(check_prose(page, index, Checker()))
        seconds += time.process_time() - started
        count += len(sentences(page))
        supported += sum(verdict.verdict == "supported" for verdict in verdicts)
        caught += planted(page, index, verdicts)
        for verdict in verdicts:
            if verdict.verdict == "refuted":
                print("contradicted:", verdict.table, verdict.text, verdict.program, verdict.values)
    print(f"{len(files)} pages, {count:,} sentences, {seconds / len(files):.2f} CPU seconds a page")
    print(f"supported {supported}, planted {len(caught)}, of which found {sum(caught)}")


if __name__ == "__main__":
    main()
