"""A page's claims as the ledger keeps them: compressed, in bundles, so that a long page need not be unpacked whole."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence, Set
from zlib import crc32

from msgspec import Struct

from kgaug.fuse import Claim
from kgaug.fuse.claims import topic_of
from kgaug.workspace.ledger import pack, unpack

_CLAIMS_A_BUNDLE = 500  # most pages have fewer, and a bundle is unpacked in a few milliseconds
_NAME_KEYS = 2**16  # enough to leave few bundles to look into, and three bytes each


class ClaimBundle(Struct, frozen=True, array_like=True):
    """Consecutive claims of one page. The three lists have an item for each, to find it by."""

    topics: list[int]  # they depend on the word lists, and so are stored
    rows: list[int]
    name_keys: list[int]
    packed: bytes


def bundled(claims: Sequence[Claim], topics: Sequence[int] | None = None) -> list[ClaimBundle]:
    """Pack claims, under the topics that the present word lists give them unless those are named."""
    if topics is None:
        topics = [topic_of(claim.candidate.subject, claim.candidate.predicate) for claim in claims]
    bundles = []
    for start in range(0, len(claims), _CLAIMS_A_BUNDLE):
        end = start + _CLAIMS_A_BUNDLE
        candidates = [claim.candidate for claim in claims[start:end]]
        rows = [candidate.place.row for candidate in candidates]
        name_keys = [key_of_names(candidate.written_subject, candidate.object_label) for candidate in candidates]
        bundles.append(ClaimBundle(list(topics[start:end]), rows, name_keys, pack(claims[start:end])))
    return bundles


def numbered(bundles: Sequence[ClaimBundle]) -> Iterator[tuple[int, ClaimBundle]]:
    """Yield each of a page's bundles with the number of its first claim."""
    first = 0
    for bundle in bundles:
        yield first, bundle
        first += len(bundle.topics)


def key_of_names(first: str, second: str) -> int:
    """Return a checksum of the two ends of a claim, whatever their order and their spaces."""
    return (_checksum(first) + _checksum(second)) % _NAME_KEYS


def _checksum(name: str) -> int:
    return crc32("".join(name.split()).encode(errors="replace"))


class PackedClaims:
    """The claims of one page, by their numbers. A bundle is unpacked when one of its claims is first asked for."""

    def __init__(self, bundles: Sequence[ClaimBundle]) -> None:
        self._bundles = bundles
        self._firsts = [first for first, _ in numbered(bundles)]
        self._unpacked: dict[int, list[Claim]] = {}

    def __getitem__(self, number: int) -> Claim:
        index, offset = self._position(number)
        if index not in self._unpacked:
            self._unpacked[index] = unpack(self._bundles[index].packed, list[Claim])
        return self._unpacked[index][offset]

    def __iter__(self) -> Iterator[Claim]:
        for bundle in self._bundles:
            yield from unpack(bundle.packed, list[Claim])

    def topic(self, number: int) -> int:
        index, offset = self._position(number)
        return self._bundles[index].topics[offset]

    def in_row(self, row: int) -> list[int]:
        """Return the numbers of the claims from a row, of whichever table."""
        return self._having({row}, [bundle.rows for bundle in self._bundles])

    def with_name_keys(self, keys: Set[int]) -> list[int]:
        return self._having(keys, [bundle.name_keys for bundle in self._bundles])

    def _having(self, wanted: Set[int], values_by_bundle: list[list[int]]) -> list[int]:
        numbers = []
        for first, values in zip(self._firsts, values_by_bundle, strict=True):
            if not wanted.isdisjoint(values):
                numbers += [number for number, value in enumerate(values, first) if value in wanted]
        return numbers

    def _position(self, number: int) -> tuple[int, int]:
        index = bisect_right(self._firsts, number) - 1
        return index, number - self._firsts[index]
