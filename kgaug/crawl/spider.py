"""The crawl itself. Scrapy downloads; what to fetch and when is decided here."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Callable, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urlsplit

import scrapy
from filelock import FileLock, Timeout
from msgspec import Struct
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import HtmlResponse, Response
from scrapy.linkextractors import LinkExtractor
from scrapy.utils.gz import gunzip, gzip_magic_number
from scrapy.utils.sitemap import Sitemap
from w3lib.url import safe_url_string

from kgaug import limits
from kgaug.crawl.manners import AGENT, SiteClosedError, Visitor, header
from kgaug.crawl.state import SITEMAP, Known, State, site_of
from kgaug.errors import UsageError, WorkspaceError, one_line
from kgaug.identity import digest
from kgaug.progress import Progress
from kgaug.sources import Skipped

_LISTED = 1000
_REDIRECTS = 10
_SETTINGS = {
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_MAXSIZE": limits.PAGE_BYTES,
    "DOWNLOAD_TIMEOUT": 60,
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xml;q=0.9,*/*;q=0.5"},
    "COOKIES_ENABLED": False,
    "LOG_ENABLED": False,
    # `Visitor` and the queue do these, so that each request passes the same rules.
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "RETRY_ENABLED": False,
    "ROBOTSTXT_OBEY": False,
}


class Plan(Struct, frozen=True):
    urls: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    follow: int = 0  # how many links deep
    delay: float = 1.0  # seconds between requests to a site
    contact: str = ""


class Crawl(Struct):
    fetched: int = 0
    unchanged: int = 0
    disallowed: int = 0
    failed: int = 0
    closed_sites: int = 0
    finished: bool = False
    problems: list[Skipped] = []

    @property
    def needs_attention(self) -> bool:
        return bool(self.closed_sites) or self.failed * 4 > self.fetched + self.unchanged


def crawl(plan: Plan, more: Iterable[str], folder: Path, progress: Progress) -> Crawl:
    """Fetch a plan's URLs, and `more` of them, into WARC files in a folder. A process can do this once."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0), progress.stage("Crawling") as advance:
            state, report = State(folder, digest(plan.urls, plan.sitemaps, plan.follow)), Crawl()
            try:
                state.add(map(_seed, plan.sitemaps), SITEMAP)
                state.add(map(_seed, plan.urls), 0)
                state.add(map(_seed, more), 0)
                hosts = {urlsplit(_seed(url)).netloc for url in (*plan.urls, *plan.sitemaps, *state.sites())}
                agent = f"{AGENT}/{version('kgaug')} ({plan.contact or 'reads tables into a knowledge base'})"
                process = AsyncCrawlerProcess(_SETTINGS | {"USER_AGENT": agent}, install_root_handler=False)
                process.crawl(_Spider, walk=(walk := _Walk(plan, hosts, state, report, advance)))
                process.start()
                if walk.error:
                    raise walk.error
            finally:
                state.close(report.finished)
    except Timeout:
        raise WorkspaceError(f"{folder}: another crawl is writing here") from None
    return report


class _Spider(scrapy.Spider):
    name = AGENT
    walk: "_Walk"

    async def start(self) -> AsyncIterator[Any]:
        async def download(url: str, headers: dict[str, str]) -> Response:
            return await self.crawler.engine.download_async(scrapy.Request(url, headers=headers))

        try:
            await self.walk.run(download)
        except Exception as error:  # Scrapy would only log it
            self.walk.error = error
        return
        yield


