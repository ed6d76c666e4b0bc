"""Model-labelled verdicts on single facts. One that has none yet is written out beside its table, to be judged."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from kgaug.identity import digest
from kgaug.tables import Table
from kgaug.tables.shapes import distinct
from training import datasets

_FIRST_ROWS = 4
_WIDEST_CELL = 60


class Said(NamedTuple):
    """A fact, as it is shown to be judged."""

    page: str
    position: int
    row: int
    column: int
    subject: str
    predicate: str
    object: str
    qualifiers: dict[str, str]
    holds_alone: bool

    @property
    def key(self) -> str:
        place = self.page, self.position, self.row, self.column
        return digest(*place, self.subject, self.predicate, self.object, self.holds_alone)[:10]

    def __str__(self) -> str:
        triple = f"{self.subject} —{self.predicate}→ {self.object[: 2 * _WIDEST_CELL]!r}"
        qualifiers = "; ".join(f"{name}={text[:_WIDEST_CELL]}" for name, text in list(self.qualifiers.items())[:5])
        form = "PLAIN" if self.holds_alone else "QUALIFIED"
        return f"FACT {self.key} (row {self.row}): {triple} {{{qualifiers}}} {form}"


def known() -> dict[str, bool]:
    return {row["fact"]: row["right"] == "yes" for row in datasets.own_labels("verdicts.tsv")}


def write_unjudged(file: Path, tables: Iterable[tuple[Table, list[Said]]]) -> None:
    blocks = ("\n".join([*_excerpt(table, facts), *map(str, facts), ""]) for table, facts in tables if facts)
    file.write_text("\n".join(blocks), encoding="utf-8")


def _excerpt(table: Table, facts: list[Said]) -> list[str]:
    lines = [" > ".join(filter(None, (facts[0].page, *table.headings, table.caption, table.lead[-_WIDEST_CELL:])))]
    rows = {each.row for each in facts}
    for number, row in enumerate(table.grid):
        cells = [cell.text[:_WIDEST_CELL].replace("\n", " / ") for cell in distinct(row)]
        is_label = len(cells) == 1 and any(0 < each - number < 30 for each in rows)
        if number < _FIRST_ROWS or number in rows or is_label:
            lines.append(f"{number}: {' | '.join(cells)}")
    return lines
