"""Measure `kgaug verify --prose` on real pages, and whether agreement with prose tells right facts from wrong ones.

planted: the last figure is changed in each supported sentence, which should then be listed as a contradiction.
"""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from datasets import arguments, json_lines, own_labels, unpacked
from msgspec.structs import replace

from kgaug.claims import Checker, Shelf, Verdict, sources_of
from kgaug.claims.prose import check_prose, sentences
from kgaug.sources import Page
from kgaug.tables import parse_page
from kgaug.values import fold


class Checked(NamedTuple):
    subject: str
    sentences: list[str]
    verdicts: list[Verdict]


class Labelled(NamedTuple):
    page: str
    subject: str
    object: str
    right: bool


def check(pages: list[Page]) -> dict[str, Checked]:
    found, seconds, planted = {}, [0.0, 0.0], []
    for page in pages:
        article = parse_page(page)
        shelf, started = Shelf(sources_of(page.file, article)), time.process_time()
        prose, read = sentences(page), time.process_time()
        verdicts = list(check_prose(page, shelf, Checker()))
        seconds = [seconds[0] + read - started, seconds[1] + time.process_time() - read]
        found[Path(page.file).stem[:24]] = Checked(fold(article.subject.name), list(map(fold, prose)), verdicts)
        planted += _planted(page, shelf, verdicts)
    verdicts = [verdict for each in found.values() for verdict in each.verdicts]
    refuted = [each for each in verdicts if each.verdict == "refuted"]
    print(f"{len(pages)} pages, {sum(len(each.sentences) for each in found.values()):,} sentences")
    print(
        f"CPU seconds a page: {seconds[0] / len(pages):.3f} to find sentences, {seconds[1] / len(pages):.3f} to check"
    )
    print(f"supported {len(verdicts) - len(refuted)}, planted {len(planted)}, of which found {sum(planted)}")
    for each in refuted:
        print("  contradicted:", each.table, each.text, each.program, each.values)
    return found


def _planted(page: Page, shelf: Shelf, verdicts: list[Verdict]) -> Iterator[bool]:
    for verdict in verdicts:
        wrong = re.sub(r"\d+(?=\D*$)", lambda digits: str(int(digits[0]) + 7), verdict.text)
        if verdict.verdict != "supported" or wrong == verdict.text:
            continue
        changed = replace(page, content=page.text.replace(verdict.text, wrong).encode())
        if any(wrong in each for each in sentences(changed)):  # not where markup divides the sentence
            found = check_prose(changed, shelf, Checker())
            yield any(each.verdict == "refuted" and (wrong in each.text or each.text in wrong) for each in found)


def audited() -> Iterator[Labelled]:
    for row in own_labels("facts.tsv"):
        yield Labelled(row["page"], row["subject"], row["object"], row["right"] == "yes")


def facts_and_traps(data: Path) -> Iterator[Labelled]:
    for table in json_lines(data / "zh/baike-labels/labels.jsonl"):
        for part in ("facts", "traps"):
            page = Path(table["page"]).stem[:24]
            yield from (Labelled(page, each["subject"], each["object"], part == "facts") for each in table[part])


def agreement(fact: Labelled, page: Checked) -> dict[str, bool]:
    subject, value = fold(fact.subject), fold(fact.object)
    together = any(value in each and (subject in each or subject == page.subject) for each in page.sentences)
    supported = (cell for each in page.verdicts if each.verdict == "supported" for cell in each.values)
    return {
        "a sentence names both": together,
        "a supported sentence uses its cell": any(value in fold(cell) for cell in supported),
    }


def separate(name: str, facts: Iterator[Labelled], pages: dict[str, Checked]) -> None:
    rows = [(fact.right, agreement(fact, pages[fact.page])) for fact in facts if fact.page in pages]
    for feature in rows[0][1] if rows else ():
        right, wrong = ([found[feature] for label, found in rows if label == wanted] for wanted in (True, False))
        print(f"{name}, {feature}: {sum(right)} of {len(right)} right facts, {sum(wrong)} of {len(wrong)} wrong ones")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--pages", default="zh/baidu-baike-pages", help="a set of pages")
    args = parser.parse_args()
    files = sorted(unpacked(args, args.pages).rglob("*.html"))
    pages = check([Page(file.name, str(file), "html", file.read_bytes()) for file in files])
    separate("audited facts", audited(), pages)
    separate("facts and traps", facts_and_traps(args.data), pages)


if __name__ == "__main__":
    main()
