"""KBs in well-known vocabularies need no profile."""

import pytest
from support import EX, infobox

from kgaug.errors import InputError

WD, WDT = "http://www.wikidata.org/entity/", "http://www.wikidata.org/prop/direct/"


def wikibase(base):
    forms = {"wd": "entity/", "wdt": "prop/direct/", "p": "prop/", "ps": "prop/statement/", "pq": "prop/qualifier/"}
    prefixes = "".join(f"@prefix {name}: <{base}{path}> . " for name, path in forms.items())
    return prefixes + "@prefix wikibase: <http://wikiba.se/ontology#> . @prefix schema: <http://schema.org/> . "


WIKIDATA = (
    wikibase("http://www.wikidata.org/")
    + """
wd:P6 a wikibase:Property ; rdfs:label "县长"@zh, "head of government"@en ; skos:altLabel "行政首长"@zh ;
    wikibase:directClaim wdt:P6 ; wikibase:propertyType wikibase:WikibaseItem .
wd:P571 a wikibase:Property ; rdfs:label "成立时间"@zh ; wikibase:directClaim wdt:P571 ;
    wikibase:propertyType wikibase:Time .
wd:P1082 a wikibase:Property ; rdfs:label "人口"@zh ; wikibase:directClaim wdt:P1082 ;
    wikibase:propertyType wikibase:Quantity .
wd:P281 a wikibase:Property ; rdfs:label "邮政编码"@zh ; wikibase:directClaim wdt:P281 ;
    wikibase:propertyType wikibase:String ; wdt:P2302 wd:Q19474404 .
p:P6 a owl:ObjectProperty . pq:P580 a owl:DatatypeProperty .
wd:Q1 a wikibase:Item ; rdfs:label "青石县"@zh, "Qingshi"@en, "Qingshi"@de ; schema:name "青石县"@zh ;
    schema:description "一个县"@zh ; wdt:P31 wd:Q2 ; wdt:P6 wd:Q4 ; p:P6 wd:s1 ; wdt:P281 "412300" ; wikibase:sitelinks 1 .
wd:s1 a wikibase:Statement ; ps:P6 wd:Q5 ; wikibase:rank wikibase:NormalRank .
wd:Q2 rdfs:label "县"@zh ; wdt:P279 wd:Q3 . wd:Q3 rdfs:label "行政区"@zh .
wd:Q4 rdfs:label "林一舟"@zh . wd:Q5 rdfs:label "周小禾"@zh .
<https://zh.wikipedia.org/wiki/青石县> a schema:Article ; schema:about wd:Q1 ; schema:name "青石县"@zh .
"""
)


def names(kb, name):
    return [hit.iri for hit in kb.names.exact(name)]


def by_predicate(facts):
    return {fact.predicate.iri: fact for fact in facts.values()}


def test_wikidata_gives_its_items_classes_and_direct_properties_and_none_of_its_bookkeeping(project):
    kb = project.kb(WIKIDATA).loaded()
    assert names(kb, "青石县") == names(kb, "Qingshi") == [WD + "Q1"]
    assert [hit.iri for hit in kb.names.at("https://zh.wikipedia.org/wiki/青石县")] == [WD + "Q1"]
    assert kb.concepts.closure(kb.entity(WD + "Q1").concepts) == {WD + "Q2", WD + "Q3"}
    assert (names(kb, "县"), names(kb, "人口")) == ([WD + "Q2"], [])
    assert set(kb.census.properties) == {WDT + f"P{number}" for number in (6, 281, 571, 1082, 2302)}
    assert kb.properties.named("head of government") == kb.properties.named("行政首长") == [WDT + "P6"]


def test_facts_take_wikidatas_properties_and_their_data_types(project):
    box = infobox(人口="41.26万", 成立时间="1952年3月11日", 县长="周小禾", 邮政编码="412399")
    facts = by_predicate(project.kb(WIKIDATA).extracted("青石县", box))
    population, founded = facts[WDT + "P1082"].object, facts[WDT + "P571"].object
    assert (population.lexical, population.datatype) == ("412600", "decimal")
    assert (founded.lexical, founded.datatype) == ("1952-03-11T00:00:00Z", "dateTime")
    assert facts[WDT + "P6"].status == "known"  # from a statement that is not the best
    assert facts[WDT + "P281"].status == "conflict"


