"""Score `augment --ask` by replay, on the tables of `baike-sample` that have probes. Run `train_tables` first.

The answers in `labels/answers.jsonl` are model-labelled: a large model wrote them, seeing only the prompts that
`--prompts` writes. Here they take the place of a server's replies, and all else is the product's own code.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import probes
from benchmarks.corrected_runs import CorrectedRun, Place
from benchmarks.facts import split_probes
from kgaug import Ask
from kgaug.asking.answers import BadAnswerError
from kgaug.asking.choosing import DoubtfulTables, tables_in_doubt
from kgaug.asking.deciding import Question, decide
from kgaug.asking.prompt import Prompt, can_be_shown, instructions, table_text
from kgaug.interpret.patterns import built_in_patterns
from kgaug.tables.shapes import share
from kgaug.workspace.decisions import Decision
from kgaug.workspace.pages import TableYield
from training import datasets, table_labels
from training.table_folds import Folds
from training.table_labels import LabelledPage

Yields = Sequence[tuple[str, int, TableYield]]

_DEFAULT = Ask("http://localhost", "replay").doubt
_NEVER = 2.0  # a share in doubt that no table reaches
_SHARES_IN_DOUBT = sorted({_NEVER, 1.0, 0.75, _DEFAULT, 0.25, 0.01, 0.0}, reverse=True)


class Point(NamedTuple):
    asked: float  # questions for each table that has probes
    outcomes: list[probes.Outcome]


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--prompts", type=Path, metavar="FOLDER", help="only write the prompts to be answered")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the figures against the share asked about")
    args = parser.parse_args()
    pages = table_labels.all_pages(args, "baike-sample")
    aside, rest = split_probes(args)
    if args.prompts:
        write_prompts(pages, probed(pages, aside + rest), args.prompts)
        return
    run = CorrectedRun(pages, datasets.knowledge_base(args, *datasets.ZH_KBS), Folds.load(args))
    lines = datasets.json_lines(table_labels.LABELS / "answers.jsonl")
    replay = Replay(run, {(line["page"], line["position"]): line["answer"] for line in lines})
    yields = run.yields()
    curves = {}
    for name, wanted in (("the rest, out of fold", rest), ("pages set aside", aside)):
        places = probed(pages, wanted)
        tables = [(page, position, table) for page, position, table in yields if (page, position) in places]
        curves[name] = {least: replay.point(wanted, tables, least) for least in _SHARES_IN_DOUBT}
        report(name, len(tables), curves[name])
        report_confidence(replay, wanted, places)
    print(f"dropped: {dict(replay.dropped) or 'none'}")
    report_cost(run, yields)
    if args.plot:
        plot(curves, args.plot)


class Replay:
    def __init__(self, run: CorrectedRun, answers: dict[Place, dict[str, object]]) -> None:
        self.run, self.answers = run, answers
        self._dropped: dict[Place, str] = {}

    @property
    def dropped(self) -> Counter[str]:
        return Counter(self._dropped.values())

    def point(self, wanted: Sequence[probes.Probe], tables: Yields, least: float) -> Point:
        asked = [(place, doubtful) for doubtful in tables_in_doubt(tables, least) if (place := self._shown(doubtful))]
        made = [decision for place, doubtful in asked if (decision := self.made(place, doubtful.is_shared))]
        return Point(len(asked) / len(tables), self.run.outcomes(wanted, made))

    def made(self, place: Place, is_shared: bool) -> Decision | None:
        page, position = self.run.pages[place[0]], place[1]
        question = Question(self.run.result(page).view, page.article, position, is_shared)
        knowledge = self.run.corpus(page, position).knowledge
        try:
            reply = json.dumps(self.answers[place])
            return decide("replay", question, reply, knowledge)
        except BadAnswerError as error:
            self._dropped[place] = str(error)
            return None

    def _shown(self, doubtful: DoubtfulTables) -> Place | None:
        for name, position in doubtful.tables:
            if (name, position) in self.answers and can_be_shown(self.run.pages[name].article.tables[position]):
                return name, position
        return None


def probed(pages: Sequence[LabelledPage], wanted: Sequence[probes.Probe]) -> dict[Place, tuple[str, int]]:
    """Return the tables that have probes, each with the page and the index by which those name it."""
    named = {(probe["page"], probe["table"]) for probe in wanted}
    return {
        (page.name, position): (page.name, table.index)
        for page in pages
        for position, table in enumerate(page.article.tables)
        if (page.name, table.index) in named
    }


def write_prompts(pages: Sequence[LabelledPage], places: dict[Place, tuple[str, int]], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "instructions.txt").write_text(instructions(built_in_patterns()), "utf-8")
    for page in pages:
        for position, table in enumerate(page.article.tables):
            if (page.name, position) in places and can_be_shown(table):
                (folder / f"{page.name} {position}.txt").write_text(table_text(table, page.article.subject), "utf-8")


def report(name: str, tables: int, curve: dict[float, Point]) -> None:
    print(f"{name}: {tables} tables\n| --ask-doubt | asked about | precision | recall | confidence less precision |")
    for least, point in curve.items():
        figures = probes.figures(point.outcomes)
        intervals = probes.intervals(point.outcomes) if least in (_NEVER, _DEFAULT, 0) else {}
        cells = ["off" if least == _NEVER else f"{least:g}", f"{point.asked:.2f}"]
        for measure in ("precision", "recall", "overconfidence"):
            interval = f" ({intervals[measure][0]:.2f} to {intervals[measure][1]:.2f})" if intervals else ""
            cells.append(f"{figures[measure]:.3f}{interval}")
        print(f"| {' | '.join(cells)} |", flush=True)


def report_confidence(replay: Replay, wanted: Sequence[probes.Probe], places: dict[Place, tuple[str, int]]) -> None:
    """Print how right the answers are under each word for their certainty, each on its own table, held or not."""
    answered = [place for place in places if place in replay.answers]
    made = [decision for place in answered if (decision := replay.made(place, is_shared=False))]
    words = {places[place]: replay.answers[place].get("certainty") for place in answered}
    by_word = defaultdict(list)
    for probe, outcome in zip(wanted, replay.run.outcomes(wanted, made, threshold=0), strict=True):
        if outcome.precision is not None and (word := words.get((probe["page"], probe["table"]))):
            by_word[word].append(outcome)
    for word, outcomes in sorted(by_word.items()):
        right = share(outcome.precision for outcome in outcomes)
        confidence = share(outcome.confidence for outcome in outcomes)
        print(f"{word}: {len(outcomes)} cells, {right:.2f} right, with a mean confidence of {confidence:.2f}")


def report_cost(run: CorrectedRun, yields: Yields) -> None:
    preamble, tokens = instructions(built_in_patterns()), []
    for doubtful in tables_in_doubt(yields, _DEFAULT):
        name, position = doubtful.tables[0]
        article = run.pages[name].article
        tokens.append(Prompt(preamble, table_text(article.tables[position], article.subject)).tokens)
    tables = sum(table.stake.facts > 0 and table.kind != "layout" for _, _, table in yields)
    print(f"all pages: {len(tokens)} questions on {tables:,} content tables, of {share(tokens):,.0f} tokens each")


def plot(curves: dict[str, dict[float, Point]], file: Path) -> None:
    from matplotlib import pyplot

    pyplot.rcParams["svg.hashsalt"] = "kgaug"
    figure, panels = pyplot.subplots(1, 2, figsize=(7.5, 3.3), layout="constrained", sharey=True)
    for axes, measure in zip(panels, ("precision", "recall"), strict=True):
        for name, curve in curves.items():
            values = {least: probes.figures(point.outcomes)[measure] for least, point in curve.items()}
            (line,) = axes.plot([point.asked for point in curve.values()], list(values.values()), ".-", label=name)
            axes.plot(curve[_DEFAULT].asked, values[_DEFAULT], "o", color=line.get_color(), markersize=9)
        axes.set(xlabel="questions for each table", title=measure, xlim=(-0.02, 1), ylim=(0.5, 1.01))
        axes.grid(alpha=0.3)
    panels[0].legend(loc="lower right", title="The large dots are the default")
    figure.savefig(file, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
