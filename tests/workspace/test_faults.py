import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support import Project, infobox, table, triple, unpack

import kgaug

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it uses Linux's signals and limits")

# Runs the command, and signals itself on entering kgaug's own code for the nth time.
AT_NTH_CALL = """
import os, signal as signals, sys
signals.signal(signals.SIGINT, signals.default_int_handler)  # a job in the background inherits it as ignored
from kgaug.cli import main
import kgaug.api
left, signal = int(sys.argv.pop(1)), int(sys.argv.pop(1))
def count(frame, *_):
    global left
    if "/kgaug/workspace/" in frame.f_code.co_filename or "/kgaug/pipeline/" in frame.f_code.co_filename:
        left -= 1
        if not left:
            os.kill(os.getpid(), signal)
import kgaug.pipeline.job
kgaug.pipeline.job._SECONDS_A_COMMIT = 0
sys.settrace(count)  # which is told of calls alone, as long as it returns None
try:
    main()
finally:
    print("calls", -left, file=sys.stderr)
"""


def night(project, number):
    project.kb(f':青石县 rdfs:label "青石县" ; :版本 {number} .')
    for name in ("甲桥", "乙桥", "丙桥"):
        project.page(
            name,
            infobox(长度=f"{number}0米", 设计者="许青"),
            table("名称|高度", "东塔|3米", "西塔|4米", caption="桥塔"),
        )


def state(project):
    lengths = project.select("SELECT ?s ?length { ?s <urn:kgaug:property:长度> ?length }")
    return set(project.facts()), set(lengths)


class SecondNight:
    """A project that has had one run, and whose next can be stopped again and again."""

    def __init__(self, folder):
        self.project, self._saved = Project(folder), folder / "saved"
        night(self.project, 1)
        self.project.augment()
        self.earlier = state(self.project)
        shutil.copytree(self.project.workspace.folder.path, self._saved)
        night(self.project, 2)
        self.calls = int(self.run(stop_at=0, blow=0).stderr.split()[-1])
        self.later = state(self.project)

    def run(self, stop_at, blow):
        shutil.rmtree(self.project.workspace.folder.path)
        shutil.copytree(self._saved, self.project.workspace.folder.path)
        command = [sys.executable, "-c", AT_NTH_CALL, str(stop_at), str(int(blow)), "augment", "--workers", "1"]
        return subprocess.run(command, cwd=self.project.folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def second_night(tmp_path_factory):
    return SecondNight(tmp_path_factory.mktemp("stopped"))


@pytest.mark.parametrize("third", range(3), ids=["early", "midway", "late"])
@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT], ids=["kill -9", "Ctrl-C"])
def test_a_run_that_is_stopped_anywhere_leaves_a_whole_state_and_resumes(second_night, blow, third):
    project, calls = second_night.project, second_night.calls
    stop_at = 1 + random.Random(f"{blow} {third}").randrange(calls * third // 3, calls * (third + 1) // 3)
    stopped = second_night.run(stop_at, blow)
    assert stopped.returncode, stopped.stderr
    assert "Traceback" not in stopped.stderr
    assert state(project) in (second_night.earlier, second_night.later)
    project.workspace.augment()
    assert state(project) == second_night.later != second_night.earlier
    assert not list(project.workspace.folder.path.glob("*/*.part"))


@pytest.mark.parametrize("room", [2**12, 2**15, 2**16])
def test_a_full_disk_gives_one_line_and_loses_nothing(project, room):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    night(project, 1)
    project.augment()
    earlier = state(project)
    night(project, 2)
    failed = project.run_process("augment", preexec_fn=fill_disk)
    assert failed.returncode == 1
    assert "Traceback" not in failed.stderr
    assert state(project) == earlier
    assert project.workspace.augment().facts["retracted"] == 3


def test_a_second_writer_is_refused_while_readers_go_on(project):
    night(project, 1)
    project.augment()
    with project.workspace.job("augment") as job:
        job.ledger.execute("DELETE FROM facts")
        refused = project.run_process("augment")
        assert refused.returncode == 1
        assert "in use by another writer" in refused.stderr
        assert project.run("query", 'ASK { ?s ?p "10米" }').stdout == "true\n"
        assert "10米" in project.run("export").stdout


def test_a_newer_format_is_refused_by_name(project):
    project.loaded()
    with closing(sqlite3.connect(project.workspace.folder.ledger_file)) as ledger:
        ledger.execute("PRAGMA user_version = 99")
    assert "workspace format 99" in project.run("export").stderr


def test_the_projections_are_rebuilt_from_the_ledger(project):
    night(project, 1)
    project.augment()
    before = state(project)
    for kind in ("kb", "corpus", "snapshots"):
        shutil.rmtree(project.workspace.folder.path / kind)
    assert project.run_process("augment").returncode == 0
    assert state(project) == before


@pytest.mark.parametrize("stored", sorted(Path(__file__).parent.glob("format-*.tar.xz")), ids=lambda path: path.name)
def test_a_stored_workspace_of_each_format_opens_whole(project, stored):
    unpack(stored, project.folder)
    workspace = kgaug.Workspace(project.folder / "stored", workers=1)
    statuses = {triple(fact): fact.status for fact in workspace.facts("accepted", "rejected", "retracted")}
    assert statuses["深圳", "友好城市", "休斯敦"] == "accepted"
    assert (statuses["深圳", "车牌代码", "粤B"], statuses["法国", "首都", "巴黎"]) == ("rejected", "retracted")
    assert workspace.query('ASK { ?city rdfs:label "布里斯班"@zh . ?shenzhen ?p ?city ; rdfs:label "深圳"@zh }')
    assert [run.action for run in workspace.runs()] == ["augment", "review", "forget"]
    assert workspace.explain(next(workspace.facts()).id).supports[0].excerpt
    assert [decision.action for decision in workspace.review().decisions()] == ["reject"]
    workspace.augment(relearn=True)
    assert ("深圳", "车牌代码", "粤B") in map(triple, workspace.facts("rejected"))
    assert ("深圳", "友好城市", "休斯敦") in map(triple, workspace.facts())
