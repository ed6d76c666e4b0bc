import pytest
from support import infobox

from kgaug.corpus import Node
from kgaug.extract import Candidate, Datum, Place
from kgaug.fuse import Claim, Policy, Source, fuse
from kgaug.fuse.evidence import EVIDENCE, shipped_confidence

BRIDGE = ':青石桥 rdfs:label "青石桥" ; '
SINGLE = ":长度 a owl:FunctionalProperty . "


@pytest.mark.parametrize(
    ("stated", "key", "text"),
    [
        (':长度 "1.2千米"', "长度", "1,200米"),
        (':建成时间 "1921-03-04"^^xsd:date', "建成时间", "1921年"),
        (':设计者 "林一舟、周小禾"', "设计者", "周小禾"),
        (':别名 "老桥"', "别称", "老橋"),
        (':设计者 :p . :p rdfs:label "林一舟"', "设计者", "林一舟"),
    ],
    ids=["unit", "precision", "list", "synonym and script", "entity"],
)
def test_what_the_kb_says_in_another_form_is_known(project, stated, key, text):
    (fact,) = project.kb(f"{BRIDGE}{stated} .").extracted("青石桥", infobox(**{key: text})).values()
    assert fact.status == "known"


def test_a_second_relation_between_two_entities_is_new(project):
    facts = project.kb(BRIDGE + ':导演 :p . :p rdfs:label "林一舟" .').extracted(
        "青石桥", infobox(导演="林一舟", 编剧="林一舟")
    )
    assert {key[1]: fact.status for key, fact in facts.items()} == {"导演": "known", "编剧": "accepted"}


def test_two_numbers_are_not_duplicates_for_looking_alike(project):
    (fact,) = project.kb(BRIDGE + ':造价 "1234567元" .').extracted("青石桥", infobox(造价="1234568元")).values()
    assert fact.status == "accepted"


def test_the_kb_shows_which_properties_have_one_value_and_its_value_stands(project):
    others = "".join(f':b{n} :长度 "{n}米" ; :设计者 "甲{n}", "乙{n}" . ' for n in range(20))
    facts = project.kb(others + BRIDGE + ':长度 "99米" ; :设计者 "许青" .').extracted(
        "青石桥", infobox(长度="120米", 设计者="林一舟")
    )
    assert {key[1]: fact.status for key, fact in facts.items()} == {"长度": "conflict", "设计者": "accepted"}
    assert "99米" in facts["青石桥", "长度", "120米"].why
    assert project.select("SELECT ?length { :青石桥 :长度 ?length }") == [("99米",)]


def test_two_pages_that_contradict_each_other_are_both_in_conflict(project):
    project.kb(SINGLE + BRIDGE + ':别名 "老桥" . :b :长度 "1米" .')
    for file, length in (("a.html", "120米"), ("b.html", "150米")):
        project.page("青石桥", infobox(长度=length), file=file)
    assert project.augment().facts == {"conflict": 2}


def test_a_value_that_many_cells_repeat_is_still_in_conflict_with_another():
    def said(value, note):
        place = Place(0, 0, 0, 0, value, "", "")
        subject, length = Node("urn:bridge", "青石桥"), Node("urn:length", "长度")
        candidate = Candidate(subject, length, Datum(value), value, {"注": note}, True, place, "key-value", {}, (), "")
        return Claim(candidate, 0.9, "new", sole=True), Source(note, "", "", 0, 0, 0, 0, value)

    agreeing = [said("120米", note) for note in "甲乙丙丁戊己庚"]
    assert {fact.status for fact in fuse(agreeing, Policy())} == {"accepted"}
    assert [fact.status for fact in fuse([*agreeing, said("150米", "辛")], Policy())] == ["conflict"] * 8


def test_two_pages_that_agree_make_one_fact_with_two_sources(project):
    project.kb(BRIDGE + ':别名 "老桥" .')
    for file, date in (("a.html", "1921年"), ("b.html", "1921年3月")):
        project.page("青石桥", infobox(桥孔="3", 建成时间=date), file=file)
    project.augment()
    assert {key: len(fact.sources) for key, fact in project.facts().items()} == {
        ("青石桥", "桥孔", "3"): 2,
        ("青石桥", "建成时间", "1921年3月"): 2,
    }
    assert project.select("SELECT (COUNT(?n) AS ?c) (SUM(?n) AS ?s) { :青石桥 <urn:kgaug:property:桥孔> ?n }") == [
        ("1", "3")
    ]
    assert (
        len(project.select("SELECT * { GRAPH graph:provenance { ?fact rdf:object 3 ; prov:wasDerivedFrom ?cell } }"))
        == 2
    )


def test_the_threshold_can_be_moved_without_reading_anything_again(project):
    project.extracted("青石桥", infobox(长度="120米"))
    run = project.augment(threshold=1.0)
    assert (run.pages_read, run.removed, run.facts) == (0, 1, {"held": 1})
    assert project.augment().facts == {"held": 1}


def test_all_evidence_that_the_model_weighs_has_words():
    assert shipped_confidence().weights.keys() <= EVIDENCE.keys()


def test_pages_that_agree_raise_a_confidence_unless_their_tables_would_be_misread_alike(project):
    project.kb(':青石县 rdfs:label "青石县" .')
    confidences = []
    for number, others in enumerate([{"别名": "石城"}, {"别名": "石城"}, {"气候": "湿润"}]):
        project.page("青石县", infobox(特产="青石砚", **others), file=f"{number}.html")
        project.augment()
        confidences.append(next(fact.confidence for key, fact in project.facts("all").items() if "青石砚" in key))
    assert confidences[0] == confidences[1] < confidences[2]
