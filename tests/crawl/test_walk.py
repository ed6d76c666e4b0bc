import gzip
import sqlite3
from contextlib import closing

import pytest

from kgaug.crawl import state
from kgaug.crawl.links import is_tool
from kgaug.errors import UsageError


def linking(*links):
    return "<html>桥" + "".join(f'<a href="{link}">link</a>' for link in links)


def urlset(*urls):
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    return f'<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'


def all_bytes(folder):
    files = sorted(folder.iterdir())
    return b"".join(gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes() for file in files)


def interrupt_after(steps):
    left = iter(range(steps - 1))

    def advance(_):
        if next(left, None) is None:
            raise InterruptedError

    return advance


@pytest.mark.parametrize(
    "spelled",
    [
        lambda urls: "\n " + urlset(*urls),
        lambda urls: gzip.compress(urlset(*urls).encode()),
        lambda urls: "\n".join(urls),
        lambda urls: ("\r\n\r\n".join(urls) + " \r\n").encode("utf-8-sig"),
        lambda urls: gzip.compress("\n".join(urls).encode("utf-16")),
    ],
    ids=["xml", "gzipped xml", "text", "text from Windows", "gzipped UTF-16 text"],
)
def test_a_sitemap_is_read_in_each_form(site, crawler, spelled):
    site.pages = {
        "/index.xml": f"<sitemapindex><sitemap><loc>{site.url}/map</loc></sitemap></sitemapindex>",
        "/map": spelled([f"{site.url}/a", f"{site.url}/桥"]),
        "/a": linking(),
        "/%E6%A1%A5": linking(),
    }
    report = crawler(sitemaps=[f"{site.url}/index.xml"])
    assert (report.fetched, report.problems) == (2, [])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("", "lists no URL"),
        (urlset(), "lists no URL"),
        ("<", "not a sitemap"),
        ("<html>桥</html>", "not a sitemap"),
        ("Not found", "not a sitemap"),
        (urlset("https://www.example.org/a"), "1 of its 1 URLs are on other hosts, such as www.example.org"),
        ((404, {}), "HTTP 404"),
    ],
)
def test_a_sitemap_that_gives_no_page_says_why(site, crawler, body, cause):
    site.pages["/map"] = body
    report = crawler(sitemaps=[f"{site.url}/map"])
    assert (report.needs_attention, crawler.written) == (True, [])
    assert cause in report.problems[0].reason


def test_sitemaps_links_and_redirects_lead_to_no_other_host(site, new_site, crawler):
    other = new_site()
    site.pages = {
        "/map.xml": urlset(f"{site.url}/a", f"{site.url}/away", f"{other.url}/x"),
        "/a": linking(f"{other.url}/y"),
        "/away": (302, {"Location": f"{other.url}/z"}),
    }
    report = crawler(sitemaps=[f"{site.url}/map.xml"], follow=1)
    assert (report.fetched, report.failed, other.log) == (1, 1, [])


def test_redirects_in_a_circle_are_reported(site, crawler):
    site.pages = {"/a": (302, {"Location": "/b"}), "/b": (302, {"Location": "/a"})}
    assert [problem.reason for problem in crawler(f"{site.url}/a").problems] == ["it redirects without end"]


def test_links_to_tools_are_not_followed_but_a_named_one_is_fetched(site, crawler):
    site.pages = {"/wiki/A": linking("/wiki/B", "/w/index.php?title=A&amp;action=info", "/wiki/Special:Random")}
    crawler(f"{site.url}/wiki/A", f"{site.url}/wiki/Talk:C", follow=1)
    assert site.paths == ["/robots.txt", "/wiki/A", "/wiki/Talk:C", "/wiki/B"]


@pytest.mark.parametrize(
    "link",
    [
        "/w/index.php?title=A&action=edit&redlink=1",
        "/w/index.php?title=A&oldid=7",
        "/w/index.php?title=Special:UserLogin",
        "/wiki/%E7%89%B9%E6%AE%8A:%E6%90%9C%E7%B4%A2",
        "/wiki/Template_talk:Bridge",
        "/index.php/File:Bridge.jpg",
        "/zh-tw/A",
        "/doku.php?id=a&do=revisions",
        "/historylist/A/1",
        "/login.php",
    ],
)
def test_tools_and_other_views_are_told_from_articles(link):
    assert is_tool(f"http://example.org{link}", "http://example.org/wiki/A")


@pytest.mark.parametrize(
    "link",
    [
        "/w/index.php?title=B",
        "/index.php?action=show&id=7",
        "/wiki/Category:Bridges",
        "/wiki/Talk:_The_Musical",
        "/history/ming",
        "/editorial",
        "/zh-tw/B",
        "/w/index.php?title=Special:AllPages&from=M",
    ],
)
def test_articles_and_lists_of_them_are_no_tools(link):
    assert not is_tool(f"http://example.org{link}", "http://example.org/wiki/Special:AllPages")


