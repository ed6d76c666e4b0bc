"""An HTML page to its subject and its tables."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Literal

from selectolax.lexbor import LexborHTMLParser as Tree
from selectolax.lexbor import LexborNode as Node

from kgaug import limits, words
from kgaug.sources import Subject
from kgaug.sources.sites import Markup, Site, TableRole, site_of
from kgaug.sources.sites.markup import css, strings_of
from kgaug.tables.cells import HIDDEN, CellReader, NoteMarks, select
from kgaug.tables.grid import Spanning, build_grid, clean, span
from kgaug.tables.model import Article, Row, Table
from kgaug.tables.nesting import require_shallow
from kgaug.tables.notation import in_language

_Ancestors = dict[int, str | None]  # the tag of each, by its id
_Side = Literal["prev", "next"]

_HEADINGS = ("h2", "h3", "h4", "h5")
_LEAD_STEPS = 6  # empty nodes that may stand between a table and its text
_LEAD_LENGTH = 120  # about a sentence
_OPENING, _CLOSING = 2_000, 20_000  # characters within which a page's first and last tag stand
_GROUP_ORDER = {"thead": 0, "tbody": 1, "tfoot": 2}
_CELL_EDGE = re.compile(r"<(?:t[dh]|dd|(/(?:t[dhr]|table|d[dl]|body)))[\s>]", re.IGNORECASE)


def parse_html(html: str, url: str = "", sites: Sequence[Markup] = ()) -> Article:
    """Parse a page as a browser does. `url` is where it was fetched from, and `sites` are the user's site files."""
    require_shallow(html)
    complete = "<html" not in html[:_OPENING].lower() or "</html>" in html[-_CLOSING:].lower()
    tree = Tree(html if complete else _without_cut_cell(html))
    site = site_of(tree, url, sites)
    if not site.is_article():
        return Article(Subject(), (), complete)
    subject, tables = site.subject(), _PageReader(tree, site).tables()
    return Article(subject, in_language(tables, site.language()), complete)


def _without_cut_cell(html: str) -> str:
    """Leave out the cell in which a page breaks off: its 36 may have been 3,650."""
    last = deque(_CELL_EDGE.finditer(html), maxlen=1)
    return html[: last[0].start()] if last and not last[0][1] else html


