"""Check that a workspace which version 0.1.0 made from real pages opens whole, and refreshes.

The old version reads half of the Baike pages, then a few in a run that it undoes, then the rest. It takes decisions
of every kind, forgets a page and sees another edited. That workspace is kept in the scratch folder, and each check
upgrades a new copy of it. Run this after any change to what is stored, to the keys of pages, or to minted IRIs.
"""

import json
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from operator import eq
from pathlib import Path
from typing import Any

from training import datasets

Record = dict[str, Any]

_VERDICTS = 200  # of each kind
_ATTENTION = 3  # the exit status of the first run after an upgrade
_UNDONE_PAGES = 5
_NEW = [sys.executable, "-m", "kgaug"]
_ALL_QUADS = "SELECT ?g ?s ?p ?o { GRAPH ?g { ?s ?p ?o } }"
_REDIRECTS = "SELECT ?old { GRAPH ?g { ?old dcterms:isReplacedBy ?new } }"
# A later release may read a cell otherwise or not at all, and may link a name that was minted. Most stay as they were.
_MOST = 0.9


class Kgaug:
    """A version of the command, at work in a folder."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self.command, self.folder = command, folder

    def __call__(self, *arguments: object) -> str:
        done = subprocess.run([*self.command, *map(str, arguments)], cwd=self.folder, capture_output=True, text=True)
        if done.returncode and not (done.returncode == _ATTENTION and "renamed-terms.csv" in done.stderr):
            sys.exit(f"kgaug {arguments[0]} exited with {done.returncode}: {done.stderr[-2000:]}")
        return done.stdout

    def records(self, *arguments: object) -> list[Record]:
        return [json.loads(line) for line in self(*arguments).split("\n") if line]

    def facts(self) -> list[Record]:
        return self.records("export", "--format", "jsonl", "--status", "all")

    def contents(self) -> dict[str, Any]:
        """Return all that a user can see of the workspace, in the fields that version 0.1.0 has."""
        runs = ("id", "started", "action", "added", "removed", "undone")
        decisions = ("id", "time", "author", "action", "fact", "about", "property", "describes", "entity", "undoes")
        facts = ("id", "status", "confidence", "subject", "predicate", "object", "qualifiers", "sources", "run", "why")
        return {
            "facts": _fields(self.facts(), facts),
            "runs": _fields(self.records("runs", "--json"), runs),
            "decisions": _fields(self.records("export", "--format", "decisions"), decisions),
            "graphs": sorted(self("query", _ALL_QUADS, "--format", "tsv").split("\n")),
        }


def make(old: Kgaug, pages: list[Path], kb: Path) -> dict[str, Any]:
    """Have the old version make a workspace, and return what it shows and what was decided."""
    folder = old.folder / "pages"
    folder.mkdir(parents=True)
    half = len(pages) // 2
    undone = pages[half : half + _UNDONE_PAGES]
    for batch in (pages[:half], undone, pages[half + _UNDONE_PAGES :]):
        for page in batch:
            shutil.copy(page, folder)
        if batch is undone:  # real pages have URLs; this has only its path
            (folder / "towns.csv").write_text("名称,邮政编码\n青石镇,057100\n白沙镇,057200\n", "utf-8")
        old("augment", "pages", "--kb", kb.absolute(), "--workers", 1)
        if batch is undone:
            old("undo", 2)
    (folder / "bridges.csv").write_text("名称,长度\n青石桥,120米\n白沙桥,98米\n东湖桥,75米\n", "utf-8")
    old("augment", "pages")
    decided = _decide(old)
    (folder / "bridges.csv").write_text("名称,长度\n青石桥,120米\n白沙桥,99米\n东湖桥,75米\n", "utf-8")
    old("augment", "pages")
    old("forget", f"pages/{pages[-1].name}")
    return {"decided": decided, "forgotten": pages[-1].name, "contents": old.contents(), "facts": old.facts()}


def _decide(old: Kgaug) -> dict[str, Any]:
    facts = sorted((each for each in old.facts() if len(each["sources"]) == 1), key=lambda each: each["id"])
    taken: set[str] = set()

    def choose(count: int, among: Iterable[Record]) -> list[Record]:
        """Choose facts from pages that no other decision is about."""
        chosen = []
        for fact in among:
            if len(chosen) < count and (file := fact["sources"][0]["file"]) not in taken:
                taken.add(file)
                chosen.append(fact)
        assert len(chosen) == count, "there are too few pages"
        return chosen

    accepted = [each for each in facts if each["status"] == "accepted"]
    boxed = [each for each in accepted if each["sources"][0]["table"] is None]
    rejected = choose(1, (each for each in accepted if each["object_label"] == "120米"))
    (column,) = choose(1, (each for each in accepted if each["sources"][0]["table"] is not None))
    (pair,) = choose(1, (each for each in accepted if _describes_row(each, accepted)))
    (linked,) = choose(1, (each for each in boxed if not each["subject"].startswith("urn:kgaug:")))
    renamed, taken_back = choose(2, boxed)
    others = [each for each in facts if each["sources"][0]["file"] not in taken]
    raised = [each for each in others if each["status"] == "held"][:_VERDICTS]
    rejected += [each for each in others if each["status"] == "accepted"][:_VERDICTS]
    old("review", "reject", *(each["id"] for each in rejected))
    old("review", "accept", *(each["id"] for each in raised))
    old("review", "reject", column["id"], "--column")
    old("review", "column", renamed["id"], "--property", "http://example.org/renamed")
    old("review", "column", pair["id"], "--describes", "pair")
    old("review", "link", linked["id"], linked["subject_label"])
    old("review", "reject", taken_back["id"])
    old("review", "undo")
    old("review", "recalibrate")
    return {"rejected": [*rejected, column], "accepted": raised, "renamed": renamed, "pair": pair, "linked": linked}


def _describes_row(fact: Record, accepted: list[Record]) -> bool:
    """Tell whether a fact is about the entity that the first cell of its row gives the page."""
    source = fact["sources"][0]
    if source["table"] is None or not source["column"]:
        return False
    row = _cell(source)[:3]
    return any(each["object"] == fact["subject"] and _cell(each["sources"][0])[:3] == row for each in accepted)


def check(new: Kgaug, made: dict[str, Any]) -> list[tuple[str, int, int, float]]:
    """Return each thing that was checked: how many held, of how many, and the share that must."""
    results = []
    for name, now in new.contents().items():
        before = made["contents"][name]
        results.append((f"{name} open unchanged", sum(map(eq, before, now)), max(len(before), len(now)), 1.0))
    (run,) = new.records("augment", "--json", "--workers", 1)
    (again,) = new.records("augment", "--json", "--workers", 1)
    results.append(("pages refresh with no trouble", run["pages"] - len(run["problems"]), run["pages"], 1.0))
    results.append(("the next night is quiet", not (again["pages_read"] or again["added"] or again["removed"]), 1, 1.0))
    after = new.contents()
    for name in ("runs", "decisions"):
        before = made["contents"][name]
        results.append((f"{name} stay", sum(map(eq, before, after[name])), len(before), 1.0))
    facts = new.facts()
    ids = {each["id"] for each in facts}
    results.append(
        ("facts stay in the history", sum(each["id"] in ids for each in made["facts"]), len(made["facts"]), 1.0)
    )
    live = [each for each in facts if each["status"] != "retracted"]
    redirected = {line.strip("<>") for line in new("query", _REDIRECTS, "--format", "tsv").split("\n")}
    return results + _check_decisions(made, live) + [_check_iris(made["facts"], live, redirected)]


def _check_decisions(made: dict[str, Any], live: list[Record]) -> list[tuple[str, int, int, float]]:
    by_cell: dict[tuple[Any, ...], list[Record]] = {}
    for fact in live:
        for source in fact["sources"]:
            by_cell.setdefault(_cell(source), []).append(fact)

    def statuses(old: Record) -> set[str]:
        """Return the statuses of the facts that now join the same two names by the same cell."""
        return {each["status"] for each in by_cell.get(_cell(old["sources"][0]), ()) if _names(each) == _names(old)}

    decided = made["decided"]
    undone = [each for each in made["facts"] if each["why"] == "the run that added it was undone"]
    results = []
    for name, facts, wanted in (
        ("rejections hold", decided["rejected"], {"rejected"}),
        ("acceptances hold", decided["accepted"], {"accepted", "known"}),
        ("undone facts stay out", undone, {"rejected", "held", "conflict", "known"}),
    ):
        still_said = [found for found in map(statuses, facts) if found]
        held = sum(not found.isdisjoint(wanted) for found in still_said)
        results.append((f"{name}, where the cell still says it ({len(facts)} made)", held, len(still_said), 1.0))
    renamed, pair, linked = (
        by_cell.get(_cell(decided[name]["sources"][0]), []) for name in ("renamed", "pair", "linked")
    )
    is_minted = [each["subject"].startswith("urn:kgaug:") for each in linked]
    is_forgotten = not any(Path(cell[0]).name == made["forgotten"] for cell in by_cell)
    return [
        *results,
        ("a renamed column stays so", any(each["predicate"].endswith("/renamed") for each in renamed), 1, 1.0),
        ("a column of the pair stays so", not any(_names(each) == _names(decided["pair"]) for each in pair), 1, 1.0),
        ("an unlinked name stays so", bool(is_minted) and all(is_minted), 1, 1.0),
        ("a forgotten page stays out", is_forgotten, 1, 1.0),
    ]


def _check_iris(old: list[Record], live: list[Record], redirected: set[str]) -> tuple[str, int, int, float]:
    """An entity that was minted for a name in a file must keep its IRI or redirect, if that name is still an entity."""
    before, now = (_entities(each for each in facts if each["status"] != "retracted") for facts in (old, live))
    outcomes = Counter[str]()
    for name, iris in before.items():
        for iri in iris if name in now else ():
            if iri.startswith("urn:kgaug:"):
                outcomes["kept" if iri in now[name] else "redirected" if iri in redirected else "lost"] += 1
    name = f"minted IRIs stay ({outcomes['redirected']} more redirect, {outcomes['lost']} do neither)"
    return name, outcomes["kept"], outcomes.total(), _MOST


def _entities(facts: Iterable[Record]) -> dict[tuple[str, str], set[str]]:
    found: dict[tuple[str, str], set[str]] = {}
    for fact in facts:
        for end in ("subject", "object") if fact["object_type"] == "entity" else ("subject",):
            for source in fact["sources"]:
                found.setdefault((source["file"], fact[f"{end}_label"]), set()).add(fact[end])
    return found


def _cell(source: Record) -> tuple[Any, ...]:
    return source["file"], source["table"], source["row"], source["column"]


def _names(fact: Record) -> set[str]:
    return {fact["subject_label"], fact["object_label"]}


def _fields(records: list[Record], names: tuple[str, ...]) -> list[list[Any]]:
    return [[each.get(name) for name in names] for each in records]


def main() -> None:
    parser = datasets.arguments(__doc__)
    parser.add_argument("old", type=Path, help="the `kgaug` command of version 0.1.0")
    parser.add_argument("--pages", type=Path, help="a folder of Baike pages, in place of the data set's")
    args = parser.parse_args()
    work = args.scratch / "migration"
    project, kept, record = work / "project", work / "format-1", work / "made.json"
    shutil.rmtree(project, ignore_errors=True)
    if not record.exists():
        shutil.rmtree(kept, ignore_errors=True)
        pages = sorted((args.pages or datasets.unpacked(args, "zh/baidu-baike-pages")).glob("*.html"))
        made = make(Kgaug([str(args.old.absolute())], project), pages, datasets.required(args.data / datasets.ZH_KB))
        project.rename(kept)
        record.write_text(json.dumps(made))
    shutil.copytree(kept, project)
    results = check(Kgaug(_NEW, project), json.loads(record.read_text()))
    failed = False
    for name, held, of, share in results:
        is_good = of > 0 and held >= share * of
        failed |= not is_good
        print(f"{'ok    ' if is_good else 'FAILED'} {name}: {held:,} of {of:,}")
    sys.exit(failed)


if __name__ == "__main__":
    main()
