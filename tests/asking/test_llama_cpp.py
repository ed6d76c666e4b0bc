"""The protocol, against a real server. Any small chat model will do, since its answers need not be good."""

import os
import re
import shutil

import pytest
from support import free_port, running, table

from kgaug import Ask
from kgaug.asking.client import ChatClient, Reply
from kgaug.asking.prompt import Prompt

MODEL = os.environ.get("KGAUG_TEST_GGUF", "")
KEY = "sk-local"

pytestmark = [
    pytest.mark.skipif(not shutil.which("llama-server"), reason="llama.cpp's llama-server is not installed"),
    pytest.mark.skipif(not MODEL, reason="KGAUG_TEST_GGUF does not name the file of a small chat model"),
]


@pytest.fixture(scope="module")
def url():
    port = free_port()
    options = f"--host 127.0.0.1 --port {port} --api-key {KEY} --ctx-size 1024 --parallel 1 --threads 1"
    command = ["llama-server", "--model", MODEL, *options.split()]
    with running(command, f"http://127.0.0.1:{port}/health"):
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(autouse=True)
def short_prompts(monkeypatch):
    """On one core, the real instructions would take the model minutes to read."""
    monkeypatch.setattr("kgaug.pipeline.asking.instructions", lambda _: "Say in JSON how to read the table.")
    monkeypatch.setattr("kgaug.asking.client._MOST_TOKENS", 80)
    monkeypatch.setenv("KGAUG_ASK_TOKEN", KEY)


def test_the_server_holds_the_model_to_the_schema(url):
    with ChatClient(Ask(url, "small")) as client:
        reply = client.reply(Prompt("Answer in JSON, briefly.", "A table with the shape none."))
    assert isinstance(reply, Reply)
    assert re.match(r'\{\s*"gist": ".*",\s*"structure": \{\s*"shape"', reply.text)
    assert client.requests == 1
    assert client.tokens > 0


def test_a_wrong_key_and_a_prompt_past_the_context_are_named(url, monkeypatch):
    with ChatClient(Ask(url, "small")) as client:
        failure = client.reply(Prompt("", "table " * 1500))
    assert failure.cause == "request"
    assert "context" in failure.reason
    monkeypatch.setenv("KGAUG_ASK_TOKEN", "sk-wrong")
    with ChatClient(Ask(url, "small")) as client:
        assert client.reply(Prompt("", "table")).reason == "the server answers 401; check KGAUG_ASK_TOKEN"


def test_a_run_takes_or_drops_a_small_models_answer_and_invents_no_value(project, url):
    project.page("青石中学", "<h2>校友</h2>", table("姓名|届别", "林一舟|1998届", "沈秋白|2003届"))
    asked = project.augment(ask=Ask(url, "small", doubt=0, timeout=900)).asked
    assert (asked.requests, asked.answered + asked.dropped) == (1, 1)
    assert all(
        fact.sources[0].text in (project.pages / "青石中学.html").read_text() for fact in project.facts("all").values()
    )
    assert project.augment(ask=Ask(url, "small", doubt=0)).asked.requests == 0
