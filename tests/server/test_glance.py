"""A troubled night, as the overview, the report and the terminal tell it."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect
from support import Project, get, infobox, table, wait_until

import kgaug
from kgaug import views
from kgaug.views.glance import Glance
from kgaug.workspace.runs import Asked, Run

NOTES = "<h2>备注</h2>" + table("城市|国家", "休斯敦|美国", "纽伦堡|德国")


@pytest.fixture(scope="module")
def nights(tmp_path_factory):
    """On the second night, a bridge gets another length, a page is cut off and a file is empty. Verdicts follow."""
    project = Project(tmp_path_factory.mktemp("nights"))
    project.page("青石桥", infobox(长度="120米", 宽度="8米"), NOTES)
    project.page("白石桥", infobox(长度="60米", 宽度="5米"))
    pins = project.pins({"file": "青石桥.html", "table": 1, "interpretations": [{"about": "none", "key": None}]})
    project.augment(interpretations=pins)
    project.page("青石桥", infobox(长度="135米", 宽度="8米"), NOTES)
    project.page("安全验证", "<p>请稍候</p>", file="白石桥.html")
    (project.pages / "空.html").touch()
    assert project.augment().needs_attention
    review = project.workspace.review("keeper")
    for verdict in (review.reject, review.accept):
        verdict(project.facts("all")["青石桥", "宽度", "8米"].id)
        review.apply()
    return project


def terminal(project, *arguments):
    done = project.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def lengths(workspace):
    return {fact.object_label for fact in workspace.facts() if fact.predicate.label == "长度"}


def test_the_overview_leads_from_a_troubled_night_to_its_facts_and_tables(nights, serve, tab, misfits):
    with serve(nights.workspace.folder.path) as url:
        tab.goto(url)
        expect(tab.locator(".heading").first).to_contain_text(
            re.compile(r"needs a look\s+\d{4}-\d\d-\d\d \d\d:\d\d UTC")
        )
        expect(tab.locator("#trouble")).to_contain_text("it no longer gives any fact; its facts stay")
        expect(tab.get_by_role("row").filter(has_text="Decisions applied")).to_contain_text("3–4")
        assert misfits() == []

        tab.get_by_role("link", name="Its facts").click()
        expect(tab.locator("main")).to_contain_text("60米")
        tab.go_back()
        tab.get_by_role("link", name="青石桥", exact=True).first.click()
        expect(tab.locator("tbody tr")).to_have_text(
            [re.compile(r"−\s+青石桥\s+长度\s+120米\s+retracted"), re.compile(r"\+\s+青石桥\s+长度\s+135米\s+accepted")]
        )
        assert misfits() == []

        tab.get_by_role("link", name="removed · 1").click()
        expect(tab.locator("tbody tr")).to_contain_text(["120米"])
        expect(tab.locator("tbody tr")).to_have_count(1)

        tab.goto(f"{url}/language?to=zh")
        expect(tab.locator("#trouble")).to_contain_text("不再产出任何事实；原有事实保留")
        expect(tab.locator("#trouble")).to_contain_text("文件是空的")
        assert misfits() == []
        tab.locator("a[href^='/silent']").click()
        expect(tab.locator("tbody tr")).to_contain_text(["青石桥 › 备注"])
        assert misfits() == []


def test_a_run_is_undone_by_keyboard_and_stays_so_after_a_restart_and_a_refresh(nights, serve, tab, misfits, tmp_path):
    workspace = kgaug.Workspace(shutil.copytree(nights.folder, tmp_path / "copy") / "kgaug-workspace", workers=1)
    with serve(workspace.folder.path) as url:
        tab.goto(url)
        tab.keyboard.type("oU")
        expect(tab.get_by_role("button", name="Undo run 2")).to_be_visible()
        assert misfits() == []
        tab.get_by_role("button", name="Undo run 2").press("Enter")
        expect(tab.get_by_role("status")).to_contain_text(
            "Run 2 is undone. Facts taken out: 1. Put back: 1. kgaug undo 2"
        )
        assert lengths(workspace) == {"120米", "60米"}
        tab.keyboard.press("u")
        expect(tab.get_by_role("status")).to_contain_text("Run 5 is undone")
        assert lengths(workspace) == {"135米", "60米"}
        tab.keyboard.press("u")
        expect(tab.get_by_role("status")).to_contain_text("Run 6 is undone")
        tab.reload()
        expect(tab.get_by_role("status")).to_have_count(0)
    workspace.augment()
    with serve(workspace.folder.path) as url:
        tab.goto(f"{url}/runs")
        expect(tab.get_by_role("row").filter(has_text="undone")).to_have_count(3)
        assert misfits() == []
    assert lengths(workspace) == {"120米", "60米"}


def test_an_action_that_is_refused_says_why_on_its_screen(nights, serve, tab):
    with serve(nights.workspace.folder.path) as url, nights.workspace.folder.writing():
        tab.goto(f"{url}/language?to=zh&back=/runs/2")
        tab.keyboard.press("U")
        tab.get_by_role("button", name="撤销第 2 次运行").click()
        expect(tab.get_by_role("alert")).to_contain_text("工作区正被另一次运行占用")
        assert tab.url == f"{url}/runs/2"


def test_an_error_is_in_the_readers_language_and_has_a_way_back(nights, serve, tab, misfits):
    with serve(nights.workspace.folder.path) as url:
        tab.goto(f"{url}/language?to=zh&back=//site.example")
        assert tab.url == f"{url}/"
        for path, status, cause in (
            ("/runs/99", 400, "没有编号为 99 的运行"),
            ("/nowhere", 404, "没有这个页面"),
            ("/runs?skip=x", 400, "参数 skip"),
        ):
            assert tab.goto(url + path, referer=f"{url}/runs").status == status
            expect(tab.get_by_role("alert")).to_contain_text(cause)
        assert misfits() == []
        tab.keyboard.press("b")
        expect(tab).to_have_url(f"{url}/runs")


def test_keys_that_come_while_a_page_loads_are_not_dropped(nights, serve, tab):
    with serve(nights.workspace.folder.path) as url:
        tab.goto(url)
        held = []
        tab.route("**/runs/2", lambda route: held.append(route))
        tab.keyboard.type("of/ab")
        # Playwright calls the handler only while it is itself waiting.
        wait_until(lambda: tab.wait_for_timeout(1) or held, "the page is asked for")
        held[0].continue_()
        expect(tab).to_have_url(f"{url}/runs/2/facts")
        expect(tab.get_by_role("searchbox")).to_have_value("ab")
        tab.keyboard.press("Escape")
        tab.keyboard.press("?")
        expect(tab.locator("#keys")).to_contain_text("Show the keys")
        tab.unroute("**/runs/2")
        tab.go_back()
        expect(tab.get_by_role("heading", level=1)).to_have_text("Run 2 · Refresh")


def test_the_report_tells_the_night_in_the_language_that_is_asked_for(nights, tab, misfits, tmp_path):
    terminal(nights, "report", "--language", "zh", "--out", str(tmp_path / "report.html"))
    tab.goto((tmp_path / "report.html").as_uri())
    expect(tab.locator(".heading")).to_contain_text("第 2 次运行 · 刷新 需要查看")
    expect(tab.locator("#trouble")).to_contain_text("白石桥")
    tab.locator("summary").click()
    expect(tab.locator("details")).to_contain_text("135米")
    assert tab.locator("table:not(.bars):not(:has(th))").count() == 0
    assert misfits() == []


def test_the_report_says_what_it_leaves_out(example, nights, monkeypatch):
    monkeypatch.setattr(views, "_PAGES", 2)
    monkeypatch.setattr(views, "_SILENT_TABLES", 0)
    assert "These are 2 of 5 pages." in example.workspace.report()
    assert "These are 0 of 1 tables." in nights.workspace.report()


def test_whatever_makes_a_run_need_a_look_is_told():
    for cause in ({"renamed_terms": "terms.csv"}, {"kept": 1, "newly_kept": 1}, {"asked": Asked("model", failed=2)}):
        run = Run(1, "2026-01-01T00:00:00Z", pages=100, **cause)
        assert (run.needs_attention, len(Glance(run, []).advice)) == (True, 1)


def test_each_night_has_another_sample(project):
    project.page("青石县", *(infobox(特产=f"第{number}号砚") for number in range(12)))
    samples = []
    for _ in range(3):
        project.augment()
        samples.append(tuple(re.findall(r"第\d+号砚", project.workspace.report().partition("A random sample")[2])))
    assert len(set(samples)) > 1


def test_the_terminal_tells_the_night(nights):
    told = terminal(nights, "runs", "last")
    for part in (
        "Run 2: Refresh",
        "It needs a look.",
        "1 fact added, 1 fact removed",
        "(白石桥): it no longer gives",
        "--accept-loss",
    ):
        assert part in told
    summary = json.loads(terminal(nights, "runs", "2", "--json"))
    assert [(page["title"], page["added"], page["removed"]) for page in summary["pages"]] == [("青石桥", 1, 1)]
    changes = map(json.loads, terminal(nights, "runs", "last", "--facts", "--json").splitlines())
    assert [(change["change"], change["object_label"]) for change in changes] == [
        ("removed", "120米"),
        ("added", "135米"),
    ]
    assert "135米" in terminal(nights, "runs", "2", "--facts")
    assert "备注" in terminal(nights, "runs", "--silent")
    refused = nights.run("runs", "99")
    assert refused.returncode == 2
    assert "no run 99" in refused.stderr


def test_a_workspace_with_only_a_kb_says_what_to_do_and_its_screens_open(project, serve):
    project.loaded()
    assert "No fact" not in project.workspace.report()
    with serve(project.workspace.folder.path) as url:
        assert "No pages have been read yet" in get(f"{url}/")[2]
        for path in ("/runs", "/silent", "/query", "/query/terms", "/reconcile/properties"):
            assert get(url + path, name="青")[0] == 200
