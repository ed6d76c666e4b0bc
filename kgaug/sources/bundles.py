"""Files that hold many pages, each read as a stream."""

from collections.abc import Iterator
from datetime import datetime
from typing import IO
from urllib.parse import quote

from lxml import etree
from msgspec.structs import replace

from kgaug import limits
from kgaug.errors import InputError, LimitError
from kgaug.identity import public_url
from kgaug.sources.own import is_own
from kgaug.sources.page import Page, Skipped, Visit
from kgaug.sources.streams import read_page

_UTF8 = "text/plain; charset=utf-8"
_GONE = ("404", "410")
_UNCHANGED = ("200", "304", "")


def json_lines(blank: Page, stream: IO[bytes]) -> Iterator[Page | Skipped]:
    """Yield each line, which is one table, as a page."""
    for number, line in enumerate(iter(lambda: stream.readline(limits.PAGE_BYTES + 1), b""), 1):
        limits.require(len(line), limits.PAGE_BYTES, "bytes in a line")
        if line.strip() and not is_own(line):
            yield replace(blank, format="json", content=line, line=number)


def warc(blank: Page, stream: IO[bytes]) -> Iterator[Page | Visit | Skipped]:
    """Yield the HTML pages that a crawl fetched with success, and its visits to pages that were gone or unchanged."""
    from warcio.archiveiterator import ArchiveIterator  # slow to import, and most runs have no WARC

    for record in ArchiveIterator(stream):
        if record.rec_type not in ("response", "revisit"):
            continue
        http, field = record.http_headers, record.rec_headers.get_header
        url, captured = field("WARC-Target-URI", ""), _seconds(field("WARC-Date"), blank)
        status, payload = http.get_statuscode() if http else "", field("WARC-Payload-Digest", "")
        if status in _GONE:
            yield Visit(url, captured, gone=True)
        elif record.rec_type == "revisit" and status in _UNCHANGED:
            original_time = _seconds(field("WARC-Refers-To-Date"), blank) if field("WARC-Refers-To-Date") else 0.0
            yield Visit(url, captured, False, payload, field("WARC-Refers-To", ""), original_time)
        elif status == "200" and "html" in (content_type := http.get_header("Content-Type", "text/html")).lower():
            try:
                content = read_page(record.content_stream())
            except LimitError as error:
                yield Skipped(blank.file, str(error), public_url(url))
                continue
            page = replace(blank, content=content, url=url, content_type=content_type, captured=captured, title="")
            yield replace(page, payload=payload, record=field("WARC-Record-ID", ""))


def mediawiki_dump(blank: Page, stream: IO[bytes]) -> Iterator[Page | Skipped]:
    """Yield the last revision of each article. Redirects and other namespaces are passed over."""
    base, tags = "", ("{*}base", "{*}page", "{*}revision")
    events = etree.iterparse(stream, tag=tags, resolve_entities=False, no_network=True, huge_tree=True)
    for _, node in events:
        tag = etree.QName(node).localname
        if tag == "base":
            base = (node.text or "").rpartition("/")[0]
        elif tag == "page":
            if node.findtext("{*}ns", "0") == "0" and node.find("{*}redirect") is None:
                yield _article(blank, node, base)
            node.clear()
        while (previous := node.getprevious()) is not None and previous.tag == node.tag:
            node.getparent().remove(previous)
    if etree.QName(events.root).localname != "mediawiki":
        raise InputError("this XML file is not a MediaWiki dump")


def _article(blank: Page, node: etree._Element, base: str) -> Page | Skipped:
    title, text = node.findtext("{*}title", ""), node.findtext("{*}revision/{*}text", "").encode()
    if len(text) > limits.PAGE_BYTES:
        return Skipped(f"{blank.file}: {title}", f"it is past the limit of {limits.PAGE_BYTES:,} bytes in a page")
    url = f"{base}/{quote(title.replace(' ', '_'))}" if base else ""
    captured = _seconds(node.findtext("{*}revision/{*}timestamp"), blank)
    return Page(blank.file, f"{blank.path}/{title}", "wikitext", text, captured, url, _UTF8, title)


def _seconds(timestamp: str | None, blank: Page) -> float:
    return datetime.fromisoformat(timestamp).timestamp() if timestamp else blank.captured
