import itertools

import pytest
from msgspec.structs import replace
from support import EX, infobox, reading, table

from kgaug.interpret import HAS_RECORDS, Pin, RegionPin
from kgaug.match import Match, MatchContext
from kgaug.match.annotate import annotate
from kgaug.match.clusters import Clusters, learn_clusters, sample
from kgaug.match.hypernym import common_hypernym
from kgaug.values import name_similarity


def named(kind, *entities):
    """Declare entities such as `日本_山`, whose label is 日本."""
    return "".join(f':{each} rdfs:label "{each.partition("_")[0]}" ; a :{kind} . ' for each in entities)


COUNTRIES = (
    ":东亚国家 rdfs:subClassOf :国家 . :西欧国家 rdfs:subClassOf :国家, :西欧 . :国家 rdfs:subClassOf :事物 ."
    ":山 rdfs:subClassOf :事物 . :书 rdfs:subClassOf :事物 . :事物 rdfs:subClassOf :万物 . :万物 rdfs:subClassOf :事物 ."
    + named("东亚国家", "中国", "日本")
    + named("西欧国家", "法国")
    + named("山", "日本_山", "日本_岭", "日本_峰", *(f"山{n}" for n in range(30)))
    + named("书", "法国_书", "杂书")
    + ':无类 rdfs:label "无类" .'
)
SCHOOLS = (
    named("学校", "实验小学_甲", "实验小学_乙")
    + named("县", "青石县", "白沙县")
    + ":实验小学_甲 :所在地 :青石县 . :实验小学_乙 :所在地 :白沙县 ."
)


def frame(*rows):
    return reading(table(*rows), HAS_RECORDS).frames[0]


def keys(found):
    return [link.iri.removeprefix(EX) for _, link in sorted(found.links_in(0).items())]


def test_the_common_hypernym_keeps_the_countries_where_the_commonest_class_does_not(project):
    kb, countries = project.kb(COUNTRIES).loaded(), frame("名称", "中国", "法国", "日本")
    assert keys(Match(countries, kb, MatchContext(), "t2k")) == ["日本_山"]
    for method in ("t2k+c", "default"):
        found = Match(countries, kb, MatchContext(), method)
        assert (keys(found), found.concept) == (["中国", "法国", "日本"], EX + "国家")


@pytest.mark.parametrize("key", [0, None])
def test_a_column_of_the_kbs_entities_replaces_a_key_that_matches_nothing_unless_that_is_pinned(project, key):
    pin, kb = Pin(interpretations=(RegionPin(key=key),), records=True), project.kb(COUNTRIES).loaded()
    pinned = reading(table("代码|名称", "CN|中国", "FR|法国", "JP|日本"), pin)
    likely = replace(pinned, interpretations=(replace(pinned.interpretations[0], probabilities={"key": 0.8}),))
    kept, replaced = (annotate("", each, kb, MatchContext(), Clusters(), "default") for each in (pinned, likely))
    assert (kept.key_column, kept.concept) == (key, None)
    assert (replaced.key_column, replaced.concept) == (1, EX + "国家")


def test_a_row_that_the_kb_lacks_leaves_the_others_linked(project):
    found = Match(
        frame("名称|得分", "中国|9", "法国|7", "日本|6", "诺兰|4"), project.kb(COUNTRIES).loaded(), MatchContext()
    )
    assert keys(found) == ["中国", "法国", "日本"]
    assert all(link.is_sure for link in found.links_in(0).values())


def test_the_hypernym_survives_cycles_untyped_rows_a_stray_and_a_root(project):
    concepts = project.kb(COUNTRIES).loaded().concepts
    rows = [["东亚国家"], ["西欧国家", "书"], ["东亚国家", "山"], [], ["书"], ["西欧国家"]]
    assert common_hypernym([[EX + each for each in row] for row in rows], concepts) == EX + "国家"


def test_the_rest_of_the_row_tells_namesakes_apart(project):
    found = Match(
        frame("名称|所在地", "实验小学|青石县", "实验小学|白沙县"), project.kb(SCHOOLS).loaded(), MatchContext()
    )
    assert keys(found) == ["实验小学_甲", "实验小学_乙"]
    assert "the rest of the row" in found.link(0, 0, "实验小学").reasons


def test_namesakes_without_context_are_not_linked(project):
    assert keys(Match(frame("名称", "实验小学", "实验小学"), project.kb(SCHOOLS).loaded(), MatchContext())) == []


