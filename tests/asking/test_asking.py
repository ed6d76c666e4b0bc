"""`augment --ask`, against a stand-in server on loopback."""

import json

import pytest
from support import free_port, table

from kgaug import Ask, KgaugError

HEAD = "甲栏|乙栏|丙栏"
ROWS = "林一舟|许知远|1998年", "沈秋白|陆远山|2003年"


def answer(certainty="sure", structure=None, **said):
    region = {"about": "page", "holds": "always", "key": 0, "row_class": "Person", "pattern": "alumni"}
    region["columns"] = {"1": "qualifier", "2": "qualifier"}
    structure = structure or {"shape": "rows", "headers": [0]}
    return {"gist": "", "structure": structure, "interpretations": [region | said], "certainty": certainty}


def school(project, name, *rows, head=HEAD, heading="旧档"):
    project.page(name, f"<h2>{heading}</h2>", table(head, *(rows or ROWS)))


def three_kinds(project):
    school(project, "青石中学", *ROWS, "顾长风|江采薇|2005年")
    school(project, "白沙中学", head="子栏|丑栏|寅栏")
    school(project, "柳湾中学", ROWS[0], head="天栏|地栏|人栏")


def alumni(project, *statuses):
    return {(name, row) for name, relation, row in project.facts(*statuses) if relation == "知名校友"}


def test_one_answer_reads_its_signature_and_an_unchanged_night_asks_nothing(project, server):
    school(project, "青石中学")
    school(project, "白沙中学", "顾长风|江采薇|2005年", "韩立群|苏晚晴|2006年")
    server.reply = lambda _: answer()
    run = project.augment(ask=server.ask())
    assert (run.asked.answered, run.asked.requests, run.asked.tokens, len(server.requests)) == (1, 1, 100, 1)
    assert {("青石中学", "林一舟"), ("白沙中学", "顾长风")} <= alumni(project)
    fact = project.facts()["青石中学", "知名校友", "林一舟"]
    assert (fact.sources[0].row, fact.sources[0].column, fact.sources[0].text) == (1, 0, "林一舟")
    assert fact.confidence < 0.98
    assert "the language model's answer" in str(project.workspace.explain(fact.id))
    school(project, "柳湾中学", "韩立群|苏晚晴|2006年", "周望舒|叶知秋|2007年")
    assert project.augment(ask=server.ask()).added
    again = project.augment(ask=server.ask())
    assert (again.added, again.removed, len(server.requests)) == (0, 0, 1)
    assert project.augment().removed == 0  # the answer stands without the server
    assert ("柳湾中学", "韩立群") in alumni(project)


def test_an_answer_is_a_decision_that_can_be_undone_and_is_then_not_asked_for_again(project, server):
    school(project, "青石中学")
    server.reply = lambda _: answer()
    project.augment(ask=server.ask())
    review = project.workspace.review("keeper")
    (decision,) = review.decisions()
    assert (decision.author, decision.by_model) == ("sage", True)
    review.undo(decision.id)
    project.augment(ask=server.ask())
    assert (alumni(project, "all") - alumni(project, "retracted"), len(server.requests)) == (set(), 1)
    assert project.augment(ask=server.ask("wiser")).asked.answered == 1


def test_an_answer_that_the_model_is_unsure_of_gives_only_held_facts(project, server):
    school(project, "青石中学")
    server.reply = lambda _: answer("unsure")
    project.augment(ask=server.ask())
    assert (alumni(project), len(alumni(project, "held"))) == (set(), 2)


def test_an_answer_that_the_scorers_rule_out_is_held_however_sure(project, server):
    rows = "1|休斯敦|美国|1986年", "2|纽伦堡|德国|1997年", "3|布里斯班|澳大利亚|1992年"
    project.page("深圳", "<h2>友好城市</h2>", table("序号|城市|国家|结好年份", *rows))
    server.reply = lambda _: answer(structure={"shape": "list", "cells": "VVVV"}, pattern="twinning")
    assert project.augment(ask=server.ask()).asked.answered == 1
    assert ("深圳", "友好城市", "德国") in project.facts("held")
    assert not project.facts()


def test_a_table_that_kgaug_is_sure_of_or_that_the_user_has_pinned_is_not_asked_about(project, server):
    project.page("深圳", "<h2>友好城市</h2>", table("城市|国家|结好年份", "休斯敦|美国|1986年", "纽伦堡|德国|1997年"))
    school(project, "青石中学")
    pins = project.pins({"file": "青石中学.html", "records": True})
    run = project.augment(ask=Ask(server.url, "sage"), interpretations=pins)
    assert (run.asked.requests, server.requests) == (0, [])


def test_a_dry_run_counts_what_a_run_would_ask_and_the_limit_leaves_the_rest_for_later(project, server):
    three_kinds(project)
    server.reply = lambda _: answer()
    dry = project.augment(ask=server.ask(limit=2), dry_run=True).asked
    assert (dry.requests, dry.waiting, server.requests) == (2, 1, [])
    assert 4000 < dry.tokens < 10_000
    asked = project.augment(ask=server.ask(limit=2, parallel=4)).asked
    assert (asked.answered, asked.waiting, len(server.requests)) == (2, 1, 2)
    assert project.augment(ask=server.ask(limit=2)).asked.answered == 1


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("I would rather not.", "it is not JSON"),
        (answer(subject="无名氏", about="named"), "its subject is not a name on the page"),
        ("cut", "it was cut short"),
    ],
)
def test_a_bad_answer_is_dropped_and_counted_and_asked_for_again_only_on_relearning(project, server, reply, reason):
    three_kinds(project)
    bad = (200, server.completion(json.dumps(answer()), "length")) if reply == "cut" else reply
    server.reply = lambda text: bad if "白沙中学" in text else answer()
    asked = project.augment(ask=server.ask()).asked
    assert (asked.answered, asked.dropped, asked.reasons) == (2, 1, {f"an answer was dropped, since {reason}": 1})
    assert {name for name, _ in alumni(project, "all")} == {"青石中学", "柳湾中学"}
    assert project.augment(ask=server.ask()).asked.requests == 0
    assert project.augment(ask=server.ask(), relearn=True).asked.requests == 1


