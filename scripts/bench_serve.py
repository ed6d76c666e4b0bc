"""Hold 16 clients on `kgaug serve` while a refresh adds half of the real Baike pages, and report their latencies."""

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

import datasets

from kgaug import Workspace

CLIENTS = 16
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


def main() -> None:
    args = datasets.arguments(__doc__).parse_args()
    pages, work = datasets.unpacked(args, "zh/baidu-baike-pages"), args.scratch / "served"
    shutil.rmtree(work, ignore_errors=True)
    (workspace := Workspace(work)).augment(sorted(pages.iterdir())[::2], args.data / datasets.ZH_KB)
    names, command = [fact.subject.label for fact in workspace.sample(1000)], [sys.executable, "-m", "kgaug"]
    latencies, failures = defaultdict(list), []

    def client(seed: int) -> None:
        chance = random.Random(seed)
        while refresh.poll() is None:
            (path, query), started = chance.choice(list(addresses(chance.choice(names)).items())), time.perf_counter()
            try:
                fetch(f"{url}{path}?{query}")
                latencies[path].append(time.perf_counter() - started)
            except OSError as error:
                failures.append(error)

    with subprocess.Popen([*command, "serve", "--port", "0", "-w", work], stderr=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http://[\d.:]+", server.stderr.readline())[0]
            before = fetch(counting := f"{url}/sparql?{urlencode({'query': _COUNT})}")
            refresh = subprocess.Popen([*command, "augment", pages, "-w", work], stdout=subprocess.DEVNULL)
            with ThreadPoolExecutor(CLIENTS) as pool:
                list(pool.map(client, range(CLIENTS)))
            print(f"{len(failures)} requests failed; the next query saw the new state: {fetch(counting) != before}")
        finally:
            server.terminate()
    print("| path | requests | median, ms | 95th percentile, ms |")
    for path, found in sorted(latencies.items()):
        cuts = statistics.quantiles(found, n=20)
        print(f"| {path} | {len(found):,} | {cuts[9] * 1000:.0f} | {cuts[18] * 1000:.0f} |")
    shutil.rmtree(work)


if __name__ == "__main__":
    main()
