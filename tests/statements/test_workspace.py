import pytest
from support import PREFIXES, table

from kgaug import KgaugError, Verifier, verify
from kgaug.statements import ranking


@pytest.fixture(scope="module")
def stored(example):
    return Verifier(workspace=example.workspace.folder.path)


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("南山区的面积比福田区大", "深圳.html#0"),
        ("深圳的电话区号是0755", "深圳.html#infobox"),
        ("法国的首都是巴黎", "二十国集团.html#0"),
        ("华为Mate 20的电池容量是4000mAh", "华为Mate20.html#0"),
    ],
)
def test_the_table_is_found_through_the_entities_that_a_statement_names(stored, statement, name):
    found = stored.check(statement)
    assert (found.verdict, found.table.endswith(name)) == ("supported", True), found


def test_a_statement_about_no_page_of_the_workspace_is_unknown(stored):
    assert stored.check("海卫一的轨道是逆行的").reason == "no table fits it"


def test_a_table_of_the_workspace_is_asked_for_by_its_id(stored):
    name = stored.check("南山区的面积比福田区大").table
    assert stored.check("福田区的面积比南山区大", name).verdict == "refuted"
    with pytest.raises(KgaugError, match="no table has the id"):
        stored.check("福田区的面积比南山区大", name + "9")


def test_a_batch_is_given_as_texts_or_dictionaries(stored):
    found = stored.check_all(["南山区的面积比福田区大", {"id": "b", "text": "福田区的面积比南山区大"}])
    assert [(each.id, each.verdict) for each in found] == [("", "supported"), ("b", "refuted")]


def test_without_tables_or_a_workspace_the_error_names_both(tmp_path):
    with pytest.raises(KgaugError, match="give --tables, or run `kgaug augment`"):
        verify("南山区的面积比福田区大", workspace=tmp_path / "none")


def test_the_kb_of_the_settings_file_gives_its_aliases(project):
    (project.folder / "aliases.ttl").write_text(PREFIXES + ':q rdfs:label "青川市" ; skos:altLabel "竹城" .', "utf-8")
    (project.folder / "kgaug.toml").write_text('kb = "aliases.ttl"', "utf-8")
    page = project.page("青石省", table("城市|人口", "青川市|115万", "白鹭市|89万", "松岭市|222万"))
    (answer,) = project.lines("verify", "--tables", page, "竹城的人口比白鹭市多", "--json")
    assert answer["verdict"] == "supported"


def test_a_ranker_that_was_trained_on_other_features_is_refused(monkeypatch):
    monkeypatch.setattr(ranking, "FEATURES", ranking.FEATURES[1:])
    with pytest.raises(KgaugError, match="trained on other features"):
        ranking.shipped_ranker.__wrapped__()
