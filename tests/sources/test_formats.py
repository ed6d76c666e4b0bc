import bz2
import gzip
import io
import json
import tarfile
import zipfile
from email.message import EmailMessage

import brotlicffi
import pytest
from support import infobox, page

from kgaug.sources import Input, Page, Skipped, find_pages
from kgaug.tables.parse import parse_page

BRIDGE = page("青石桥", infobox(长度="3650米"))
GRID = [["长度", "3650米"]]
TOWNS = "名称,所在地,建成\n临溪桥,青石县城关镇,1996年\n枫桥,鹭汀县东岭乡,2003年\n砚山桥,白沙县石门乡,2008年\n"


def found(path):
    return list(find_pages([Input(str(path))]))


def read(tmp_path, name, content, named=False):
    (tmp_path / name).write_bytes(content)
    return [parse_page(each) for each in found(tmp_path / name if named else tmp_path)]


def grids(articles):
    return [table.texts for article in articles for table in article.tables]


def record(body, warc="", http="", number=1):
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n{http}\r\n".encode() + body
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.org/{number}\r\n"
        f"WARC-Date: 2026-01-01T00:00:00Z\r\n{warc}Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def test_a_part_of_a_split_dump_is_read(tmp_path):
    text = "<revision><text>{{Infobox bridge|长度=3650米}}</text></revision>"
    dump = f"<mediawiki><page><title>青石桥</title><ns>0</ns>{text}</page></mediawiki>"
    assert grids(read(tmp_path, "wiki-pages-articles1.xml-p1p41.bz2", bz2.compress(dump.encode()))) == [GRID]


def test_an_html_dump_gives_its_articles(tmp_path):
    url = "https://zh.wikipedia.org/wiki/青石桥"
    lines = [
        {"name": "青石桥", "url": url, "namespace": {"identifier": space}, "article_body": {"html": BRIDGE}}
        for space in (0, 10)
    ]
    content = "\n".join(map(json.dumps, lines)).encode()
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo("zhwiki_0.ndjson")
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    articles = read(tmp_path, "zhwiki-NS0-ENTERPRISE-HTML.json.tar.gz", buffer.getvalue())
    assert (grids(articles), articles[0].subject.target.key) == ([GRID], "zh.wikipedia.org/title/青石桥")


def test_a_page_saved_as_one_file_is_read_without_its_frames(tmp_path):
    message = EmailMessage()
    message.make_related()
    for html in (BRIDGE, page("广告", infobox(价格="9元"))):
        message.add_related(html, subtype="html", charset="gbk", headers=["Content-Location: https://example.org/1"])
    articles = read(tmp_path, "a.mht", message.as_bytes())
    assert (grids(articles), articles[0].subject.url) == ([GRID], "https://example.org/1")


def test_what_a_browser_saves_beside_a_page_is_not_read(tmp_path):
    names = ["a.html", "a_files/frame.html", "b_files/page.html"]
    with zipfile.ZipFile(tmp_path / "saved.zip", "w") as archive:
        for name in names:
            archive.writestr(name, BRIDGE)
        archive.extractall(tmp_path / "saved")
    for path in (tmp_path / "saved", tmp_path / "saved.zip"):
        assert [each.file.removeprefix(f"{path}/") for each in found(path)] == ["a.html", "b_files/page.html"]


def test_a_text_file_is_a_table_if_it_is_named_or_is_from_excel(tmp_path):
    assert read(tmp_path, "a.txt", "长度\t3650米".encode()) == []
    assert grids(read(tmp_path, "a.txt", "长度\t3650米".encode(), named=True)) == [GRID]
    assert grids(read(tmp_path, "a.txt", "长度\t3650米".encode("utf-16"))) == [GRID]


@pytest.mark.parametrize("content", [infobox(长度="3650米"), "长度\t3650米"])
def test_an_export_that_is_only_named_xls_is_read(tmp_path, content):
    assert grids(read(tmp_path, "a.xls", content.encode())) == [GRID]


@pytest.mark.parametrize(
    "content",
    [
        TOWNS.encode().replace("鹭".encode(), "鹭".encode()[1:]),
        TOWNS.encode()[:-2],
        TOWNS.encode("gbk"),
        b"a,b,c\n" * 20_000 + TOWNS.encode("gbk"),
    ],
    ids=["bad byte", "cut", "gbk", "late gbk"],
)
def test_a_bad_byte_or_a_long_start_does_not_change_the_encoding(content):
    assert "临溪桥,青石县城关镇" in Page("a.csv", "/a.csv", "csv", content).text


def test_a_response_in_brotli_is_read(tmp_path):
    content = record(brotlicffi.compress(BRIDGE.encode()), http="Content-Encoding: br\r\n")
    assert grids(read(tmp_path, "a.warc", content)) == [GRID]


@pytest.mark.parametrize("marks", [{"warc": "WARC-Truncated: length\r\n"}, {"http": "Content-Length: 9000\r\n"}])
def test_a_page_that_was_recorded_in_part_is_reported(tmp_path, marks):
    (tmp_path / "a.warc").write_bytes(record(b"<table><tr><td>36", **marks) + record(BRIDGE.encode(), number=2))
    skipped, whole = found(tmp_path)
    assert (skipped.page, whole.url) == ("https://example.org/1", "https://example.org/2")


@pytest.mark.parametrize(("name", "pack"), [("a.warc", bytes), ("a.warc.gz", gzip.compress)])
def test_a_warc_cut_anywhere_gives_its_whole_records_and_says_so(tmp_path, name, pack):
    first, second = pack(record(BRIDGE.encode())), pack(record(BRIDGE.encode(), number=2))
    for length in range(5, len(second) - 4):
        (tmp_path / name).write_bytes(first + second[:length])
        *pages, last = found(tmp_path)
        assert isinstance(last, Skipped), length
        assert {each.content for each in pages} == {BRIDGE.encode()}, length


def test_the_cell_in_which_a_page_breaks_off_is_left_out(tmp_path):
    assert grids(read(tmp_path, "a.html", BRIDGE[: BRIDGE.index("50米")].encode())) == [[["长度"]]]