@pytest.mark.parametrize(
    ("response", "reason"),
    [
        ((429, '{"error": {"message": "slow down"}}'), "the server answers 429 (slow down)"),
        ((400, '{"error": {"message": "too long"}}'), "the server answers 400 (too long)"),
        ((200, "<html>a proxy</html>"), "the server's reply is no chat completion"),
        ((None, ""), "no answer came within 3 seconds"),
    ],
)
def test_a_failure_costs_only_its_table_which_the_next_run_asks_about(project, server, monkeypatch, response, reason):
    if response[0] is None:
        monkeypatch.setattr("kgaug.asking.client._RETRIES", 0)
    three_kinds(project)
    server.reply = lambda text: response if "白沙中学" in text else answer()
    run = project.augment(ask=server.ask(timeout=3 if response[0] is None else 60))
    assert (run.asked.answered, run.asked.reasons, run.needs_attention) == (2, {reason: 1}, False)
    server.reset()
    server.reply = lambda _: answer()
    assert (project.augment(ask=server.ask()).asked.answered, len(server.requests)) == (1, 1)


def test_retries_count_towards_the_limit(project, server):
    three_kinds(project)
    server.reply = lambda _: (429, "{}") if len(server.requests) % 2 else answer()
    asked = project.augment(ask=server.ask(limit=3)).asked
    assert (asked.answered, asked.failed, asked.waiting, len(server.requests)) == (1, 0, 2, 3)


def test_a_server_that_refuses_the_options_is_asked_without_them_from_then_on(project, server):
    three_kinds(project)
    server.reply = lambda _: (400, "{}") if "response_format" in server.requests[-1] else answer()
    assert project.augment(ask=server.ask()).asked.answered == 3
    assert [request.get("temperature") for request in server.requests] == [0, None, None, None]


def test_a_dead_server_is_given_up_and_the_run_keeps_its_own_facts(project, monkeypatch):
    monkeypatch.setattr("kgaug.asking.client._RETRIES", 0)
    for letter in "甲乙丙丁戊己庚":
        school(project, f"{letter}中学", head=f"{letter}栏|乙栏|丙栏")
    run = project.augment(ask=Ask(f"http://127.0.0.1:{free_port()}", "sage", doubt=0, parallel=1))
    assert (run.asked.failed, run.asked.waiting, run.needs_attention) == (5, 2, True)
    assert project.augment().facts == run.facts


def test_the_key_goes_to_the_server_and_nowhere_else(project, server, monkeypatch):
    three_kinds(project)
    monkeypatch.setenv("KGAUG_ASK_TOKEN", "sk-open-sesame")
    server.reply = lambda text: (500, '{"error": "no such key: sk-open-sesame"}') if "白沙" in text else answer()
    arguments = ["augment", "pages", "--kb", "kb.ttl", "--workers", "1", "--ask-doubt", "0", "--report", "report.html"]
    done = project.run(*arguments, "--ask", f"{server.url}/v1/chat/completions", "--model", "sage")
    printed = done.stdout + done.stderr
    assert "Asked    sage: 2 answered, 1 failed; 5 requests, 200 tokens" in printed
    assert {headers["Authorization"] for headers in server.headers} == {"Bearer sk-open-sesame"}
    assert "no such key: …" in printed
    assert "sesame" not in printed
    assert not [file for file in project.folder.rglob("*") if file.is_file() and b"sesame" in file.read_bytes()]


def test_a_key_for_openai_is_not_sent_to_another_server(project, server, monkeypatch):
    school(project, "青石中学")
    for name in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "private")
    server.reply = lambda _: answer()
    project.augment(ask=server.ask())
    assert "private" not in str(server.headers[0])


def test_the_settings_file_sets_up_asking_and_an_empty_url_turns_it_off(project, server):
    three_kinds(project)
    settings = f'inputs = "pages"\nkb = "kb.ttl"\nworkers = 1\n[ask]\nurl = "{server.url}"\nmodel = "sage"\nlimit = 2\ndoubt = 0'
    (project.folder / "kgaug.toml").write_text(settings)
    assert "To ask   sage: 2 requests" in project.run("augment", "--dry-run").stdout
    assert (project.run("augment", "--ask", "").returncode, server.requests) == (0, [])


@pytest.mark.parametrize(
    ("url", "model", "options", "cause"),
    [
        ("localhost:8080", "sage", {}, "takes the URL of a server"),
        ("http://me:secret@localhost", "sage", {}, "give the key in KGAUG_ASK_TOKEN"),
        ("http://localhost", "", {}, "needs --model"),
        ("http://localhost", "sage", {"doubt": 50}, "--ask-doubt from 0 to 1"),
    ],
)
def test_unfit_options_are_refused_with_their_cause(url, model, options, cause):
    with pytest.raises(KgaugError, match=cause):
        Ask(url, model, **options)
