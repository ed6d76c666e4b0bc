"""Measure speed, memory and disk, with the installed command. Ratios are of CPU time, unless they say otherwise.

real_pages  a first run beside pandas.read_html, on real pages
nights      a first run and then each sort of night, on a generated KB and corpus
workers     two workers against one. It goes by the clock, and so needs idle cores
sheet       one long CSV file beside the example's five pages; then a second, up to `--facts`; then verdicts
matching    `match` on T2Dv2

What is generated stays in the scratch folder, and serves any later run with the same `--entities`.
"""

import argparse
import math
import os
import random
import re
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import generate
from benchmarks.generate import Generated
from benchmarks.measuring import Cost, kgaug, measured, size_of, with_loaded_kb
from kgaug import Workspace
from training import datasets

_MIXED = ("zh/baidu-baike-pages", "zh/zhwiki-infoboxes", "zh/zhwiki-pages", "zh/wikivoyage-pages")
_SAMPLE = "zh/baike-sample"
_ENCYCLOPEDIA_TABLES, _ENCYCLOPEDIA_TRIPLES = 1_400_000, 70_000_000
_VERDICTS = 25  # more than the 20 small files at which the store waits for a merge
_SPARE_ROWS = 1.01
_PANDAS = """
import contextlib, pathlib, sys, pandas
for page in (page for folder in sys.argv[1:] for page in pathlib.Path(folder).rglob("*.html")):
    with contextlib.suppress(ValueError):  # no table
        pandas.read_html(page, flavor="lxml", encoding="utf-8")
"""

Figures = Iterator[tuple[str, str]]


def real_pages(args: argparse.Namespace, work: Path) -> Figures:
    for name, sets in (("mixed pages", _MIXED), (_SAMPLE, [_SAMPLE])):
        folders = [datasets.unpacked(args, page_set) for page_set in sets]
        workspace = with_loaded_kb(args, work / Path(name).name)
        pandas = measured(sys.executable, "-c", _PANDAS, *folders)
        first = kgaug(workspace, "augment", *folders, "--json")
        yield f"CPU over pandas, {name}", f"{first.cpu / pandas.cpu:.1f} ({first}; pandas {pandas})"
        yield "  its size", _size(first)
        yield "  CPU that only the one writer can spend", _writers_share(first)
        yield "  disk for an accepted fact", _disk(workspace, first)
        yield "  an unchanged rerun, over the first", _ratio(kgaug(workspace, "augment"), first.cpu)


def nights(args: argparse.Namespace, work: Path) -> Figures:
    generated = Generated(args)
    workspace, kb, pages = work / "workspace", work / "kb.nt.gz", generated.link_pages(args.pages, work / "pages")
    kb.hardlink_to(generated.kb())
    load = kgaug(workspace, "load", "--kb", kb)
    yield "load", f"{load.output.strip()}; {load}; {load.gigabytes:.1f} GB"
    triples = Workspace(workspace).loaded_kb().census.triples
    yield "  70 million triples, projected", f"{load.wall * _ENCYCLOPEDIA_TRIPLES / triples / 3600:.1f} h"
    first = kgaug(workspace, "augment", pages, "--json", "--workers", 2)
    yield "first run, two workers", f"{_size(first)}; {first}; {first.gigabytes:.1f} GB"
    yield "CPU that only the one writer can spend", _writers_share(first)
    yield from _projections(first)
    yield "disk for an accepted fact", _disk(workspace, first)
    yield "a night without a change, over the first run", _ratio(kgaug(workspace, "augment"), first.cpu)
    _edit_pages(pages)
    edited = kgaug(workspace, "augment", "--accept-losses")  # two generated pages may share an address
    yield "a night after 1% of the pages changed", _ratio(edited, first.cpu)
    upgraded = kgaug(workspace, "augment", folder=_other_release(work / "release"))
    yield "an upgrade that changes no model or extraction code", _ratio(upgraded, first.cpu)
    kb.unlink()
    kb.hardlink_to(generated.changed_kb())
    reload, night = kgaug(workspace, "load"), kgaug(workspace, "augment")
    share = (reload.cpu + night.cpu) / (load.cpu + first.cpu)
    yield "a night after 0.1% of the KB's entities changed, over a first run with its load", f"{share:.3f}"
    yield "  its load, over the first", _ratio(reload, load.cpu)
    yield "  its run, over the first", _ratio(night, first.cpu)
    yield _verdicts(workspace, ".html", "on an ordinary page")


def workers(args: argparse.Namespace, work: Path) -> Figures:
    pages = Generated(args).link_pages(args.worker_pages, work / "pages")
    one, two = (kgaug(with_loaded_kb(args, work / count), "augment", pages, "--workers", count) for count in "12")
    yield "two workers over one, by the clock", f"{one.wall / two.wall:.2f} ({one}; {two})"


