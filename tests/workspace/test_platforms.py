"""Other users, other processes and other systems."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from support import Project, infobox, wait_until

import kgaug
from kgaug.workspace import folder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's users and signals")

BOX = infobox(长度="120米", 设计者="许青", 所在地="青石县")
ROOT = Path(kgaug.__file__).parent.parent

# Reads a workspace as a user who may not write to it, and does a worker's job on its page.
AS_READER = """
import io, json, os, sys
import kgaug
from kgaug.corpus.corrections import NO_CORRECTIONS
from kgaug.pipeline.steps import WorkerSetup, extract_step
from kgaug.workspace.ledger import pack
from kgaug.workspace.pages import Pages
def read(path):
    workspace = kgaug.Workspace(path)
    workspace.export(out := io.BytesIO(), "nt", whole=True, provenance=True)
    workspace.export(out, "decisions")
    state = workspace.folder.state()
    setup = WorkerSetup(workspace.folder.part("kb", state.kb.name), workspace.folder.part("corpus", state.corpus))
    with workspace.folder.reading() as ledger:
        claims = [extract_step(setup, (key, pack(Pages(ledger).article(key)), NO_CORRECTIONS, capture.file)).topics for key, capture in Pages(ledger)]
    return [len(workspace.runs()), bool(workspace.query('ASK { ?s ?p "120米" }')), len(out.getvalue()), claims]
print(json.dumps(read(sys.argv[1])))  # its own copy, so that all is imported while that is still allowed
if os.getuid() == 0:
    os.setgid(65534), os.setuid(65534)
print(json.dumps(read(sys.argv[2])))
"""


@pytest.fixture
def public():
    """A project in a folder that other users may enter."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        yield Project(Path(scratch))


def test_a_user_who_may_not_write_can_query_export_and_work_as_a_dask_worker(public):
    public.extracted("青石桥", BOX)
    public.workspace.review().reject(public.facts()["青石桥", "设计者", "许青"].id)
    path = public.workspace.folder.path
    copy = shutil.copytree(path, public.folder / "copy")
    for entry in (path, *path.rglob("*")):
        entry.chmod(entry.stat().st_mode & 0o555)
    done = subprocess.run([sys.executable, "-c", AS_READER, copy, path], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    owner, reader = map(json.loads, done.stdout.splitlines())
    assert (reader, reader[:2]) == (owner, [1, True])


def test_the_documented_backup_ends_under_a_busy_writer_and_restores(project):
    def write():
        with project.workspace.folder.writing() as ledger:
            while not stop.is_set():
                ledger.state.corpus_size += 1
                ledger.commit()
                busy.set()

    facts = project.extracted("青石桥", BOX)
    project.workspace.review().reject(facts["青石桥", "设计者", "许青"].id)
    statement = re.search(r'"(VACUUM INTO .*)"', (ROOT / "docs/operating.md").read_text("utf-8"))[1]
    Path("backup").mkdir()
    stop, busy = threading.Event(), threading.Event()
    (writer := threading.Thread(target=write)).start()
    try:
        assert busy.wait(60)
        for name in ("ledger", "decisions"):
            with closing(sqlite3.connect(f"kgaug-workspace/{name}.sqlite")) as database:
                database.execute(statement.replace("$name", name).replace("$to", "backup"))
    finally:
        stop.set()
        writer.join()
    project.workspace = kgaug.Workspace("backup", workers=1)
    run = project.workspace.augment()
    assert run.id == 2
    assert run.added == 0
    assert run.removed == 1
    assert project.ids() < {fact.id for fact in facts.values()}


def test_no_file_is_open_in_a_folder_that_is_renamed_into_place(project, monkeypatch):
    """Windows refuses such a rename."""
    renamed = {}

    def rename(path, target, real=Path.rename):
        process = psutil.Process()
        held = [file.path for file in (*process.open_files(), *process.memory_maps())]
        if path.suffix == ".part":
            renamed[path.parent.name] = [name for name in held if name.startswith(str(path))]
        return real(path, target)

    monkeypatch.setattr(Path, "rename", rename)
    project.extracted("青石桥", BOX)
    assert renamed == {"kb": [], "corpus": [], "snapshots": []}


def test_a_folder_that_cannot_be_removed_is_left_whole(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "in use by another process")

    (tmp_path / "kb").mkdir()
    (tmp_path / "kb/store").touch()
    monkeypatch.setattr(Path, "rename", refuse)
    folder.remove(tmp_path / "kb")
    assert (tmp_path / "kb/store").exists()


def test_workers_end_with_a_run_that_is_killed():
    script = """
import time
from kgaug.pipeline.workers import Workers
with Workers(2) as workers:
    for _ in workers.map(time.sleep, [0, *[600] * 9], lambda _: 1):
        print("started", flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as run:
        assert run.stdout.readline() == b"started\n"
        workers = psutil.Process(run.pid).children()
        run.kill()

    def alive():
        return [process for process in workers if process.is_running() and process.status() != psutil.STATUS_ZOMBIE]

    assert len(workers) >= 2
    try:
        wait_until(lambda: not alive(), "the workers have ended", seconds=50)  # idle ones leave anyway after a minute
    finally:
        for worker in alive():
            worker.kill()


def test_only_the_workspace_speaks_sql_to_the_ledger():
    speakers = set()
    for file in (ROOT / "kgaug").rglob("*.py"):
        if re.search(r"ledger\.(execute|value|column)", file.read_text("utf-8")):
            speakers.add(file.parent.name)
    assert speakers == {"workspace"}