def test_a_truthy_extract_needs_no_declarations(project):
    extract = 'wd:P17 rdfs:label "country"@en . wd:Q1 rdfs:label "Elmford"@en ; wdt:P31 wd:Q2 ; wdt:P17 wd:Q3 .'
    kb = project.kb(wikibase("http://www.wikidata.org/") + extract).loaded()
    assert (kb.properties.named("Country"), kb.entity(WD + "Q1").concepts) == ([WDT + "P17"], (WD + "Q2",))


def test_another_wikibase_has_other_numbers(project):
    own = """wd:P1 rdfs:label "instance of"@en ; wikibase:directClaim wdt:P1 .
        wd:P31 rdfs:label "author"@en ; wikibase:directClaim wdt:P31 .
        wd:Q1 rdfs:label "Tides"@en ; wdt:P1 wd:Q2 ; wdt:P31 wd:Q3 ."""
    kb = project.kb(wikibase(EX) + own).loaded()
    assert kb.entity(EX + "entity/Q1").concepts == (EX + "entity/Q2",)
    assert kb.properties.named("author") == [EX + "prop/direct/P31"]


@pytest.mark.parametrize("schema", ["http://schema.org/", "https://schema.org/"])
def test_schema_org_names_entities_and_takes_headers_that_it_has_not_used_yet(project, schema):
    books = f'@prefix s: <{schema}> . :b a s:Book ; s:name "潮声集" ; s:alternateName "潮声" ; s:author :p . :p s:name "林一舟" .'
    facts = by_predicate(project.kb(books).extracted("潮声集", infobox(作者="林一舟", 出版社="青石出版社")))
    assert facts[schema + "author"].status == "known"
    assert facts[schema + "publisher"].subject.iri == EX + "b"
    kb = project.workspace.knowledge_base()
    assert (kb.profile.labels[0], names(kb, "潮声")) == (schema + "name", [EX + "b"])


@pytest.mark.parametrize(
    "label", ["skos:prefLabel", "foaf:name", "<http://purl.org/dc/terms/title>", "<https://schema.org/name>"]
)
def test_new_entities_are_labelled_as_the_kbs_entities_are_and_not_as_its_classes(project, label):
    kb = project.kb(f':C a owl:Class ; rdfs:label "桥" . :a a :C ; {label} "青石桥" .').loaded()
    assert names(kb, "青石桥") == [EX + "a"]
    assert kb.written(EX + "a", kb.profile.labels[0]) == ["青石桥"]


def test_a_kb_that_only_borrows_schema_name_keeps_its_own_properties(project):
    own = ':hasManufacturer a owl:ObjectProperty . :a a :Plane ; <http://schema.org/name> "Heron" .'
    assert project.kb(own).loaded().properties.named("Manufacturer") == [EX + "hasManufacturer"]


def test_a_profile_of_ones_own_keeps_what_it_does_not_set(project):
    (profile := project.folder / "mine.toml").write_text('deny = ["x"]')
    project.workspace.load(project.kb(':a foaf:name "青石桥" .').kb_file, profile=str(profile))
    assert names(project.workspace.knowledge_base(), "青石桥") == [EX + "a"]


def test_the_ontologys_own_terms_name_no_column(project):
    kb = project.kb(":hasPilot rdfs:range :Person ; rdfs:domain :Plane .").loaded()
    assert [kb.properties.named(name) for name in ("range", "domain", "pilot")] == [[], [], [EX + "hasPilot"]]


def test_a_kb_with_no_known_label_property_says_what_to_set(project):
    ontology = ':o a owl:Ontology ; rdfs:label "Bridges" . :C a owl:Class ; rdfs:label "桥" . '
    with pytest.raises(InputError, match=rf'labels = \["{EX}fullName"\].*--profile'):
        project.kb(ontology + ':a a :C ; :code "A1" ; :fullName "青石桥" .').loaded()


def test_a_kb_of_blank_nodes_says_so(project):
    with pytest.raises(InputError, match="blank nodes"):
        project.kb('[] rdfs:label "青石桥" ; :长度 "120米" .').loaded()
