"""What a crawl fetches, and what it does with each answer."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct
from scrapy.http import HtmlResponse, Response

from kgaug.crawl.links import is_tool, links_of
from kgaug.crawl.robots import Robots
from kgaug.crawl.site_client import Download, FetchError, OverloadError, SiteClient, SiteClosedError
from kgaug.crawl.sitemaps import read_sitemap
from kgaug.crawl.state import SITEMAP, CrawlState, LastFetch, QueuedUrl
from kgaug.crawl.urls import body_without_secrets, checked, header, host_of, redirect_target, web_url
from kgaug.errors import WorkspaceError
from kgaug.identity import digest, public_url
from kgaug.sources import Skipped

_GONE = (404, 410)
_KEPT_HEADERS = ("Content-Type", "Date", "Last-Modified")
_REDIRECTS = 10
_PROBLEMS_LISTED = 1000
_TOLERATED_FAILURES = 0.25  # for each page that came


class CrawlPlan(Struct, frozen=True):
    urls: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    follow: int = 0  # how many links deep
    delay: float = 1.0  # seconds between requests to a site
    contact: str = ""


class CrawlReport(Struct):
    fetched: int = 0
    unchanged: int = 0
    disallowed: int = 0
    failed: int = 0
    closed_sites: int = 0
    finished: bool = False
    problems: list[Skipped] = []
    gone: int = 0  # pages that were fetched once, and now answer 404 or 410

    @property
    def needs_attention(self) -> bool:
        pages = self.fetched + self.unchanged
        all_gone = self.gone > 0 and pages == 0
        return self.closed_sites > 0 or self.failed > pages * _TOLERATED_FAILURES or all_gone


class Crawler:
    def __init__(self, plan: CrawlPlan, hosts: set[str], state: CrawlState, advance: Callable[[int], None]) -> None:
        self._plan = plan
        self._hosts = hosts
        self._state = state
        self._advance = advance
        self._clients: dict[str, tuple[SiteClient, Robots]] = {}
        self._closed: set[str] = set()
        self._redirected_from: dict[str, list[str]] = {}
        self.report = CrawlReport()

    async def run(self, download: Download) -> None:
        await self._empty_queue(download)
        self._state.add_unlisted(self._hosts, self._plan.follow, bool(self._plan.follow or self._plan.sitemaps))
        await self._empty_queue(download)
        self.report.finished = True

    async def _empty_queue(self, download: Download) -> None:
        while sites := [site for site in self._state.sites() if site not in self._closed]:
            await asyncio.gather(*(self._visit(site, download) for site in sites))

    async def _visit(self, site: str, download: Download) -> None:
        if site not in self._clients:
            client = SiteClient(download, self._plan.delay)
            self._clients[site] = client, Robots(site, client)
        try:
            while queued := self._state.next(site):
                await self._attempt(queued, *self._clients[site])
                self._state.done(queued)
                self._advance(1)
        except SiteClosedError as error:
            self._closed.add(site)
            self.report.closed_sites += 1
            self.report.problems.append(Skipped(site, str(error)))

    async def _attempt(self, queued: QueuedUrl, client: SiteClient, robots: Robots) -> None:
        last = self._state.last_fetch(queued.url)
        try:
            response = await self._fetch(queued, last, client, robots)
            if response:
                self._handle(queued, last, response)
            else:
                self.report.disallowed += 1
        except OverloadError as error:
            raise SiteClosedError(f"it keeps answering {error}") from None
        except FetchError as error:
            self._state.count_failure(queued)
            self.report.failed += 1
            self._note(queued, str(error))

    async def _fetch(self, queued: QueuedUrl, last: LastFetch, client: SiteClient, robots: Robots) -> Response | None:
        """Ask for a URL, unless robots.txt disallows it. A redirect that only adds a session's key is the same task."""
        url = self._state.address(queued)
        for _ in range(_REDIRECTS):
            if not await robots.allows(url):
                return None
            response = await client.fetch(url, self._conditions(queued, last))
            target = redirect_target(response) if _is_redirect(response) else ""
            if target == url or public_url(target) != queued.url:
                return response
            url = target
        raise FetchError("it redirects without end")

    def _conditions(self, queued: QueuedUrl, last: LastFetch) -> dict[str, str]:
        if self._follows(queued) and last.links is None:  # its links are needed, so "not modified" would not do
            return {}
        conditions = {"If-None-Match": last.etag, "If-Modified-Since": last.modified}
        return {name: value for name, value in conditions.items() if value}

    def _handle(self, queued: QueuedUrl, last: LastFetch, response: Response) -> None:
        if _is_redirect(response):
            self._redirect(queued, redirect_target(response))
        elif response.status in _GONE and queued.depth != SITEMAP:
            self._record_gone(queued, last, response.status)
        elif response.status == 304 and self._conditions(queued, last):
            self.report.unchanged += 1
            self._state.remember(queued, last)
            self._follow(queued, last.links or [])
        elif response.status != 200:
            raise FetchError(f"HTTP {response.status}")
        elif queued.depth == SITEMAP:
            self._queue_sitemap(queued, response)
        elif isinstance(response, HtmlResponse):
            self._record_page(queued, last, response)
        else:
            raise FetchError("it is not an HTML page")

    def _record_page(self, queued: QueuedUrl, last: LastFetch, response: HtmlResponse) -> None:
        body = body_without_secrets(response)
        content = hashlib.sha1(body).hexdigest()
        if content == last.digest and not last.gone:
            self.report.unchanged += 1
        else:
            headers = [(name, header(response, name)) for name in _KEPT_HEADERS if header(response, name)]
            self._state.write(queued.url, 200, headers, body)
            self.report.fetched += 1
        links = None
        if self._follows(queued):
            links = [link for link in self._on_named_hosts(links_of(response)) if not is_tool(link, queued.url)]
            self._follow(queued, links)
        self._state.remember(
            queued, LastFetch(header(response, "ETag"), header(response, "Last-Modified"), content, links)
        )

    def _record_gone(self, queued: QueuedUrl, last: LastFetch, status: int) -> None:
        """Write the answer each time, since a run retracts a page's facts only after several."""
        self._state.write(queued.url, status, [], b"")
        self._state.remember(queued, LastFetch(digest=last.digest, gone=True))
        if not last.digest:
            raise FetchError(f"HTTP {status}")
        self._state.count_failure(queued)
        self.report.gone += 1
        self._note(queued, f"it is gone (HTTP {status})")

    def _redirect(self, queued: QueuedUrl, target: str) -> None:
        chain = [*self._redirected_from.pop(queued.url, []), queued.url]
        public = public_url(target)
        if not target:
            raise FetchError("it redirects to no web address")
        if host_of(target) not in self._hosts:
            raise FetchError(f"it redirects to {public}, on a host that was not named")
        if public in chain or len(chain) > _REDIRECTS:
            raise FetchError("it redirects without end")
        self._redirected_from[public] = chain
        self._state.count_failure(queued)
        self._state.add([target], queued.depth, queued.seed)

    def _queue_sitemap(self, queued: QueuedUrl, response: Response) -> None:
        sitemap = read_sitemap(response)
        named = self._on_named_hosts(sitemap.urls)
        self._state.add(named, SITEMAP if sitemap.is_index else 0, queued.seed)
        elsewhere = Counter(host for host in map(host_of, sitemap.urls) if host not in self._hosts)
        if elsewhere:
            [(commonest, _)] = elsewhere.most_common(1)
            cause = (
                f"{elsewhere.total():,} of its {len(sitemap.urls):,} URLs are on other hosts, such as {commonest}; "
                "to fetch them, also give one URL of that host"
            )
            if not named:
                raise FetchError(cause)
            self._note(queued, cause)

    def _follows(self, queued: QueuedUrl) -> bool:
        return 0 <= queued.depth < self._plan.follow

    def _follow(self, queued: QueuedUrl, links: list[str]) -> None:
        if self._follows(queued):
            self._state.add(self._on_named_hosts(links), queued.depth + 1, queued.seed)

    def _on_named_hosts(self, urls: Iterable[str]) -> list[str]:
        return [url for url in map(web_url, urls) if host_of(url) in self._hosts]

    def _note(self, queued: QueuedUrl, cause: str) -> None:
        if len(self.report.problems) < _PROBLEMS_LISTED:
            self.report.problems.append(Skipped(queued.url, cause))


@contextmanager
def open_crawler(
    plan: CrawlPlan, more: Iterable[str], folder: Path, advance: Callable[[int], None]
) -> Iterator[Crawler]:
    """Give the crawler of a plan and of `more` URLs. It resumes where the same plan was interrupted."""
    urls, sitemaps = list(map(checked, plan.urls)), list(map(checked, plan.sitemaps))
    plan_key = digest(*map(public_url, urls), plan.follow, *map(public_url, sitemaps))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            state = CrawlState(folder, plan_key)
            finished = False
            try:
                state.add(sitemaps, SITEMAP)
                state.add(urls, 0)
                state.add(map(checked, more), 0)
                state.find_secrets_again()
                crawler = Crawler(plan, set(map(host_of, [*urls, *sitemaps, *state.sites()])), state, advance)
                yield crawler
                finished = crawler.report.finished
            finally:
                state.close(finished)
    except Timeout:
        raise WorkspaceError(f"{folder}: another crawl is writing here") from None


def _is_redirect(response: Response) -> bool:
    return 300 <= response.status < 400 and response.status != 304
