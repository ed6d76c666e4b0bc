"""What an ontology declares holds in an open schema too."""

import pytest
from support import EX, Project, infobox

from kgaug import Datum

ONTOLOGY = """@prefix s: <https://schema.org/> .
:Bridge a owl:Class ; rdfs:label "桥" ; rdfs:subClassOf [ owl:onProperty :结构 ; owl:maxCardinality 1 ] .
:Company a owl:Class ; rdfs:label "公司" . :Person a owl:Class ; rdfs:label "人物" .
:长度 rdfs:range xsd:decimal ; rdfs:comment "单位：千米" .
:widthCm rdfs:label "宽度" ; rdfs:range xsd:double .
:p1 rdfs:label "重量（吨）" ; rdfs:range xsd:int .
:高度 rdfs:range xsd:decimal .
:桥孔 rdfs:range xsd:positiveInteger .
:车道 rdfs:range xsd:integer .
:收费 rdfs:range xsd:boolean .
:照明 s:rangeIncludes s:Boolean .
:建成时间 rdfs:range xsd:date .
:开工时间 rdfs:range [ owl:unionOf (xsd:date xsd:gYear) ] .
:time rdfs:range xsd:gYear . :重修时间 rdfs:subPropertyOf :time .
:编号 rdfs:range xsd:string .
:设计者 a owl:DatatypeProperty .
:承建单位 rdfs:range :Company .
:管理单位 rdfs:range :Company .
:材料 a owl:ObjectProperty .
:颜色 a owl:FunctionalProperty .
:造型 a owl:FunctionalProperty .
:所在地 owl:inverseOf :has .
:b a :Bridge ; rdfs:label "青石桥" ; :颜色 "灰色" ; :结构 "石拱" .
:town rdfs:label "青石县" ; :has :b .
:wang a :Person ; rdfs:label "青石路桥公司" .
"""
BOX = {
    "长度": "1,200米",
    "宽度": "8.5米",
    "重量": "52000千克",
    "高度": "12米",
    "桥孔": "3",
    "车道": "很多",
    "收费": "×",
    "照明": "支持",
    "建成时间": "1921年",
    "开工时间": "1919年5月",
    "重修时间": "1987年6月2日",
    "编号": "1024",
    "设计者": "林一舟",
    "承建单位": "白沙建设集团",
    "管理单位": "青石路桥公司",
    "材料": "花岗岩",
    "颜色": "灰色<br>白色",
    "造型": "单拱<br>双拱",
    "结构": "钢梁",
    "所在地": "青石县",
}


@pytest.fixture(scope="module")
def facts(tmp_path_factory):
    """The facts of one box by their key. The threshold is 0, so only the ontology holds one back."""
    project = Project(tmp_path_factory.mktemp("declared")).kb(ONTOLOGY)
    project.page("青石桥", infobox(**BOX))
    project.augment(threshold=0.0)
    by_key = {}
    for fact in project.facts("all").values():
        by_key.setdefault(fact.wording, []).append(fact)
    return by_key


@pytest.mark.parametrize(
    ("key", "literal"),
    [
        ("长度", Datum("1.2", "decimal")),
        ("宽度", Datum("850", "double")),
        ("重量", Datum("52", "integer")),
        ("桥孔", Datum("3", "integer")),
        ("收费", Datum("false", "boolean")),
        ("照明", Datum("true", "boolean")),
        ("开工时间", Datum("1919", "gYear")),
        ("重修时间", Datum("1987", "gYear")),
        ("编号", Datum("1024")),
        ("设计者", Datum("林一舟")),
    ],
)
def test_a_literal_takes_the_declared_type_and_unit(facts, key, literal):
    assert [(fact.object, fact.status) for fact in facts[key]] == [(literal, "accepted")]


@pytest.mark.parametrize(("key", "why"), [("高度", "unit"), ("车道", "takes integer"), ("建成时间", "takes date")])
def test_a_value_that_cannot_take_it_is_held(facts, key, why):
    (fact,) = facts[key]
    assert fact.status == "held"
    assert why in fact.why


def test_an_object_property_gets_an_entity_of_its_range(facts):
    assert facts["承建单位"][0].object.concept == EX + "Company"
    assert facts["材料"][0].object.label == "花岗岩"


def test_an_entity_that_is_plainly_outside_the_range_is_not_accepted(facts):
    (fact,) = facts["管理单位"]
    assert fact.object.new or fact.status == "held"


def test_a_functional_property_gets_no_second_value_even_from_one_cell(facts):
    assert {fact.object_label: fact.status for fact in facts["颜色"]} == {"灰色": "known", "白色": "conflict"}
    assert [fact.status for fact in facts["造型"]] == ["conflict", "conflict"]
    assert facts["结构"][0].status == "conflict"


def test_what_the_kb_says_from_the_other_end_is_known(facts):
    assert facts["所在地"][0].status == "known"


def test_rows_that_the_kb_has_show_the_unit_of_its_numbers(project):
    lengths = {"青石河": 120, "白沙河": 86, "鹭汀河": 45}
    rivers = "".join(f':{name} rdfs:label "{name}" ; :长度 {km * 1000} . ' for name, km in lengths.items())
    project.kb(rivers + ':东岭河 rdfs:label "东岭河" . :长度 rdfs:range xsd:integer .')
    rows = [f"{name},{km}" for name, km in (lengths | {"东岭河": 63.5}).items()]
    (project.pages / "rivers.csv").write_text("\n".join(["名称,长度（千米）", *rows]), "utf-8")
    assert project.augment(threshold=0.0).facts == {"known": 3, "accepted": 1}
    assert [fact.object for fact in project.facts().values()] == [Datum("63500", "integer")]


def test_the_duplicate_check_sees_all_of_a_huge_entity(project):
    books = ", ".join(f'"藏书{number}号"' for number in range(6000))
    project.kb(f':a :藏书 {books} ; rdfs:label "青石图书馆" ; :馆训 "开卷知远" .')
    kb = project.loaded()
    assert not kb.entity(EX + "a").is_whole
    some = "<br>".join(f"藏书{number}号" for number in (0, 1500, 3000, 4500, 5999))
    facts = project.extracted("青石图书馆", infobox(藏书=some, 馆训="开卷知远"))
    assert [fact.status for fact in facts.values()] == ["known"] * 6
