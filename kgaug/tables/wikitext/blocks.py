"""Tables, headings, lists and paragraphs, which wikitext marks at the start of a line."""

import re
from dataclasses import dataclass, field

from kgaug import limits
from kgaug.tables.cells import UNKNOWN
from kgaug.tables.grid import span
from kgaug.tables.wikitext.inline import with_bold

_ATTRIBUTE = re.compile(r"""\b(rowspan|colspan|class|style) *= *(?:"([^"<>]*+)"?|'([^'<>]*+)'|([^\s"'<>]++))""", re.I)
_BLOCK_TAG = re.compile(r"</?(?:table|t[rdh]|div|center|blockquote|[uod]l|li|p|h\d)\b", re.IGNORECASE)
_CELL_MARK = "data-cell |"  # what a template such as {{yes}} starts with, in place of its cell's colour
_LIST_MARKS = "*#:;"


@dataclass(slots=True)
class _Cell:
    tag: str
    attributes: dict[str, str]
    lines: list[str]
    doubtful: bool  # an unknown template in it may stand for more cells

    @property
    def columns(self) -> int:
        return span(self.attributes.get("colspan"), limits.COLUMN_SPAN) or 1

    @property
    def rows(self) -> int:
        return span(self.attributes.get("rowspan"), limits.ROW_SPAN) or 1


@dataclass(slots=True)
class _Row:
    attributes: dict[str, str] = field(default_factory=dict)
    cells: list[_Cell] = field(default_factory=list)
    doubtful: bool = False  # an unknown template stands before its first cell


@dataclass(slots=True)
class _Table:
    attributes: dict[str, str]
    caption: list[str] = field(default_factory=list)
    rows: list[_Row] = field(default_factory=lambda: [_Row()])

    def add_line(self, line: str) -> None:
        """Add to the open cell. A browser shows text between cells outside the table, so that is dropped."""
        row = self.rows[-1]
        if row.cells:
            row.cells[-1].lines.append(line)
            row.cells[-1].doubtful |= line.lstrip().startswith(UNKNOWN)
        elif UNKNOWN in line:
            row.doubtful = True

    @property
    def ends_in_doubt(self) -> bool:
        row = self.rows[-1]
        return row.cells[-1].doubtful if row.cells else row.doubtful


def blocks_to_html(text: str) -> str:
    lines: list[str] = []
    tables: list[_Table] = []

    def add(line: str) -> None:
        if tables:
            tables[-1].add_line(line)
        else:
            lines.append(line)

    for line in text.split("\n"):
        start = line.lstrip()
        if start.lstrip(": ").startswith("{|"):
            tables.append(_Table(_attributes(start)))
            limits.require(len(tables), limits.TABLE_DEPTH, "tables inside one another")
        elif not tables:
            lines.append(line)
        elif start.startswith("|}"):
            add(_table(tables.pop()) + start[2:])
        elif start.startswith(("|", "!")):
            _read_table_line(start, tables[-1])
        else:
            if line.startswith("==") and tables[-1].ends_in_doubt:  # a template has closed it
                add(_table(tables.pop()))
            add(line)
    while tables:
        add(_table(tables.pop()))
    return _paragraphs(lines).replace(_CELL_MARK, "")


def _read_table_line(line: str, table: _Table) -> None:
    if line.startswith("|-"):
        table.rows.append(_Row(_attributes(line)))
    elif line.startswith("|+"):
        table.caption = _cell("caption", line[2:]).lines
    elif line.startswith("!"):
        table.rows[-1].cells += [_cell("th", text) for text in line[1:].replace("!!", "||").split("||")]
    else:
        table.rows[-1].cells += [_cell("td", text) for text in line[1:].split("||")]


def _cell(tag: str, text: str) -> _Cell:
    attributes, pipe, content = text.partition("|")
    if not pipe or "<a " in attributes:
        attributes, content = "", text
    # With a space before it, text that starts with # or * is no list.
    return _Cell(tag, _attributes(attributes), [" " + content], doubtful=UNKNOWN in text)


