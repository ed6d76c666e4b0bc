"""Train the three models of `kgaug verify`: the ranker of programs, and the two scorers that weigh its choice.

The ranker and the scorer `right` learn from TabFact's training split and from drills. The ranker is then adapted to
the model-labelled statements, from which the scorer `everyday` learns too. A scorer always learns from a ranker that
has not seen its statements, as the shipped one has not seen a user's.

A tenth of TabFact's training tables are set aside for tuning: `benchmarks.statements --only tuning` measures them.
"""

import argparse
import gc
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from kgaug.identity import digest
from kgaug.interpret import Interpretation, PageInfo, language_of
from kgaug.statements import Checker, Limits, SourceTable
from kgaug.statements.linked import LinkedStatement
from kgaug.statements.linking import link
from kgaug.statements.programs import Step
from kgaug.statements.ranker_features import FEATURES, ProgramDescriber
from kgaug.statements.ranking import Ranker, Ranking
from kgaug.statements.scorer_features import EVERYDAY, RIGHT
from kgaug.statements.search import search
from kgaug.statements.typed_tables import TypedTable
from kgaug.tables import Frame, Record
from kgaug.values import read_header
from training import datasets, learning, statement_sets
from training.statement_drills import drills
from training.statement_ranker import RankerData
from training.statement_scorers import fit_scorer
from training.statement_sets import Labelled
from training.table_examples import Example

_SCRIPT = "training.train_statements"
_DRILLS = {"en": 4, "zh": 4}  # from each table that suits them
_STAGES = ((0, 1), (2,), (3,), (4,))  # the fifths of the tables. Each stage is ranked by what the earlier ones teach
_FOLDS = 5  # of the everyday statements
_EVERY_INFOBOX = 4  # of XInfoTabS, whose statements are much alike
_WEIGHTS = {"drill": 0.2, "A": 0.5}  # by sort. Writer A knew the word lists, and so is too easily understood
_RIGHT_INFOBOX_WEIGHT = 0.4  # translated statements are often misread with confidence, so their successes count less
_FALSE_WEIGHT = 1.2  # TabFact's training split has that many true statements for each false one
_ORDINARY = 8  # tables whose statements must use a word
_GENERAL_RANKER = {"fewest": 10, "batch_size": 200, "least_weight": 0.08}
_ADAPTED_RANKER = {"fewest": 3, "batch_size": 50, "least_weight": 0.03}
_RIGHT_TREES = {"num_iterations": 800, "learning_rate": 0.03, "num_leaves": 31, "min_data_in_leaf": 40}
_RIGHT_TREES |= {"feature_fraction": 0.3, "lambda_l2": 10.0, "extra_trees": True}
_EVERYDAY_TREES = {"num_iterations": 500, "learning_rate": 0.025, "num_leaves": 24, "min_data_in_leaf": 12}
_EVERYDAY_TREES |= {"feature_fraction": 0.25, "lambda_l2": 3.0, "extra_trees": True}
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


class Searched(NamedTuple):
    labelled: Labelled
    statement: LinkedStatement
    programs: list[Step]

    def teach(self, data: RankerData, describer: ProgramDescriber) -> None:
        data.add(describer, self.programs, self.labelled.label, self.labelled.endings)

    def is_right(self, ranking: Ranking) -> bool:
        return self.labelled.label == ("supported" if ranking.best.program.value else "refuted")


def general_statements(table: dict[str, Any]) -> Iterator[Labelled]:
    """Yield the statements of a table of TabFact, those that come with a program, and drills."""
    own = list(statement_sets.tabfact(table))
    yield from own
    for row in table.get("programs", ()):
        operations = re.findall(r"(\w+)\{", row["program"])
        endings = next((ours for theirs, ours in _ENDINGS.items() if theirs in operations), ())
        sources = own[0].sources if own else (statement_sets.source_of(table),)
        yield Labelled(row["statement"], "supported", sources, table["table_id"], "program", endings)
    for language in _DRILLS:
        yield from _drilled(table, language)


def train_general(statements: Sequence[Labelled]) -> tuple[Ranker, list[Example]]:
    """Return the ranker, and the examples for the scorer `right`."""
    data, examples, ranker = RankerData(), [], None
    loose_words: set[tuple[str, str]] = set()  # each unlinked English word, with a table that it is used of
    for fifths in _STAGES:
        stage = [labelled for labelled in statements if learning.fold_of(f"stage {labelled.group}", 5) in fifths]
        for searched in _searched_plainly(stage):
            labelled, statement, programs = searched
            ranking = Ranking(statement, programs, ranker) if ranker else None
            searched.teach(data, ranking.describer if ranking else ProgramDescriber(statement))
            if ranking and labelled.sort != "program":  # those are all true
                label = "yes" if searched.is_right(ranking) else "no"
                weight = _FALSE_WEIGHT if labelled.label == "refuted" else 1.0
                examples.append(Example(RIGHT.describe(ranking), label, labelled.group, weight, True))
            if labelled.sort != "drill":
                weak = [slot.start for slot in statement.slots if slot.form == "word" and not slot.firm]
                loose_words.update((statement.tokens[n].key, labelled.group) for n in [*statement.unlinked, *weak])
        tables = Counter(word for word, _ in loose_words)
        ordinary = sorted(word for word, count in tables.items() if count >= _ORDINARY)
        ranker = Ranker([feature.__name__ for feature in FEATURES], *data.fit(**_GENERAL_RANKER), ordinary)
    assert ranker
    return ranker, examples


