"""Measure speed, memory and disk, as ratios from one run of the installed command. Needs idle cores.

With --entities, it measures only a generated KB and corpus of that size.
"""

import argparse
import json
import lzma
import re
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import datasets
import generate
import psutil

_REAL = ("zh/baidu-baike-pages", "zh/zhwiki-infoboxes", "zh/zhwiki-pages", "zh/wikivoyage-pages")
_PANDAS = """
import contextlib, pathlib, sys, pandas
for page in (page for folder in sys.argv[1:] for page in pathlib.Path(folder).rglob("*.html")):
    with contextlib.suppress(ValueError):  # no table
        pandas.read_html(page, flavor="lxml", encoding="utf-8")
"""
_BARE_LOAD = """
import sys, pyoxigraph
store = pyoxigraph.Store(sys.argv[2])
store.bulk_load(path=sys.argv[1])
store.flush()
"""

Figures = Iterator[tuple[str, str]]


class Cost(NamedTuple):
    wall: float
    cpu: float
    gigabytes: float  # at the peak, of all its processes, with shared pages counted once
    output: str


def measured(*command: object) -> Cost:
    before, start, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        while True:
            try:
                output = process.communicate(timeout=max(0.5, (time.perf_counter() - start) / 200))[0]
                break
            except subprocess.TimeoutExpired:
                with suppress(psutil.Error):
                    family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(each.memory_full_info().pss for each in family))
    if process.returncode:
        sys.exit(f"{command} failed")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(time.perf_counter() - start, sum(after[:2]) - sum(before[:2]), peak / 1e9, output)


def kgaug(workspace: Path, *arguments: object) -> Cost:
    return measured(sys.executable, "-m", "kgaug", *arguments, "--workspace", workspace)


def size_of(folder: Path) -> int:
    """Count a file with several names once."""
    return sum({(status := path.stat()).st_ino: status.st_size for path in folder.rglob("*")}.values())


def real_pages(args: argparse.Namespace, work: Path) -> Figures:
    folders = [datasets.unpacked(args, name) for name in _REAL]
    kgaug(work, "load", "--kb", args.data / datasets.ZH_KB)
    loaded, pandas = size_of(work), measured(sys.executable, "-c", _PANDAS, *folders)
    first, second = kgaug(work, "augment", *folders, "--json"), kgaug(work, "augment", *folders)
    run = json.loads(first.output)
    yield "CPU time of augment over pandas", f"{first.cpu / pandas.cpu:.1f} ({first.cpu:.1f} s, {pandas.cpu:.1f} s)"
    yield "unchanged rerun over first run", f"{second.wall / first.wall:.2f} ({second.wall:.1f} s, {first.wall:.1f} s)"
    yield "tables a second, real pages", f"{sum(run['tables'].values()) / first.wall:.0f}"
    yield "disk for each accepted fact", f"{(size_of(work) - loaded) / run['facts']['accepted'] / 1000:.1f} kB"


def dbpedia(args: argparse.Namespace, work: Path) -> Figures:
    dump, workspace = work / "dbpedia.nt", work / "workspace"
    with dump.open("wb") as out:
        for part in (*sorted((args.data / datasets.EN_KB[0]).iterdir()), args.data / datasets.EN_KB[1]):
            shutil.copyfileobj(lzma.open(part), out)  # noqa: SIM115
    bare, load = measured(sys.executable, "-c", _BARE_LOAD, dump, work / "bare"), kgaug(workspace, "load", "--kb", dump)
    yield "load over a bare bulk load", f"{load.wall / bare.wall:.1f} ({load.wall:.0f} s, {bare.wall:.0f} s)"
    yield "peak memory of load, 9M triples", f"{load.gigabytes:.1f} GB"
    matched = kgaug(workspace, "match", args.data / "en/t2dv2/tables.jsonl.xz", "--json")
    yield "tables a second, match on T2Dv2", f"{len(matched.output.splitlines()) / matched.wall:.0f}"
    pages = datasets.unpacked(args, "en/wikitablequestions")
    yield "peak memory of augment, 9M triples", f"{kgaug(workspace, 'augment', pages).gigabytes:.1f} GB"


