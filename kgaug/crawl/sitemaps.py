"""Sitemaps: XML, an index of others, or text with a URL on each line. Each may be gzipped."""

import gzip
import io
import zlib
from typing import NamedTuple

from lxml import etree
from scrapy.http import Response
from w3lib.encoding import html_to_unicode

from kgaug import limits
from kgaug.crawl.site_client import FetchError
from kgaug.crawl.urls import web_url

_GZIP_START = b"\x1f\x8b"
_NO_SITEMAP = "it is not a sitemap: neither a urlset or sitemapindex in XML, nor text with a URL on each line"


class Sitemap(NamedTuple):
    urls: list[str]
    is_index: bool = False  # the URLs are those of other sitemaps


def read_sitemap(response: Response) -> Sitemap:
    body = _unpacked(response.body) if response.body.startswith(_GZIP_START) else response.body
    text = html_to_unicode(None, body)[1].strip()
    sitemap = _from_xml(body.lstrip()) if text.startswith("<") else Sitemap(text.splitlines())
    urls = list(filter(None, map(web_url, sitemap.urls)))
    if not urls:
        raise FetchError("it lists no URL" if text.startswith("<") or not text else _NO_SITEMAP)
    return Sitemap(urls, sitemap.is_index)


def _unpacked(packed: bytes) -> bytes:
    refusal = FetchError(f"it cannot be unpacked within {limits.PAGE_BYTES:,} bytes")
    try:
        body = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(limits.PAGE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise refusal from None
    if len(body) > limits.PAGE_BYTES:
        raise refusal
    return body


def _from_xml(body: bytes) -> Sitemap:
    try:
        root = etree.fromstring(body, etree.XMLParser(recover=True, resolve_entities=False, remove_comments=True))
    except SyntaxError:
        raise FetchError(_NO_SITEMAP) from None
    tag = "" if root is None else str(root.tag).rpartition("}")[2]
    if tag not in ("sitemapindex", "urlset"):
        raise FetchError(_NO_SITEMAP)
    return Sitemap([(location.text or "").strip() for location in root.iterfind("*/{*}loc")], tag == "sitemapindex")
