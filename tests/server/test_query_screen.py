import csv
import io
from urllib.parse import urlencode

import psutil
import pytest
from playwright.sync_api import expect
from support import wait_until

PAIRS = "SELECT * { VALUES ?a { %s } VALUES ?b { %s } }" % ((" ".join(map(str, range(30))),) * 2)
ENDLESS = "SELECT (COUNT(*) AS ?n) { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(8)) + " }"


def run(tab, sparql):
    tab.locator("textarea").fill(sparql)
    tab.keyboard.press("Control+Enter")


def test_each_example_has_an_answer_that_fits(server, tab, misfits):
    tab.goto(f"{server}/query")
    for name, shown in (
        ("New facts", "深圳"),
        ("The least certain", "0."),
        ("Facts by page", "深圳.html"),
        ("Qualifiers", "结好年份"),
    ):
        tab.get_by_role("link", name=name).click()
        expect(tab.locator("#answer table")).to_contain_text(shown)
        assert misfits() == []


def test_the_coloured_copy_lies_exactly_under_the_text(server, tab):
    tab.goto(f"{server}/query")
    expect(tab.locator("[data-token=keyword]").first).to_have_text("SELECT")
    heights = """(field) => {
        field.style.height = 0;
        return [field.scrollHeight, field.previousElementSibling.clientHeight];
    }"""
    for width in (390, 1280):
        tab.set_viewport_size({"width": width, "height": 800})
        typed, coloured = tab.locator("textarea").evaluate(heights)
        assert typed == pytest.approx(coloured, abs=2)


def test_names_are_completed_to_iris_and_the_answer_shows_names(server, tab):
    tab.goto(f"{server}/query")
    tab.keyboard.press("e")
    tab.locator("textarea").fill("SELECT ?city { ")
    for typed, offered in (("<法国", "法国"), ("<首", "首都")):
        tab.keyboard.insert_text(typed)
        expect(tab.get_by_role("option").first).to_contain_text(offered)
        tab.keyboard.press("Enter")
    tab.keyboard.insert_text("?city }")
    tab.keyboard.press("Control+Enter")
    assert "/property/首都>" in tab.locator("textarea").input_value()
    expect(tab.locator("#answer td a")).to_have_text("巴黎")


def test_all_rows_are_counted_and_downloaded_though_not_all_are_shown(server, tab):
    tab.goto(f"{server}/query?{urlencode({'query': PAIRS})}")
    expect(tab.get_by_role("status")).to_have_text("900 rows")
    expect(tab.locator("#answer tbody tr")).to_have_count(500)
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download as CSV").click()
    rows = list(csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert (rows[0], len(rows)) == (["a", "b"], 901)


def test_a_slip_is_named_and_selected_and_the_query_outlasts_back_and_the_other_language(server, tab):
    tab.goto(f"{server}/query")
    run(tab, "ASK { ?s ?p ?o }")
    expect(tab.get_by_role("status")).to_have_text("Yes")
    run(tab, "# 𠮷\nSELECT * { ?s ?p '𠮷' } LIMT 3")
    expect(tab.get_by_role("alert")).to_contain_text("did you mean LIMIT?")
    assert (
        tab.locator("textarea").evaluate("(field) => field.value.slice(field.selectionStart, field.selectionEnd)")
        == "LIMT"
    )
    tab.get_by_role("link", name="中文").click()
    expect(tab.get_by_role("alert")).to_contain_text("是不是想写 LIMIT？")
    tab.locator("textarea").fill("SELECT unfinished")
    tab.get_by_role("link", name="English").click()
    expect(tab.get_by_role("heading", name="Query")).to_be_visible()
    expect(tab.locator("textarea")).to_have_value("SELECT unfinished")
    expect(tab.locator("#answer")).to_be_empty()
    tab.evaluate("history.go(-3)")
    expect(tab.locator("textarea")).to_have_value("ASK { ?s ?p ?o }")
    expect(tab.get_by_role("status")).to_have_text("Yes")


@pytest.mark.parametrize("leave", ["Escape", "link"])
def test_a_query_that_is_stopped_or_left_ends_its_process(example, serve, tab, leave):
    def answering():
        return {process for process in psutil.Process().children() if "kgaug.server.query_process" in process.cmdline()}

    others = answering()
    with serve(example.workspace.folder.path, seconds=600) as url:
        tab.goto(f"{url}/query?{urlencode({'query': ENDLESS})}")
        expect(tab.get_by_role("status")).to_have_text("The query is running…")
        (process,) = wait_until(lambda: answering() - others, "a process answers the query")
        if leave == "Escape":
            tab.keyboard.press("Escape")
            expect(tab.get_by_role("status")).to_have_text("The query was stopped.")
        else:
            tab.get_by_role("link", name="Overview").click()
        wait_until(lambda: not process.is_running(), "the process has ended", seconds=30)


def test_a_query_runs_without_scripts(server, browser):
    with browser.new_context(java_script_enabled=False, locale="en") as context:
        tab = context.new_page()
        tab.goto(f"{server}/query")
        tab.get_by_role("button", name="Run the query").click()
        assert "深圳" in tab.locator("#answer table").inner_text()
