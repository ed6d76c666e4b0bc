"""Facts in the KB's own terms, with their times, roles and classes."""

import pytest
from support import EX, infobox, table

from kgaug.workspace.export import record

ACTOR = infobox(国籍="中国", 职业="演员", 出生日期="1980年")
FILMS = "<h2>参演电影</h2>" + table("年份|片名|饰演|导演", "2008年|青石桥|沈老三|周小禾", "2011年|白沙河|顾掌柜|陈远帆")
FILM_KB = """:林一舟 rdfs:label "林一舟" ; a :人物 . :人物 rdfs:label "人物" . :电影 rdfs:label "电影" .
    :旧片 a :电影 ; :演员 :某人 ; :上映时间 "1999" . :某人 a :人物 ."""


def test_a_relation_takes_the_kbs_property_and_direction_and_keeps_the_pages_word(project):
    facts = project.kb(FILM_KB).extracted("林一舟", ACTOR, FILMS)
    fact = facts["青石桥", "演员", "林一舟"]
    assert (fact.predicate.iri, fact.object.iri, fact.asserted) == (EX + "演员", EX + "林一舟", True)
    assert fact.sources[0].text == "青石桥"
    expected = {"wording": "参演电影", "start": "2008-01-01", "end": "2008-12-31"}
    assert record(fact).items() >= (expected | {"subject_class": "CreativeWork", "object_class": "Person"}).items()
    assert facts["青石桥", "上映时间", "2008年"].subject == fact.subject


def test_new_entities_are_typed_and_a_qualifier_points_at_its_entity(project):
    project.kb(FILM_KB).extracted("林一舟", ACTOR, FILMS)
    rows = project.select("""SELECT ?part ?director {
        ?film a :电影 ; rdfs:label "青石桥"@zh ; ?directed [ a :人物 ; rdfs:label ?director ] .
        ?directed rdfs:label "导演"@zh .
        GRAPH graph:provenance { ?said rdf:subject ?film ; kgaug:character ?character ; kgaug:start "2008-01-01"^^xsd:date }
        ?character rdfs:label ?part }""")
    assert rows == [("沈老三", "周小禾")]


def test_a_property_that_the_kb_uses_the_other_way_round_is_followed(project):
    people = " ".join(f":人{n} a :人物 ; :演员 :片{n} ." for n in range(4))
    facts = project.kb(':林一舟 rdfs:label "林一舟" . :人物 rdfs:label "人物" . ' + people).extracted(
        "林一舟", ACTOR, FILMS
    )
    assert ("林一舟", "演员", "青石桥") in facts


def test_a_film_is_not_linked_to_the_person_that_it_is_named_after(project):
    facts = project.kb(FILM_KB + ' :青石桥 rdfs:label "青石桥" ; a :人物 .').extracted("林一舟", ACTOR, FILMS)
    assert facts["青石桥", "导演", "周小禾"].subject.new


@pytest.mark.parametrize(
    ("rows", "times"),
    [
        (
            ("姓名|任期", "林一舟|2010.6-2015.3", "周小禾|2015年3月至今"),
            [("2010-06-01", "2015-03-31", False), ("2015-03-01", "", True)],
        ),
        (
            ("姓名|上任时间|离任时间", "林一舟|2010年|2015年", "周小禾|2015年|至今"),
            [("2010-01-01", "2015-12-31", False), ("2015-01-01", "", True)],
        ),
    ],
    ids=["a range", "two columns"],
)
def test_a_term_has_a_start_and_an_end_and_only_a_running_one_a_plain_triple(project, rows, times):
    facts = project.extracted("青石大学", "<h2>历任校长</h2>", table(*rows))
    terms = [facts["青石大学", "校长", name] for name in ("林一舟", "周小禾")]
    assert [(fact.start, fact.end, fact.holds_alone) for fact in terms] == times


def test_a_season_spans_both_its_years_and_a_number_is_a_number(project):
    career = table("赛季|俱乐部|号码|出场", "2013/14|青石联|9|30", "2012/13|白沙城|17|12")
    fact = project.extracted("林一舟", ACTOR, "<h2>职业生涯</h2>", career)["林一舟", "效力俱乐部", "青石联"]
    assert (fact.start, fact.end) == ("2013-01-01", "2014-12-31")
    assert [(role.name, role.value.lexical) for role in fact.roles] == [("number", "9")]


