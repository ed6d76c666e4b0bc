"""Measure speed, memory and disk, with the installed command. Ratios are of CPU time, unless they say otherwise.

real_pages  a first run beside pandas.read_html, on real pages
nights      a first run and then each sort of night, on a generated KB and corpus
workers     two workers against one. It goes by the clock, and so needs idle cores
sheet       one long CSV file beside the example's five pages, and then verdicts on those
matching    `match` on T2Dv2
"""

import argparse
import gzip
import os
import re
import shutil
import statistics
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import generate
from benchmarks.generated_kb import World
from benchmarks.measuring import Cost, kgaug, measured, size_of
from kgaug import Workspace
from training import datasets

_MIXED = ("zh/baidu-baike-pages", "zh/zhwiki-infoboxes", "zh/zhwiki-pages", "zh/wikivoyage-pages")
_SAMPLE = "zh/baike-sample"
_ENCYCLOPEDIA = 1_400_000  # tables
_VERDICTS = 9
_PANDAS = """
import contextlib, pathlib, sys, pandas
for page in (page for folder in sys.argv[1:] for page in pathlib.Path(folder).rglob("*.html")):
    with contextlib.suppress(ValueError):  # no table
        pandas.read_html(page, flavor="lxml", encoding="utf-8")
"""

Figures = Iterator[tuple[str, str]]


def real_pages(args: argparse.Namespace, work: Path) -> Figures:
    for name, sets in (("mixed pages", _MIXED), (_SAMPLE, [_SAMPLE])):
        folders, workspace = [datasets.unpacked(args, each) for each in sets], _loaded(args, work / Path(name).name)
        pandas = measured(sys.executable, "-c", _PANDAS, *folders)
        first = kgaug(workspace, "augment", *folders, "--json")
        yield f"CPU over pandas, {name}", f"{first.cpu / pandas.cpu:.1f} ({first}; pandas {pandas})"
        yield "  its size", _size(first)
        yield "  disk for an accepted fact", _disk(workspace, first)
        yield "  an unchanged rerun, over the first", _ratio(kgaug(workspace, "augment"), first.cpu)


def nights(args: argparse.Namespace, work: Path) -> Figures:
    world, workspace, kb, pages = World(args.entities), work / "workspace", work / "kb.nt.gz", work / "pages"
    generate.write_kb(args.data, world, kb)
    generate.write_pages(world, _moulds(args), range(args.pages), pages)
    load = kgaug(workspace, "load", "--kb", kb)
    yield "load", f"{load.output.strip()}; {load}; {load.gigabytes:.1f} GB"
    first = kgaug(workspace, "augment", pages, "--json", "--workers", 2)
    yield "first run, two workers", f"{_size(first)}; {first}; {first.gigabytes:.1f} GB"
    yield from _projections(first)
    yield "disk for an accepted fact", _disk(workspace, first)
    yield "a night without a change, over the first run", _ratio(kgaug(workspace, "augment"), first.cpu)
    _edit_pages(pages)
    yield "a night after 1% of the pages changed", _ratio(kgaug(workspace, "augment"), first.cpu)
    upgraded = kgaug(workspace, "augment", folder=_other_release(work / "release"))
    yield "an upgrade that changes no model or extraction code", _ratio(upgraded, first.cpu)
    _edit_kb(kb)
    night = kgaug(workspace, "augment")
    yield (
        "a night after 0.1% of the KB's entities changed, over the first with its load",
        _ratio(night, first.cpu + load.cpu),
    )
    yield "  the same without the load in either", f"{(night.cpu - load.cpu) / first.cpu:.3f}"
    yield from _verdicts(workspace)


def workers(args: argparse.Namespace, work: Path) -> Figures:
    generate.write_pages(World(args.entities), _moulds(args), range(args.pages), work / "pages")
    one, two = (kgaug(_loaded(args, work / count), "augment", work / "pages", "--workers", count) for count in "12")
    yield "two workers over one, by the clock", f"{one.wall / two.wall:.2f} ({one}; {two})"