def _attributes(text: str) -> dict[str, str]:
    if "=" not in text:
        return {}
    return {name.lower(): "".join(values) for name, *values in _ATTRIBUTE.findall(text)}


def _table(table: _Table) -> str:
    rows = [row for row in table.rows if row.cells]
    _blank_what_may_have_shifted(rows)
    html = [_start_tag("table", table.attributes)]
    if table.caption:
        html.append(f"<caption>{_paragraphs(table.caption)}</caption>")
    for row in rows:
        html.append(_start_tag("tr", row.attributes))
        for cell in row.cells:
            html.append(f"{_start_tag(cell.tag, cell.attributes)}{_paragraphs(cell.lines)}</{cell.tag}>")
        html.append("</tr>")
    return "".join(html) + "</table>"


def _blank_what_may_have_shifted(rows: list[_Row]) -> None:
    """An unknown template may stand for several cells, or for one that spans rows.

    Where its row has not the table's width, nothing after it can be given a column.
    """
    doubted = [row.doubtful or any(cell.doubtful for cell in row.cells) for row in rows]
    if not any(doubted):
        return
    widths = _widths(rows)
    sure = [width for width, doubt in zip(widths, doubted, strict=True) if not doubt]
    full = max(sure or widths)
    first_doubt: int | None = None  # among a row's cells; it holds for the short rows below too
    for row, width, doubt in zip(rows, widths, doubted, strict=True):
        if doubt:
            first_doubt = 0 if row.doubtful else 1 + [cell.doubtful for cell in row.cells].index(True)
        if width != full and first_doubt is not None:
            for cell in row.cells[first_doubt if doubt else max(first_doubt - 1, 0) :]:
                cell.lines = [UNKNOWN]
        elif not doubt:
            first_doubt = None


def _widths(rows: list[_Row]) -> list[int]:
    """Count each row's columns, with those that cells above reach down into."""
    widths = []
    ending = [0] * (len(rows) + 1)  # the columns that are free again at each row
    covered = 0
    for number, row in enumerate(rows):
        covered -= ending[number]
        for cell in row.cells:
            covered += cell.columns
            ending[min(number + cell.rows, len(rows))] += cell.columns
        widths.append(covered)
    return widths


def _start_tag(tag: str, attributes: dict[str, str]) -> str:
    written = "".join(f' {name}="{value.replace(chr(34), "")}"' for name, value in attributes.items())
    return f"<{tag}{written}>"


def _paragraphs(lines: list[str]) -> str:
    """Render headings and lists, and join the other lines as a browser does."""
    if len(lines) == 1 and lines[0].startswith(" "):  # most cells
        return with_bold(lines[0])
    html: list[str] = []
    in_paragraph = False
    for line in map(with_bold, lines):
        block = _block(line)
        is_text = block is None
        if is_text != in_paragraph:
            html.append("<p>" if is_text else "</p>")
            in_paragraph = is_text
        html.append(line + " " if block is None else block)
    return "".join(html) + ("</p>" if in_paragraph else "")


def _block(line: str) -> str | None:
    """Return the HTML of a line that is no part of a paragraph."""
    text = line.rstrip()
    if not text or text.startswith("----"):
        return ""
    if text[0] == text[-1] == "=" and text.strip("="):
        level = min(len(text) - len(text.lstrip("=")), len(text) - len(text.rstrip("=")), 6)
        return f"<h{max(level, 2)}>{text[level:-level]}</h{max(level, 2)}>"
    if _BLOCK_TAG.search(text):
        return f"<br>{text.lstrip(_LIST_MARKS)} " if text[0] in _LIST_MARKS else text + " "
    if text[0] in _LIST_MARKS or not text.strip(UNKNOWN + " "):
        return f"<p>{text.lstrip(_LIST_MARKS)}</p>"
    return None