def test_the_year_of_a_twinning_is_only_its_start(project):
    cities = table("城市|国家|建立时间", "休斯敦|美国|1986年", "纽伦堡|德国|1997年")
    facts = project.extracted("青石市", "<h2>友好城市</h2>", cities)
    assert (facts["青石市", "友好城市", "休斯敦"].start, facts["青石市", "友好城市", "休斯敦"].end) == (
        "1986-01-01",
        "",
    )
    assert ("休斯敦", "建立时间", "1986年") not in facts


@pytest.mark.parametrize("remark", ["已撤销", "筹建中", "declined"])
def test_a_remark_that_undoes_a_value_leaves_no_plain_triple(project, remark):
    facts = project.extracted("青石大学", infobox(附属单位=f"东湖医院、南岭农场（{remark}）"))
    assert [facts["青石大学", "附属单位", name].holds_alone for name in ("东湖医院", "南岭农场")] == [True, False]


def test_a_row_of_crosses_is_not_asserted(project):
    options = table("配置|入门版|旗舰版", "座椅加热|×|√", "全景天窗|×|×", "倒车影像|√|√")
    facts = project.extracted("青石S1", "<h2>配置</h2>", options)
    assert not any(fact.holds_alone for key, fact in facts.items() if "全景天窗" in key)


@pytest.mark.parametrize(
    "sheet",
    [
        "县,年份,茶叶产量\n青石县,2020,120\n青石县,2021,135\n白沙县,2020,80\n白沙县,2021,95\n",
        "茶叶产量,,\n县,2020年,2021年\n青石县,120,135\n白沙县,80,95\n东湖县,60,70\n",
    ],
    ids=["long", "wide"],
)
def test_figures_by_region_and_year_need_no_page_subject(project, sheet):
    (project.pages / "tea.csv").write_text(sheet, "utf-8")
    project.augment()
    fact = project.facts("all")["青石县", "茶叶产量", "135"]
    assert (fact.start, fact.holds_alone) == ("2021-01-01", False)


def test_rows_that_share_a_name_and_differ_in_all_else_are_different_entities(project):
    (project.pages / "staff.csv").write_text(
        "姓名,出生地,出生日期\n张伟,青石县,1970-01-02\n张伟,白沙县,1985-03-04\n李芳,东湖县,1990-05-06\n", "utf-8"
    )
    project.augment()
    facts = project.facts("all")
    assert facts["张伟", "出生地", "青石县"].subject.iri != facts["张伟", "出生地", "白沙县"].subject.iri
    assert facts["张伟", "出生地", "青石县"].subject.iri == facts["张伟", "出生日期", "1970-01-02"].subject.iri


def test_a_new_entity_is_found_by_its_simplified_name_and_its_aliases(project):
    project.extracted("青石鎮東門橋", infobox(别名="老石桥", 长度="30米"))
    names = project.select('SELECT ?name { ?bridge rdfs:label "青石鎮東門橋"@zh ; skos:altLabel ?name }')
    assert sorted(names) == [("老石桥",), ("青石镇东门桥",)]


def test_a_new_property_says_what_it_joins_and_what_it_narrows(project):
    project.kb(':青石县 rdfs:label "青石县" . :白沙县 :学校 "白沙中学" .')
    project.extracted("青石县", "<h2>重点中学</h2>", table("名称|创办时间", "东湖中学|1950年", "南岭中学|1961年"))
    query = 'SELECT ?range ?broader { ?p rdfs:label "重点中学"@zh ; schema:rangeIncludes ?range ; rdfs:subPropertyOf ?broader }'
    assert project.select(query) == [("https://schema.org/Organization", EX + "学校")]


def test_a_value_with_a_lost_character_is_not_accepted(project):
    facts = project.extracted("青石县", infobox(别名="青\ufffd城", 面积="30平方公里"))
    assert [facts["青石县", "别名", "青\ufffd城"].status, facts["青石县", "面积", "30平方公里"].status] == [
        "held",
        "accepted",
    ]


def test_the_co_stars_in_a_list_of_films_are_their_cast(project):
    films = table("时间|片名|饰演|合作演员", "2008|青石桥|沈老三|周小禾、陈远帆", "2011|白沙河|顾掌柜|方听松")
    facts = project.kb(FILM_KB).extracted("林一舟", ACTOR, "<h2>参演电影</h2>", films)
    assert {name for film, relation, name in facts if (film, relation) == ("青石桥", "演员")} == {
        "林一舟",
        "周小禾",
        "陈远帆",
    }
    assert facts["青石桥", "演员", "周小禾"].wording == "合作演员"
    assert ("白沙河", "上映时间", "2011") in facts


