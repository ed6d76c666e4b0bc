"""What a cell says, before it is weighed against the KB and other pages."""

from msgspec import Struct

from kgaug.corpus import Node
from kgaug.messages import Translatable
from kgaug.tables import Kind

Qualifiers = dict[str, str]


class Datum(Struct, frozen=True, array_like=True, omit_defaults=True, tag=1):
    """A literal."""

    lexical: str
    datatype: str = ""  # a name in XML Schema, or nothing for text


class Role(Struct, frozen=True, array_like=True):
    """A qualifier as an entity or a number, under a name from kgaug's ontology."""

    name: str
    value: Node | Datum


class Place(Struct, frozen=True, array_like=True):
    """The cell that an object came from."""

    table: int | None  # among the page's `<table>` elements
    position: int  # among all of the page's tables, whatever their markup
    row: int
    column: int
    text: str
    signature: str  # of the table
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
    evidence: dict[str, float]  # the probability of each decision that it rests on
    reasons: tuple[Translatable, ...]
    written_subject: str  # as the page names it, which may be an alias
    wording: str = ""  # the page's own word for the relation
    start: str = ""  # the first day of the time that it is tied to, as an `xsd:date`
    end: str = ""
    roles: tuple[Role, ...] = ()
    reversed: bool = False  # its cell names the subject, since the KB's property runs from the row to the page
    misfit: Translatable = ""  # why it is held however sure it is, as when the KB's schema has no place for it
