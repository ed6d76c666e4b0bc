import asyncio
import http.client
import time
from contextlib import ExitStack, closing
from http.server import BaseHTTPRequestHandler
from urllib.parse import urlsplit

import pytest
from scrapy.http import Headers
from scrapy.responsetypes import responsetypes
from support import serving
from warcio.archiveiterator import ArchiveIterator

from kgaug.crawl.crawler import CrawlPlan, open_crawler


class Site:
    """Answers by path: a body, a status with headers, or a function that gives either.

    A list holds one answer for each request, and its last for the rest.
    """

    def __init__(self):
        self.pages, self.log = {}, []

    @property
    def paths(self):
        return [path for path, _, _ in self.log]

    def answer(self, path, request_headers):
        self.log.append((path, time.monotonic(), request_headers))
        answer = self.pages.get(path, (404, {}))
        if isinstance(answer, list):
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        if callable(answer):
            answer = answer()
        if isinstance(answer, tuple):
            return *answer, b""
        etag = f'"{hash(answer)}"'
        if request_headers["If-None-Match"] == etag:
            return 304, {"ETag": etag}, b""
        return 200, {"ETag": etag}, answer.encode() if isinstance(answer, str) else answer


@pytest.fixture
def new_site():
    def start():
        site = Site()

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                status, headers, body = site.answer(self.path, self.headers)
                self.send_response(status)
                for name, value in ({"Content-Type": "text/html; charset=utf-8"} | headers).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        site.url = servers.enter_context(serving(Handler))
        return site

    with ExitStack() as servers:
        yield start


@pytest.fixture
def site(new_site):
    return new_site()


class Crawler:
    """Crawls within the test's process, which Scrapy's downloader can do only once, so a plain one stands in."""

    def __init__(self, folder):
        self.folder, self.written, self._read = folder, [], set()

    def __call__(self, *urls, sitemaps=(), follow=0, advance=lambda _: None):
        with open_crawler(CrawlPlan(urls, tuple(sitemaps), follow, delay=0), (), self.folder, advance) as crawler:
            asyncio.run(crawler.run(self._download))
        self.written = list(self._new_records())
        return crawler.report

    async def _download(self, url, headers):
        host = urlsplit(url).netloc
        assert host.startswith("127.0.0.1:")
        with closing(http.client.HTTPConnection(host)) as connection:
            connection.request("GET", url.partition(host)[2], headers=headers)
            answer = connection.getresponse()
            fields = {"url": url, "headers": Headers(answer.getheaders()), "body": answer.read()}
        return responsetypes.from_args(**fields)(status=answer.status, **fields)

    def _new_records(self):
        for file in set(self.folder.glob("*.warc.gz")) - self._read:
            self._read.add(file)
            with file.open("rb") as stream:
                for record in ArchiveIterator(stream):
                    assert record.rec_type == "response"
                    path = "/" + record.rec_headers["WARC-Target-URI"].split("/", 3)[3]
                    yield path, int(record.http_headers.get_statuscode())


@pytest.fixture
def crawler(tmp_path):
    return Crawler(tmp_path / "crawl")
