import bz2
import gzip
import io
import json
import tarfile
import zipfile

import openpyxl
import pytest
from support import infobox, page, table
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from kgaug import limits

BRIDGE = page("青石桥", infobox(长度="120米", 设计者="林一舟"))
FACTS = {("青石桥", "长度", "120米"), ("青石桥", "设计者", "林一舟")}
TOWNS = [["名称", "面积", "邮政编码"], ["青石镇", "12.5", "057100"], ["白沙镇", "31", "057200"]]
TOWN_FACTS = {
    ("青石镇", "面积", "12.5"),
    ("青石镇", "邮政编码", "057100"),
    ("白沙镇", "面积", "31"),
    ("白沙镇", "邮政编码", "057200"),
}


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name.replace("_", "."), content)
    return buffer.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo("../pages/a.html")
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


def crawled(*captures):
    writer = WARCWriter(buffer := io.BytesIO())
    for date, html in captures:
        headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=gbk")], "HTTP/1.1")
        payload, url = io.BytesIO(html.encode("gbk")), "https://baike.example.org/item/1"
        writer.write_record(
            writer.create_warc_record(
                url, "response", payload, http_headers=headers, warc_headers_dict={"WARC-Date": date}
            )
        )
    return buffer.getvalue()


def dumped(wikitext):
    base = "<siteinfo><base>https://zh.wikipedia.org/wiki/Main</base></siteinfo>"
    article = f"<page><title>青石桥</title><ns>0</ns><revision><text>{wikitext}</text></revision></page>"
    talk = article.replace("<ns>0", "<ns>1").replace("120", "999")
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{base}{article}{talk}</mediawiki>'.encode()


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def delimited(rows, separator=",", end="\n"):
    return end.join(map(separator.join, rows))


PAGES = {
    "gbk.html": BRIDGE.replace("<head>", '<head><meta charset="gb2312">').encode("gbk"),
    "undeclared.HTM": BRIDGE.encode("gb18030"),
    "a.html.gz": gzip.compress(BRIDGE.encode()),
    "a.zip": zipped(inner_zip=zipped(a_html=BRIDGE), notes_md="x"),
    "a.tar.gz": tarred(BRIDGE.encode()),
    "a.warc.gz": crawled(("2026-02-01T00:00:00Z", BRIDGE), ("2026-01-01T00:00:00Z", BRIDGE.replace("120", "99"))),
    "a.xml.bz2": bz2.compress(dumped("{{Infobox bridge|长度=120米|设计者=[[林一舟]]}}")),
    "4021": BRIDGE.encode(),
}
SHEETS = {
    "a.csv": delimited(TOWNS).encode(),
    "excel.csv": delimited([["青石县各镇", "", ""], ["", "", ""], *TOWNS], ";", "\r\n").encode("utf-8-sig"),
    "gbk.csv": delimited(TOWNS).encode("gbk"),
    "a.tsv": delimited(TOWNS, "\t").encode("utf-16"),
    "a.xlsx": workbook([TOWNS[0], ["青石镇", 12.5, "057100"], ["白沙镇", 31, "057200"]]),
    "a.jsonl": json.dumps({"id": "t1", "rows": TOWNS}).encode(),
}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_gives_the_same_facts_in_any_wrapping(project, name):
    (project.pages / name).write_bytes(PAGES[name])
    assert project.augment().problems == []
    assert set(project.facts("all")) == FACTS


def test_a_page_in_big5_gives_the_same_facts_in_its_own_script(project):
    html = page("青石橋", infobox(長度="120米")).replace("<head>", '<head><meta charset="big5">')
    (project.pages / "a.html").write_bytes(html.encode("big5"))
    project.augment()
    assert set(project.facts()) == {("青石橋", "长度", "120米")}


@pytest.mark.parametrize("name", SHEETS)
def test_a_sheet_gives_the_same_facts_however_it_was_saved(project, name):
    (project.pages / name).write_bytes(SHEETS[name])
    project.augment()
    assert {each for each in project.facts("all") if each[0] != "青石县"} == TOWN_FACTS


def test_a_sheet_is_about_the_subject_that_the_user_names(project):
    (project.pages / "a.csv").write_text("友好城市,结好年份\n白沙市,1986年\n东湖市,1992年\n", "utf-8")
    project.augment(subject="青石县")
    assert project.facts()["青石县", "友好城市", "白沙市"].subject.iri == "http://example.org/青石县"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.html", b"", "empty"),
        ("cut.zip", zipped(a_html=BRIDGE)[:40], "zip"),
        ("cut.html.gz", gzip.compress(BRIDGE.encode())[:40], "ended"),
        ("text.xlsx", b"name,area", "xlsx"),
        ("open.csv", b'name,area\n"a,1\nb,2\nc,3', "quotation mark"),
        ("a.jsonl", b'{"id": "t1"}', "rows"),
        ("other.xml", b"<feed/>", "not a MediaWiki dump"),
        ("deep.zip", zipped(a_zip=zipped(b_zip=zipped(c_zip=zipped(d_html=BRIDGE)))), "archives inside"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_input_is_reported_and_the_run_goes_on(project, name, content, cause):
    project.page("青石桥", infobox(长度="120米", 设计者="林一舟"))
    (project.pages / name).write_bytes(content)
    for _ in range(2):
        (problem,) = project.augment().problems
        assert name in problem.file
        assert cause in problem.reason
    assert set(project.facts()) == FACTS


def test_an_archive_that_unpacks_past_the_limit_is_refused(project, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 1000)
    (project.pages / "a.zip").write_bytes(zipped(a_html=page("甲", table("名称", "乙"), " " * 3_000_000)))
    assert "unpacked bytes" in project.augment().problems[0].reason


AREAS = "城市{0}面积（平方千米）\n休斯敦{0}{1}\n纽伦堡{0}{2}\n筑波{0}{3}\n"


@pytest.mark.parametrize(
    "text",
    [
        AREAS.format(";", "1651,5", "186,4", "NaN"),
        AREAS.format(";", "1.651,5", "186,4", "#DIV/0!"),
        AREAS.format(",", "1.6515E+03", "186.4", "n/a"),
        "信息,,数据\n城市,国家,面积（平方千米）\n休斯敦,-,1651.5\n纽伦堡,-,186.4\n",
    ],
)
def test_numbers_as_spreadsheets_write_them_give_the_same_amounts(project, text):
    (project.pages / "areas.csv").write_text(text, "utf-8")
    project.augment(threshold=0)
    amounts = "SELECT ?n { GRAPH graph:provenance { ?fact kgaug:amount ?n } } ORDER BY ?n"
    assert (project.select(amounts), len(project.facts())) == ([("186400000",), ("1651500000",)], 2)
