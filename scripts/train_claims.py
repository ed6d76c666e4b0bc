"""Train the English and Chinese rankers of `kgaug verify` on TabFact's training split.

A tenth of its tables are set aside for tuning. `bench_claims.py --only tuning` measures on them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import claims_ranker
import numpy as np
from claims_drills import drills
from claims_ranker import NOISE, Searched
from claims_tabfact import is_set_aside, source_of, tables_of
from datasets import arguments, json_lines
from learning import Example, fit_forest, fold_of, save

from kgaug.claims import Limits, Source
from kgaug.claims.features import LEXICAL, Describer
from kgaug.claims.linking import link
from kgaug.claims.ranking import Ranker, Rated, evidence, outline, rate, stray_words
from kgaug.claims.search import search
from kgaug.claims.shelf import sheets_of
from kgaug.values import HAN

_DRILLS = {"en": 12, "zh": 20}  # from each table that suits them
_RARE = 12  # statements that a feature must occur in
_ORDINARY = 0.003  # of the tables, whose statements must use a word
_SMALLEST_WEIGHT = 0.15
_JUDGE = {"n_estimators": 200, "max_depth": 5, "learning_rate": 0.04, "min_samples_leaf": 60, "subsample": 0.5}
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


@dataclass(frozen=True)
class Case:
    table: str
    true: bool
    origin: str  # `statement`, `program` for one with a human-written program, or a drill's language
    searched: Searched
    rated: list[Rated]
    strays: list[tuple[str, bool]]
    outline: dict[str, float]


class Searcher:
    """Finds each statement's programs, and numbers their features."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def cases(self, folder: Path, every: int) -> Iterator[Case]:
        rows: dict[str, list[dict[str, Any]]] = {}
        for row in json_lines(folder / "train.statements.jsonl.xz") + json_lines(folder / "train.programs.jsonl.xz"):
            rows.setdefault(row["table_id"], []).append(row)
        for table in [each for each in tables_of(folder, "train") if not is_set_aside(each)][::every]:
            source = source_of(table)
            for row in rows.get(source.id, ()):
                if "program" in row:
                    yield self._case(source, row["statement"], True, "program", _endings(row["program"]))
                else:
                    yield self._case(source, row["lemmatized"], bool(row["label"]), "statement")
            for language, count in _DRILLS.items():
                for drill in drills(table, language, count):
                    yield self._case(source_of(drill.table), drill.text, drill.true, language, (drill.shape,))

    def _case(self, source: Source, text: str, true: bool, origin: str, endings: tuple[str, ...] = ()) -> Case:
        statement = link(text, sheets_of(source)[0])
        programs, describer = search(statement, Limits()).programs, Describer(statement)
        described = [*map(describer.describe, programs), describer.nothing()]
        rated = [rate(program, describer) for program in programs]
        results = np.array([*(each.true for each in rated), 0.5], np.float32)
        credit = NOISE + (1 - 2 * NOISE) * (results if true else 1 - results)
        if endings:
            credit *= [*(1 if each.shape.startswith(endings) else 0.1 for each in rated), 0.1]
        features = [self.numbers.setdefault(name, len(self.numbers)) for group in describer.groups for name in group]
        searched = Searched(
            np.array(features, np.int32),
            np.array([len(group) for group in describer.groups], np.int32),
            np.array([group for program in described for group in program], np.int32),
            np.array([len(program) for program in described], np.int32),
            credit,
        )
        return Case(source.id, true, origin, searched, rated, stray_words(statement), outline(statement))


def _endings(program: str) -> tuple[str, ...]:
    operations = re.findall(r"(\w+)\{", program)
    return next((ours for theirs, ours in _ENDINGS.items() if theirs in operations), ())


def fit_weights(found: Sequence[Case], usable: np.ndarray) -> np.ndarray:
    seen = np.bincount(np.concatenate([np.unique(each.searched.features) for each in found]), minlength=len(usable))
    searched = [each.searched for each in found]
    # Most features get a tiny weight. The second fit lets the others make up for dropping them.
    kept = abs(claims_ranker.fit(searched, usable & (seen >= _RARE))) >= _SMALLEST_WEIGHT
    return claims_ranker.fit(searched, kept).round(2)


def examples(found: Sequence[Case], weights: np.ndarray, ordinary: dict[str, int]) -> Iterator[Example]:
    found = [each for each in found if each.rated and each.origin != "program"]
    for case, shares in zip(found, claims_ranker.rank([each.searched for each in found], weights), strict=True):
        rated = list(zip(shares.tolist(), case.rated, strict=False))
        yield Example(evidence(rated, case.strays, ordinary) | case.outline, str(case.true), case.table)


def train(found: Sequence[Case], names: Sequence[str], language: str) -> Ranker:
    """Fit one language's ranker. The Chinese one takes from TabFact only the features that hold no English word."""
    found = [each for each in found if each.origin in ("statement", "program", "en", language)]
    usable = np.array([language == "en" or not name.startswith(LEXICAL) or bool(HAN.search(name)) for name in names])
    used = Counter(word for word, _ in {(word, each.table) for each in found for word, _ in each.strays})
    often = _ORDINARY * len({each.table for each in found})
    ordinary = {word: tables for word, tables in sorted(used.items()) if tables >= often}
    # The judge learns from rankers that never saw the statement, as the shipped one has never seen a user's.
    judged: list[Example] = []
    for part in range(3):
        held = [fold_of(each.table, 3) == part for each in found]
        weights = fit_weights([each for each, out in zip(found, held, strict=True) if not out], usable)
        judged += examples([each for each, out in zip(found, held, strict=True) if out], weights, ordinary)
    judge = fit_forest(judged, list(judged[0].features), **_JUDGE)
    weights = fit_weights(found, usable)
    return Ranker({names[n]: float(weights[n]) for n in np.flatnonzero(weights)}, ordinary, judge)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--every", type=int, default=1, help="take every n-th table")
    args = parser.parse_args()
    searcher = Searcher()
    found = list(searcher.cases(args.data / "claims/tabfact", args.every))
    print(dict(Counter(each.origin for each in found)))
    for language in _DRILLS:
        ranker = train(found, list(searcher.numbers), language)
        print(f"{language}: {len(ranker.weights):,} weights")
        save(f"claims_{language}", ranker)


if __name__ == "__main__":
    main()
