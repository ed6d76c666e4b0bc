"""The visible text and the links of one HTML element."""

import re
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
_STRIKES = 's, strike, del, [style*="line-through" i], [class*="line-through"], [class*=strikethrough i], .strike'
_STRUCK = f"{_STRIKES}, :is({_STRIKES}) > *"  # a row strikes out its cells
_RAISED = 'sup, span[style*="vertical-align:super" i], span[style*="vertical-align: super" i]'
_SILENT = {"script", "style", "noscript", "template", "svg", "select", "button", "rt", "rp", "-comment"}
_BLOCKS = {"br", "hr", "p", "div", "li", "dt", "dd", "ul", "ol", "dl", "h1", "h2", "h3", "h4", "h5", "h6", "center"}
_BOLD = {"b", "strong"}
_EMPTY_BRACKETS = re.compile(r" ?[\[【（(][ |]*[\]】）)]")
_BETWEEN_LINKS = re.compile(r"[|/、,·]|(?<![A-Za-z|/,·]) (?![|/·])")
_LONGEST_LABEL = 20  # of a link such as 详情
_NOTE = re.compile(r"\W{0,2}(?:[^\x00-\x7f]|\w{3})")  # what follows a mark where it is explained, unlike the C of ¹⁴C


class NoteMarks:
    """The raised marks that open a note somewhere on a page. Few cells ask, so they are looked for only then."""

    def __init__(self, page: Tree | Node) -> None:
        self._page = page

    def __contains__(self, mark: object) -> bool:
        return mark in self._marks

    @cached_property
    def _marks(self) -> set[str]:
        marks = set()
        for node in self._page.css("sup"):
            before, after = node.prev, node.next
            lead = (before.text_content or "").rstrip() if before and before.tag == "-text" else ""
            opens = lead.endswith(("。", ".", "；", ";", "：", ":")) or not (lead or _is_inline(before))
            if opens and after and _NOTE.match(after.text().lstrip()):
                marks.add(text_of(node))
        return marks


class CellReader:
    """Reads an element or those inside it, leaving out what is hidden, struck out, or added for decoration.

    Each selector takes a walk through the `scope`, so that should be no larger than what is to be read.
    """

    def __init__(self, scope: Tree | Node, site: Site, note_marks: NoteMarks | None = None) -> None:
        self.site, self.note_marks = site, note_marks or NoteMarks(scope)
        hidden, noise = select(scope, HIDDEN), select(scope, site.noise)
        self._struck = select(scope, _STRUCK)
        self._unshown = noise if site.markup.folds_rows else noise | hidden
        self.skipped = noise | hidden | self._struck
        self.pictures = select(scope, site.pictures)
        self.raised = select(scope, _RAISED)

    def shows(self, node: Node) -> bool:
        """Tell whether a row, a group of rows or a cell has a place in the grid."""
        return node.mem_id not in self._unshown

    def heading(self, element: Node) -> str:
        """Return a heading's text, without a button such as 编辑."""
        whole = text_of(element)
        for link in element.css("a"):
            if text_of(link) != whole and words.has("edit_button", text_of(link)):
                self.skipped.add(link.mem_id)
        text = self.read(element).text.replace("\n", " ")
        return _EMPTY_BRACKETS.sub("", text)

    def read(self, element: Node) -> Cell:
        """Return an element's content as a cell that has no place yet."""
        first = element.child
        if first is None or element.mem_id in self._struck:
            return Cell(0, 0, header=element.tag == "th")
        if first.next is None and first.tag == "-text":  # most cells
            return Cell(0, 0, _visible(_on_one_line(first)), header=element.tag == "th")
        return _Content(self).read(element)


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
        self._walk(element)
        text = _visible("".join(self._pieces))
        if self._labels:
            text = "\n".join(filter(None, map(self._without_labels, text.split("\n"))))
        header, strong = element.tag == "th", bool(text) and not self._light
        return Cell(0, 0, text, -1, tuple(self._anchors), header, strong, self._picture, self._caption, self._nested)

    def _walk(self, element: Node) -> None:
        """Visit all that an element holds, in order. This is a loop, since markup may nest deeply."""
        # For each element around the node: the kind of span that it opens, its first piece, and the weight outside it.
        entered: list[tuple[Node, str, int, bool]] = []
        node, is_bold = element.child, False
        while node is not None or entered:
            if node is None:
                node, kind, start, is_bold = entered.pop()
                if kind:
                    self._close(node, kind, start)
            elif (tag := node.tag or "") == "-text":
                self._add(_on_one_line(node), is_bold)
            elif self._enters(node, tag):
                entered.append((node, self._opens(node, tag), len(self._pieces), is_bold))
                is_bold = is_bold or tag in _BOLD or (tag == "span" and "bold" in str(node.attributes))
                node = node.child
                continue
            node = node.next

    def _add(self, text: str, is_bold: bool) -> None:
        self._pieces.append(text)
        if not is_bold and text.strip():
            self._light = True

    def _enters(self, node: Node, tag: str) -> bool:
        """Take note of what is not text, and tell whether a node's children are to be read."""
        key = node.mem_id
        if tag in _SILENT or key in self._reader.skipped:
            return False
        if tag == "img" or key in self._reader.pictures:
            self._picture = True
            self._caption = self._caption or _visible(node.text()).replace("\n", " ")
            if words.has("falling_arrow", node.attributes.get("alt") or ""):
                self._pieces.append("▼")
            return False
        if tag == "table":
            self._nested = True
            return False
        return True

    def _opens(self, node: Node, tag: str) -> str:
        """Return the kind of span that a node opens, if something is to be done at its end."""
        if tag in _BLOCKS:
            self._pieces.append("\n")
            return "block"
        kind = "sup" if node.mem_id in self._reader.raised else tag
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
            self._pieces[start:] = [raised(text, self._before(start), self._reader.note_marks)]

    def _close_link(self, node: Node, text: str) -> None:
        """Keep a link's target. Words such as 详情 only stand for what the link leads to."""
        if not text:
            return
        site, href = self._reader.site, node.attributes.get("href") or ""
        target = site.link(node)
        label = simplified(text).strip("[]【】 ") if href and len(text) <= _LONGEST_LABEL else ""
        # On an encyclopedia, Link or Data may be an article's name.
        names_article = target is not None and site.knows_articles
        if label and words.has("never_an_article" if names_article else "link_label", label):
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


def select(scope: Tree | Node, selector: str) -> set[int]:
    """Return the ids of the nodes that match."""
    return {node.mem_id for node in scope.css(selector)} if selector else set()


def _on_one_line(text: Node) -> str:
    return (text.text_content or "").replace("\n", " ").replace("\r", " ")


def _is_inline(node: Node | None) -> bool:
    return node is not None and node.tag not in ("-text", "-comment", *_BLOCKS)


def _is_in_note_link(node: Node) -> bool:
    link = node.parent
    return link is not None and link.tag == "a" and (link.attributes.get("href") or "").startswith("#")


def _visible(text: str) -> str:
    if UNKNOWN in text:
        text = "\n".join(line for line in text.split("\n") if UNKNOWN not in line)
    return clean(words.pattern("footnote").sub("", text) if "[" in text else text)