def sheet(args: argparse.Namespace, work: Path) -> Figures:
    for rows in (args.rows // 10, args.rows):
        generate.write_sheet(rows, file := work / f"学校{rows}.csv")
        workspace = _loaded(args, work / str(rows))
        cost = kgaug(workspace, "augment", file, datasets.ROOT / "examples/pages", "--json")
        shares = f"{1 - cost.own_cpu / cost.cpu:.0%} on the workers; {cost.gigabytes:.1f} GB"
        yield f"one CSV of {rows:,} rows", f"{cost.cpu / rows * 1000:.2f} CPU ms a row ({cost}); {shares}"
    yield from _verdicts(workspace)


def matching(args: argparse.Namespace, _: Path) -> Figures:
    workspace = datasets.workspace(args, *datasets.EN_KB).folder.path
    cost = kgaug(workspace, "match", args.data / "en/t2dv2/tables.jsonl.xz", "--json")
    tables = len(cost.output.splitlines())
    yield "match on T2Dv2, tables a second", f"{tables / cost.wall:.1f}; {tables / cost.cpu:.1f} a CPU second ({cost})"


def _projections(first: Cost) -> Figures:
    """Two cores share all the work. On more, the writer's part is taken to overlap with nothing."""
    store = first.own_cpu - first.main_cpu
    parts = f"{first.main_cpu / first.cpu:.0%} in its main thread, {store / first.cpu:.0%} in the store's"
    yield "CPU that only the one writer can spend", f"{first.own_cpu / first.cpu:.0%}: {parts}"
    for cores in (2, 16, 64):
        seconds = first.cpu / 2 if cores == 2 else first.own_cpu + (first.cpu - first.own_cpu) / cores
        yield (
            f"1.4 million tables on {cores} cores, projected",
            f"{seconds * _ENCYCLOPEDIA / first.tables / 3600:.1f} h",
        )


def _verdicts(path: Path) -> Figures:
    """Reject facts of ordinary pages one by one, as a server does, and ask for each until it is gone."""
    workspace = Workspace(path)
    facts = [fact for fact in workspace.facts() if fact.sources[0].file.endswith(".html")]
    review, walls, cpus = workspace.review("benchmark"), [], []
    for fact in facts[:: len(facts) // _VERDICTS][:_VERDICTS]:
        start, start_cpu = time.perf_counter(), time.process_time()
        review.reject(fact.id)
        review.apply()
        assert not workspace.query(f"ASK {{ GRAPH graph:provenance {{ <urn:kgaug:fact:{fact.id}> ?p ?o }} }}")
        walls.append(time.perf_counter() - start)
        cpus.append(time.process_time() - start_cpu)
    size, busy = sum(workspace.runs()[-1].facts.values()), os.getloadavg()[0]
    figure = f"{statistics.median(walls):.2f} s at a load of {busy:.1f}; {statistics.median(cpus):.2f} CPU s"
    yield f"a verdict, until queries see it, at {size:,} facts (median)", figure


def _loaded(args: argparse.Namespace, workspace: Path) -> Path:
    """Give a new workspace the Chinese KB, which is loaded only once."""
    kept = datasets.workspace(args, datasets.ZH_KB).folder.path
    shutil.copytree(kept, workspace, ignore=shutil.ignore_patterns("kb"))
    shutil.copytree(kept / "kb", workspace / "kb", copy_function=os.link)
    return workspace


def _moulds(args: argparse.Namespace) -> list[generate.Mould]:
    return generate.moulds(datasets.unpacked(args, _SAMPLE))


def _edit_pages(folder: Path) -> None:
    """Add a character to the first cell of text, and to the first value of the infobox, in every hundredth page."""
    for path in sorted(folder.rglob("*.html"))[::100]:
        html = path.read_text("utf-8")
        for tag in ("td", "dd"):
            html = re.sub(rf"(?s)<{tag}\b.*?>\s*[\u4e00-\u9fff]", r"\g<0>新", html, count=1)
        path.write_text(html, "utf-8")


def _edit_kb(path: Path) -> None:
    """Change one entity in a thousand. Half of them go, and the others get other values and other names."""
    with gzip.open(path) as old, gzip.open(new := path.with_name("new.gz"), "wb", compresslevel=1) as out:
        for line in old:
            subject = line.partition(b" ")[0]
            draw = zlib.crc32(subject) % 2000 if b"/resource/" in subject else -1
            if draw != 0:
                out.write(line.replace(b'> "', '> "新'.encode(), 1) if draw == 1 and b"^^" not in line else line)
    new.replace(path)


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
    return f"{whole / facts / 1000:.1f} kB, of which {ledger / facts / 1000:.1f} in the ledger"


def _ratio(cost: Cost, whole: float) -> str:
    return f"{cost.cpu / whole:.3f} ({cost})"


def main() -> None:
    parts: dict[str, Callable[..., Figures]] = {
        each.__name__: each for each in (real_pages, nights, workers, sheet, matching)
    }
    parser = datasets.arguments(__doc__)
    parser.add_argument("--parts", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--entities", type=int, default=50_000, help="that are added to the KB")
    parser.add_argument("--pages", type=int, default=3_000, help="that are generated")
    parser.add_argument("--rows", type=int, default=200_000, help="of the CSV file")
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