def sheet(args: argparse.Namespace, work: Path) -> Figures:
    for rows in (args.rows // 10, args.rows):
        file, workspace = work / f"学校{rows}.csv", with_loaded_kb(args, work / str(rows))
        generate.write_sheet(rows, file)
        cost = kgaug(workspace, "augment", file, datasets.ROOT / "examples/pages", "--json")
        shares = f"{1 - cost.own_cpu / cost.cpu:.0%} on the workers; {cost.gigabytes:.1f} GB"
        yield f"one CSV of {rows:,} rows", f"{cost.cpu / rows * 1000:.2f} CPU ms a row ({cost}); {shares}"
    yield "  disk for an accepted fact", _disk(workspace, cost)
    facts = sum(cost.run["facts"].values())
    if facts < args.facts:
        more = work / "更多学校.csv"
        generate.write_sheet(math.ceil((args.facts - facts) * args.rows / facts * _SPARE_ROWS), more, seed=1)
        kgaug(workspace, "augment", more)
    yield _verdicts(workspace, ".html", "on an ordinary page")
    yield _verdicts(workspace, file.name, f"on the table of {args.rows:,} rows")


def matching(args: argparse.Namespace, _: Path) -> Figures:
    workspace = datasets.workspace(args, *datasets.EN_KB).folder.path
    cost = kgaug(workspace, "match", datasets.required(args.data / "en/t2dv2/tables.jsonl.xz"), "--json")
    tables = len(cost.output.splitlines())
    yield "match on T2Dv2, tables a second", f"{tables / cost.wall:.1f}; {tables / cost.cpu:.1f} a CPU second ({cost})"


def _writers_share(run: Cost) -> str:
    store = run.own_cpu - run.main_cpu
    parts = f"{run.main_cpu / run.cpu:.0%} in its main thread, {store / run.cpu:.0%} in the store's"
    return f"{run.own_cpu / run.cpu:.0%}: {parts}"


def _projections(first: Cost) -> Figures:
    """The workers' CPU is divided among the cores, and the writer's is taken to overlap with nothing."""
    for cores in (2, 16, 64):
        seconds = first.own_cpu + (first.cpu - first.own_cpu) / cores
        hours = seconds * _ENCYCLOPEDIA_TABLES / first.tables / 3600
        yield f"1.4 million tables on {cores} cores, projected", f"{hours:.1f} h"


def _verdicts(path: Path, file_ending: str, where: str) -> tuple[str, str]:
    """Reject facts from some files one by one, as a server does, and ask for each until it is gone."""
    workspace = Workspace(path)
    ids = [fact.id for fact in workspace.facts() if fact.sources[0].file.endswith(file_ending)]
    review, walls, cpus = workspace.review("benchmark"), [], []
    for fact_id in random.Random(0).sample(ids, _VERDICTS):
        start, start_cpu = time.perf_counter(), time.process_time()
        review.reject(fact_id)
        review.apply()
        assert not workspace.query(f"ASK {{ GRAPH graph:provenance {{ <urn:kgaug:fact:{fact_id}> ?p ?o }} }}")
        walls.append(time.perf_counter() - start)
        cpus.append(time.process_time() - start_cpu)
    size, busy = sum(workspace.runs()[-1].facts.values()), os.getloadavg()[0]
    clock = f"{statistics.median(walls):.2f} s, and at most {max(walls):.2f}, at a load of {busy:.1f}"
    measure = f"a verdict {where}, until queries see it, at {size:,} facts (median)"
    return measure, f"{clock}; {statistics.median(cpus):.2f} CPU s"


def _edit_pages(folder: Path) -> None:
    """Add a character to the first cell of text, and to the first value of the infobox, in every hundredth page."""
    for path in sorted(folder.rglob("*.html"))[::100]:
        html = path.read_text("utf-8")
        for tag in ("td", "dd"):
            html = re.sub(rf"(?s)<{tag}\b.*?>\s*[\u4e00-\u9fff]", r"\g<0>新", html, count=1)
        path.unlink()  # which is a link to the generated page
        path.write_text(html, "utf-8")


def _other_release(folder: Path) -> Path:
    """Copy the package, with a change to a command and to a screen."""
    package = shutil.copytree(datasets.ROOT / "kgaug", folder / "kgaug")
    for name in ("cli/augment.py", "views/render.py"):
        with (package / name).open("a") as file:
            file.write("# A later release.\n")
    return folder


def _size(cost: Cost) -> str:
    return f"{cost.run['pages']:,} pages, {cost.tables:,} tables, {cost.run['facts']['accepted']:,} accepted facts"


def _disk(workspace: Path, first: Cost) -> str:
    whole, ledger = size_of(workspace) - size_of(workspace / "kb"), (workspace / "ledger.sqlite").stat().st_size
    facts = first.run["facts"]["accepted"]
    return f"{whole / facts / 1000:.2f} kB, of which {ledger / facts / 1000:.2f} in the ledger"


def _ratio(cost: Cost, whole: float) -> str:
    return f"{cost.cpu / whole:.3f} ({cost})"


def main() -> None:
    parts: dict[str, Callable[..., Figures]] = {
        part.__name__: part for part in (real_pages, nights, workers, sheet, matching)
    }
    parser = datasets.arguments(__doc__)
    parser.add_argument("--parts", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--entities", type=int, default=generate.ENTITIES, help="that are added to the KB")
    parser.add_argument("--pages", type=int, default=9_000, help="for `nights`. 30,000 have 100,000 tables")
    parser.add_argument("--worker-pages", type=int, default=1_500, help="for `workers`")
    parser.add_argument("--rows", type=int, default=200_000, help="of the CSV file")
    parser.add_argument("--facts", type=int, default=1_000_000, help="at which `sheet` times verdicts")
    parser.add_argument("--keep", action="store_true", help="leave the workspaces in the scratch folder")
    args = parser.parse_args()
    args.data, args.scratch = args.data.resolve(), args.scratch.resolve()
    for name in args.parts:
        shutil.rmtree(work := args.scratch / name, ignore_errors=True)
        work.mkdir(parents=True)
        for measure, figure in parts[name](args, work):
            print(f"| {measure} | {figure} |", flush=True)
        if not args.keep:
            shutil.rmtree(work)


if __name__ == "__main__":
    main()
