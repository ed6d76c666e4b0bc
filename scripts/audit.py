"""Draw random samples of accepted facts, and score them by the labels in `labels/facts.tsv`.

Pages are split in two by hash. The confidence model is trained on one half, and samples come from the other.
A fact that has no label yet is printed with its row, to be judged.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import datasets

from kgaug import Fact, Workspace
from kgaug.extract import Candidate
from kgaug.identity import digest, number_of
from kgaug.pipeline.evaluating import Share

SETS = {
    "tables": ("zh/baidu-baike-pages", (datasets.ZH_KB,), 200),
    "infoboxes": ("zh/zhwiki-infoboxes", (datasets.ZH_KB,), 100),
    "english": ("en/wikitablequestions", datasets.EN_KB, 100),
}
_A_TABLE = 5

Key = tuple[str, ...]


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("--sets", nargs="*", choices=SETS, default=list(SETS))
    parser.add_argument("--seed", type=int, default=3)
    args, known = parser.parse_args(), labels()
    for name in args.sets:
        workspace, folder = augmented(args, name)
        held_out = (
            fact
            for fact in workspace.facts()
            if Path((source := fact.sources[0]).file).is_relative_to(folder)
            and source.table is not None
            and not is_training(source.file)
        )
        share = Share()
        for fact in drawn(held_out, SETS[name][2], args.seed):
            if (key := key_of(fact.sources[0].file, fact)) in known:
                share.count(known[key])
            else:
                print(*key, in_context(workspace, fact), sep="\t")
        print(f"{name}: right are {share}")


def augmented(args: argparse.Namespace, name: str) -> tuple[Workspace, Path]:
    """Run the main job on a set. Return the workspace and the folder of pages."""
    pages, kb, _ = SETS[name]
    workspace, folder = datasets.workspace(args, *kb), datasets.unpacked(args, pages)
    workspace.augment(folder, accept_losses=True)
    return workspace, folder


def is_training(file: str) -> bool:
    return number_of("audit", Path(file).name) % 2 == 0


def key_of(file: str, said: Fact | Candidate) -> Key:
    parts = Path(file).stem, said.subject.label, said.predicate.label, said.object_label
    return tuple(" ".join(part.split())[:24].strip() for part in parts)


def labels() -> dict[Key, bool]:
    rows = datasets.own_labels("facts.tsv")
    return {(row["page"], row["subject"], row["property"], row["object"]): row["right"] == "yes" for row in rows}


def drawn(facts: Iterable[Fact], size: int, seed: int, most: int = _A_TABLE) -> Iterator[Fact]:
    """Draw facts at random, at `most` a few from one table."""
    taken: Counter[tuple[str, int]] = Counter()
    for fact in sorted(facts, key=lambda fact: digest(seed, key_of(fact.sources[0].file, fact))):
        table = fact.sources[0].page, fact.sources[0].position
        if taken[table] < most and taken.total() < size:
            taken[table] += 1
            yield fact


def in_context(workspace: Workspace, fact: Fact) -> str:
    """Return a fact's qualifiers, with the titles, the top row and its own row of its table."""
    support = workspace.explain(fact.id).supports[0]
    assert support.excerpt
    rows = dict(support.excerpt.rows)
    shown = ("|".join(text[:40] for text in dict.fromkeys(rows[n]))[:130] for n in sorted({0, support.source.row}))
    qualifiers = " ".join(f"{name}={text[:16]}" for name, text in fact.qualifiers.items())[:90]
    unit = getattr(fact.object, "lexical", "").removeprefix(fact.object_label)[:12]
    said = f"{unit} {'' if fact.holds_alone else 'only '}{{{qualifiers}}}"
    return " ¦ ".join((said, ">".join(support.excerpt.titles[-2:])[:50], *shown)).replace("\n", "/")


if __name__ == "__main__":
    main()
