"""A crawl from start to end. Scrapy only downloads; `Walk` decides what to fetch, and when."""

from collections.abc import AsyncIterator, Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import scrapy
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.http import Response

from kgaug import limits
from kgaug.crawl.robots import AGENT
from kgaug.crawl.walk import Crawl, Plan, Walk, open_walk
from kgaug.progress import Progress

__all__ = ["Crawl", "Plan", "crawl"]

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
    # `Walk` does these, so that each request passes the same rules.
    "REDIRECT_ENABLED": False,
    "METAREFRESH_ENABLED": False,
    "RETRY_ENABLED": False,
    "ROBOTSTXT_OBEY": False,
}


def crawl(plan: Plan, more: Iterable[str], folder: Path, progress: Progress) -> Crawl:
    """Fetch a plan's URLs, and `more` of them, into WARC files in a folder. A process can do this once."""
    with progress.stage("Crawling") as advance, open_walk(plan, more, folder, advance) as walk:
        _run(walk, plan.contact)
    return walk.report


def _run(walk: Walk, contact: str) -> None:
    agent = f"{AGENT}/{version('kgaug')} ({contact or 'reads tables into a knowledge base'})"
    errors: list[Exception] = []
    process = AsyncCrawlerProcess(_SETTINGS | {"USER_AGENT": agent})
    process.crawl(_Spider, walk=walk, errors=errors)
    process.start()
    if errors:
        raise errors[0]


class _Spider(scrapy.Spider):
    name = AGENT
    walk: Walk
    errors: list[Exception]

    async def start(self) -> AsyncIterator[Any]:
        try:
            await self.walk.run(self._download)
        except Exception as error:  # Scrapy would only log it
            self.errors.append(error)
        return
        yield  # Scrapy wants a generator of requests

    async def _download(self, url: str, headers: dict[str, str]) -> Response:
        return await self.crawler.engine.download_async(scrapy.Request(url, headers=headers))
