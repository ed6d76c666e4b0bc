"""The first refresh of a project that version 0.1.0 made."""

import csv
import json
from pathlib import Path

import pytest
from support import EX, infobox, table, unpack

from kgaug.workspace.renaming import renamings


@pytest.fixture
def old(project, monkeypatch):
    unpack(Path(__file__).parent.parent / "workspace/project-0.1.0.tar.xz", project.folder)
    project.folder /= "project"
    monkeypatch.chdir(project.folder)
    return project


def test_it_asks_for_attention_once_and_accounts_for_each_old_fact(old):
    file = old.folder / "kgaug-workspace/renamed-terms.csv"
    assert (old.run("augment", "--dry-run").returncode, file.exists()) == (0, False)
    first = old.run("augment")
    assert first.returncode == 3
    assert "kgaug-workspace/renamed-terms.csv" in first.stderr
    rows = list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))
    then = [json.loads(line) for line in (old.folder / "facts.jsonl").read_text("utf-8").splitlines()]
    assert sorted(row["old_property"] for row in rows for _ in range(int(row["facts"]))) == sorted(
        fact["predicate"] for fact in then if fact["status"] == "accepted"
    )
    assert old.run("augment").returncode == 0


def test_the_table_tells_what_was_kept_renamed_turned_round_and_dropped(project):
    project.kb(':青石县 rdfs:label "青石县" ; :主办方 "许青" .')
    games = table("名称|届数", "青石杯|3", "东湖赛|5")
    pin = {"about": "page", "key": 0, "row_class": "Event", "pattern": "hosts", "columns": {"1": "nothing"}}
    pins = project.pins({"file": "白沙镇.html", "table": 1, "interpretations": [pin]})
    patterns, mappings = project.folder / "patterns.toml", project.folder / "mine.tsv"

    def refresh(name, mapping, **fields):
        project.page("白沙镇", infobox(**fields), games)
        patterns.write_text(f'[hosts]\nrow = ["Event"]\nproperties = ["{name}"]', "utf-8")
        mappings.write_text(f"subject_label\tobject_id\n{mapping}", "utf-8")
        return project.augment(threshold=0, interpretations=pins, patterns=patterns, mappings=mappings)

    assert not refresh("赛事", "", 面积="12平方公里", 海拔="80米", 邮政编码="057100").needs_attention
    run = refresh("^主办方", f"海拔\t{EX}elevation", 面积="12平方公里", 海拔="80米")
    with project.workspace.folder.reading() as ledger:
        assert [row[:4] for row in renamings(ledger, run.id)] == [
            ("赛事", "turned round", "主办方", 2),
            ("海拔", "renamed", "elevation", 1),
            ("邮政编码", "dropped", "", 1),
            ("面积", "kept", "面积", 1),
        ]
