"""What `baike.toml` cannot say of Baidu Baike: its ids, its senses, and its modules."""

import re
from functools import cached_property
from urllib.parse import quote

from selectolax.lexbor import LexborNode as Node

from kgaug.sources.page import Subject, Target
from kgaug.sources.sites import baike_data, baike_modules
from kgaug.sources.sites.generic import Site, TableRole, text_of
from kgaug.sources.sites.markup import css

# Where the pages of different years state their lemma id: a selector, an attribute, and the id within it.
_LEMMA_IDS = (
    ("#J-vars[data-lemmaid]", "data-lemmaid", r"^([1-9]\d*)$"),
    ('a[href*="/planet/talk?lemmaId="]', "href", r"lemmaId=([1-9]\d*)"),
    ('a[href*="/historylist/"]', "href", r"/historylist/[^/]+/([1-9]\d*)"),
)


class Baike(Site):
    def prepare(self) -> None:
        self._unfold_long_values()
        self._fill_infobox()
        self.modules = css(self.modules, baike_modules.SELECTOR)

    @cached_property
    def _data(self) -> baike_data.PageData:
        return baike_data.page_data(self.tree)

    def subject(self) -> Subject:
        window = self.window_title()
        name = text_of(self.tree.css_first(self.markup.title)) or self._data.title or window
        # The heading tells a name that ends in brackets from a name with a sense.
        sense = window[len(name) + 1 : -1] if window.startswith(name + "（") and window.endswith("）") else ""
        addressed = self.address(self.url, name)
        lemma = self._lemma_id() or (addressed.id if addressed else "")
        if not lemma:
            return Subject(name, sense, self.url, addressed)
        url = self.url or f"https://{self.host}/item/{quote(name, safe='')}/{lemma}"
        return Subject(name, sense, url, Target(self.host, name, lemma))

    def rewrite(self, node: Node) -> str:
        return baike_modules.rewrite(node) if self._is_coded(node) else super().rewrite(node)

    def module_role(self, node: Node) -> TableRole:
        return "" if self._is_coded(node) else super().module_role(node)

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

    def _is_coded(self, node: Node) -> bool:
        """Tell whether a module is one of those that `baike_modules` reads."""
        first = node.css_first(baike_modules.SELECTOR)
        return first is not None and first.mem_id == node.mem_id

    def _unfold_long_values(self) -> None:
        """A long value is cut short, and stands whole in a panel inside it."""
        while panel := self.tree.css_first("dd [class*=overlap i] dd"):
            value = panel.parent
            while value and value.tag != "dd":
                value = value.parent
            if not value:
                return
            value.inner_html = panel.inner_html or ""

    def _fill_infobox(self) -> None:
        """Some pages leave their infobox for a script to draw."""
        first, keys = self.tree.css_first(self.infoboxes), css(self.markup.key)
        if first and first.css_first(keys):  # on most pages, and then the rest need not be searched
            return
        if any(box.css_first(keys) for box in self.tree.css(self.infoboxes)) or not self._data.card:
            return
        if box := first or self._new_infobox():
            box.inner_html = baike_data.definition_list(self._data.card)

    def _new_infobox(self) -> Node | None:
        box = self.tree.create_node("div")
        box.attrs["class"] = "basic-info"
        if self.tree.body:
            self.tree.body.insert_child(box)
        return self.tree.css_first(self.infoboxes)

    def _lemma_id(self) -> str:
        for selector, attribute, pattern in _LEMMA_IDS:
            node = self.tree.css_first(selector)
            if node and (lemma := re.search(pattern, node.attributes[attribute] or "")):
                return lemma[1]
        return str(self._data.id or "")
