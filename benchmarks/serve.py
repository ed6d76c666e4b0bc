"""Hold 16 clients on `kgaug serve` while a refresh adds half of the real Baike pages, and report their latencies.

Then copy the facts in the ledger until there are a million, and time the overview and the lists of facts.
"""

import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
import urllib.request
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

from kgaug import Workspace
from kgaug.workspace.records import RecordReader, write_records
from training import datasets

CLIENTS = 16
_NAMES = 1000  # of entities, that the clients ask about
_MANY = 1_000_000
_COPY = """INSERT INTO facts SELECT :offset + number, hex(randomblob(10)), random(), status, confidence, random(),
    property, random(), col + :offset FROM facts WHERE number <= :last"""
_ADDED = """INSERT OR IGNORE INTO changes SELECT (SELECT max(id) FROM runs), number, 1, NULL FROM facts
    WHERE status = 'accepted'"""
_COUNT = "SELECT (COUNT(*) AS ?n) { GRAPH graph:facts { ?s ?p ?o } }"


def addresses(name: str) -> dict[str, str]:
    query = f"SELECT ?p ?o {{ ?s rdfs:label {json.dumps(name, ensure_ascii=False)}@zh ; ?p ?o }} LIMIT 100"
    return {
        "/sparql": urlencode({"query": query}),
        "/facts": urlencode({"entity": name}),
        "/reconcile": urlencode({"queries": json.dumps({"q": {"query": name}})}),
    }


def fetch(url: str) -> bytes:
    with urllib.request.urlopen(url, timeout=60) as response:
        return response.read()


def pad(workspace: Workspace) -> None:
    """Copy the facts until there are a million, as if the last run had added them. No command can do that."""
    with workspace.folder.writing() as ledger:
        reader = RecordReader(ledger)
        numbers = [number for (number,) in ledger.execute("SELECT number FROM facts")]
        records = {number: reader.record(number) for number in numbers}
        last = max(numbers)
        for offset in range(last, _MANY, last):
            ledger.execute(_COPY, {"offset": offset, "last": last})
            write_records(ledger, {offset + number: record for number, record in records.items()})
        ledger.execute(_ADDED)
        ledger.state.fact_counts = None
        ledger.commit()


def time_lists(url: str, workspace: Workspace) -> None:
    fact = workspace.sample(1)[0]
    pad(workspace)
    for visit in ("first", "second"):
        started = time.perf_counter()
        fetch(f"{url}/")
        print(f"a million facts, the overview's {visit} visit: {(time.perf_counter() - started) * 1000:.0f} ms")
    filters = {"status": "held", "low": 0.99, "property": fact.predicate.label, "entity": fact.subject.label}
    for name, value in (*filters.items(), ("page", fact.sources[0].page), ("after", _MANY - 100), ("high", 0)):
        started = time.perf_counter()
        fetch(f"{url}/facts?{urlencode({name: value})}")
        print(f"a million facts, filtered by {name}: {(time.perf_counter() - started) * 1000:.0f} ms")


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    pages, work = datasets.unpacked(args, "zh/baidu-baike-pages"), args.scratch / "served"
    shutil.rmtree(work, ignore_errors=True)
    workspace = Workspace(work)
    every_other_page = sorted(pages.iterdir())[::2]
    workspace.augment(every_other_page, datasets.required(args.data / datasets.ZH_KB))
    names = [fact.subject.label for fact in workspace.sample(_NAMES)]
    command = [sys.executable, "-m", "kgaug"]
    latencies, failures = defaultdict(list), []

    def client(seed: int) -> None:
        chance = random.Random(seed)
        while refresh.poll() is None:
            path, query = chance.choice(list(addresses(chance.choice(names)).items()))
            started = time.perf_counter()
            try:
                fetch(f"{url}{path}?{query}")
                latencies[path].append(time.perf_counter() - started)
            except OSError as error:
                failures.append(error)

    with subprocess.Popen([*command, "serve", "--port", "0", "-w", work], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            counting = f"{url}/sparql?{urlencode({'query': _COUNT})}"
            before = fetch(counting)
            refresh = subprocess.Popen([*command, "augment", pages, "-w", work], stdout=subprocess.DEVNULL)
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(client, range(CLIENTS)))
            print(f"{len(failures)} requests failed; the next query saw the new state: {fetch(counting) != before}")
            time_lists(url, workspace)
        finally:
            server.terminate()
    print("| path | requests | median, ms | 95th percentile, ms |")
    for path, times in sorted(latencies.items()):
        median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
        print(f"| {path} | {len(times):,} | {median * 1000:.0f} | {slow * 1000:.0f} |")
    shutil.rmtree(work)


if __name__ == "__main__":
    main()
