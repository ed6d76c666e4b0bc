import json
from http.server import BaseHTTPRequestHandler
from urllib.parse import quote, urlencode

from playwright.sync_api import expect
from support import EX, get, infobox, serving

RESOURCE, PROPERTY, CONCEPT = (f"http://example.org/cndbpedia/{kind}/" for kind in ("resource", "property", "concept"))
SISTER = "urn:kgaug:property:友好城市"


def posted(server, **fields):
    status, _, text = get(
        f"{server}/reconcile", urlencode({name: json.dumps(value) for name, value in fields.items()}).encode()
    )
    assert status == 200, text
    return json.loads(text)


def candidates(server, **query):
    return [
        (result["id"].removeprefix(RESOURCE), result["match"])
        for result in posted(server, queries={"q": query})["q"]["result"]
    ]


def test_the_manifest_has_what_the_specification_requires(server):
    manifest = json.loads(get(f"{server}/reconcile")[2])
    assert manifest["versions"] == ["0.2"]
    assert {"name", "identifierSpace", "schemaSpace"} <= set(manifest)
    for kind, prefix, name in (("entity", "休斯", "休斯敦"), ("type", "东亚", "东亚国家"), ("property", "首", "首都")):
        service = manifest["suggest"][kind]
        offers = json.loads(get(service["service_url"] + service["service_path"], prefix=prefix)[2])["result"]
        assert [(offer["name"], offer["id"].endswith(name)) for offer in offers] == [(name, True)]


def test_a_batch_is_reconciled_by_types_and_properties(server):
    queries = {
        "book": {"query": "法国", "type": CONCEPT + "作品"},
        "district": {
            "query": "南山区",
            "properties": [{"pid": PROPERTY + "所属地区", "v": {"id": RESOURCE + "深圳"}}],
            "limit": 1,
        },
        "nothing": {"query": "青石桥"},
    }
    answers = json.loads(get(f"{server}/reconcile", urlencode({"queries": json.dumps(queries)}).encode())[2])
    assert {
        key: [result["id"].removeprefix(RESOURCE) for result in answer["result"]] for key, answer in answers.items()
    } == {
        "book": ["法国（列国志丛书）"],
        "district": ["南山区（广东省深圳市下辖区）"],
        "nothing": [],
    }
    (district,) = answers["district"]["result"]
    assert district["name"] == "南山区"
    assert district["match"] is True
    assert district["type"][0]["name"] == "市辖区"
    assert 0 < district["score"] <= 100
    alone = json.loads(get(f"{server}/reconcile", queries='{"q": {"query": "南山区"}}')[2])["q"]["result"]
    assert [result["match"] for result in alone] == [False, False]
    assert get(f"{server}/reconcile", queries='{"q": 1}')[0] == 400


def test_should_prefers_a_type_and_any_requires_it(server):
    book, country = "法国（列国志丛书）", "法国"
    assert [name for name, _ in candidates(server, query="法国", type=CONCEPT + "作品", type_strict="any")] == [book]
    preferred = candidates(server, query="法国", type=CONCEPT + "作品", type_strict="should")
    assert ([name for name, _ in preferred], preferred[1][1]) == ([book, country], False)
    assert candidates(server, query="休斯敦", type=CONCEPT + "作品", type_strict="should") == [("休斯敦", False)]


def test_a_limit_may_be_written_as_a_decimal_and_an_iri_finds_its_entity(server):
    assert len(candidates(server, query="南山区", limit=1.0)) == 1
    assert candidates(server, query=RESOURCE + "深圳") == [("深圳", True)]
    suggested = json.loads(get(f"{server}/reconcile/suggest/entity", prefix=RESOURCE + "深圳")[2])["result"]
    assert [result["name"] for result in suggested] == ["深圳"]


