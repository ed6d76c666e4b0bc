"""The records of facts. Neighbours come from one page and repeat its names, so they are compressed together.

The table `facts` has what a fact is searched by, and its number leads here.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby

from msgspec import Raw

from kgaug.fuse import Fact
from kgaug.workspace.compression import decompress
from kgaug.workspace.ledger import Ledger, decode, pack, unpack

_RECORDS_A_BLOCK = 64  # a record then takes a sixth of its size. More gain little, and slow the reading of one

_Block = dict[int, Raw]  # by the facts' numbers


class RecordReader:
    """Reads records by their numbers, which is quickest in order. It does not see later writes."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._block: _Block = {}

    def record(self, number: int) -> bytes:
        return bytes(self._raw(number))

    def fact(self, number: int) -> Fact:
        return decode(self._raw(number), Fact)

    def _raw(self, number: int) -> Raw:
        if number not in self._block:
            self._block = _read_block(self._ledger, _block_of(number))
        return self._block[number]


def facts_selected(ledger: Ledger, query: str, *values: object) -> Iterator[Fact]:
    """Yield the facts whose numbers a query selects."""
    reader = RecordReader(ledger)
    return (reader.fact(number) for (number,) in ledger.execute(query, values))


def sifted(ledger: Ledger, numbers: Iterable[int], may_match: Callable[[bytes], bool]) -> Iterator[tuple[int, Fact]]:
    """Yield those of some facts whose records pass a test. It is tried on the bytes of a whole block first."""
    for block, of_block in groupby(numbers, _block_of):
        encoded = decompress(_packed_block(ledger, block))
        if may_match(encoded):
            records = decode(encoded, _Block)
            for number in of_block:
                if may_match(bytes(records[number])):
                    yield number, decode(records[number], Fact)


def write_records(ledger: Ledger, records: Mapping[int, bytes]) -> None:
    """Add or replace the records with some numbers."""
    for block, numbers in groupby(sorted(records), _block_of):
        merged = _read_block(ledger, block) | {number: Raw(records[number]) for number in numbers}
        ledger.execute("INSERT OR REPLACE INTO records VALUES (?, ?)", [block, pack(merged)])


def packed_blocks(ledger: Ledger) -> Iterator[bytes]:
    """Yield all records as they are stored, for `facts_in`."""
    return (packed for (packed,) in ledger.execute("SELECT records FROM records ORDER BY block"))


def facts_in(packed_block: bytes) -> Iterable[Fact]:
    return unpack(packed_block, dict[int, Fact]).values()


def _block_of(number: int) -> int:
    return number // _RECORDS_A_BLOCK


def _read_block(ledger: Ledger, block: int) -> _Block:
    packed = _packed_block(ledger, block)
    return unpack(packed, _Block) if packed else {}


def _packed_block(ledger: Ledger, block: int) -> bytes:
    return ledger.value("SELECT records FROM records WHERE block = ?", block) or b""
