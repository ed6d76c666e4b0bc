"""A project that version 0.1.0 made in another folder opens whole, and goes on.

It has pages with and without URLs, an archive, a crawl and JSON Lines. Run 2, which added 北川桥 and made 东湖桥 999 metres
long, was undone. 旧桥 was forgotten. 青石桥 was 7866 metres long when that was rejected, and then 78.66, which 0.1.0
took for the same. `facts.jsonl` is what 0.1.0 exported at the end.
"""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support import EX, unpack

import kgaug
from kgaug.workspace import format_1

REJECTED = {("白沙桥", "许青"), ("青石镇", "057100"), ("青石县", "纽伦堡")}
UNDONE = {("北川桥", "44米"), ("东湖桥", "999米")}


@pytest.fixture
def old(project):
    unpack(Path(__file__).with_name("project-0.1.0.tar.xz"), project.folder)
    os.chdir("project")
    project.workspace = kgaug.Workspace(workers=1)
    return project


def exported_then():
    return [json.loads(line) for line in Path("facts.jsonl").read_text("utf-8").splitlines()]


def pairs(project, *statuses):
    """Return the two ends of each fact, in either order."""
    facts = project.workspace.facts(*statuses)
    return {
        pair
        for fact in facts
        for pair in ((fact.subject.label, fact.object_label), (fact.object_label, fact.subject.label))
    }


def assert_opens_whole(project):
    now = {fact.id: fact for fact in project.workspace.facts("accepted", "rejected", "retracted")}
    assert [(fact["status"], fact["run"]) for fact in exported_then()] == [
        (now[fact["id"]].status, now[fact["id"]].run) for fact in exported_then()
    ]
    assert [run.id for run in project.workspace.runs() if run.undone] == [2]
    actions = [decision.action for decision in project.workspace.review().decisions()]
    assert actions == ["reject"] * 5 + ["accept", "column", "link"]
    assert project.workspace.query('ASK { ?s ?p "75米" }')


def test_it_opens_with_its_facts_runs_and_decisions_and_without_its_secrets(old):
    assert_opens_whole(old)
    assert "hunter2" not in old.exported("jsonl", "accepted", "rejected")


def test_a_user_who_may_not_write_reads_it_and_leaves_it_as_it_is(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    before = old.workspace.folder.ledger_file.read_bytes()
    assert_opens_whole(old)
    assert old.workspace.folder.ledger_file.read_bytes() == before


def test_an_upgrade_that_is_cut_off_leaves_format_1(old, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(format_1, "_guess_home", interrupt)
        old.workspace.runs()
    with closing(sqlite3.connect(old.workspace.folder.ledger_file)) as ledger:
        assert ledger.execute("PRAGMA user_version").fetchone() == (1,)
    assert_opens_whole(old)


@pytest.mark.parametrize("arguments", [(), ("pages", "kb.ttl")], ids=["bare", "named"])
def test_it_refreshes_with_its_decisions_its_undone_run_and_its_minted_iris(old, arguments):
    run = old.workspace.augment(*arguments)
    assert (run.pages, run.pages_missing, run.problems) == (7, 0, [])
    accepted = pairs(old)
    assert pairs(old, "rejected") - accepted >= (REJECTED | UNDONE)
    assert {("东湖桥", "75米"), ("南岭桥", "许青"), ("青石桥", "78.66米")} <= accepted
    assert old.select("SELECT (COUNT(*) AS ?n) { ?city :in ?country }") == [("3",)]
    subjects = {fact.subject.label: fact.subject.iri for fact in old.workspace.facts("accepted", "rejected")}
    then = {fact["subject_label"]: fact["subject"] for fact in exported_then() if fact["status"] != "retracted"}
    for name in ("青石桥", "白沙桥", "东湖桥", "南岭桥", "白沙镇"):
        assert subjects[name] == then[name] != EX + name
    old.workspace.augment(threshold=1)
    assert ("南岭桥", "60米") in pairs(old)


def test_its_decisions_outlast_later_edits_and_can_be_taken_back(old):
    old.workspace.augment()
    county = Path("pages/青石县.html")
    county.write_text(county.read_text("utf-8").replace("1997", "1998"), "utf-8")
    old.workspace.augment()
    assert ("青石县", "纽伦堡") not in pairs(old)
    old.workspace.review().undo(5)
    old.workspace.augment()
    assert ("青石县", "纽伦堡") in pairs(old)


def test_a_page_that_it_had_forgotten_comes_back_with_its_iri_and_its_rejection(old):
    old.workspace.augment()
    old.workspace.augment("pages/旧桥.html")
    assert ("旧桥", "12米") in pairs(old)
    assert ("旧桥", "许青") not in pairs(old)
    (then,) = {fact["subject"] for fact in exported_then() if fact["subject_label"] == "旧桥"}
    assert old.facts()["旧桥", "长度", "12米"].subject.iri == then
