import gzip
import os
from urllib.parse import quote

import pytest
from pyoxigraph import CanonicalizationAlgorithm, Dataset, RdfFormat, Store, parse
from support import EX, EXAMPLES, PREFIXES

import kgaug
from kgaug.errors import RemoteError, UsageError
from kgaug.progress import Progress
from kgaug.remote import parts
from kgaug.remote.mirror import mirror, mirror_of

KB = (EXAMPLES / "cndbpedia.nt").read_text("utf-8")
XSD = "http://www.w3.org/2001/XMLSchema#"


def graph_of(text):
    """Return triples in a form that is equal for equal graphs, however values and blank nodes are spelled."""
    store = Store()
    store.extend(parse(PREFIXES + text, RdfFormat.TURTLE))
    dataset = Dataset(store)
    dataset.canonicalize(CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)


@pytest.fixture
def copy(tmp_path):
    def copied(url, *graphs):
        mirror(url, tmp_path / "mirror", Progress(), graphs)
        return graph_of(gzip.decompress((tmp_path / "mirror/kb.nt.gz").read_bytes()).decode())

    return copied


def test_an_endpoint_gives_the_same_facts_as_the_same_kb_in_a_file(server, example, tmp_path):
    server.insert(KB, f"{EX}kb")
    result = kgaug.augment(EXAMPLES / "pages", server.query_url, workspace=tmp_path / "workspace")
    assert result.workspace.loaded_kb().census.triples == example.workspace.loaded_kb().census.triples
    assert result.facts() == example.facts()


def test_graphs_can_be_chosen_and_ours_are_never_copied(server, copy):
    for name in "abc":
        server.insert(f"<{EX}s> <{EX}in> <{EX}{name}>", f"{EX}{name}")
    server.insert(f"<{EX}s> <{EX}in> <{EX}ours>", "urn:kgaug:graph:facts")
    assert copy(server.query_url) == graph_of(":s :in :a, :b, :c .")
    assert copy(server.query_url, f"{EX}a", f"<{EX}c>") == graph_of(":s :in :a, :c .")
    assert copy(f"{server.query_url}?default-graph-uri={quote(EX)}b") == graph_of(":s :in :b .")
    with pytest.raises(RemoteError, match=f"{EX}d holds no triples; it has {EX}a, {EX}b, {EX}c$"):
        copy(server.query_url, f"{EX}a", f"{EX}d")


def test_the_default_graph_is_copied_with_the_named_ones_or_alone(oxigraph, copy):
    oxigraph.insert(f"<{EX}s> <{EX}in> <{EX}default>")
    oxigraph.insert(f"<{EX}s> <{EX}in> <{EX}a>", f"{EX}a")
    assert copy(oxigraph.query_url) == graph_of(":s :in :default, :a .")
    assert copy(oxigraph.query_url, "default") == graph_of(":s :in :default .")


@pytest.mark.parametrize("graph", ["urn:kgaug:graph:facts", "my graph", "urn:a> } DROP ALL"])
def test_a_graph_that_cannot_be_the_kb_is_refused_before_any_request(stand_in, copy, graph):
    with pytest.raises(UsageError):
        copy(stand_in.url, graph)
    assert stand_in.texts == []


def test_values_keep_their_meaning(server, copy):
    values = [
        f'"-0221"^^<{XSD}gYear>',
        f'"-0044-03-15"^^<{XSD}date>',
        f'"1.2345678901"^^<{XSD}double>',
        f'"P1Y2M"^^<{XSD}duration>',
        "true",
        "0.95",
        '"𠮷 \\" \\\\ \\n \\r \\u2028"@zh-hans',
    ]
    triples = "".join(f"<{EX}s> <{EX}p{number}> {value} ." for number, value in enumerate(values))
    server.insert(triples, f"{EX}kb")
    assert copy(server.query_url) == graph_of(triples)


def test_virtuoso_is_copied_whole_past_its_cap(virtuoso, copy):
    """One subject has more than a page of triples, and so have the blank nodes together."""
    virtuoso.insert("".join(f"<{EX}数{number}> <{EX}值> {number} ." for number in range(101)), f"{EX}numbers")
    for start in range(0, 101, 40):  # the cap holds for updates too
        virtuoso.update(
            f"""INSERT {{ GRAPH <{EX}kb> {{ <{EX}表> <{EX}行> [ <{EX}号> ?number ] }} }} WHERE {{
            GRAPH <{EX}numbers> {{ ?a <{EX}值> ?x . ?b <{EX}值> ?y }} FILTER (?x >= {start} && ?x < {start + 40}) BIND (?x * 101 + ?y AS ?number) }}"""
        )
    expected = graph_of("".join(f":表 :行 [ :号 {number} ] ." for number in range(101 * 101)))
    assert copy(virtuoso.query_url, f"{EX}kb") == expected


def test_blank_nodes_stay_whole_in_the_loaded_kb(stand_in, project, monkeypatch):
    monkeypatch.setattr(parts, "PAGE", 2)
    stand_in.store.load(
        PREFIXES + ':甲 :地址 [ :街 "东街"; :号 1 ] . :乙 :地址 [ :街 "西街"; :号 2 ] .', RdfFormat.TURTLE
    )
    project.workspace.load(stand_in.url)
    rows = project.select("SELECT ?street ?number { ?s :地址 [ :街 ?street; :号 ?number ] } ORDER BY ?number")
    assert rows == [("东街", "1"), ("西街", "2")]