class _Walk:
    def __init__(
        self, plan: Plan, hosts: set[str], state: State, report: Crawl, advance: Callable[[int], None]
    ) -> None:
        self._plan, self._hosts, self._state, self._report, self._advance = plan, hosts, state, report, advance
        self._hops: dict[str, int] = {}
        self._closed: set[str] = set()
        self.error: Exception | None = None

    async def run(self, download: Any) -> None:  # noqa: ANN401
        visitors: dict[str, Visitor] = {}
        while sites := [site for site in self._state.sites() if site not in self._closed]:
            for site in sites:
                visitors.setdefault(site, Visitor(site, download, self._plan.delay, self._is_named))
            await asyncio.gather(*(self._visit(site, visitors[site]) for site in sites))
        self._report.finished = True

    async def _visit(self, site: str, visitor: Visitor) -> None:
        try:
            while queued := self._state.next(site):
                self._state.done(queued[0], await self._page(visitor, *queued))
                self._advance(1)
        except SiteClosedError as error:
            self._closed.add(site)
            self._report.closed_sites += 1
            self._report.problems.append(Skipped(site, str(error)))

    async def _page(self, visitor: Visitor, url: str, depth: int) -> Known | None:
        if not await visitor.may_fetch(url):
            self._report.disallowed += 1
            return None
        follows, known = 0 <= depth < self._plan.follow, self._state.known(url)
        usable = known if known and (known.links is not None or not follows) else Known("", "", "", None)
        conditions = {"If-None-Match": usable.etag, "If-Modified-Since": usable.modified}
        response = await visitor.fetch(url, {name: value for name, value in conditions.items() if value})
        if isinstance(response, str) or response.status >= 400:
            self._fail(url, response if isinstance(response, str) else f"HTTP {response.status}")
        elif response.status == 304:
            self._report.unchanged += 1
            self._queue((usable.links or ()) if follows else (), depth + 1)
        elif response.status != 200:
            self._redirect(url, response.urljoin(header(response, "Location")), depth)
        elif depth == SITEMAP:
            self._sitemap(response)
        elif isinstance(response, HtmlResponse):
            return self._keep(url, response, known, depth + 1 if follows else None)
        else:
            self._fail(url, "it is not an HTML page")
        return None

    def _keep(self, url: str, response: HtmlResponse, known: Known | None, deeper: int | None) -> Known:
        links = [link.url for link in LinkExtractor().extract_links(response) if not link.nofollow] if deeper else None
        self._queue(links or (), deeper or 0)
        content = hashlib.sha1(response.body).hexdigest()
        if known and known.digest == content:
            self._report.unchanged += 1
        else:
            self._state.write(
                url,
                [
                    (name, header(response, name))
                    for name in ("Content-Type", "Date", "Last-Modified")
                    if header(response, name)
                ],
                response.body,
            )
            self._report.fetched += 1
        return Known(header(response, "ETag"), header(response, "Last-Modified"), content, links)

    def _redirect(self, url: str, target: str, depth: int) -> None:
        hops = self._hops.pop(url, 0) + 1
        if not self._is_named(target) or hops > _REDIRECTS or target == url:
            return self._fail(url, f"it redirects to {target}")
        self._hops[safe_url_string(urldefrag(target).url)] = hops
        return self._queue([target], depth)

    def _sitemap(self, response: Response) -> None:
        try:
            body = gunzip(response.body, max_size=limits.PAGE_BYTES) if gzip_magic_number(response) else response.body
            sitemap = Sitemap(body)
            urls = [entry["loc"] for entry in sitemap]
        except Exception as error:  # from gzip or lxml
            return self._fail(response.url, f"it is not a sitemap ({one_line(error)})")
        if sitemap.type not in ("sitemapindex", "urlset"):
            return self._fail(response.url, "it is not a sitemap")
        return self._queue(urls, SITEMAP if sitemap.type == "sitemapindex" else 0)

    def _queue(self, urls: Iterable[str], depth: int) -> None:
        self._state.add((safe_url_string(urldefrag(url).url) for url in urls if self._is_named(url)), depth)

    def _is_named(self, url: str) -> bool:
        try:
            parts = urlsplit(safe_url_string(url))
        except ValueError:
            return False
        return parts.scheme in ("http", "https") and parts.netloc.lower() in self._hosts

    def _fail(self, url: str, cause: str) -> None:
        self._report.failed += 1
        if len(self._report.problems) < _LISTED:
            self._report.problems.append(Skipped(url, cause))


def _seed(url: str) -> str:
    try:
        safe = safe_url_string(urldefrag(url.strip()).url)
    except ValueError:
        safe = ""
    if urlsplit(safe).scheme not in ("http", "https") or not urlsplit(safe).hostname or "@" in site_of(safe):
        raise UsageError(f"{url.rpartition('@')[2]}: give an http:// or https:// URL, without a password")
    return site_of(safe) + safe[len(site_of(safe)) :]
