from base64 import b64encode

import pytest
from support import EXAMPLES, free_port

from kgaug.errors import RemoteError, UsageError
from kgaug.remote import endpoint
from kgaug.remote.endpoint import Endpoint

ANYTHING = "?s ?p ?o"


def count(url):
    with Endpoint(url) as client:
        return client.count(ANYTHING)


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr(endpoint.time, "sleep", (slept := []).append)
    return slept


def test_a_busy_endpoint_is_given_the_time_that_it_asks_for(stand_in, pauses):
    stand_in.fault = lambda *_: (429, b"", {"Retry-After": "7"}) if len(stand_in.texts) == 1 else None
    assert (count(stand_in.url), pauses) == (len(stand_in.store), [7])


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((500, b"Virtuoso 37000 Error SP030: syntax\n\nSPARQL query: SELECT"), "HTTP 500: Virtuoso .* syntax$"),
        ((404, b"<html>...</html>", {"Content-Type": "text/html"}), "HTTP 404$"),
        ((200, b"<html>...</html>", {"Content-Type": "text/html"}), "answers with a web page"),
        ((403, b""), "access is refused; set KGAUG_KB_USER"),
        ((302, b"", {"Location": "/elsewhere?token=x"}), r"redirects to http://\S+/elsewhere;"),
    ],
)
def test_a_refusal_is_reported_at_once(stand_in, answer, message):
    stand_in.fault = lambda *_: answer
    with pytest.raises(RemoteError, match=message):
        count(stand_in.url)
    assert stand_in.paths == ["/sparql"]


def test_a_password_is_sent_by_basic_even_where_the_store_does_not_ask(stand_in, monkeypatch):
    monkeypatch.setenv("KGAUG_KB_USER", "keeper")
    monkeypatch.setenv("KGAUG_KB_PASSWORD", "芝麻")
    count(stand_in.url)
    assert stand_in.authorizations[-1] == "Basic " + b64encode("keeper:芝麻".encode()).decode()


def test_a_password_is_never_sent_in_the_clear_where_digest_is_offered(stand_in, monkeypatch):
    monkeypatch.setenv("KGAUG_KB_USER", "keeper")
    challenge = (401, b"", {"WWW-Authenticate": 'Digest realm="kb", nonce="1", qop="auth"'})
    stand_in.fault = lambda *_: None if stand_in.authorizations[-1] else challenge
    assert count(stand_in.url)
    assert {header.split()[0] for header in stand_in.authorizations if header} == {"Digest"}


def test_no_message_repeats_a_secret(stand_in, monkeypatch):
    monkeypatch.setenv("KGAUG_KB_TOKEN", "open-sesame")
    stand_in.fault = lambda *_: (400, f"bad: {stand_in.paths[-1]} {stand_in.authorizations[-1]}".encode())
    for url in (stand_in.url, f"http://127.0.0.1:{free_port()}/sparql", "http://127.0.0.1:port/", "ftp://127.0.0.1/"):
        with pytest.raises((RemoteError, UsageError)) as raised:
            count(f"{url}?api_key=shut%2Fsesame")
        assert "sesame" not in str(raised.value)


@pytest.mark.parametrize("login", ["keeper:sesame@", "keeper:ses/ame@", "keeper:ses#ame@"])
def test_a_password_in_the_url_is_refused_and_not_shown(login):
    with pytest.raises(UsageError) as raised:
        count(f"http://{login}127.0.0.1/sparql")
    assert "ses" not in str(raised.value)


def test_a_kb_endpoint_never_sees_the_credentials_of_a_push(stand_in, project, monkeypatch):
    monkeypatch.setenv("KGAUG_PUSH_TOKEN", "open-sesame")
    project.workspace.augment(EXAMPLES / "pages/华为Mate20.html", stand_in.url)
    assert set(stand_in.authorizations) == {None}
    stand_in.authorizations.clear()
    project.workspace.push(stand_in.url, dry_run=True)
    assert set(stand_in.authorizations) == {"Bearer open-sesame"}


def test_virtuoso_says_at_once_where_and_how_to_log_in(virtuoso, monkeypatch, pauses):
    update = "INSERT DATA { GRAPH <http://example.org/kb> { <urn:a> <urn:b> <urn:c> } }"
    with Endpoint(virtuoso.query_url, virtuoso.query_url) as client, pytest.raises(RemoteError, match="/sparql-auth"):
        client.update(update)
    monkeypatch.setenv("KGAUG_PUSH_PASSWORD", "mistyped")
    with pytest.raises(RemoteError, match="access is refused; check KGAUG_PUSH_USER"):
        virtuoso.update(update)
    assert pauses == []