class _PageReader:
    """Walks one page's headings, tables and modules in order."""

    def __init__(self, tree: Tree, site: Site) -> None:
        self._tree = tree
        self._site = site
        self._note_marks = NoteMarks(tree)
        self._modules = select(tree, site.modules)
        self._infoboxes = select(tree, site.infoboxes)
        self._content = select(tree, css(site.markup.content))
        self._furniture = select(tree, css(site.furniture, "" if site.markup.folds_rows else HIDDEN))
        self._headings: dict[str, Node] = {}  # by tag, outermost first
        self._heading_texts: dict[int, str] = {}  # most headings have no table, and are never read
        self._row_headers: dict[int, str] = {}  # by the parent of a nested table
        self._room = limits.CELLS

    def tables(self) -> Iterator[Table]:
        index = -1
        # A node is found once for each selector that it matches.
        nodes = {node.mem_id: node for node in self._tree.css(css("table", _HEADINGS, self._site.modules))}
        around: _Ancestors = {}
        for node in nodes.values():
            if not node.parent or node.parent.mem_id != next(iter(around), None):  # siblings have the same
                around = _ancestors(node)
            if node.tag in _HEADINGS:
                self._note_heading(node, around)
            elif node.tag == "table":
                index += 1
                yield self._table(node, around, index, self._rewritten(node, around))
            elif rewritten := self._rewritten(node, around):
                yield self._table(node, around, None, rewritten)

    def _reader(self, scope: Node) -> CellReader:
        return CellReader(scope, self._site, self._note_marks)

    def _open_headings(self) -> tuple[str, ...]:
        """Return the headings that the walk is under, outermost first."""
        for node in self._headings.values():
            if node.mem_id not in self._heading_texts:
                self._heading_texts[node.mem_id] = self._reader(node).heading(node)
        texts = (self._heading_texts[node.mem_id] for node in self._headings.values())
        return tuple(filter(None, texts))

    def _note_heading(self, node: Node, around: _Ancestors) -> None:
        is_inside = not {"table", *_HEADINGS}.isdisjoint(around.values()) or not self._modules.isdisjoint(around)
        if is_inside or self._is_furniture(node, around):
            return
        tag = node.tag or ""
        self._headings = {level: heading for level, heading in self._headings.items() if level < tag}
        self._headings[tag] = node

    def _rewritten(self, node: Node, around: _Ancestors) -> str:
        outermost = node.mem_id in self._modules and self._modules.isdisjoint(around)
        return self._site.rewrite(node) if outermost else ""

    def _table(self, node: Node, around: _Ancestors, index: int | None, rewritten: str) -> Table:
        depth = list(around.values()).count("table")
        limits.require(depth + 1, limits.TABLE_DEPTH, "tables inside one another")
        if rewritten:
            copy = Tree(f"<table>{rewritten}</table>")
            table, reader = copy.css("table")[0], CellReader(copy, self._site)
        else:
            table, reader = node, self._reader(node)
        grid = _grid(table, reader, self._room)
        self._room -= sum(map(len, grid))
        role = self._role(node, around, bool(rewritten))
        caption = next((reader.read(child).text for child in table.iter() if child.tag == "caption"), "")
        return Table(
            index=index,
            grid=grid,
            caption=caption or (self._outer_row_header(node) if depth else ""),
            headings=() if role == "infobox" else self._open_headings(),
            role=role,
            owner=self._site.owner(node),
            depth=depth,
            bordered=(node.attributes.get("border") or "0") != "0",
            plain=bool(rewritten),
            lead="" if role else self._lead(node),
            footnote="" if role or depth else self._footnote(node),
        )

    def _outer_row_header(self, table: Node) -> str:
        parent = table.parent.mem_id if table.parent else 0
        if parent not in self._row_headers:
            label = _row_header(table)
            self._row_headers[parent] = self._reader(label).read(label).text if label else ""
        return self._row_headers[parent]

    def _lead(self, table: Node) -> str:
        """Return the last line of text before a table."""
        return self._text_beside(table, "prev").rpartition("\n")[2][-_LEAD_LENGTH:]

    def _footnote(self, table: Node) -> str:
        """Return the first line of text after a table, if it is marked as a note."""
        line = self._text_beside(table, "next").partition("\n")[0][:_LEAD_LENGTH]
        return line if words.has("note_opening", line) else ""

    def _text_beside(self, table: Node, side: _Side) -> str:
        for node in _neighbours(table, side):
            text = clean(node.text_content or "") if node.tag == "-text" else self._reader(node).read(node).text
            if text:
                return text
        return ""

    def _role(self, node: Node, around: _Ancestors, rewritten: bool) -> TableRole:
        if self._is_furniture(node, around):
            return "furniture"
        if rewritten and self._site.module_role(node) == "infobox":
            return "infobox"
        in_box = "table" not in around.values() and not self._infoboxes.isdisjoint(around)
        if not rewritten and (in_box or node.mem_id in self._infoboxes):
            return "infobox"
        asides = strings_of(self._site.markup.furniture_headings)
        return "furniture" if any(heading in asides for heading in self._open_headings()) else ""

    def _is_furniture(self, node: Node, around: _Ancestors) -> bool:
        within = {node.mem_id, *around}
        if not self._furniture.isdisjoint(within):
            return True
        return bool(self._content) and self._content.isdisjoint(within) and self._infoboxes.isdisjoint(within)


def _row_header(table: Node) -> Node | None:
    """Return the header of the row that holds a nested table, which says what that table lists."""
    cell = table.parent
    while cell and cell.tag != "td":
        cell = cell.parent
    label = cell.prev if cell else None
    while label and label.tag not in ("th", "td"):
        label = label.prev
    return label if label and label.tag == "th" else None


def _neighbours(table: Node, side: _Side) -> Iterator[Node]:
    """Yield the nodes on one side of a table, up to a heading, another table or its cell's edge."""
    node: Node | None = table
    for _ in range(_LEAD_STEPS):
        # The table may be wrapped, so that it can scroll.
        while node and not getattr(node, side) and node.tag not in ("td", "th"):
            node = node.parent
        if not node or node.tag in ("td", "th"):
            return
        node = getattr(node, side)
        if not node or node.tag in ("head", "script", "style"):
            return
        if node.tag == "-comment":
            continue
        if node.tag != "-text" and node.css_first(css("table", "h1", _HEADINGS)):  # it is one of them, or holds one
            return
        yield node


def _ancestors(node: Node) -> _Ancestors:
    ancestors = {}
    while parent := node.parent:
        ancestors[parent.mem_id] = parent.tag
        node = parent
    return ancestors


def _grid(table: Node, reader: CellReader, room: int) -> tuple[Row, ...]:
    groups = [node for node in table.iter() if node.tag in _GROUP_ORDER and reader.shows(node)]
    groups.sort(key=lambda group: _GROUP_ORDER[group.tag or ""])
    rows = [[_row(row, reader) for row in group.iter() if row.tag == "tr" and reader.shows(row)] for group in groups]
    return build_grid(rows, room)


def _row(row: Node, reader: CellReader) -> list[Spanning]:
    cells = []
    for node in row.iter():
        if node.tag in ("td", "th") and reader.shows(node):
            rows = columns = 1
            if given := node.attributes:
                rows = span(given.get("rowspan"), limits.ROW_SPAN)
                columns = span(given.get("colspan"), limits.COLUMN_SPAN) or 1
            cells.append((reader.read(node), rows, columns))
    return cells
