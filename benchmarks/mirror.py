"""Time the mirror of a real Virtuoso at several sizes: `python -m benchmarks.mirror 1000000 10000000`.

For each size it starts `virtuoso-t` on loopback, with the limits of Debian's stock settings (10,000 rows and 60 seconds
a query), and loads an invented KB. Three of its properties grow with it, and one entity in fifty has a blank node. The
copy is then compared with what was loaded, triple for triple, apart from the labels of blank nodes.
"""

import argparse
import gzip
import re
import resource
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

import psutil

from kgaug.progress import Progress
from kgaug.remote.mirror import mirror

EX = "http://example.org/"
SETTINGS = """[Database]
DatabaseFile = kb.db
[Parameters]
ServerPort = {sql}
DisableUnixSocket = 1
DirsAllowed = .
MaxQueryMem = 2G
NumberOfBuffers = 170000 ; what the stock file advises for 2 GB of memory
[HTTPServer]
ServerPort = {http}
MaxClientConnections = 10
[SPARQL]
ResultSetMaxRows = 10000
MaxQueryCostEstimationTime = 400
MaxQueryExecutionTime = 60
[Zero Config]
ServerName =
"""
BLANK = re.compile(r"_:\w+")


def invented_kb() -> Iterator[str]:
    for number in count():
        entity = f"<{EX}实体{number}>"
        yield f'{entity} <http://www.w3.org/2000/01/rdf-schema#label> "名称{number}"@zh .\n'
        yield f"{entity} <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <{EX}类{number % 40}> .\n"
        yield f"{entity} <{EX}相关> <{EX}实体{number * 7919 % (number // 2 + 1)}> .\n"
        yield f'{entity} <{EX}数量{number % 300}> "{number}"^^<http://www.w3.org/2001/XMLSchema#integer> .\n'
        yield f'{entity} <{EX}属性{number % 2000}> "第{number}个值" .\n'
        if number % 50 == 0:
            yield f"{entity} <{EX}地址> _:address{number} .\n"
            yield f'_:address{number} <{EX}门牌> "{number}号" .\n'


def summary(lines: Iterable[str]) -> tuple[int, int, int]:
    """Return the number of triples, the number of blank nodes, and a checksum that ignores order and their labels."""
    size = checksum = 0
    blanks: set[str] = set()
    for line in lines:
        blanks.update(BLANK.findall(line))
        checksum += hash(BLANK.sub("_:", line))
        size += 1
    return size, len(blanks), checksum


def free_address() -> str:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def virtuoso(program: Path, folder: Path) -> Iterator[tuple[str, psutil.Process]]:
    """Run a Virtuoso that holds the folder's `kb.nt`. Give its endpoint and its process."""
    sql, http = free_address(), free_address()
    (folder / "virtuoso.ini").write_text(SETTINGS.format(sql=sql, http=http))
    isql = shutil.which("isql-vt", path=program.parent) or program.with_name("isql")
    loading = f"exec=DB.DBA.TTLP_MT(file_open('kb.nt'), '', '{EX}kb', 0); checkpoint;"
    with subprocess.Popen([program, "+foreground"], cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            if not any("Server online" in line and sql in line for line in server.stderr or ()):
                sys.exit("Virtuoso did not start")
            subprocess.run([isql, sql, "dba", "dba", loading], check=True, capture_output=True)
            yield f"http://{http}/sparql", psutil.Process(server.pid)
        finally:
            server.kill()


def clocks(server: psutil.Process) -> tuple[float, float, float]:
    """Return the time by the clock, our CPU time, and the server's."""
    served = server.cpu_times()
    return time.monotonic(), time.process_time(), served.user + served.system


def measure(program: Path, size: int, folder: Path) -> str:
    with (folder / "kb.nt").open("w", encoding="utf-8") as file:
        file.writelines(islice(invented_kb(), size))
    with virtuoso(program, folder) as (url, server):
        before = clocks(server)
        mirror(url, folder / "mirror", Progress())
        wall, own, served = (now - then for now, then in zip(clocks(server), before, strict=True))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    with gzip.open(folder / "mirror/kb.nt.gz", "rt", encoding="utf-8") as copy:
        is_equal = summary(copy) == summary(islice(invented_kb(), size))
    return f"| {size:,} | {wall:.0f} | {own:.0f} | {served:.0f} | {megabytes:.0f} | {'yes' if is_equal else 'NO'} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=int, metavar="TRIPLES")
    sizes = parser.parse_args().sizes
    program = shutil.which("virtuoso-t") or sys.exit("virtuoso-t is not on PATH")
    print("| triples | wall, s | kgaug's CPU, s | Virtuoso's CPU, s | kgaug's peak memory, MB | copy is equal |")
    print("|---|---|---|---|---|---|")
    for size in sorted(sizes):
        with tempfile.TemporaryDirectory() as folder:
            print(measure(Path(program), size, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
