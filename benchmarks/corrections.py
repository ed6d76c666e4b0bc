"""Show what a reviewer's corrections do for the tables that she did not see. Run `train_tables` first.

The shipped scorers were trained on our labels, so each fold of `baike-sample` plays one user's corpus, read by the
scorers that did not see it. Its labels stand in for her, in the order of her queue, each for its whole signature.
"""

import random
from collections import defaultdict
from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from benchmarks import probes
from benchmarks.corrected_runs import CorrectedRun, Place, corrections_of
from benchmarks.facts import split_probes
from kgaug.corpus.teaching import precedents_of, settled_cases
from kgaug.interpret import Pin
from kgaug.kb import KnowledgeBase
from kgaug.models.chooser import SHIPPED, Chooser
from kgaug.models.precedents import Precedents, SettledCase
from kgaug.workspace.decisions import Decision
from kgaug.workspace.queue import queue
from kgaug.workspace.table_decisions import table_decision
from training import datasets, learning, table_labels
from training.table_examples import FOLDS
from training.table_folds import Folds
from training.table_labels import LabelledPage, is_set_aside

_COUNTS = (25, 50, 100)  # of corrections in each fold
_RANDOM_COUNT = 5  # of corrections that are drawn by lot, to show what careless ones cost


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    study = Study(
        table_labels.all_pages(args, "baike-sample"),
        datasets.knowledge_base(args, *datasets.ZH_KBS),
        Folds.load(args),
        *split_probes(args),
    )
    print(f"tables in the queue of each fold: {[len(places) for places in study.queues]}")
    print("| corrections | tables | cells | without them | --everywhere | and learned | wrong decisions |")
    for count in _COUNTS:
        study.report(count)
    study.report(_RANDOM_COUNT, at_random=True)


