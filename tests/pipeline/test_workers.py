import contextlib
import json
import subprocess
import sys
from unittest import mock

import pytest
from distributed import Client
from support import Project, free_port, infobox, small_batches, table

import kgaug
from kgaug.pipeline.workers import Workers
from kgaug.progress import Progress


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Sixty pages, and their facts as one process finds them."""
    project = Project(tmp_path_factory.mktemp("corpus"))
    for n in range(60):
        rows = table("书名|出版日期", f"旧事{n % 7}集|2009年8月{n % 5 + 1}日", f"回忆{n}录|2012年", caption="著作")
        project.page(f"作者{n}号", infobox(出生地="青石县"), rows)
    project.augment()
    return project


def assert_gives_the_same(corpus, workspace):
    """Run in ten batches of pages, which is more than two workers are handed at once."""
    with mock.patch("kgaug.pipeline.workers._BATCH_ITEMS", 6), small_batches(20):
        workspace.augment(corpus.pages, corpus.kb_file)
    assert list(workspace.facts()) == list(corpus.workspace.facts())
    assert graph_of(workspace) == graph_of(corpus.workspace)


def graph_of(workspace):
    query = "SELECT * { GRAPH ?graph { ?s ?p ?o } FILTER (?p != prov:startedAtTime) }"
    return {tuple(row) for row in workspace.query(query)}


def test_a_pool_gives_the_same_facts_as_one_process(corpus):
    assert_gives_the_same(corpus, kgaug.Workspace(corpus.folder / "pool", workers=2))


def test_items_are_taken_only_as_results_are():
    with Workers(2) as workers:
        results = workers.map(abs, items := iter(range(10_000)), lambda _: 1)
        assert next(results) == 0
        assert next(items) < 50


def test_dask_gives_the_same_facts_though_a_worker_is_killed(corpus, tmp_path):
    def start(*arguments):
        on_loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *on_loopback]
        return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    class Saboteur(Progress):
        def stage(self, name, total=None):
            return contextlib.nullcontext(lambda _: name == "Extracting facts" and processes[1].kill())

    address = f"tcp://127.0.0.1:{(port := free_port())}"
    processes = [start("scheduler", "--port", str(port), "--scheduler-file", str(tmp_path / "s.json"))]
    processes += [
        start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)) for _ in range(2)
    ]
    try:
        with Client(address, timeout=90, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=90)
        assert json.loads((tmp_path / "s.json").read_text())["address"] == address
        assert_gives_the_same(corpus, kgaug.Workspace(corpus.folder / "dask", scheduler=address, progress=Saboteur()))
        assert processes[1].wait() < 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
