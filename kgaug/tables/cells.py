"""The visible text and the links of one HTML element."""

import re
from collections.abc import Iterator
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser as Tree
from selectolax.lexbor import LexborNode as Node

from kgaug import words
from kgaug.identity import public_url
from kgaug.sources.sites import Site
from kgaug.sources.sites.generic import host, text_of
from kgaug.tables.grid import clean
from kgaug.tables.model import Anchor, Cell
from kgaug.tables.raised import CONTEXT, lowered, raised
from kgaug.values import simplified

UNKNOWN = "\ufdd0"  # a noncharacter: it stands for text that only a wiki itself could give
HIDDEN = '[hidden], [style*="display:none" i], [style*="display: none" i], [style*="visibility:hidden" i]'
_STRUCK = 's, strike, del, [style*="line-through" i], [class*="line-through"], [class*=strikethrough i], .strike'
_RAISED = 'sup, span[style*="vertical-align:super" i], span[style*="vertical-align: super" i]'
_SILENT = {"script", "style", "noscript", "template", "svg", "select", "button", "rt", "rp", "-comment"}
_BLOCKS = {"br", "hr", "p", "div", "li", "dt", "dd", "ul", "ol", "dl", "h1", "h2", "h3", "h4", "h5", "h6", "center"}
_BOLD = {"b", "strong"}
_EMPTY_BRACKETS = re.compile(r" ?[\[【（(][ |]*[\]】）)]")
_BETWEEN_LINKS = re.compile(r"[|/、,·]|(?<![A-Za-z|/,·]) (?![|/·])")
_LINE_ENDS = str.maketrans("\r\n", "  ")
_LONGEST_LABEL = 20  # of a link such as 详情
_NOTE = re.compile(r"\W{0,2}(?:[^\x00-\x7f]|\w{3})")  # what follows a mark where it is explained, unlike the C of ¹⁴C


class CellReader:
    """Reads the elements of one tree, leaving out what is hidden, struck out, or added for decoration."""

    def __init__(self, tree: Tree, site: Site) -> None:
        self._tree = tree
        self.site = site
        self._hidden = select(tree, HIDDEN)
        self._noise = select(tree, site.noise)
        self._struck = select(tree, _STRUCK)
        self.pictures = select(tree, site.pictures)
        self.raised = select(tree, _RAISED)

    def shows(self, node: Node) -> bool:
        """Tell whether a row, a group of rows or a cell has a place in the grid."""
        return node.mem_id not in self._noise and (self.site.markup.folds_rows or node.mem_id not in self._hidden)

    def skips(self, node: Node) -> bool:
        """Tell whether an element inside a cell adds nothing to its text."""
        key = node.mem_id
        return node.tag in _SILENT or key in self._noise or key in self._hidden or key in self._struck

    def heading(self, element: Node) -> str:
        """Return a heading's text, without a button such as 编辑."""
        whole = text_of(element)
        for link in element.css("a"):
            if text_of(link) != whole and words.has("edit_button", text_of(link)):
                self._noise.add(link.mem_id)
        text = self.read(element).text.replace("\n", " ")
        return _EMPTY_BRACKETS.sub("", text)

    def read(self, element: Node) -> Cell:
        """Return an element's content as a cell that has no place yet."""
        row = element.parent
        if element.mem_id in self._struck or (row and row.mem_id in self._struck):
            return Cell(0, 0, header=element.tag == "th")
        only = element.child
        if only and only.tag == "-text" and not only.next:  # most cells
            return Cell(0, 0, _visible((only.text_content or "").translate(_LINE_ENDS)), header=element.tag == "th")
        return _Content(self).read(element)

    @cached_property
    def explained(self) -> set[str]:
        """The raised marks that open a note somewhere on the page."""
        marks = set()
        for node in self._tree.css("sup"):
            before, after = node.prev, node.next
            lead = (before.text_content or "").rstrip() if before and before.tag == "-text" else ""
            opens = lead.endswith(("。", ".", "；", ";", "：", ":")) or not (lead or _is_inline(before))
            if opens and after and _NOTE.match(after.text().lstrip()):
                marks.add(text_of(node))
        return marks


