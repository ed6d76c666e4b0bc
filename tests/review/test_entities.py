"""Finding, linking, merging and splitting entities."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EX, table

from kgaug.errors import UsageError
from kgaug.values import fold

HEAD = "城市|国家|结好年份"


@pytest.fixture
def cities(project):
    project.kb(':houston rdfs:label "美国休斯敦市" ; :人口 2300000 . :德国 rdfs:label "德国" .')
    project.page("深圳", "<h2>友好城市</h2>", table(HEAD, "休斯敦|美国|1986年", "纽伦堡|德国|1997年"))
    project.page("青石", "<h2>友好城市</h2>", table(HEAD, "侯斯顿|美国|2001年", "科隆|德国|2004年"))
    project.augment(threshold=0)
    return project


def twin(project, page, name):
    return project.facts()[page, "友好城市", name]


def test_any_part_of_a_name_finds_an_entity_and_a_name_links_to_any_that_is_found(cities, review):
    keeper = cities.workspace.review()
    assert [hit.node.label for hit in keeper.search("斯敦")] == ["休斯敦", "美国休斯敦市"]
    assert [hit.node.label for hit in keeper.search("紐倫")] == ["纽伦堡"]
    houston = twin(cities, "深圳", "休斯敦").object.iri
    assert "On 青石, 侯斯顿 is 休斯敦" in review("link", twin(cities, "青石", "侯斯顿").id, "侯斯顿", houston)
    assert twin(cities, "青石", "侯斯顿").object.iri == houston
    assert all(text in review("entity", houston) for text in ("Also called: 侯斯顿", "青石", "深圳"))


@given(st.data())
@settings(max_examples=40)
def test_a_search_finds_a_name_by_any_of_its_parts_and_takes_any_text(example, data):
    keeper = example.workspace.review()
    name = data.draw(st.sampled_from(["休斯敦", "二十国集团", "华为Mate20", "鲁迅"]))
    start = data.draw(st.integers(0, len(name) - 2))
    part = name[start : data.draw(st.integers(start + 2, len(name)))]
    assert fold(name) in [fold(hit.node.label) for hit in keeper.search(part.upper(), most=1000)]
    keeper.search(data.draw(st.text(".*+?()[]{}|\\^$<>#%:/'\" -=ab深", max_size=6)))


def test_a_merge_outlasts_nights_and_new_iris_and_a_split_takes_it_back(cities, review):
    houston, other = twin(cities, "深圳", "休斯敦").object.iri, twin(cities, "青石", "侯斯顿").object.iri
    assert "侯斯顿（青石） is merged into 休斯敦（深圳）" in review("merge", houston, f"<{other}>")
    assert cities.select(f"SELECT ?new {{ GRAPH ?g {{ <{other}> dcterms:isReplacedBy ?new }} }}") == [(houston,)]
    with pytest.raises(UsageError, match="one entity already"):
        review("merge", other, houston)
    cities.page(
        "青石", "<h2>友好城市</h2>", table(HEAD, '<a href="/wiki/侯斯顿">侯斯顿</a>|美国|2001年', "科隆|德国|2004年")
    )
    cities.kb(':houston rdfs:label "美国休斯敦市" . :德国 rdfs:label "德国" . :x rdfs:label "侯斯顿" .').augment(
        relearn=True
    )
    assert twin(cities, "青石", "侯斯顿").object.iri == houston
    review("merge", houston, EX + "houston")
    assert twin(cities, "深圳", "休斯敦").object.iri == twin(cities, "青石", "侯斯顿").object.iri == EX + "houston"
    review("split", other)
    assert twin(cities, "深圳", "休斯敦").object.iri == EX + "houston" != twin(cities, "青石", "侯斯顿").object.iri


def test_a_split_gives_some_pages_an_entity_of_their_own(cities, review):
    def countries():
        return [cities.facts()[city, "国家", "德国"].object.iri for city in ("纽伦堡", "科隆")]

    assert countries() == [EX + "德国"] * 2
    assert "德国 is another entity on 青石" in review("split", EX + "德国", "青石")
    cities.augment(relearn=True)
    assert countries()[0] == EX + "德国" != countries()[1]
    with pytest.raises(UsageError, match="does not name"):
        review("split", EX + "德国", "青石")
    review("undo")
    assert countries() == [EX + "德国"] * 2
