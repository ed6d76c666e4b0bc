"""A page in any format to an article."""

from collections.abc import Sequence
from pathlib import PurePath

from msgspec.structs import replace

from kgaug.errors import InputError
from kgaug.messages import phrase
from kgaug.sources import Page, Subject
from kgaug.sources.sites import Markup
from kgaug.tables.html import parse_html
from kgaug.tables.model import Article
from kgaug.tables.notation import in_language
from kgaug.tables.sheets import parse_delimited, parse_json
from kgaug.tables.wikitext import to_html
from kgaug.tables.workbooks import parse_xls, parse_xlsx
from kgaug.values import split_bracket

_BINARY_SAMPLE = 4096  # characters, among which a file that is no text has a run of zeros


def parse_page(page: Page, sites: Sequence[Markup] = ()) -> Article:
    """Find a page's subject and its tables. This needs nothing but the page and the user's site files."""
    if not page.content.strip():
        raise InputError(phrase("the file is empty"))
    title = page.title
    # A file of tables cannot declare its language, so only a site file that is meant for all pages gives it one.
    language = next((site.language for site in reversed(sites) if site.language and not site.is_recognisable), "")
    match page.format:
        case "html":
            text = page.text
            if "\0\0" in text[:_BINARY_SAMPLE]:
                raise InputError(phrase("this is not a text file"))
            article = parse_html(text, page.url, sites)
        case "wikitext":
            title = title or PurePath(page.file).stem
            article = parse_html(to_html(page.text, title, page.url, sites), page.url, sites)
        case "csv" | "tsv":
            tables = parse_delimited(page.text, "," if page.format == "csv" else "\t", language)
            article = Article(Subject(), tuple(tables))
        # The formats below store numbers as numbers, which are then written in the common notation.
        case "json":
            given = parse_json(page.text)
            title = given.title or title
            article = Article(Subject(url=given.url or ""), in_language([given.table], language, respelling=False))
        case "xlsx":
            article = Article(Subject(), in_language(parse_xlsx(page.content), language, respelling=False))
        case "xls":
            article = Article(Subject(), in_language(parse_xls(page.content), language, respelling=False))
    if article.subject.name or not title:
        return article
    name, sense = split_bracket(" ".join(title.split()))
    return replace(article, subject=replace(article.subject, name=name, sense=sense))