class _Content:
    """What has been gathered of one element so far."""

    def __init__(self, reader: CellReader) -> None:
        self._reader = reader
        self._pieces: list[str] = []
        self._anchors: list[Anchor] = []
        self._labels: dict[str, str] = {}  # links such as 详情, and what each is worth as a value
        self._caption = ""
        self._light = False  # some of the text is not bold
        self._picture = False
        self._nested = False
        self._open: set[str] = set()  # the kinds of span that are open; one inside its own kind counts for nothing

    def read(self, element: Node) -> Cell:
        # Each entry is a node to enter, or the end of one. A loop, since markup may nest deeply.
        stack: list[tuple[Node, bool, str, int]] = [(child, False, "", 0) for child in _children(element)]
        while stack:
            node, bold, closing, start = stack.pop()
            if closing:
                self._close(node, closing, start)
            elif node.tag == "-text":
                self._add(node.text_content or "", bold)
            elif self._enters(node):
                if kind := self._opens(node):
                    stack.append((node, bold, kind, len(self._pieces)))
                bold = bold or node.tag in _BOLD or (node.tag == "span" and "bold" in str(node.attributes))
                stack += [(child, bold, "", 0) for child in _children(node)]
        text = _visible("".join(self._pieces))
        if self._labels:
            text = "\n".join(filter(None, map(self._without_labels, text.split("\n"))))
        header, strong = element.tag == "th", bool(text) and not self._light
        return Cell(0, 0, text, -1, tuple(self._anchors), header, strong, self._picture, self._caption, self._nested)

    def _add(self, text: str, bold: bool) -> None:
        self._pieces.append(text.translate(_LINE_ENDS))
        if not bold and text.strip():
            self._light = True

    def _enters(self, node: Node) -> bool:
        """Take note of what is not text, and tell whether a node's children are to be read."""
        if self._reader.skips(node):
            return False
        if node.tag == "img" or node.mem_id in self._reader.pictures:
            self._picture = True
            self._caption = self._caption or _visible(node.text()).replace("\n", " ")
            if words.has("falling_arrow", node.attributes.get("alt") or ""):
                self._pieces.append("▼")
            return False
        if node.tag == "table":
            self._nested = True
            return False
        return True

    def _opens(self, node: Node) -> str:
        """Return the kind of span that a node opens, if something is to be done at its end."""
        if node.tag in _BLOCKS:
            self._pieces.append("\n")
            return "block"
        kind = "sup" if node.mem_id in self._reader.raised else node.tag
        if kind not in ("a", "sup", "sub") or kind in self._open:
            return ""
        self._open.add(kind)
        return kind

    def _close(self, node: Node, kind: str, start: int) -> None:
        if kind == "block":
            self._pieces.append("\n")
            return
        self._open.discard(kind)
        text = "".join(self._pieces[start:])
        if kind == "a":
            self._close_link(node, _visible(text))
        elif kind == "sub":
            self._pieces[start:] = [lowered(text, self._before(start))]
        elif node.css_first('a[href^="#"]') or _is_in_note_link(node):
            del self._pieces[start:]
        elif text.strip():
            self._pieces[start:] = [raised(text, self._before(start), self._reader.explained)]

    def _close_link(self, node: Node, text: str) -> None:
        """Keep a link's target. Words such as 详情 only stand for what the link leads to."""
        if not text:
            return
        site, href = self._reader.site, node.attributes.get("href") or ""
        target = site.link(node)
        label = simplified(text).strip("[]【】 ") if href and len(text) <= _LONGEST_LABEL else ""
        # On an encyclopedia, Link or Data may be an article's name.
        names_article = target is not None and site.knows_articles and label != "详情"
        if label and not names_article and words.has("link_label", label):
            self._labels[label] = ""
        elif label and not target and host(href) and words.has("website_label", label):
            self._labels[label] = public_url(href)
        elif target:
            self._anchors.append(Anchor(text, target))

    def _without_labels(self, line: str) -> str:
        """Replace a line that is nothing but such links. In a sentence they are words like any other."""
        parts = [part.strip("[]【】()（） ") for part in _BETWEEN_LINKS.split(simplified(line))]
        if not all(part in self._labels for part in parts):
            return line
        return "\n".join(filter(None, (self._labels[part] for part in parts)))

    def _before(self, start: int) -> str:
        return "".join(piece[-CONTEXT:] for piece in self._pieces[max(start - CONTEXT, 0) : start])


def select(tree: Tree, selector: str) -> set[int]:
    """Return the ids of the nodes that match."""
    return {node.mem_id for node in tree.css(selector)} if selector else set()


def _children(node: Node) -> Iterator[Node]:
    return reversed(list(node.iter(include_text=True)))


def _is_inline(node: Node | None) -> bool:
    return node is not None and node.tag not in ("-text", "-comment", *_BLOCKS)


def _is_in_note_link(node: Node) -> bool:
    link = node.parent
    return link is not None and link.tag == "a" and (link.attributes.get("href") or "").startswith("#")


def _visible(text: str) -> str:
    if UNKNOWN in text:
        text = "\n".join(line for line in text.split("\n") if UNKNOWN not in line)
    return clean(words.pattern("footnote").sub("", text) if "[" in text else text)
