"""How one site is asked: one request at a time, as its robots.txt allows, and less often when it is under load."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime

from protego import Protego
from scrapy.http import Response

from kgaug.errors import one_line

Download = Callable[[str, dict[str, str]], Awaitable[Response]]

AGENT = "kgaug"
_TRIES = 5
_LONGEST_WAIT = 900.0
_REFUSALS = 5  # in a row, after which a site is taken to be blocking us
_REDIRECTS = 5


class SiteClosedError(Exception):
    """The site cannot or will not be crawled now."""


class Visitor:
    def __init__(self, site: str, download: Download, delay: float, is_named: Callable[[str], bool]) -> None:
        self._site, self._download, self._is_named = site, download, is_named
        self._delay = self._least_delay = delay
        self._next = 0.0
        self._refusals = 0
        self._rules: Protego | None = None

    async def may_fetch(self, url: str) -> bool:
        if self._rules is None:
            self._rules = await self._robots()
            self._delay = self._least_delay = max(self._delay, self._rules.crawl_delay(AGENT) or 0)
            self._next = time.monotonic() + self._delay
        return bool(self._rules.can_fetch(url, AGENT))

    async def fetch(self, url: str, headers: dict[str, str]) -> Response | str:
        """Return the response, or the cause if every try failed."""
        cause = ""
        for attempt in range(_TRIES):
            await asyncio.sleep(max(self._next - time.monotonic(), 0))
            pause = max(self._least_delay, 0.05) * 2 ** (attempt + 1)
            try:
                response = await self._download(url, headers)
            except Exception as error:  # Scrapy has an error for each way in which a download fails
                cause, self._next = one_line(error), time.monotonic() + pause
                if "maximum" in cause.lower() or "larger than" in cause:
                    break
                continue
            if response.status != 429 and response.status < 500:
                self._delay = max(self._least_delay, self._delay * 0.9)
                self._next = time.monotonic() + self._delay
                self._count_refusal(response.status in (401, 403), f"HTTP {response.status}")
                return response
            cause, wait = f"HTTP {response.status}", max(pause, _retry_after(response))
            if wait > _LONGEST_WAIT:
                raise SiteClosedError(f"it asks to be left alone for {wait:.0f} seconds")
            self._delay, self._next = max(self._delay, min(self._delay * 2, 60)), time.monotonic() + wait
        self._count_refusal(True, cause)
        if cause in ("HTTP 429", "HTTP 503") and not url.endswith("/robots.txt"):
            raise SiteClosedError(f"it keeps answering {cause}")
        return cause

    async def _robots(self) -> Protego:
        """Follow RFC 9309: a missing file allows everything, and one that cannot be had allows nothing."""
        url = f"{self._site}/robots.txt"
        for _ in range(_REDIRECTS):
            response = await self.fetch(url, {})
            if isinstance(response, str):
                raise SiteClosedError(f"its robots.txt cannot be had ({response})")
            if response.status in (401, 403):
                raise SiteClosedError(f"it refuses its robots.txt (HTTP {response.status})")
            if not 300 <= response.status < 400:
                return Protego.parse(response.body.decode("utf-8-sig", "ignore") if response.status == 200 else "")
            if not self._is_named(url := response.urljoin(header(response, "Location"))):
                break
        raise SiteClosedError(f"its robots.txt redirects to {url}")

    def _count_refusal(self, refused: bool, cause: str) -> None:
        self._refusals = self._refusals + 1 if refused else 0
        if self._refusals >= _REFUSALS:
            raise SiteClosedError(f"it failed {_REFUSALS} requests in a row ({cause})")


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("utf-8", "replace")


def _retry_after(response: Response) -> float:
    value = header(response, "Retry-After").strip()
    with suppress(ValueError):
        return float(value) if value.isdigit() else parsedate_to_datetime(value).timestamp() - time.time()
    return 0.0
