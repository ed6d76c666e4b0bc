import itertools

import pytest

from kgaug.crawl import robots, site_client

PAGE = "<html>桥</html>"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(site_client, "_SHORTEST_BACKOFF", 0)


@pytest.mark.parametrize(
    ("rules", "is_allowed"),
    [
        ("User-agent: *\nDisallow: /\n\nUser-agent: KGAug\nDisallow:", True),
        ("User-agent: kgaug/0.1\nDisallow: /", False),
        ("User-agent: kg\nDisallow: /", True),
        ("User-agent: kg\nAllow: /\nUser-agent: *\nDisallow: /", False),
        ("User-agent: kgaug\nDisallow: /x\n\nUser-agent: other\nUser-agent: kgaug\nDisallow: /item", False),
        ("User-agent: *\nDisallow: /\nAllow: /item/", True),
        ("User-agent: *\nDisallow: /item\nAllow: /item", True),
        ("User-agent: *\nDisallow: /*/桥$", False),
        ("User-agent: *\nDisallow: /ITEM", True),
        ("\ufeffUser-agent: kgaug # us\rDisallow: /item/%e6%a1%a5\r", False),
        ("User-agent: *\n" + "# filler\n" * 57_000 + "Disallow: /item", False),
        ((404, {}), True),
    ],
    ids=[
        "our group before the star",
        "token with a version",
        "token that only begins like ours",
        "the star where no token is ours",
        "groups are merged",
        "longest match",
        "allow wins a tie",
        "wildcards and Chinese",
        "paths keep their case",
        "byte order mark and old line ends",
        "past 500 KiB",
        "no file",
    ],
)
def test_rules_are_matched_as_rfc_9309_says(site, crawler, rules, is_allowed):
    site.pages = {"/robots.txt": rules, "/item/%E6%A1%A5": PAGE}
    report = crawler(f"{site.url}/item/桥")
    assert (report.fetched, report.disallowed) == (is_allowed, not is_allowed)


@pytest.mark.parametrize(("hops", "closed"), [(5, 0), (6, 1)])
def test_five_redirects_are_followed_even_to_another_host(site, new_site, crawler, hops, closed):
    other = new_site()
    site.pages = {"/robots.txt": (301, {"Location": f"{other.url}/1"}), "/a": PAGE, "/private": PAGE}
    other.pages = {f"/{hop}": (302, {"Location": f"/{hop + 1}"}) for hop in range(1, hops)}
    other.pages[f"/{hops}"] = "User-agent: *\nDisallow: /private"
    report = crawler(f"{site.url}/a", f"{site.url}/private")
    assert (report.closed_sites, site.paths) == (closed, ["/robots.txt"] if closed else ["/robots.txt", "/a"])


def test_a_public_site_cannot_point_the_crawl_at_a_private_network(monkeypatch):
    addresses = {"public.example": "93.184.216.34", "inner.example": "10.1.2.3"}
    monkeypatch.setattr(robots.socket, "getaddrinfo", lambda host, _: [(0, 0, 0, "", (addresses[host], 0))])
    assert robots.leads_inward("http://public.example", "http://inner.example/robots.txt")
    assert not robots.leads_inward("http://inner.example", "http://inner.example/robots.txt")
    assert not robots.leads_inward("http://public.example", "https://public.example/robots.txt")


def test_a_long_crawl_reads_the_rules_again_and_keeps_the_last_while_they_cannot_be_had(site, crawler, monkeypatch):
    monkeypatch.setattr(robots, "FRESH_SECONDS", 0)
    site.pages = {f"/{name}": PAGE for name in "abcd"}
    site.pages["/robots.txt"] = ["", "User-agent: *\nDisallow: /b\nDisallow: /c", (503, {})]
    crawler(*(f"{site.url}/{name}" for name in "abcd"))
    assert crawler.written == [("/a", 200), ("/d", 200)]


@pytest.mark.parametrize(
    ("rules", "requests"),
    [((503, {}), 0), ((403, {}), 0), ("User-agent: *\nCrawl-delay: 86400", 0), ((404, {}), 5)],
    ids=["unreachable", "refused", "a day apart", "pages refused"],
)
def test_it_stops_where_it_is_not_wanted(site, crawler, rules, requests):
    site.pages = {"/robots.txt": rules} | {f"/{number}": (403, {}) for number in range(9)}
    report = crawler(*(f"{site.url}/{number}" for number in range(9)))
    assert (report.needs_attention, report.closed_sites) == (True, 1)
    assert sum(path != "/robots.txt" for path in site.paths) == requests


def test_it_keeps_to_the_crawl_delay_and_waits_as_long_as_it_is_asked(site, crawler):
    site.pages = {
        "/robots.txt": [(503, {}), "User-agent: *\nCrawl-delay: 0.3"],
        "/a": [(429, {"Retry-After": "1"}), PAGE],
        "/b": PAGE,
    }
    assert crawler(f"{site.url}/a", f"{site.url}/b").fetched == 2
    assert site.paths == ["/robots.txt", "/robots.txt", "/a", "/a", "/b"]
    gaps = [later[1] - earlier[1] for earlier, later in itertools.pairwise(site.log)]
    assert gaps[1] >= 0.3
    assert gaps[2] >= 1
    assert gaps[3] >= 0.3
