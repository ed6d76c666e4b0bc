from support import infobox, table

from kgaug.pipeline.evaluating import Share

TOWNS = ("东湖镇", "南岭镇", "北川镇", "西河镇")
KB = ':青石县 rdfs:label "青石县" .' + "".join(
    f':{name} rdfs:label "{name}" ; a :镇 ; :所属地区 :青石县 . ' for name in TOWNS
)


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
