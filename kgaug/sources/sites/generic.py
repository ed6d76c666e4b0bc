"""The adapter for any site, and the base of those for particular ones."""

import re
from typing import Literal
from urllib.parse import unquote, urljoin, urlsplit

from selectolax.lexbor import LexborHTMLParser as Tree
from selectolax.lexbor import LexborNode as Node

from kgaug.sources.page import Subject, Target
from kgaug.values import split_bracket

Role = Literal["", "infobox", "furniture"]


class Site:
    """What one site's markup means. An instance serves one page."""

    noise = ""  # CSS for what is never part of a cell's or a heading's text
    pictures = "figure"  # CSS for a picture with its caption
    furniture = "nav, footer, [role=navigation]"  # CSS for what surrounds the article
    infoboxes = "table[class*=infobox i]"
    modules = "dl[class*=info i], [class*=infobox i] > dl"  # CSS for what `rewrite` turns into a table
    hides_rows = True  # false where hidden rows are only paged or folded away

    def __init__(self, tree: Tree, url: str) -> None:
        self.tree = tree
        self.url = url
        self.host = host(url)

    def subject(self) -> Subject:
        """Return what the page is about."""
        name, sense = split_bracket(self.title())
        return Subject(name, sense, self.url, self.address(self.url, name))

    def title(self) -> str:
        """Take the heading that the window's title repeats, or else that title without the site's name."""
        window = text_of(self.tree.css_first("title"))
        own = re.split(r"\s+[-–—|]\s+|[_|]|-(?=\w*百科)", window)[0].strip()
        headings = [text_of(node) for node in self.tree.css("h1")]
        heading = next((text for text in headings if text and (window.startswith(text) or not window)), "")
        return own if not heading or split_bracket(own)[0] == heading else heading

    def link(self, anchor: Node) -> Target | None:
        """Return the article of this site that a link points to."""
        href = anchor.attributes.get("href") or ""
        if not href or "#" in href or not (self.host and host(href) in ("", self.host)):
            return None
        return self.address(urljoin(self.url, href), text_of(anchor))

    def address(self, url: str, title: str) -> Target | None:
        if not host(url):
            return None
        parts = urlsplit(url)
        query = "&".join(pair for pair in parts.query.split("&") if pair and not re.match("utm_|fr=|from=|prd=", pair))
        path = unquote(parts.path).strip("/") + (f"?{query}" if query else "")
        return Target(host(url), title, path) if path else None

    def rewrite(self, node: Node) -> str:
        """Return the rows of the plain table that says what a module says, as HTML."""
        rows = []
        for term in node.css("dt"):
            values = "<br>".join(value.inner_html or "" for value in definitions(term))
            rows.append(f"<tr><th>{term.inner_html}</th><td>{values}</td></tr>")
        return "".join(rows)

    def module_role(self, node: Node) -> Role:
        return "infobox"

    def owner(self, table: Node) -> str:
        """Name the thing that a table is about, where the markup shows that it is not the page's subject."""
        return ""


def declared_url(tree: Tree) -> str:
    """Return the address that a page gives for itself."""
    for selector, attribute in (("link[rel=canonical]", "href"), ('meta[property="og:url"]', "content")):
        if (node := tree.css_first(selector)) and host(url := (node.attributes.get(attribute) or "").strip()):
            return "https:" + url if url.startswith("//") else url
    return ""


def host(url: str) -> str:
    found = re.match(r"(?:https?:)?//(?:[^/@]*@)?(?:www\.)?([\w.:-]+)(?:[/?#]|$)", url, re.IGNORECASE)
    return found[1].lower() if found else ""


def text_of(node: Node | None) -> str:
    return " ".join(node.text().split()) if node else ""


def definitions(term: Node) -> list[Node]:
    """Return the `dd` elements that belong to a `dt`."""
    found, node = [], term.next
    while node and node.tag != "dt":
        found += [node] if node.tag == "dd" else []
        node = node.next
    return found
