"""The visible text and the links of one HTML element."""

import re

from selectolax.lexbor import LexborHTMLParser as Tree
from selectolax.lexbor import LexborNode as Node

from kgaug import words
from kgaug.sources.sites import Site
from kgaug.sources.sites.generic import text_of
from kgaug.tables.grid import clean
from kgaug.tables.model import Anchor, Cell

HIDDEN = '[hidden], [style*="display:none" i], [style*="display: none" i], [style*="visibility:hidden" i]'
_SILENT = {"script", "style", "noscript", "template", "svg", "select", "button", "rt", "rp", "-comment"}
_BLOCKS = {"br", "hr", "p", "div", "li", "dt", "dd", "ul", "ol", "dl", "h1", "h2", "h3", "h4", "h5", "h6", "center"}
_BOLD = {"b", "strong"}
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_EMPTY_BRACKETS = re.compile(r" ?[\[【（(][ |]*[\]】）)]")
_LINE_ENDS = str.maketrans("\r\n", "  ")


class CellReader:
    """Reads the elements of one tree, leaving out what its site hides or adds for decoration."""

    def __init__(self, tree: Tree, site: Site) -> None:
        self._site = site
        self._hidden = select(tree, HIDDEN)
        self._noise = select(tree, site.noise)
        self._pictures = select(tree, site.pictures)

    def shows(self, node: Node) -> bool:
        """Tell whether a row, a group of rows or a cell is content."""
        return node.mem_id not in self._noise and (self._site.markup.folds_rows or node.mem_id not in self._hidden)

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
        pieces: list[str] = []
        anchors: list[Anchor] = []
        caption, light, picture, nested = "", False, False, False
        # Each entry is a node to visit, or the end of one; a loop, since markup may nest deeply.
        stack: list[tuple[Node, bool, int | None]] = [(child, False, None) for child in _children(element)]
        while stack:
            node, bold, start = stack.pop()
            tag = node.tag
            if start is not None:
                self._close(node, pieces, start, anchors)
            elif tag == "-text":
                pieces.append(text := (node.text_content or "").translate(_LINE_ENDS))
                light = light or (not bold and bool(text.strip()))
            elif tag in _SILENT or node.mem_id in self._noise or node.mem_id in self._hidden:
                continue
            elif tag == "img" or node.mem_id in self._pictures:
                picture, caption = True, caption or _visible(node.text()).replace("\n", " ")
            elif tag == "table":
                nested = True
            else:
                pieces += "\n" if tag in _BLOCKS else ""
                if tag in _BLOCKS or tag in ("a", "sup"):
                    stack.append((node, bold, len(pieces)))
                bold = bold or tag in _BOLD or (tag == "span" and "bold" in str(node.attributes))
                stack += [(child, bold, None) for child in _children(node)]
        text = _visible("".join(pieces))
        header, strong = element.tag == "th", bool(text) and not light
        return Cell(0, 0, text, -1, tuple(anchors), header, strong, picture, caption, nested)

    def _close(self, node: Node, pieces: list[str], start: int, anchors: list[Anchor]) -> None:
        if node.tag in _BLOCKS:
            pieces.append("\n")
            return
        text = "".join(pieces[start:]).strip()
        if node.tag == "a":
            if (text := _visible(text)) and (target := self._site.link(node)):
                anchors.append(Anchor(text, target))
        elif node.css_first('a[href^="#"]') or re.fullmatch(r"\[.*\]|[*†‡]+", text):
            del pieces[start:]  # a footnote's mark
        elif re.fullmatch(r"[-−+]?[0-9]+[+-]?", text):
            pieces[start:] = [text.translate(_RAISED)]  # so that 10² is not 102


def select(tree: Tree, selector: str) -> set[int]:
    """Return the ids of the nodes that match."""
    return {node.mem_id for node in tree.css(selector)} if selector else set()


def _children(node: Node) -> list[Node]:
    return list(node.iter(include_text=True))[::-1]


def _visible(text: str) -> str:
    return clean(words.pattern("footnote").sub("", text) if "[" in text else text)
