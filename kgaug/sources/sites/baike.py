"""Baidu Baike. Since 2023 its class names end in a generated suffix, so only their stems are matched."""

import re
from urllib.parse import quote, unquote

from selectolax.lexbor import LexborHTMLParser as Tree
from selectolax.lexbor import LexborNode as Node

from kgaug.sources.page import Subject, Target
from kgaug.sources.sites import baike_modules
from kgaug.sources.sites.generic import Role, Site, host, text_of

_HOST = "baike.baidu.com"
_ITEM = re.compile(r"/item/([^/?#]+)(?:/(\d+))?/?(?:\?[^#]*)?$")
_OLD_ITEM = re.compile(r"/((?:sub)?view/[\d/]+)\.htm")
_INFOBOX_TERM = "dt[class*=basicInfo], dt[class*=itemName]"
_INFOBOX = f":is([class*=basic-info], [class*=basicInfo]):not(dl, dt, dd), dl:has({_INFOBOX_TERM})"


class Baike(Site):
    noise = (
        "sup[class*=sup--], sup[data-tag=ref], sup:has(+ a[name^=ref_]), [class*=supWrap], .sup-anchor, a.toggle,"
        ".title-prefix, [class*=-pager], .edit-icon, .musicAlbum-detail, .item-link > *"
    )
    pictures = "figure, .lemma-picture, .lemma-album, [class*=lemmaPicture], [class*=lemmaAlbum]"
    infoboxes = "table[class*=baseInfo]"
    modules = f"{_INFOBOX}, {baike_modules.SELECTOR}"
    hides_rows = False

    @staticmethod
    def serves(tree: Tree, url: str) -> bool:
        titled = text_of(tree.css_first("title")).endswith("百度百科")
        return titled or host(url).startswith("baike.baidu.") or tree.css_first(_INFOBOX_TERM) is not None

    def subject(self) -> Subject:
        title = text_of(self.tree.css_first("title")).removesuffix("_百度百科")
        name = text_of(self.tree.css_first("h1")) or title
        # The heading tells a name that ends in brackets from a name with a sense.
        sense = title[len(name) + 1 : -1] if title.startswith(name + "（") and title.endswith("）") else ""
        addressed = _target(self.url)
        lemma = self._lemma_id() or (addressed.id if addressed else "")
        if not lemma:
            return Subject(name, sense, self.url, addressed)
        url = self.url or f"https://{_HOST}/item/{quote(name, safe='')}/{lemma}"
        return Subject(name, sense, url, Target(_HOST, name, lemma))

    def link(self, anchor: Node) -> Target | None:
        href = anchor.attributes.get("href") or ""
        if host(href) and not host(href).startswith("baike.baidu."):
            return None
        old = _OLD_ITEM.search(href)
        return Target(_HOST, text_of(anchor), old[1]) if old else _target(href)

    def rewrite(self, node: Node) -> str:
        if self.module_role(node) != "infobox":
            return baike_modules.rewrite(node)
        # A long value is cut short, and stands whole in a panel inside it.
        for panel in node.css("dd [class*=overlap i] dd"):
            value = panel.parent
            while value and value.tag != "dd":
                value = value.parent
            if value:
                whole = panel.inner_html or ""
                value.inner_html = whole
        return super().rewrite(node)

    def module_role(self, node: Node) -> Role:
        return "infobox" if node.tag != "table" and node.css_first(_INFOBOX_TERM) else ""

    def owner(self, table: Node) -> str:
        """A track list sits in a row of details, below the row that names its album."""
        row = table.parent
        while row and row.tag != "tr":
            row = row.parent
        if not row or "detail" not in (row.attributes.get("class") or "").lower():
            return ""
        row = row.prev
        while row and row.tag != "tr":
            row = row.prev
        return text_of(row.css_first("td")) if row else ""

    def _lemma_id(self) -> str:
        if node := self.tree.css_first("#J-vars[data-lemmaid]"):
            return node.attributes["data-lemmaid"] or ""
        talk = self.tree.css_first('a[href*="/planet/talk?lemmaId="]')
        found = re.search(r"lemmaId=(\d+)", talk.attributes["href"] or "") if talk else None
        return found[1] if found else ""


def _target(url: str) -> Target | None:
    found = _ITEM.search(url)
    return Target(_HOST, unquote(found[1]), found[2] or "") if found else None
