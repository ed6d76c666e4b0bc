"""New properties, and what the user's SSSOM makes of them. The threshold is 0, so that no test hangs on a score."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import EX, infobox, table

from kgaug import KgaugError
from kgaug.match.sssom import NO_TERM, HeaderMapping, mappings_in, read_overrides, write_vocabulary

NEW = "urn:kgaug:property:"
KB = ':青石县 rdfs:label "青石县" ; :桥梁跨度 "10米" ; :负责 "许青" .'


@pytest.fixture
def bridges(project):
    project.kb(KB)
    project.page("青石桥", infobox(跨度="120米", 别名="青桥", 桥墩数="4"))
    project.page("白沙桥", infobox(跨度="80米", 别称="白桥"))
    project.page("东湖桥", infobox(跨度="60米"))
    project.augment(threshold=0)
    return project


@pytest.fixture
def actor(project):
    """A pattern mints 参演作品, which the page does not say."""
    project.page("林一舟", table("片名|饰演", "《远山》|阿青", "《渡口》|老周", caption="电影"))
    pin = {"about": "page", "key": 0, "row_class": "CreativeWork", "pattern": "acted_in", "columns": {"1": "qualifier"}}
    pins = project.pins({"file": "林一舟.html", "interpretations": [pin]})
    project.augment(threshold=0, interpretations=pins)
    return project


def listed(project):
    return {term.label: term for term in project.workspace.vocabulary()}


def decide(project, **edits):
    """Write the vocabulary, edit rows by their labels as a user would, and give it back."""
    project.workspace.vocabulary(out := io.BytesIO())
    lines = out.getvalue().decode().splitlines()
    rows = list(csv.DictReader((line for line in lines if line[0] != "#"), delimiter="\t"))
    for row in rows:
        if (edit := edits.get(row["subject_label"])) is not None:
            row |= {"predicate_id": "skos:exactMatch"} | {name: text.format(**row) for name, text in edit.items()}
    body = ["\t".join(rows[0]), *("\t".join(row.values()) for row in rows)]
    (file := project.folder / "vocabulary.tsv").write_text(
        "\n".join([*(x for x in lines if x[0] == "#"), *body]), "utf-8"
    )
    return project.augment(mappings=file)


def give(project, *rows):
    file = project.folder / "mine.tsv"
    file.write_text("\n".join(["subject_label|predicate_id|object_id", *rows]).replace("|", "\t"), "utf-8")
    return project.augment(mappings=file)


def properties(project, *statuses):
    return {fact.object_label: fact.predicate.iri for fact in project.workspace.facts(*statuses)}


APPROVE = {"object_id": "{subject_id}"}
FORBID = APPROVE | {"predicate_modifier": "Not"}


def test_new_properties_are_listed_by_use_with_their_spellings_and_the_kbs_nearest(bridges):
    span, alias, piers = bridges.lines("vocabulary", "--json")
    assert (span["label"], span["facts"], span["pages"], span["nearest"]) == ("跨度", 3, 3, EX + "桥梁跨度")
    assert (set(alias["wordings"]), piers["label"], piers["nearest"]) == ({"别名", "别称"}, "桥墩数", "")
    assert "桥梁跨度" in bridges.run("vocabulary").stdout


def test_the_command_writes_sssom_once_and_unedited_it_changes_nothing(bridges):
    assert bridges.run("vocabulary", "--sssom", "out.tsv").returncode == 0
    assert read_overrides(bridges.folder / "out.tsv") == {}
    assert "may hold your decisions" in bridges.run("vocabulary", "--sssom", "out.tsv").stderr


def test_decisions_catch_each_spelling_and_are_carried_into_the_next_file(bridges):
    alias = bridges.workspace.vocabulary()[1].label
    decide(bridges, 跨度={}, 桥墩数=FORBID, **{alias: {"object_id": EX + "alias"}})
    expected = dict.fromkeys(("120米", "80米", "60米"), EX + "桥梁跨度") | dict.fromkeys(("青桥", "白桥"), EX + "alias")
    assert properties(bridges) == expected
    (held,) = bridges.workspace.facts("held")
    assert (held.why, listed(bridges)["桥墩数"].ruling) == ("your mappings forbid the property 桥墩数", "forbidden")
    overrides = bridges.workspace.folder.state().overrides
    decide(bridges)
    assert bridges.workspace.folder.state().overrides == overrides


def test_a_mapping_of_a_name_alone_catches_its_synonyms(bridges):
    give(bridges, f"别称||{EX}alias")
    assert properties(bridges)["青桥"] == properties(bridges)["白桥"] == EX + "alias"


def test_an_approved_property_keeps_its_label_and_enters_a_closed_schema(project):
    (profile := project.folder / "closed.toml").write_text('schema = "closed"')
    project.page("青石桥", infobox(跨度="120米", 桥墩数="4"))
    project.augment(threshold=0, profile=str(profile))
    assert properties(project) == {}
    decide(project, 跨度=APPROVE)
    assert project.select(
        "SELECT ?name ?value { GRAPH graph:facts { ?s ?p ?value . ?p rdfs:label ?name } } ORDER BY ?name"
    ) == [("跨度", "120米")]


def test_one_new_property_can_be_merged_into_another(bridges):
    give(bridges, f"桥墩数|skos:exactMatch|{NEW}跨度")
    assert listed(bridges)["跨度"].facts == 4
    assert "桥墩数" not in listed(bridges)


def test_a_property_that_a_pattern_minted_has_its_inverse_and_can_be_mapped(actor):
    assert actor.select("SELECT * { ?a owl:inverseOf ?b }") == [(NEW + "参演作品", NEW + "演员")]
    decide(actor, 参演作品={"object_id": EX + "actedIn"})
    assert set(properties(actor).values()) == {EX + "actedIn"}


def test_a_property_that_a_pattern_minted_can_be_forbidden(actor):
    decide(actor, 参演作品=FORBID)
    assert (properties(actor), set(properties(actor, "held").values())) == ({}, {NEW + "参演作品"})


def test_a_mapping_gives_a_new_property_its_inverse_or_a_broader_one(actor):
    give(actor, f"参演作品|owl:inverseOf|{EX}cast", f"参演作品|skos:broadMatch|{EX}work")
    rows = actor.select("SELECT ?p ?b ?c { ?p owl:inverseOf ?b ; rdfs:subPropertyOf ?c }")
    assert rows == [(NEW + "参演作品", EX + "cast", EX + "work")]


@pytest.mark.parametrize("row", [f"owl:differentFrom|{EX}跨度", "skos:exactMatch|sssom:NoTermFound"])
def test_a_header_can_be_kept_from_the_kbs_property_of_its_name(project, row):
    project.kb(':青石县 rdfs:label "青石县" ; :跨度 "10米" .').page("青石桥", infobox(跨度="120米"))
    give(project, f"跨度|{row}")
    assert properties(project, "accepted", "held") == {"120米": NEW + "跨度"}


def test_an_unknown_predicate_is_refused_by_name(project):
    with pytest.raises(KgaugError, match="row of 跨度, skos:exactMach is no predicate_id"):
        give(project, f"跨度|skos:exactMach|{EX}span")


def test_a_renamed_qualifier_stays_a_qualifier_when_its_sssom_comes_back(project):
    project.page("青石县", table("城市|结好年份", "休斯敦|1986年", "筑波|2004年", "纽伦堡|1997年", caption="友好城市"))
    project.augment(threshold=0)
    review = project.workspace.review()
    review.correct_column(min(project.ids()), header="结好年份", property="开始时间")
    (file := project.folder / "review.tsv").write_text(project.exported("sssom"), "utf-8")
    project.augment(mappings=file)
    assert "结好年份" in read_overrides(file)
    assert {(fact.subject.label, fact.start[:4]) for fact in project.workspace.facts()} == {
        ("青石县", year) for year in ("1986", "2004", "1997")
    }


NAMES = st.text("跨度桥éab", min_size=1, max_size=3)
IRIS = st.builds(str.__add__, st.sampled_from([EX, f"{EX}属性/", f"{EX}%E6%A1%A5", NEW]), NAMES)
EFFECTS = st.sampled_from(["same", "different", "broader", "inverse"])


@given(
    st.lists(
        st.tuples(NAMES, IRIS | st.just(NO_TERM), EFFECTS, st.booleans()),
        max_size=4,
        unique_by=lambda row: row[0].replace("é", "e"),
    )
)
def test_curies_are_ascii_and_overrides_come_back_as_they_were_written(tmp_path_factory, rows):
    file = tmp_path_factory.getbasetemp() / "round-trip.tsv"

    def read_back(mappings):
        with file.open("wb") as out:
            write_vocabulary(mappings, out)
        return read_overrides(file)

    overrides = read_back(
        HeaderMapping(name, iri, "user", 1, effect, (NEW + name) * new) for name, iri, effect, new in rows
    )
    body = [line for line in file.read_text("utf-8").splitlines() if line[0] != "#"]
    assert all((row["subject_id"] + row["object_id"]).isascii() for row in csv.DictReader(body, delimiter="\t"))
    assert {iri for _, iri, effect, _ in rows if effect != "different"} - {NO_TERM} == set(overrides.values()) - {""}
    assert read_back(mappings_in(overrides)) == overrides
