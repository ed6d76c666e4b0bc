"""What the matcher is given besides a frame, and what it answers."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from kgaug.messages import phrase
from kgaug.models.chooser import Chooser
from kgaug.sources import Target

Method = Literal["default", "t2k", "t2k+m", "t2k+c", "t2k+mc"]
AlignedBy = Literal["values", "header", "cluster", "user"]

SHIPPED = Chooser(job="matching")
BY_ROW, BY_SENSE = phrase("the rest of the row"), phrase("its sense")  # the reasons that tell namesakes apart

_SURE = 0.7  # a namesake is the worst error, so a name whose link is less likely becomes a new entity


class Link(Struct, frozen=True):
    """A name in a cell, tied to an entity of the KB."""

    iri: str
    score: float  # the probability that it is right
    reasons: tuple[str, ...] = ()

    @property
    def is_sure(self) -> bool:
        """Whether a fact may rest on it."""
        return self.score >= _SURE

    @property
    def fits_row(self) -> bool:
        """Whether the KB says of the entity what the rest of the row does."""
        return BY_ROW in self.reasons

    @property
    def fits_sense(self) -> bool:
        """Whether the page has the words of the entity's sense."""
        return BY_SENSE in self.reasons


class Alignment(Struct, frozen=True):
    """A column, tied to a property of the key column's entities."""

    iri: str
    score: float
    by: AlignedBy
    to_scale: bool = False  # its figures were seen to be in the KB's own unit


class Prior(Struct, frozen=True):
    """What similar tables, matched as one, have shown."""

    concept: str | None = None
    properties: dict[str, str] = {}  # by the header's match key


class MatchContext(Struct, frozen=True):
    """What is known of a frame from outside it."""

    subject: str = ""  # the IRI of the page's entity, if the KB has it
    subject_name: str = ""
    text: str = ""  # the page's title, the headings and the caption
    resolve: Callable[[Target], str | None] = lambda _: None  # the KB's entity for a page of the corpus
    prior: Prior = Prior()
    required: tuple[str, ...] = ()  # concepts, of which the key column's entities must have one
    overrides: dict[str, str] = {}  # the user's property for a header's match key
    chooser: Chooser = SHIPPED  # has the scorers of links and of columns
