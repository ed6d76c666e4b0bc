"""`kgaug match`, and its mappings given back."""

import csv
from urllib.parse import quote

import pytest
from support import EX

TOWNS = ("东湖镇", "南岭镇", "北川镇", "西河镇")
KB = ':青石县 rdfs:label "青石县" .' + "".join(
    f':{name} rdfs:label "{name}" ; a :镇 ; :所属地区 :青石县 . ' for name in TOWNS
)


@pytest.fixture
def towns(project):
    (project.pages / "t1.csv").write_text("名称,上级\n" + "".join(f"{name},青石县\n" for name in TOWNS), "utf-8")
    return project.kb(KB)


def test_match_prints_the_record_of_the_contract(towns):
    (match,) = towns.lines("match", "pages", "--kb", "kb.ttl", "--json")
    assert (match["class"], match["key_column"], match["properties"]) == (EX + "镇", 0, {"1": EX + "所属地区"})
    assert match["cells"][:2] == [[1, 0, EX + "东湖镇"], [1, 1, EX + "青石县"]]


def test_match_answers_semtabs_targets(towns):
    (targets := towns.folder / "targets").mkdir()
    for name, text in {
        "CEA_Targets.csv": '"t1","0","2"\n',
        "CTA_Targets.csv": "t1,0\n",
        "CPA_Targets.csv": "t1,0,1\n",
    }.items():
        (targets / name).write_text(text)
    assert towns.run("match", "pages", "--kb", "kb.ttl", "--semtab", "out", "--targets", "targets").returncode == 0
    answers = {
        task: list(csv.reader((towns.folder / f"out/{task}.csv").read_text("utf-8").splitlines()))
        for task in ("cea", "cta", "cpa")
    }
    assert answers == {
        "cea": [["t1", "0", "2", EX + "南岭镇"]],
        "cta": [["t1", "0", EX + "镇"]],
        "cpa": [["t1", "0", "1", EX + "所属地区"]],
    }


def test_exported_mappings_can_be_edited_and_then_override(towns):
    towns.run("match", "pages", "--kb", "kb.ttl", "--sssom", "out.tsv")
    exported = (towns.folder / "out.tsv").read_text("utf-8")
    curie = "kb1.escaped:" + quote("所属地区").lower()[1:]
    assert f"上级\trdfs literal\tskos:exactMatch\t{curie}\tsemapv:InstanceBasedMatching" in exported
    (towns.folder / "mine.tsv").write_text(exported.replace(curie, "kb1:隶属"), "utf-8")
    towns.augment(mappings=towns.folder / "mine.tsv", threshold=0)
    assert len(towns.select("SELECT * { ?town :隶属 ?county }")) == len(TOWNS)
    (towns.folder / "not.tsv").write_text(
        f"subject_label\tobject_id\tpredicate_modifier\n上级\t{EX}所属地区\tNot\n", "utf-8"
    )
    assert towns.lines("match", "pages", "--mappings", "not.tsv", "--json")[0]["properties"] == {}