class Study:
    def __init__(
        self,
        pages: Sequence[LabelledPage],
        kb: KnowledgeBase,
        folds: Folds,
        aside: list[probes.Probe],
        rest: list[probes.Probe],
    ) -> None:
        self._kb, self._folds, self._aside, self._rest = kb, folds, aside, rest
        self._pages = {page.name: page for page in pages}
        self._first = CorrectedRun([page for page in pages if not is_set_aside(page.name)], kb, folds)
        labelled = [(name, at, table) for name, at, table in self._first.yields() if at in self._pages[name].pins]
        self._signatures = {(name, position): table.signature for name, position, table in labelled}
        self._made = {place: self._correction(place) for place in self._signatures}
        self._cases = self._settled_cases()
        self.queues: list[list[Place]] = []
        for fold in range(FOLDS):
            kinds = queue((name, at, table) for name, at, table in labelled if self._fold_of((name, at)) == fold)
            self.queues.append([(kind.page, kind.position) for kind in kinds])
        self._choosers = [Chooser(scorers) for scorers in folds.scorers]
        self._untaught = self._runs(self._choosers)

    def report(self, count: int, at_random: bool = False) -> None:
        """Print precision and recall. `at_random`, every decision of each correction is drawn by lot."""
        seen = [places[:count] for places in self.queues]
        precedents = [self._precedents(places, at_random) for places in seen]
        taught = self._runs([chooser.following(own) for chooser, own in zip(self._choosers, precedents, strict=True)])
        made = [[] if at_random else [self._made[place] for place in places] for places in seen]
        indexes = {(name, self._pages[name].article.tables[at].index) for places in seen for name, at in places}
        unseen = [probe for probe in self._rest if (probe["page"], probe["table"]) not in indexes]
        of_rest = [decision for in_fold in made for decision in in_fold]
        rest = [
            self._untaught[-1].outcomes(unseen),
            self._untaught[-1].outcomes(unseen, of_rest),
            taught[-1].outcomes(unseen, of_rest),
        ]
        aside = [
            self._of_aside(self._untaught, [[]] * FOLDS),
            self._of_aside(self._untaught, made),
            self._of_aside(taught, made),
        ]
        name = f"{count}, at random" if at_random else count
        errors = self._wrong_decisions(seen, precedents)
        print(f"| {name} | unseen, of her fold | {len(unseen)} | {' | '.join(map(_figures, rest))} | {errors} |")
        print(f"| {name} | set aside | {len(self._aside)} | {' | '.join(map(_figures, aside))} | |", flush=True)

    def _fold_of(self, place: Place) -> int:
        return self._folds.fold_of(self._pages[place[0]], place[1])

    def _correction(self, place: Place) -> Decision:
        """She confirms one reading, where a label lists all the right wordings. Its subject and words stay its own."""
        page, position = self._pages[place[0]], place[1]
        label, reading = page.pins[position], self._first.result(page).view.readings[position]
        pin = Pin(label.structure, tuple(replace(region, other_wordings=UNSET) for region in label.interpretations))
        everywhere = bool(reading.signature)
        decision = table_decision("", page.name, page.article, position, reading, pin, everywhere=everywhere)
        carried = tuple(
            replace(region, about=UNSET, subject="", pattern=region.pattern or UNSET, relation=UNSET, measure=UNSET)
            for region in pin.interpretations
        )
        return replace(decision, carried=replace(decision.pin, interpretations=carried))

    def _settled_cases(self) -> dict[Place, list[SettledCase]]:
        together: dict[tuple[str, int], list[Place]] = defaultdict(list)
        for place in self._made:
            together[place[0], self._fold_of(place)].append(place)
        cases = defaultdict(list)
        for places in together.values():
            name, position = places[0]
            page = self._pages[name]
            corrections = corrections_of(page, [self._made[place] for place in places])
            for case in settled_cases(name, page.article, self._first.corpus(page, position).knowledge, corrections):
                cases[name, int(case.table.rpartition(" ")[2])].append(case)
        return cases

    def _precedents(self, places: Sequence[Place], at_random: bool) -> dict[str, Precedents]:
        cases = [case for place in places for case in self._cases[place]]
        if at_random:
            chance = random.Random(learning.SEED)
            cases = [replace(case, label=chance.randrange(len(case.probabilities))) for case in cases]
        return precedents_of(cases)

    def _runs(self, choosers: Sequence[Chooser]) -> list[CorrectedRun]:
        """Read the pages set aside as each fold's user would, and then the rest out of fold."""
        aside, rest = (
            [self._pages[name] for name in sorted({probe["page"] for probe in wanted})]
            for wanted in (self._aside, self._rest)
        )
        runs = [CorrectedRun(aside, self._kb, self._folds, [chooser] * (FOLDS + 1)) for chooser in choosers]
        return [*runs, CorrectedRun(rest, self._kb, self._folds, [*choosers, SHIPPED])]

    def _of_aside(self, runs: Sequence[CorrectedRun], made: Sequence[Sequence[Decision]]) -> list[probes.Outcome]:
        return [outcome for fold in range(FOLDS) for outcome in runs[fold].outcomes(self._aside, made[fold])]

    def _wrong_decisions(self, seen: Sequence[Sequence[Place]], precedents: Sequence[dict[str, Precedents]]) -> str:
        """Count errors on the labelled tables of signatures that she did not see: one for each table and decision."""
        reviewed = {(self._fold_of(place), self._signatures[place]) for places in seen for place in places}
        before, after = set(), set()
        for place, cases in self._cases.items():
            fold = self._fold_of(place)
            if (fold, self._signatures[place]) in reviewed:
                continue
            for case in cases:
                own, taught = list(case.probabilities), precedents[fold].get(case.decision)
                adjusted = taught.adjusted(case.words, own) if taught else own
                for wrong, probabilities in ((before, own), (after, adjusted)):
                    if probabilities[case.label] < max(probabilities):
                        wrong.add((place, case.decision))
        return f"{len(before)} → {len(after)}"


def _figures(outcomes: Sequence[probes.Outcome]) -> str:
    figures = probes.figures(outcomes)
    return f"{figures['precision']:.3f} / {figures['recall']:.3f}"


if __name__ == "__main__":
    main()
