import re

from support import infobox, table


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
