"""What a reviewer has put right on one page."""

from typing import Literal

from msgspec import Struct

Describes = Literal["", "pair", "row"]


class ColumnFix(Struct, frozen=True):
    property: str = ""  # a name or an IRI
    describes: Describes = ""


class Corrections(Struct, frozen=True):
    # By the table's position, and both by the text of the header or key cell and by the name that was made of it.
    columns: dict[tuple[int, str], ColumnFix] = {}
    links: dict[str, str] = {}  # by a name's match key: an IRI, or nothing for a new entity

    def column(self, position: int, *labels: str) -> ColumnFix:
        """Return what was said of a column, given the text of its header or key cell, its name, or both.

        A column with no header has the empty name.
        """
        for label in labels if self.columns else ():
            if fix := self.columns.get((position, squeezed(label))):
                return fix
        return NO_FIX


NO_FIX = ColumnFix()
NO_CORRECTIONS = Corrections()


def squeezed(text: str) -> str:
    """Return a cell's text without its spaces and line breaks."""
    return "".join(text.split())
