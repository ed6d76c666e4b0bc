"""Each action of review, by keyboard in a real browser, and its result after a restart and a refresh."""

import re

from playwright.sync_api import expect
from support import EX, infobox, table

from kgaug.interpret import Pin
from kgaug.structure import Structure
from kgaug.workspace.table_decisions import table_decision

HEAD = "城市|国家|结好年份"
MARKUP = "&lt;img src=x onerror=alert(1)&gt;|法国|2001年"
KB = """:长度 a owl:FunctionalProperty ; rdfs:label "长度" . :青石桥 rdfs:label "青石桥" ; :长度 "99米" .
:houston rdfs:label "美国休斯敦市" . :德国 rdfs:label "德国" ."""


def twinned(project, title, *rows):
    project.page(title, "<h2>友好城市</h2>", table(HEAD, *rows))


def values(project, name, *statuses):
    return {value for _, own, value in project.facts(*statuses) if own == name}


def keys(tab, typed, notice=None):
    """Press keys without waiting between them, and then wait for a notice."""
    for key in typed:
        tab.keyboard.press(key)
    if notice:
        expect(tab.locator(".notice")).to_contain_text(notice)


def enter(tab, key, text):
    tab.keyboard.press(key)
    tab.keyboard.press("Control+a")
    tab.keyboard.insert_text(text)
    with tab.expect_navigation():
        tab.keyboard.press("Enter")


def test_a_table_is_corrected_for_its_kind_after_a_preview_and_undone_in_one_step(project, serve, tab, misfits):
    twinned(project, "深圳", "休斯敦|美国|1986年", "纽伦堡|德国|1997年", MARKUP)
    twinned(project, "青石", "波城|法国|2001年", "奈良|日本|2004年")
    project.page("白沙商行", "<h2>门店</h2>", table("负责人|门店", "林一舟|东湖店", "周小禾|南岭店"))
    project.augment(threshold=0)
    folder = project.workspace.folder.path
    with serve(folder) as url:
        tab.goto(f"{url}/tables")
        assert misfits() == []
        tab.get_by_role("link", name="深圳 › 友好城市").click()
        expect(tab.locator(".drawn")).to_contain_text("<img src=x")
        tab.get_by_label("国家", exact=True).select_option("qualifier")
        keys(tab, "c")
        expect(tab.locator(".outcome")).to_contain_text("facts on 2 pages")
        assert (misfits(), project.workspace.review().decisions()) == ([], [])
        tab.get_by_label("the words for it").fill("伙伴城市")
        keys(tab, ["Escape", "y"])  # what she has not seen is previewed, and not applied
        expect(tab.locator(".entering")).to_contain_text("青石 伙伴城市 波城")
        keys(tab, "y", "--relation '伙伴城市' --role '#1=qualifier' --confirm --everywhere")

        tab.goto(f"{url}/table?page=白沙商行&position=0")
        keys(tab, "ny", "holds nothing")
    twinned(project, "东湖", "里加|拉脱维亚|2002年", "河内|越南|2003年")
    project.augment()
    assert project.facts()["东湖", "伙伴城市", "里加"].qualifiers["国家"] == "拉脱维亚"
    assert {name for _, name, _ in project.facts()} == {"伙伴城市"}

    review = project.workspace.review()
    shown = review.table("东湖#0")
    with review.context() as context, project.workspace.folder.decisions() as log:
        where = shown.at.page, context.pages.article(shown.at.page), 0, shown.reading
        log.add(table_decision("some-model", *where, Pin(Structure("none")), by_model=True))
    with serve(folder) as url:
        tab.goto(f"{url}/language?to=zh&back=/decisions")
        expect(tab.get_by_role("row", name=re.compile("some-model"))).to_contain_text("语言模型")
        assert misfits() == []
        tab.get_by_role("row", name=re.compile("伙伴城市")).get_by_role("button", name="撤销").click()
        expect(tab.locator(".notice")).to_contain_text("已撤销：“纠正「深圳 › 友好城市」")
        assert values(project, "国家") == {"美国", "德国", "法国", "日本"}
        tab.goto(f"{url}/preview?action=undo&author=some-model&back=/decisions")
        keys(tab, "y", "没有可用的内容")
    assert "越南" in values(project, "国家")