def test_extension_gives_the_values_of_the_kb_and_the_accepted_facts(server):
    ids = [RESOURCE + "深圳", RESOURCE + "法国", "no IRI"]
    answer = posted(server, extend={"ids": ids, "properties": [{"id": PROPERTY + "首都"}, {"id": SISTER}]})
    assert answer["meta"] == [{"id": PROPERTY + "首都", "name": "首都"}, {"id": SISTER, "name": "友好城市"}]
    shenzhen, france, nothing = (answer["rows"][iri] for iri in ids)
    assert {"id": RESOURCE + "休斯敦", "name": "休斯敦"} in shenzhen[SISTER]
    assert france == {PROPERTY + "首都": [{"id": RESOURCE + "巴黎", "name": "巴黎"}], SISTER: []}
    assert nothing == {PROPERTY + "首都": [], SISTER: []}
    for settings, count in (({"limit": "2"}, 2), ({"limit": 1.0}, 1), ({"limit": "", "origin": "kb"}, 0)):
        answer = posted(server, extend={"ids": ids, "properties": [{"id": SISTER, "settings": settings}]})
        assert len(answer["rows"][ids[0]][SISTER]) == count
    assert get(f"{server}/reconcile", extend='{"ids": "one"}')[0] == 400
    too_many = json.dumps({"ids": ["a"] * 1000, "properties": [{"id": "b"}] * 101})
    assert get(f"{server}/reconcile", urlencode({"extend": too_many}).encode())[0] == 413


def test_the_properties_of_a_type_are_proposed_and_new_ones_suggested(server):
    city = posted(server, queries={"q": {"query": "深圳"}})["q"]["result"][0]["type"][0]["id"]
    proposed = json.loads(get(f"{server}/reconcile/properties", type=city)[2])
    assert proposed["type"] == city
    assert {"id": SISTER, "name": "友好城市"} in proposed["properties"]
    above = json.loads(get(f"{server}/reconcile/properties", type=CONCEPT + "国家")[2])["properties"]
    assert "首都" in [offered["name"] for offered in above]
    assert SISTER not in [offered["id"] for offered in above]
    assert len(json.loads(get(f"{server}/reconcile/properties", type="null", limit=3)[2])["properties"]) == 3
    assert json.loads(get(f"{server}/reconcile/suggest/property", prefix="友好")[2])["result"][0]["id"] == SISTER


class Client(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(b"<iframe></iframe>")


def test_a_named_origin_shows_the_preview_of_the_right_namesake_even_with_a_token(project, serve, browser):
    project.kb(f"""<{EX}kb#a&b> rdfs:label "青石桥" ; :跨度 120 , 7.5 , "1e999"^^xsd:double , "1986-03-01"^^xsd:date .
        :青石桥 rdfs:label "青石桥" ; :作者 "<b>某人</b>" . :作者 rdfs:label "<i>作者" .""")
    project.extracted("白石桥", infobox(长度="60米"))
    token = "a-long-and-secret-token"
    with (
        serving(Client) as named,
        serving(Client) as other,
        serve(project.workspace.folder.path, origins=[named], token=token) as url,
        browser.new_page() as tab,
    ):
        manifest = json.loads(get(f"{url}/reconcile", token=token)[2])

        def framed(origin, iri):
            tab.goto(origin)
            address = manifest["preview"]["url"].replace("{{id}}", iri)
            tab.evaluate(
                "(src) => new Promise((onload) => Object.assign(document.querySelector('iframe'), {src, onload}))",
                address,
            )
            return tab.frame_locator("iframe")

        expect(framed(named, quote(EX + "青石桥", safe="")).locator("dd")).to_have_text("<b>某人</b>")
        expect(framed(named, EX + "kb#a&b").locator("dt")).to_have_text("跨度")  # as OpenRefine 3.6 writes it
        expect(tab.frame_locator("iframe").locator("h1")).to_have_css("font-size", "16px")
        expect(framed(other, quote(EX + "青石桥", safe="")).locator("dd")).to_have_count(0)

        tab.set_extra_http_headers({"Authorization": f"Bearer {token}"})
        tab.evaluate("(address) => { location = address }", manifest["view"]["url"].replace("{{id}}", EX + "kb#a&b"))
        expect(tab.locator("main")).to_contain_text("跨度")
        expect(tab.locator("main")).not_to_contain_text("某人")

        service = manifest["extend"]["propose_properties"]
        proposed = json.loads(get(service["service_url"] + service["service_path"], type=EX + "none")[2])
        assert proposed["type"] == EX + "none"
        assert "＜i>作者" in [offered["name"] for offered in proposed["properties"]]
        extend = json.dumps({"ids": [EX + "kb#a&b"], "properties": [{"id": EX + "跨度"}]})
        values = json.loads(get(f"{url}/reconcile", token=token, extend=extend)[2])["rows"][EX + "kb#a&b"][EX + "跨度"]
        assert values == [{"int": 120}, {"str": "1986-03-01"}, {"float": 7.5}, {"str": "INF"}]
