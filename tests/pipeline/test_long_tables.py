from collections import Counter

import pytest
from msgspec.structs import replace

import kgaug
from kgaug.pipeline import blocks

NAMES = [f"{a}{b}{kind}" for a in "东南西北青云砚松" for b in "湖岭川岗石" for kind in ("中学", "小学")]


@pytest.fixture
def sheet(project):
    rows = [f"{name},青石县,{1900 + n}年,{10 + n}" for n, name in enumerate([*NAMES, NAMES[0], NAMES[40]])]
    text = "\n".join(["学校名称,所在地,创办时间,占地面积", *rows, "单位：亩,,,"])
    (project.pages / "学校.csv").write_text(text, "utf-8")
    return project


@pytest.fixture
def short_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "_BLOCK_RECORDS", 30)
    monkeypatch.setattr(blocks, "_EDGE", 24)


def said(workspace):
    return {fact.id: replace(fact, confidence=0) for fact in workspace.facts("accepted", "held", "conflict")}


def test_a_table_gives_the_same_facts_in_blocks_as_whole(sheet, request):
    whole = kgaug.Workspace(sheet.folder / "whole", workers=1)
    tables = whole.augment(sheet.pages, sheet.kb_file, threshold=0).tables
    request.getfixturevalue("short_blocks")
    assert sheet.augment(threshold=0).tables == tables
    assert said(sheet.workspace) == said(whole)
    founded = Counter(fact.subject.iri for fact in sheet.workspace.facts() if fact.object_label.endswith("年"))
    assert len(founded) == founded.total() == len(NAMES) + 2  # namesakes stay apart
    assert {fact.object.lexical[-1] for fact in sheet.workspace.facts() if "面积" in fact.predicate.label} == {"亩"}


def test_a_verdict_and_an_edit_reach_any_block(sheet, short_blocks):
    sheet.augment(threshold=0)
    rejected = [fact for fact in sheet.workspace.facts() if fact.object_label in ("1903年", "1950年", "1979年")]
    review = sheet.workspace.review("keeper")
    review.reject(*(fact.id for fact in rejected))
    assert review.apply().removed == 3
    path = sheet.pages / "学校.csv"
    path.write_text(path.read_text("utf-8").replace("1960年", "1860年"), "utf-8")
    run = sheet.augment()
    assert (run.added, run.removed) == (1, 1)
