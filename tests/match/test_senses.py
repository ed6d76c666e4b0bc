"""Links respect class and sense."""

import pytest
from support import EX, reading, table

from kgaug.interpret import Pin, RegionPin
from kgaug.interpret.kb_classes import KbClasses
from kgaug.match import Match, MatchContext
from kgaug.match.candidates import linked_entity
from kgaug.match.senses import is_variant
from kgaug.sources import Target

PHONES = "".join(f':p{number} rdfs:label "Lumo Phone {number}" ; a :手机 ; :品牌 "岚桥" . ' for number in (13, 14, 15))
TOWNS = "".join(
    f':{name} rdfs:label "{name}" ; a :镇 ; :所属地区 :青石县 . ' for name in ("东湖镇", "南岭镇", "北川镇")
)
TOWNS += ':青石县 rdfs:label "青石县" ; a :县 . ' + "".join(f':b{n} rdfs:label "书{n}" ; a :书 . ' for n in range(20))


def links(kb, *rows, subject=""):
    frame = reading(table(*rows), Pin(interpretations=(RegionPin(key=0),))).frames[0]
    found = Match(frame, kb, MatchContext(subject_name=subject, text=subject))
    sure = {name: link for (_, name), link in found.links_in(0).items() if link.is_sure}
    return {name: link.iri.removeprefix(EX) for name, link in sure.items()}


@pytest.mark.parametrize(
    ("name", "other", "expected"),
    [
        ("Lumo Phone 15 Pro", "Lumo Phone 15", True),
        ("Lumo S9", "Lumo S9+", True),
        ("Lumo Book Air", "Lumo Book", True),
        ("岚桥畅玩手机青春版", "岚桥畅玩手机", True),
        ("青石飞鹰队", "青石飞鹰", False),
        ("Norland Steel Inc", "Norland Steel", False),
        ("Lumo Phone 15", "lumo phone-15", False),
    ],
)
def test_a_variant_is_told_from_a_longer_spelling(name, other, expected):
    assert is_variant(name, other) == expected


@pytest.mark.parametrize("base", [["Lumo Phone 15|岚桥"], []], ids=["listed too", "not listed"])
def test_a_variant_is_never_its_base_model(project, base):
    rows = ["Lumo Phone 13|岚桥", "Lumo Phone 14|岚桥", *base, "Lumo Phone 15 Pro|岚桥"]
    found = links(project.kb(PHONES).loaded(), "型号|品牌", *rows)
    assert (found["Lumo Phone 14"], found.get("Lumo Phone 15 Pro")) == ("p14", None)


def test_a_kb_of_bare_labels_in_one_class_links_a_list_of_them(project):
    planes = {"Heron X2": "a", "Kestrel 40": "b", "Marlin S": "c"}
    kb = project.kb("".join(f':{iri} rdfs:label "{name}" ; a :Plane . ' for name, iri in planes.items())).loaded()
    assert links(kb, "Name|Seats", *(f"{name}|4" for name in planes)) == planes


def test_an_editors_link_does_not_lead_to_a_title_that_is_spelled_otherwise(project):
    target, other = Target("site", "青石·旧事"), ':other rdfs:label "青石“旧事”" . '
    assert linked_entity(target, project.kb(other).loaded(), MatchContext()) == EX + "other"
    kb = project.kb(other + ':film rdfs:label "青石·旧事（电影）" .').loaded()
    assert linked_entity(target, kb, MatchContext()) is None


def test_two_names_in_one_list_are_not_one_entity(project):
    kb = project.kb(TOWNS + ':东湖镇 skos:altLabel "西河镇" .').loaded()
    rows = ("名称|面积", "南岭镇|2", "北川镇|3", "西河镇|4")
    assert links(kb, *rows, subject="青石县")["西河镇"] == "东湖镇"
    found = links(kb, *rows, "东湖镇|1", subject="青石县")
    assert (found["东湖镇"], found.get("西河镇")) == ("东湖镇", None)


def test_a_bare_namesake_does_not_beat_the_sense_that_fits(project):
    kb = project.kb(TOWNS + ':bare rdfs:label "砚山镇" ; a :镇 . :own rdfs:label "砚山镇（云汀县下辖镇）" .').loaded()
    rows = ("名称|面积", "东湖镇|1", "南岭镇|2", "砚山镇|3")
    assert links(kb, *rows, subject="云汀县")["砚山镇"] == "own"
    assert links(kb, *rows, subject="白沙县").get("砚山镇") != "own"


@pytest.mark.parametrize("added", [["西河镇|4"], ["西河镇|4", "云岗镇|5", "枕溪镇|6"], ["书1|4"]], ids=str)
@pytest.mark.parametrize("known", [2, 3])
def test_adding_a_row_does_not_unlink_another(project, known, added):
    kb = project.kb(TOWNS).loaded()
    rows = ["名称|面积", *["东湖镇|1", "南岭镇|2", "北川镇|3"][:known]]
    before = links(kb, *rows)
    assert len(before) == known
    assert before.items() <= links(kb, *rows, *added).items()


@pytest.mark.parametrize(
    ("entity", "entity_class", "expected"),
    [
        ("林一舟", "CreativeWork", False),
        ("林一舟", "Place", False),
        ("青石银行", "Organization", True),
        ("青石银行", "CreativeWork", False),
        ("诺兰", "Place", True),
    ],
)
def test_a_mistyped_entity_is_known_by_its_name_or_its_facts(project, entity, entity_class, expected):
    people = "".join(f':{name} rdfs:label "{name}" ; a :人物 . ' for name in ("林一舟", "青石银行", "诺兰"))
    kb = project.kb(people + ':诺兰 :首都 "云汀" . :林一舟 :职业 "画家" .').loaded()
    assert KbClasses(kb).may_be(EX + entity, entity_class) == expected
