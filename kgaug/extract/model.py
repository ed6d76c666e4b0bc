"""What a cell says, before it is weighed against the KB and other pages."""

from msgspec import Struct

from kgaug.corpus import Node
from kgaug.tables import Kind

Qualifiers = dict[str, str]


class Datum(Struct, frozen=True, array_like=True, omit_defaults=True, tag=1):
    """A literal."""

    lexical: str
    datatype: str = ""  # a name in XML Schema, or nothing for text


class Place(Struct, frozen=True, array_like=True):
    """The cell that an object came from."""

    table: int | None  # among the page's `<table>` elements
    position: int  # among all of the page's tables, whatever their markup
    row: int
    column: int
    text: str
    signature: str  # of the table: it outlives edits that move or extend it
    header: str


class Candidate(Struct, frozen=True, array_like=True):
    subject: Node
    predicate: Node
    object: Node | Datum
    object_label: str
    qualifiers: Qualifiers
    asserted: bool  # it stays true without its qualifiers
    place: Place
    kind: Kind
    evidence: dict[str, float]  # what the confidence model sees
    reasons: tuple[str, ...]
    written_subject: str  # as the page names it, which may be an alias
