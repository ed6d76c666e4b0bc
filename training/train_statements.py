"""Train the two models of `kgaug verify`: the ranker of programs, and the scorer that weighs its choice.

They learn from the training splits of TabFact and XInfoTabS, from drills, and from the model-labelled statements.
A tenth of TabFact's training tables are set aside for tuning: `benchmarks.statements --only tuning` measures them.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from kgaug.identity import digest
from kgaug.interpret import Interpretation, PageInfo, language_of
from kgaug.statements import Limits, Source
from kgaug.statements.doubts import doubts
from kgaug.statements.features import FEATURES, Describer, shape_of
from kgaug.statements.judging import RIGHT, Ranker, Ranking
from kgaug.statements.linked import Linked
from kgaug.statements.linking import link
from kgaug.statements.programs import Step
from kgaug.statements.search import search
from kgaug.statements.sheet import Setting, Sheet
from kgaug.statements.shelf import sheets_of
from kgaug.tables import Frame, Record
from kgaug.values import read_header
from training import datasets, learning, statement_ranker, statement_sets
from training.statement_drills import drills
from training.statement_ranker import NOISE, Searched
from training.statement_sets import Labelled
from training.table_examples import Example
from training.table_fitting import Fitted

_DRILLS = {"en": 5, "zh": 6}  # from each table that suits them
_EVERY_INFOBOX = 3  # of XInfoTabS, whose statements are much alike
_OWN_WEIGHT = 6.0  # of an everyday Chinese statement, of which there are few
_RARE = 10  # statements that a fact must occur in
_ORDINARY = 8  # tables whose statements must use a word
_SMALLEST_WEIGHT = 0.08
# The first operation here that a human-written program has tells how ours should end.
_ENDINGS = {
    "only": ("only", "once"),
    "avg": ("average",),
    "sum": ("sum",),
    "count": ("count",),
    "argmax": ("is",),
    "argmin": ("is",),
    "diff": ("difference", "distance"),
    "all_eq": ("all",),
    "greater": ("hop",),
}


class Case(NamedTuple):
    labelled: Labelled
    weight: float = 1.0
    endings: tuple[str, ...] = ()  # how the shape of its program starts, where that is known
    ranked: bool = True  # false for a statement that teaches only the scorer
    plain: bool = True  # its one table is a grid under a header


def cases(args: argparse.Namespace) -> Iterator[Case]:
    for table in statement_sets.tabfact_tables(args.data, "train")[:: args.every]:
        yield from of_tabfact(table)
    infotabs = statement_sets.infotabs(args.data, "train")
    yield from (Case(each, ranked=False) for each in infotabs if not learning.fold_of(each.group, _EVERY_INFOBOX))
    rows = [row for row in datasets.own_labels("statements.tsv") if row["use"] == "train"]
    yield from (Case(each, _OWN_WEIGHT, plain=False) for each in statement_sets.baike(args, rows))


def of_tabfact(table: dict[str, Any]) -> Iterator[Case]:
    own = list(statement_sets.tabfact(table))
    yield from map(Case, own)
    for row in table.get("programs", ()) if own else ():
        operations = re.findall(r"(\w+)\{", row["program"])
        endings = next((ours for theirs, ours in _ENDINGS.items() if theirs in operations), ())
        yield Case(own[0]._replace(text=row["statement"], label="supported", sort="program"), endings=endings)
    for language, count in _DRILLS.items():
        for drill in drills(table, language, count):
            label, sources = "supported" if drill.true else "refuted", (statement_sets.source_of(drill.table),)
            yield Case(Labelled(drill.text, label, sources, table["table_id"], "drill"), endings=(drill.shape,))


class Lessons:
    """What the ranker learns from: the facts about each statement's programs, by number."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.searched: list[Searched] = []
        self.strays: set[tuple[str, str]] = set()  # each unlinked English word, with a table that it is used of

    def add(self, case: Case, statement: Linked, programs: Sequence[Step], describer: Describer) -> None:
        described = [*map(describer.describe, programs), describer.nothing()]
        label = case.labelled.label
        results = np.array([*(each.value for each in programs), 0.5], np.float32)
        credit = NOISE + (1 - 2 * NOISE) * (results if label == "supported" else 1 - results)
        if case.endings:
            credit *= [*(1 if shape_of(each).startswith(case.endings) else 0.1 for each in programs), 0.1]
        facts = [self.numbers.setdefault(fact, len(self.numbers)) for _, group in describer.groups for fact in group]
        searched = Searched(
            np.array(facts, np.int32),
            np.array([len(group) for _, group in describer.groups], np.int32),
            np.array([group for program in described for group in program], np.int32),
            np.array([len(program) for program in described], np.int32),
            credit,
            case.weight,
        )
        self.searched.append(searched)
        if not statement.chinese and case.labelled.sort != "drill":
            loose = [
                *statement.strays,
                *(slot.start for slot in statement.slots if slot.form == "word" and not slot.firm),
            ]
            self.strays.update((statement.tokens[n].key, case.labelled.group) for n in loose)

    def ranker(self) -> Ranker:
        weights = statement_ranker.fit(self.searched, len(self.numbers), _RARE).round(2)
        kept = {fact: float(weights[n]) for fact, n in self.numbers.items() if abs(weights[n]) >= _SMALLEST_WEIGHT}
        ordinary = [word for word, tables in Counter(word for word, _ in self.strays).items() if tables >= _ORDINARY]
        return Ranker([each.__name__ for each in FEATURES], kept, dict.fromkeys(sorted(ordinary), True))


