"""A crawl from start to end. Scrapy only downloads; `Crawler` decides what to fetch, and when."""

from collections.abc import AsyncIterator, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

from kgaug import limits
from kgaug.crawl.crawler import Crawler, CrawlPlan, CrawlReport, open_crawler
from kgaug.crawl.robots import AGENT
from kgaug.progress import Progress

__all__ = ["CrawlPlan", "CrawlReport", "crawl"]

_SETTINGS = {
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "DOWNLOAD_VERIFY_CERTIFICATES": True,
    "DOWNLOAD_MAXSIZE": limits.PAGE_BYTES,
    "DOWNLOAD_TIMEOUT": 60,
    "DEFAULT_REQUEST_HEADERS": {"Accept": "text/html,application/xml;q=0.9,*/*;q=0.5"},
    "COOKIES_ENABLED": False,
    "LOG_ENABLED": False,
    "LOG_INSTALL_ROOT_HANDLER": False,
    # `Crawler` does these, so that each request passes the same rules.
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "RETRY_ENABLED": False,
    "ROBOTSTXT_OBEY": False,
}


def crawl(plan: CrawlPlan, more: Iterable[str], folder: Path, progress: Progress) -> CrawlReport:
    """Fetch a plan's URLs, and `more` of them, into WARC files in a folder. A process can do this once."""
    with progress.stage("Crawling") as advance, open_crawler(plan, more, folder, advance) as own_crawler:
        _run(own_crawler, plan.contact)
    return own_crawler.report


def _run(own_crawler: Crawler, contact: str) -> None:
    agent = f"{AGENT}/{version('kgaug')} ({contact or 'reads tables into a knowledge base'})"
    errors: list[Exception] = []
    process = AsyncCrawlerProcess(_SETTINGS | {"USER_AGENT": agent})
    process.crawl(_Spider, own_crawler=own_crawler, errors=errors)
    process.start()
    if errors:
        raise errors[0]


class _Spider(scrapy.Spider):
    name = AGENT
    own_crawler: Crawler  # Scrapy has taken the name `crawler`
    errors: list[Exception]

    async def start(self) -> AsyncIterator[Any]:
        try:
            await self.own_crawler.run(self._download)
        except Exception as error:  # Scrapy would only log it
            self.errors.append(error)
        return
        yield  # Scrapy wants a generator of requests

    async def _download(self, url: str, headers: dict[str, str]) -> Response:
        return await self.crawler.engine.download_async(scrapy.Request(url, headers=headers))
