import csv
import io
from importlib.resources import files

import pyshacl
import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import NamedNode, RdfFormat, Store, parse
from support import EX, EXAMPLES, infobox, loaded

import kgaug
from kgaug.identity import segment

NASTY = '=1+1" . <urn:x> \\ }'


def exported(workspace, form, *statuses, **options):
    workspace.export(out := io.BytesIO(), form, *statuses, **options)
    return out.getvalue()


def test_the_output_passes_the_shapes_and_uses_only_the_ontologys_terms(example):
    shapes, ontology = (
        rdflib.Graph().parse(data=files("kgaug.ontology").joinpath(name).read_text("utf-8"))
        for name in ("shapes.ttl", "kgaug.ttl")
    )
    graph = rdflib.Graph().parse(data=exported(example.workspace, "ttl", "accepted", "known", provenance=True))
    conforms, _, report = pyshacl.validate(graph, shacl_graph=shapes)
    assert conforms, report
    assert {term for triple in graph for term in triple if term.startswith("urn:kgaug:vocabulary:")} <= set(
        ontology.subjects()
    )
    graph.remove((None, rdflib.PROV.wasDerivedFrom, None))
    assert not pyshacl.validate(graph, shacl_graph=shapes)[0]


def test_the_whole_export_is_what_queries_see(example):
    (store := Store()).load(exported(example.workspace, "nq", provenance=True, whole=True), RdfFormat.N_QUADS)
    for sparql in ("SELECT * { GRAPH ?g { ?s ?p ?o } }", f"SELECT * FROM <{EX}none> {{ ?s ?p ?o }}"):
        assert {tuple(row) for row in store.query(sparql)} == {tuple(row) for row in example.workspace.query(sparql)}
    whole = list(parse(exported(example.workspace, "nt", whole=True), RdfFormat.N_TRIPLES))
    assert len(whole) == len(set(whole)) == len(list(example.workspace.query("SELECT * { ?s ?p ?o } # FROM")))


def test_quantities_can_be_compared_in_their_base_unit(example):
    sparql = 'SELECT ?area { GRAPH graph:provenance { ?fact kgaug:amount ?n ; kgaug:unit "m²" ; rdf:object ?area } FILTER(?n > 1e8) }'
    assert [row[0].value for row in example.workspace.query(sparql)] == ["187.53平方公里"]


def test_the_dump_layout_loads_again_with_its_senses(example, tmp_path):
    (dump := tmp_path / "dump.txt").write_bytes(exported(example.workspace, "cndbpedia", whole=True))
    assert "南山区（广东省深圳市下辖区）\t行政区划代码\t440305\n" in dump.read_text("utf-8")
    assert len({hit.iri for hit in loaded(tmp_path, dump).names.exact("南山区")}) == 2


def test_text_stays_text_in_every_format(project):
    project.page("青石桥 <&> {a}", infobox(题词=NASTY.replace("<", "&lt;")), url="https://example.org/a b|c")
    project.augment(threshold=0.0)
    for form, syntax in (("nt", RdfFormat.N_TRIPLES), ("nq", RdfFormat.N_QUADS), ("ttl", RdfFormat.TURTLE)):
        assert NASTY in {
            quad.object.value for quad in parse(exported(project.workspace, form, provenance=True), syntax)
        }
    (row,) = csv.DictReader(io.StringIO(exported(project.workspace, "csv").decode()))
    assert row["object_label"] == "'" + NASTY


@given(st.text(), st.text())
def test_any_name_makes_an_iri_of_its_own(a, b):
    assert (NamedNode(f"urn:x:{segment(a)}") == NamedNode(f"urn:x:{segment(b)}")) == (a == b)


def test_the_api_takes_and_gives_an_rdflib_graph(tmp_path):
    kb = rdflib.Graph().parse(EXAMPLES / "cndbpedia.nt")
    size, france = len(kb), rdflib.URIRef(EX + "cndbpedia/resource/法国")
    new = kgaug.augment(EXAMPLES / "pages", kb, workspace=tmp_path / "w").graph()
    assert new.value(france, rdflib.URIRef(EX + "cndbpedia/property/首都")) == rdflib.URIRef(
        EX + "cndbpedia/resource/巴黎"
    )
    assert (len(kb), len(new & kb)) == (size, 0)
    assert kgaug.augment(EXAMPLES / "pages", kb, workspace=tmp_path / "w").run.added == 0


def test_a_wrong_argument_is_a_kgaug_error(example):
    with pytest.raises(kgaug.KgaugError, match="not a status"):
        example.facts("good")
