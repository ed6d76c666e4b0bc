"""Files that wrap pages: JSON Lines, MHTML and a wiki's dumps. Those that hold many are read as a stream."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import IO, TYPE_CHECKING, cast
from urllib.parse import quote

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kgaug import limits
from kgaug.errors import InputError
from kgaug.messages import phrase
from kgaug.sources.own import is_own
from kgaug.sources.page import Page, Skipped
from kgaug.sources.sites.mediawiki import is_article_namespace
from kgaug.sources.streams import read_page

if TYPE_CHECKING:
    from lxml import etree

_UTF8 = "text/plain; charset=utf-8"
_ARTICLE_BODY = re.compile(rb'"article_body": ?\{')


class _Namespace(Struct):
    identifier: int = 0


class _Body(Struct):
    html: str = ""


class _DumpedArticle(Struct):
    name: str
    article_body: _Body
    url: str = ""
    date_modified: str = ""
    namespace: _Namespace = msgspec.field(default_factory=_Namespace)


def json_lines(blank: Page, stream: IO[bytes]) -> Iterator[Page | Skipped]:
    """Yield each line as a page. It is one table, or an article of one of Wikimedia's HTML dumps."""
    for number, line in enumerate(iter(lambda: stream.readline(limits.PAGE_BYTES + 1), b""), 1):
        limits.require(len(line), limits.PAGE_BYTES, "bytes in a line")
        if _ARTICLE_BODY.search(line):
            yield from _html_dump_line(replace(blank, line=number), line)
        elif line.strip() and not is_own(line):
            yield replace(blank, format="json", content=line, line=number)


def _html_dump_line(blank: Page, line: bytes) -> Iterator[Page | Skipped]:
    try:
        article = msgspec.json.decode(line, type=_DumpedArticle)
    except msgspec.DecodeError as error:
        yield Skipped(blank.file, f"line {blank.line} is no article of an HTML dump: {error}")
        return
    if is_article_namespace(article.namespace.identifier) and article.article_body.html:
        content, captured = article.article_body.html.encode(), capture_time(article.date_modified, blank)
        path = f"{blank.path}/{article.name}"
        yield Page(blank.file, path, "html", content, captured, article.url, _UTF8, article.name)


def web_archive(blank: Page, stream: IO[bytes]) -> Iterator[Page | Skipped]:
    """Yield the page of an MHTML file, which is its first part of HTML. The others are its frames."""
    import email.policy  # slow to import, and most runs have no MHTML

    message = email.message_from_bytes(read_page(stream), policy=email.policy.default)
    part = next((part for part in message.walk() if part.get_content_type() == "text/html"), None)
    if part is None:
        raise InputError(phrase("this MHTML file holds no page"))
    content = cast(bytes, part.get_payload(decode=True))
    location = str(part.get("Content-Location", ""))
    url = location if location.startswith(("http://", "https://")) else ""
    if not is_own(content):
        yield replace(blank, content=content, url=url, content_type=str(part["Content-Type"]))


def mediawiki_dump(blank: Page, stream: IO[bytes]) -> Iterator[Page | Skipped]:
    """Yield the last revision of each article. Redirects and other namespaces are passed over."""
    from lxml import etree  # slow to import, and most runs have no dump

    base, tags = "", ("{*}base", "{*}page", "{*}revision")
    events = etree.iterparse(stream, tag=tags, resolve_entities=False, no_network=True, huge_tree=True)
    for _, node in events:
        tag = etree.QName(node).localname
        if tag == "base":
            base = (node.text or "").rpartition("/")[0]
        elif tag == "page":
            if _is_article(node):
                yield _article(blank, node, base)
            node.clear()
        while (previous := node.getprevious()) is not None and previous.tag == node.tag:
            node.getparent().remove(previous)
    if etree.QName(events.root).localname != "mediawiki":
        raise InputError(phrase("this XML file is not a MediaWiki dump"))


def _is_article(node: "etree._Element") -> bool:
    if node.find("{*}redirect") is not None or node.findtext("{*}revision/{*}model", "wikitext") != "wikitext":
        return False
    return is_article_namespace(int(node.findtext("{*}ns", "0")))


def _article(blank: Page, node: "etree._Element", base: str) -> Page | Skipped:
    title, text = node.findtext("{*}title", ""), node.findtext("{*}revision/{*}text", "").encode()
    if len(text) > limits.PAGE_BYTES:
        return Skipped(f"{blank.file}: {title}", f"it is past the limit of {limits.PAGE_BYTES:,} bytes in a page")
    url = f"{base}/{quote(title.replace(' ', '_'))}" if base else ""
    captured = capture_time(node.findtext("{*}revision/{*}timestamp"), blank)
    return Page(blank.file, f"{blank.path}/{title}", "wikitext", text, captured, url, _UTF8, title)


def capture_time(timestamp: str | None, blank: Page) -> float:
    return datetime.fromisoformat(timestamp).timestamp() if timestamp else blank.captured
