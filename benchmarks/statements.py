"""Measure `kgaug verify` on TabFact, on everyday Chinese statements about Baike pages, and on XInfoTabS.

accuracy: by the side of the probability, over the true and the false statements.
decided: the share of those that get a verdict.
right: the share of all verdicts that are right, with its 95% interval. One on an unsettled statement is wrong.

`baike` has the test statements of `labels/statements.tsv`, by writer. They are unseen, and `--misses` keeps them so.
Of `sample`, only the statements on the fifth of the pages that is `set aside` are unseen. The rules and the words were
`tuned on` the others, so neither those nor `all` tell what to expect.
"""

import argparse
import math
import time
from collections.abc import Iterator

from kgaug.statements import Checker, Statement, Verdict
from training import datasets, statement_sets
from training.learning import calibration_error
from training.statement_sets import Labelled

_SETS = ("sample", "baike", "infotabs", "tabfact")
_Z = 1.96  # for 95%


def statements_of(args: argparse.Namespace, name: str) -> Iterator[Labelled]:
    if name == "sample":
        yield from statement_sets.baike_sample(args)
    elif name == "baike":
        rows = [row for row in datasets.own_labels("statements.tsv") if row["use"] == "test"]
        yield from statement_sets.baike(args, rows)
    elif name == "infotabs":
        yield from statement_sets.infotabs(args.data, "dev")
    else:
        for table in statement_sets.tabfact_tables(args.data, "validation" if name == "tabfact" else "tuning"):
            yield from statement_sets.tabfact(table)


def interval(hits: int, count: int) -> str:
    """Return Wilson's interval."""
    centre, spread = hits + _Z**2 / 2, _Z * math.sqrt(hits * (count - hits) / max(count, 1) + _Z**2 / 4)
    return f"{(centre - spread) / (count + _Z**2):.3f} to {(centre + spread) / (count + _Z**2):.3f}"


def summary(answers: list[tuple[Labelled, Verdict]]) -> str:
    settled = [(case.label == "supported", answer) for case, answer in answers if case.label != "unknown"]
    accuracy = sum((answer.probability > 0.5) == true for true, answer in settled) / len(settled)
    decided = sum(answer.verdict != "unknown" for _, answer in settled) / len(settled)
    given = [answer.verdict == case.label for case, answer in answers if answer.verdict != "unknown"]
    error = calibration_error([(answer.probability, true) for true, answer in settled])
    right = f"{sum(given) / max(len(given), 1):.3f} of {len(given):,} ({interval(sum(given), len(given))})"
    return f"accuracy {accuracy:.3f}, decided {decided:.3f}, right {right}, calibration error {error:.3f}"


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=("tuning", *_SETS), default=_SETS)
    parser.add_argument("--method", choices=("ranking", "voting"), default="ranking")
    parser.add_argument("--misses", action="store_true", help="list the statements that lack the right verdict")
    args = parser.parse_args()
    for name in args.only:
        cases, checker = list(statements_of(args, name)), Checker(args.method)
        started = time.process_time()
        answers = [(case, checker.check(Statement(case.text), case.sources)) for case in cases]
        print(f"{name}: {(time.process_time() - started) / len(cases):.4f} CPU seconds each")
        print(f"  all ({len(answers):,}): {summary(answers)}")
        sorts = sorted({case.sort for case in cases})
        if len(sorts) > 1:
            for sort in sorts:
                part = [(case, answer) for case, answer in answers if case.sort == sort]
                print(f"  {sort} ({len(part):,}): {summary(part)}")
        for case, answer in answers:
            if args.misses and answer.verdict != case.label and name != "baike" and case.sort != "set aside":
                print(case.label, answer.probability, case.text, answer.program, answer.reason, sep=" | ")


if __name__ == "__main__":
    main()
