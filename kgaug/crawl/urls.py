"""URLs as a crawl spells them, and their secrets kept out of what it writes."""

import re
from urllib.parse import urldefrag, urlsplit

from scrapy.http import Response
from w3lib.url import safe_url_string

from kgaug.errors import UsageError
from kgaug.identity import public_url

_URL = re.compile(r"https?://[^\s\"'<>]+")
_BLANKED = b"redacted-by-kgaug-0000"  # it looks like a key, so that `public_url` drops it as it would the real one


def web_url(url: str) -> str:
    """Return a URL in the one spelling that the crawl uses, or nothing if it is not a web address without a login."""
    try:
        safe = safe_url_string(urldefrag(url.strip()).url)
        parts = urlsplit(safe)
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc:
        return ""
    site = site_of(safe)
    return site + safe[len(site) :]


def checked(url: str) -> str:
    """Return a URL that the user gave, or refuse it."""
    if not (safe := web_url(url)):
        shown = url.rpartition("@")[2].partition("?")[0]
        raise UsageError(f"{shown}: give an http:// or https:// URL, without a password")
    return safe


def site_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


def host_of(url: str) -> str:
    return urlsplit(url).netloc


def header(response: Response, name: str) -> str:
    return (response.headers.get(name) or b"").decode("utf-8", "replace")


def redirect_target(response: Response) -> str:
    """Return the web address that an answer redirects to, or nothing."""
    location = header(response, "Location")
    try:
        return web_url(response.urljoin(location)) if location else ""
    except ValueError:
        return ""


def without_secrets(message: str) -> str:
    return _URL.sub(lambda url: public_url(url[0]), message)


def body_without_secrets(response: Response) -> bytes:
    """Blank the secret parameters of the request where the page repeats them, as in its links."""
    body = response.body
    for parameter in _parameters(response.url) - _parameters(public_url(response.url)):
        name = parameter.partition(b"=")[0]
        body = re.sub(re.escape(parameter) + rb"(?![\w%])", name.replace(b"\\", b"") + b"=" + _BLANKED, body)
    return body


def _parameters(url: str) -> set[bytes]:
    return {part for part in re.split(rb"[?&;]", url.encode())[1:] if b"=" in part}
