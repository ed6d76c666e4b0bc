"""What `mediawiki.toml` cannot say of a wiki: its titles, its namespaces, and its language variants."""

import json
import re
from functools import cached_property
from html import escape
from typing import Any
from urllib.parse import parse_qs, unquote

from selectolax.lexbor import LexborNode as Node

from kgaug import words
from kgaug.sources.page import Subject, Target
from kgaug.sources.sites.generic import Site, host
from kgaug.sources.sites.variants import preferred
from kgaug.values import split_bracket

_ARTICLE_PATH = re.compile(r"(?:^\./|/(?:wiki|zh|zh-\w+|index\.php)/)(.+)$")
_OWN_MARKS = 'meta[content^=MediaWiki], [class^="mw-"], [id^="mw-"], [rel^="mw:"], body.mediawiki'
_LINK_TO_WIKIPEDIA = 'a[href^="//"][href*=".wikipedia.org/wiki/"]'
_NAMESPACE_CLASS = re.compile(r"\bns-(-?\d+)\b")
_OTHER_ACTION_CLASS = re.compile(r"\baction-(?!view\b|render\b|purge\b)")
_ARTICLE_ACTIONS = ("view", "render", "purge")
_ORIGIN = re.compile(r"^(?:https?:)?//[^/]*", re.IGNORECASE)
# A wiki's own namespaces start here. Those that have talk pages, which are the even ones, often hold articles.
_FIRST_CUSTOM_NAMESPACE = 3000


class MediaWiki(Site):
    @cached_property
    def _goes_by_titles(self) -> bool:
        """Other sites have tables of the class `infobox` too, and there two pages may share a title."""
        if self.markup.articles:
            return False
        return not host(self.url) or bool(_title(self.url)) or self.tree.css_first(_OWN_MARKS) is not None

    @property
    def knows_articles(self) -> bool:
        return self._goes_by_titles or super().knows_articles

    def prepare(self) -> None:
        # An article's body, saved alone, shows its site only in its links.
        if not self.host and (base := self.tree.css_first("base[href]") or self.tree.css_first(_LINK_TO_WIKIPEDIA)):
            self.host = host(base.attributes["href"] or "")
        self.host = self.host.replace(".m.", ".")
        # The last is filled first, since filling one frees the nodes inside it.
        for node in reversed(self.tree.css("span[data-mw-variant]:empty, div[data-mw-variant]:empty")):
            node.inner_html = _variant(node.attributes["data-mw-variant"] or "")

    def is_article(self) -> bool:
        classes = (self.tree.body.attributes.get("class") or "") if self.tree.body else ""
        if _OTHER_ACTION_CLASS.search(classes) or _is_tool(self.url) or _is_tool(self.fetched_from):
            return False
        if namespace := _NAMESPACE_CLASS.search(classes):
            return is_article_namespace(int(namespace[1]))
        return not words.has("namespace", _title(self.url) or self.title())

    def language(self) -> str:
        """The page declares the language of the reader's menus, and the article its own."""
        article = self.tree.css_first("#mw-content-text[lang], .mw-parser-output[lang]")
        return self.markup.language or (article and article.attributes["lang"]) or super().language()

    def subject(self) -> Subject:
        if not self._goes_by_titles:
            return super().subject()
        title = _title(self.url) or self.title()
        name, sense = split_bracket(title)
        return Subject(name, sense, self.url, Target(self.host, title) if self.host and title else None)

    def link(self, anchor: Node) -> Target | None:
        if not self._goes_by_titles:
            return super().link(anchor)
        href = anchor.attributes.get("href") or ""
        if "#" in href or host(href).replace(".m.", ".") not in ("", self.host):
            return None
        if _is_tool(href) and "redlink=1" not in href:
            return None
        title = _title(href) or _title_at_any_path(href, anchor.attributes.get("title") or "")
        if not title or words.has("namespace", title):
            return None
        return Target(self.host or "mediawiki", title)


def is_article_namespace(number: int) -> bool:
    return number == 0 or (number >= _FIRST_CUSTOM_NAMESPACE and number % 2 == 0)


def _title(url: str) -> str:
    """Return the title in an address of one of the usual forms."""
    path, _, query = url.partition("#")[0].partition("?")
    if article := _ARTICLE_PATH.search(path):
        return _normal(unquote(article[1]))
    return _normal(parse_qs(query).get("title", [""])[0])


def _title_at_any_path(href: str, tooltip: str) -> str:
    """A wiki may keep its articles under any path, but a link to one has its title as a tooltip."""
    path = unquote(_ORIGIN.sub("", href).partition("?")[0]).replace("_", " ")
    if tooltip and (path == tooltip or path.endswith("/" + tooltip)):
        return _normal(tooltip)
    return ""


def _normal(title: str) -> str:
    title = title.replace("_", " ").strip()
    return title[:1].upper() + title[1:]


def _is_tool(url: str) -> bool:
    """Tell whether an address asks for something other than the article, such as its history."""
    if "?" not in url:
        return False
    query = parse_qs(url.partition("#")[0].partition("?")[2])
    return "diff" in query or query.get("action", ["view"])[0] not in _ARTICLE_ACTIONS


def _variant(attribute: str) -> str:
    """Return the HTML that Parsoid keeps in place of `-{…}-`."""
    try:
        return _shown(json.loads(attribute))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return ""


def _shown(rule: dict[str, Any]) -> str:
    if rule.get("title") or rule.get("remove") or rule.get("describe"):
        return ""
    for kind in ("disabled", "filter"):
        if kind in rule:
            return str(rule[kind]["t"])
    if "twoway" in rule:
        return preferred({choice["l"]: str(choice["t"]) for choice in rule["twoway"]})
    if "oneway" in rule:
        return preferred({choice["l"]: str(choice["t"]) for choice in rule["oneway"]})
    return escape(rule["name"]["t"]) if "name" in rule else ""
