import json
import shutil
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs

import pytest
from pyoxigraph import QueryResultsFormat, RdfFormat, Store
from support import EXAMPLES, free_port, oxigraph_server, running, serving

from kgaug.remote import endpoint
from kgaug.remote.endpoint import Endpoint


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(endpoint, "PAUSES", (0, 0))


class Server:
    """A real store on loopback, as its keeper uses it."""

    def __init__(self, query_url, update_url):
        self.query_url, self.update_url = query_url, update_url

    def update(self, text):
        with Endpoint(self.query_url, self.update_url) as client:
            client.update(text)

    def insert(self, triples, graph=None):
        body = f"GRAPH <{graph}> {{ {triples} }}" if graph else triples
        self.update(f"INSERT {{ {body} }} WHERE {{}}")  # Virtuoso takes no blank nodes in INSERT DATA

    def column(self, query):
        with Endpoint(self.query_url) as client:
            return sorted(term.value for row in client.select(query) for term in row.values())


@pytest.fixture
def oxigraph():
    with oxigraph_server() as url:
        yield Server(f"{url}/query", f"{url}/update")


@pytest.fixture
def union_oxigraph():
    with oxigraph_server("--union-default-graph") as url:
        yield Server(f"{url}/query", f"{url}/update")


@pytest.fixture(scope="session")
def _virtuoso(tmp_path_factory):
    program = shutil.which("virtuoso-t")
    if not program:
        pytest.skip("Virtuoso is not installed; Debian has virtuoso-opensource-7-bin, conda-forge virtuoso-opensource")
    folder = tmp_path_factory.mktemp("virtuoso")
    sql, http = f"127.0.0.1:{free_port()}", f"127.0.0.1:{free_port()}"
    (folder / "virtuoso.ini").write_text(
        f"[Database]\nDatabaseFile=v.db\n[Parameters]\nServerPort={sql}\nDisableUnixSocket=1\nNumberOfBuffers=10000\n"
        f"[HTTPServer]\nServerPort={http}\nMaxClientConnections=10\n[URIQA]\nDefaultHost=localhost:8890\n"
        "[SPARQL]\nResultSetMaxRows=10000\nMaxQueryExecutionTime=60\n[Zero Config]\nServerName=\n"
    )
    with running([program, "+foreground"], f"http://{http}/sparql?query=ASK%7B%7D", cwd=folder):
        yield Server(f"http://{http}/sparql", f"http://{http}/sparql-auth")


@pytest.fixture
def virtuoso(_virtuoso, monkeypatch):
    """Virtuoso as it is installed: it has its own graphs, caps answers at 10,000 rows, and wants a Digest login."""
    monkeypatch.setenv("KGAUG_PUSH_USER", "dba")
    monkeypatch.setenv("KGAUG_PUSH_PASSWORD", "dba")
    for graph in _virtuoso.column("SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }"):
        if graph.startswith(("urn:kgaug:", "http://example.org/")):
            _virtuoso.update(f"CLEAR GRAPH <{graph}>")
    return _virtuoso


@pytest.fixture(params=["oxigraph", "union_oxigraph", "virtuoso"])
def server(request):
    """Each real store in turn, without data."""
    return request.getfixturevalue(request.param)


class StandIn:
    """The example's KB behind a server that can be told to misbehave in ways that no store at hand does.

    Like Fuseki, it numbers blank nodes anew in each answer.
    """

    def __init__(self):
        self.store = Store()
        self.store.load(path=EXAMPLES / "cndbpedia.nt", format=RdfFormat.N_TRIPLES)
        self.cap = None
        self.fault = lambda text, body: None  # returns a status, a body and perhaps headers, to answer with those
        self.texts, self.authorizations, self.paths = [], [], []

    def answer(self, form):
        text = (form.get("query") or form["update"])[0]
        self.texts.append(text)
        try:
            body = self._results(text) if "query" in form else b""
        except (SyntaxError, RuntimeError) as error:
            return 400, str(error).encode()
        if spoiled := self.fault(text, body):
            return spoiled
        if "update" in form:
            self.store.update(text)
        return 200, body

    def _results(self, query):
        answer = json.loads(self.store.query(query).serialize(format=QueryResultsFormat.JSON))
        rows = answer.get("results", {}).get("bindings", [])
        rows[:] = rows[: self.cap]
        labels = {}
        for row in rows:
            for term in row.values():
                if term["type"] == "bnode":
                    term["value"] = labels.setdefault(term["value"], f"b{len(labels)}")
        return json.dumps(answer).encode()


@pytest.fixture
def stand_in():
    server = StandIn()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.authorizations.append(self.headers["Authorization"])
            server.paths.append(self.path)
            form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
            status, body, *headers = server.answer(form)
            self.send_response(status)
            for name, value in dict(*headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    with ExitStack() as stack:
        server.url = stack.enter_context(serving(Handler)) + "/sparql"
        server.stop = stack.close
        yield server
