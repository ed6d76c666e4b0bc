"""Wikipedia and other MediaWiki sites, in their desktop and mobile markup."""

import re
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser as Tree
from selectolax.lexbor import LexborNode as Node

from kgaug import words
from kgaug.sources.page import Subject, Target
from kgaug.sources.sites.generic import Site, host, text_of
from kgaug.values import split_bracket

_ARTICLE = re.compile(r"(?:^\./|/(?:wiki|zh|zh-\w+)/)([^?#]+)$|index\.php\?title=([^&#]+)")


class MediaWiki(Site):
    noise = (
        "sup.reference, .mw-ref, .mw-editsection, .noprint, .sortkey, .navbar, .geo-nondefault, .geo-multi-punct,"
        ".mw-collapsible-toggle, .collapseButton, .flagicon, #coordinates"
    )
    pictures = "figure, .thumb, .gallerybox"
    furniture = (
        f"{Site.furniture}, .navbox, .vertical-navbox, .sidebar, .toc, .metadata, .persondata, [class*=mbox],"
        ".succession-box, .routeBox"
    )
    modules = ""
    hides_rows = False

    @staticmethod
    def serves(tree: Tree, url: str) -> bool:
        marks = (
            'meta[content^=MediaWiki], .mw-parser-output, #mw-content-text, base[href*="/wiki/"], .mw-headline,'
            "table.infobox, table.wikitable"
        )
        return "wikipedia.org" in host(url) or tree.css_first(marks) is not None

    def __init__(self, tree: Tree, url: str) -> None:
        super().__init__(tree, url)
        # An article's body, saved alone, shows its site only in its links.
        base = tree.css_first("base[href]") or tree.css_first('a[href^="//"][href*=".wikipedia.org/wiki/"]')
        self.host = (self.host or host(base.attributes["href"] or "" if base else "")).replace(".m.", ".")

    def subject(self) -> Subject:
        addressed = _title(self.url)
        title = addressed or text_of(self.tree.css_first("#firstHeading")) or self.title()
        name, sense = split_bracket(title)
        return Subject(name, sense, self.url, Target(self.host, title) if self.host and title else None)

    def link(self, anchor: Node) -> Target | None:
        href = anchor.attributes.get("href") or ""
        title = _title(href)
        if not title or host(href) not in ("", self.host) or words.has("namespace", title):
            return None
        return Target(self.host or "mediawiki", title)


def _title(url: str) -> str:
    found = _ARTICLE.search(url)
    title = unquote(found[1] or found[2]).replace("_", " ").strip() if found else ""
    return title[:1].upper() + title[1:]
