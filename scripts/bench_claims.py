"""Measure `kgaug verify` on TabFact, the model-labelled Chinese statements and XInfoTabS.

accuracy: by the probability, over every statement. decided: the share with a verdict. right: their accuracy.
"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from claims_tabfact import is_set_aside, source_of, tables_of
from datasets import arguments, articles, json_lines, own_labels
from learning import calibration_error, fold_of

from kgaug.claims import Checker, Claim, Shelf, Source, sources_of

_SETS = ("tabfact", "baike", "baike-pages", "infotabs")


class Case(NamedTuple):
    text: str
    true: bool
    sources: tuple[Source, ...]
    group: str


def tabfact(data: Path, split: str) -> Iterator[Case]:
    """Yield the validation statements, or the training statements that are set aside."""
    folder = data / "claims/tabfact"
    tables = {
        each["table_id"]: source_of(each) for each in tables_of(folder, split) if split != "train" or is_set_aside(each)
    }
    for each in json_lines(folder / f"{split}.statements.jsonl.xz"):
        if source := tables.get(each["table_id"]):
            yield Case(each.get("statement", each["lemmatized"]), bool(each["label"]), (source,), each["channel"])


def infotabs(data: Path) -> Iterator[Case]:
    """Yield the entailed and refuted statements of XInfoTabS, each with its infobox as one row."""
    for each in json_lines(data / "claims/xinfotabs-zh/dev.jsonl.xz"):
        row = ["\n".join(values) for values in each["table"].values()]
        source = source_of({"table_id": each["table_id"], "header": list(each["table"]), "rows": [row], "caption": ""})
        labelled = (one for one in each["statements"] if one["label"] != "neutral")
        yield from (Case(one["statement"], one["label"] == "entailed", (source,), "all") for one in labelled)


def baike(data: Path, table_given: bool) -> Iterator[Case]:
    """The statements of half of the pages were read while the Chinese words were chosen. The rest were not."""
    rows = own_labels("statements.tsv")
    pages = {row["page"] for row in rows}
    found = articles(data / "zh/baidu-baike-pages")
    shelf = Shelf(source for name, article in found if name in pages for source in sources_of(name, article))
    for row in rows:
        name = f"{row['page']}#{row['table']}" if table_given else row["page"]
        group = "unseen pages" if fold_of(row["page"], 2) else "tuning pages"
        yield Case(row["statement"], row["true"] == "1", shelf.about(row["statement"], name), group)


def measure(name: str, cases: list[Case], checker: Checker, misses: str = "") -> None:
    started = time.process_time()
    answers = [(case, checker.check(Claim(case.text), case.sources)) for case in cases]
    print(f"{name}, {checker.method}: {(time.process_time() - started) / len(cases):.4f} CPU seconds each")
    for group in sorted({"all", *(case.group for case in cases)}):
        part = [(case, answer) for case, answer in answers if group in ("all", case.group)]
        right = [(answer.probability > 0.5) == case.true for case, answer in part]
        decided = [mark for mark, (_, answer) in zip(right, part, strict=True) if answer.verdict != "unknown"]
        error = calibration_error([(answer.probability, case.true) for case, answer in part])
        print(
            f"  {group} ({len(part):,}): accuracy {sum(right) / len(part):.3f}, decided {len(decided) / len(part):.3f},"
            f" right {sum(decided) / max(len(decided), 1):.3f}, calibration error {error:.3f}"
        )
    for case, answer in answers:
        if case.group == misses and answer.verdict != ("supported" if case.true else "refuted"):
            print(case.true, answer.probability, case.text, answer.program, answer.reason, sep=" | ")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=("tuning", *_SETS), default=_SETS)
    parser.add_argument("--misses", default="", metavar="GROUP", help="list the misses of a group, such as complex")
    args = parser.parse_args()
    sets = {
        "tuning": tabfact(args.data, "train"),
        "tabfact": tabfact(args.data, "validation"),
        "baike": baike(args.data, table_given=True),
        "baike-pages": baike(args.data, table_given=False),
        "infotabs": infotabs(args.data),
    }
    for name in args.only:
        cases = list(sets[name])
        measure(name, cases, Checker(), args.misses)
        measure(name, cases, Checker("voting"))


if __name__ == "__main__":
    main()
