import json
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs

import pytest
from pyoxigraph import QueryResultsFormat, RdfFormat, Store
from support import EX, EXAMPLES, infobox, serving

import kgaug
from kgaug.errors import RemoteError, UsageError
from kgaug.remote import endpoint
from kgaug.remote.endpoint import Endpoint

KB = (EXAMPLES / "cndbpedia.nt").read_text("utf-8")
DIRECTORS = "SELECT ?name { GRAPH <urn:kgaug:graph:facts> { ?museum <urn:kgaug:property:馆长> ?name } }"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(endpoint, "PAUSES", (0, 0))


def directors(url):
    return [row["name"].value for row in Endpoint(url).select(DIRECTORS)]


def test_an_endpoint_gives_the_same_facts_as_the_same_kb_in_a_file(oxigraph, example, tmp_path):
    Endpoint(f"{oxigraph}/update").update(f"INSERT DATA {{ {KB} }}")
    assert kgaug.augment(EXAMPLES / "pages", f"{oxigraph}/query", workspace=tmp_path / "w").facts() == example.facts()


def push_reload_and_retract(project, query, update):
    workspace = project.workspace
    project.page("青石博物馆", infobox(馆长="林一舟", 面积="12公顷", 题词='"长虹" \\ # }'))
    workspace.augment(project.pages, query)
    planned = workspace.push(update, dry_run=True)
    assert directors(query) == []
    assert workspace.push(update) == planned
    assert (directors(query), workspace.push(update).added) == (["林一舟"], 0)
    before = workspace.loaded_kb().folder
    workspace.load()
    assert workspace.loaded_kb().folder == before
    project.page("青石博物馆", infobox(馆长="周小禾", 面积="12公顷"))
    workspace.augment()
    assert workspace.push(update).removed
    assert directors(query) == ["周小禾"]


def test_pushed_facts_are_no_evidence_and_are_retracted(oxigraph, project):
    Endpoint(f"{oxigraph}/update").update(f"INSERT DATA {{ {KB} }}")
    push_reload_and_retract(project, f"{oxigraph}/query", f"{oxigraph}/update")


def test_virtuoso_is_mirrored_past_its_cap_and_takes_a_push(virtuoso, project):
    for start in range(0, 12_000, 500):
        triples = "".join(f'<{EX}实体{n}> <{EX}名> "名{n}" . ' for n in range(start, start + 500))
        Endpoint(virtuoso).update(f"INSERT DATA {{ GRAPH <{EX}kb> {{ {triples} }} }}")
    push_reload_and_retract(project, virtuoso, virtuoso)
    assert project.select("SELECT (COUNT(*) AS ?n) { ?s :名 ?o }") == [("12000",)]


def test_a_push_does_not_overwrite_what_another_wrote_unless_told(oxigraph, project):
    Endpoint(f"{oxigraph}/update").update(
        f"INSERT DATA {{ GRAPH <urn:kgaug:graph:facts> {{ <{EX}a> <urn:kgaug:property:馆长> '许青' }} }}"
    )
    project.extracted("青石博物馆", infobox(馆长="林一舟"))
    with pytest.raises(RemoteError, match="did not push"):
        project.workspace.push(f"{oxigraph}/update")
    project.workspace.push(f"{oxigraph}/update", replace=True)
    assert directors(f"{oxigraph}/query") == ["林一舟"]


def flaky(fault, log):
    """A store behind a server that gives five rows at most, and lets `fault` spoil any answer."""
    (store := Store()).load(KB, RdfFormat.N_TRIPLES)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
            log.append((text := (form.get("query") or form["update"])[0], self.headers["Authorization"]))
            answer = json.loads(store.query(text).serialize(format=QueryResultsFormat.JSON)) if "query" in form else {}
            del answer.get("results", {}).get("bindings", [])[5:]
            status, body = fault(text, json.dumps(answer).encode())
            if "update" in form and status == 200:
                store.update(text)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body)

    return Handler


def test_a_capped_and_unsteady_endpoint_is_copied_whole_with_credentials_kept_secret(project, monkeypatch, example):
    monkeypatch.setenv("KGAUG_KB_TOKEN", "open-sesame")

    def fault(_, body):
        return {3: (503, b""), 7: (200, body[:-9]), 12: (206, body)}.get(len(log), (200, body))

    with serving(flaky(fault, log := [])) as url:
        assert project.workspace.load(url).triples == example.workspace.loaded_kb().census.triples
    assert {token for _, token in log} == {"Bearer open-sesame"}
    assert not any(b"open-sesame" in file.read_bytes() for file in project.folder.rglob("*") if file.is_file())
    assert project.workspace.augment(EXAMPLES / "pages").added  # from the mirror, with the server gone


def test_a_short_answer_is_an_error_and_a_copy_that_was_cut_off_resumes(project):
    mode = ["ends early"]

    def fault(text, body):
        late = "VALUES" in text and "OFFSET 50 " in text
        return {"ends early": (200, b'{"results": {"bindings": []}}'), "fails": (500, b"")}.get(
            late and mode[0], (200, body)
        )

    with serving(flaky(fault, log := [])) as url:
        for mode[0], cause in (("ends early", "50 distinct triples of"), ("fails", "InternalError")):
            with pytest.raises(RemoteError, match=cause):
                project.workspace.load(url)
        mode[0], log[:] = "works", []
        project.workspace.load(url)
    assert "OFFSET 50 " in next(text for text, _ in log if "VALUES" in text)


def test_a_push_that_was_cut_off_is_finished_by_the_next(project):
    broken = [True]
    with serving(
        flaky(
            lambda text, body: (
                (500, b"") if broken[0] and "INSERT DATA { GRAPH <urn:kgaug:graph:prov" in text else (200, body)
            ),
            [],
        )
    ) as url:
        project.extracted("青石博物馆", infobox(馆长="林一舟"))
        with pytest.raises(RemoteError):
            project.workspace.push(url)
        broken[0] = False
        project.extracted("青石博物馆", infobox(馆长="周小禾"))
        project.workspace.push(url)
        assert directors(url) == ["周小禾"]


def test_credentials_follow_no_redirect_and_never_stand_in_the_url(project, monkeypatch):
    monkeypatch.setenv("KGAUG_KB_USER", "keeper")
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            seen.append(self.headers["Authorization"])
            self.send_response(200 if self.path == "/elsewhere" else 302)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        do_GET = do_POST  # noqa: N815

    with serving(Handler) as url, pytest.raises(RemoteError, match="redirects"):
        project.workspace.load(url)
    assert [bool(each) for each in seen] == [True, False]
    with pytest.raises(UsageError, match="out of the URL"):
        project.workspace.load(url.replace("//", "//keeper:secret@"))


def test_a_kb_endpoint_never_sees_the_credentials_of_a_push(project, monkeypatch):
    monkeypatch.setenv("KGAUG_PUSH_TOKEN", "open-sesame")
    with serving(flaky(lambda _, body: (200, body), log := [])) as url:
        project.workspace.augment(EXAMPLES / "pages/华为Mate20.html", url)
        mirrored = len(log)
        project.workspace.push(url, dry_run=True)
    assert [{token for _, token in part} for part in (log[:mirrored], log[mirrored:])] == [
        {None},
        {"Bearer open-sesame"},
    ]
