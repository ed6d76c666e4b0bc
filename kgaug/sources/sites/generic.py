"""The adapter that follows a site file, and the base of those that need code as well."""

import re
from html import escape
from typing import Literal
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser as Tree
from selectolax.lexbor import LexborNode as Node

from kgaug import words
from kgaug.identity import public_url
from kgaug.sources.page import Subject, Target
from kgaug.sources.sites.markup import Markup, Module, css, packaged, strings_of
from kgaug.values import split_bracket

TableRole = Literal["", "infobox", "furniture"]
HtmlRecord = dict[str, str]  # each header, and the HTML of its cell

_SITE_NAME = r"\s[-–—|]\s|[_|]|-(?=\w{0,12}${encyclopedia})"
_HOST = re.compile(r"(?:https?:)?//(?:[^/@]*@)?(?:www\.)?([\w.:-]+)(?:[/?#]|$)", re.IGNORECASE)
_DECLARED_URLS = {"link[rel=canonical]": "href", 'meta[property="og:url"]': "content"}
_TRACKING = re.compile("utm_|fr=|from=|prd=")


class Site:
    """What one site's markup means. An instance serves one page."""

    def __init__(self, tree: Tree, url: str, markup: Markup, fetched_from: str = "") -> None:
        self.tree = tree
        self.url = public_url(url)
        self.fetched_from = fetched_from
        self.markup = markup
        self.host = host(url)
        if markup.articles and markup.hosts:  # mirrors go by the site's first host, so that their links meet
            self.host = strings_of(markup.hosts)[0].lower().removeprefix("www.")
        common = packaged("generic")
        self.noise = css(common.noise, markup.noise)
        self.pictures = css(common.pictures, markup.pictures)
        self.furniture = css(common.furniture, markup.furniture)
        self.infoboxes = css(markup.infobox or common.infobox)
        self.modules = css(f":is({self.infoboxes}):not(table)", *(module.box for module in markup.modules))
        self.prepare()

    @property
    def knows_articles(self) -> bool:
        """Tell whether a link's target is known to be an article, and not just any page of the site."""
        return bool(self.markup.articles)

    def prepare(self) -> None:
        """Put into the tree what a script would, for a reader in a browser."""

    def is_article(self) -> bool:
        """Tell an article from the site's other pages, such as those for talk."""
        return True

    def language(self) -> str:
        """Return the language tag that a site file gives, or else that the page declares."""
        root = self.tree.root
        declared = root and (root.attributes.get("lang") or root.attributes.get("xml:lang"))
        return self.markup.language or declared or ""

    def subject(self) -> Subject:
        """Return what the page is about."""
        title = self.title()
        name, sense = split_bracket(title, "）)]" if self.markup.articles else "）)")
        target = self.address(self.url, name)
        if not target and title and self.host and self._links_by_title():
            target = Target(self.host, title)
        return Subject(name, sense, self.url, target)

    def title(self) -> str:
        """Take the site's own title element, the heading that the window's title repeats, or else that title."""
        if self.markup.title and (given := text_of(self.tree.css_first(self.markup.title))):
            return given
        window = self.window_title()
        own = words.regex(_SITE_NAME).split(window)[0].strip()
        headings = [text_of(node) for node in self.tree.css("h1")]
        heading = next((text for text in headings if text and (window.startswith(text) or not window)), "")
        return own if not heading or split_bracket(own)[0] == heading else heading

    def window_title(self) -> str:
        """Return the window's title, without an ending that the site is known by."""
        title = text_of(self.tree.css_first("title"))
        for ending in strings_of(self.markup.title_endings):
            title = title.removesuffix(ending).rstrip()
        return title

    def link(self, anchor: Node) -> Target | None:
        """Return the article of this site that a link points to."""
        href = anchor.attributes.get("href") or ""
        if not href or "#" in href:
            return None
        if host(href) not in ("", self.host) and not is_within(host(href), strings_of(self.markup.hosts)):
            return None
        if self.markup.articles and href.startswith(("/", "http")):  # most links, and joining is slow
            return self.address(href, text_of(anchor))
        try:
            return self.address(urljoin(self.url, href), text_of(anchor))
        except ValueError:  # no address at all, such as one with an unclosed bracket
            return None

    def address(self, url: str, name: str) -> Target | None:
        """Return the article at an address. `name` stands in where the address has no title."""
        if not self.markup.articles:
            return _any_page(url, name)
        for pattern in strings_of(self.markup.articles):
            if match := re.search(pattern, url):
                parts = match.groupdict(default="")
                title = unquote(parts.get("title", ""))
                return Target(self.host or "site", title or name, parts.get("id", ""))
        return None

    def rewrite(self, node: Node) -> str:
        """Return the inside of the plain table that says what a module says, as HTML."""
        if module := self._module(node):
            return _listing(node, module)
        return "".join(f"<tr><th>{key}</th><td>{value}</td></tr>" for key, value in self._pairs(node))

    def module_role(self, node: Node) -> TableRole:
        return "" if self._module(node) else "infobox"

    def owner(self, table: Node) -> str:
        """Name the thing that a table is about, where the markup shows that it is not the page's subject."""
        return ""

    def _links_by_title(self) -> bool:
        return any("title" in re.compile(pattern).groupindex for pattern in strings_of(self.markup.articles))

    def _module(self, node: Node) -> Module | None:
        for module in self.markup.modules:
            if any(box.mem_id == node.mem_id for box in node.css(module.box)):
                return module
        return None

    def _pairs(self, box: Node) -> list[tuple[str, str]]:
        """Give each key the values that follow it."""
        keys = {node.mem_id for node in box.css(css(self.markup.key))}
        selector = css(self.markup.key, self.markup.value)
        pairs: list[tuple[str, list[str]]] = []
        taken = {box.mem_id}
        for node in box.css(selector):
            if node.mem_id in taken:
                continue
            taken.add(node.mem_id)
            taken.update(inner.mem_id for inner in node.css(selector))
            if node.mem_id in keys:
                pairs.append((node.inner_html or "", []))
            elif pairs:
                pairs[-1][1].append(node.inner_html or "")
        return [(key, "<br>".join(values)) for key, values in pairs]


