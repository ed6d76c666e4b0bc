"""Sitemaps: XML, an index of others, or text with a URL on each line. Each may be gzipped."""

from typing import NamedTuple

from scrapy.http import Response
from scrapy.utils.gz import gunzip, gzip_magic_number
from scrapy.utils.sitemap import Sitemap
from w3lib.encoding import html_to_unicode

from kgaug import limits
from kgaug.crawl.urls import web_url
from kgaug.crawl.visitor import FetchError

_NO_SITEMAP = "it is not a sitemap: neither a urlset or sitemapindex in XML, nor text with a URL on each line"


class Listing(NamedTuple):
    urls: list[str]
    is_index: bool = False  # the URLs are those of other sitemaps


def read_sitemap(response: Response) -> Listing:
    try:
        body = gunzip(response.body, max_size=limits.PAGE_BYTES) if gzip_magic_number(response) else response.body
    except Exception:  # from gzip, zlib or Scrapy's limit
        raise FetchError(f"it cannot be unpacked within {limits.PAGE_BYTES:,} bytes") from None
    text = html_to_unicode(None, body)[1].strip()
    listing = _from_xml(body.lstrip()) if text.startswith("<") else Listing(text.splitlines())
    urls = list(filter(None, map(web_url, listing.urls)))
    if not urls:
        raise FetchError("it lists no URL" if text.startswith("<") or not text else _NO_SITEMAP)
    return Listing(urls, listing.is_index)


def _from_xml(body: bytes) -> Listing:
    try:
        sitemap = Sitemap(body)
        urls = [entry["loc"] for entry in sitemap]
    except (SyntaxError, StopIteration):  # Scrapy lets the latter out where there is no element
        raise FetchError(_NO_SITEMAP) from None
    if sitemap.type not in ("sitemapindex", "urlset"):
        raise FetchError(_NO_SITEMAP)
    return Listing(urls, sitemap.type == "sitemapindex")
