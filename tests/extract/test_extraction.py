import pytest
from support import EX, infobox, table, triple

from kgaug import Datum

CITIES = table("城市|国家|结好年份", "休斯敦|美国|1986年", "纽伦堡|德国|1997年")


def test_the_example_gives_every_kind_and_links_the_countries(example):
    assert {"relational", "key-value", "enumeration", "layout"} <= set(example.run.tables)
    facts = {triple(fact): fact for fact in example.facts()}
    assert len(facts) >= 20
    assert {("华为Mate 20", "运行内存", "6GB"), ("深圳", "景点", "世界之窗"), ("法国", "首都", "巴黎")} <= set(facts)
    facts |= {triple(fact): fact for fact in example.facts("held")}
    for country in ("中国", "法国", "日本"):
        assert facts["二十国集团", "成员国", country].object.iri.endswith(f"/{country}")
    assert facts["深圳", "下辖地区", "南山区"].object.sense == "广东省深圳市下辖区"
    assert ("中国", "首都", "北京") in map(triple, example.facts("known"))


def test_a_column_of_the_pair_is_a_qualifier_and_one_of_the_row_an_attribute(project):
    facts = project.extracted("深圳", "<h2>友好城市</h2>", CITIES)
    assert {key: fact.qualifiers for key, fact in facts.items() if "休斯敦" in key} == {
        ("深圳", "友好城市", "休斯敦"): {"结好年份": "1986年"},
        ("休斯敦", "国家", "美国"): {},
    }
    assert all(fact.asserted for fact in facts.values())
    source = facts["深圳", "友好城市", "纽伦堡"].sources[0]
    assert (source.table, source.row, source.column, source.text) == (0, 2, 0, "纽伦堡")


@pytest.mark.parametrize(
    ("around", "header", "relation"),
    [
        ("<h2>教育</h2><h3>青石县境内主要中学一览表（部分）</h3>", "名称", "中学"),
        ("<h2>教育事业</h2>", "院校名称", "院校"),
        ("<h2>重点学校</h2>", "学校", "重点学校"),
    ],
)
def test_the_relation_is_named_by_a_title_or_by_the_keys_header(project, around, header, relation):
    facts = project.extracted("青石县", around, table(f"{header}|创办时间", "东湖中学|1950年", "南岭中学|1961年"))
    assert facts["青石县", relation, "东湖中学"].status == "accepted"


def test_a_heading_that_names_only_a_topic_gives_no_accepted_fact(project):
    facts = project.extracted(
        "青石县", "<h2>其他</h2>", table("东湖中学|南岭中学|北川中学", "西河中学|白沙中学|青山中学", header=False)
    )
    assert [key for key, fact in facts.items() if fact.status == "accepted"] == []


def test_the_kb_votes_on_an_enumerations_predicate(project):
    project.kb(':青石县 rdfs:label "青石县" ; :著名景点 "青石塔、白沙桥、东湖" .')
    facts = project.extracted(
        "青石县", "<h2>旅游</h2>", table("青石塔|白沙桥|东湖", "南岭寺|北川峡|西河湾", header=False)
    )
    assert [facts["青石县", "著名景点", name].status for name in ("青石塔", "南岭寺")] == ["known", "accepted"]


def test_a_column_of_roles_names_each_relation(project):
    facts = project.extracted("林一舟", "<h2>家族成员</h2>", table("关系|姓名", "父亲|林远山", "长子|林小舟"))
    assert set(facts) == {("林一舟", "父亲", "林远山"), ("林一舟", "儿子", "林小舟")}
    assert facts["林一舟", "儿子", "林小舟"].wording == "长子"


@pytest.mark.parametrize(
    ("heading", "rows", "asserted"),
    [
        ("获奖记录", ("时间|奖项|结果", "2016年|青石奖|获奖", "2018年|白沙奖|提名"), [True, False]),
        ("县长", ("姓名|任期", "林一舟|2010年—2015年", "周小禾|2015年至今"), [False, True]),
    ],
)
def test_what_is_untrue_without_its_qualifiers_is_not_asserted(project, heading, rows, asserted):
    facts = project.extracted("青石县", f"<h2>{heading}</h2>", table(*rows))
    assert [facts[key].asserted for key in sorted(facts, key=lambda key: facts[key].sources[0].row)] == asserted
    assert len(project.select("SELECT * { :青石县 ?p ?o FILTER(?p != rdfs:label) }")) == 1


def test_yearly_figures_are_qualified_and_years_and_totals_are_no_entities(project):
    facts = project.extracted(
        "青石县", table("年份|产量（吨）|增速（%）", "2018年|126|7.8", "2017年|116|7.9", "2016年|102|9.1", "合计|344|")
    )
    assert {key[0] for key in facts} == {"青石县"}
    fact = facts["青石县", "产量", "116"]
    assert (fact.object, fact.qualifiers, fact.asserted, len(facts)) == (Datum("116吨"), {"年份": "2017年"}, False, 6)


def test_a_year_in_brackets_is_a_qualifier(project):
    (fact,) = project.extracted("青石县", infobox(人口="815（2020年）")).values()
    assert (fact.object, fact.qualifiers) == (Datum("815", "integer"), {"时间": "2020年"})


@pytest.mark.parametrize(
    ("key", "text", "datum"),
    [
        ("成立时间", "1979年3月", Datum("1979-03", "gYearMonth")),
        ("建成时间", "前206年", Datum("-0205", "gYear")),
        ("人口", "1.2万", Datum("12000", "integer")),
        ("面积（平方公里）", "78.66", Datum("78.66平方公里")),
        ("邮政编码", "518000", Datum("518000")),
        ("座位", "约500", Datum("约500")),
    ],
)
def test_values_are_typed_and_the_pages_own_text_is_kept(project, key, text, datum):
    (fact,) = project.extracted("青石县", infobox(**{key: text})).values()
    assert (fact.object, fact.object_label) == (datum, text)


