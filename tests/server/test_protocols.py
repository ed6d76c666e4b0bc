import base64
import json
from http.server import BaseHTTPRequestHandler
from unittest import mock

import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, URLENCODED, SPARQLWrapper
from support import get, infobox, serving

RESOURCE, PROPERTY, CONCEPT = (f"http://example.org/cndbpedia/{kind}/" for kind in ("resource", "property", "concept"))
CAPITAL = f"SELECT ?city {{ <{RESOURCE}法国> <{PROPERTY}首都> ?city }}"


@pytest.mark.parametrize(("method", "form"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)])
def test_sparqlwrapper_queries_in_each_way(server, method, form):
    client = SPARQLWrapper(f"{server}/sparql", returnFormat=JSON)
    client.setMethod(method)
    client.setRequestMethod(form)
    client.setQuery(CAPITAL)
    assert client.queryAndConvert()["results"]["bindings"] == [{"city": {"type": "uri", "value": RESOURCE + "巴黎"}}]


def test_rdflib_reads_the_graph_and_asks_all_four_forms(server):
    graph = rdflib.Graph(SPARQLStore(f"{server}/sparql", context_aware=False))
    france, paris = (rdflib.URIRef(RESOURCE + name) for name in ("法国", "巴黎"))
    assert graph.value(france, rdflib.URIRef(PROPERTY + "首都")) == paris
    assert graph.query(f"ASK {{ <{france}> ?p <{paris}> }}").askAnswer
    for sparql in (f"CONSTRUCT WHERE {{ <{france}> ?p ?o }}", f"DESCRIBE <{france}>"):
        assert (france, None, paris) in rdflib.Graph().parse(
            data=get(f"{server}/sparql", query=sparql)[2], format="turtle"
        )


@pytest.mark.parametrize(
    ("accept", "status", "given"),
    [
        ("text/csv;q=0.5, application/sparql-results+xml", 200, "application/sparql-results+xml"),
        ("text/*", 200, "text/csv"),
        ("text/tab-separated-values", 200, "text/tab-separated-values"),
        ("*/*, application/sparql-results+json;q=0", 200, "application/sparql-results+xml"),
        ("Text/CSV; charset=utf-8", 200, "text/csv"),
        ("text/html, *; q=.2", 200, "application/sparql-results+json"),
        ("image/png", 406, "text/plain"),
        ("csv", 406, "text/plain"),
    ],
)
def test_the_format_is_negotiated(server, accept, status, given):
    answer = get(f"{server}/sparql", headers={"Accept": accept}, query=CAPITAL)
    assert (answer[0], answer[1].get_content_type()) == (status, given)


@pytest.mark.parametrize(
    ("sparql", "other"),
    [
        ("CONSTRUCT { <urn:桥> <urn:长度(米)> 120 } {}", "text/turtle"),
        ("CONSTRUCT { <urn:桥> <urn:长度（米）> 120 } {}", "text/turtle"),
        ('SELECT ("\\u0001" AS ?control) {}', "text/csv"),
    ],
)
def test_what_xml_cannot_hold_is_given_in_another_type_or_refused(server, sparql, other):
    xml = "application/rdf+xml, application/sparql-results+xml"
    status, _, cause = get(f"{server}/sparql", headers={"Accept": xml}, query=sparql)
    assert status == 406
    assert "XML cannot hold" in cause
    status, headers, _ = get(f"{server}/sparql", headers={"Accept": f"{xml}, {other};q=0.1"}, query=sparql)
    assert (status, headers.get_content_type()) == (200, other)


def test_rdf_xml_is_read_back(server):
    sparql = f"CONSTRUCT WHERE {{ <{RESOURCE}法国> <{PROPERTY}首都> ?city }}"
    xml = get(f"{server}/sparql", headers={"Accept": "application/rdf+xml"}, query=sparql)[2]
    assert list(rdflib.Graph().parse(data=xml, format="xml").objects()) == [rdflib.URIRef(RESOURCE + "巴黎")]


