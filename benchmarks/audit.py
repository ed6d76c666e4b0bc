"""Read one accepted fact from each table of whole English articles. Run `train_tables` first.

`benchmarks/facts.py` does the same for Baike. Facts that have no verdict yet are written to the scratch folder.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from kgaug import Fact
from kgaug.identity import digest
from kgaug.models.chooser import SHIPPED
from training import datasets, table_folds, table_labels, verdicts
from training.table_labels import LabelledPage, is_set_aside
from training.verdicts import Said

_DRAWN_TABLES = 150

Place = tuple[str, int]  # a page, and a table's position on it


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    kb, pages = datasets.knowledge_base(args, *datasets.EN_KB), table_labels.all_pages(args, "wikipedia-articles")
    facts = table_folds.fused(table_folds.out_of_fold(pages, kb, table_folds.Folds.load(args)))
    report("wikipedia-articles", pages, facts, args.scratch)
    labelled = [page for page in pages if not is_set_aside(page.name)]
    most = table_folds.fused(table_folds.as_labelled(labelled, kb, SHIPPED))
    print(f"wikipedia-articles, the rest, read as labelled: {_yield(labelled, _accepted(most))}")


def report(name: str, pages: Sequence[LabelledPage], facts: Sequence[Fact], scratch: Path) -> None:
    accepted, known = _accepted(facts), verdicts.known()
    for part, wanted in (("set-aside", True), ("rest", False)):
        own = {page.name: page for page in pages if is_set_aside(page.name) == wanted}
        places = sorted((place for place in accepted if place[0] in own), key=lambda place: digest(*place))
        # By another hash than that by which the confidence's own sample is drawn.
        drawn = [min(accepted[place], key=lambda said: said.key[::-1]) for place in places[:_DRAWN_TABLES]]
        judged = [known[said.key] for said in drawn if said.key in known]
        unjudged = [(own[said.page].article.tables[said.position], [said]) for said in drawn if said.key not in known]
        verdicts.write_unjudged(scratch / f"unjudged-{name}-{part}.txt", unjudged)
        print(f"{name}, {part}: {_yield(list(own.values()), accepted)}")
        print(f"  one fact from each table: {sum(judged)} of {len(judged)} are right; {len(unjudged)} have no verdict")


def _accepted(facts: Sequence[Fact]) -> dict[Place, list[Said]]:
    by_table = defaultdict(list)
    for fact in facts:
        triple = fact.subject.label, fact.predicate.label, fact.object_label
        for source in fact.sources:
            if fact.status == "accepted" and source.table is not None:
                cell = source.page, source.position, source.row, source.column
                by_table[source.page, source.position].append(Said(*cell, *triple, fact.qualifiers, fact.holds_alone))
    return by_table


def _yield(pages: Sequence[LabelledPage], accepted: dict[Place, list[Said]]) -> str:
    marks = []
    for page in pages:
        for position, table in enumerate(page.article.tables):
            if table.index is not None and not table.role:
                marks.append((page.name, position) in accepted)
    return f"{sum(marks)} of {len(marks)} content tables give a fact"


if __name__ == "__main__":
    main()