def test_a_rank_above_a_name_is_no_entity(project):
    commanders = table(
        "No.|Commander|Took office|Left office",
        "1|Major General<br>Ida Penn<br>(1888–1954)|5 June 1940|25 December 1941",
        "2|Brigadier<br>Colm Rusk<br>(1886–1957)|25 December 1941|10 April 1943",
    )
    facts = project.extracted("Wexcombe Rifles", "<h2>Commanders</h2>", commanders)
    assert {subject for subject, _, _ in facts} <= {"Wexcombe Rifles", "Ida Penn", "Colm Rusk"}
    assert {value for subject, _, value in facts if subject == "Wexcombe Rifles"} == {"Ida Penn", "Colm Rusk"}


def test_an_english_page_with_a_native_name_gets_english_terms(project):
    rows = (
        "Country|Arden",
        "Founded|1204",
        "Area|86 km²",
        "Climate|temperate",
        "River|Lisk",
        "Mayor|Ida Penn",
        "Code|AR",
    )
    box = table("Yunting|云汀市", "Chinese|云汀", *rows, header=False)
    towns = table(
        "Name|Description", "Fengqiao|A market town on the river, which is known for its three stone bridges."
    )
    facts = project.extracted("Yunting", box, "<h2>Towns</h2>", towns)
    assert ("Fengqiao", "description") in {(subject, relation.lower()) for subject, relation, _ in facts}
    assert all(relation.isascii() for _, relation, _ in facts)


def test_a_declared_domain_settles_that_a_column_describes_the_row(project):
    boats = ("青石号", "白沙号", "南岭号")
    kb = (
        "".join(f':{boat} rdfs:label "{boat}" ; a :船 . ' for boat in boats)
        + ':在役 rdfs:label "在役" ; rdfs:domain :船 .'
    )
    project.kb(kb)
    (project.folder / "boats.csv").write_text("名称,在役\n青石号,是\n白沙号,否\n南岭号,是\n", encoding="utf-8")
    project.workspace.augment(project.folder / "boats.csv", project.folder / "kb.ttl")
    facts = list(project.workspace.facts())
    assert [fact.predicate.iri for fact in facts] == [EX + "在役"] * 3
    assert "column" not in project.workspace.explain(facts[0].id).supports[0].claim.candidate.evidence


def test_a_stay_at_a_club_ends_with_the_next_transfer(project):
    rows = (
        "开始日期|合同到期|转会费|转出球队|转入球队",
        "2015-07-01|2019-06-30|300万|东岭竞技|南浦联",
        "2011-07-01|2016-06-30|80万|石门青年|东岭竞技",
    )
    facts = project.extracted("林一舟", "<h2>转会记录</h2>", table(*rows))
    stays = {name: (fact.start, fact.end) for (_, _, name), fact in facts.items()}
    assert stays == {"东岭竞技": ("2011-07-01", "2015-07-01"), "南浦联": ("2015-07-01", "2019-06-30")}


def test_names_that_spill_over_the_column_of_offices_name_no_relation(project):
    offices = table("职务|姓名", "校长|林一舟", "副校长|陈远帆", "党委书记|周小禾")
    offices = offices.replace("</table>", '<tr><td colspan="2">沈青禾</td></tr></table>')
    facts = project.extracted("青石大学", "<h2>现任领导</h2>", offices)
    assert ("青石大学", "校长", "林一舟") in facts
    assert "沈青禾" not in {relation for _, relation, _ in project.facts("all")}


def test_a_column_of_genres_gives_each_new_work_its_concept(project):
    kb = ':旧书 a :小说 . :小说 rdfs:label "小说" . :旧戏 a :话剧 . :话剧 rdfs:label "话剧" .'
    works = table("作品|体裁|年份", "《青石桥》|小说|1933", "《白沙河》|话剧|1936", "《东岭记》|小说|1938")
    facts = project.kb(kb).extracted("林一舟", infobox(国籍="中国", 职业="作家"), "<h2>主要作品</h2>", works)
    concepts = {name: fact.subject.concept for (name, relation, _), fact in facts.items() if relation == "体裁"}
    assert concepts == {"青石桥": EX + "小说", "白沙河": EX + "话剧", "东岭记": EX + "小说"}
