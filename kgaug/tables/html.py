"""An HTML page to its subject and its tables."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser as Tree
from selectolax.lexbor import LexborNode as Node

from kgaug import limits
from kgaug.sources.sites import Role, Site, site_of
from kgaug.tables.cells import HIDDEN, CellReader, select
from kgaug.tables.grid import Spanning, build_grid, clean, span
from kgaug.tables.model import Article, Row, Table

_HEADINGS = ("h2", "h3", "h4", "h5")
_LEAD_STEPS = 6  # empty nodes that may stand between a table and its text
_LEAD_LENGTH = 120
_NESTING = re.compile(
    r"<(/?)(?:div|span|ul|ol|dl|table|blockquote|section|article|aside|nav|main|center|pre|details|fieldset|figure"
    r"|header|footer|address|menu|dir)[\s>]",
    re.IGNORECASE,
)


def parse_html(html: str, url: str = "") -> Article:
    """Parse a page as a browser does. `url` is where it was fetched from, if that is known."""
    _require_shallow(html)
    tree = Tree(html)
    site = site_of(tree, url)
    complete = "<html" not in html[:2000].lower() or "</html>" in html[-20_000:].lower()
    return Article(site.subject(), tuple(_tables(tree, site)), complete)


def _require_shallow(html: str) -> None:
    """Refuse deep markup before it is parsed, which takes time in the square of its depth."""
    if html.count("<") > limits.ELEMENT_DEPTH:
        depth = 0
        for closing in _NESTING.findall(html):
            depth = max(depth - 1, 0) if closing else depth + 1
            if depth > limits.ELEMENT_DEPTH:
                limits.require(depth, limits.ELEMENT_DEPTH, "elements inside one another")


def _tables(tree: Tree, site: Site) -> Iterator[Table]:
    reader = CellReader(tree, site)
    modules, infoboxes = select(tree, site.modules), select(tree, site.infoboxes)
    furniture = select(tree, site.furniture) | (select(tree, HIDDEN) if site.hides_rows else set())
    headings: dict[str, str] = {}
    index, room = -1, limits.CELLS
    # Modules are rewritten in place, so every node is surveyed before the first is read.
    found = {node.mem_id: node for node in tree.css(", ".join(filter(None, ["table", *_HEADINGS, site.modules])))}
    for node, around in [(node, _ancestors(node)) for node in found.values()]:
        tag, depth = node.tag or "", sum(tag == "table" for tag in around.values())
        index += tag == "table"
        aside = node.mem_id in furniture or not furniture.isdisjoint(around)
        if tag in _HEADINGS:
            if not depth and not aside:
                headings = {level: text for level, text in headings.items() if level < tag}
                headings[tag] = reader.read(node).text.replace("\n", " ")
            continue
        limits.require(depth + 1, limits.TABLE_DEPTH, "tables inside one another")
        role: Role = "furniture" if aside else "infobox" if node.mem_id in infoboxes else ""
        rewritten = site.rewrite(node) if node.mem_id in modules and modules.isdisjoint(around) else ""
        if rewritten:
            copy = Tree(f"<table>{rewritten}</table>")
            grid = _grid(copy.css("table")[0], CellReader(copy, site), room)
            role = role or site.module_role(node)
        elif tag == "table":
            grid = _grid(node, reader, room)
        else:
            continue
        room -= sum(map(len, grid))
        caption = next((reader.read(child).text for child in node.iter() if child.tag == "caption"), "")
        yield Table(
            index=index if tag == "table" else None,
            grid=grid,
            caption=caption or _host_label(node, reader),
            headings=() if role == "infobox" else tuple(filter(None, headings.values())),
            role=role,
            owner=site.owner(node),
            depth=depth,
            bordered=(node.attributes.get("border") or "0") != "0",
            plain=bool(rewritten),
            lead="" if role or depth else _lead(node, reader),
        )


def _host_label(table: Node, reader: CellReader) -> str:
    """Return the header of the row that holds a nested table, which says what that table lists."""
    cell = table.parent
    while cell and cell.tag != "td":
        cell = cell.parent
    label = cell.prev if cell else None
    while label and label.tag not in ("th", "td"):
        label = label.prev
    return reader.read(label).text if label and label.tag == "th" else ""


def _lead(table: Node, reader: CellReader) -> str:
    """Return the last line of text before a table, unless a heading or another table stands between."""
    node: Node | None = table
    for _ in range(_LEAD_STEPS):
        while node and not node.prev:  # the table may be wrapped, so that it can scroll
            node = node.parent
        if not node or not (node := node.prev) or node.tag in ("table", "head", "script", "style", "h1", *_HEADINGS):
            return ""
        if node.tag == "-text":
            text = clean(node.text_content or "")
        elif node.tag == "-comment":
            continue
        elif node.css_first(", ".join(("table", "h1", *_HEADINGS))):
            return ""
        else:
            text = reader.read(node).text
        if text:
            return text.rpartition("\n")[2][-_LEAD_LENGTH:]
    return ""


def _ancestors(node: Node) -> dict[int, str | None]:
    found = {}
    while parent := node.parent:
        found[parent.mem_id], node = parent.tag, parent
    return found


def _grid(table: Node, reader: CellReader, room: int) -> tuple[Row, ...]:
    order = {"thead": 0, "tbody": 1, "tfoot": 2}
    groups = sorted((node for node in table.iter() if node.tag in order), key=lambda node: order[node.tag or ""])
    rows = [
        [_row(row, reader) for row in group.iter() if row.tag == "tr" and reader.shows(row)]
        for group in groups
        if reader.shows(group)
    ]
    return build_grid(rows, room)


def _row(row: Node, reader: CellReader) -> list[Spanning]:
    cells = []
    for node in row.iter():
        if node.tag in ("td", "th") and reader.shows(node):
            given = node.attributes
            rows, columns = span(given.get("rowspan"), limits.ROW_SPAN), span(given.get("colspan"), limits.COLUMN_SPAN)
            cells.append((reader.read(node), rows, columns or 1))
    return cells