def test_blank_nodes_that_do_not_fit_one_answer_are_refused_and_not_split(stand_in, copy):
    stand_in.cap = 5
    stand_in.store.load(PREFIXES + ":甲 :地址 [ :号 1 ], [ :号 2 ], [ :号 3 ] .", RdfFormat.TURTLE)
    with pytest.raises(RemoteError, match="5 rows at most, and 6 triples have blank nodes"):
        copy(stand_in.url)


def test_a_store_without_a_cap_is_asked_once_for_a_large_property_and_sorts_no_triples(stand_in, copy, monkeypatch):
    monkeypatch.setattr(parts, "PAGE", 5)
    assert copy(stand_in.url) == graph_of(KB)
    assert not any("ORDER BY ?s" in text for text in stand_in.texts)


def test_a_store_that_refuses_named_graphs_is_copied(stand_in, copy):
    stand_in.fault = lambda text, _: (500, b"not supported in triples mode") if "GRAPH" in text else None
    assert copy(stand_in.url) == graph_of(KB)


def test_a_capped_and_unsteady_endpoint_is_copied_whole(stand_in, copy):
    stand_in.cap = 5
    stand_in.fault = lambda _, body: {3: (503, b""), 7: (200, body[:-9]), 12: (206, body)}.get(len(stand_in.texts))
    assert copy(stand_in.url) == graph_of(KB)


def test_an_answer_that_ends_early_is_an_error(stand_in, copy):
    stand_in.cap = 5
    stand_in.fault = lambda text, _: (200, b'{"results": {"bindings": []}}') if "?o } } OFFSET 50 " in text else None
    with pytest.raises(RemoteError, match="50 distinct triples of"):
        copy(stand_in.url)


def test_a_kb_that_changes_meanwhile_leaves_the_old_copy(stand_in, copy, tmp_path):
    copy(stand_in.url)
    before = (tmp_path / "mirror/kb.nt.gz").read_bytes()
    stand_in.fault = lambda text, _: "VALUES" in text and stand_in.store.update("INSERT DATA { <urn:a> <urn:b> 1 }")
    with pytest.raises(RemoteError, match="changed"):
        copy(stand_in.url)
    assert (tmp_path / "mirror/kb.nt.gz").read_bytes() == before


@pytest.mark.parametrize("is_recent", [True, False])
def test_a_copy_that_was_cut_off_resumes_if_it_is_recent(stand_in, copy, monkeypatch, tmp_path, is_recent):
    def fetches():
        return [text for text in stand_in.texts if "VALUES" in text]

    monkeypatch.setattr(parts, "PAGE", 20)
    stand_in.fault = lambda *_: (503, b"") if len(fetches()) > 2 else None
    with pytest.raises(RemoteError, match="HTTP 503"):
        copy(stand_in.url)
    first = fetches()[0]
    if not is_recent:
        for part in (tmp_path / "mirror.parts").iterdir():
            os.utime(part, (0, 0))
    stand_in.fault, stand_in.texts = lambda *_: None, []
    assert copy(stand_in.url) == graph_of(KB)
    assert (first not in fetches()) == is_recent


def test_later_runs_need_no_endpoint_and_no_file_holds_its_token(stand_in, project, monkeypatch):
    monkeypatch.setenv("KGAUG_KB_TOKEN", "open-sesame")
    project.workspace.load(stand_in.url)
    stand_in.stop()
    assert project.workspace.augment(EXAMPLES / "pages").added
    assert set(stand_in.authorizations) == {"Bearer open-sesame"}
    assert not any(b"sesame" in file.read_bytes() for file in project.folder.rglob("*") if file.is_file())


def test_a_key_in_the_url_is_sent_and_not_stored(stand_in, project):
    project.workspace.augment(EXAMPLES / "pages", f"{stand_in.url}?api_key=open-sesame")
    assert set(stand_in.paths) == {"/sparql?api_key=open-sesame"}
    assert not any(b"sesame" in file.read_bytes() for file in project.folder.rglob("*") if file.is_file())


def test_a_choice_of_graphs_is_remembered_until_it_is_taken_back(oxigraph, project):
    for name in "ab":
        oxigraph.insert(f'<{EX}s> <http://www.w3.org/2000/01/rdf-schema#label> "{name}"', f"{EX}{name}")
    assert project.workspace.load(oxigraph.query_url, graphs=[f"{EX}a"]).triples == 1
    assert project.workspace.load().triples == 1
    assert project.workspace.load(graphs=["all"]).triples == 2


def test_a_copy_is_known_by_its_address_and_graphs_but_not_by_its_key(tmp_path):
    assert mirror_of(tmp_path, f"{EX}?token=1", ["urn:a", "urn:b"]) == mirror_of(tmp_path, EX, ["urn:b", "urn:a"])
    assert mirror_of(tmp_path, EX, ["urn:a"]) != mirror_of(tmp_path, EX)
