"""The command itself, with Scrapy's downloader."""

import json
import subprocess
import threading

from support import KGAUG, infobox, page


def bridge(name, length="120米", *links):
    return page(name, infobox(长度=length), *(f'<a href="{link}">link</a>' for link in links))


def crawl(project, *arguments):
    done = project.run_process("crawl", *arguments, "--delay", "0", "--json")
    assert "Warning" not in done.stderr
    return done.returncode, json.loads(done.stdout)


def test_two_nights_fetch_only_what_changed_and_refresh_the_facts(project, site):
    site.pages = {
        "/robots.txt": "User-agent: kgaug\nDisallow: /private",
        "/a": bridge("甲桥", "1米", "/moved", "/private"),
        "/moved": (301, {"Location": "/b"}),
    }
    settings = f'kb = "kb.ttl"\ninputs = ["crawl"]\n[crawl]\nurls = ["{site.url}/a"]\nfollow = 1\ncontact = "keeper@example.org"'
    (project.folder / "kgaug.toml").write_text(settings)
    for length, counts in (("120米", [2, 0, 1]), ("150米", [1, 1, 1])):
        site.pages["/b"] = bridge("乙桥", length)
        status, report = crawl(project)
        assert (status, [report[name] for name in ("fetched", "unchanged", "disallowed")]) == (0, counts)
        project.workspace.augment(project.folder / "crawl", project.kb_file)
        assert set(project.facts()) == {("甲桥", "长度", "1米"), ("乙桥", "长度", length)}
    assert "/private" not in site.paths
    assert all("kgaug/" in headers["User-Agent"] and "keeper@" in headers["User-Agent"] for _, _, headers in site.log)
    assert site.log[-1][2]["If-None-Match"]


def test_the_kbs_entities_can_be_the_seeds_and_a_page_past_the_limit_is_asked_for_once(project, site):
    project.loaded()
    path = "/item/%E9%9D%92%E7%9F%B3%E5%8E%BF"
    site.pages[path] = (200, {"Content-Length": str(2**40)})
    status, report = crawl(project, "--entities", site.url + "/item/{name}")
    assert (status, site.paths[1:]) == (3, [path])
    assert "past the limit" in report["problems"][0]["reason"]


def test_a_killed_crawl_resumes_without_fetching_again(project, site):
    reached, killed = threading.Event(), threading.Event()

    def stall():
        reached.set()
        killed.wait(60)
        return 500, {}

    site.pages = {"/a": bridge("甲桥"), "/b": [stall, bridge("乙桥")]}
    urls = [f"{site.url}/a", f"{site.url}/b"]
    with subprocess.Popen([*KGAUG, "crawl", *urls, "--delay", "0"]) as process:
        reached.wait(60)
        process.kill()
    killed.set()
    crawl(project, *urls)
    assert site.paths.count("/a") == 1
    assert project.workspace.augment(project.folder / "crawl", project.kb_file).pages == 2
