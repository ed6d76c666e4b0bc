"""What a reviewer has put right on one page."""

from typing import Literal

from msgspec import Struct

Describes = Literal["", "pair", "row"]


class ColumnFix(Struct, frozen=True):
    property: str = ""  # a name or an IRI
    describes: Describes = ""


class Corrections(Struct, frozen=True):
    columns: dict[tuple[str, str], ColumnFix] = {}  # by the table's signature and the column's header
    links: dict[str, str] = {}  # by a name's match key: an IRI, or nothing for a new entity


NO_CORRECTIONS = Corrections()
