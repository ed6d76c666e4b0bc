"""Pages become grids of cells, and cells become values."""

from kgaug.tables.library import Library
from kgaug.tables.model import Anchor, Article, Cell, Table
from kgaug.tables.parse import parse_page
from kgaug.tables.records import Frame, Kind, Record

__all__ = ["Anchor", "Article", "Cell", "Frame", "Kind", "Library", "Record", "Table", "parse_page"]