def test_facts_columns_and_properties_are_judged_and_renamed(project, serve, tab, misfits):
    rows = ("休斯敦|美国|1986年", "纽伦堡|德国|1997年", "釜山|韩国|2007年")
    twinned(project, "深圳", *rows)
    project.augment(threshold=1)
    with serve(project.workspace.folder.path) as url:
        tab.goto(f"{url}/facts?property=友好")
        first, second, third = (line.split()[2] for line in tab.locator(".list > a").all_inner_texts())
        expect(tab.locator(".marked b")).to_have_text(first)
        assert misfits() == []
        keys(tab, "rar", f"Rejected: 深圳 · 友好城市 · {third} (")
        keys(tab, "u", f"Undone: “Rejected: 深圳 · 友好城市 · {third}")
        keys(tab, "A", "1 fact that was rejected or is in conflict stays so")

        tab.goto(f"{url}/facts?entity=美")
        tab.get_by_role("link", name="List its facts").click()
        tab.get_by_role("button", name="Filter").click()
        expect(tab.locator(".list > a")).to_have_count(3)
        enter(tab, "p", "所在国")
        expect(tab.locator(".notice")).to_contain_text(
            "Renamed to 所在国: the column 国家 of 深圳 › 友好城市 (3 facts)"
        )
        expect(tab.locator(".list .property")).to_have_text(["所在国"] * 3)
        keys(tab, "u", "Undone")
        expect(tab.locator(".list .property")).to_have_text(["国家"] * 3)
        keys(tab, "eRy", "That holds for all tables of this kind")

        with project.workspace.job("augment"):
            tab.goto(f"{url}/vocabulary?q=友好")
            enter(tab, "p", "伙伴城市")
            keys(tab, "y", "will be in force when the current or the next run ends")
            expect(tab.locator(".warning")).to_contain_text("The new property 友好城市 is mapped to 伙伴城市")
            assert misfits() == []
    twinned(project, "深圳", "筑波|日本|2004年", *rows)
    project.augment()
    assert values(project, "伙伴城市") == {"筑波", second, third}
    assert values(project, "国家", "rejected") == {"日本", "美国", "德国", "韩国"}


def test_entities_are_found_linked_merged_and_split_and_a_conflict_is_ended(project, serve, tab, misfits):
    project.kb(KB)
    twinned(project, "深圳", "休斯敦|美国|1986年", "纽伦堡|德国|1997年")
    twinned(project, "青石", "侯斯顿|美国|2001年", "科隆|德国|2004年")
    project.page("青石桥", infobox(长度="120米", 设计者="许青"))
    project.augment(threshold=0)
    folder = project.workspace.folder.path
    with serve(folder) as url:
        tab.goto(f"{url}/facts?property=友好城市&entity=休斯")
        keys(tab, "o")
        expect(tab.locator(".entities li").first).to_contain_text("linked now")
        assert misfits() == []
        keys(tab, "2", "On 深圳, 休斯敦 is 美国休斯敦市")
        expect(tab.locator(".list .badge")).to_have_text(["accepted"])

        enter(tab, "/", "斯顿")
        assert misfits() == []
        keys(tab, "1m")
        expect(tab.locator("h1")).to_contain_text("the same as 侯斯顿")
        enter(tab, "f", "休斯敦市")
        keys(tab, "1y", "is merged into 美国休斯敦市")
        expect(tab.locator("h1")).to_have_text("美国休斯敦市")
        assert misfits() == []

        tab.goto(f"{url}/entity?iri={EX}德国")
        keys(tab, "s", "tick the pages")
        tab.get_by_label("青石").check()
        keys(tab, "sy", "德国 is another entity on 青石")

        tab.goto(f"{url}/conflicts")
        assert misfits() == []
        keys(tab, "b", "side by side")
        keys(tab, "u", "Undone")
        keys(tab, "1", "The KB's value 99米 is overruled")
    project.augment(relearn=True)
    facts = project.facts()
    assert (
        facts["深圳", "友好城市", "休斯敦"].object.iri
        == facts["青石", "友好城市", "侯斯顿"].object.iri
        == EX + "houston"
    )
    assert facts["纽伦堡", "国家", "德国"].object.iri == EX + "德国" != facts["科隆", "国家", "德国"].object.iri
    assert project.select("SELECT ?length { :青石桥 :长度 ?length }") == [("120米",)]
    with serve(folder) as url:
        tab.goto(f"{url}/entity?iri={EX}青石桥")
        expect(tab.locator(".overruled")).to_have_text("99米")
        assert "99米" in tab.request.get(f"{url}/removals.nt").text()