def test_dataset_parameters_choose_the_graphs(server):
    def asks(pattern, **dataset):
        return json.loads(get(f"{server}/sparql", query=f"ASK {{ {pattern} }}", **dataset)[2])["boolean"]

    assert not asks("?s a rdf:Statement")
    assert asks("?s ?p ?o", **{"default-graph-uri": ""})  # as a form with an empty field sends it
    assert asks("?s a rdf:Statement", **{"default-graph-uri": "urn:kgaug:graph:provenance"})
    assert not asks("GRAPH ?g { ?s a rdf:Statement }", **{"named-graph-uri": "urn:kgaug:graph:facts"})


def test_a_bad_query_and_an_update_are_refused(server):
    status, _, cause = get(f"{server}/sparql", query="SELECT ?x {")
    assert status == 400
    assert "line 1" in cause
    assert get(f"{server}/sparql", b"update=CLEAR+ALL")[0] == 403
    assert get(f"{server}/sparql", query="CLEAR ALL")[0] == get(f"{server}/sparql")[0] == 400
    assert get(f"{server}/sparql", b"query=" + b"x" * 2**20)[0] == 413


def test_service_is_refused_before_it_runs_but_the_word_is_not(server):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            reached.append(self.path)

    reached = []
    with serving(Handler) as url:
        for pattern in (
            f"SERVICE <{url}> {{}}",
            f"serviceSILENT<{url}>{{}}",
            f"FILTER EXISTS {{ \\u0053ERVICE <{url}> {{}} }}",
        ):
            for form in ("SELECT *", "ASK"):
                status, _, cause = get(f"{server}/sparql", query=f"{form} {{ {pattern} }}")
                assert status == 400
                assert "SERVICE is not allowed" in cause
                assert reached == []
    assert get(f"{server}/sparql", query='SELECT * { ?service <urn:service> "SERVICE" }')[0] == 200


def test_a_query_past_the_time_limit_is_stopped_with_an_error(example, serve):
    endless = "SELECT (COUNT(*) AS ?n) { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(8)) + " }"
    with serve(example.workspace.folder.path, seconds=1.5) as url:
        status, _, cause = get(f"{url}/sparql", query=endless)
        assert status == 503
        assert "limit of 1.5 seconds" in cause
        assert get(f"{url}/sparql", query=CAPITAL)[0] == 200


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/sparql", {"Host": "site.example:8000"}, 400),
        ("/sparql", {"Origin": "https://site.example"}, 403),
        ("/sparql", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ("/sparql", {"Origin": "http://127.0.0.1:3333"}, 200),
        ("/decide", {"Origin": "http://127.0.0.1:3333"}, 403),
        ("/decide", {"Origin": "null"}, 403),
    ],
)
def test_other_sites_can_neither_read_nor_decide(server, path, headers, status):
    answer = get(server + path, b"query=ASK{}&action=undo", headers)
    assert answer[0] == status
    assert answer[1]["Access-Control-Allow-Origin"] == (headers["Origin"] if status == 200 else None)


def test_any_other_address_needs_a_token_and_a_token_is_enforced(project, serve):
    project.extracted("青石桥", infobox(长度="120米"))
    with mock.patch("socket.create_server", side_effect=AssertionError("it began to listen")):
        refused = project.run("serve", "--host", "0.0.0.0")
    assert refused.returncode == 2
    assert "KGAUG_SERVE_TOKEN" in refused.stderr
    token = "a-long-and-secret-token"
    with serve(project.workspace.folder.path, token=token) as url:
        given = ("Bearer wrong", f"Bearer {token}", "Basic " + base64.b64encode(f"keeper:{token}".encode()).decode())
        assert [get(url + "/", headers={"Authorization": login})[0] for login in given] == [401, 200, 200]
        assert [get(url + "/reconcile", token=given)[0] for given in ("", token)] == [401, 200]


@pytest.mark.parametrize(
    ("path", "parameters", "shown", "hidden"),
    [
        ("/", {}, "From tables to facts", "Traceback"),
        ("/facts", {"entity": "深圳市", "property": "友好城市"}, "纽伦堡", "世界之窗"),
        ("/facts", {"status": "known", "page": "二十国集团"}, "东京", "0755"),
        ("/facts", {"high": "0.01"}, "No fact matches", "深圳"),
        ("/facts.csv", {"entity": "法国"}, "巴黎", "东京"),
    ],
)
def test_the_pages_show_what_is_asked_for(server, path, parameters, shown, hidden):
    status, _, html = get(server + path, **parameters)
    assert status == 200
    assert shown in html
    assert hidden not in html
