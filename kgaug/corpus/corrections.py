"""What reviewers have put right: on one page, and everywhere."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from kgaug.corpus.entities import Node
from kgaug.corpus.vocabulary import Vocabulary
from kgaug.interpret.model import ColumnRole
from kgaug.interpret.reviewed import ReviewedPin
from kgaug.values import fold

Describes = Literal["", "pair", "row"]
Ruling = Literal["", "approved", "forbidden"]
ROLE_OF_DESCRIBED: dict[Describes, ColumnRole] = {"pair": "qualifier", "row": "attribute"}


class ColumnFix(Struct, frozen=True):
    """What is said of a column, or of a key with its values."""

    labels: tuple[str, ...] = ()  # the `label_key` of its header, and of the name that was made of that
    wording: str = ""  # if the column gives several relations, the page's word for the one that is meant
    predicates: tuple[str, ...] = ()  # if other tables' titles may name other relations, the IRIs of the one meant
    property: str = ""  # a name or an IRI
    reversed: bool = False  # that property runs from the row to the page
    describes: Describes = ""
    is_pinned: bool = False  # a later pin gives its role, so what it was said to describe no longer counts
    verdict: tuple[int, bool] | None = None  # the number of a decision on all its facts, and whether that accepts

    def is_for(self, label: str, wording: str, predicate: str) -> bool:
        is_meant = not self.predicates or not predicate or predicate in self.predicates
        return label_key(label) in self.labels and self.wording in ("", label_key(wording)) and is_meant

    def then(self, later: "ColumnFix") -> "ColumnFix":
        named = later if later.property else self
        describes = "" if later.is_pinned else later.describes or self.describes
        verdict = later.verdict or self.verdict
        return ColumnFix(property=named.property, reversed=named.reversed, describes=describes, verdict=verdict)


class Move(Struct, frozen=True):
    """One entity in place of another."""

    decision: int
    node: Node
    iri: str = ""  # of the one that it replaces. Without this, it replaces any that has the name
    name: str = ""  # its match key on the page, by which the entity is found if it gets another IRI


class PropertyFix(Struct, frozen=True):
    """What is said of a new property."""

    target: str = ""  # the IRI of the property that it is
    ruling: Ruling = ""


class Everywhere(Struct, frozen=True):
    """The corrections that hold on any page. Each list has the oldest first."""

    pins: dict[str, list[ReviewedPin]] = {}  # by signature
    columns: dict[str, list[ColumnFix]] = {}  # by signature
    merges: dict[str, Move] = {}  # by the IRI that goes
    properties: dict[str, PropertyFix] = {}  # by IRI


class Corrections(Struct, frozen=True):
    """The corrections that bear on one page. Those of its own outrank the ones that hold everywhere."""

    pins: dict[int, list[ReviewedPin]] = {}  # by the table's position
    columns: dict[int, list[ColumnFix]] = {}  # by the table's position
    links: dict[str, str] = {}  # by a name's match key: an entity of the KB, or nothing for another
    linked_at: dict[str, int] = {}  # for the same names, the number of that decision
    moves: list[Move] = []
    everywhere: Everywhere = Everywhere()

    def pins_of(self, position: int, signature: str) -> list[ReviewedPin]:
        """Return a table's pins, each outranking those before it. Any person's outranks any model's."""
        pins = [*self.everywhere.pins.get(signature, ()), *self.pins.get(position, ())]
        return sorted(pins, key=lambda pin: not pin.by_model)

    def placed(self, signatures: Sequence[str]) -> "Corrections":
        """Put what is said of signatures' columns on the page's tables, given the signature of each."""
        general = self.everywhere.columns
        placed = {
            position: [*general[signature], *self.columns.get(position, ())]
            for position, signature in enumerate(signatures)
            if signature in general
        }
        return replace(self, columns=self.columns | placed) if placed else self

    def column(self, position: int, label: str, wording: str = "", predicate: str = "") -> ColumnFix:
        """Return all that was said of a column. One with no header has the empty label."""
        merged = NO_FIX
        for fix in self.columns.get(position, ()):
            if fix.is_for(label, wording, predicate):
                merged = merged.then(fix)
        return merged

    def property(self, fix: ColumnFix, node: Node, vocabulary: Vocabulary) -> Node:
        """Return the property of a column's facts, given the one that kgaug found."""
        if fix.property:
            node = vocabulary.known(fix.property) if is_iri(fix.property) else vocabulary.of_header(fix.property)
        passed = set()
        while node.new and node.iri not in passed and (ruled := self.everywhere.properties.get(node.iri)):
            passed.add(node.iri)
            node = vocabulary.known(ruled.target) if ruled.target else replace(node, ruling=ruled.ruling)
        return node


NO_FIX = ColumnFix()
NO_CORRECTIONS = Corrections()


def is_iri(name: str) -> bool:
    """Tell a property's IRI from its name."""
    scheme, colon, rest = name.partition(":")
    return bool(colon and rest) and scheme.isascii() and scheme.isalpha() and scheme.islower() and " " not in rest


def label_key(text: str) -> str:
    """Return the key under which the spellings of a header meet, even of one that is only signs."""
    return fold(text) or squeezed(text)


def squeezed(text: str) -> str:
    """Return a cell's text without its spaces and line breaks."""
    return "".join(text.split())
