"""The JSON from which today's Baike draws a page: `window.PAGE_DATA`."""

import json
import re
from html import escape
from urllib.parse import quote

import msgspec
from msgspec import Struct, field
from selectolax.lexbor import LexborHTMLParser as Tree

_START = re.compile(r"window\.PAGE_DATA\s*=\s*")


class _Run(Struct):
    """A stretch of text, a link or a footnote."""

    tag: str = "text"
    text: str = ""
    lemma: int | str | None = field(default=None, name="lemmaId")


class _Value(Struct):
    text: list[_Run] | str | None = None


class _Field(Struct):
    title: str = ""
    data: list[_Value] | None = None


class Card(Struct):
    """The infobox, in two columns or in one."""

    left: list[_Field] | None = None
    right: list[_Field] | None = None
    content: list[_Field] | None = None


class PageData(Struct):
    id: int = field(default=0, name="lemmaId")
    title: str = field(default="", name="lemmaTitle")
    card: Card | None = None


def page_data(tree: Tree) -> PageData:
    """Return a page's data, which is empty where it has none that can be read."""
    for script in tree.css("script:not([src])"):
        text = script.text()
        if start := _START.search(text):
            try:
                data, _ = json.JSONDecoder().raw_decode(text, start.end())
                return msgspec.convert(data, PageData, strict=False)
            except (ValueError, RecursionError):
                continue
    return PageData()


def definition_list(card: Card) -> str:
    """Return the infobox as HTML."""
    terms = []
    for column in (card.left, card.right, card.content):
        for entry in column or ():
            values = "<br>".join(_html(value) for value in entry.data or ())
            terms.append(f"<dt>{escape(entry.title)}</dt><dd>{values}</dd>")
    return f"<dl>{''.join(terms)}</dl>"


def _html(value: _Value) -> str:
    if isinstance(value.text, str):
        return escape(value.text)
    pieces = []
    for run in value.text or ():
        if run.tag == "innerlink":
            href = f"/item/{quote(run.text, safe='', errors='replace')}/{run.lemma or 0}"
            pieces.append(f'<a href="{escape(href)}">{escape(run.text)}</a>')
        elif run.tag != "ref":
            pieces.append(escape(run.text))
    return "".join(pieces)
