"""Read one accepted fact from each of 150 tables of whole English articles. Run `train_tables.py` first.

`bench_facts.py` does the same for Baike. The verdicts are model-labelled, in `labels/audit.tsv`. Facts that have none
yet are written to the scratch folder, each beside its table.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import datasets
import table_folds
import table_labels
from table_labels import LabelledPage

from kgaug import Datum, Fact
from kgaug.fuse import Source
from kgaug.identity import digest
from kgaug.tables import Table
from kgaug.tables.shapes import distinct

_TABLES = 150
_FIRST_ROWS = 5
_WIDEST_CELL = 90


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    kb, pages = datasets.knowledge_base(args, *datasets.EN_KB), table_labels.all_pages(args, "wikipedia-articles")
    facts = table_folds.fused(table_folds.out_of_fold(pages, kb, table_folds.Folds.load(args)), kb)
    report("wikipedia-articles", pages, facts, args.scratch)


def report(name: str, pages: Sequence[LabelledPage], facts: Sequence[Fact], scratch: Path) -> None:
    tables = {(page.name, position): table for page in pages for position, table in enumerate(page.article.tables)}
    accepted: dict[tuple[str, int], list[tuple[str, Fact, Source]]] = defaultdict(list)
    for fact in facts:
        for source in fact.sources:
            if fact.status == "accepted" and source.table is not None:
                accepted[source.page, source.position].append((_key(fact, source), fact, source))
    content = [place for place, table in tables.items() if table.index is not None and not table.role]
    print(f"{name}: {sum(place in accepted for place in content)} of {len(content)} content tables give a fact")

    drawn = sorted(accepted, key=lambda place: digest(*place))[:_TABLES]
    verdicts = {row["fact"]: row["right"] == "yes" for row in datasets.own_labels("audit.tsv")}
    judged, unjudged = [], []
    for place in drawn:
        key, fact, source = min(accepted[place], key=lambda each: each[0])
        if key in verdicts:
            judged.append(verdicts[key])
        else:
            unjudged.append(f"{_excerpt(tables[place], source)}\nFACT {key}: {_sentence(fact, source)}\n")
    (scratch / f"unjudged-{name}.txt").write_text("\n".join(unjudged), encoding="utf-8")
    print(f"  one fact from each table: {sum(judged)} of {len(judged)} are right; {len(unjudged)} have no verdict")


def _key(fact: Fact, source: Source) -> str:
    place = source.page, source.position, source.row, source.column
    return digest(*place, fact.predicate.label, fact.object_label, fact.holds_alone)[:10]


def _sentence(fact: Fact, source: Source) -> str:
    triple = f"{fact.subject.label} —{fact.predicate.label}→ {fact.object_label[: 2 * _WIDEST_CELL]}"
    if isinstance(fact.object, Datum) and fact.object.lexical != fact.object_label:
        triple += f" (stored as {fact.object.lexical})"
    return f"{triple} {fact.qualifiers} ({'plain' if fact.holds_alone else 'qualified only'}, row {source.row})"


def _excerpt(table: Table, source: Source) -> str:
    lines = [" > ".join(filter(None, (source.page, *table.headings, table.caption, table.lead[-_WIDEST_CELL:])))]
    near = {*range(_FIRST_ROWS), source.row - 1, source.row, source.row + 1}
    for number, row in enumerate(table.grid):
        cells = [cell.text[:_WIDEST_CELL].replace("\n", " / ") for cell in distinct(row)]
        if number in near or (len(cells) == 1 and number < source.row):
            lines.append(f"{number}: {' | '.join(cells)}")
    return "\n".join(lines)


if __name__ == "__main__":
    main()
