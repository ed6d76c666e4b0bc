"""Pages become grids, and grids become readings: a kind, headers, and simple records."""

from kgaug.tables.kinds import read
from kgaug.tables.library import Library
from kgaug.tables.model import Anchor, Article, Cell, Table
from kgaug.tables.parse import parse_page
from kgaug.tables.reading import Frame, Kind, Reading, Record

__all__ = ["Anchor", "Article", "Cell", "Frame", "Kind", "Library", "Reading", "Record", "Table", "parse_page", "read"]
