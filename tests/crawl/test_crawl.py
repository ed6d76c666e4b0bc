import itertools
import json
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler

import pytest
from support import KGAUG, infobox, page, serving


class Site:
    """Pages by path. A list holds one answer for each request, and its last for the rest."""

    def __init__(self, **pages):
        self.pages, self.log = {f"/{path.replace('_', '.')}": answer for path, answer in pages.items()}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.log.append((self.path, time.monotonic(), self.headers))
                answer = site.pages.get(self.path, (404, {}))
                answer = (answer.pop(0) if answer[1:] else answer[0]) if isinstance(answer, list) else answer
                answer = answer() if callable(answer) else answer
                status, headers = answer if isinstance(answer, tuple) else (200, {"ETag": f'"{hash(answer)}"'})
                fresh = "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]
                self.send_response(304 if fresh else status)
                for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(answer.encode() if status == 200 and not fresh else b"")

        self.handler = Handler

    @property
    def paths(self):
        return [path for path, _, _ in self.log]


def bridge(name, length="120米", *links):
    return page(name, infobox(长度=length), *(f'<a href="{link}">link</a>' for link in links))


def crawl(project, *arguments):
    done = project.run("crawl", *arguments, "--delay", "0", "--json")
    return done.returncode, json.loads(done.stdout)


def test_two_nights_fetch_only_what_changed_and_refresh_the_facts(project):
    site = Site(
        robots_txt="User-agent: kgaug\nDisallow: /private",
        a=bridge("甲桥", "1米", "/moved", "/private"),
        b=bridge("乙桥"),
    )
    site.pages["/moved"] = (301, {"Location": "/b"})
    with serving(site.handler) as url:
        settings = f'kb = "kb.ttl"\ninputs = ["crawl"]\n[crawl]\nurls = ["{url}/a"]\nfollow = 1\ncontact = "keeper@example.org"'
        (project.folder / "kgaug.toml").write_text(settings)
        for length, counts in (("120米", [2, 0, 1]), ("150米", [1, 1, 1])):
            site.pages["/b"] = bridge("乙桥", length)
            status, report = crawl(project)
            assert (status, [report[name] for name in ("fetched", "unchanged", "disallowed")]) == (0, counts)
            assert project.run("augment").returncode == 0
            assert set(project.facts()) == {("甲桥", "长度", "1米"), ("乙桥", "长度", length)}
    assert "/private" not in site.paths
    assert all("kgaug/" in headers["User-Agent"] and "keeper@" in headers["User-Agent"] for _, _, headers in site.log)
    assert site.log[-1][2]["If-None-Match"]


def test_it_keeps_to_the_crawl_delay_and_waits_as_long_as_it_is_asked(project):
    site = Site(
        robots_txt=[(503, {}), "User-agent: *\nCrawl-delay: 0.3"],
        a=[(429, {"Retry-After": "1"}), bridge("甲桥")],
        b=bridge("乙桥"),
    )
    with serving(site.handler) as url:
        assert crawl(project, f"{url}/a", f"{url}/b")[1]["fetched"] == 2
    assert site.paths == ["/robots.txt", "/robots.txt", "/a", "/a", "/b"]
    gaps = [later[1] - earlier[1] for earlier, later in itertools.pairwise(site.log)]
    assert (gaps[1] >= 0.3, gaps[2] >= 1, gaps[3] >= 0.3) == (True, True, True)


@pytest.mark.parametrize(("robots", "requests"), [((503, {}), 0), ((404, {}), 5)], ids=["no robots.txt", "blocked"])
def test_it_stops_where_it_is_not_wanted(project, robots, requests):
    site = Site(robots_txt=robots, **{f"p{n}": (403, {}) for n in range(9)})
    with serving(site.handler) as url:
        status, report = crawl(project, *(f"{url}/p{n}" for n in range(9)))
    assert (status, report["closed_sites"], sum(path != "/robots.txt" for path in site.paths)) == (3, 1, requests)


def test_sitemaps_links_and_redirects_lead_to_no_other_host(project):
    with serving((other := Site()).handler) as elsewhere, serving((site := Site()).handler) as url:
        entries = "".join(f"<url><loc>{each}</loc></url>" for each in (f"{url}/a", f"{url}/away", f"{elsewhere}/x"))
        site.pages |= {
            "/map.xml": f"<urlset>{entries}</urlset>",
            "/a": bridge("甲桥", "1米", f"{elsewhere}/y"),
            "/away": (302, {"Location": f"{elsewhere}/z"}),
        }
        _, report = crawl(project, "--sitemap", f"{url}/map.xml", "--follow", "1")
    assert (report["fetched"], report["failed"], other.log) == (1, 1, [])


def test_the_kbs_entities_can_be_the_seeds(project):
    project.loaded()
    with serving((site := Site()).handler) as url:
        crawl(project, "--entities", url + "/item/{name}")
    assert site.paths[1:] == ["/item/%E9%9D%92%E7%9F%B3%E5%8E%BF"]


def test_a_killed_crawl_resumes_without_fetching_again(project):
    reached, killed = threading.Event(), threading.Event()

    def stall():
        reached.set()
        killed.wait(60)
        return 500, {}

    site = Site(a=bridge("甲桥"), b=[stall, bridge("乙桥")])
    with serving(site.handler) as url:
        with subprocess.Popen([*KGAUG, "crawl", f"{url}/a", f"{url}/b", "--delay", "0"]) as process:
            reached.wait(60)
            process.kill()
        killed.set()
        crawl(project, f"{url}/a", f"{url}/b")
    assert site.paths.count("/a") == 1
    assert project.workspace.augment(project.folder / "crawl", project.kb_file).pages == 2
