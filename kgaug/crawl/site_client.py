"""How one site is asked: one request at a time, and less often when it is under load."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from email.utils import parsedate_to_datetime

from scrapy.exceptions import DownloadCancelledError, IgnoreRequest
from scrapy.http import Response

from kgaug import limits
from kgaug.crawl.urls import header, without_secrets
from kgaug.errors import one_line

Download = Callable[[str, dict[str, str]], Awaitable[Response]]

_TRIES = 5
_REFUSALS = 5  # in a row, after which a site is taken to be blocking us
_OVERLOADED = (429, 503)
_LONGEST_WAIT = 900.0  # seconds; a site that asks for more is left until the next crawl
_SHORTEST_BACKOFF = 0.05  # seconds, so that a crawl without a delay backs off too
_LONGEST_BACKOFF = 60.0
_RECOVERY = 0.9  # of a raised delay is left after each good answer


class SiteClosedError(Exception):
    """The site cannot or will not be crawled now."""


class FetchError(Exception):
    """One URL cannot be had."""


class OverloadError(FetchError):
    """The site answered each try with 429 or 503."""


class SiteClient:
    def __init__(self, download: Download, delay: float) -> None:
        self._download = download
        self._chosen_delay = self._least_delay = self._delay = delay
        self._next = 0.0
        self._refusals = 0

    def keep_delay(self, seconds: float) -> None:
        """Keep to the site's own crawl delay from now on, where that is the longer one."""
        if seconds > max(_LONGEST_WAIT, self._chosen_delay):
            raise SiteClosedError(f"it asks for {seconds:.0f} seconds between requests; give that --delay to go on")
        self._least_delay = max(self._chosen_delay, seconds)
        self._delay = max(self._delay, self._least_delay)
        self._wait(self._delay)

    async def fetch(self, url: str, headers: dict[str, str]) -> Response:
        """Return the first answer that is no fault of the server or the network."""
        for attempt in range(1, _TRIES + 1):
            await asyncio.sleep(max(self._next - time.monotonic(), 0))
            backoff = max(self._least_delay, _SHORTEST_BACKOFF) * 2**attempt
            try:
                response = await self._download(url, headers)
            except (DownloadCancelledError, IgnoreRequest):
                self._wait(self._delay)
                raise FetchError(f"it is past the limit of {limits.PAGE_BYTES:,} bytes in a page") from None
            except Exception as error:  # Scrapy has an error for each way in which a download fails
                failure = FetchError(one_line(ValueError(without_secrets(str(error)) or type(error).__name__)))
                self._wait(backoff)
                continue
            if response.status != 429 and response.status < 500:
                self._note_answer(response)
                return response
            cause = f"HTTP {response.status}"
            failure = OverloadError(cause) if response.status in _OVERLOADED else FetchError(cause)
            self._slow_down(response, backoff)
        self._note_refusal(str(failure))
        raise failure

    def _note_answer(self, response: Response) -> None:
        self._delay = max(self._least_delay, self._delay * _RECOVERY)
        self._wait(self._delay)
        if response.status in (401, 403):
            self._note_refusal(f"HTTP {response.status}")
        else:
            self._refusals = 0

    def _note_refusal(self, cause: str) -> None:
        self._refusals += 1
        if self._refusals >= _REFUSALS:
            raise SiteClosedError(f"it failed {_REFUSALS} requests in a row ({cause})")

    def _slow_down(self, response: Response, backoff: float) -> None:
        asked = _retry_after(response)
        if asked > _LONGEST_WAIT:
            raise SiteClosedError(f"it asks to be left alone for {asked:.0f} seconds")
        self._delay = max(self._delay, min(self._delay * 2, _LONGEST_BACKOFF))
        self._wait(max(asked, self._least_delay, min(backoff, _LONGEST_WAIT)))

    def _wait(self, seconds: float) -> None:
        self._next = time.monotonic() + seconds


def _retry_after(response: Response) -> float:
    value = header(response, "Retry-After").strip()
    try:
        return float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return 0.0
