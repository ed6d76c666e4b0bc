import csv
import re
from urllib.parse import quote

import pytest
from support import EX, EXAMPLES, infobox, table

from kgaug.cli.console import count_of
from kgaug.pipeline.evaluating import Share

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


def test_explain_shows_the_cell_the_links_and_the_reason(project, example):
    fact = next(fact for fact in example.facts() if fact.object_label == "南山区")
    shown = project.run("explain", fact.id[:8], "-w", example.workspace.folder.path).stdout
    for part in ("▶ 南山区 ◀", "row 3, column 0", "a relation to the page", "accepted, with confidence", "doubts: "):
        assert part in shown


def test_the_report_is_one_page_that_loads_nothing(project):
    project.page(
        "<script>桥".replace("<", "&lt;"),
        infobox(长度="120米"),
        table("<img src=a>|<img src=b>", header=False),
        file="a.html",
        url="javascript:x",
    )
    project.run("augment", "pages", "--kb", "kb.ttl", "--report", "report.html")
    html = (project.folder / "report.html").read_text("utf-8")
    assert all(
        part in html for part in ("From tables to facts", "&lt;script&gt;桥", "it only lays out the page", "<svg")
    )
    assert not re.search(r"<script|<link|src=|javascript:", html)


def test_evaluate_hides_links_and_facts_and_counts_what_comes_back(project):
    fields = {f"{name}负责人": f"许{name}" for name in "东南西北中甲乙丙丁戊己庚"}
    project.kb(KB + "".join(f':青石县 :{key} "{value}" . ' for key, value in fields.items()))
    rows = table("名称|面积", *(f'<a href="/wiki/{name}">{name}</a>|1' for name in TOWNS), caption="行政区划")
    project.page("青石县", infobox(**fields), rows, url="https://zh.wikipedia.org/wiki/青石县")
    project.augment()
    (figures,) = project.lines("evaluate", "--json")
    assert figures["link_recall"] == {"right": 4, "of": 4}
    assert 0 < figures["recovered"]["right"] == figures["recovered"]["of"] < len(fields)


def test_evaluate_leads_with_facts_from_different_tables_and_says_what_its_figures_leave_out(project):
    project.page("青石桥", infobox(**{f"{name}负责人": f"许{name}" for name in "东南西北中甲乙丙丁戊己庚"}))
    project.page("白沙桥", infobox(长度="80米"))
    project.page("东湖桥", infobox(长度="60米"))
    project.augment(threshold=0)
    for seed in range(5):
        assert {fact.subject.label for fact in project.workspace.sample(3, seed)} == {"青石桥", "白沙桥", "东湖桥"}
    assert len({fact.id for fact in project.workspace.sample(100)}) == 14
    shown = project.run("evaluate").stdout
    assert shown.index("白沙桥") < shown.index("Automatic figures") < shown.index("say nothing of new entities")
    assert "they leave out: 14 of 14." in shown


def test_a_judged_sample_gives_precision_with_an_interval(project, example):
    project.run("evaluate", "--sample", "sample.csv", "--size", "10", "-w", example.workspace.folder.path)
    head, *rows = (project.folder / "sample.csv").read_text("utf-8-sig").splitlines()
    marked = [mark + row for mark, row in zip(["Yes"] * 4 + ["对"] * 4 + ["no", ""], rows, strict=True)]
    (project.folder / "sample.csv").write_text("\r\n".join([head, *marked]), "gb18030")
    assert project.run("evaluate", "--judged", "sample.csv").stdout == "Precision: 88.9% of 9 (56.5% to 98.0%)\n"
    assert Share(0, 0).interval == (0, 1)


def test_settings_come_from_a_file_whose_paths_are_its_own(project):
    (folder := project.folder / "site").mkdir()
    (folder / "kgaug.toml").write_text(
        f"workspace = 'w'\nkb = '{EXAMPLES}/cndbpedia.nt'\ninputs = ['{EXAMPLES}/pages']\nthreshold = 1"
    )
    (run,) = project.lines("--config", "site/kgaug.toml", "augment", "--json")
    assert "accepted" not in run["facts"]
    assert (folder / "w").is_dir()
    held = project.lines("export", "-w", "site/w", "--format", "jsonl", "--status", "held")[0]
    told = project.run("--config", "site/kgaug.toml", "review", "accept", held["id"]).stderr
    assert told.endswith("\n1 fact added, 0 removed.\n")
    assert [run["action"] for run in project.lines("runs", "-w", "site/w", "--json")] == ["augment", "review"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("treshold = 0.9", "unknown field `treshold`; the settings are workspace, workers,"),
        ("[crawl]\ndelay = 'slow'", "Expected `float`, got `str` - at `crawl.delay`"),
        ("kb = ['a.nt', 2]", "Expected `str`, got `int` - at `kb[1]`"),
        ("workers = true", "Expected `int`, got `bool` - at `workers`"),
        ("kb = a.nt", "line 1, column 6"),
    ],
)
def test_a_faulty_setting_is_named_with_its_file_and_its_cause(project, settings, cause):
    (project.folder / "kgaug.toml").write_text(settings)
    refused = project.run("runs")
    assert (refused.returncode, refused.stderr.startswith("kgaug: kgaug.toml: ")) == (2, True)
    assert cause in refused.stderr


@pytest.mark.parametrize(
    ("count", "things", "said"),
    [
        (1200, "new entities", "1,200 new entities"),
        (1, "new entities", "1 new entity"),
        (1, "facts added", "1 fact added"),
        (0, "results", "0 results"),
        (1, "bad lines", "1 bad line"),
    ],
)
def test_a_count_of_one_is_singular(count, things, said):
    assert count_of(count, things) == said
