"""The records that checking takes and gives."""

from typing import Literal

from msgspec import Struct

Method = Literal["ranking", "voting"]
SlotType = Literal["seen", "count", "computed"]
Outcome = Literal["supported", "refuted", "unknown"]


class Statement(Struct, frozen=True):
    """A statement to check. Without a `table`, the one that it is about is looked for."""

    text: str
    id: str | int = ""
    table: str | int | None = None


class SlotLink(Struct, frozen=True):
    text: str
    type: SlotType
    columns: tuple[str, ...]  # that hold it


class Alternative(Struct, frozen=True):
    """One program that the statement could mean."""

    program: str
    result: bool
    share: float


class Derivation(Struct, frozen=True):
    tokens: tuple[tuple[str, str], ...]  # each with its part of speech
    links: tuple[SlotLink, ...]
    masked: str  # with [SEEN], [COUNT] and [COMPUTED]
    masked_plainly: str  # with [ENT]
    buffers: dict[str, list[str]]
    steps: tuple[tuple[str, str], ...]  # of the program, each with its result
    readings: tuple[Alternative, ...]


class Verdict(Struct, frozen=True):
    id: str | int
    text: str
    verdict: Outcome = "unknown"
    probability: float = 0.5  # of being true
    program: str = ""
    cells: tuple[tuple[int, int], ...] = ()  # the row and column of each
    values: tuple[str, ...] = ()  # what those cells say
    table: str = ""
    reason: str = ""  # why it is unknown
    explanation: Derivation | None = None
    variants: tuple["Verdict", ...] = ()  # false statements made from this one
