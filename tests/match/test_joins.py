"""One thing has one IRI, and a name alone joins nothing."""

import random
import sqlite3

import msgspec
import pytest
from support import infobox, table

from kgaug.corpus import Node, joins
from kgaug.corpus.mentions import Mention
from kgaug.sources import Target

HONOURS = "<h2>城市荣誉</h2>" + table(
    "荣誉称号|获得时间", "国家卫生城市|2008年", "先进单位|2011年", "全国文明城市|2015年"
)


def identities(pages):
    """Join the mentions of each page, and return the identity of each page and name."""
    db = sqlite3.connect(":memory:")
    db.executescript(joins.SCHEMA)
    for page, mentions in pages.items():
        joins.note(db, page, joins.packed(mentions))
    joins.join(db)
    rows = db.execute("SELECT page, name, identity FROM joins")
    return {(page, name): msgspec.msgpack.decode(each, type=joins.Identity) for page, name, each in rows}


def mention(name, entity_class, roles=(), marks=(), years=(), **rest):
    return Mention(name, entity_class, frozenset(roles), frozenset(marks), frozenset(years), **rest)


def are_joined(one, other, company=()):
    found = identities({"a": [one, *company], "b": [other, *company]})
    return ("a", one.name) in found


@pytest.mark.parametrize(
    ("name", "entity_class", "role", "expected"),
    [
        ("北京电影学院", "Organization", "毕业院校", True),
        ("国家卫生城市", "Thing", "awards", True),
        ("日本", "Place", "出生地", False),
        ("太平", "Place", "出生地", False),
        ("中山小学", "Organization", "毕业院校", False),
        ("外国语学院", "Organization", "所属院系", False),
        ("一等奖", "Thing", "awards", False),
        ("林一舟", "Person", "导演", False),
        ("北京爱情故事", "CreativeWork", "works", False),
    ],
)
def test_only_a_distinctive_name_is_joined_by_its_role(name, entity_class, role, expected):
    assert are_joined(*[mention(name, entity_class, [role])] * 2) == expected
    assert not are_joined(*[mention(name, entity_class)] * 2)


def test_a_short_name_is_joined_in_a_role_that_has_no_namesakes():
    country = mention("日本", "Place", ["country"], naming_roles=frozenset({"country"}))
    assert are_joined(country, country)


@pytest.mark.parametrize(("name", "expected"), [("林一舟", True), ("李娟", False)])
def test_a_rare_name_is_joined_by_the_company_that_it_keeps(name, expected):
    company = [mention(each, "Person") for each in ("周小禾", "韦承岳")]
    assert are_joined(*[mention(name, "Person")] * 2, company) == expected
    assert not are_joined(*[mention(name, "Person")] * 2, company[:1])


def test_long_lists_share_a_few_names_by_chance():
    shared = [mention(each, "Person") for each in ("林一舟", "周小禾", "韦承岳")]
    pages = {page: shared + [mention(f"{page}某某{n}", "Person") for n in range(400)] for page in "甲乙"}
    assert identities(pages) == {}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"years": [1983]}, {"years": [1995]}),
        ({"target": Target("site", "回忆", "1")}, {"target": Target("site", "回忆", "2")}),
        ({}, {"entity_class": "Person"}),
    ],
    ids=["years", "links", "classes"],
)
def test_two_that_differ_stay_apart_even_through_a_third(one, other):
    same = {"name": "回忆", "entity_class": "CreativeWork", "marks": [7]}
    found = identities({"a": [mention(**same | one)], "b": [mention(**same)], "c": [mention(**same | other)]})
    assert set(found) == {("a", "回忆"), ("b", "回忆")}


def test_a_mention_becomes_the_subject_of_a_page_that_names_its_neighbour():
    film = Node("urn:film", "青石旧事")
    pages = {
        "film": [mention("青石旧事", "CreativeWork", marks=[1, 2], entity=film)],
        "actor": [mention("青石旧事", "CreativeWork", marks=[2])],
        "stranger": [mention("青石旧事", "CreativeWork", marks=[3])],
    }
    assert {key: each.entity for key, each in identities(pages).items()} == {("actor", "青石旧事"): film}


def test_an_identity_does_not_depend_on_which_pages_have_it():
    chance, film = random.Random(0), mention("青石旧事", "CreativeWork", marks=[1], years=[2009])
    corpora = [{str(chance.random()): [film] for _ in range(chance.randint(2, 60))} for _ in range(10)]
    found = [identities(pages) for pages in corpora]
    assert [len(each) for each in found] == [len(pages) for pages in corpora]
    assert len({identity for each in found for identity in each.values()}) == 1


def iris(project, label):
    nodes = (node for fact in project.facts("all").values() for node in (fact.subject, fact.object))
    return {node.iri for node in nodes if isinstance(node, Node) and node.label == label}


def test_an_honour_is_one_entity_also_on_a_page_that_comes_later(project):
    for city in ("青石市", "白沙市", "东湖市", "南岭市"):
        project.page(city, HONOURS)
    project.augment()
    before = iris(project, "国家卫生城市")
    project.extracted("北川市", HONOURS)
    assert (len(before), iris(project, "国家卫生城市")) == (1, before)
    assert len(iris(project, "先进单位")) == 5


def test_a_joined_entity_replaces_the_pages_own_and_outlasts_its_first_page(project):
    box = infobox(职业="演员", 毕业院校="北京电影学院")
    project.page("林一舟", box)
    project.augment(threshold=0)
    own = project.facts()["林一舟", "毕业院校", "北京电影学院"].object.iri
    for name in ("周小禾", "韦承岳"):
        project.page(name, box)
    project.augment()
    (shared,) = iris(project, "北京电影学院")
    assert project.select("SELECT ?old ?new { GRAPH ?g { ?old dcterms:isReplacedBy ?new } }") == [(own, shared)]
    project.workspace.forget("pages/林一舟.html")
    project.workspace.augment(relearn=True)
    assert iris(project, "北京电影学院") == {shared}


def test_a_name_on_one_page_is_one_entity_whether_or_not_each_mention_is_linked(project):
    rows = ("片名|上映时间|导演", '青石旧事|2009年|<a href="/item/7">韦承岳</a>', "白沙往事|2012年|韦承岳")
    project.page(
        "林一舟", infobox(职业="演员"), "<h2>参演电影</h2>", table(*rows), url="https://baike.example.org/item/1"
    )
    project.augment()
    (director,) = iris(project, "韦承岳")
    assert director == project.facts("all")["青石旧事", "导演", "韦承岳"].object.iri


def test_a_remake_does_not_take_the_link_of_the_first_film(project):
    rows = ("上映时间|片名|导演", '1983年|<a href="/item/7">青石旧事</a>|韦承岳', "2012年|青石旧事|周小禾")
    project.page(
        "林一舟", infobox(职业="演员"), "<h2>参演电影</h2>", table(*rows), url="https://baike.example.org/item/1"
    )
    project.augment()
    assert len(iris(project, "青石旧事")) == 2


def test_a_film_is_not_its_hero(project):
    rows = (
        "上映时间|片名|扮演角色|导演",
        "2009年|韦承岳|韦承岳|周小禾",
        "2012年|白沙往事|沈景珩|周小禾",
        "2014年|青石旧事|柳知秋|许青",
    )
    fact = project.extracted("林一舟", infobox(职业="演员"), "<h2>参演电影</h2>", table(*rows))
    (part,) = (each for each in fact.values() if each.roles and "韦承岳" in (each.subject.label, each.object_label))
    assert part.roles[0].value.label == "韦承岳"
    assert part.roles[0].value.iri not in (part.subject.iri, part.object.iri)