def test_the_pages_subject_tells_namesakes_apart(project):
    facts = project.kb(SCHOOLS).extracted(
        "白沙县", table("名称|创办时间", "实验小学|1950年", "东湖小学|1961年", caption="学校")
    )
    assert facts["白沙县", "学校", "实验小学"].object.iri == EX + "实验小学_乙"


def test_a_table_of_unknown_names_matches_nothing(project):
    found = Match(
        frame("名称|票价", "早班|3", "午班|4", "晚班|5", "杂书|6"), project.kb(COUNTRIES).loaded(), MatchContext()
    )
    assert found.concept is None


@pytest.mark.parametrize(
    ("a", "b"), [("北京市第一中学", "北京市第二中学"), ("青石", "青山"), ("Apollo 11", "Apollo 12")]
)
def test_short_names_and_members_of_a_series_are_never_near(a, b):
    assert name_similarity(a, b) == 0


LAKES = "".join(
    f':{name} rdfs:label "Lake {name}" ; skos:altLabel "{name} Water" ; a :Lake ; :depth {depth} ; :area {area}000000 ; :country :{land} .'
    for name, depth, area, land in [
        ("Ardent", 41, 312, "Norland"),
        ("Brume", 77, 154, "Norland"),
        ("Corvid", 23, 871, "Sudland"),
        ("Dunmere", 95, 226, "Sudland"),
        ("Elvan", 58, 640, "Norland"),
    ]
) + named("Country", "Norland", "Sudland")


def test_aliases_and_misspellings_link_and_columns_align_by_values_in_any_unit(project):
    rows = (
        "Lake|A|Area|C",
        "Lake Ardent|41|312|Norland",
        "Brume Water|77|154|Norland",
        "Lake Corvvid|23|871|Sudland",
        "Lake Dunmre|95|226|Sudland",
        "Lake Elvan|58|640|Norland",
    )
    found = Match(frame(*rows), project.kb(LAKES).loaded(), MatchContext())
    assert keys(found) == ["Ardent", "Brume", "Corvid", "Dunmere", "Elvan"]
    aligned = [found.alignment(1), found.alignment(2)]
    assert [(each.iri.removeprefix(EX), each.to_scale) for each in aligned] == [("depth", True), ("area", False)]


def test_merged_tables_lend_a_sparse_table_their_columns_in_any_order(project):
    kb = project.kb(LAKES).loaded()
    frames = [
        frame("Lake|Deepest", "Lake Ardent|41", "Lake Brume|77", "Lake Elvan|58"),
        frame("Lake|Deepest", "Lake Corvid|300", "Lake Dunmere|500"),
        frame("Land|Size", "Norland|1", "Sudland|2"),
    ]
    learned = [
        learn_clusters([sample(each, kb) for each in order], kb, "t2k+mc") for order in itertools.permutations(frames)
    ]
    assert all(each == learned[0] for each in learned)
    assert Match(frames[1], kb, MatchContext(), "t2k+c").alignment(1) is None
    merged = Match(frames[1], kb, MatchContext(prior=Clusters(learned[0]).prior(frames[1], kb)), "t2k+mc")
    assert merged.alignment(1).iri == EX + "depth"


@pytest.mark.parametrize(
    ("statement", "href"),
    [
        (":实验小学_乙 foaf:isPrimaryTopicOf <http://zh.wikipedia.org/wiki/白沙实小> .", "/wiki/白沙实小"),
        (':实验小学_乙 skos:altLabel "白沙实小" .', "/wiki/白沙实小"),
        (':实验小学_乙 rdfs:label "实验小学 (白沙县)" .', "/wiki/实验小学_(白沙县)"),
    ],
    ids=["address", "redirect", "title with sense"],
)
def test_an_editors_link_decides(project, statement, href):
    project.kb(SCHOOLS + statement).page(
        "林一舟", infobox(母校=f'<a href="{href}">实验小学</a>'), url="https://zh.wikipedia.org/wiki/林一舟"
    )
    project.augment()
    assert project.facts()["林一舟", "母校", "实验小学"].object.iri == EX + "实验小学_乙"


def test_a_page_is_not_linked_to_a_namesake_of_another_sense(project):
    project.kb(':林一舟 rdfs:label "林一舟" ; :职业 "画家" .')
    assert project.extracted("林一舟（桥梁工程师）", infobox(出生日期="1950年"))[
        "林一舟", "出生日期", "1950年"
    ].subject.new