def serves(markup: Markup, tree: Tree, url: str) -> bool:
    """Tell whether a page is of the site that a file describes."""
    if is_within(host(url), strings_of(markup.hosts)):
        return True
    if text_of(tree.css_first("title")).endswith(strings_of(markup.title_endings)):
        return True
    return bool(markup.marks) and tree.css_first(css(markup.marks)) is not None


def table_of(records: list[HtmlRecord], caption: str = "") -> str:
    """Return the inside of a table with a row for each record, as HTML."""
    names = list(dict.fromkeys(name for record in records for name in record))
    if not names:
        return ""
    rows = ["".join(f"<th>{escape(name)}</th>" for name in names)]
    for record in filter(None, records):
        rows.append("".join(f"<td>{record.get(name, '')}</td>" for name in names))
    return f"<caption>{escape(caption)}</caption>" + "".join(f"<tr>{row}</tr>" for row in rows)


def declared_url(tree: Tree) -> str:
    """Return the address that a page gives for itself."""
    if not tree.css_first(css(*_DECLARED_URLS)):  # one walk through a page that has neither
        return ""
    for selector, attribute in _DECLARED_URLS.items():
        if (node := tree.css_first(selector)) and host(url := (node.attributes.get(attribute) or "").strip()):
            return "https:" + url if url.startswith("//") else url
    return ""


def host(url: str) -> str:
    match = _HOST.match(url)
    return match[1].lower() if match else ""


def is_within(name: str, domains: tuple[str, ...]) -> bool:
    """Tell whether a host is one of some domains, or lies under one."""
    spellings = (f".{name}", "." + name.partition(":")[0])
    endings = tuple("." + domain.lower().removeprefix("www.") for domain in domains)
    return any(spelling.endswith(endings) for spelling in spellings)


def text_of(node: Node | None) -> str:
    return " ".join(node.text().split()) if node else ""


def definitions(term: Node) -> list[Node]:
    """Return the `dd` elements that belong to a `dt`."""
    values = []
    node = term.next
    while node and node.tag != "dt":
        if node.tag == "dd":
            values.append(node)
        node = node.next
    return values


def _listing(box: Node, module: Module) -> str:
    records = []
    for row in box.css(module.row):
        record = {}
        for name, selector in module.columns.items():
            if cells := row.css(selector):
                record[name] = "<br>".join(_content(cell) for cell in cells)
        records.append(record)
    return table_of(records, module.caption)


def _content(node: Node) -> str:
    """Return an element's content, or all of it if it is itself the link."""
    return (node.html if node.tag == "a" else node.inner_html) or ""


def _any_page(url: str, name: str) -> Target | None:
    if not host(url):
        return None
    parts = urlsplit(public_url(url))
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _TRACKING.match(pair))
    path = unquote(parts.path).strip("/") + (f"?{query}" if query else "")
    return Target(host(url), name, path) if path else None
