"""A random sample of facts for a person to judge in a spreadsheet, and the judgements read back."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import IO

from kgaug import words
from kgaug.errors import InputError
from kgaug.fuse import Fact
from kgaug.sources import Page
from kgaug.tables import parse_page
from kgaug.workspace.export import write_rows

_COLUMNS = ("correct", "subject", "property", "object", "qualifiers", "page", "cell", "fact")


def write_sample(facts: Iterable[Fact], out: IO[bytes]) -> None:
    def row(fact: Fact) -> tuple[str, ...]:
        source, qualifiers = fact.sources[0], "; ".join(map(": ".join, fact.qualifiers.items()))
        labels = fact.subject.label, fact.predicate.label, fact.object_label
        return "", *labels, qualifiers, source.url or source.file, source.text, f"urn:kgaug:fact:{fact.id}"

    out.write(b"\xef\xbb\xbf")  # without which Excel does not take it for UTF-8
    write_rows(chain([_COLUMNS], map(row, facts)), out)


def read_judgements(path: Path) -> list[bool]:
    """Return the marks in the column `correct`. Rows without one are passed over."""
    article = parse_page(
        Page(str(path), str(path), "xlsx" if path.suffix.lower() == ".xlsx" else "csv", path.read_bytes())
    )
    rows = [row for table in article.tables[:1] for row in table.texts]
    top = next((n for n, row in enumerate(rows) if "correct" in map(str.lower, row)), None)
    if top is None:
        raise InputError(f"{path}: it has no column named correct")
    column, marks = [text.lower() for text in rows[top]].index("correct"), []
    for number, row in enumerate(rows[top + 1 :], top + 2):
        if row[column] and (mark := words.table("judgements").get(row[column].lower())) is None:
            raise InputError(f"{path}: row {number} is marked {row[column]}; write yes or no")
        marks += [bool(mark)] if row[column] else []
    return marks