def workers(args: argparse.Namespace, work: Path) -> Figures:
    """Each copy of a real page has other digits, and so its own address and figures."""
    for copy in range(10):
        digits = bytes.maketrans(b"0123456789", (b"0123456789" * 2)[copy : copy + 10])
        for number, page in enumerate(each for name in _REAL for each in datasets.unpacked(args, name).rglob("*.html")):
            (folder := work / "pages" / str(copy)).mkdir(parents=True, exist_ok=True)
            changed = re.sub(
                rb"(?<=\d\d)\d\b", lambda last, digits=digits: last[0].translate(digits), page.read_bytes()
            )
            (folder / f"{number}.html").write_bytes(changed)
    kgaug(work / "1", "load", "--kb", args.data / datasets.ZH_KB)
    shutil.copytree(work / "1", work / "2")
    one, two = (kgaug(work / count, "augment", work / "pages", "--workers", count).wall for count in "12")
    yield "two workers over one, 10 times the real pages", f"{one / two:.2f} ({one:.0f} s, {two:.0f} s)"


def scaling(_: argparse.Namespace, work: Path) -> Figures:
    def seconds_a_table(entities: int, pages: int) -> float:
        _, cost, run = generated(work / f"{entities}-{pages}", entities, pages)
        return cost.wall / sum(run["tables"].values())

    small = seconds_a_table(100_000, 500)
    yield "time for each table at 10 times the pages", f"{seconds_a_table(100_000, 5_000) / small:.2f}"
    yield "time for each table at 10 times the KB", f"{seconds_a_table(1_000_000, 500) / small:.2f}"


def full_size(args: argparse.Namespace, work: Path) -> Figures:
    load, cost, run = generated(work, args.entities, args.pages)
    tables, accepted = sum(run["tables"].values()), run["facts"]["accepted"]
    kb = size_of(work / "workspace/kb")
    yield (
        "load",
        f"{load.wall:.0f} s, {load.cpu:.0f} CPU s, {load.gigabytes:.1f} GB of memory, {kb / 1e9:.1f} GB on disk",
    )
    yield "augment", f"{cost.wall:.0f} s, {cost.cpu:.0f} CPU s, {cost.gigabytes:.1f} GB of memory"
    yield "tables, accepted facts", f"{tables:,}, {accepted:,}"
    yield "disk for each accepted fact", f"{(size_of(work / 'workspace') - kb) / accepted / 1000:.1f} kB"
    yield "unchanged rerun", f"{kgaug(work / 'workspace', 'augment').wall:.0f} s"


def generated(work: Path, entities: int, pages: int) -> tuple[Cost, Cost, dict]:
    """Return the costs of loading and of augmenting, and the run's summary."""
    world, workspace = generate.World(entities), work / "workspace"
    generate.write_pages(world, pages, work / "pages")
    generate.write_kb(world, work / "kb.nt.gz")
    load = kgaug(workspace, "load", "--kb", work / "kb.nt.gz")
    cost = kgaug(workspace, "augment", work / "pages", "--json")
    return load, cost, json.loads(cost.output)


def main() -> None:
    parts: dict[str, Callable[..., Figures]] = {each.__name__: each for each in (real_pages, dbpedia, workers, scaling)}
    parser = datasets.arguments(__doc__)
    parser.add_argument("--parts", nargs="*", choices=parts, default=list(parts))
    parser.add_argument("--entities", type=int)
    parser.add_argument("--pages", type=int, default=40_000)
    args = parser.parse_args()
    for part in [full_size] if args.entities else map(parts.get, args.parts):
        shutil.rmtree(work := args.scratch / part.__name__, ignore_errors=True)
        work.mkdir(parents=True)
        for name, figure in part(args, work):
            print(f"| {name} | {figure} |", flush=True)
        shutil.rmtree(work)


if __name__ == "__main__":
    main()
