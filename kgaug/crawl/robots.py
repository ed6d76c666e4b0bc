"""A site's robots.txt, fetched and read as RFC 9309 says. Where that leaves a choice, we stay out."""

import asyncio
import ipaddress
import re
import socket
import time
from urllib.parse import urlsplit

from protego import Protego

from kgaug.crawl.site_client import FetchError, SiteClient, SiteClosedError
from kgaug.crawl.urls import redirect_target

AGENT = "kgaug"
FRESH_SECONDS = 6 * 3600  # section 2.4 allows a day
_REDIRECTS = 5  # section 2.3.1.2
_AGENT_LINE = re.compile(r"(?:^|(?<=[\r\n]))([ \t]*user-agent[ \t]*:)[ \t]*([a-z_-]+)[^\r\n]*", re.IGNORECASE)


class Robots:
    def __init__(self, site: str, client: SiteClient) -> None:
        self._site, self._client = site, client
        self._rules: Protego | None = None
        self._asked = 0.0

    async def allows(self, url: str) -> bool:
        if self._rules is None or time.time() - self._asked >= FRESH_SECONDS:
            self._rules = await self._current_rules()
            self._asked = time.time()
            self._client.keep_delay(self._rules.crawl_delay(AGENT) or 0)
        return bool(self._rules.can_fetch(url, AGENT))

    async def _current_rules(self) -> Protego:
        try:
            return _parsed(await self._fetch())
        except FetchError as error:
            if self._rules is None:
                raise SiteClosedError(f"its robots.txt cannot be had ({error})") from None
            return self._rules  # section 2.4: the last copy holds while the file is unreachable

    async def _fetch(self) -> str:
        """Return the file's text, from whichever host it is redirected to. A missing file is an empty one."""
        url = f"{self._site}/robots.txt"
        for _ in range(_REDIRECTS + 1):
            response = await self._client.fetch(url, {})
            if response.status < 300:
                return response.body.decode("utf-8-sig", "ignore")
            if response.status in (401, 403):
                raise SiteClosedError(f"it refuses its robots.txt (HTTP {response.status})")
            if response.status >= 400:
                return ""
            url = redirect_target(response)
            if not url or await asyncio.to_thread(leads_inward, self._site, url):
                raise FetchError("it redirects to no public web address")
        raise FetchError(f"it redirects more than {_REDIRECTS} times")


def leads_inward(site: str, target: str) -> bool:
    """Tell whether a public site points at a private network, such as the one that the crawl runs in."""
    return _is_private(target) and not _is_private(site)


def _is_private(url: str) -> bool:
    try:
        addresses = socket.getaddrinfo(urlsplit(url).hostname, None)
    except (OSError, UnicodeError):  # behind a proxy, only the proxy resolves names
        return False
    return any(not ipaddress.ip_address(address[0]).is_global for *_, address in addresses)


def _parsed(text: str) -> Protego:
    """Match whole product tokens (section 2.2.1). Protego alone takes `kg` for us, and `kgaug/0.1` for another."""

    def whole_token(line: re.Match[str]) -> str:
        return f"{line[1]} {AGENT if line[2].lower() == AGENT else 'another'}"

    return Protego.parse(_AGENT_LINE.sub(whole_token, text))