@pytest.mark.parametrize("order", [1, -1])
def test_a_box_about_another_person_says_nothing_of_the_pages(project, order):
    facts = project.extracted("林一舟", *[infobox("林一舟", 出生="1950年"), infobox("林小舟", 出生="1980年")][::order])
    assert set(facts) == {("林一舟", "出生日期", "1950年"), ("林小舟", "出生日期", "1980年")}


def test_new_entities_are_joined_by_their_links_and_never_by_name_alone(project):
    for title in ("青石县", "白沙县"):
        rows = table("名称|创办时间", '<a href="/item/7">东湖中学</a>|', "实验小学|", "南岭中学|", caption="学校")
        project.page(title, rows.replace("<td></td>", "<td>-</td>"), url=f"https://baike.example.org/item/{title}")
    project.augment()
    facts = project.facts("all")
    same = [
        facts["青石县", "学校", name].object.iri == facts["白沙县", "学校", name].object.iri
        for name in ("东湖中学", "实验小学")
    ]
    assert same == [True, False]


def test_new_entities_are_joined_where_their_facts_agree(project):
    for title, other in (("林一舟", "1999年5月6日"), ("周小禾", "2012年7月8日")):
        project.page(
            title,
            infobox(职业="作家"),
            table("书名|出版日期", "青石旧事|2009年8月1日", f"回忆|{other}", caption="著作"),
        )
    project.augment()
    facts = project.facts("all")
    same = [
        facts["林一舟", "著作", name].object.iri == facts["周小禾", "著作", name].object.iri
        for name in ("青石旧事", "回忆")
    ]
    assert same == [True, False]
    assert len(facts["青石旧事", "出版日期", "2009年8月1日"].sources) == 2


def test_a_new_entity_takes_the_type_that_its_column_shows(project):
    towns = "".join(
        f':{name} rdfs:label "{name}" ; a :镇 ; :所属地区 :青石县 . ' for name in ("东湖镇", "南岭镇", "北川镇")
    )
    project.kb(':青石县 rdfs:label "青石县" . :镇 rdfs:label "镇" . ' + towns)
    project.extracted("青石县", table("名称|面积", "东湖镇|1", "南岭镇|2", "北川镇|3", "西河镇|4", caption="行政区划"))
    assert project.select('SELECT ?type { ?town rdfs:label "西河镇"@zh ; a ?type }') == [(EX + "镇",)]


def test_a_closed_schema_holds_what_it_has_no_property_for(project):
    (profile := project.folder / "closed.toml").write_text('schema = "closed"\nunits = ["m"]')
    project.kb(':a rdfs:label "Stone Bridge" ; a :Bridge . :b a :Bridge ; :length 80.5 ; :architect :c ; :weight 4 .')
    project.page(
        "Stone Bridge",
        infobox(
            Length="1.2 km", Architect='<a href="/wiki/Ida_Marsh">Ida Marsh</a>', Weight="30 t", Nickname="Old Grey"
        ),
    )
    project.augment(profile=str(profile))
    facts = {key[1].lower(): fact for key, fact in project.facts("all").items()}
    assert {name: fact.status for name, fact in facts.items()} == {
        "length": "accepted",
        "architect": "accepted",
        "weight": "held",
        "nickname": "held",
    }
    assert (facts["length"].object, facts["architect"].object.new) == (Datum("1200", "decimal"), True)


def test_a_branch_in_the_pages_city_is_not_its_namesake(project):
    project.kb(':大学 rdfs:label "白沙大学" .')
    facts = project.extracted(
        "青石", "<h2>高校</h2>", table("校名|创办时间", "白沙大学（青石）|2014年", "青石学院|1983年")
    )
    assert facts["白沙大学（青石）", "创办时间", "2014年"].subject.new


def test_a_name_before_a_birth_date_is_no_birthplace(project):
    facts = project.extracted("林一舟", infobox(出生="林大舟<br>1950年3月2日<br>青石县", 网站="官方网站"))
    assert set(facts) == {("林一舟", "出生日期", "1950年3月2日"), ("林一舟", "出生地", "青石县")}


@pytest.mark.parametrize(
    "body",
    [
        "<h2>參考文獻</h2>" + table("青石镇|白沙镇|红岩镇", "绿水镇|黄岭镇|蓝湾镇", header=False),
        "<h2>See also</h2>" + table("Name|Country", "Alderton|France", "Birchby|Spain"),
        table("低廉|低于30元", "中等|30至80元", "昂贵|高于80元", caption="本條目使用以下價格標準：", header=False),
        "<h2>下一站</h2>" + table("白沙 ← 红岩 ←|→ 绿水", "蓝湾 ←|→ 黄岭", header=False),
    ],
    ids=["references", "see also", "about the page", "a route"],
)
def test_what_surrounds_an_article_gives_no_accepted_fact(project, body):
    project.extracted("青石县", body)
    assert not project.facts()


def test_rows_of_measures_are_no_entities(project):
    rows = ("气候|㋀|㋁|㋂", "日间最高（℃）|5.1|8.9|14.4", "夜间最低（℃）|-3.3|-0.4|4.1", "降水（㎜）|7|10|29")
    fact = project.extracted("青石县", "<h2>气候</h2>", table(*rows))["青石县", "日间最高", "8.9"]
    assert not fact.asserted
    assert "㋁" in fact.qualifiers.values()


def test_a_relation_is_named_alike_in_either_script(project):
    facts = project.extracted("青石县", table("線路名稱|車站數", "環城線|21", "濱江線|14", "機場線|9"))
    assert ("青石县", "线路", "環城線") in facts
