"""The order in which to review tables: the kinds whose review settles the most doubt come first."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from kgaug.workspace.pages import TableYield

Placed = tuple[str, int, TableYield]  # a table with its page's key and its position there

_LEAST_DOUBT = 0.05  # of a fact, under which there is nothing to look at


class QueuedSignature(Struct, frozen=True):
    """The tables of one signature that no person has reviewed."""

    signature: str
    tables: int
    pages: int
    claims: int
    doubt: float  # how many of the claims are expected to be wrong because the tables are misread
    page: str  # the key of the page with the most doubtful of them
    position: int


def queue(tables: Iterable[Placed]) -> list[QueuedSignature]:
    by_signature: dict[str, list[Placed]] = defaultdict(list)
    for key, position, table in tables:
        if table.signature and table.reviewer != "person":
            by_signature[table.signature].append((key, position, table))
    kinds = [_kind(signature, placed) for signature, placed in by_signature.items()]
    doubted = [kind for kind in kinds if kind.doubt >= _LEAST_DOUBT]
    return sorted(doubted, key=lambda kind: (-kind.doubt, kind.signature))


def _kind(signature: str, placed: list[Placed]) -> QueuedSignature:
    _, page, position = min((-table.doubt, key, position) for key, position, table in placed)
    pages = {key for key, _, _ in placed}
    claims = sum(table.claims for _, _, table in placed)
    doubt = sum(table.doubt for _, _, table in placed)
    return QueuedSignature(signature, len(placed), len(pages), claims, round(doubt, 2), page, position)
