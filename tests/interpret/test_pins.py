"""Interpretations and patterns that a user gives."""

import pytest
from support import table

from kgaug import KgaugError

SHEET = "负责人,门店,开业时间\n林一舟,东湖店,2019年\n周小禾,南岭店,2021年\n"
BY_MANAGER = {"key": 0, "columns": {"1": "attribute", "2": "nothing"}, "row_class": "Person"}
CITIES = ("城市|国家|结好年份", "休斯敦|美国|1986年", "纽伦堡|德国|1997年")


def test_a_pin_sets_the_key_of_a_spreadsheet_and_is_remembered(project):
    (project.pages / "shops.csv").write_text(SHEET, "utf-8")
    project.augment(interpretations=project.pins({"file": "shops.csv", "interpretations": [BY_MANAGER]}))
    assert set(project.facts()) == {("林一舟", "门店", "东湖店"), ("周小禾", "门店", "南岭店")}
    (project.pages / "shops.csv").write_text(SHEET + "许青,北川店,2022年\n", "utf-8")
    project.augment()
    assert ("许青", "门店", "北川店") in project.facts()


def test_what_tables_prints_can_be_edited_and_given_back(project):
    project.page("深圳", "<h2>友好城市</h2>", table(*CITIES))
    (shown,) = project.lines("tables", "pages", "--json")
    shown["interpretations"][0] |= {"pattern": "", "relation": "伙伴城市"}
    project.augment(interpretations=project.pins(shown))
    assert project.facts()["深圳", "伙伴城市", "休斯敦"].qualifiers == {"结好年份": "1986年"}
    words = project.run("tables", "pages").stdout
    assert "The page calls the relation 伙伴城市 (1.00)." in words
    assert "The key is 城市, which names a Place" in words


def test_a_pin_for_a_signature_holds_on_every_page_that_has_it(project):
    project.page("深圳", "<h2>友好城市</h2>", table(*CITIES))
    project.page("青石", "<h2>友好城市</h2>", table(CITIES[0], "波城|法国|2001年", "奈良|日本|2004年"))
    project.page("白沙", "<h2>友好城市</h2>", table("城市|国家", "里昂|法国", "京都|日本"))
    signature = next(shown.reading.signature for shown in project.workspace.tables(project.pages / "深圳.html"))
    given = {"signature": signature, "interpretations": [{"columns": {"1": "nothing"}}]}
    project.augment(interpretations=project.pins(given))
    assert {subject for subject, name, _ in project.facts("accepted", "held") if name == "国家"} == {"里昂", "京都"}


def test_a_pin_may_say_that_a_table_holds_nothing(project):
    project.page("深圳", "<h2>友好城市</h2>", table(*CITIES))
    project.augment(interpretations=project.pins({"file": "深圳.html", "table": 0, "structure": {"shape": "none"}}))
    assert not project.facts("all")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"interpretations": [{"key": 0}]}, "file"),
        ({"file": "a.csv"}, "structure"),
        ({"file": "a.csv", "interpretations": [{"kee": 0}]}, "kee"),
        ({"file": "a.csv", "interpretations": [{"columns": {"1": "owner"}}]}, "owner"),
        ({"file": "a.csv", "interpretations": [{"pattern": "owns"}]}, "no pattern owns"),
    ],
)
def test_a_faulty_pin_is_refused_with_its_line_and_its_cause(project, line, cause):
    with pytest.raises(KgaugError, match=rf"pins.jsonl:1: .*{cause}"):
        project.augment(interpretations=project.pins(line))


def test_a_users_pattern_is_found_and_bound_to_the_kb(project):
    project.kb(':青石队 rdfs:label "青石足球俱乐部" . :x :赞助对象 :y .')
    (patterns := project.folder / "patterns.toml").write_text(
        '[sponsors]\nsubject = ["Organization"]\nrow = ["Organization"]\n'
        "titles = ['赞助']\nkeys = ['赞助商']\nproperties = [\"^赞助对象\"]\n",
        "utf-8",
    )
    project.page("青石足球俱乐部", "<h2>赞助</h2>", table("赞助商|时间", "东湖银行|2019年", "南岭实业公司|2021年"))
    project.augment(patterns=patterns)
    assert project.facts("all")["东湖银行", "赞助对象", "青石足球俱乐部"].wording.startswith("赞助")


def test_a_faulty_pattern_is_refused_by_name(project):
    (patterns := project.folder / "patterns.toml").write_text(
        '[a]\nrow = ["Person"]\nproperties = ["x"]\ntitles = ["("]'
    )
    with pytest.raises(KgaugError, match=r"patterns.toml: .*regular expression"):
        project.augment(patterns=patterns)
