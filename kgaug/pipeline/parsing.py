"""The first step on a page: parsing it, and saying which page it is."""

import hashlib
from collections.abc import Sequence
from pathlib import PurePath

from msgspec import Struct
from msgspec.structs import replace

from kgaug.errors import KgaugError, one_line
from kgaug.identity import digest, public_url
from kgaug.messages import message, text_of
from kgaug.pipeline.genres import genre_of
from kgaug.sources import Page, Skipped
from kgaug.sources.sites import Markup
from kgaug.tables import Article
from kgaug.workspace.captures import Parse
from kgaug.workspace.compression import compress
from kgaug.workspace.ledger import encode


class Unparsed(Struct, frozen=True):
    file: int
    key: str  # under which its parse will be kept
    page: Page


def parse_key(page: Page, version: str) -> str:
    """Return a digest of all that a page's parse depends on."""
    stem = PurePath(page.file).stem if page.format == "wikitext" and not page.title else ""
    return digest(version, _content(page), page.format, public_url(page.url), page.content_type, page.title, stem)


def parse_step(sites: Sequence[Markup], unparsed: Unparsed) -> tuple[int, str, tuple[Parse, bytes] | Skipped]:
    page, article = unparsed.page, parsed(unparsed.page, sites)
    if isinstance(article, Skipped):
        return unparsed.file, unparsed.key, article
    subject, encoded = article.subject, encode(article)
    summary = Parse(
        _content(page),
        hashlib.sha1(encode(_without_id(article)) if page.format == "json" else encoded).hexdigest(),
        _address(page, article),
        subject.url or public_url(page.url),
        subject.name,
        subject.title,
        article.complete,
        bool(article.tables),
        bool(subject.target and subject.target.id.isdigit()),
        article.tables[0].id if page.format == "json" else "",
    )
    return unparsed.file, unparsed.key, (summary, compress(encoded))


def parsed(page: Page, sites: Sequence[Markup] = ()) -> Article | Skipped:
    page = replace(page, url=public_url(page.url))
    try:
        article = genre_of(page).parse(page, sites)
    except Exception as error:  # each format's parser has errors of its own
        if isinstance(error, KgaugError):
            cause = text_of(error)
        else:
            cause = message("it cannot be read as {format} ({fault})", format=page.format, fault=one_line(error))
        return Skipped.because(f"{page.file}:{page.line}" if page.line else page.file, cause, page.url)
    return replace(article, subject=replace(article.subject, url=public_url(article.subject.url)))


def page_key(page: Page, article: Article) -> str:
    """Identify a page that no workspace records."""
    return _address(page, article) or page.path + (f"#{article.tables[0].id}" if page.format == "json" else "")


def _without_id(article: Article) -> Article:
    """A table is the same under another id, as when the lines of its file are numbered anew."""
    return replace(article, tables=tuple(replace(table, id="") for table in article.tables))


def _address(page: Page, article: Article) -> str:
    """Return a page's article id or its URL. The tables of JSON Lines may come from one URL, and so have none."""
    if page.format == "json":
        return ""
    return article.subject.target.key if article.subject.target else article.subject.url or public_url(page.url)


def _content(page: Page) -> str:
    """Return a digest of a page's bytes. A line is the same with or without its end."""
    return hashlib.sha1(page.content.strip() if page.line else page.content).hexdigest()