def searched(case: Case) -> tuple[Linked, list[Step]] | None:
    """Link a statement to the table that accounts for most of it, and find its programs."""
    sources = case.labelled.sources
    sheets = [_plain_sheet(*sources)] if case.plain else [each for source in sources for each in sheets_of(source)]
    linked = [link(case.labelled.text, sheet) for sheet in sheets]
    statement = max(linked, key=lambda each: each.coverage, default=None)
    programs = search(statement, Limits()).programs if statement else []
    return (statement, programs) if statement and programs else None


@lru_cache(maxsize=1)
def _plain_sheet(source: Source) -> Sheet:
    """Take a grid for records under its first row. Deciding that anew would double the time that training takes."""
    table, texts = source.table, source.table.texts
    records = tuple(Record(row) for row, own in zip(table.grid, texts, strict=True) if own != texts[0])
    frame = Frame(tuple(map(read_header, texts[0])), records or (Record(table.grid[0]),))
    page = PageInfo(language_of(table), source.article.subject.name)
    return Sheet(frame, Setting(page, (table.caption,), Interpretation((0, 0)), None))


def teaches_the_ranker(case: Case) -> bool:
    return case.ranked and case.labelled.label != "unknown"


def example(case: Case, ranking: Ranking) -> Iterator[Example]:
    """A verdict on what the table cannot settle is wrong. A doubt already keeps most of those from getting one."""
    labelled = case.labelled
    if labelled.sort != "program" and not (labelled.label == "unknown" and any(doubts(ranking.best))):
        is_right = labelled.label == ("supported" if ranking.best.program.value else "refuted")
        label = "yes" if is_right else "no"
        yield Example(RIGHT.describe(ranking), label, labelled.group, case.weight, labelled.sort != "drill")


def train(found: Sequence[Case]) -> None:
    """The scorer learns from a ranker that has not seen its statements, as the shipped one has not seen a user's."""
    lessons, examples = Lessons(), []
    is_late = [not case.ranked or not learning.fold_of(f"late {case.labelled.group}", 3) for case in found]
    for case, late in zip(found, is_late, strict=True):
        if not late and teaches_the_ranker(case) and (result := searched(case)):
            lessons.add(case, *result, Describer(result[0]))
    ranker = lessons.ranker()
    for case, late in zip(found, is_late, strict=True):
        if late and (result := searched(case)):
            ranking = Ranking(*result, ranker)
            examples += example(case, ranking)
            if teaches_the_ranker(case):
                lessons.add(case, *result, ranking.describer)
    ranker = lessons.ranker()
    learning.save("statements_ranker", ranker)
    fitted = Fitted(RIGHT, examples, digest(*((case.labelled.text, case.labelled.label) for case in found)))
    learning.save("statements_right", fitted.whole)
    print(f"{len(lessons.searched):,} statements, {len(ranker.weights):,} weights; scorer: {fitted.summary()}")


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every n-th table of TabFact")
    train(list(cases(parser.parse_args())))


if __name__ == "__main__":
    main()