def test_a_page_with_a_sense_is_linked_where_its_infobox_agrees(project):
    project.kb(':林一舟 rdfs:label "林一舟" ; :出生地 "青石县" ; :出生日期 "1950-03-04"^^xsd:date .')
    facts = project.extracted("林一舟（桥梁工程师）", infobox(出生日期="1950年3月4日", 出生地="青石县", 民族="汉族"))
    assert facts["林一舟", "民族", "汉族"].subject.iri == EX + "林一舟"


def test_a_letter_lost_to_a_wrong_encoding_is_filled_in(project):
    kb = project.kb(named("Lake", "Mälaren", "Vänern", "Vättern", "Siljan") + named("Town", "laren", "Vanern")).loaded()
    found = Match(frame("Lake|Depth", "M?laren|66", "V\ufffdnern|106", "V?ttern|128", "Siljan|134"), kb, MatchContext())
    assert keys(found) == ["Mälaren", "Vänern", "Vättern", "Siljan"]


WATERS = [f"Lake {first}{second}" for first in ("Alder", "Birch", "Cedar") for second in ("ton", "mere", "wick", "by")]


@pytest.mark.parametrize(
    ("header", "row", "key"),
    [
        ("Continent|Region|Location", "{1}|{2}|{0}", 2),
        ("Rank|Was|Peak|Days|Lake", "1|2|3|4|{}", 4),
        ("Lake|Common name", "{0}|{0} Water", 0),
        ("Location|Office name", "{0}|{0} Office", 1),
    ],
    ids=["after groups", "after figures", "before another name", "not before the rows' own names"],
)
def test_the_key_is_the_column_that_names_the_rows(project, header, row, key):
    kb = project.kb("".join(f':l{n} rdfs:label "{name}" ; a :Lake . ' for n, name in enumerate(WATERS))).loaded()
    rows = [
        row.format(name, ("Europe", "Asia")[n // 6], ("North", "South", "East")[n // 4])
        for n, name in enumerate(WATERS)
    ]
    assert Match(frame(header, *rows), kb, MatchContext()).frame.key == key


def test_a_header_of_initials_names_a_property(project):
    figures = (
        f":{name} :grossDomesticProduct {n + 7}00 ." for n, name in enumerate(("Alderia", "Birchland", "Cedaria"))
    )
    kb = project.kb(named("Country", "Alderia", "Birchland", "Cedaria") + "".join(figures)).loaded()
    found = Match(frame("Country|GDP", "Alderia|760", "Birchland|880", "Cedaria|990"), kb, MatchContext())
    assert found.alignment(1).iri == EX + "grossDomesticProduct"


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (1,)], ids=str)
def test_a_column_is_linked_alike_whatever_else_is_asked(project, order):
    kb = project.kb(SCHOOLS + named("县", "青石县_古")).loaded()
    found = Match(frame("名称|所在地", "实验小学|青石县", "实验小学|白沙县"), kb, MatchContext())
    links = {column: found.links_in(column) for column in order}
    assert links[1][0, "青石县"].iri == EX + "青石县"
    assert "the rest of the row" in links[1][0, "青石县"].reasons


def test_a_column_whose_role_is_pinned_does_not_become_the_key(project):
    pin = Pin(interpretations=(RegionPin(key=0, columns={1: "attribute"}),))
    pinned = reading(table("代码|名称", "CN|中国", "FR|法国", "JP|日本"), pin)
    meaning = pinned.interpretations[0]
    doubtful = replace(pinned, interpretations=(replace(meaning, probabilities=meaning.probabilities | {"key": 0.5}),))
    assert annotate("", doubtful, project.kb(COUNTRIES).loaded(), MatchContext(), Clusters(), "default").key_column == 0


def test_a_lone_row_gets_no_near_names_since_no_other_could_bear_them_out(project):
    kb = project.kb(named("联赛", "诺兰青石州联赛") + named("国家", "诺兰") + ":诺兰青石州联赛 :国家 :诺兰 .").loaded()
    rows = ("出生地|国籍", "诺兰青石州|诺兰", "白沙县|诺兰")
    several = frame(*rows)
    lone = replace(several, records=several.records[:1])
    assert Match(several, kb, MatchContext()).weighed(0).known_names
    assert not Match(lone, kb, MatchContext()).weighed(0).known_names
