"""Files that hold many pages, each read as a stream."""

from collections.abc import Iterator
from datetime import datetime
from typing import IO
from urllib.parse import quote

from lxml import etree
from msgspec.structs import replace

from kgaug import limits
from kgaug.errors import InputError, LimitError
from kgaug.sources.page import Page, Skipped
from kgaug.sources.streams import read_page

_UTF8 = "text/plain; charset=utf-8"


def json_lines(blank: Page, stream: IO[bytes]) -> Iterator[Page | Skipped]:
    """Yield each line, which is one table, as a page."""
    for number, line in enumerate(iter(lambda: stream.readline(limits.PAGE_BYTES + 1), b""), 1):
        limits.require(len(line), limits.PAGE_BYTES, "bytes in a line")
        if line.strip():
            yield replace(blank, format="json", content=line, line=number)


def warc(blank: Page, stream: IO[bytes]) -> Iterator[Page | Skipped]:
    """Yield the HTML pages that a crawl fetched with success."""
    from warcio.archiveiterator import ArchiveIterator  # slow to import, and most runs have no WARC

    for record in ArchiveIterator(stream):
        http, url = record.http_headers, record.rec_headers.get_header("WARC-Target-URI", "")
        if record.rec_type != "response" or not http or http.get_statuscode() != "200":
            continue
        if "html" not in (content_type := http.get_header("Content-Type", "text/html")).lower():
            continue
        try:
            content = read_page(record.content_stream())
        except LimitError as error:
            yield Skipped(f"{blank.file}: {url}", str(error))
            continue
        captured = _seconds(record.rec_headers.get_header("WARC-Date"), blank)
        yield replace(blank, content=content, url=url, content_type=content_type, captured=captured, title="")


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