@pytest.mark.parametrize("status", [404, 410])
@pytest.mark.parametrize("way", ["sitemap", "link"])
def test_a_page_that_is_gone_and_no_longer_listed_is_recorded_each_night(site, crawler, monkeypatch, way, status):
    def night(number, *listed):
        monkeypatch.setattr(state, "today", lambda: f"day {number}")
        urls = [site.url + path for path in ("/stays", *listed)]
        site.pages["/start"] = urlset(*urls) if way == "sitemap" else linking(*urls)
        report = crawler(sitemaps=[f"{site.url}/start"]) if way == "sitemap" else crawler(f"{site.url}/start", follow=1)
        assert not report.needs_attention
        return report.gone, [record for record in crawler.written if record[0] == "/a"]

    monkeypatch.setattr(state, "NIGHTS_ASKED", 3)
    site.pages = {"/stays": linking(), "/a": linking()}
    assert night(0, "/a") == (0, [("/a", 200)])
    site.pages["/a"] = (status, {})
    for number in (1, 1, 1, 2, 3):
        assert night(number) == (1, [("/a", status)])
    assert night(4) == (0, [])
    assert night(5, "/a") == (1, [("/a", status)])
    site.pages["/a"] = linking()
    assert night(6, "/a") == (0, [("/a", 200)])
    assert night(7, "/a") == (0, [])


def test_a_page_that_was_never_there_is_a_failure_and_is_recorded_too(site, crawler):
    report = crawler(f"{site.url}/mistyped")
    assert (report.failed, report.gone, crawler.written) == (1, 0, [("/mistyped", 404)])


def test_another_plan_asks_only_for_its_own_pages_and_those_that_are_gone(site, crawler):
    site.pages = {"/a": linking("/b", "/c"), "/b": linking(), "/c": [linking(), (404, {})], "/d": linking()}
    for _night in range(2):
        crawler(f"{site.url}/a", follow=1)
    site.log.clear()
    crawler(f"{site.url}/d")
    assert site.paths == ["/robots.txt", "/d", "/c"]


def test_secrets_are_sent_but_neither_stored_nor_shown(site, crawler):
    site.pages = {
        "/map?token=sesame1": urlset(*(f"{site.url}/{name}?id=1&amp;token=sesame2" for name in "abc")),
        "/a?id=1&token=sesame2": linking("/d?token=sesame2"),
        "/b?id=1&token=sesame2": (302, {"Location": "https://example.org/?token=sesame3"}),
        "/d?token=sesame2": linking(),
    }
    for written in ([("/a?id=1", 200), ("/c?id=1", 404), ("/d", 200)], [("/c?id=1", 404)]):
        report = crawler(sitemaps=[f"{site.url}/map?token=sesame1"], follow=1)
        assert (crawler.written, report.fetched + report.unchanged) == (written, 2)
        assert b"sesame" not in all_bytes(crawler.folder) + str(report).encode()
    with pytest.raises(UsageError) as raised:
        crawler("http://keeper:sesame@127.0.0.1/?token=sesame")
    assert "sesame" not in str(raised.value)


def test_a_page_is_never_asked_for_without_the_secret_that_it_needs(site, crawler):
    site.pages = {"/map": f"{site.url}/a?token=x\n{site.url}/b?token=x", "/a?token=x": "甲", "/b?token=x": "乙"}
    with pytest.raises(InterruptedError):
        crawler(sitemaps=[f"{site.url}/map"], advance=interrupt_after(2))
    assert b"token" not in all_bytes(crawler.folder)
    crawler(sitemaps=[f"{site.url}/map"])
    assert sorted(crawler.written) == [("/a", 200), ("/b", 200)]
    site.pages["/map"] = f"{site.url}/a?token=x"
    crawler(sitemaps=[f"{site.url}/map"])
    assert "/b" not in site.paths


def test_a_redirect_that_only_adds_a_session_is_followed(site, crawler):
    site.pages = {"/a": (302, {"Location": "/a;jsessionid=sesame"}), "/a;jsessionid=sesame": linking()}
    crawler(f"{site.url}/a")
    assert crawler.written == [("/a", 200)]


def test_a_folder_of_the_first_format_keeps_its_pages_and_loses_its_secrets(site, crawler):
    site.pages = {"/map": f"{site.url}/a", "/a": linking()}
    crawler.folder.mkdir()
    with closing(sqlite3.connect(crawler.folder / ".crawl.sqlite")) as db, db:
        db.execute("CREATE TABLE queue (url TEXT PRIMARY KEY, site TEXT, depth INTEGER, done INTEGER)")
        db.execute("CREATE TABLE known (url TEXT PRIMARY KEY, etag TEXT, modified TEXT, digest TEXT, links TEXT)")
        for path in ("/a", "/deleted", "/b?token=sesame", "/a?action=info"):
            row = [site.url + path, f'"{hash(linking())}"', '["http://example.org/?token=sesame"]']
            db.execute("INSERT INTO known VALUES (?, ?, '', 'digest', ?)", row)
    report = crawler(sitemaps=[f"{site.url}/map"])
    assert (report.unchanged, crawler.written) == (1, [("/deleted", 404)])
    assert b"sesame" not in all_bytes(crawler.folder)
