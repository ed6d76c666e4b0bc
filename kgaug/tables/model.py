"""Tables as a browser shows them."""

from msgspec import Struct

from kgaug.sources import Subject, Target
from kgaug.sources.sites import TableRole


class Anchor(Struct, frozen=True, array_like=True):
    """An editor's link inside a cell."""

    text: str
    target: Target


class Cell(Struct, frozen=True, omit_defaults=True):
    """One slot of a grid. A merged cell fills several slots, which share its `origin`."""

    row: int
    column: int
    text: str = ""  # what a reader sees, a line for each line, without pictures' captions
    origin: int = -1  # unique in its table
    anchors: tuple[Anchor, ...] = ()
    header: bool = False  # a `<th>`
    bold: bool = False
    picture: bool = False
    caption: str = ""  # of its picture
    nested: bool = False  # holds a table

    @property
    def marked(self) -> bool:
        return self.header or self.bold


Row = tuple[Cell, ...]


class Table(Struct, frozen=True, omit_defaults=True):
    """A rectangular grid, and what stands around it."""

    index: int | None  # among the page's `<table>` elements, or None for anything else
    grid: tuple[Row, ...]
    caption: str = ""
    headings: tuple[str, ...] = ()  # outermost first
    role: TableRole = ""  # what the site's markup says of it
    owner: str = ""  # what it is about, where that is not the page's subject
    depth: int = 0  # how many tables enclose it
    bordered: bool = False
    plain: bool = False  # from a format that is never used for layout, such as CSV
    id: str = ""
    lead: str = ""  # the end of the text that stands just before it
    footnote: str = ""  # a note that stands just after it
    language: str = ""  # the code of its page's language, where that is an added one
    unknown_notation: bool = False  # its page declares a language with a decimal comma, which has not been added

    @property
    def texts(self) -> list[list[str]]:
        return [[cell.text or cell.caption for cell in row] for row in self.grid]


class Article(Struct, frozen=True):
    """A page, parsed."""

    subject: Subject
    tables: tuple[Table, ...]
    complete: bool = True  # false for HTML that stops before its end tag
    paper: bytes = b""  # if it is one: its prose, packed