def search_everyday(statements: Iterable[Labelled]) -> Iterator[Searched]:
    """Yield a statement once for each table of its page that it is checked against, the likeliest table first."""
    for labelled in statements:
        for _, statement in Checker().contenders(labelled.text, labelled.sources):
            if programs := search(statement, Limits()).programs:
                yield Searched(labelled, statement, programs)


def adapted(general: Ranker, everyday: Iterable[Searched]) -> Ranker:
    data, taught = RankerData(general), set()
    for searched in everyday:
        if searched.labelled not in taught:
            taught.add(searched.labelled)
            searched.teach(data, ProgramDescriber(searched.statement))
    weights, _ = data.fit(**_ADAPTED_RANKER)
    return replace(general, weights=weights)


def everyday_examples(ranker: Ranker, statements: Iterable[Searched]) -> Iterator[Example]:
    for searched in statements:
        labelled, ranking = searched.labelled, Ranking(searched.statement, searched.programs, ranker)
        fate = "right" if searched.is_right(ranking) else "wrong"
        label = "unsettled" if labelled.label == "unknown" else fate
        weight = _WEIGHTS.get(labelled.sort, 1.0)
        if labelled.sort == "infobox" and label == "right":
            weight = _RIGHT_INFOBOX_WEIGHT
        yield Example(EVERYDAY.describe(ranking), label, labelled.group, weight, True)


def further_statements(args: argparse.Namespace) -> tuple[list[Labelled], list[Labelled]]:
    """Return the Chinese statements that no ranker learns from: those on infoboxes, and drills on the tuning tables."""
    infoboxes = statement_sets.infotabs(args.data, "train")
    tables = statement_sets.tabfact_tables(args.data, "tuning")
    return (
        [labelled for labelled in infoboxes if not learning.fold_of(labelled.group, _EVERY_INFOBOX)],
        [labelled for table in tables for labelled in _drilled(table, "zh")],
    )


def _drilled(table: dict[str, Any], language: str) -> Iterator[Labelled]:
    for drill in drills(table, language, _DRILLS[language]):
        label, sources = "supported" if drill.true else "refuted", (statement_sets.source_of(drill.table),)
        yield Labelled(drill.text, label, sources, table["table_id"], "drill", (drill.shape,))


def _searched_plainly(statements: Iterable[Labelled]) -> Iterator[Searched]:
    for labelled in statements:
        statement = link(labelled.text, _plain_table(*labelled.sources))
        if programs := search(statement, Limits()).programs:
            yield Searched(labelled, statement, programs)


@lru_cache(maxsize=1)
def _plain_table(source: SourceTable) -> TypedTable:
    """Take a grid for records under its first row. Deciding that anew would double the time that training takes."""
    table, texts = source.table, source.table.texts
    records = tuple(Record(row) for row, own in zip(table.grid, texts, strict=True) if own != texts[0])
    frame = Frame(tuple(map(read_header, texts[0])), records or (Record(table.grid[0]),))
    page = PageInfo(language_of(table), source.article.subject.name)
    return TypedTable(frame, page, [table.caption], Interpretation((0, 0)), None)


def _save(name: str, model: Any, statements: Sequence[Labelled]) -> None:  # noqa: ANN401
    labels = digest(*((labelled.text, labelled.label) for labelled in statements))
    learning.save(f"statements_{name}", replace(model, trained_on=labels, script=_SCRIPT))
    print(f"{name}: {len(statements):,} statements", flush=True)


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every n-th table of TabFact")
    args = parser.parse_args()
    gc.set_threshold(200_000)  # the statements stay in memory, and collecting among them would take a third of the time
    tables = statement_sets.tabfact_tables(args.data, "train")[:: args.every]
    general = [labelled for table in tables for labelled in general_statements(table)]
    ranker, examples = train_general(general)
    _save("right", fit_scorer(RIGHT, examples, _RIGHT_TREES), general)

    rows = [row for row in datasets.own_labels("statements.tsv") if row["use"] == "train"]
    own = list(statement_sets.baike(args, rows))
    infoboxes, drilled = further_statements(args)
    by_fold: list[list[Searched]] = [[] for _ in range(_FOLDS)]
    for searched in search_everyday(own):
        by_fold[learning.fold_of(searched.labelled.group, _FOLDS)].append(searched)
    examples = []
    for fold in by_fold:
        others = (searched for other in by_fold if other is not fold for searched in other)
        examples += everyday_examples(adapted(ranker, others), fold)
    ranker = adapted(ranker, (searched for fold in by_fold for searched in fold))
    examples += everyday_examples(ranker, search_everyday(infoboxes))
    examples += everyday_examples(ranker, _searched_plainly(drilled))
    _save("ranker", ranker, [*general, *own])
    _save("everyday", fit_scorer(EVERYDAY, examples, _EVERYDAY_TREES), [*own, *infoboxes, *drilled])


if __name__ == "__main__":
    main()
